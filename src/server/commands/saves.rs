//! `/save` and `/backup`.

use super::Command;

pub(super) const COMMANDS: &[Command] = &[];
