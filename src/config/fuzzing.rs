//! The fuzz target `config`.

use std::fs;
use std::path::Path;

use super::{Assignment, ConfigFiles, ServerConfig};

/// The parts are a key and a value to set, the main file, and the sidecar if there is one.
pub(crate) fn read_and_set(parts: &[&[u8]], scratch: &Path) {
    let [typed, main, rest @ ..] = parts else { return };
    let files = [
        ("stratum.json", Some(main)),
        ("stratum-performance.json", rest.first()),
        ("serverconfig.json", Some(main)),
    ];
    for (name, bytes) in files {
        match bytes {
            Some(bytes) => fs::write(scratch.join(name), bytes).expect("the folder is writable"),
            None => _ = fs::remove_file(scratch.join(name)),
        }
    }
    _ = ServerConfig::read(scratch);
    let Ok((mut files, _)) = ConfigFiles::read(&scratch.join("stratum.json")) else { return };
    let typed = String::from_utf8_lossy(typed);
    let (key, value) = typed.split_once(' ').unwrap_or_default();
    let Ok(assignment) = Assignment::new(key, value) else { return };
    files.assign(&assignment).expect("a valid file can be edited");
    let changes = files.reload().expect("an edit leaves the files valid").changes;
    assert!(changes.iter().all(|change| change.starts_with(assignment.key.path)), "{changes:?}");
    assert_eq!(assignment.key.value(&files.config).to_string(), assignment.value);
}
