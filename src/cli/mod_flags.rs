//! The flags that add mods, which every command shares.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::Args;

use super::folders::MODS;
use super::{Failure, tell};
use crate::input::InputError;
use crate::mods::{Content, Loader, ModSources};

#[derive(Args, Clone)]
pub(super) struct ModFlags {
    /// More folders of mods; repeatable
    #[arg(long = "addModPath", value_name = "DIR", num_args = 1..)]
    pub(super) mod_paths: Vec<PathBuf>,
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
            server_config: None,
            case_config: None,
        }
    }

    /// For commands whose subject is not the mods: errors are mentioned, and are not fatal.
    pub(super) fn load(&self) -> Result<Content, InputError> {
        self.load_after(&[])
    }

    /// The server's folder of mods is loaded only for a creature that needs it, since its links
    /// and shapes would make other answers depend on the working folder.
    pub(super) fn load_for(&self, creature: Option<&str>) -> Result<Content, Failure> {
        let lack = |content: &Content| content.first_creature(creature?).err();
        let mut content = self.load()?;
        if lack(&content).is_some() && Path::new(MODS).is_dir() {
            content = self.load_after(&[MODS.into()])?;
        }
        lack(&content).map_or(Ok(content), |cause| Err(Failure::Usage(with_mods_hint(cause))))
    }

    fn load_after(&self, first: &[PathBuf]) -> Result<Content, InputError> {
        let content = Loader::open(&self.sources(first))?.finish();
        content.report.errors().for_each(|problem| tell("warning", problem));
        Ok(content)
    }
}

/// Adds the way out to an error about an unknown creature.
pub(super) fn with_mods_hint(error: impl Display) -> String {
    match error.to_string() {
        text if text.contains("no mod defines the creature") => {
            format!("{text} (--addModPath DIR loads a mod, or a folder of mods)")
        }
        text => text,
    }
}
