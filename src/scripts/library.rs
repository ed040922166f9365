//! Bounds the few functions of Luau's library whose work is not bounded by memory. The time
//! limit cannot interrupt them, because they run no script code.

use mlua::{Error, Function, Lua, MultiValue, Table, Value};

const MAX_MOVED: f64 = 4e6;
/// The length of a text times that of what is sought in it.
const MAX_SEARCH: f64 = 1e9;

pub(super) fn bound(lua: &Lua) -> mlua::Result<()> {
    let (string, table): (Table, Table) =
        (lua.globals().get("string")?, lua.globals().get("table")?);
    for name in ["find", "split"] {
        guard(lua, &string, name, |_, arguments| {
            let length = |index: usize| {
                arguments
                    .get(index)
                    .and_then(Value::as_string)
                    .map_or(1.0, |text| text.as_bytes().len() as f64)
            };
            within(length(0) * length(1), MAX_SEARCH, "the two lengths multiplied")
        })?;
    }
    guard(lua, &table, "move", |lua, arguments| {
        let number =
            |index: usize| lua.coerce_number(arguments.get(index).cloned().unwrap_or_default());
        // Luau wraps an index that does not fit an `i32`, which could turn any range into a long one.
        let (first, last) = (number(1)?.unwrap_or(0.0), number(2)?.unwrap_or(0.0));
        within(first.abs() + last.abs(), i32::MAX.into(), "the indices")?;
        within(last - first, MAX_MOVED, "the range")
    })?;
    // A comparison in script code is one that the time limit sees.
    let less: Function = lua.load("return function(a, b) return a < b end").eval()?;
    guard(lua, &table, "sort", move |_, arguments| {
        if !arguments.is_empty() && arguments.get(1).is_none_or(Value::is_nil) {
            arguments.truncate(1);
            arguments.push_back(Value::Function(less.clone()));
        }
        Ok(())
    })
}

fn within(amount: f64, limit: f64, what: &str) -> mlua::Result<()> {
    if amount <= limit {
        Ok(())
    } else {
        Err(Error::runtime(format!("{what} must be within the limit of {limit}")))
    }
}

/// Has `check` look at, or change, the arguments of every call to a library function.
fn guard(
    lua: &Lua,
    library: &Table,
    name: &str,
    check: impl Fn(&Lua, &mut MultiValue) -> mlua::Result<()> + Send + 'static,
) -> mlua::Result<()> {
    let original: Function = library.get(name)?;
    let guarded = move |lua: &Lua, mut arguments: MultiValue| {
        check(lua, &mut arguments)?;
        original.call::<MultiValue>(arguments)
    };
    library.set(name, lua.create_function(guarded)?)
}
