//! Every setting: its name in the file, its range, its comment, and where its value goes.

use std::time::Duration;

use serde_json::{Value, json};

use crate::entity::CreatureSettings;
use crate::nav::NavSettings;
use crate::pathfinding::PathfindingSettings;
use crate::world::WorldSettings;

/// The settings in force, already checked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Config {
    pub(crate) pathfinding: PathfindingSettings,
    pub(crate) navigation: NavSettings,
    pub(crate) creatures: CreatureSettings,
    pub(crate) world: WorldSettings,
    pub(crate) thread_report_ms: u32,
    pub(crate) report_idle_threads: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            pathfinding: PathfindingSettings::default(),
            navigation: NavSettings::default(),
            creatures: CreatureSettings::default(),
            world: WorldSettings::default(),
            thread_report_ms: 2000,
            report_idle_threads: false,
        }
    }
}

pub(super) struct ConfigKey {
    pub(super) path: &'static str,
    pub(super) field: KeyField,
    pub(super) comment: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum KeyField {
    Flag(fn(&mut Config) -> &mut bool),
    /// From 0 up to the given limit.
    Count(fn(&mut Config) -> &mut u32, u32),
}

const ANY: u32 = i32::MAX as u32;

pub(super) const KEYS: &[ConfigKey] = &[
    ConfigKey {
        path: "Performance.Pathfinding.Async",
        field: KeyField::Flag(|config| &mut config.pathfinding.use_async),
        comment: "false leaves the one thread ai-pathfinding.",
    },
    ConfigKey {
        path: "Performance.Pathfinding.WorkerThreads",
        field: KeyField::Count(|config| &mut config.pathfinding.worker_threads, 256),
        comment: "Pathfinding threads. 0 is half the cores, and at least 2.",
    },
    ConfigKey {
        path: "Performance.Pathfinding.MaxQueued",
        field: KeyField::Count(|config| &mut config.pathfinding.max_queued, ANY),
        comment: "The most tasks that wait. 0 is no cap.",
    },
    ConfigKey {
        path: "Performance.Pathfinding.MaxTaskAgeMs",
        field: KeyField::Count(|config| &mut config.pathfinding.max_task_age_ms, ANY),
        comment: "A task that has waited longer is dropped. 0 is never.",
    },
    ConfigKey {
        path: "Performance.Pathfinding.PriorityEnabled",
        field: KeyField::Flag(|config| &mut config.pathfinding.priority_enabled),
        comment: "Under pressure, serve creatures near players first.",
    },
    ConfigKey {
        path: "Performance.Pathfinding.PriorityQueueThreshold",
        field: KeyField::Count(|config| &mut config.pathfinding.priority_queue_threshold, ANY),
        comment: "Pressure begins at this many waiting tasks. 0 is half of MaxQueued.",
    },
    ConfigKey {
        path: "Performance.Pathfinding.FarTaskDistanceBlocks",
        field: KeyField::Count(|config| &mut config.pathfinding.far_task_distance_blocks, ANY),
        comment: "A task is far beyond this distance from every player. 0 is never.",
    },
    ConfigKey {
        path: "Performance.Pathfinding.DropFarTasksUnderPressure",
        field: KeyField::Flag(|config| &mut config.pathfinding.drop_far_tasks_under_pressure),
        comment: "Under pressure, drop far tasks.",
    },
    ConfigKey {
        path: "Performance.Pathfinding.ModSharePercent",
        field: KeyField::Count(|config| &mut config.pathfinding.mod_share_percent, 100),
        comment: "A mod's tasks beyond this part of MaxQueued are served last and dropped first. 0 is off.",
    },
    ConfigKey {
        path: "Performance.Pathfinding.FailureCooldownAfterFailures",
        field: KeyField::Count(
            |config| &mut config.pathfinding.failure_cooldown_after_failures,
            100,
        ),
        comment: "A creature stops asking after this many searches in a row find no path. 0 is never.",
    },
    ConfigKey {
        path: "Performance.Pathfinding.FailureCooldownMs",
        field: KeyField::Count(|config| &mut config.pathfinding.failure_cooldown_ms, 60_000),
        comment: "How long it stops for.",
    },
    ConfigKey {
        path: "Performance.Navigation.UseAsyncIterations",
        field: KeyField::Flag(|config| &mut config.navigation.use_async_iterations),
        comment: "false rebuilds the map inside the tick, so that an edit shows at once.",
    },
    ConfigKey {
        path: "Performance.Navigation.CacheMb",
        field: KeyField::Count(|config| &mut config.navigation.cache_mb, 65_536),
        comment: "The most memory for precomputed moves and landmarks, which only make searches faster. 0 is none.",
    },
    ConfigKey {
        path: "Performance.Creatures.ActiveDistanceBlocks",
        field: KeyField::Count(|config| &mut config.creatures.active_distance_blocks, ANY),
        comment: "Creatures farther than this from every player are inactive. 0 is never.",
    },
    ConfigKey {
        path: "World.SaveIntervalSeconds",
        field: KeyField::Count(|config| &mut config.world.save_interval_seconds, 86_400),
        comment: "How often the world is saved. 0 turns the timer off.",
    },
    ConfigKey {
        path: "World.LoadDistanceBlocks",
        field: KeyField::Count(|config| &mut config.world.load_distance_blocks, 1024),
        comment: "Land this near to a player is kept loaded.",
    },
    ConfigKey {
        path: "World.UnloadAfterSeconds",
        field: KeyField::Count(|config| &mut config.world.unload_after_seconds, 3600),
        comment: "Land that nobody has needed for this long is unloaded.",
    },
    ConfigKey {
        path: "Logging.ThreadReportMs",
        field: KeyField::Count(|config| &mut config.thread_report_ms, ANY),
        comment: "How often each thread logs its ticks. 0 is never.",
    },
    ConfigKey {
        path: "Logging.ReportIdleThreads",
        field: KeyField::Flag(|config| &mut config.report_idle_threads),
        comment: "true has every thread log its ticks, also with nothing to say. Pathfinding threads always do.",
    },
];

impl ConfigKey {
    /// The one key that a dotted path, or the end of one, names in any letter case.
    pub(super) fn named(path: &str) -> Result<&'static Self, String> {
        let wanted = format!(".{}", path.to_lowercase());
        let found =
            KEYS.iter().find(|key| format!(".{}", key.path.to_lowercase()).ends_with(&wanted));
        found.ok_or_else(|| match Config::default().lookup(path) {
            Ok(_) => format!("{path} is a section; /stratum get {path} lists its keys"),
            Err(error) => error,
        })
    }

