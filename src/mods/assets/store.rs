//! The JSON files of every loaded mod by their locations, such as `game:entities/wolf`.

use std::collections::BTreeMap;
use std::path::Path;

use crate::input::{InputError, JsonNode, MemoryBudget};
use crate::mods::codes::split_domain;
use crate::mods::packages::package::{ModFile, Package, child};

/// How much patches may add to one file. It stops a patch that copies a value into itself, over and
/// over.
const MAX_GROWTH_MB: usize = 32;

#[derive(Default)]
pub(crate) struct Assets {
    /// A later mod's file replaces an earlier one's at the same location.
    files: BTreeMap<String, Asset>,
    /// The built-in mod's files. They stand in for the game's own but are not laid out like
    /// them, so no patch is applied to them.
    stand_ins: BTreeMap<String, Asset>,
    /// An installed game's files are loaded, in place of the built-in blocks and creatures.
    pub(crate) has_game: bool,
}

pub(crate) struct Asset {
    pub(crate) file: ModFile,
    /// The place of its mod in the load order.
    pub(crate) owner: usize,
    patched: Option<Result<JsonNode, InputError>>,
    /// How much more patches may add to the file.
    pub(crate) growth: MemoryBudget,
    /// The file and line of each patch that changed it.
    pub(crate) patched_by: Vec<String>,
}

impl Asset {
    pub(crate) fn json(&self) -> Result<JsonNode, InputError> {
        self.patched.clone().unwrap_or_else(|| self.file.json())
    }

    /// The parsed file, for patching. It then stays in memory, and is charged to `memory`.
    pub(crate) fn json_mut(&mut self, memory: &mut MemoryBudget) -> Result<&mut JsonNode, String> {
        if self.patched.is_none() {
            let read = self.file.large_json();
            memory.spend(read.as_ref().map_or(0, JsonNode::bytes))?;
            self.patched = Some(read);
        }
        let read = self.patched.as_mut().expect("it has just been read");
        read.as_mut().map_err(|error| format!("that file is broken ({error})"))
    }

    /// Why it cannot be read, if it cannot.
    pub(crate) fn fault(&self) -> Option<InputError> {
        match &self.patched {
            Some(read) => read.as_ref().err().cloned(),
            None => self.file.large_json().err(),
        }
    }
}

fn assets_of(package: &Package, owner: usize) -> impl Iterator<Item = (String, Asset)> {
    package.files.iter().filter_map(move |(path, file)| {
        let (domain, rest) =
            path.strip_prefix("assets/")?.strip_suffix(".json")?.split_once('/')?;
        Some((
            format!("{domain}:{rest}"),
            Asset {
                file: file.clone(),
                owner,
                patched: None,
                growth: MemoryBudget::new(MAX_GROWTH_MB, "what patches add to it"),
                patched_by: Vec::new(),
            },
        ))
    })
}

fn category_of(location: &str) -> &str {
    split_domain(location).1.split('/').next().unwrap_or_default()
}

impl Assets {
    pub(crate) fn add_stand_ins(&mut self, package: &Package) {
        self.stand_ins.extend(assets_of(package, 0));
    }

    /// `folder` is an installed game's, or its `assets`. All of its three mods are the domain `game`.
    pub(crate) fn add_game(&mut self, folder: &Path) -> Result<(), InputError> {
        let root = child(folder, "assets").unwrap_or_else(|| folder.to_owned());
        let mut package = Package::default();
        for path in ["game", "creative", "survival"].iter().filter_map(|name| child(&root, name)) {
            package.add_path(path, "assets/game")?;
        }
        if package.files.is_empty() {
            return Err(InputError::new(
                folder.display(),
                "is not an installed game: it has no assets/game or assets/survival",
            ));
        }
        self.files.extend(assets_of(&package, 0));
        self.has_game = true;
        Ok(())
    }

    pub(crate) fn add_mod(&mut self, package: &Package, owner: usize) {
        self.files.extend(assets_of(package, owner));
    }

    /// Moves `compatibility/MODID/REST` to `MODID:REST` if that mod is loaded, and drops it if not.
    pub(crate) fn apply_compatibility(&mut self, is_loaded: impl Fn(&str) -> bool) {
        let mut conditional: Vec<_> = self
            .files
            .extract_if(.., |location, _| category_of(location) == "compatibility")
            .collect();
        conditional.sort_by_key(|(_, asset)| asset.owner);
        for (location, asset) in conditional {
            let target = location.split_once('/').and_then(|(_, rest)| rest.split_once('/'));
            if let Some((modid, rest)) = target.filter(|(modid, _)| is_loaded(modid)) {
                self.files.insert(format!("{modid}:{rest}"), asset);
            }
        }
    }

    /// The assets of one category, in load order and then by location.
    pub(crate) fn category(&self, category: &str) -> Vec<(&str, &Asset)> {
        let replaced = self.has_game && matches!(category, "blocktypes" | "entities");
        let stand_ins = self
            .stand_ins
            .iter()
            .filter(|(location, _)| !replaced && !self.files.contains_key(*location));
        let all = stand_ins.chain(&self.files).map(|(location, asset)| (location.as_str(), asset));
        let mut found: Vec<_> =
            all.filter(|(location, _)| category_of(location) == category).collect();
        found.sort_by_key(|(_, asset)| asset.owner);
        found
    }

    /// Every domain's file at a path such as `config/population`, in load order.
    pub(crate) fn tables(&self, path: &str) -> impl Iterator<Item = &Asset> {
        let all = self.category("config").into_iter();
        all.filter(move |(location, _)| split_domain(location).1 == path).map(|(_, asset)| asset)
    }

    pub(crate) fn get(&self, location: &str) -> Option<&Asset> {
        self.files.get(location).or_else(|| self.stand_in(location))
    }

    pub(crate) fn stand_in(&self, location: &str) -> Option<&Asset> {
        self.stand_ins.get(location)
    }

    /// What a patch's `file` names: one location, or with a final `*` all that begin so.
    pub(crate) fn patch_targets<'a>(
        &'a mut self,
        file: &'a str,
    ) -> impl Iterator<Item = &'a mut Asset> {
        let prefix = file.strip_suffix('*');
        let from_there = self.files.range_mut(prefix.unwrap_or(file).to_owned()..);
        from_there
            .take_while(move |(location, _)| {
                prefix.map_or(*location == file, |prefix| location.starts_with(prefix))
            })
            .map(|(_, asset)| asset)
    }
}
