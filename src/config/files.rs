//! The main file and its sidecar, read together, and what has been reported about them so far.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::read::{MAX_FILE_MB, ParsedConfig};
use super::{Assignment, Config};
use crate::input::{self, InputError};

const SIDECAR: &str = "stratum-performance.json";
const SIDECAR_SECTION: &str = "Performance.";

pub(crate) struct ConfigFiles {
    main: PathBuf,
    sidecar: PathBuf,
    pub(crate) config: Config,
    /// What the last read found, so that the same content is not reported twice.
    contents: Option<FileContents>,
    /// The keys that do not apply here, and that have been listed once.
    listed_unused: HashSet<String>,
}

#[derive(Clone, PartialEq)]
struct FileContents {
    main: Result<Option<Vec<u8>>, InputError>,
    sidecar: Result<Option<Vec<u8>>, InputError>,
}

/// What a valid read changed, and what the operator should hear.
#[derive(Default)]
pub(crate) struct ConfigReport {
    pub(crate) changes: Vec<String>,
    pub(crate) warnings: Vec<InputError>,
    pub(crate) unused: Vec<String>,
}

/// Why a read was refused, with the warnings about the same files.
#[derive(Debug)]
pub(crate) struct ConfigFaults {
    /// Never empty.
    pub(crate) errors: Vec<InputError>,
    pub(crate) warnings: Vec<InputError>,
}

/// `None` if there is no such file.
fn content_of(path: &Path) -> Result<Option<Vec<u8>>, InputError> {
    path.exists().then(|| input::read_bytes(path, MAX_FILE_MB)).transpose()
}

fn create(path: &Path) -> std::io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    fs::File::create_new(path)?.write_all(Config::default().commented_file().as_bytes())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl ConfigReport {
    pub(crate) fn log(&self) {
        self.changes.iter().for_each(|change| log::info!("{change}"));
        self.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        if !self.unused.is_empty() {
            log::info!(
                "These config keys do not apply here, and are ignored: {}",
                self.unused.join(", ")
            );
        }
    }
}

impl ConfigFaults {
    /// Logs all but the first error, which is returned.
    pub(crate) fn into_first(mut self) -> InputError {
        let first = self.errors.remove(0);
        self.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        self.errors.iter().for_each(|error| log::error!("{error}"));
        first
    }
}

impl ConfigFiles {
    /// Reads the config at start-up. A missing main file is created, with comments.
    pub(crate) fn open(main: &Path) -> Result<(Self, ConfigReport), InputError> {
        if !main.exists() {
            create(main).map_err(|error| {
                InputError::new(main.display(), format!("cannot be created: {error}"))
            })?;
            log::info!("Created {} with the default settings", main.display());
        }
        Self::read(main).map_err(ConfigFaults::into_first)
    }

    /// Reads the config without creating anything.
    pub(crate) fn read(main: &Path) -> Result<(Self, ConfigReport), ConfigFaults> {
        let sidecar = main.with_file_name(SIDECAR);
        let mut files = Self {
            main: main.into(),
            sidecar,
            config: Config::default(),
            contents: None,
            listed_unused: HashSet::new(),
        };
        let report = files.reload()?;
        Ok((files, ConfigReport { changes: Vec::new(), ..report }))
    }

    /// The folders in which a change can happen: the files' own, and those that links lead to.
    pub(super) fn folders(&self) -> Vec<PathBuf> {
        let targets =
            [&self.main, &self.sidecar].into_iter().filter_map(|path| path.canonicalize().ok());
        let mut folders: Vec<_> = targets.map(|target| folder_of(&target).to_owned()).collect();
        folders.extend(folder_of(&self.main).canonicalize());
        folders.sort();
        folders.dedup();
        folders
    }

    fn read_contents(&self) -> FileContents {
        FileContents { main: content_of(&self.main), sidecar: content_of(&self.sidecar) }
    }

