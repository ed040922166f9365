//! The targets of `fuzz/run`. Each takes any bytes, and panics only where the product is at fault.
//!
//! A target that needs a module's private items is that module's `fuzzing.rs`.

mod dialect;
mod worlds;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use crate::mods::Content;
use crate::{cli, config, mods, scripts, server};

/// Cuts an input into the files, or the fields, of one trial.
const SEPARATOR: &[u8] = b"\n---\n";

static TARGET: LazyLock<String> = LazyLock::new(|| variable("FUZZ_TARGET"));
static SCRATCH: LazyLock<PathBuf> = LazyLock::new(|| variable("FUZZ_SCRATCH").into());
static CONTENT: LazyLock<Arc<Content>> =
    LazyLock::new(|| Arc::new(Content::load(&[]).expect("the built-in mod needs no file")));

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set; see fuzz/README.md"))
}

/// Gives one input to the target that `FUZZ_TARGET` names. Files go into `FUZZ_SCRATCH`.
pub fn fuzz(input: &[u8]) {
    match TARGET.as_str() {
        "json" => dialect::read(input),
        "config" => config::fuzzing::read_and_set(&parts(input), &SCRATCH),
        "mods" => mods::fuzzing::load(&parts(input)),
        "schematics" => worlds::text(input, &SCRATCH, &CONTENT),
        "queries" => cli::fuzzing::answer(input, &SCRATCH, &CONTENT),
        "minecraft" => worlds::minecraft(input, &SCRATCH, &CONTENT),
        "vcdbs" => worlds::game_save(&parts(input), &SCRATCH, &CONTENT),
        "commands" => server::fuzzing::obey(input, &CONTENT),
        "save" => server::save_fuzzing::open(&parts(input), &SCRATCH, &CONTENT),
        "scripts" => scripts::fuzzing::run(input, &CONTENT),
        other => panic!("there is no target {other}"),
    }
}

fn parts(mut input: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(end) = input.windows(SEPARATOR.len()).position(|window| window == SEPARATOR) {
        parts.push(&input[..end]);
        input = &input[end + SEPARATOR.len()..];
    }
    parts.push(input);
    parts
}
