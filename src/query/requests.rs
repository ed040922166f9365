//! Path requests as users write them, with creatures by their codes: as flags, in a file, over
//! HTTP, or in a script.

use std::sync::Arc;

use clap::Args;
use serde::Deserialize;

use super::costs::parse_costs;
use super::{Place, read_costs};
use crate::entity::CreatureType;
use crate::input::{InputError, JsonNode};
use crate::mods::{Content, layer_list, split_domain};
use crate::nav::{Body, BodyError, ExtraCosts, Layers};
use crate::pathfinding::{Goal, MAX_GOALS, MAX_TOLERANCE, Request, Start};
use crate::world::{Cell, CreatureKind};

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "from", "to", "creature", "width", "height", "step", "fall", "swims", "climbs", "opensDoors",
    "creatureType", "include", "exclude", "goals", "fleeFrom", "fleeDistance", "random", "seed",
    "tolerance", "searchDepth", "bestEffort", "explain", "why", "expect", "jump", "dive", "swimsUp",
    "flies", "riseCost", "dropCost", "edgeCost", "costs", "smooth",
];
const MAX_LAYERS: usize = 64;

/// A request, and what its answer is to say.
#[derive(Clone)]
pub(crate) struct Query {
    pub(crate) request: Request,
    /// Whether `bestEffort` was asked for. `explain` also computes a partial path, but hides it.
    pub(crate) shows_partial: bool,
    creature: Option<Arc<CreatureType>>,
}

/// The options that describe the body. As flags, they are the defaults for a file of requests.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[command(next_help_heading = "The body")]
pub(crate) struct BodyOptions {
    /// Use this creature's body and layers, such as wolf; the flags below change them
    #[arg(long, value_name = "CODE")]
    pub(crate) creature: Option<String>,
    /// The body's width [default: 0.6]
    #[arg(long, allow_negative_numbers = true)]
    pub(crate) width: Option<f64>,
    /// The body's height [default: 1.8]
    #[arg(long, allow_negative_numbers = true)]
    pub(crate) height: Option<f64>,
    /// The greatest rise [default: 1, or 1.125 in a Minecraft world]
    #[arg(long, allow_negative_numbers = true)]
    pub(crate) step: Option<f64>,
    /// The greatest drop [default: 3]
    #[arg(long, allow_negative_numbers = true)]
    pub(crate) fall: Option<f64>,
    /// Float across deep water [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub(crate) swims: Option<bool>,
    /// Use ladders [default: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub(crate) climbs: Option<bool>,
    /// Open doors and gates [default: false]
    #[arg(long = "opensDoors", alias = "opens-doors", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub(crate) opens_doors: Option<bool>,
    /// The widest gap that it jumps, up to 4 [default: 0]
    #[arg(long, value_name = "CELLS", allow_negative_numbers = true)]
    pub(crate) jump: Option<f64>,
    /// The greatest drop into deep water [default: its fall]
    #[arg(long, allow_negative_numbers = true)]
    pub(crate) dive: Option<f64>,
    /// Swim up and down, as in a waterfall or a well [default: false]
    #[arg(long = "swimsUp", alias = "swims-up", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub(crate) swims_up: Option<bool>,
    /// Fly, and make no other move [default: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub(crate) flies: Option<bool>,
    /// Added for each block that it rises [default: 0]
    #[arg(
        long = "riseCost",
        alias = "rise-cost",
        value_name = "COST",
        allow_negative_numbers = true
    )]
    pub(crate) rise_cost: Option<f64>,
    /// Added for each block that it drops [default: 0]
    #[arg(
        long = "dropCost",
        alias = "drop-cost",
        value_name = "COST",
        allow_negative_numbers = true
    )]
    pub(crate) drop_cost: Option<f64>,
    /// Added for each move that ends beside a cliff, lava or fire [default: 0]
    #[arg(
        long = "edgeCost",
        alias = "edge-cost",
        value_name = "COST",
        allow_negative_numbers = true
    )]
    pub(crate) edge_cost: Option<f64>,
    /// Whose block costs it pays: land, humanoid, heat-proof or sea [default: land]
    #[arg(long = "creatureType", alias = "creature-type", value_name = "TYPE")]
    pub(crate) creature_type: Option<String>,
    /// Heed the links and regions of these layers
    #[arg(long, value_name = "LAYER,...", value_delimiter = ',')]
    #[serde(skip)]
    pub(crate) include: Option<Vec<String>>,
    /// Keep out of the regions, and off the links, of these layers
    #[arg(long, value_name = "LAYER,...", value_delimiter = ',')]
    #[serde(skip)]
    pub(crate) exclude: Option<Vec<String>>,
    /// Make blocks or areas dearer, such as '{blocks: [{block: "sand-*", cost: 3}]}'
    #[arg(long, value_name = "JSON", value_parser = parse_costs)]
    #[serde(skip)]
    pub(crate) costs: Option<ExtraCosts>,
}

