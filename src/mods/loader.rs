//! The steps from paths to content: discover, order, gather, patch, then expand each type.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::assets::patch::{self, PatchContext};
use super::assets::store::Assets;
use super::blocks::block_type;
use super::blocks::catalog::Catalog;
use super::codes::with_domain;
use super::content::Modules;
use super::creatures::builder::CreatureTypesBuilder;
use super::creatures::creature_type;
use super::creatures::task_aliases::{self, TaskAliases};
use super::overlays::{self, DeclaredOverlays};
use super::packages::disabled::DisabledMods;
use super::packages::order::{self, GAME_MODS, Mod};
use super::packages::package::{MAX_JSON_MB, ModFile, Package};
use super::script_config;
use super::types::by_type;
use super::types::type_file::TypeFile;
use super::types::variants::{self, Variant};
use super::{Content, Herd, LoadReport, ModReport, ScriptSource, Severity, SpawnRule};
use crate::entity::CreatureType;
use crate::input::{InputError, JsonNode, MemoryBudget};
use crate::nav::NavMap;

const MAX_VARIANTS_IN_ALL: usize = 1_000_000;
const PLAYER: &str = "game:entities/player";

/// Where content comes from.
#[derive(Clone, Debug, Default)]
pub(crate) struct ModSources {
    /// Mods, and folders of mods.
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) installed_game: Option<PathBuf>,
    /// World settings, which patches' conditions test.
    pub(crate) settings: Vec<(String, String)>,
    /// Holds `MODID.json`, the operator's settings for each script.
    pub(crate) config_folder: Option<PathBuf>,
    /// The game's `serverconfig.json`, which can disable mods.
    pub(crate) server_config: Option<PathBuf>,
    /// A modid, and JSON that a test lays over that mod's config and the operator's.
    pub(crate) case_config: Option<(String, String)>,
}

/// The patched assets of the mods that load.
pub(crate) struct Loader {
    assets: Assets,
    scripts: Vec<ScriptSource>,
    report: LoadReport,
    variants: usize,
    /// Each with its modid, to be asked for its warning once all have been read.
    files: Vec<(String, ModFile)>,
    /// The codes in the domain `game` that other mods define.
    defined_by_mods: HashSet<String>,
    /// Those that load, in their order.
    pub(super) mods: Vec<Mod>,
}

/// What becomes of a mod whose dependencies are not met.
#[derive(PartialEq)]
enum UnmetDependencies {
    Disable,
    LoadAnyway,
}

fn report_of(found: &Mod, loaded: bool) -> ModReport {
    let (modid, version) = (found.info.modid.clone(), found.info.version.clone());
    let script = found.package.files.contains_key("scripts/main.luau");
    let (code, modinfo) = (found.info.has_code, found.info.root.file().into());
    ModReport { modid, version, loaded, code, script, modinfo, ..ModReport::default() }
}

impl Content {
    /// Loads the built-in mod, then the mods at each path, which is a mod or a folder of them.
    /// A broken mod or file is skipped.
    ///
    /// # Errors
    /// One of the paths cannot be read.
    pub fn load(mod_paths: &[PathBuf]) -> Result<Self, InputError> {
        Ok(Loader::open(&ModSources { paths: mod_paths.to_vec(), ..ModSources::default() })?
            .finish())
    }
}

impl Loader {
    /// Fails only if a path cannot be read.
    pub(crate) fn open(sources: &ModSources) -> Result<Self, InputError> {
        Self::open_with(sources, UnmetDependencies::Disable)
    }

    /// As if every dependency were met, to check the files of mods that would be disabled.
    pub(crate) fn open_regardless(sources: &ModSources) -> Result<Self, InputError> {
        Self::open_with(sources, UnmetDependencies::LoadAnyway)
    }

