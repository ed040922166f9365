//! Turns the VM's errors into one line that names the script's file and line.

use mlua::{Error, Lua, Value};

pub(super) const MEMORY_LIMIT_MB: usize = 64;
/// What the VM's messages call `library.luau`.
pub(super) const LIBRARY: &str = "library";
const SCRIPT_PLACE: &str = ".luau:";

/// One line, which begins with the script's file and line where the VM gave them.
pub(super) fn cause(error: &Error) -> String {
    let text = match error {
        Error::CallbackError { traceback, cause: inner } => placed(&cause(inner), traceback),
        Error::RuntimeError(message) => {
            let (first, traceback) = message.split_once('\n').unwrap_or((message, ""));
            placed(from_library(first).unwrap_or(first), traceback)
        }
        Error::MemoryError(_) => format!("it used more than the limit of {MEMORY_LIMIT_MB} MB"),
        Error::SyntaxError { message, .. } => message.clone(),
        other => other.to_string(),
    };
    format!("{:.500}", text.lines().next().unwrap_or_default())
}

/// What `pcall` and `xpcall` hand to the script: text for the server's and the library's errors,
/// and the script's own as they are. It runs where the error was raised.
pub(super) fn caught(lua: &Lua, error: Value) -> mlua::Result<Value> {
    let text = match &error {
        Value::Error(error) => Some(cause(error)),
        Value::String(text) => from_library(&text.to_string_lossy()).map(|inner| here(lua, inner)),
        _ => None,
    };
    text.map_or(Ok(error), |text| lua.create_string(text).map(Value::String))
}

/// Puts the script's running line before a message.
pub(super) fn here(lua: &Lua, message: &str) -> String {
    let place = |frame: &mlua::debug::Debug| {
        Some(format!("{}:{}", frame.source().short_src?, frame.current_line()?))
    };
    let places = (0..).map_while(|level| lua.inspect_stack(level, place));
    let innermost = places.flatten().find(|place| place.contains(SCRIPT_PLACE));
    placed(message, &innermost.unwrap_or_default())
}

/// The message without its place, if that is in the library.
fn from_library(message: &str) -> Option<&str> {
    let (place, inner) = message.split_once(": ")?;
    place.strip_prefix(LIBRARY)?.strip_prefix(':')?.parse::<u32>().ok().map(|_| inner)
}

/// Puts the innermost line of the script before a message that names none.
fn placed(message: &str, traceback: &str) -> String {
    let place = traceback.lines().map(str::trim).find(|line| line.contains(SCRIPT_PLACE));
    match place.filter(|_| !message.contains(SCRIPT_PLACE)) {
        Some(place) => format!("{}: {message}", place.split(": ").next().unwrap_or(place)),
        None => message.to_owned(),
    }
}
