use std::fs;

use super::*;

struct Folder(tempfile::TempDir, ConfigFiles);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (files, report) = ConfigFiles::open(&folder.path().join("stratum.json")).unwrap();
        assert!(report.warnings.is_empty() && report.unused.is_empty());
        Self(folder, files)
    }

    /// Saves a file, reloads, and returns all that the operator is told.
    fn save(&mut self, name: &str, text: &str) -> Vec<String> {
        fs::write(self.0.path().join(name), text).unwrap();
        let lines = match self.1.reload() {
            Ok(report) => [
                report.changes,
                report.warnings.iter().map(ToString::to_string).collect(),
                report.unused,
            ]
            .concat(),
            Err(faults) => {
                faults.errors.iter().chain(&faults.warnings).map(ToString::to_string).collect()
            }
        };
        let folder = format!("{}{}", self.0.path().display(), std::path::MAIN_SEPARATOR);
        lines
            .iter()
            .map(|line| line.replace(&folder, "").replace("Performance.Pathfinding.", "~"))
            .collect()
    }

    fn pathfinding(&mut self, members: &str) -> Vec<String> {
        self.save("stratum.json", &format!("{{Performance: {{Pathfinding: {{\n{members}}}}}}}"))
    }
}

#[test]
fn a_new_file_has_comments_and_the_defaults_and_no_sidecar() {
    let folder = Folder::new();
    assert_eq!(folder.1.config, Config::default());
    assert!(
        fs::read_to_string(folder.0.path().join("stratum.json"))
            .unwrap()
            .contains("// The most tasks that wait")
    );
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 1);
}

#[test]
fn all_pathfinding_keys_reach_their_fields_in_any_spelling() {
    let mut folder = Folder::new();
    let changes = folder.pathfinding(
        "async: false, WORKERTHREADS: '3', MaxQueued: 4, MaxTaskAgeMs: 5, PriorityEnabled: 'False', PriorityQueueThreshold: 6,
         FarTaskDistanceBlocks: 7, DropFarTasksUnderPressure: false, FailureCooldownAfterFailures: 8, FailureCooldownMs: 9,
         modsharepercent: 10,",
    );
    assert_eq!((changes.len(), changes[1].as_str()), (11, "~WorkerThreads: 0 -> 3"));
    let expected = crate::pathfinding::PathfindingSettings {
        use_async: false,
        worker_threads: 3,
        max_queued: 4,
        max_task_age_ms: 5,
        priority_enabled: false,
        priority_queue_threshold: 6,
        far_task_distance_blocks: 7,
        drop_far_tasks_under_pressure: false,
        mod_share_percent: 10,
        failure_cooldown_after_failures: 8,
        failure_cooldown_ms: 9,
    };
    assert_eq!(folder.1.config.pathfinding, expected);
    assert_eq!(
        folder.1.config.lookup("maxqueued").unwrap(),
        "Performance.Pathfinding.MaxQueued: 4"
    );
}

#[test]
fn an_edit_that_is_not_valid_as_a_whole_changes_nothing() {
    let mut folder = Folder::new();
    assert_eq!(
        folder.pathfinding("WorkerThreads: 4,\nMaxQueued: 'lots'"),
        ["stratum.json:3:12: ~MaxQueued must be a whole number, not \"lots\"; keeping 512"]
    );
    assert_eq!(
        folder.save("stratum.json", ""),
        ["stratum.json:1: the file is empty; keeping the settings in force"]
    );
    assert_eq!(
        folder.save("stratum.json", "{Performance: 3}"),
        ["stratum.json:1:15: Performance must be an object in { }, not 3"]
    );
    assert_eq!(folder.1.config, Config::default());
    assert_eq!(folder.pathfinding("MaxQueued: 1"), ["~MaxQueued: 512 -> 1"]);
}

#[test]
fn typos_and_clamps_draw_a_warning_and_stratums_keys_are_listed_once() {
    let mut folder = Folder::new();
    assert_eq!(
        folder.pathfinding("MaxQueud: 1,\nFailureCooldownMs: 99999,\nWorkerThreads: -1"),
        [
            "~FailureCooldownMs: 1500 -> 60000",
            "stratum.json:2:11: ~MaxQueud is not a setting; did you mean ~MaxQueued?",
            "stratum.json:3:20: ~FailureCooldownMs is 99999, outside 0 to 60000; using 60000",
            "stratum.json:4:16: ~WorkerThreads is -1, outside 0 to 256; using 0",
        ]
    );
    let mut folder = Folder::new();
    let stratum =
        "{ConfigVersion: 3, Anticheat: {On: true}, Performance: {ChunkIo: {}, BrandNew: {}}}";
    assert_eq!(
        folder.save("stratum.json", stratum),
        ["ConfigVersion", "Anticheat", "Performance.ChunkIo", "Performance.BrandNew"]
    );
    assert!(folder.save("stratum.json", stratum).is_empty());
}

