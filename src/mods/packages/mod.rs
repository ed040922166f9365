//! Finds the mods on disk, reads their files and `modinfo.json`, and puts them in load order.

pub(super) mod disabled;
pub(super) mod modinfo;
pub(super) mod order;
pub(super) mod package;
