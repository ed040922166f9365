//! The flags that say where the config, the installed mods and the data are.

use std::path::PathBuf;

use clap::Args;

pub(super) const MOD_CONFIG: &str = "ModConfig";

#[derive(Args)]
pub(super) struct Folders {
    /// The folder of stratum.json, Mods, ModConfig, Saves and Logs [default: config, mods and data]
    #[arg(long = "dataPath", value_name = "DIR")]
    pub(super) data_path: Option<PathBuf>,
    /// Another config file
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
}

pub(super) struct Layout {
    pub(super) config: PathBuf,
    pub(super) mods: PathBuf,
    pub(super) data: PathBuf,
}

impl Folders {
    pub(super) fn layout(&self) -> Layout {
        let (config, mods, data) = match &self.data_path {
            Some(folder) => (folder.join("stratum.json"), folder.join("Mods"), folder.clone()),
            None => ("config/stratum.json".into(), "mods".into(), "data".into()),
        };
        Layout { config: self.config.clone().unwrap_or(config), mods, data }
    }
}
