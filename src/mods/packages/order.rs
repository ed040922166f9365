//! Finds the mods, and decides which of them load, and in what order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::disabled::DisabledMods;
use super::modinfo::{Dependency, ModInfo, version_key};
use super::package::{Package, child, entries};
use crate::input::InputError;
use crate::mods::report::{LoadReport, Severity};

/// These count as loaded, in any release of the version whose formats are read.
pub(crate) const GAME_MODS: [&str; 3] = ["game", "survival", "creative"];
const GAME_VERSION: [u64; 2] = [1, 22];

pub(crate) struct Mod {
    pub(crate) info: ModInfo,
    pub(crate) package: Package,
    /// The name of its folder or zip, in lower case, which decides its place in the load order.
    file_name: String,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(crate) fn open(path: &Path) -> Result<Mod, InputError> {
    let package =
        if path.is_dir() { Package::from_folder(path)? } else { Package::from_zip(path)? };
    let lacking =
        || InputError::new(path.display(), "has no modinfo.json at its root, so it is not a mod");
    let modinfo = package.files.get("modinfo.json").ok_or_else(lacking)?;
    let file_name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok(Mod { info: ModInfo::read(modinfo.json()?)?, package, file_name })
}

/// The mods at these paths, each of which is a mod or a folder of them, by their ids. Of two
/// copies, the newer one counts. Those that `disabled` lists are returned apart.
pub(crate) fn discover(
    paths: &[PathBuf],
    disabled: &DisabledMods,
    report: &mut LoadReport,
) -> Result<(BTreeMap<String, Mod>, Vec<Mod>), InputError> {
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
    let mut left_out = Vec::new();
    for path in candidates {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let real = path.canonicalize().ok();
        if real.is_some() && visited.contains(&real) {
            continue;
        }
        visited.push(real);
        if has_extension(&path, "dll") || has_extension(&path, "cs") {
            report.add(
                Severity::Note,
                &name,
                InputError::new(path.display(), "is C# code alone, which does not run"),
            );
            continue;
        }
        match open(&path) {
            Ok(new) if disabled.contains(&new.info) => {
                let notice = new
                    .info
                    .root
                    .error("is among the DisabledMods of serverconfig.json, so it is not loaded");
                report.add(Severity::Note, &new.info.modid, notice);
                left_out.push(new);
            }
            Ok(new) => keep_newer(&mut found, new, report),
            Err(error) => {
                report.add(Severity::Error, &name, error.followed_by("the mod is disabled"))
            }
        }
    }
    left_out.retain(|one| !found.contains_key(&one.info.modid));
    Ok((found, left_out))
}

fn keep_newer(found: &mut BTreeMap<String, Mod>, mut kept: Mod, report: &mut LoadReport) {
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
        report.add(Severity::Note, modid, loser.root.error(cause));
    }
    found.insert(kept.info.modid.clone(), kept);
}

impl Dependency {
    fn wanted(&self) -> String {
        match self.minimum.trim() {
            "" => self.modid.clone(),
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
        let minimum = version_key(&self.minimum);
        let is_it = |other: &&Mod| other.info.modid == self.modid;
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

/// The mods that load, in their order, and those that do not.
///
/// As in the game, they load in waves: first all that need nothing, not even the game, then all
/// whose needs the earlier waves meet. Within a wave they go by file name.
pub(crate) fn resolve(
    mut waiting: BTreeMap<String, Mod>,
    mut disabled: Vec<Mod>,
    report: &mut LoadReport,
) -> (Vec<Mod>, Vec<Mod>) {
    let mut loaded = Vec::new();
    let mut is_first_wave = true;
    while !waiting.is_empty() {
        let mut mods: Vec<&Mod> = waiting.values().collect();
        mods.sort_by_key(|one| &one.file_name);
        let mut wave = Vec::new();
        for Mod { info, .. } in
            mods.into_iter().filter(|one| !is_first_wave || one.info.dependencies.is_empty())
        {
            match is_ready(info, &loaded, &waiting, &disabled) {
                Ok(false) => {}
                Ok(true) => wave.push((info.modid.clone(), None)),
                Err(refusal) => wave.push((info.modid.clone(), Some(refusal))),
            }
        }
        if wave.is_empty() && !is_first_wave {
            wave.push(break_cycle(&waiting));
        }
        is_first_wave = false;
        for (modid, refusal) in wave {
            let next = waiting.remove(&modid).expect("a wave is made of waiting mods");
            if let Some(error) = refusal {
                report.add(Severity::Error, &modid, error.followed_by("the mod is disabled"));
                disabled.push(next);
            } else if next.info.client_only {
                let notice = next.info.root.error("is for the client only, so it is not loaded");
                report.add(Severity::Note, &modid, notice);
                disabled.push(next);
            } else {
                loaded.push(next);
            }
        }
    }
    (loaded, disabled)
}

/// Whether all that a mod needs has loaded. An error if something never will.
fn is_ready(
    info: &ModInfo,
    loaded: &[Mod],
    waiting: &BTreeMap<String, Mod>,
    disabled: &[Mod],
) -> Result<bool, InputError> {
    let mut ready = true;
    for dependency in &info.dependencies {
        let refusal = |why| dependency.place.error(format!("needs {}, {why}", dependency.wanted()));
        ready &= dependency.is_met(loaded, waiting, disabled).map_err(refusal)?;
    }
    Ok(ready)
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
