//! Commands that a script runs through the server's registry, at the start of the next tick.

use std::sync::{Arc, OnceLock};

use mlua::{Error, Function, Lua};

use super::api::{Api, hooks};
use crate::server::{MAX_LINE_BYTES, Output, Reply};

const MAX_OPEN: usize = 64;

pub(super) struct Errand {
    line: String,
    is_sent: bool,
    output: Arc<OnceLock<Output>>,
    callback: Option<Function>,
}

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("run", |lua, (line, callback): (String, Option<Function>)| {
        hooks(lua, |hooks| {
            let cause = if line.len() > MAX_LINE_BYTES {
                format!("a command is longer than the limit of {MAX_LINE_BYTES} bytes")
            } else if hooks.errands.len() >= MAX_OPEN {
                format!("more unanswered commands than the limit of {MAX_OPEN}")
            } else {
                hooks.errands.push(Errand {
                    line,
                    is_sent: false,
                    output: Arc::default(),
                    callback,
                });
                return Ok(());
            };
            Err(Error::runtime(cause))
        })
    })
}

/// The lines that have not been run yet.
pub(super) fn take(lua: &Lua) -> Vec<(String, Reply)> {
    let send = |errand: &mut Errand| {
        let output = errand.output.clone();
        let reply: Reply = Box::new(move |given| _ = output.set(given));
        (!std::mem::replace(&mut errand.is_sent, true)).then(|| (errand.line.clone(), reply))
    };
    hooks(lua, |hooks| hooks.errands.iter_mut().filter_map(send).collect())
}

/// Calls back for every command that has its output. Without a callback, a failure is logged.
pub(super) fn deliver(lua: &Lua, modid: &str) -> mlua::Result<()> {
    let is_done = |errand: &mut Errand| errand.output.get().is_some();
    for errand in hooks(lua, |hooks| Vec::from_iter(hooks.errands.extract_if(.., is_done))) {
        match (errand.callback, errand.output.wait()) {
            (Some(callback), Ok(text)) => callback.call((true, text.as_str()))?,
            (Some(callback), Err(text)) => callback.call((false, text.as_str()))?,
            (None, Err(text)) => log::warn!("{modid}: {:.200} failed: {text}", errand.line),
            (None, Ok(_)) => {}
        }
    }
    Ok(())
}
