//! What a script asks of a map. The callback has the answer in a later tick, from an iteration
//! that holds every edit made before the call. Nothing here makes the tick wait.

use mlua::{Error, Function, Lua, Table, Value};

use super::maps::{OwnMaps, with_map};
use super::requests::{QueryKind, READERS};
use crate::nav::Edit;
use crate::pathfinding::{Ending, PathfinderTask, Source, TaskOptions};
use crate::scripts::binding::{Api, modid, simulation, state};
use crate::scripts::watchdog::Watchdog;
use crate::server::{ChunkTicket, RequestLand, Simulation};
use crate::world::Cell;

const MAX_OPEN: usize = 4096;
/// How much land is loaded around the ends of a query that needs no search, in blocks.
const MARGIN: i32 = 32;

#[derive(Default)]
struct OpenQueries(Vec<OpenQuery>);

struct OpenQuery {
    kind: QueryKind,
    land: QueryLand,
    state: QueryState,
    callback: Function,
}

/// What keeps a query's land loaded.
enum QueryLand {
    /// The script's own map of this name, which holds all of its land.
    OwnMap(String),
    Search(RequestLand),
    /// For a query that needs no search. `None` if it has no ends, or their land was refused.
    Ends(Option<ChunkTicket>),
}

enum QueryState {
    AwaitsLand,
    AwaitsEdit(Edit),
    Searches(PathfinderTask),
}

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.add_state::<OpenQueries>();
    for (name, read) in READERS {
        api.define(name, move |lua, (table, callback): (Table, Function)| {
            let kind = read(lua, table.clone())?;
            ask(lua, kind, table.get("map")?, callback)
        })?;
    }
    api.define("force_update", |lua, (callback, map): (Function, Option<String>)| {
        ask(lua, QueryKind::Update, map, callback)
    })
}

/// Loads the box around some cells, or if that is too much land, the cells alone.
fn land_around(simulation: &mut Simulation, ends: &[Cell]) -> Option<ChunkTicket> {
    let (min, max) = Cell::enclosing(ends.iter().copied())?;
    let shifted =
        |cell: Cell, by| Cell::new(cell.x.saturating_add(by), 0, cell.z.saturating_add(by));
    let level = &mut simulation.level;
    let whole = level.load_area(shifted(min, -MARGIN), shifted(max, MARGIN));
    whole.or_else(|_| level.load_cells(ends.iter().copied())).ok()
}

fn ask(lua: &Lua, kind: QueryKind, map: Option<String>, callback: Function) -> mlua::Result<()> {
    if state(lua, |OpenQueries(all)| all.len()) >= MAX_OPEN {
        let cause = format!("more unanswered path requests than the limit of {MAX_OPEN}");
        return Err(Error::runtime(cause));
    }
    let land = match map {
        // This fails if the script has no such map.
        Some(name) => with_map(lua, Some(&name), |_, _| Ok(QueryLand::OwnMap(name.clone())))?,
        None => simulation(lua, |simulation| Ok(kind.load_land(simulation)))?,
    };
    let mut open = OpenQuery { kind, land, state: QueryState::AwaitsLand, callback };
    // A script's own map hears of this tick's block changes only in the next tick.
    if open.land.map_name().is_none() {
        open.submit_if_ready(lua)?;
    }
    state(lua, |OpenQueries(all)| all.push(open));
    Ok(())
}

/// Calls back for every query that has its answer.
pub(in crate::scripts) fn deliver(lua: &Lua, watchdog: &Watchdog) -> mlua::Result<()> {
    let mut answered = Vec::new();
    for mut open in state(lua, |OpenQueries(all)| std::mem::take(all)) {
        watchdog.check()?;
        open.submit_if_ready(lua)?;
        match open.poll(lua)? {
            Some(answer) => answered.push((open.callback.clone(), answer)),
            None => state(lua, |OpenQueries(all)| all.push(open)),
        }
    }
    answered.into_iter().try_for_each(|(callback, answer)| callback.call(answer))
}

