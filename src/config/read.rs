//! From one file's JSON to checked settings, with a word on everything that was not used.

use super::keys::{Config, Field, KEYS, Key, likely_key};
use crate::json::{InputError, Node};

/// The file is compared once a second, and each of its keys may draw a warning.
pub(super) const MAX_FILE_MB: u64 = 1;

/// Sections of a real Stratum config. They are listed once, and draw no warning.
const STRATUM_KEYS: &str = "ConfigVersion Diagnostics UpdateChecker Hardening PacketLimits PacketBackPressure \
    BlockBreakGuards Anticheat ClientModPolicy Worldgen MobSpawning Commands Chat Appearance ServerInfo CrowdSpawn \
    LoadTesting LoginProtection PlayerPrivacy Backup Announcements CombatLog CoopCombat FriendlyFire ServerStats \
    Groups ChunkSending ChunkGeneration ChunkRequestManagement Pregen SimulationDistance Physics EntityTicking \
    EntitySelection AutoSave BlockTicks ChunkIo ChunkPriority Timings InventoryFlush RegionTicking BodyTemperature \
    EventTick EntityCollisions BlockEntityInit TimerResolution Join AdaptiveRadius ItemCleanup Restart Network";

#[derive(Default)]
pub(super) struct Reading {
    pub(super) config: Config,
    /// With any, the config is not to be used.
    pub(super) errors: Vec<InputError>,
    pub(super) warnings: Vec<InputError>,
    /// Keys that do not apply here.
    pub(super) unused: Vec<String>,
    /// Each key that the file sets, and where.
    pub(super) given: Vec<(&'static Key, Node)>,
}

impl Reading {
    /// Reads a file whose top level is the section `prefix`: empty, or a name and a dot.
    /// `in_force` is what an error says the server keeps.
    pub(super) fn of(root: &Node, prefix: &str, in_force: Option<&Config>) -> Self {
        let mut reading = Self::default();
        reading.section(root, prefix, in_force);
        reading
    }

    fn section(&mut self, object: &Node, prefix: &str, in_force: Option<&Config>) {
        self.errors
            .extend(object.expect_object(prefix.strip_suffix('.').unwrap_or("the file")).err());
        for (name, node) in object.members().filter(|(name, _)| *name != "$schema") {
            let path = format!("{prefix}{}", name.trim());
            let as_section = |key: &Key| {
                key.path
                    .get(..=path.len())
                    .filter(|start| start.eq_ignore_ascii_case(&format!("{path}.")))
            };
            if let Some(key) = KEYS.iter().find(|key| key.path.eq_ignore_ascii_case(&path)) {
                let error = self.set(key, node).err().map(|error| match in_force {
                    Some(config) => error.followed_by(format!("keeping {}", key.value(config))),
                    None => error,
                });
                self.errors.extend(error);
            } else if path.eq_ignore_ascii_case("Performance.Performance") {
                self.errors.push(
                    node.error(
                        "the sidecar holds what is inside Performance, so remove that wrapper",
                    ),
                );
            } else if let Some(section) = KEYS.iter().find_map(as_section) {
                if !node.is_null() {
                    self.section(node, section, in_force);
                }
            } else {
                self.unknown(path, name, node);
            }
        }
    }

    fn set(&mut self, key: &'static Key, node: &Node) -> Result<(), InputError> {
        if self.given.iter().any(|(earlier, _)| earlier.path == key.path) {
            self.warnings.push(node.error(format!("{} is set twice; the last counts", key.path)));
        }
        self.given.push((key, node.clone()));
        match key.field {
            Field::Flag(field) => *field(&mut self.config) = node.read(key.path)?,
            Field::Count(field, max) => {
                let written: i64 = node.read(key.path)?;
                let value = written.clamp(0, max.into());
                if value != written {
                    self.warnings.push(node.error(format!(
                        "{} is {written}, outside 0 to {max}; using {value}",
                        key.path
                    )));
                }
                *field(&mut self.config) = value as u32;
            }
        }
        Ok(())
    }

    fn unknown(&mut self, path: String, name: &str, node: &Node) {
        let is_stratum_key =
            STRATUM_KEYS.split_whitespace().any(|key| key.eq_ignore_ascii_case(name));
        // Stratum gains sections between releases, but no pathfinding keys that could be ignored safely.
        let is_inside_section = path.matches('.').count() > 1
            || ["Logging.", "World."].iter().any(|own| path.starts_with(own));
        match likely_key(&path).filter(|_| !is_stratum_key) {
            Some(likely) => self
                .warnings
                .push(node.error(format!("{path} is not a setting; did you mean {likely}?"))),
            None if is_inside_section => {
                self.warnings.push(node.error(format!("{path} is not a setting")))
            }
            None => self.unused.push(path),
        }
    }
}
