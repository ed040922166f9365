//! What loading found: each mod's figures, and every problem.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;

use serde::Serialize;

use crate::input::InputError;

/// The most problems that are listed for one mod and one severity.
const MAX_PROBLEMS: usize = 1000;

#[derive(Default)]
pub(crate) struct LoadReport {
    /// In load order, then those that were disabled.
    pub(crate) mods: Vec<ModReport>,
    pub(crate) problems: Vec<Problem>,
    /// The messages so far. All variants of a type meet the same fault, which is listed once.
    seen: HashSet<String>,
    counts: HashMap<(String, Severity), usize>,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct ModReport {
    pub(crate) modid: String,
    pub(crate) version: String,
    pub(crate) loaded: bool,
    /// The name of its `modinfo.json`. The game has none.
    #[serde(skip)]
    pub(crate) modinfo: String,
    /// It has C# code, which does not run.
    pub(crate) code: bool,
    pub(crate) script: bool,
    /// How many variants of blocks and of entities it defines.
    pub(crate) blocks: usize,
    pub(crate) entities: usize,
    pub(crate) patches: PatchCounts,
    /// What its unchecked patches are aimed at.
    pub(crate) missing_files: BTreeSet<String>,
    pub(crate) creatures: Vec<CreatureReport>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct PatchCounts {
    pub(crate) applied: usize,
    pub(crate) skipped: usize,
    /// Aimed at a file that is not there.
    pub(crate) unchecked: usize,
    pub(crate) failed: usize,
}

/// Loading finds what becomes of the tasks. The rest is the audit's.
#[derive(Clone, Default, Serialize)]
pub(crate) struct CreatureReport {
    pub(crate) code: String,
    /// Its type's index.
    #[serde(skip)]
    pub(crate) index: usize,
    pub(crate) behaviors: Vec<PartReport>,
    pub(crate) tasks: Vec<PartReport>,
    pub(crate) spawning: Vec<PartReport>,
    /// Dotted paths of the keys without an effect, outside its behaviours and tasks.
    pub(crate) ignored_keys: Vec<String>,
}

/// A behaviour, a task or a spawn rule.
#[derive(Clone, Serialize)]
pub(crate) struct PartReport {
    pub(crate) code: String,
    pub(crate) status: Support,
    /// What runs in its place, or why nothing does.
    pub(crate) note: Option<String>,
    /// Empty if all of it is skipped.
    pub(crate) ignored_keys: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Support {
    Run,
    Approximated,
    Skipped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    /// The author's to fix.
    Warning,
    /// A warning that needs no fix, or one that is not the author's.
    #[serde(rename = "warning")]
    Note,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem {
    pub(crate) severity: Severity,
    /// The mod's id, or its file name if it has none. Empty for what belongs to no mod.
    pub(crate) modid: String,
    pub(crate) error: InputError,
}

impl LoadReport {
    pub(crate) fn add(&mut self, severity: Severity, modid: &str, error: InputError) {
        let count = self.counts.entry((modid.to_owned(), severity)).or_default();
        if *count == MAX_PROBLEMS || !self.seen.insert(error.to_string()) {
            return;
        }
        *count += 1;
        let error = match *count {
            MAX_PROBLEMS => error.followed_by(format!("{MAX_PROBLEMS} are listed, and no more")),
            _ => error,
        };
        self.problems.push(Problem { severity, modid: modid.to_owned(), error });
    }

    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|problem| problem.severity == severity).count()
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.severity == Severity::Error)
    }
}

impl PartReport {
    pub(super) fn new(code: &str, status: Support, note: Option<&str>) -> Self {
        Self { code: code.into(), status, note: note.map(Into::into), ignored_keys: Vec::new() }
    }
}

impl PatchCounts {
    pub(crate) fn total(&self) -> usize {
        self.applied + self.skipped + self.unchecked + self.failed
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.modid.is_empty() {
            write!(f, "mod {}: ", self.modid)?;
        }
        self.error.fmt(f)
    }
}

impl fmt::Display for ModReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { modid, version, blocks, entities, patches, .. } = self;
        write!(f, "{}", format!("{modid} {version}").trim_end())?;
        write!(
            f,
            "{}: {blocks} blocks, {entities} entities",
            if self.loaded { "" } else { " (disabled)" }
        )?;
        if patches.total() > 0 {
            let PatchCounts { applied, skipped, unchecked, failed } = patches;
            write!(
                f,
                "; patches: {applied} applied, {skipped} skipped, {unchecked} unchecked, {failed} failed"
            )?;
        }
        f.write_str(if self.script { "; a script" } else { "" })?;
        f.write_str(if self.code { "; its C# code does not run" } else { "" })
    }
}
