//! The main file and its sidecar, read together, with what has been said about them so far.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::read::{MAX_FILE_MB, Reading};
use super::{Assignment, Config};
use crate::json::{self, InputError};

const SIDECAR: &str = "stratum-performance.json";

pub(crate) struct ConfigFiles {
    main: PathBuf,
    sidecar: PathBuf,
    pub(crate) config: Config,
    /// What the last read found, so that the same content is not reported twice.
    texts: Option<Texts>,
    listed_unused: HashSet<String>,
}

#[derive(Clone, PartialEq)]
struct Texts {
    main: Result<Option<String>, InputError>,
    sidecar: Result<Option<String>, InputError>,
}

/// What a valid read changed, and what the operator should hear.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) changes: Vec<String>,
    pub(crate) warnings: Vec<InputError>,
    pub(crate) unused: Vec<String>,
}

fn text_of(path: &Path) -> Result<Option<String>, InputError> {
    let bytes = path.exists().then(|| json::read_bytes(path, MAX_FILE_MB)).transpose()?;
    Ok(bytes.as_deref().map(json::decode))
}

fn create(path: &Path) -> std::io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    fs::File::create_new(path)?.write_all(Config::default().commented_file().as_bytes())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Report {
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

impl ConfigFiles {
    /// Reads the config at start-up. A missing main file is created, with comments.
    pub(crate) fn open(main: &Path) -> Result<(Self, Report), InputError> {
        if !main.exists() {
            create(main).map_err(|error| {
                InputError::new(main.display(), format!("cannot be created: {error}"))
            })?;
            log::info!("Created {} with the default settings", main.display());
        }
        Self::read(main).map_err(|mut errors| {
            let first = errors.remove(0);
            errors.iter().for_each(|error| log::error!("{error}"));
            first
        })
    }

    /// Reads the config without creating anything. A list of errors is never empty.
    pub(crate) fn read(main: &Path) -> Result<(Self, Report), Vec<InputError>> {
        let sidecar = main.with_file_name(SIDECAR);
        let mut files = Self {
            main: main.into(),
            sidecar,
            config: Config::default(),
            texts: None,
            listed_unused: HashSet::new(),
        };
        let report = files.reload()?;
        Ok((files, Report { changes: Vec::new(), ..report }))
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

    fn read_texts(&self) -> Texts {
        Texts { main: text_of(&self.main), sidecar: text_of(&self.sidecar) }
    }

    /// Whether either file differs from what the last reload saw.
    pub(super) fn have_changed(&self) -> bool {
        self.texts.as_ref() != Some(&self.read_texts())
    }

    /// Takes the files' settings if all of them are valid, and otherwise keeps those in force.
    pub(super) fn reload(&mut self) -> Result<Report, Vec<InputError>> {
        let reading = self.read_both().map_err(|error| vec![error])?;
        if !reading.errors.is_empty() {
            return Err(reading.errors);
        }
        let Reading { config, warnings, mut unused, .. } = reading;
        unused.retain(|key| self.listed_unused.insert(key.clone()));
        let changes = self.config.changes_to(&config);
        self.config = config;
        Ok(Report { changes, warnings, unused })
    }

    fn read_both(&mut self) -> Result<Reading, InputError> {
        let texts = self.read_texts();
        let in_force = self.texts.replace(texts.clone()).map(|_| &self.config);
        let read = |text: &str, path: &Path, prefix| {
            let (root, repeats) = json::parse_noting_repeats(text, &path.display().to_string())
                .map_err(|error| match in_force {
                    Some(_) => error.followed_by("keeping the settings in force"),
                    None => error,
                })?;
            let mut reading = Reading::of(&root, prefix, in_force);
            reading.warnings.extend(repeats);
            Ok::<_, InputError>(reading)
        };
        let missing =
            || InputError::new(self.main.display(), "is missing; keeping the settings in force");
        let main = texts.main?.or(in_force.is_none().then(|| "{}".into())).ok_or_else(missing)?;
        let reading = read(&main, &self.main, "")?;
        Ok(match texts.sidecar? {
            Some(text) => overridden(reading, read(&text, &self.sidecar, "Performance.")?),
            None => reading,
        })
    }

    /// Writes a value into the file that decides it.
    pub(super) fn assign(&self, assignment: &Assignment) -> Result<&Path, InputError> {
        let (path, prefix) = match "Performance." {
            section if assignment.key.path.starts_with(section) && self.sidecar.exists() => {
                (&self.sidecar, section)
            }
            _ => (&self.main, ""),
        };
        assignment.write_to(path, prefix).map(|()| path.as_path())
    }
}

/// The sidecar replaces the whole of `Performance`, so the keys that it lacks take defaults.
fn overridden(mut main: Reading, mut sidecar: Reading) -> Reading {
    sidecar.config.thread_report_ms = main.config.thread_report_ms;
    sidecar.config.world = main.config.world.clone();
    for (key, node) in &main.given {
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
