//! The steps from paths to content: discover, order, gather, patch, then expand each type.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::assets::Assets;
use super::catalog::Catalog;
use super::order::{self, GAME_MODS, Mod};
use super::overlays::{self, Declared};
use super::package::{File, Package};
use super::patch::{self, Circumstances};
use super::roster::Roster;
use super::task_aliases::{self, TaskAliases};
use super::type_file::TypeFile;
use super::variants::{self, Variant};
use super::{
    Content, Herd, MAX_JSON_MB, ModReport, Report, ScriptSource, Severity, SpawnRule, block_type,
    by_type, creature_type, split_domain, with_domain,
};
use crate::entity::CreatureType;
use crate::json::{Allowance, InputError, Node};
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
}

/// The patched assets of the mods that load.
pub(crate) struct Loader {
    assets: Assets,
    scripts: Vec<ScriptSource>,
    report: Report,
    variants: usize,
}

/// What becomes of a mod whose dependencies are not met.
#[derive(PartialEq)]
enum Unmet {
    Disable,
    LoadAnyway,
}

fn report_of(found: &Mod, loaded: bool) -> ModReport {
    let (modid, version) = (found.info.modid.clone(), found.info.version.clone());
    let script = found.package.files.contains_key("scripts/main.luau");
    ModReport { modid, version, loaded, code: found.info.has_code, script, ..ModReport::default() }
}

impl Loader {
    /// Fails only if a path cannot be read.
    pub(crate) fn open(sources: &ModSources) -> Result<Self, InputError> {
        Self::open_with(sources, Unmet::Disable)
    }

    /// As if every dependency were met, to check the files of mods that would be disabled.
    pub(crate) fn open_regardless(sources: &ModSources) -> Result<Self, InputError> {
        Self::open_with(sources, Unmet::LoadAnyway)
    }

