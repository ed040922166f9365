//! `stratum-host world salvage`: copies what can still be read of a damaged save.

use std::io::{self, Write};
use std::path::Path;

use super::{Failure, tell};
use crate::server::salvage;

const LOSSES_SHOWN: usize = 20;

pub(super) fn run(save: &Path, new: &Path) -> Result<(), Failure> {
    let tables = salvage(save, new)?;
    let mut out = io::stdout().lock();
    for table in &tables {
        table.losses.iter().take(LOSSES_SHOWN).for_each(|loss| tell("warning", loss));
        if let Some(more @ 1..) = table.losses.len().checked_sub(LOSSES_SHOWN) {
            tell("warning", &format!("{more} more rows of the table {} are left out", table.name));
        }
        writeln!(out, "{:>10} rows of {}", table.rows, table.name)?;
    }
    Ok(writeln!(out, "Wrote {}. Open it with --save, or copy it over the save.", new.display())?)
}
