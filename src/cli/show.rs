//! `stratum-host check --show`: a type's JSON after patches and variants.

use std::io::{self, Write};

use serde_json::json;

use super::{Failure, tell, write_json};
use crate::mods::{Loader, Problem};

const MAX_SHOWN: usize = 12;

pub(super) fn run(loader: Loader, code: &str, as_json: bool) -> Result<(), Failure> {
    let (shown, mut out) = (loader.show(code), io::stdout().lock());
    // When nothing is found, the cause may be in any file that did not load.
    let report = loader.finish().report;
    let bears_on_it = |problem: &&Problem| {
        shown.is_empty() || shown.iter().any(|(_, json, _)| json.file() == problem.error.file())
    };
    let errors =
        report.errors().filter(bears_on_it).inspect(|problem| tell("error", problem)).count();
    if shown.is_empty() {
        return Err(Failure::Message(format!("no mod defines a block or a creature {code:?}")));
    }
    for (code, json, patches) in shown.iter().take(if as_json { usize::MAX } else { MAX_SHOWN }) {
        if as_json {
            write_json(
                &mut out,
                &json!({"code": code, "file": json.file(), "patches": patches, "json": json.to_json()}),
            )?;
        } else {
            writeln!(out, "// {code}, from {}", json.file())?;
            patches.iter().try_for_each(|patch| writeln!(out, "// patched by {patch}"))?;
            writeln!(out, "{:#}", json.to_json())?;
        }
    }
    if !as_json && shown.len() > MAX_SHOWN {
        writeln!(
            out,
            "// and {} more variants; give a longer code to see one",
            shown.len() - MAX_SHOWN
        )?;
    }
    if errors > 0 {
        Err(Failure::Message(format!("the check found {errors} errors")))
    } else {
        Ok(())
    }
}
