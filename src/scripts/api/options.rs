//! The keys of a request's table that describe the body and the search.

use std::sync::Arc;

use mlua::{Error, Lua, Table};

use super::costs::extra_costs;
use crate::mods::Content;
use crate::nav::Body;
use crate::query::{BodyOptions, Query, SearchOptions};
use crate::scripts::binding::state;
use crate::scripts::values::Fields;
use crate::server::Simulation;

const DEFAULT_SEARCH_DEPTH: u32 = 100_000;
#[rustfmt::skip]
pub(super) const BODY_KEYS: &[&str] = &[
    "creature", "width", "height", "step", "fall", "swims", "climbs", "opens_doors",
    "jump", "dive", "swims_up", "flies", "rise_cost", "drop_cost", "edge_cost",
    "creature_type", "include", "exclude", "map",
];
/// The keys that an error may name as JSON spells them, each with a script's spelling.
const JSON_SPELLINGS: [(&str, &str); 4] = [
    ("swimsUp", "swims_up"),
    ("riseCost", "rise_cost"),
    ("dropCost", "drop_cost"),
    ("edgeCost", "edge_cost"),
];

/// What gives a request its body. Each VM has a copy, which a reload of the mods replaces.
#[derive(Clone)]
pub(in crate::scripts) struct Bodies {
    content: Arc<Content>,
    default_body: Body,
}

impl Bodies {
    pub(in crate::scripts) fn of(simulation: &Simulation) -> Self {
        Self { content: simulation.content.clone(), default_body: simulation.default_body }
    }
}

/// The body and the search options in a request's table. The caller adds the start and the goal.
pub(super) fn query(lua: &Lua, fields: &Fields) -> mlua::Result<Query> {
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
        jump: fields.get("jump")?,
        dive: fields.get("dive")?,
        swims_up: fields.get("swims_up")?,
        flies: fields.get("flies")?,
        rise_cost: fields.get("rise_cost")?,
        drop_cost: fields.get("drop_cost")?,
        edge_cost: fields.get("edge_cost")?,
        costs: fields.get::<Option<Table>>("costs")?.map(extra_costs).transpose()?,
    };
    let search = SearchOptions {
        tolerance: fields.get("tolerance")?,
        search_depth: fields.get::<Option<u32>>("search_depth")?.or(Some(DEFAULT_SEARCH_DEPTH)),
        best_effort: fields.get("best_effort")?,
        explain: fields.get("explain")?,
        smooth: fields.get("smooth")?,
    };
    state(lua, |Bodies { content, default_body }| {
        let query = Query::new(*default_body).with_body(&body, content);
        query.and_then(|query| query.with_search(&search)).map_err(in_script_spelling)
    })
}

fn in_script_spelling(cause: String) -> Error {
    let respell = |cause: String, (json, own): (&str, &str)| cause.replace(json, own);
    Error::runtime(JSON_SPELLINGS.into_iter().fold(cause, respell))
}
