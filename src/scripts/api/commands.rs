//! `host.run`: console commands that a script has the server run, at the start of the next tick.

use std::sync::{Arc, OnceLock};

use mlua::{Error, Function, Lua};

use crate::scripts::binding::{Api, state};
use crate::server::{MAX_LINE_BYTES, Output, Reply};

const MAX_OPEN: usize = 64;

#[derive(Default)]
struct QueuedCommands(Vec<QueuedCommand>);

struct QueuedCommand {
    line: String,
    is_sent: bool,
    output: Arc<OnceLock<Output>>,
    callback: Option<Function>,
}

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.add_state::<QueuedCommands>();
    api.define("run", |lua, (line, callback): (String, Option<Function>)| {
        state(lua, |QueuedCommands(open)| {
            let cause = if line.len() > MAX_LINE_BYTES {
                format!("a command is longer than the limit of {MAX_LINE_BYTES} bytes")
            } else if open.len() >= MAX_OPEN {
                format!("more unanswered commands than the limit of {MAX_OPEN}")
            } else {
                open.push(QueuedCommand { line, is_sent: false, output: Arc::default(), callback });
                return Ok(());
            };
            Err(Error::runtime(cause))
        })
    })
}

/// The lines that have not been run yet.
pub(in crate::scripts) fn take(lua: &Lua) -> Vec<(String, Reply)> {
    let send = |queued: &mut QueuedCommand| {
        queued.is_sent = true;
        let output = queued.output.clone();
        let reply: Reply = Box::new(move |given| _ = output.set(given));
        (queued.line.clone(), reply)
    };
    state(lua, |QueuedCommands(open)| {
        open.iter_mut().filter(|queued| !queued.is_sent).map(send).collect()
    })
}

/// Like [`take`], for a script that is ending. Nobody is left to call back, so failures are logged.
pub(in crate::scripts) fn take_last(lua: &Lua, modid: &str) -> Vec<(String, Reply)> {
    let with_logging = |(line, _): (String, Reply)| {
        let (modid, shown) = (modid.to_owned(), line.clone());
        let reply: Reply = Box::new(move |output| {
            if let Err(text) = output {
                log_failure(&modid, &shown, &text);
            }
        });
        (line, reply)
    };
    take(lua).into_iter().map(with_logging).collect()
}

fn log_failure(modid: &str, line: &str, error: &str) {
    log::warn!("{modid}: {line:.200} failed: {error}");
}

/// Calls back for every command that has its output. Without a callback, a failure is logged.
pub(in crate::scripts) fn deliver(lua: &Lua, modid: &str) -> mlua::Result<()> {
    let is_done = |queued: &mut QueuedCommand| queued.output.get().is_some();
    let done = state(lua, |QueuedCommands(open)| Vec::from_iter(open.extract_if(.., is_done)));
    for queued in done {
        match (queued.callback, queued.output.wait()) {
            (Some(callback), Ok(text)) => callback.call((true, text.as_str()))?,
            (Some(callback), Err(text)) => callback.call((false, text.as_str()))?,
            (None, Err(text)) => log_failure(modid, &queued.line, text),
            (None, Ok(_)) => {}
        }
    }
    Ok(())
}
