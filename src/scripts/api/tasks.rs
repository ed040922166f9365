//! Runs a script's AI tasks, and `host.walk`, whose effect depends on them.
//!
//! A task begins in the tick after its `start` has said yes. A walk that `start` orders for its own
//! creature is held back until then: given at once, it would count as an order that ends all tasks.

use mlua::Lua;
use rustc_hash::FxHashMap;

use super::handlers::Handlers;
use crate::entity::ScriptCall;
use crate::nav::ExtraCosts;
use crate::scripts::binding::{Api, modid, simulation, state};
use crate::scripts::values::{entity_by_id, to_table};
use crate::world::{Cell, EntityId};

pub(super) struct Walk {
    pub(super) to: Cell,
    pub(super) speed: Option<f64>,
    pub(super) costs: ExtraCosts,
}

#[derive(Default)]
struct HeldWalks {
    /// The creature whose `start` is running, and the walk that this has ordered for it.
    starting: Option<(EntityId, Option<Walk>)>,
    /// By creature and task, for the tasks that may begin in the next tick.
    approved: FxHashMap<(EntityId, usize), Walk>,
}

pub(super) fn define(api: &Api) {
    api.add_state::<HeldWalks>();
}

pub(super) fn walk(lua: &Lua, id: EntityId, walk: Walk) -> mlua::Result<()> {
    let immediate = state(lua, |held: &mut HeldWalks| match &mut held.starting {
        Some((starting, ordered)) if *starting == id => {
            *ordered = Some(walk);
            None
        }
        _ => Some(walk),
    });
    immediate.map_or(Ok(()), |walk| send(lua, id, &walk))
}

fn send(lua: &Lua, id: EntityId, walk: &Walk) -> mlua::Result<()> {
    simulation(lua, |simulation| {
        simulation.level.entities.walk(id, walk.to, walk.speed, walk.costs.clone());
        simulation.level.entities.attribute_walk(id, modid(lua));
        Ok(())
    })
}

/// Answers those of a tick's calls that are for this script's tasks.
pub(in crate::scripts) fn run(lua: &Lua, calls: &[ScriptCall]) -> mlua::Result<()> {
    // The walk of a task that has not begun after all, as when another outranked it, is dropped.
    let mut approved = state(lua, |held: &mut HeldWalks| std::mem::take(&mut held.approved));
    for call in calls {
        if call.running
            && let Some(walk) = approved.remove(&(call.entity, call.task))
        {
            send(lua, call.entity, &walk)?;
        }
        answer(lua, call)?;
    }
    Ok(())
}

fn answer(lua: &Lua, call: &ScriptCall) -> mlua::Result<()> {
    let code = call.entry.get("code").and_then(|code| code.as_str()).unwrap_or_default();
    let task = state(lua, |handlers: &mut Handlers| handlers.tasks.get(code).cloned());
    let Some((start, step)) = task else { return Ok(()) };
    let entity = simulation(lua, |simulation| entity_by_id(lua, simulation, call.entity))?;
    let Some(entity) = entity else { return Ok(()) };
    let arguments = (entity, to_table(lua, &call.entry)?);

    let should_run = match start {
        _ if call.running => step.call(arguments)?,
        None => true,
        Some(start) => {
            state(lua, |held: &mut HeldWalks| held.starting = Some((call.entity, None)));
            let agrees = start.call(arguments)?;
            match state(lua, |held: &mut HeldWalks| held.starting.take()) {
                Some((id, Some(walk))) if agrees => {
                    state(lua, |held: &mut HeldWalks| held.approved.insert((id, call.task), walk));
                }
                Some((id, Some(walk))) => send(lua, id, &walk)?,
                _ => {}
            }
            agrees
        }
    };
    simulation(lua, |simulation| {
        simulation.level.entities.answer_script_call(call.entity, call.task, should_run);
        Ok(())
    })
}