    fn open_with(sources: &ModSources, unmet: UnmetDependencies) -> Result<Self, InputError> {
        let (mut report, mut assets) = (LoadReport::default(), Assets::default());
        let listed = sources.server_config.as_deref().map(DisabledMods::read).transpose();
        let listed = listed.unwrap_or_else(|error| {
            report.add(Severity::Error, "", error.followed_by("no mod is disabled by it"));
            None
        });
        let (mut found, left_out) =
            order::discover(&sources.paths, &listed.unwrap_or_default(), &mut report)?;
        assets.add_stand_ins(&Package::built_in());
        if let Some(edited) = found.remove("game") {
            assets.add_stand_ins(&edited.package);
        }
        if let Some(folder) = &sources.installed_game {
            assets.add_game(folder)?;
        }
        let version = if assets.has_game { "(installed)" } else { "(built in)" }.into();
        report.mods.push(ModReport {
            modid: "game".into(),
            version,
            loaded: true,
            ..ModReport::default()
        });

        let (mut loaded, mut disabled) = order::resolve(found, left_out, &mut report);
        if unmet == UnmetDependencies::LoadAnyway {
            loaded.append(&mut disabled);
        }
        let (mut scripts, mut files) = (Vec::new(), Vec::new());
        for one in &loaded {
            assets.add_mod(&one.package, report.mods.len());
            report.mods.push(report_of(one, true));
            for warning in misplaced_files(&one.package) {
                report.add(Severity::Warning, &one.info.modid, warning);
            }
            let settings = operator_settings(one, sources);
            let own = one.package.files.values().chain(&settings);
            files.extend(own.map(|file| (one.info.modid.clone(), file.clone())));
            let of_case = sources.case_config.iter().filter(|(modid, _)| *modid == one.info.modid);
            let of_case =
                of_case.map(|(_, text)| ModFile::in_memory("the case".into(), text.as_bytes()));
            match script_of(one, settings.into_iter().chain(of_case), &mut report) {
                Ok(script) => scripts.extend(script),
                Err(error) => report.add(
                    Severity::Error,
                    &one.info.modid,
                    error.followed_by("the script is not loaded"),
                ),
            }
        }
        report.mods.extend(disabled.iter().map(|one| report_of(one, false)));

        let is_loaded = |modid: &str| {
            GAME_MODS.contains(&modid) || loaded.iter().any(|one| one.info.modid == modid)
        };
        assets.apply_compatibility(is_loaded);
        patch::apply_all(
            &mut assets,
            &PatchContext { is_loaded: &is_loaded, settings: &sources.settings },
            &mut report,
        );
        Ok(Self { files, mods: loaded, ..Self::of(assets, scripts, report) })
    }

    pub(super) fn of(assets: Assets, scripts: Vec<ScriptSource>, report: LoadReport) -> Self {
        Self {
            assets,
            scripts,
            report,
            variants: 0,
            files: Vec::new(),
            defined_by_mods: HashSet::new(),
            mods: Vec::new(),
        }
    }

    fn record(&mut self, owner: usize, severity: Severity, error: InputError) {
        let modid = self.report.mods[owner].modid.clone();
        self.report.add(severity, &modid, error);
    }

    /// Reads the JSON files that the server has no use for, as the game would.
    pub(super) fn check_other_files(&mut self) {
        let categories = ["itemtypes", "recipes", "config", "lang", "worldproperties"];
        let assets = categories.iter().flat_map(|category| self.assets.category(category));
        let broken: Vec<_> = assets
            .filter(|(_, asset)| asset.owner > 0)
            .filter_map(|(_, asset)| Some((asset.owner, asset.fault()?)))
            .collect();
        for (owner, error) in broken {
            self.record(owner, Severity::Error, error.followed_by("the file is skipped"));
        }
    }

    /// Every variant that a code means: its full code, its JSON, and the patches that changed it.
    pub(crate) fn show(&self, code: &str) -> Vec<(String, JsonNode, Vec<String>)> {
        let wanted = with_domain(code, "*");
        let locations = ["blocktypes", "entities"]
            .into_iter()
            .flat_map(|category| self.assets.category(category));
        let files = locations.filter_map(|(location, _)| {
            TypeFile::read(location, &self.assets, &mut Vec::new()).ok()
        });
        let mut shown = Vec::new();
        for file in files {
            let is_wanted = |variant: &&Variant| {
                [wanted.clone(), format!("{wanted}-*")]
                    .iter()
                    .any(|pattern| super::pattern::matches(pattern, &file.code(variant)))
            };
            for variant in file.variants.iter().filter(is_wanted) {
                let json = by_type::resolved(&file.root, &[], variant)
                    .unwrap_or_else(|_| file.root.clone());
                shown.push((file.code(variant), json, file.patched_by.clone()));
            }
        }
        shown
    }