#[test]
fn the_sidecar_replaces_the_whole_of_performance() {
    let mut folder = Folder::new();
    folder.pathfinding("MaxQueued: 9");
    assert_eq!(
        folder.save("stratum-performance.json", "{Pathfinding: {WorkerThreads: 5}}"),
        [
            "~WorkerThreads: 0 -> 5",
            "~MaxQueued: 9 -> 512",
            "stratum.json:2:12: ~MaxQueued is 9 here, but stratum-performance.json overrides it with 512",
        ]
    );
    fs::remove_file(folder.0.path().join("stratum-performance.json")).unwrap();
    assert_eq!(
        folder.pathfinding("MaxQueued: 9"),
        ["~WorkerThreads: 5 -> 0", "~MaxQueued: 512 -> 9"]
    );
}

#[test]
fn a_repeated_section_and_a_wrapped_sidecar_are_pointed_out() {
    let mut folder = Folder::new();
    let told = folder.save("stratum.json", "{Performance: {},\nPerformance: {}}");
    assert_eq!(told, ["stratum.json:2:13: Performance is written twice, and only this one counts"]);
    assert!(
        folder.save("stratum-performance.json", "{Performance: {}}")[0]
            .ends_with("remove that wrapper")
    );
}

#[test]
fn every_bad_value_is_reported() {
    let told = Folder::new().pathfinding("Async: 7,\nMaxQueued: 'lots'");
    assert!(told[0].contains(":2:8: ~Async") && told[1].contains(":3:12: ~MaxQueued"), "{told:?}");
}

#[test]
fn set_writes_to_the_file_that_decides_and_never_breaks_it() {
    let mut folder = Folder::new();
    let set = |folder: &Folder, key, value| {
        let assignment = Assignment::new(key, value)?;
        let path = folder.1.assign(&assignment).map_err(|error| error.to_string())?;
        Ok::<_, String>(fs::read_to_string(path).unwrap())
    };
    let fresh = Config::default().commented_file();
    assert_eq!(set(&folder, "maxqueued", "9"), Ok(fresh.replace(": 512,", ": 9,")));
    for (key, value, error) in [
        ("MaxQueued", "-1", "must be a whole number from 0 to 2147483647, not -1"),
        ("Async", "1", "must be true or false"),
        ("Pathfinding", "1", "is a section"),
        ("MaxQueud", "1", "did you mean"),
    ] {
        assert!(set(&folder, key, value).unwrap_err().contains(error), "{key}");
    }

    folder.pathfinding("MaxQueued: 'lots'");
    assert!(set(&folder, "Async", "False").unwrap_err().contains("MaxQueued must be"));
    assert!(set(&folder, "MaxQueued", "3").unwrap().ends_with("{\nMaxQueued: 3}}}"));
    folder.save("stratum-performance.json", "{Pathfinding: {async: true}}");
    assert_eq!(set(&folder, "Async", "False").unwrap(), "{Pathfinding: {async: false}}");
    assert!(set(&folder, "ThreadReportMs", "5").unwrap().contains("MaxQueued: 3"));
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn the_shipped_schema_is_the_current_one() {
    let shipped = include_str!("../../config/stratum.schema.json");
    assert!(
        serde_json::from_str::<serde_json::Value>(shipped).unwrap() == schema(),
        "save GET /api/config-schema as config/stratum.schema.json"
    );
}

#[test]
fn the_games_server_config_gives_the_tick_time_and_each_mod_folder_once() {
    let folder = tempfile::tempdir().unwrap();
    let read = |text: String| {
        fs::write(folder.path().join("serverconfig.json"), text).unwrap();
        ServerConfig::read(folder.path())
    };
    ["Mods", "More"].iter().for_each(|name| fs::create_dir(folder.path().join(name)).unwrap());
    let paths = serde_json::json!(["Mods", folder.path().join("Mods"), ".\\More", "More", "Gone"]);
    let config = read(format!("{{Port: 1, ticktime: 50, ModPaths: {paths}}}")).unwrap();
    assert_eq!(config.tick_time, Some(std::time::Duration::from_millis(50)));
    assert_eq!((config.mod_paths, config.warnings.len()), (vec![folder.path().join("./More")], 1));
    let error = read("{\nTickTime: 0}".into()).unwrap_err().to_string();
    assert!(error.ends_with(":2:11: TickTime must be from 1 to 1000 milliseconds, not 0"));
}

#[test]
fn an_oversized_file_changes_nothing() {
    let mut folder = Folder::new();
    let told = folder.pathfinding(&"MaxQueued: 1,".repeat(100_000));
    assert_eq!(told, ["stratum.json: is larger than the limit of 1 MB"]);
    assert_eq!(folder.1.config, Config::default());
}

#[test]
fn a_file_with_a_bad_byte_loads_with_a_warning_and_set_keeps_the_byte() {
    let mut folder = Folder::new();
    let path = folder.0.path().join("stratum.json");
    let file = |count: &str| {
        [b"{ // \xC3\xA9\n// caf\xE9\nLogging: {ThreadReportMs: ", count.as_bytes(), b"}}"].concat()
    };
    fs::write(&path, file("010")).unwrap();
    let warnings = folder.1.reload().unwrap().warnings;
    assert_eq!(folder.1.config.thread_report_ms, 10);
    assert!(warnings[0].to_string().contains(":3:27: 010 is ambiguous"), "{warnings:?}");
    assert!(warnings[1].to_string().contains(":2: has bytes that are not UTF-8"), "{warnings:?}");

    folder.1.assign(&Assignment::new("ThreadReportMs", "7").unwrap()).unwrap();
    assert_eq!(fs::read(&path).unwrap(), file("7"));
}