/// The options for the search, and for what its answer holds.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[command(next_help_heading = "The search")]
pub(crate) struct SearchOptions {
    /// Also accept a stance within N cells of the goal that can see it
    #[arg(long, value_name = "N")]
    pub(crate) tolerance: Option<u32>,
    /// Give up after expanding N nodes [default: no limit]
    #[arg(long = "searchDepth", alias = "search-depth", value_name = "N")]
    pub(crate) search_depth: Option<u32>,
    /// Without a path, give the one to the nearest place that can be reached
    #[arg(
        long = "bestEffort",
        alias = "best-effort",
        num_args = 0,
        default_missing_value = "true"
    )]
    pub(crate) best_effort: Option<bool>,
    /// Without a path, say what is in the way, and where
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub(crate) explain: Option<bool>,
    /// Also give the corners: the waypoints between which the body can go straight
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub(crate) smooth: Option<bool>,
}

/// Reads a kind by this project's name or the game's, such as `heat-proof` or `HeatProofCreature`.
fn creature_kind(name: &str) -> Result<CreatureKind, String> {
    let word = format!("{name:.40}").to_lowercase().replace(['-', '_', ' '], "");
    match word.strip_suffix("creature").unwrap_or(&word) {
        "land" | "default" => Ok(CreatureKind::Land),
        "humanoid" => Ok(CreatureKind::Humanoid),
        "heatproof" => Ok(CreatureKind::HeatProof),
        "sea" => Ok(CreatureKind::Sea),
        _ => Err(format!(
            "the creature type must be land, humanoid, heat-proof or sea, not {name:.40}"
        )),
    }
}

impl BodyOptions {
    /// Applies the keys for jumps, dives, flight and preferences. The kind must be set already.
    fn with_other_moves(&self, mut body: Body) -> Result<Body, String> {
        type Setter = fn(Body, f64) -> Result<Body, BodyError>;
        let numbers: [(_, Setter); 4] = [
            (self.dive, Body::with_dive),
            (self.rise_cost, Body::with_rise_cost),
            (self.drop_cost, Body::with_drop_cost),
            (self.edge_cost, Body::with_edge_cost),
        ];
        for (value, set) in numbers {
            body = value.map_or(Ok(body), |value| set(body, value)).map_err(|e| e.to_string())?;
        }
        if let Some(cells) = self.jump {
            let is_whole = f64::from(cells as u32) == cells;
            body =
                body.with_jump(cells as u32).ok().filter(|_| is_whole).ok_or_else(|| {
                    format!("jump must be a whole number from 0 to 4, not {cells}")
                })?;
        }
        if self.swims_up == Some(true) && self.swims == Some(false) {
            return Err("swimsUp must be false for a body whose swims is false".into());
        }
        body = self.swims_up.map_or(body, |swims_up| body.swims_up(swims_up));
        self.flies.map_or(Ok(body), |flies| body.with_flight(flies)).map_err(|e| e.to_string())
    }
}

impl Query {
    /// A request for the world's [default body](crate::formats::default_body), with its ends still
    /// to be given.
    pub(crate) fn new(body: Body) -> Self {
        let request = Request::new(body, Cell::default(), Cell::default()).with_moves();
        Self { request, shows_partial: false, creature: None }
    }

    pub(crate) fn creature_code(&self) -> Option<&str> {
        self.creature.as_ref().map(|creature| creature.code.as_str())
    }

    /// The noun for its body in an explanation: `game:wolf-male` is a wolf.
    pub(crate) fn subject(&self) -> &str {
        let path = self.creature.as_ref().map(|creature| split_domain(&creature.code).1);
        path.and_then(|path| path.split('-').next()).unwrap_or("body")
    }

    pub(crate) fn between(mut self, from: impl Into<Start>, goal: impl Into<Goal>) -> Self {
        self.request.start = from.into();
        self.request.goal = goal.into();
        self
    }

    /// Overrides the body and the layers with the options that are given.
    pub(crate) fn with_body(
        mut self,
        options: &BodyOptions,
        content: &Content,
    ) -> Result<Self, String> {
        let Request { body, layers, costs, .. } = &mut self.request;
        if let Some(code) = &options.creature {
            let creature = self.creature.insert(content.first_creature(code)?);
            *body = creature.body;
            *layers = creature.layers.clone();
        }
        *body = body
            .with_size(options.width.unwrap_or(body.width), options.height.unwrap_or(body.height))
            .and_then(|sized| sized.with_step(options.step.unwrap_or(body.step)))
            .and_then(|sized| sized.with_fall(options.fall.unwrap_or(body.fall)))
            .map_err(|error| error.to_string())?
            .swims(options.swims.unwrap_or(body.swims))
            .climbs(options.climbs.unwrap_or(body.climbs))
            .opens_doors(options.opens_doors.unwrap_or(body.opens_doors))
            .of_kind(options.creature_type.as_deref().map_or(Ok(body.kind), creature_kind)?);
        *body = options.with_other_moves(*body)?;
        if let Some(own) = &options.costs {
            *costs = own.clone();
        }
        if options.include.is_some() || options.exclude.is_some() {
            let include = options.include.as_deref().unwrap_or(layers.included());
            let exclude = options.exclude.as_deref().unwrap_or(layers.excluded());
            if include.len().max(exclude.len()) > MAX_LAYERS {
                return Err(format!("include and exclude take at most {MAX_LAYERS} layers each"));
            }
            *layers = Layers::new(include, exclude);
        }
        Ok(self)
    }

