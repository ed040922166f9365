//! `WorldConfig.DisabledMods` in the game's `serverconfig.json`: the mods to leave out.

use std::path::Path;

use super::modinfo::ModInfo;
use super::package::ModFile;
use crate::input::InputError;

/// Each entry is `modid` or `modid@version`.
#[derive(Default)]
pub(crate) struct DisabledMods(Vec<String>);

impl DisabledMods {
    /// A file that is not there disables nothing.
    pub(crate) fn read(path: &Path) -> Result<Self, InputError> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let root = ModFile::on_disk(path.to_owned()).json()?;
        let Some(world) = root.given("WorldConfig") else { return Ok(Self::default()) };
        Ok(Self(world.field("DisabledMods")?.unwrap_or_default()))
    }

    pub(super) fn contains(&self, info: &ModInfo) -> bool {
        let names = [info.modid.clone(), format!("{}@{}", info.modid, info.version)];
        self.0.iter().any(|entry| names.iter().any(|name| entry.trim().eq_ignore_ascii_case(name)))
    }
}