    /// Calls `visit` for every variant of every file in a category, and returns how many each mod
    /// has. `keys` are the members that `visit` resolves, for the limit on work. An error skips the
    /// rest of its file.
    fn each_variant(
        &mut self,
        category: &str,
        keys: &[&str],
        mut visit: impl FnMut(&TypeFile, &Variant, usize) -> Result<(), InputError>,
    ) -> Vec<usize> {
        let mut counts = vec![0; self.report.mods.len()];
        let files: Vec<_> = self
            .assets
            .category(category)
            .into_iter()
            .map(|(location, asset)| (location.to_owned(), asset.owner))
            .collect();
        // For each code, the index of the latest file that defines it.
        let mut definers = HashMap::new();
        for (index, (location, owner)) in files.iter().enumerate() {
            let (owner, mut warnings, mut repeated) = (*owner, Vec::new(), None);
            let loaded = TypeFile::read(location, &self.assets, &mut warnings).and_then(|file| {
                if self.variants + file.variants.len() > MAX_VARIANTS_IN_ALL {
                    return Err(file.root.error(format!(
                        "the mods together pass the limit of {MAX_VARIANTS_IN_ALL} variants"
                    )));
                }
                let effort = by_type::effort(&file.root, keys);
                let fits = MemoryBudget::new(MAX_JSON_MB, "one variant").spend(effort);
                fits.map_err(|cause| file.root.error(cause))?;
                variants::check_effort(&file.root, file.variants.len(), effort)?;
                self.variants += file.variants.len();
                for variant in &file.variants {
                    visit(&file, variant, owner)?;
                    counts[owner] += 1;
                    // To replace another mod's type is no mistake.
                    if owner > 0
                        && let Some(earlier) = definers.insert(file.code(variant), index)
                        && earlier != index
                        && files[earlier].1 == owner
                    {
                        repeated.get_or_insert_with(|| {
                            let (code, earlier) = (file.code(variant), &files[earlier].0);
                            file.root.error(format!(
                                "{code} is defined by {earlier}.json too, which this file replaces"
                            ))
                        });
                    }
                    if owner > 0 && file.domain == "game" {
                        self.defined_by_mods.insert(file.code(variant));
                    }
                }
                Ok(())
            });
            warnings.extend(repeated);
            warnings.into_iter().for_each(|warning| self.record(owner, Severity::Warning, warning));
            if let Err(error) = loaded {
                self.record(owner, Severity::Error, error.followed_by("the file is skipped"));
            }
        }
        counts
    }

    /// Every mod's file at `path` that can be read, in load order.
    pub(super) fn tables(&self, path: &str) -> Vec<JsonNode> {
        self.assets.tables(path).filter_map(|asset| asset.json().ok()).collect()
    }

    /// Reads every mod's file at `path`, such as `config/population`, in load order.
    fn each_table(
        &mut self,
        path: &str,
        mut read: impl FnMut(&JsonNode, &Assets) -> Result<(), InputError>,
    ) {
        self.each_table_in_parts(path, |table, assets| Vec::from_iter(read(table, assets).err()));
    }

    /// As [`each_table`](Self::each_table), for a table whose entries fail one by one.
    fn each_table_in_parts(
        &mut self,
        path: &str,
        mut read: impl FnMut(&JsonNode, &Assets) -> Vec<InputError>,
    ) {
        let faults: Vec<_> = self
            .assets
            .tables(path)
            .flat_map(|asset| {
                let errors = asset
                    .json()
                    .map_or_else(|error| vec![error], |table| read(&table, &self.assets));
                errors.into_iter().map(|error| (asset.owner, error))
            })
            .collect();
        faults.into_iter().for_each(|(owner, error)| self.record(owner, Severity::Error, error));
    }

    pub(crate) fn finish(self) -> Content {
        self.finish_with_json().0
    }

