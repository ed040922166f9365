//! From one file's JSON to checked settings, with a warning or a note for each key not used.

use super::keys::{Config, ConfigKey, KEYS, KeyField, likely_key};
use crate::input::{InputError, JsonNode};

/// Small, because the file is read again every second to see whether it has changed.
pub(super) const MAX_FILE_MB: u64 = 1;

/// Sections of a real Stratum config. They are listed once, and draw no warning.
const STRATUM_KEYS: &str = "ConfigVersion Diagnostics UpdateChecker Hardening PacketLimits PacketBackPressure \
    BlockBreakGuards Anticheat ClientModPolicy Worldgen MobSpawning Commands Chat Appearance ServerInfo CrowdSpawn \
    LoadTesting LoginProtection PlayerPrivacy Backup Announcements CombatLog CoopCombat FriendlyFire ServerStats \
    Groups ChunkSending ChunkGeneration ChunkRequestManagement Pregen SimulationDistance Physics EntityTicking \
    EntitySelection AutoSave BlockTicks ChunkIo ChunkPriority Timings InventoryFlush RegionTicking BodyTemperature \
    EventTick EntityCollisions BlockEntityInit TimerResolution Join AdaptiveRadius ItemCleanup Restart Network";

#[derive(Default)]
pub(super) struct ParsedConfig {
    pub(super) config: Config,
    /// If there are any, `config` must not be used.
    pub(super) errors: Vec<InputError>,
    pub(super) warnings: Vec<InputError>,
    /// Keys that do not apply here.
    pub(super) unused: Vec<String>,
    /// Each key that the file sets, and where.
    pub(super) given: Vec<(&'static ConfigKey, JsonNode)>,
}

impl ParsedConfig {
    /// Reads a file whose top level is the section `prefix`: empty, or a name and a dot.
    /// `in_force` is what an error says the server keeps.
    pub(super) fn of(root: &JsonNode, prefix: &str, in_force: Option<&Config>) -> Self {
        let mut parsed = Self::default();
        parsed.section(root, prefix, in_force);
        parsed
    }

    /// For a file that cannot be read at all.
    pub(super) fn refused(error: InputError) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }

    fn section(&mut self, object: &JsonNode, prefix: &str, in_force: Option<&Config>) {
        self.errors
            .extend(object.expect_object(prefix.strip_suffix('.').unwrap_or("the file")).err());
        for (name, node) in object.members().filter(|(name, _)| *name != "$schema") {
            let path = format!("{prefix}{}", name.trim());
            let as_section = |key: &ConfigKey| {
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

    fn set(&mut self, key: &'static ConfigKey, node: &JsonNode) -> Result<(), InputError> {
        if self.given.iter().any(|(earlier, _)| earlier.path == key.path) {
            self.warnings.push(node.error(format!("{} is set twice; the last counts", key.path)));
        }
        self.given.push((key, node.clone()));
        match key.field {
            KeyField::Flag(field) => *field(&mut self.config) = node.read(key.path)?,
            KeyField::Count(field, max) => {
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

    fn unknown(&mut self, path: String, name: &str, node: &JsonNode) {
        let is_stratum_key =
            STRATUM_KEYS.split_whitespace().any(|key| key.eq_ignore_ascii_case(name));
        // An unknown section may belong to a newer Stratum, and is only listed. An unknown key inside
        // one of this server's sections is more likely a mistake, and draws a warning.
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
