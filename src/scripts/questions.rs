//! What a script asks of a map. The callback has the answer in a later tick, from an iteration
//! that holds every edit made before the call. Nothing here makes the tick wait.

use mlua::{Error, Function, IntoLua, Lua, Table, Value};

use super::api::{Api, hooks, simulation};
use super::maps::with_map;
use super::sandbox::Watchdog;
use super::values::{self, Fields, Point};
use crate::mods::{BodyOptions, Query, SearchOptions};
use crate::nav::{Body, Edit, Iteration};
use crate::pathfinding::{Goal, MAX_GOALS, MAX_TOLERANCE, PathfinderTask, Request, TaskOptions};
use crate::server::{Hold, Simulation};
use crate::world::Cell;

const MAX_OPEN: usize = 4096;
const DEFAULT_SEARCH_DEPTH: u32 = 100_000;
/// A list of more stances would take a good part of a script's time and memory.
const MAX_LISTED: u32 = 20_000;
/// How much land is loaded around the ends of a question, in blocks.
const MARGIN: i32 = 32;
#[rustfmt::skip]
const BODY_KEYS: &[&str] = &[
    "creature", "width", "height", "step", "fall", "swims", "climbs", "opens_doors",
    "creature_type", "include", "exclude", "map",
];

pub(super) struct Question {
    asked: Asked,
    map: Option<String>,
    /// The land around its ends, on the server's map. One of the script's own holds its land.
    land: Option<Hold>,
    state: State,
    callback: Function,
}

enum Asked {
    Path(Query),
    Reach { query: Query, list: bool },
    ClosestStance(Body, [f64; 3], f64),
    StraightWalk(Request, Cell, Cell),
    Update,
}

enum State {
    AwaitsLand,
    AwaitsEdit(Edit),
    Searches(PathfinderTask),
}

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("find_path", find_path)?;
    api.define("reach", |lua, (asked, callback): (Table, Function)| {
        let fields =
            Fields::of(asked, "a reach request", &[&["from", "list", "search_depth"], BODY_KEYS])?;
        let (from, list) = (fields.cell("from")?, fields.get("list")?);
        let mut query = query(lua, &fields)?.between(from, Goal::Everywhere);
        if list {
            query.request.search_depth = query.request.search_depth.min(Some(MAX_LISTED));
        }
        ask(lua, Asked::Reach { query, list }, fields.get("map")?, &[from], callback)
    })?;
    api.define("closest_stance", |lua, (asked, callback): (Table, Function)| {
        let fields = Fields::of(asked, "a stance request", &[&["near", "radius"], BODY_KEYS])?;
        let (near, radius): (Point, Option<f64>) = (fields.get("near")?, fields.get("radius")?);
        let body = query(lua, &fields)?.request.body;
        let asked =
            Asked::ClosestStance(body, near.0.into(), distance(radius, "radius")?.unwrap_or(16.0));
        ask(lua, asked, fields.get("map")?, &[near.cell()], callback)
    })?;
    api.define("is_straight_walk", |lua, (asked, callback): (Table, Function)| {
        let fields = Fields::of(asked, "a walk request", &[&["from", "to"], BODY_KEYS])?;
        let (from, to) = (fields.cell("from")?, fields.cell("to")?);
        let asked = Asked::StraightWalk(query(lua, &fields)?.request, from, to);
        ask(lua, asked, fields.get("map")?, &[from, to], callback)
    })?;
    api.define("force_update", |lua, (callback, map): (Function, Option<String>)| {
        ask(lua, Asked::Update, map, &[], callback)
    })
}

fn distance(value: Option<f64>, key: &str) -> mlua::Result<Option<f64>> {
    let is_valid = value.is_none_or(|value| value >= 0.0);
    is_valid.then_some(value).ok_or_else(|| Error::runtime(format!("{key} must be at least 0")))
}

