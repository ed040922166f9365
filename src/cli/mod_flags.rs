//! The flags that say where the config and the mods are, which several commands share.

use std::path::PathBuf;

use clap::Args;

use super::tell;
use crate::json::InputError;
use crate::mods::{Content, Loader, ModSources};

pub(super) const MOD_CONFIG: &str = "ModConfig";

#[derive(Args)]
pub(super) struct Folders {
    /// The folder of stratum.json, Mods, ModConfig, Saves and Logs [default: config, mods and data]
    #[arg(long = "dataPath", value_name = "DIR")]
    pub(super) data_path: Option<PathBuf>,
    /// Another config file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub(super) struct Layout {
    pub(super) config: PathBuf,
    pub(super) mods: PathBuf,
    pub(super) data: PathBuf,
}

#[derive(Args)]
pub(super) struct ModFlags {
    /// Another folder of mods; repeatable
    #[arg(long = "addModPath", value_name = "DIR")]
    mod_paths: Vec<PathBuf>,
    /// An installed Vintage Story, whose assets replace the built-in ones [default: $VINTAGE_STORY]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// A world setting for patches' conditions; repeatable
    #[arg(long = "setting", value_name = "NAME=VALUE", value_parser = parse_setting)]
    settings: Vec<(String, String)>,
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("expected a name and a value, such as harshWinters=true")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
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

impl ModFlags {
    pub(super) fn sources(&self, first: &[PathBuf]) -> ModSources {
        let from_environment =
            std::env::var_os("VINTAGE_STORY").filter(|value| !value.is_empty()).map(PathBuf::from);
        ModSources {
            paths: [first, &self.mod_paths].concat(),
            installed_game: self.assets.clone().or(from_environment),
            settings: self.settings.clone(),
            config_folder: None,
        }
    }

    /// For commands whose subject is not the mods: errors are mentioned, and are not fatal.
    pub(super) fn load(&self) -> Result<Content, InputError> {
        let content = Loader::open(&self.sources(&[]))?.finish();
        content.report.errors().for_each(|problem| tell("warning", problem));
        Ok(content)
    }
}
