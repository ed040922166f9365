//! The audit's warnings, each for the mod whose file or patch holds the value.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::input::FilePosition;
use crate::mods::ScriptSource;
use crate::mods::packages::order::{GAME_MODS, Mod};
use crate::mods::report::{LoadReport, Severity};

pub(super) struct Findings<'a> {
    /// By the names of their assets and of their `modinfo.json`. The game's files are not among them.
    mods: HashMap<&'a str, &'a Mod>,
    /// All scripts, in lower case.
    script_text: String,
    /// The first finding at a position is the only one.
    found: IndexMap<FilePosition, (Severity, String)>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(mods: &'a [Mod], scripts: &[ScriptSource]) -> Self {
        let files = mods.iter().flat_map(|one| {
            let files = one.package.files.iter();
            let read =
                files.filter(|(path, _)| path.starts_with("assets/") || *path == "modinfo.json");
            read.map(move |(_, file)| (file.name.as_str(), one))
        });
        let modules = scripts.iter().flat_map(|script| script.modules.values());
        Self {
            mods: files.collect(),
            script_text: modules.map(|(_, text)| text.to_lowercase()).collect(),
            found: IndexMap::new(),
        }
    }

    pub(super) fn warn(&mut self, at: FilePosition, cause: String) {
        self.add(Severity::Warning, at, cause);
    }

    pub(super) fn add(&mut self, severity: Severity, at: FilePosition, cause: String) {
        if self.mods.contains_key(at.file()) {
            self.found.entry(at).or_insert((severity, cause));
        }
    }

    pub(super) fn modid(&self, at: &FilePosition) -> Option<&str> {
        self.mods.get(at.file()).map(|one| one.info.modid.as_str())
    }

    /// Whether C# could give a meaning to a name here: the mod has some, or needs a mod that may.
    pub(super) fn may_be_for_code(&self, at: &FilePosition) -> bool {
        self.mods.get(at.file()).is_none_or(|Mod { info, .. }| {
            let mut needed = info.dependencies.iter().map(|needed| needed.modid.as_str());
            info.has_code || needed.any(|modid| !GAME_MODS.contains(&modid))
        })
    }

    /// `check` runs no script, so it takes a name that is in one's text as known to it.
    pub(super) fn is_in_a_script(&self, name: &str) -> bool {
        self.script_text.contains(&name.to_lowercase())
    }

    pub(super) fn add_to(self, report: &mut LoadReport) {
        let found =
            self.found.into_iter().map(|(at, (severity, cause))| (severity, at.error(cause)));
        let mut found = Vec::from_iter(found);
        found.sort_by(|(_, a), (_, b)| (a.file(), a.line()).cmp(&(b.file(), b.line())));
        for (severity, error) in found {
            report.add(severity, &self.mods[error.file()].info.modid, error);
        }
    }
}
