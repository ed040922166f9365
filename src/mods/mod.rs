//! From mod folders and zips to block and creature types: order, patches, variants.
//!
//! The built-in mod `game` is embedded in the binary. A fault disables only what it must, and
//! is recorded with its mod, file, line and cause.

mod assets;
mod audit;
mod blocks;
mod codes;
mod config_schema;
mod content;
mod creatures;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod hints;
mod loader;
mod overlays;
mod packages;
mod pattern;
mod report;
mod script_config;
mod test_files;
mod types;

pub(crate) use audit::{Audit, DeclaredLink};
pub(crate) use codes::split_domain;
pub use content::Content;
pub(crate) use content::{Modules, ScriptSource};
pub(crate) use creatures::population::{Herd, HerdPlace};
pub(crate) use creatures::spawn_rule::SpawnRule;
pub(crate) use loader::{Loader, ModSources};
pub(crate) use overlays::{LinkOptions, RegionOptions, buried_end, layer_list, link_kind_name};
pub(crate) use packages::modinfo::modid_from;
pub(crate) use packages::order::GAME_MODS;
pub(crate) use report::{CreatureReport, LoadReport, ModReport, Problem, Severity, Support};
pub(crate) use test_files::TestFiles;

#[cfg(test)]
mod tests;
