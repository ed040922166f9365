//! The flags that add mods, which every command shares.

use std::path::PathBuf;

use clap::Args;

use super::tell;
use crate::json::InputError;
use crate::mods::{Content, Loader, ModSources};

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
