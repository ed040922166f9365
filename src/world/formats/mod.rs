//! World files. The content decides the format, not the file's name.

mod block_entity;
mod moving_ai;
mod recipe;
mod schematic;

use std::path::Path;

pub(crate) use moving_ai::read_scenarios;

use super::{BlockCatalog, World};
use crate::json::{self, InputError};

pub(super) fn open(path: &Path, catalog: &dyn BlockCatalog) -> Result<World, InputError> {
    let (text, file) = (json::read_text(path)?, path.display().to_string());
    let start = text.trim_start();
    if start.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("type")) {
        moving_ai::read_map(&text, &file, catalog)
    } else if start.is_empty() || start.starts_with(['{', '/']) {
        schematic::read(&json::parse(&text, &file)?, catalog)
    } else {
        let cause =
            "is neither a Vintage Story schematic (JSON) nor a Moving AI map (\"type octile\")";
        Err(InputError::new(file, cause).on_line(1))
    }
}

#[cfg(test)]
mod tests;
