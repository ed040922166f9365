//! The flags that say where the config, the installed mods and the data are.

use std::path::PathBuf;

use clap::Args;

use crate::input::InputError;

/// Without `--dataPath`.
pub(super) const MODS: &str = "mods";
pub(super) const MOD_CONFIG: &str = "ModConfig";
pub(super) const SERVER_CONFIG: &str = "serverconfig.json";

#[derive(Args)]
pub(super) struct Folders {
    /// The folder of stratum.json, Mods, ModConfig, Saves and Logs [default: config, mods and data]
    #[arg(long = "dataPath", value_name = "DIR")]
    pub(super) data_path: Option<PathBuf>,
    /// Another config file
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
}

pub(super) struct FolderPaths {
    pub(super) config: PathBuf,
    pub(super) mods: PathBuf,
    pub(super) data: PathBuf,
}

impl Folders {
    /// For a command that creates nothing: what a flag names must be there.
    pub(super) fn check_exist(&self) -> Result<(), InputError> {
        if let Some(folder) = self.data_path.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(InputError::new(folder.display(), "there is no such folder"));
        } else if let Some(file) = self.config.as_ref().filter(|file| !file.exists()) {
            return Err(InputError::new(file.display(), "there is no such file"));
        }
        Ok(())
    }

    pub(super) fn paths(&self) -> FolderPaths {
        let (config, mods, data) = match &self.data_path {
            Some(folder) => (folder.join("stratum.json"), folder.join("Mods"), folder.clone()),
            None => ("config/stratum.json".into(), MODS.into(), "data".into()),
        };
        FolderPaths { config: self.config.clone().unwrap_or(config), mods, data }
    }
}
