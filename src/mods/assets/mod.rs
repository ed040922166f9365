//! The files of all loaded mods as one tree, and the JSON patches that change them.

pub(super) mod merge;
pub(super) mod patch;
pub(super) mod pointer;
pub(super) mod store;
