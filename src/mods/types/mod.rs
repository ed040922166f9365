//! What block and entity files have in common: parents, variants and `…ByType` keys.

pub(super) mod by_type;
pub(super) mod type_file;
pub(super) mod variants;
