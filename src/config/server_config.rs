//! The game's own `serverconfig.json`, of which two keys apply here. It is only ever read.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::input::{self, InputError};

const TICK_TIMES_MS: std::ops::RangeInclusive<f64> = 1.0..=1000.0;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct ServerConfig {
    pub(crate) tick_time: Option<Duration>,
    /// Those that exist, other than the data folder's own `Mods`.
    pub(crate) mod_paths: Vec<PathBuf>,
    pub(crate) warnings: Vec<InputError>,
}

impl ServerConfig {
    /// A folder without the file gives the defaults.
    pub(crate) fn read(data_folder: &Path) -> Result<Self, InputError> {
        let (path, mut config) = (data_folder.join("serverconfig.json"), Self::default());
        if !path.exists() {
            return Ok(config);
        }
        let text = input::read_text(&path)?;
        let (root, warnings) = input::parse_with_warnings(&text, &path.display().to_string())?;
        config.warnings = warnings;
        if let Some(node) = root.expect_object("the file")?.given("TickTime") {
            let millis: f64 = node.read("TickTime")?;
            if !TICK_TIMES_MS.contains(&millis) {
                let (least, most) = TICK_TIMES_MS.into_inner();
                return Err(node.error(format!(
                    "TickTime must be from {least} to {most} milliseconds, not {node}"
                )));
            }
            config.tick_time = Some(Duration::from_secs_f64(millis / 1000.0));
        }
        let mut seen = Vec::from_iter(data_folder.join("Mods").canonicalize());
        for node in root.given("ModPaths").map_or(Ok(&[][..]), |list| list.items("ModPaths"))? {
            let written: String = node.read("ModPaths")?;
            let folder = data_folder.join(written.replace('\\', "/"));
            match folder.canonicalize() {
                Ok(real) if seen.contains(&real) => {}
                Ok(real) => {
                    seen.push(real);
                    config.mod_paths.push(folder);
                }
                // In the game, this names the mods of its own installation.
                Err(_) if written == "Mods" => {}
                Err(error) => {
                    config
                        .warnings
                        .push(node.error(format!("the mod path {node} is skipped: {error}")));
                }
            }
        }
        Ok(config)
    }
}