/// All that a table says but its ends.
fn query(lua: &Lua, fields: &Fields) -> mlua::Result<Query> {
    let body = BodyOptions {
        creature: fields.get("creature")?,
        width: fields.get("width")?,
        height: fields.get("height")?,
        step: fields.get("step")?,
        fall: fields.get("fall")?,
        swims: fields.get("swims")?,
        climbs: fields.get("climbs")?,
        opens_doors: fields.get("opens_doors")?,
        creature_type: fields.get("creature_type")?,
        include: fields.names("include")?,
        exclude: fields.names("exclude")?,
    };
    let search = SearchOptions {
        tolerance: fields.get::<Option<u32>>("tolerance")?.map(|cells| cells.min(MAX_TOLERANCE)),
        search_depth: fields.get::<Option<u32>>("search_depth")?.or(Some(DEFAULT_SEARCH_DEPTH)),
        best_effort: fields.get("best_effort")?,
        explain: fields.get("explain")?,
    };
    simulation(lua, |Simulation { content, .. }| {
        let query = Query::default().with_body(&body, content);
        query.and_then(|query| query.with_search(&search)).map_err(Error::runtime)
    })
}

fn find_path(lua: &Lua, (asked, callback): (Table, Function)) -> mlua::Result<()> {
    let ends = ["from", "to", "goals", "flee_from", "flee_distance", "random", "seed"];
    let search = ["tolerance", "search_depth", "best_effort", "explain"];
    let fields = Fields::of(asked, "a path request", &[&ends, &search, BODY_KEYS])?;
    let goal = match (
        fields.get::<Option<Point>>("to")?,
        fields.list::<Point>("goals", MAX_GOALS)?.filter(|goals| !goals.is_empty()),
        fields
            .get::<Option<Point>>("flee_from")?
            .zip(distance(fields.get("flee_distance")?, "flee_distance")?),
        distance(fields.get("random")?, "random")?,
    ) {
        (Some(to), None, None, None) => Goal::Cell(to.cell()),
        (None, Some(goals), None, None) => {
            Goal::AnyOf(goals.into_iter().map(Point::cell).collect())
        }
        (None, None, Some((threat, distance)), None) => Goal::AwayFrom(threat.cell(), distance),
        (None, None, None, Some(radius)) => {
            let now = simulation(lua, |simulation| Ok(simulation.clock.now().as_micros() as u64))?;
            let fresh = now + hooks(lua, |hooks| hooks.questions.len() as u64);
            Goal::Random { radius, seed: fields.get::<Option<u64>>("seed")?.unwrap_or(fresh) }
        }
        _ => {
            let cause =
                "a path request needs one of to, goals, flee_from with flee_distance, and random";
            return Err(Error::runtime(cause));
        }
    };
    let from = fields.cell("from")?;
    let ends = [goal.cells(), &[from]].concat();
    ask(
        lua,
        Asked::Path(query(lua, &fields)?.between(from, goal)),
        fields.get("map")?,
        &ends,
        callback,
    )
}

/// The box around the ends, or if that is too much land, the ends alone.
fn land_around(simulation: &mut Simulation, ends: &[Cell]) -> Option<Hold> {
    let (min, max) = Cell::enclosing(ends.iter().copied())?;
    let shifted =
        |cell: Cell, by| Cell::new(cell.x.saturating_add(by), 0, cell.z.saturating_add(by));
    let stage = &mut simulation.stage;
    let whole = stage.load_area(shifted(min, -MARGIN), shifted(max, MARGIN));
    whole.or_else(|_| stage.load_cells(ends.iter().copied())).ok()
}

fn ask(
    lua: &Lua,
    asked: Asked,
    map: Option<String>,
    ends: &[Cell],
    callback: Function,
) -> mlua::Result<()> {
    if hooks(lua, |hooks| hooks.questions.len()) >= MAX_OPEN {
        let cause = format!("more unanswered path requests than the limit of {MAX_OPEN}");
        return Err(Error::runtime(cause));
    }
    let mut question = Question { asked, map, land: None, state: State::AwaitsLand, callback };
    if question.map.is_none() {
        question.land = simulation(lua, |simulation| Ok(land_around(simulation, ends)))?;
        question.begin(lua)?;
    } else {
        // It begins in the next tick, when its map has heard of the blocks set in this one.
        with_map(lua, question.map.as_deref(), |_, _| Ok(()))?;
    }
    hooks(lua, |hooks| hooks.questions.push(question));
    Ok(())
}

