//! From block files and shape tables to the block for each code.

pub(super) mod block_type;
pub(super) mod catalog;
pub(super) mod minecraft;
