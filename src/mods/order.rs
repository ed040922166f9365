//! Finds the mods, and decides which of them load, and in what order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::modinfo::{Dependency, ModInfo, version_key};
use super::package::{Package, child, entries};
use super::{Report, Severity};
use crate::json::InputError;

/// These count as loaded, in any release of the version whose formats are read.
pub(super) const GAME_MODS: [&str; 3] = ["game", "survival", "creative"];
const GAME_VERSION: [u64; 2] = [1, 22];

pub(super) struct Mod {
    pub(super) info: ModInfo,
    pub(super) package: Package,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn open(path: &Path) -> Result<Mod, InputError> {
    let package =
        if path.is_dir() { Package::from_folder(path)? } else { Package::from_zip(path)? };
    let lacking =
        || InputError::new(path.display(), "has no modinfo.json at its root, so it is not a mod");
    Ok(Mod {
        info: ModInfo::read(package.files.get("modinfo.json").ok_or_else(lacking)?.json()?)?,
        package,
    })
}

/// The mods at these paths, each of which is a mod or a folder of them, by their ids. Of two
/// copies, the newer one counts.
pub(super) fn discover(
    paths: &[PathBuf],
    report: &mut Report,
) -> Result<BTreeMap<String, Mod>, InputError> {
    let is_mod = |path: &Path| {
        path.is_file() || ["modinfo.json", "assets"].iter().any(|name| child(path, name).is_some())
    };
    let mut candidates = Vec::new();
    for path in paths {
        if is_mod(path) {
            candidates.push(path.clone());
        } else {
            let is_packed = |path: &Path| {
                ["zip", "dll", "cs"].iter().any(|extension| has_extension(path, extension))
            };
            candidates.extend(
                entries(path)?
                    .into_iter()
                    .filter(|path| if path.is_dir() { is_mod(path) } else { is_packed(path) }),
            );
        }
    }

    let (mut found, mut visited) = (BTreeMap::<String, Mod>::new(), Vec::new());
    for path in candidates {
        let (name, real) =
            (path.file_name().unwrap_or_default().to_string_lossy(), path.canonicalize().ok());
        if real.is_some() && visited.contains(&real) {
            continue;
        }
        visited.push(real);
        if has_extension(&path, "dll") || has_extension(&path, "cs") {
            report.add(
                Severity::Warning,
                &name,
                InputError::new(path.display(), "is C# code alone, which does not run"),
            );
            continue;
        }
        match open(&path) {
            Ok(new) => keep_newer(&mut found, new, report),
            Err(error) => {
                report.add(Severity::Error, &name, error.followed_by("the mod is disabled"))
            }
        }
    }
    Ok(found)
}

fn keep_newer(found: &mut BTreeMap<String, Mod>, mut kept: Mod, report: &mut Report) {
    if let Some(mut other) = found.remove(&kept.info.modid) {
        if version_key(&other.info.version) >= version_key(&kept.info.version) {
            std::mem::swap(&mut kept, &mut other);
        }
        let (ModInfo { modid, version, root, .. }, loser) = (&kept.info, &other.info);
        let cause = format!(
            "this copy, version {}, is disabled: {} has version {version}",
            loser.version,
            root.file()
        );
        report.add(Severity::Warning, modid, loser.root.error(cause));
    }
    found.insert(kept.info.modid.clone(), kept);
}

impl Dependency {
    fn wanted(&self) -> String {
        match self.minimum.trim() {
            "" | "*" => self.modid.clone(),
            minimum => format!("{} {minimum} or later", self.modid),
        }
    }

    /// `Ok(false)` while the mod that it needs is still waiting for its own turn.
    fn is_met(
        &self,
        loaded: &[Mod],
        waiting: &BTreeMap<String, Mod>,
        disabled: &[Mod],
    ) -> Result<bool, String> {
        let (minimum, is_it) =
            (version_key(&self.minimum), |other: &&Mod| other.info.modid == self.modid);
        if GAME_MODS.contains(&self.modid.as_str()) {
            let [major, minor] = GAME_VERSION;
            return if minimum[..2] <= GAME_VERSION[..] {
                Ok(true)
            } else {
                Err(format!("but this host reads {major}.{minor}"))
            };
        }
        match loaded.iter().find(is_it) {
            Some(other)
                if minimum[..3] == [0; 3] || version_key(&other.info.version) >= minimum =>
            {
                Ok(true)
            }
            Some(other) => Err(format!("but version {} is installed", other.info.version)),
            None if waiting.contains_key(&self.modid) => Ok(false),
            None if disabled.iter().any(|other| is_it(&other)) => Err("which is disabled".into()),
            None => Err("which is not installed".into()),
        }
    }
}

/// The mods that load, each after those that it needs and otherwise by id, and those that do not.
pub(super) fn resolve(
    mut waiting: BTreeMap<String, Mod>,
    report: &mut Report,
) -> (Vec<Mod>, Vec<Mod>) {
    let (mut loaded, mut disabled) = (Vec::new(), Vec::new());
    while !waiting.is_empty() {
        let decided = waiting.values().find_map(|Mod { info, .. }| {
            let mut ready = true;
            for dependency in &info.dependencies {
                match dependency.is_met(&loaded, &waiting, &disabled) {
                    Ok(met) => ready &= met,
                    Err(why) => {
                        let error =
                            dependency.place.error(format!("needs {}, {why}", dependency.wanted()));
                        return Some((info.modid.clone(), Some(error)));
                    }
                }
            }
            ready.then(|| (info.modid.clone(), None))
        });
        let (modid, refusal) = decided.unwrap_or_else(|| break_cycle(&waiting));
        let next = waiting.remove(&modid).expect("the choice was made among the waiting mods");
        match refusal {
            None if !next.info.client_only => loaded.push(next),
            None => {
                report.add(
                    Severity::Warning,
                    &modid,
                    next.info.root.error("is for the client only, so it is not loaded"),
                );
                disabled.push(next);
            }
            Some(error) => {
                report.add(Severity::Error, &modid, error.followed_by("the mod is disabled"));
                disabled.push(next);
            }
        }
    }
    (loaded, disabled)
}

/// When every mod waits for another: one that is on a cycle, and the error that names it.
fn break_cycle(waiting: &BTreeMap<String, Mod>) -> (String, Option<InputError>) {
    let awaited = |modid: &str| {
        waiting[modid].info.dependencies.iter().find(|needed| waiting.contains_key(&needed.modid))
    };
    let mut trail: Vec<&str> = waiting.keys().take(1).map(String::as_str).collect();
    while let Some(next) = trail.last().and_then(|last| awaited(last)) {
        if let Some(start) = trail.iter().position(|modid| *modid == next.modid) {
            let cause = format!(
                "its dependencies form a cycle: {} -> {}",
                trail[start..].join(" -> "),
                next.modid
            );
            return (
                next.modid.clone(),
                awaited(&next.modid).map(|first| first.place.error(cause)),
            );
        }
        trail.push(&next.modid);
    }
    (trail[0].to_owned(), None)
}