    pub(super) fn value(&self, config: &Config) -> Value {
        match self.field {
            KeyField::Flag(field) => json!(field(&mut config.clone())),
            KeyField::Count(field, _) => json!(field(&mut config.clone())),
        }
    }
}

impl Config {
    /// How often each thread logs its ticks. Zero is never.
    pub(crate) fn thread_report_interval(&self) -> Duration {
        Duration::from_millis(self.thread_report_ms.into())
    }

    /// Spelt and nested as in the file.
    pub(crate) fn to_json(&self) -> Value {
        let mut root = Value::Null;
        for key in KEYS {
            let slot = key.path.split('.').fold(&mut root, |object, name| &mut object[name]);
            *slot = key.value(self);
        }
        root
    }

    /// Each key's dotted path, and its name alone.
    pub(crate) fn key_names() -> impl Iterator<Item = &'static str> {
        KEYS.iter().flat_map(|key| [key.path, key.path.rsplit('.').next().unwrap_or_default()])
    }

    /// `Path: old -> new` for each key that differs.
    pub(super) fn changes_to(&self, new: &Self) -> Vec<String> {
        let changed = KEYS.iter().filter(|key| key.value(self) != key.value(new));
        changed
            .map(|key| format!("{}: {} -> {}", key.path, key.value(self), key.value(new)))
            .collect()
    }

    /// `Path: value` for each key that a dotted path, or a part of one, names in any letter case.
    pub(crate) fn lookup(&self, path: &str) -> Result<String, String> {
        let wanted = format!(".{}.", path.to_lowercase());
        let named =
            KEYS.iter().filter(|key| format!(".{}.", key.path.to_lowercase()).contains(&wanted));
        let lines: Vec<_> = named.map(|key| format!("{}: {}", key.path, key.value(self))).collect();
        if !lines.is_empty() {
            return Ok(lines.join("\n"));
        }
        let hint = likely_key(path).map(|key| format!("; did you mean {key}?")).unwrap_or_default();
        Err(format!("there is no setting {path}{hint}"))
    }

    /// The text of a new config file: every key, with its comment.
    pub(super) fn commented_file(&self) -> String {
        let mut text =
            "// stratum-host applies this file whenever it is saved. See docs/configuration.md.\n"
                .to_owned();
        write_object(&self.to_json(), "", &mut text);
        text + "\n"
    }
}

fn write_object(object: &Value, prefix: &str, text: &mut String) {
    let indent = "  ".repeat(prefix.matches('.').count());
    *text += "{";
    for (index, (name, value)) in object.as_object().into_iter().flatten().enumerate() {
        *text += if index == 0 { "\n" } else { ",\n" };
        let path = format!("{prefix}{name}");
        if let Some(key) = KEYS.iter().find(|key| key.path == path) {
            *text += &format!("{indent}  // {}\n{indent}  \"{name}\": {value}", key.comment);
        } else {
            *text += &format!("{indent}  \"{name}\": ");
            write_object(value, &format!("{path}."), text);
        }
    }
    *text += &format!("\n{indent}}}");
}

/// The key or section whose name is nearest to the last part of `path`, if any is near.
pub(super) fn likely_key(path: &str) -> Option<&'static str> {
    let last = |path: &str| path.rsplit('.').next().unwrap_or_default().to_lowercase();
    let typed: String = last(path).chars().take(80).collect();
    let sections =
        KEYS.iter().flat_map(|key| key.path.match_indices('.').map(|(at, _)| &key.path[..at]));
    let known = KEYS.iter().map(|key| key.path).chain(sections);
    let slips = 1 + typed.len() / 5;
    let named = known.map(|known| (last(known), known));
    let alike = named.filter(|(name, _)| name.len().abs_diff(typed.len()) <= slips);
    let scored = alike.map(|(name, known)| (strsim::osa_distance(&typed, &name), known));
    let nearest = scored.min_by_key(|(distance, _)| *distance);
    nearest.filter(|(distance, _)| *distance <= slips).map(|(_, key)| key)
}
