//! Reads a file of requests: JSON Lines, or a Moving AI scenario file.

use std::collections::HashSet;
use std::path::Path;

use clap::Args;
use serde::Deserialize;

use super::tell;
use crate::json::{self, InputError, Node, Value};
use crate::mods::Content;
use crate::nav::Body;
use crate::pathfinding::{Goal, MAX_GOALS, MAX_TOLERANCE, Request};
use crate::world::{Cell, World, read_scenarios};

const KEYS: &str = "from to goals fleeFrom fleeDistance tolerance searchDepth creature width height step fall swims \
    climbs opensDoors why expect";

/// What a request says besides its ends. As flags, these are the defaults for a whole file.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Options {
    /// Use this creature's body, such as wolf; the flags below change it
    #[arg(long, value_name = "CODE")]
    creature: Option<String>,
    /// The body's width [default: 0.6]
    #[arg(long, allow_negative_numbers = true)]
    width: Option<f64>,
    /// The body's height [default: 1.8]
    #[arg(long, allow_negative_numbers = true)]
    height: Option<f64>,
    /// The greatest rise [default: 1]
    #[arg(long, allow_negative_numbers = true)]
    step: Option<f64>,
    /// The greatest drop [default: 3]
    #[arg(long, allow_negative_numbers = true)]
    fall: Option<f64>,
    /// Float across deep water [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    swims: Option<bool>,
    /// Use ladders [default: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    climbs: Option<bool>,
    /// Open doors and gates [default: false]
    #[arg(long = "opensDoors", alias = "opens-doors", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    opens_doors: Option<bool>,
    /// Also accept a stance within N cells of the goal that can see it
    #[arg(long, value_name = "N")]
    tolerance: Option<u32>,
    /// Give up after expanding N nodes [default: no limit]
    #[arg(long = "searchDepth", alias = "search-depth", value_name = "N")]
    search_depth: Option<u32>,
}

impl Options {
    /// A request like `base`, but for what these options say.
    pub(super) fn applied_to(&self, base: &Request, content: &Content) -> Result<Request, String> {
        let body = match &self.creature {
            Some(code) => content.creatures_matching(code)?[0].body,
            None => base.body,
        };
        let sized =
            body.with_size(self.width.unwrap_or(body.width), self.height.unwrap_or(body.height));
        let body = sized
            .and_then(|sized| {
                sized
                    .with_step(self.step.unwrap_or(body.step))?
                    .with_fall(self.fall.unwrap_or(body.fall))
            })
            .map_err(|error| error.to_string())?
            .swims(self.swims.unwrap_or(body.swims))
            .climbs(self.climbs.unwrap_or(body.climbs))
            .opens_doors(self.opens_doors.unwrap_or(body.opens_doors));
        let tolerance = self.tolerance.unwrap_or(base.tolerance);
        if tolerance > MAX_TOLERANCE {
            return Err(format!("tolerance must be from 0 to {MAX_TOLERANCE}, not {tolerance}"));
        }
        Ok(Request {
            body,
            tolerance,
            search_depth: self.search_depth.or(base.search_depth),
            ..base.clone()
        })
    }

    /// The request that the flags alone describe, with its ends still to be given.
    pub(super) fn template(&self, content: &Content) -> Result<Request, String> {
        self.applied_to(&Request::new(Body::default(), Cell::default(), Cell::default()), content)
    }
}

pub(super) fn between(template: &Request, from: Cell, goal: impl Into<Goal>) -> Request {
    Request { start: from.into(), goal: goal.into(), ..template.clone() }
}

pub(super) fn read(
    path: &Path,
    template: &Request,
    content: &Content,
    world: &World,
) -> Result<Vec<Request>, InputError> {
    let (text, file) = (json::read_text(path)?, path.display().to_string());
    if let Some(scenarios) = read_scenarios(&text, &file) {
        let (scenarios, (_, max)) = (scenarios?, world.bounds());
        if let Some([width, height]) =
            scenarios.iter().map(|one| one.map_size).find(|size| *size != [max.x + 1, max.z + 1])
        {
            tell(
                "warning",
                &format!(
                    "{file} is for a map of {width} by {height}, and this world is of another size"
                ),
            );
        }
        return Ok(scenarios.into_iter().map(|one| between(template, one.from, one.to)).collect());
    }
    let nodes = json::parse_sequence(&text, &file)?;
    let requests = nodes.iter().flat_map(|node| match &node.value {
        Value::Array(items) => items,
        _ => std::slice::from_ref(node),
    });
    let mut ignored = HashSet::new();
    requests
        .map(|node| request(node.expect_object("a request")?, template, content, &mut ignored))
        .collect()
}

fn request(
    node: &Node,
    template: &Request,
    content: &Content,
    ignored: &mut HashSet<String>,
) -> Result<Request, InputError> {
    // A mistyped key would silently give the path of another body.
    let is_known = |name: &str| KEYS.split_whitespace().any(|key| key.eq_ignore_ascii_case(name));
    for (name, value) in node.members().filter(|(name, _)| !is_known(name)) {
        let typed = format!("{name:.40}").to_lowercase();
        let distance = |key: &str| strsim::damerau_levenshtein(&key.to_lowercase(), &typed);
        match KEYS.split_whitespace().map(|key| (distance(key), key)).min() {
            Some((1, likely)) if name.len() > 3 => {
                return Err(value
                    .error(format!("{name} is not a key of a request; did you mean {likely}?")));
            }
            _ if ignored.insert(name.to_owned()) => tell(
                "warning",
                &value.error(format!("{name:.40} is not a key of a request, and is ignored")),
            ),
            _ => {}
        }
    }
    let request = between(template, cell(node.require("from")?, "from")?, goal(node)?);
    node.read::<Options>("")?.applied_to(&request, content).map_err(|cause| node.error(cause))
}

/// `[1, 2, 3]`, or `"1,2,3"` as on the command line.
fn cell(node: &Node, name: &str) -> Result<Cell, InputError> {
    match node.as_str() {
        Some(text) => text.parse().map_err(|error| node.error(error)),
        None => node.read::<[i32; 3]>(name).map(Cell::from),
    }
}

fn goal(node: &Node) -> Result<Goal, InputError> {
    match (node.given("to"), node.given("goals"), node.given("fleeFrom")) {
        (Some(to), None, None) => Ok(Goal::Cell(cell(to, "to")?)),
        (None, Some(goals), None) => match goals.items("goals")? {
            cells if (1..=MAX_GOALS).contains(&cells.len()) => cells
                .iter()
                .map(|goal| cell(goal, "a goal"))
                .collect::<Result<_, _>>()
                .map(Goal::AnyOf),
            cells => Err(goals.error(format!(
                "goals must hold from 1 to {MAX_GOALS} cells, not {}",
                cells.len()
            ))),
        },
        (None, None, Some(threat)) => match node.require("fleeDistance")?.read("fleeDistance")? {
            distance @ 0.0.. => Ok(Goal::AwayFrom(cell(threat, "fleeFrom")?, distance)),
            distance => Err(node.error(format!("fleeDistance must be at least 0, not {distance}"))),
        },
        _ => Err(node.error("a request needs exactly one of to, goals and fleeFrom")),
    }
}