    /// Also returns the JSON of each creature type, by its index.
    pub(super) fn finish_with_json(mut self) -> (Content, Vec<JsonNode>) {
        let (mut blocks, mut population) = (Catalog::default(), Vec::new());
        let block_counts = self.each_variant("blocktypes", block_type::KEYS, |file, variant, _| {
            blocks.define(&file.root, &file.domain, variant)
        });
        for (report, count) in self.report.mods.iter_mut().zip(block_counts) {
            report.blocks = count;
        }
        self.each_table("config/block-families", |table, assets| {
            blocks.add_families(table, assets)
        });
        self.each_table("config/minecraft-blocks", |table, _| blocks.minecraft.add(table));
        self.each_table("config/population", |table, _| {
            Herd::read_all(table).map(|herds| population.extend(herds))
        });
        let mut declared = NavMap::default();
        self.each_table_in_parts(overlays::FILE, |table, _| overlays::read(table, &mut declared));
        let (creatures, spawn_rules, json) = self.creatures();
        for (modid, file) in &self.files {
            if let Some(warning) = file.warning() {
                self.report.add(Severity::Warning, modid, warning.clone());
            }
        }
        let content = Content {
            blocks,
            creatures,
            first_creatures: Default::default(),
            overlays: DeclaredOverlays::of(&declared),
            population,
            uses_stand_ins: !self.assets.has_game,
            defined_by_mods: self.defined_by_mods,
            spawn_rules,
            scripts: self.scripts,
            report: self.report,
        };
        (content, json)
    }

    fn creatures(&mut self) -> (Vec<Arc<CreatureType>>, Vec<SpawnRule>, Vec<JsonNode>) {
        let mut types = CreatureTypesBuilder::default();
        let counts = self.each_variant("entities", creature_type::KEYS, |file, variant, owner| {
            types.define(&file.root, file.code(variant), variant, owner)
        });
        for (report, count) in self.report.mods.iter_mut().zip(counts) {
            report.entities = count;
        }
        // An installed game's player has no AI tasks, so bots keep using the built-in one.
        if let Some(player) = self.assets.stand_in(PLAYER).filter(|_| self.assets.has_game) {
            let defined = player
                .json()
                .and_then(|root| types.define(&root, "game:player".into(), &Variant::default(), 0));
            defined.unwrap_or_else(|error| self.record(0, Severity::Error, error));
        }

        let mut aliases = TaskAliases::default();
        self.each_table(task_aliases::FILE, |table, _| aliases.add(table));
        let files = self.files.iter().map(|(modid, file)| (file.name.as_str(), modid.as_str()));
        types.finish(&aliases, &files.collect(), &mut self.report)
    }
}

/// Warnings for files that lie where nothing reads them, most likely by mistake.
fn misplaced_files(package: &Package) -> impl Iterator<Item = InputError> {
    let has_main = package.files.contains_key("scripts/main.luau");
    package.files.iter().filter_map(move |(path, file)| {
        let cause = match path.split('/').collect::<Vec<_>>()[..] {
            ["scripts", name] if !has_main && !name.ends_with(".json") => {
                "is not run: a mod's script begins at scripts/main.luau"
            }
            ["assets", "blocktypes" | "entities" | "patches", ..] => {
                "is not read: a domain's folder, such as the modid, comes after assets/"
            }
            _ => return None,
        };
        Some(InputError::new(&file.name, cause))
    })
}

/// The operator's `MODID.json` for a mod's script, if there is one.
fn operator_settings(one: &Mod, sources: &ModSources) -> Option<ModFile> {
    let path = sources.config_folder.as_ref()?.join(format!("{}.json", one.info.modid));
    path.exists().then(|| ModFile::on_disk(path))
}

fn script_of(
    one: &Mod,
    settings: impl Iterator<Item = ModFile>,
    report: &mut LoadReport,
) -> Result<Option<ScriptSource>, InputError> {
    let Some(modules) = script_modules(&one.package)? else { return Ok(None) };
    let modid = one.info.modid.clone();
    let config = script_config::read(&one.package, settings, &modid, report)?;
    Ok(Some(ScriptSource { modid, modules, config }))
}

/// `None` if the mod has no script.
pub(super) fn script_modules(package: &Package) -> Result<Option<Modules>, InputError> {
    if !package.files.contains_key("scripts/main.luau") {
        return Ok(None);
    }
    let mut modules = BTreeMap::new();
    for (path, file) in &package.files {
        if let Some(name) =
            path.strip_prefix("scripts/").and_then(|path| path.strip_suffix(".luau"))
        {
            modules.insert(name.to_owned(), (file.name.clone(), file.text()?));
        }
    }
    Ok(Some(modules))
}
