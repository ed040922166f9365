//! The fuzz target `scripts`: a mod's script, on a small server on one thread.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Scripts;
use crate::mods::{Content, ScriptSource};
use crate::server::SimulatedServer;

const TICKS_PER_LINE: usize = 3;
/// Mutated text is rarely a program, so the calls are also made from the input's bytes.
const CALLER: &str = include_str!("fuzzing.luau");

/// An input that begins with `--` is a script. Any other picks calls and their arguments.
pub(crate) fn run(input: &[u8], content: &Arc<Content>) {
    let text = match input.starts_with(b"--") {
        true => String::from_utf8_lossy(input).into_owned(),
        false => CALLER.to_owned(),
    };
    // `/schematic place` would open any file that a mutation names.
    if text.to_ascii_lowercase().contains("schematic") {
        return;
    }
    let source = ScriptSource {
        modid: "fuzz".into(),
        modules: BTreeMap::from([("main".into(), ("main.luau".into(), text))]),
        config: serde_json::json!({"bytes": &input[..input.len().min(512)]}),
    };
    let mut stepped = SimulatedServer::for_fuzzing(content);
    let mut scripts = Scripts::default();
    scripts.add(source, None, &mut stepped.server.simulation);
    stepped.add_loaded_plugin(Box::new(scripts));
    for line in ["/go a 1", "/mods", "/entity why 1", "/stratum doctor"] {
        stepped.obey(line, TICKS_PER_LINE);
    }
}
