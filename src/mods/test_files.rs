//! The Luau files below a mod's `tests`, which no server loads.

use std::path::Path;

use super::content::Modules;
use super::packages::order;
use super::packages::package::child;
use crate::input::InputError;

pub(crate) struct TestFiles {
    pub(crate) modid: String,
    pub(crate) modules: Modules,
    /// Files that look like tests, and are not run.
    pub(crate) warnings: Vec<InputError>,
}

impl TestFiles {
    /// `path` is one mod's folder or zip.
    pub(crate) fn read(path: &Path) -> Result<Self, InputError> {
        if !path.exists() {
            return Err(InputError::new(path.display(), "there is no such folder or zip"));
        }
        let mut found = order::open(path)?;
        if let Some(folder) = child(path, "tests") {
            found.package.add_path(folder, "tests")?;
        }
        let (mut modules, mut warnings) = (Modules::new(), Vec::new());
        for (path, file) in &found.package.files {
            let Some(path) = path.strip_prefix("tests/") else { continue };
            if let Some(name) = path.strip_suffix(".luau") {
                modules.insert(name.to_owned(), (file.name.clone(), file.text()?));
                warnings.extend(file.warning().cloned());
            }
        }
        for (path, name) in found.package.file_names() {
            if path.starts_with("tests/") && is_misnamed_luau(path) {
                warnings.push(InputError::new(name, "is not run: a test ends in .luau"));
            }
        }
        Ok(Self { modid: found.info.modid, modules, warnings })
    }
}

/// As `main.lua` or `main.luau.txt`.
pub(super) fn is_misnamed_luau(path: &str) -> bool {
    let mut endings = path.rsplit('/').next().unwrap_or_default().split('.').skip(1);
    !path.ends_with(".luau") && endings.any(|ending| matches!(ending, "lua" | "luau"))
}
