//! `/link` and `/region`.

use super::Command;

pub(super) const COMMANDS: &[Command] = &[];
