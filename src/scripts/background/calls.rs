//! The `system` table that a background system calls. Its questions are answered at once.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use mlua::{Error, Lua, Table, Value};

use super::channel::{Channel, SystemMessage};
use crate::nav::{Edit, Iteration};
use crate::pathfinding::{AStar, Ending};
use crate::scripts::api::requests::{QueryKind, READERS};
use crate::scripts::api::{find_blocks, handlers, world};
use crate::scripts::binding::{Api, state};
use crate::scripts::values::Position;
use crate::threads::Clock;

/// What the running step reads. Between steps it is empty, so that old land can be freed.
#[derive(Default)]
struct StepIteration(Arc<Iteration>);

pub(super) fn set_iteration(lua: &Lua, iteration: Arc<Iteration>) {
    state(lua, |StepIteration(own)| *own = iteration);
}

fn iteration(lua: &Lua) -> Arc<Iteration> {
    state(lua, |StepIteration(own)| own.clone())
}

pub(super) fn define(api: &Api, channel: &Arc<Channel>, clock: Arc<dyn Clock>) -> mlua::Result<()> {
    api.add_state::<StepIteration>();
    api.add_state::<AStar>();
    handlers::define_on(api, &["message", "config"])?;
    let sender = channel.clone();
    api.define("send", move |_, value: Value| {
        let message = SystemMessage::new(&value, Edit::default())?;
        Ok(sender.to_tick.lock().put(message))
    })?;
    api.define("iteration_id", |lua, ()| Ok(iteration(lua).id()))?;
    api.define("block", |lua, at: Position| {
        Ok(iteration(lua).blocks.get(at.cell()).map(|block| block.code().to_owned()))
    })?;
    api.define("find_blocks", |lua, request: Table| {
        find_blocks::find(lua, &iteration(lua).blocks, request)
    })?;
    api.define("light", move |lua, at: Option<Position>| {
        Ok(world::light(&iteration(lua).blocks, at, clock.now()))
    })?;
    for (name, read) in READERS {
        let channel = channel.clone();
        api.define(name, move |lua, table: Table| {
            if table.contains_key("map")? {
                return Err(Error::runtime("a background system reads only the server's map"));
            }
            answer(lua, &read(lua, table)?, &channel)
        })?;
    }
    Ok(())
}

fn answer(lua: &Lua, kind: &QueryKind, channel: &Channel) -> mlua::Result<Value> {
    let iteration = iteration(lua);
    let (QueryKind::Path(query) | QueryKind::Reach { query, .. }) = kind else {
        return kind.look_up(lua, &iteration);
    };
    let is_late = || channel.watchdog.check().is_err();
    let found =
        state(lua, |astar: &mut AStar| astar.search_until(&iteration, &query.request, &is_late));
    channel.watchdog.check_after(found.expanded.into())?;
    channel.searched.fetch_add(1, Ordering::Relaxed);
    kind.searched(lua, query, &Ending::Searched(found)).map(Value::Table)
}

/// Makes the calls that `host` lacks in a background system say so.
pub(super) fn refuse_the_rest(api: &Api) -> mlua::Result<()> {
    let refuse = api.lua.create_function(|_, (_, name): (Value, String)| {
        let cause =
            format!("a background system has no host.{name:.80}; send the script a message");
        Err::<(), _>(Error::runtime(cause))
    })?;
    api.host.set_metatable(Some(api.lua.create_table_from([("__index", refuse)])?))
}
