//! The questions about a map: from a script's table to a query, and from its result to a table.

use std::sync::Arc;

use mlua::{Error, IntoLua, Lua, Table, Value};

use super::options::{BODY_KEYS, query};
use crate::nav::{Body, Iteration};
use crate::pathfinding::{Ending, Goal, MAX_GOALS, Request};
use crate::query::Query;
use crate::scripts::binding::{Api, state};
use crate::scripts::values::{self, Fields, Position};
use crate::threads::Clock;
use crate::world::Cell;

/// The most stances that `reach` lists. More would use up much of a script's time and memory.
const MAX_LISTED: u32 = 20_000;
const DEFAULT_RADIUS: f64 = 16.0;

type Reader = fn(&Lua, Table) -> mlua::Result<QueryKind>;

/// Each call's name, and what reads its table.
pub(in crate::scripts) const READERS: [(&str, Reader); 4] = [
    ("find_path", find_path),
    ("reach", reach),
    ("closest_stance", closest_stance),
    ("is_straight_walk", is_straight_walk),
];

pub(in crate::scripts) enum QueryKind {
    Path(Query),
    Reach { query: Query, list: bool },
    ClosestStance(Body, [f64; 3], f64),
    StraightWalk(Request, Cell, Cell),
    Update,
}

/// The seed of the last random goal that was asked for without one.
struct LastSeed(u64);

pub(super) fn define(api: &Api, clock: &Arc<dyn Clock>) {
    api.lua.set_app_data(LastSeed(clock.now().as_micros() as u64));
}

fn fresh_seed(lua: &Lua) -> u64 {
    state(lua, |LastSeed(seed)| {
        *seed += 1;
        *seed
    })
}

fn distance(fields: &Fields, key: &str) -> mlua::Result<Option<f64>> {
    let value: Option<f64> = fields.get(key)?;
    let is_valid = value.is_none_or(|value| value >= 0.0);
    is_valid.then_some(value).ok_or_else(|| Error::runtime(format!("{key} must be at least 0")))
}

fn find_path(lua: &Lua, table: Table) -> mlua::Result<QueryKind> {
    let ends = ["from", "to", "goals", "flee_from", "flee_distance", "random", "seed"];
    let search = ["tolerance", "search_depth", "best_effort", "explain", "smooth", "costs"];
    let fields = Fields::of(table, "a path request", &[&ends, &search, BODY_KEYS])?;
    let goal = match (
        fields.get::<Option<Position>>("to")?,
        fields.list::<Position>("goals", MAX_GOALS)?.filter(|goals| !goals.is_empty()),
        fields.get::<Option<Position>>("flee_from")?.zip(distance(&fields, "flee_distance")?),
        distance(&fields, "random")?,
    ) {
        (Some(to), None, None, None) => Goal::Cell(to.cell()),
        (None, Some(goals), None, None) => {
            Goal::AnyOf(goals.into_iter().map(Position::cell).collect())
        }
        (None, None, Some((threat, distance)), None) => Goal::AwayFrom(threat.cell(), distance),
        (None, None, None, Some(radius)) => {
            let seed: Option<u64> = fields.get("seed")?;
            Goal::Random { radius, seed: seed.unwrap_or_else(|| fresh_seed(lua)) }
        }
        _ => {
            let cause =
                "a path request needs one of to, goals, flee_from with flee_distance, and random";
            return Err(Error::runtime(cause));
        }
    };
    let from = fields.cell("from")?;
    Ok(QueryKind::Path(query(lua, &fields)?.between(from, goal)))
}

fn reach(lua: &Lua, table: Table) -> mlua::Result<QueryKind> {
    let fields =
        Fields::of(table, "a reach request", &[&["from", "list", "search_depth"], BODY_KEYS])?;
    let (from, list) = (fields.cell("from")?, fields.get("list")?);
    let mut query = query(lua, &fields)?.between(from, Goal::Everywhere);
    if list {
        query.request.search_depth = query.request.search_depth.min(Some(MAX_LISTED));
    }
    Ok(QueryKind::Reach { query, list })
}

fn closest_stance(lua: &Lua, table: Table) -> mlua::Result<QueryKind> {
    let fields = Fields::of(table, "a stance request", &[&["near", "radius"], BODY_KEYS])?;
    let near: Position = fields.get("near")?;
    let radius = distance(&fields, "radius")?.unwrap_or(DEFAULT_RADIUS);
    Ok(QueryKind::ClosestStance(query(lua, &fields)?.request.body, near.0.into(), radius))
}

fn is_straight_walk(lua: &Lua, table: Table) -> mlua::Result<QueryKind> {
    let fields = Fields::of(table, "a walk request", &[&["from", "to"], BODY_KEYS])?;
    let (from, to) = (fields.cell("from")?, fields.cell("to")?);
    Ok(QueryKind::StraightWalk(query(lua, &fields)?.request, from, to))
}

impl QueryKind {
    /// The answer to a query that needed a search.
    pub(in crate::scripts) fn searched(
        &self,
        lua: &Lua,
        query: &Query,
        ending: &Ending,
    ) -> mlua::Result<Table> {
        match self {
            Self::Reach { list, .. } => values::reach(lua, &query.request.body, ending, *list),
            _ => values::answer(lua, query, ending),
        }
    }

    /// Answers a query that needs no search.
    pub(in crate::scripts) fn look_up(
        &self,
        lua: &Lua,
        iteration: &Iteration,
    ) -> mlua::Result<Value> {
        match self {
            Self::ClosestStance(body, near, radius) => {
                let stance =
                    iteration.closest_stance(body, *near, *radius).map_err(Error::runtime)?;
                stance.map(Position::from).into_lua(lua)
            }
            Self::StraightWalk(Request { body, layers, .. }, from, to) => iteration
                .is_straight_walk(body, *from, *to, layers)
                .map_err(Error::runtime)?
                .into_lua(lua),
            _ => iteration.id().into_lua(lua),
        }
    }
}
