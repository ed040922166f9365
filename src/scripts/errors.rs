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
        Error::BadArgument { pos, cause: inner, .. } => {
            format!("bad argument #{pos}: {}", cause(inner))
        }
        Error::FromLuaConversionError { from, to, .. } if let Some(wanted) = plain_type(to) => {
            format!("expected {wanted}, not {}", if is_number(from) { "this number" } else { from })
        }
        other => other.to_string(),
    };
    format!("{:.500}", text.lines().next().unwrap_or_default())
}

fn is_number(lua_type: &str) -> bool {
    matches!(lua_type, "integer" | "number")
}

/// A script's words for one of Rust's types.
fn plain_type(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "u8" | "u32" | "u64" | "usize" => "a whole number that is not negative or too large",
        "i32" | "i64" => "a whole number that is not too large",
        "f32" | "f64" => "a number",
        "string" => "a string",
        "table" | "vec" => "a table",
        "function" => "a function",
        _ => return None,
    })
}

/// Converts an error for `pcall` and `xpcall`. The server's and the library's errors become text, and
/// the script's own stay as they are. It runs before the stack unwinds, so it can find the line.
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