    /// Whether either file differs from what the last reload saw.
    pub(super) fn have_changed(&self) -> bool {
        self.contents.as_ref() != Some(&self.read_contents())
    }

    /// Takes the files' settings if all of them are valid, and otherwise keeps those in force.
    pub(super) fn reload(&mut self) -> Result<ConfigReport, ConfigFaults> {
        let parsed = self.read_both().unwrap_or_else(ParsedConfig::refused);
        if !parsed.errors.is_empty() {
            return Err(ConfigFaults { errors: parsed.errors, warnings: parsed.warnings });
        }
        let ParsedConfig { config, warnings, mut unused, .. } = parsed;
        unused.retain(|key| self.listed_unused.insert(key.clone()));
        let changes = self.config.changes_to(&config);
        self.config = config;
        Ok(ConfigReport { changes, warnings, unused })
    }

    fn read_both(&mut self) -> Result<ParsedConfig, InputError> {
        let contents = self.read_contents();
        let is_first_read = self.contents.replace(contents.clone()).is_none();
        let in_force = (!is_first_read).then_some(&self.config);
        let main = match contents.main? {
            Some(bytes) => bytes,
            None if is_first_read => b"{}".into(),
            None => {
                let cause = "is missing; keeping the settings in force";
                return Err(InputError::new(self.main.display(), cause));
            }
        };
        let main = parse_file(&main, &self.main, "", in_force);
        Ok(match contents.sidecar {
            Ok(None) => main,
            Ok(Some(bytes)) => {
                overridden(main, parse_file(&bytes, &self.sidecar, SIDECAR_SECTION, in_force))
            }
            Err(error) => overridden(main, ParsedConfig::refused(error)),
        })
    }

    /// Writes a value into the file that decides it.
    pub(super) fn assign(&self, assignment: &Assignment) -> Result<&Path, InputError> {
        let in_sidecar = assignment.key.path.starts_with(SIDECAR_SECTION) && self.sidecar.exists();
        let (path, prefix) =
            if in_sidecar { (&self.sidecar, SIDECAR_SECTION) } else { (&self.main, "") };
        assignment.write_to(path, prefix)?;
        Ok(path)
    }
}

/// `prefix` and `in_force` are as for [`ParsedConfig::of`].
fn parse_file(bytes: &[u8], path: &Path, prefix: &str, in_force: Option<&Config>) -> ParsedConfig {
    let file = path.display().to_string();
    let (text, bad_bytes) = input::decode_file(bytes, &file);
    let (mut parsed, warnings) = match input::parse_with_warnings(&text, &file) {
        Ok((root, warnings)) => (ParsedConfig::of(&root, prefix, in_force), warnings),
        Err(error) if in_force.is_none() => (ParsedConfig::refused(error), Vec::new()),
        Err(error) => {
            (ParsedConfig::refused(error.followed_by("keeping the settings in force")), Vec::new())
        }
    };
    parsed.warnings.extend(warnings.into_iter().chain(bad_bytes));
    parsed
}

/// The sidecar replaces the whole of `Performance`, so the keys that it lacks take defaults.
fn overridden(mut main: ParsedConfig, mut sidecar: ParsedConfig) -> ParsedConfig {
    sidecar.config.thread_report_ms = main.config.thread_report_ms;
    sidecar.config.world = main.config.world.clone();
    // After an error the values are not those that were meant, so they are not compared.
    let is_valid = main.errors.is_empty() && sidecar.errors.is_empty();
    for (key, node) in main.given.iter().filter(|_| is_valid) {
        let (written, in_force) = (key.value(&main.config), key.value(&sidecar.config));
        if written != in_force {
            let cause = format!(
                "{} is {written} here, but {SIDECAR} overrides it with {in_force}",
                key.path
            );
            sidecar.warnings.push(node.error(cause));
        }
    }
    sidecar.errors.splice(..0, main.errors);
    sidecar.warnings.append(&mut main.warnings);
    sidecar.unused.append(&mut main.unused);
    sidecar
}