/// Calls back for every question that has its answer.
pub(super) fn deliver(lua: &Lua, watchdog: &Watchdog) -> mlua::Result<()> {
    let mut answered = Vec::new();
    for mut question in hooks(lua, |hooks| std::mem::take(&mut hooks.questions)) {
        watchdog.check()?;
        question.begin(lua)?;
        match question.answer(lua)? {
            Some(answer) => answered.push((question.callback.clone(), answer)),
            None => hooks(lua, |hooks| hooks.questions.push(question)),
        }
    }
    answered.into_iter().try_for_each(|(callback, answer)| callback.call(answer))
}

impl Question {
    /// Puts it to its map, if that has not been done and its land is there.
    fn begin(&mut self, lua: &Lua) -> mlua::Result<()> {
        let has_land = || match &self.map {
            Some(name) => hooks(lua, |hooks| hooks.maps.is_read(name)),
            None => self.land.as_ref().is_none_or(Hold::is_navigable),
        };
        if !matches!(self.state, State::AwaitsLand) || !has_land() {
            return Ok(());
        }
        self.state = with_map(lua, self.map.as_deref(), |map, queue| {
            let (Asked::Path(query) | Asked::Reach { query, .. }) = &self.asked else {
                return Ok(State::AwaitsEdit(map.latest_edit()));
            };
            let request = query.request.clone().after(map.latest_edit());
            let options = TaskOptions { bulk: true, ..TaskOptions::default() };
            Ok(State::Searches(queue.submit(request, options)))
        })?;
        Ok(())
    }

    fn answer(&self, lua: &Lua) -> mlua::Result<Option<Value>> {
        match (&self.state, &self.asked) {
            (State::Searches(task), Asked::Path(query)) => task
                .ending()
                .map(|ending| values::answer(lua, query, ending).map(Value::Table))
                .transpose(),
            (State::Searches(task), Asked::Reach { query, list }) => {
                let table = |ending| values::reach(lua, &query.request.body, ending, *list);
                task.ending().map(|ending| table(ending).map(Value::Table)).transpose()
            }
            (State::AwaitsEdit(edit), _) => {
                let reader = with_map(lua, self.map.as_deref(), |map, _| Ok(map.reader()))?;
                let iteration = reader.pin();
                match self.asked.body().filter(|body| !iteration.serves(body)) {
                    Some(body) => reader.want(body),
                    None if iteration.holds(*edit) => {
                        return self.asked.look_up(lua, &iteration).map(Some);
                    }
                    None => {}
                }
                Ok(None)
            }
            _ => Ok(None),
        }
    }
}

impl Asked {
    fn body(&self) -> Option<&Body> {
        match self {
            Self::ClosestStance(body, ..) | Self::StraightWalk(Request { body, .. }, ..) => {
                Some(body)
            }
            Self::Path(_) | Self::Reach { .. } | Self::Update => None,
        }
    }

    /// For those that need no search.
    fn look_up(&self, lua: &Lua, iteration: &Iteration) -> mlua::Result<Value> {
        match self {
            Self::ClosestStance(body, near, radius) => {
                let stance =
                    iteration.closest_stance(body, *near, *radius).map_err(Error::runtime)?;
                stance.map(Point::from).into_lua(lua)
            }
            Self::StraightWalk(Request { body, layers, .. }, from, to) => iteration
                .is_straight_walk(body, *from, *to, layers)
                .map_err(Error::runtime)?
                .into_lua(lua),
            _ => iteration.id().into_lua(lua),
        }
    }
}

impl Drop for Question {
    fn drop(&mut self) {
        if let State::Searches(task) = &self.state {
            task.cancel();
        }
    }
}
