//! From mod folders and zips to block and creature types: order, patches, variants.
//!
//! The built-in mod `game` is embedded in the binary. A fault disables only what it must, and
//! is recorded with its mod, file, line and cause.

mod answers;
mod assets;
mod block_type;
mod by_type;
mod catalog;
mod content;
mod creature_type;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod hints;
mod loader;
mod minecraft;
mod modinfo;
mod order;
mod overlays;
mod package;
mod patch;
mod pattern;
mod pointer;
mod report;
mod requests;
mod roster;
mod spawn_rule;
mod task_aliases;
mod type_file;
mod variants;

pub(crate) use answers::{AnswerLine, Explanation, cells_of};
pub use content::Content;
pub(crate) use content::{Herd, Place, ScriptSource};
pub(crate) use loader::{Loader, ModSources};
pub(crate) use overlays::{LinkOptions, RegionOptions, buried_end, link_kind_name};
pub(crate) use report::{ModReport, Problem, Report, Severity, Support};
pub(crate) use requests::{BodyOptions, Query, SearchOptions};
pub(crate) use spawn_rule::SpawnRule;

const MAX_CODE_BYTES: usize = 512;
/// For the parsed JSON of a file that is put to use, and for a type with its parents.
const MAX_JSON_MB: usize = 64;

/// A code or a file's location, in lower case and with its domain.
fn with_domain(code: &str, default_domain: &str) -> String {
    let code = code.trim().to_lowercase();
    if code.contains(':') { code } else { format!("{default_domain}:{code}") }
}

/// The location that a reference to a file means.
fn location_of(reference: &str, default_domain: &str) -> String {
    let location = with_domain(reference, default_domain);
    location.strip_suffix(".json").unwrap_or(&location).to_owned()
}

fn split_domain(code: &str) -> (&str, &str) {
    code.split_once(':').unwrap_or(("game", code))
}

#[cfg(test)]
mod tests;