    /// Overrides the search's settings with the options that are given.
    pub(crate) fn with_search(mut self, options: &SearchOptions) -> Result<Self, String> {
        let request = &mut self.request;
        request.tolerance = match options.tolerance.unwrap_or(request.tolerance) {
            cells @ ..=MAX_TOLERANCE => cells,
            cells => {
                return Err(format!("tolerance must be from 0 to {MAX_TOLERANCE}, not {cells}"));
            }
        };
        request.search_depth = options.search_depth.or(request.search_depth);
        request.explained = options.explain.unwrap_or(request.explained);
        self.shows_partial = options.best_effort.unwrap_or(self.shows_partial);
        request.smoothed = options.smooth.unwrap_or(request.smoothed);
        request.best_effort = request.explained || self.shows_partial;
        Ok(self)
    }

    /// The request in a JSON object, with this one's values for the keys that it lacks.
    /// `ignored` hears of each key that is repeated or means nothing. A likely typo is an error.
    pub(crate) fn read(
        &self,
        node: &JsonNode,
        content: &Content,
        ignored: &mut dyn FnMut(&str, InputError),
    ) -> Result<Self, InputError> {
        check_keys(node.expect_object("a request")?, ignored)?;
        let from = Place::read(node.require("from")?, "from")?.start();
        let query = self.clone().between(from, goal(node)?);
        let include = layer_list(node, "include")?;
        let exclude = layer_list(node, "exclude")?;
        let costs = node.given("costs").map(read_costs).transpose()?;
        let body = BodyOptions { include, exclude, costs, ..node.read("")? };
        let search: SearchOptions = node.read("")?;
        let query = query.with_body(&body, content).and_then(|query| query.with_search(&search));
        query.map_err(|cause| node.error(cause))
    }
}

/// Refuses a likely typo, since ignoring `widht` would give the path of another body.
fn check_keys(
    node: &JsonNode,
    ignored: &mut dyn FnMut(&str, InputError),
) -> Result<(), InputError> {
    let mut given = [false; KEYS.len()];
    for (name, value) in node.members() {
        let remark = match KEYS.iter().position(|key| key.eq_ignore_ascii_case(name)) {
            Some(known) if !std::mem::replace(&mut given[known], true) => continue,
            Some(_) => "is written twice, and only this one counts",
            None => match likely_key(name) {
                Some(likely) => {
                    let cause = format!("{name} is not a key of a request; did you mean {likely}?");
                    return Err(value.error(cause));
                }
                None if name.eq_ignore_ascii_case("body") => {
                    "is not a key of a request, and is ignored; write width, height and the \
                     body's other keys beside from"
                }
                None => "is not a key of a request, and is ignored",
            },
        };
        ignored(name, value.error(format!("{name:.40} {remark}")));
    }
    Ok(())
}

fn likely_key(name: &str) -> Option<&'static str> {
    let typed = format!("{name:.40}").to_lowercase();
    let is_near = |key: &&str| {
        key.len().abs_diff(typed.chars().count()) <= 1
            && strsim::osa_distance(&key.to_lowercase(), &typed) == 1
    };
    if let "fly" | "flys" | "flying" = typed.as_str() {
        return Some("flies");
    }
    // Labels of the user's own, such as `speed`, `cost`, `five` and `files`, lie near these keys.
    let is_distinct = |key: &&str| !["seed", "costs", "dive", "flies"].contains(key);
    KEYS.iter().copied().filter(|key| name.len() > 3 && is_distinct(key)).find(is_near)
}

fn distance(node: &JsonNode, key: &str) -> Result<f64, InputError> {
    match node.require(key)?.read(key)? {
        distance @ 0.0.. => Ok(distance),
        distance => Err(node.error(format!("{key} must be at least 0, not {distance}"))),
    }
}

fn goal(node: &JsonNode) -> Result<Goal, InputError> {
    match (node.given("to"), node.given("goals"), node.given("fleeFrom")) {
        (Some(to), None, None) => Ok(Goal::Cell(Place::read(to, "to")?.cell())),
        (None, Some(goals), None) => match goals.items("goals")? {
            cells if (1..=MAX_GOALS).contains(&cells.len()) => cells
                .iter()
                .map(|goal| Place::read(goal, "a goal").map(Place::cell))
                .collect::<Result<_, _>>()
                .map(Goal::AnyOf),
            cells => Err(goals.error(format!(
                "goals must hold from 1 to {MAX_GOALS} cells, not {}",
                cells.len()
            ))),
        },
        (None, None, Some(threat)) => Ok(Goal::AwayFrom(
            Place::read(threat, "fleeFrom")?.cell(),
            distance(node, "fleeDistance")?,
        )),
        (None, None, None) if node.given("random").is_some() => Ok(Goal::Random {
            radius: distance(node, "random")?,
            seed: node.field("seed")?.unwrap_or(0),
        }),
        _ => {
            Err(node.error("a request needs exactly one of to, goals and fleeFrom, or else random"))
        }
    }
}