impl QueryLand {
    fn map_name(&self) -> Option<&str> {
        match self {
            Self::OwnMap(name) => Some(name),
            Self::Search(_) | Self::Ends(_) => None,
        }
    }

    fn is_ready(&self, lua: &Lua) -> bool {
        match self {
            Self::OwnMap(name) => state(lua, |maps: &mut OwnMaps| maps.is_read(name)),
            Self::Search(land) => land.is_ready(),
            Self::Ends(ticket) => ticket.as_ref().is_none_or(ChunkTicket::is_navigable),
        }
    }
}

impl OpenQuery {
    /// Puts the query to its map, if it has been waiting for land that is now there.
    fn submit_if_ready(&mut self, lua: &Lua) -> mlua::Result<()> {
        if !matches!(self.state, QueryState::AwaitsLand) || !self.land.is_ready(lua) {
            return Ok(());
        }
        let modid = modid(lua);
        let source = Source { modid: Some(&modid), ..Source::origin("script") };
        self.state = with_map(lua, self.land.map_name(), |map, queue| {
            let (QueryKind::Path(query) | QueryKind::Reach { query, .. }) = &self.kind else {
                return Ok(QueryState::AwaitsEdit(map.latest_edit()));
            };
            let request = query.request.clone().after(map.latest_edit());
            let options = TaskOptions { bulk: true, ..TaskOptions::default() };
            Ok(QueryState::Searches(queue.submit_from(source, request, options)))
        })?;
        Ok(())
    }

    /// The value for the callback, once there is one.
    fn poll(&mut self, lua: &Lua) -> mlua::Result<Option<Value>> {
        match &self.state {
            QueryState::AwaitsLand => Ok(None),
            QueryState::AwaitsEdit(edit) => self.poll_look_up(lua, *edit),
            QueryState::Searches(task) => self.poll_search(lua, &task.clone()),
        }
    }

    fn poll_search(&mut self, lua: &Lua, task: &PathfinderTask) -> mlua::Result<Option<Value>> {
        let (Some(ending), QueryKind::Path(query) | QueryKind::Reach { query, .. }) =
            (task.ending(), &self.kind)
        else {
            return Ok(None);
        };
        let mut refusal = None;
        if let (QueryLand::Search(land), Ending::Searched(answer)) = (&mut self.land, ending) {
            if simulation(lua, |it| Ok(land.retry(&query.request, answer, &mut it.level)))? {
                self.state = QueryState::AwaitsLand;
                return Ok(None);
            }
            refusal = land.refusal();
        }
        let table = self.kind.searched(lua, query, ending)?;
        table.raw_set("reason", refusal)?;
        Ok(Some(Value::Table(table)))
    }

    fn poll_look_up(&self, lua: &Lua, edit: Edit) -> mlua::Result<Option<Value>> {
        let iteration = with_map(lua, self.land.map_name(), |map, _| Ok(map.pin()))?;
        (iteration.id() > 0 && iteration.holds(edit))
            .then(|| self.kind.look_up(lua, &iteration))
            .transpose()
    }
}

impl QueryKind {
    fn load_land(&self, simulation: &mut Simulation) -> QueryLand {
        let ends = match self {
            Self::Path(query) | Self::Reach { query, .. } => {
                return QueryLand::Search(RequestLand::begin(
                    &query.request,
                    &mut simulation.level,
                ));
            }
            Self::ClosestStance(_, near, _) => vec![Cell::containing(*near)],
            Self::StraightWalk(_, from, to) => vec![*from, *to],
            Self::Update => Vec::new(),
        };
        QueryLand::Ends(land_around(simulation, &ends))
    }
}

impl Drop for OpenQuery {
    fn drop(&mut self) {
        if let QueryState::Searches(task) = &self.state {
            task.cancel();
        }
    }
}