    fn open_with(sources: &ModSources, unmet: Unmet) -> Result<Self, InputError> {
        let (mut report, mut assets) = (Report::default(), Assets::default());
        let mut found = order::discover(&sources.paths, &mut report)?;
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

        let (mut loaded, mut disabled) = order::resolve(found, &mut report);
        if unmet == Unmet::LoadAnyway {
            loaded.append(&mut disabled);
        }
        let mut scripts = Vec::new();
        for one in &loaded {
            assets.add_mod(&one.package, report.mods.len());
            report.mods.push(report_of(one, true));
            for warning in misplaced_files(&one.package) {
                report.add(Severity::Warning, &one.info.modid, warning);
            }
            match script_of(one, sources) {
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
            &Circumstances { is_loaded: &is_loaded, settings: &sources.settings },
            &mut report,
        );
        Ok(Self::of(assets, scripts, report))
    }

    pub(super) fn of(assets: Assets, scripts: Vec<ScriptSource>, report: Report) -> Self {
        Self { assets, scripts, report, variants: 0 }
    }

    fn record(&mut self, owner: usize, severity: Severity, error: InputError) {
        let modid = self.report.mods[owner].modid.clone();
        self.report.add(severity, &modid, error);
    }

    /// Reads the JSON files that the server has no use for, as the game would.
    pub(crate) fn check_other_files(&mut self) {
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
    pub(crate) fn show(&self, code: &str) -> Vec<(String, Node, Vec<String>)> {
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

    /// Visits every variant in a category, of whose JSON `visit` resolves `keys`, and returns how
    /// many each mod has. A fault ends its file.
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
        for (location, owner) in files {
            let mut warnings = Vec::new();
            let loaded = TypeFile::read(&location, &self.assets, &mut warnings).and_then(|file| {
                if self.variants + file.variants.len() > MAX_VARIANTS_IN_ALL {
                    return Err(file.root.error(format!(
                        "the mods together pass the limit of {MAX_VARIANTS_IN_ALL} variants"
                    )));
                }
                let effort = by_type::effort(&file.root, keys);
                let fits = Allowance::new(MAX_JSON_MB, "one variant").spend(effort);
                fits.map_err(|cause| file.root.error(cause))?;
                variants::check_effort(&file.root, file.variants.len(), effort)?;
                self.variants += file.variants.len();
                file.variants.iter().try_for_each(|variant| {
                    visit(&file, variant, owner).map(|()| counts[owner] += 1)
                })
            });
            warnings.into_iter().for_each(|warning| self.record(owner, Severity::Warning, warning));
            if let Err(error) = loaded {
                self.record(owner, Severity::Error, error.followed_by("the file is skipped"));
            }
        }
        counts
    }

    /// Reads each mod's copy of a table of the project's own.
    fn each_table(
        &mut self,
        path: &str,
        mut read: impl FnMut(&Node, &Assets) -> Result<(), InputError>,
    ) {
        self.each_table_in_parts(path, |table, assets| Vec::from_iter(read(table, assets).err()));
    }

    /// As [`each_table`](Self::each_table), for a table whose entries fail one by one.
    fn each_table_in_parts(
        &mut self,
        path: &str,
        mut read: impl FnMut(&Node, &Assets) -> Vec<InputError>,
    ) {
        let tables = self
            .assets
            .category("config")
            .into_iter()
            .filter(|(location, _)| split_domain(location).1 == path);
        let faults: Vec<_> = tables
            .flat_map(|(_, asset)| {
                let errors = asset
                    .json()
                    .map_or_else(|error| vec![error], |table| read(&table, &self.assets));
                errors.into_iter().map(|error| (asset.owner, error))
            })
            .collect();
        faults.into_iter().for_each(|(owner, error)| self.record(owner, Severity::Error, error));
    }

    pub(crate) fn finish(mut self) -> Content {
        let (mut blocks, mut population) = (Catalog::default(), Vec::new());
        let block_counts = self.each_variant("blocktypes", block_type::KEYS, |file, variant, _| {
            blocks.define(&file.root, &file.domain, variant)
        });
        self.report
            .mods
            .iter_mut()
            .zip(block_counts)
            .for_each(|(report, count)| report.blocks = count);
        self.each_table("config/block-families", |table, assets| {
            blocks.add_families(table, assets)
        });
        self.each_table("config/minecraft-blocks", |table, _| blocks.minecraft.add(table));
        self.each_table("config/population", |table, _| {
            Herd::read_all(table).map(|herds| population.extend(herds))
        });
        let mut declared = NavMap::default();
        self.each_table_in_parts(overlays::FILE, |table, _| overlays::read(table, &mut declared));
        let (creatures, spawn_rules) = self.creatures();
        Content {
            blocks,
            creatures,
            first_creatures: Default::default(),
            overlays: Declared::of(&declared),
            population,
            spawn_rules,
            scripts: self.scripts,
            report: self.report,
        }
    }

    fn creatures(&mut self) -> (Vec<Arc<CreatureType>>, Vec<SpawnRule>) {
        let mut roster = Roster::default();
        let counts = self.each_variant("entities", creature_type::KEYS, |file, variant, owner| {
            roster.define(&file.root, file.code(variant), variant, owner)
        });
        self.report.mods.iter_mut().zip(counts).for_each(|(report, count)| report.entities = count);
        // The game's own player has no AI, so the built-in one plays the bots all the same.
        if let Some(player) = self.assets.stand_in(PLAYER).filter(|_| self.assets.has_game) {
            let defined = player.json().and_then(|root| {
                roster.define(&root, "game:player".into(), &Variant::default(), 0)
            });
            defined.unwrap_or_else(|error| self.record(0, Severity::Error, error));
        }

        let mut aliases = TaskAliases::default();
        self.each_table(task_aliases::FILE, |table, _| aliases.add(table));
        roster.finish(&aliases, &mut self.report)
    }
}

/// Files that are never read where they are, and that were surely meant to be.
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

fn script_of(one: &Mod, sources: &ModSources) -> Result<Option<ScriptSource>, InputError> {
    let (files, modid) = (&one.package.files, one.info.modid.clone());
    if !files.contains_key("scripts/main.luau") {
        return Ok(None);
    }
    let mut modules = BTreeMap::new();
    for (path, file) in files {
        if let Some(name) =
            path.strip_prefix("scripts/").and_then(|path| path.strip_suffix(".luau"))
        {
            modules.insert(name.to_owned(), (file.name.clone(), file.text()?));
        }
    }
    let own = sources
        .config_folder
        .as_ref()
        .map(|folder| folder.join(format!("{modid}.json")))
        .filter(|path| path.exists());
    let mut layers = files.get("config.json").cloned().into_iter().chain(own.map(File::on_disk));
    let config = layers.try_fold(None, |config: Option<Node>, file| {
        let layer = file.json()?.expect_object("a script's config")?.clone();
        Ok::<_, InputError>(Some(
            config.map_or(layer.clone(), |base| super::type_file::inherit(base, layer)),
        ))
    })?;
    Ok(Some(ScriptSource {
        modid,
        modules,
        config: config.map_or(serde_json::json!({}), |config| config.to_json()),
    }))
}
