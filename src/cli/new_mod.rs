//! `stratum-host mod new`: writes a small mod that passes `check --strict` and its own tests.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Subcommand;

use super::{Failure, cannot};
use crate::input::InputError;
use crate::mods::{GAME_MODS, modid_from};

/// Stands for the modid in the template's paths and text.
const PLACEHOLDER: &str = "MODID";
const MAX_MODID: usize = 40;
const FILES: [(&str, &str); 8] = [
    ("modinfo.json", include_str!("mod_template/modinfo.json")),
    ("assets/MODID/entities/critter.json", include_str!("mod_template/critter.json")),
    ("assets/MODID/config/stratum-tasks.json", "{ \"MODID-gohome\": \"script\" }\n"),
    ("scripts/main.luau", include_str!("mod_template/main.luau")),
    ("tests/critter.luau", include_str!("mod_template/critter.luau")),
    ("types/host.luau", include_str!("../../mods/host.luau")),
    ("types/test.luau", include_str!("../../mods/test.luau")),
    (".luaurc", include_str!("mod_template/luaurc.json")),
];

#[derive(Subcommand)]
pub(super) enum ModCommand {
    /// Write a small working mod: a creature, a script, tests, and types for the editor
    New {
        /// The new folder, such as mods/goats. The letters and digits of its last part are the modid.
        #[arg(value_name = "NAME")]
        folder: PathBuf,
    },
}

fn modid_of(folder: &Path) -> Result<String, String> {
    let modid = modid_from(&folder.file_name().unwrap_or_default().to_string_lossy());
    if !modid.starts_with(|first: char| first.is_ascii_lowercase()) || modid.len() > MAX_MODID {
        return Err(format!(
            "{} gives no modid: a name begins with a letter from a to z, and has at most {MAX_MODID} \
             letters and digits",
            folder.display()
        ));
    } else if GAME_MODS.contains(&modid.as_str()) {
        return Err(format!("the modid {modid} is the game's own"));
    }
    Ok(modid)
}

pub(super) fn run(ModCommand::New { folder }: &ModCommand) -> Result<(), Failure> {
    let modid = modid_of(folder).map_err(Failure::Usage)?;
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if folder.exists() && !is_empty {
        let cause = "is there already, and is not an empty folder; nothing was written";
        return Err(InputError::new(folder.display(), cause).into());
    }
    for (name, text) in FILES {
        let path = folder.join(name.replace(PLACEHOLDER, &modid));
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(cannot("created", parent))?;
        fs::write(&path, text.replace(PLACEHOLDER, &modid)).map_err(cannot("written", &path))?;
    }

    let mut folder = folder.display().to_string();
    if folder.contains(' ') {
        folder = format!("\"{folder}\"");
    }
    Ok(writeln!(
        io::stdout(),
        "Wrote the mod {modid} to {folder}. Try:
  stratum-host check {folder} --strict
  stratum-host test {folder}
  stratum-host simulate --addModPath {folder} --spawn {modid}:critter=20 --seconds 600 --png trails.png"
    )?)
}
