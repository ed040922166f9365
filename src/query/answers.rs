//! An answer as JSON: the same from `path --json` and over HTTP.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use super::Query;
use crate::mods::link_kind_name;
use crate::nav::{Body, Obstacle};
use crate::pathfinding::{Answer, MoveKind, Path};
use crate::world::Cell;

#[derive(Serialize)]
pub(crate) struct AnswerLine<'a> {
    outcome: String,
    #[serde(flatten)]
    path: PathFields<'a>,
    expanded: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<PathFields<'a>>,
    #[serde(flatten)]
    explanation: Option<Explanation<'a>>,
    /// The codes whose shapes are guesses, along the path or around the reached area.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) guessed: BTreeSet<String>,
    /// The built-in stand-ins for the game's blocks and creatures that the answer rests on.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) stand_ins: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) straight: Option<bool>,
}

#[derive(Default, Serialize)]
struct PathFields<'a> {
    cost: Option<f64>,
    waypoints: &'a [[f64; 3]],
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "words")]
    moves: Option<&'a [MoveKind]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    corners: Vec<[f64; 3]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    links: Vec<LinkTaken<'a>>,
}

#[derive(Serialize)]
struct LinkTaken<'a> {
    /// The index of the waypoint that the link leads to.
    waypoint: usize,
    name: &'a str,
    kind: &'static str,
}

#[derive(Serialize)]
pub(crate) struct Explanation<'a> {
    closest: Option<[f64; 3]>,
    obstacle: ObstacleFields<'a>,
}

#[derive(Serialize)]
struct ObstacleFields<'a> {
    at: [i32; 3],
    block: Option<&'a str>,
    reason: String,
    cause: &'static str,
    guessed: bool,
    decisive: bool,
}

/// Whether a path was found, but a cheaper one may lead through land that is not loaded.
pub(crate) fn is_provisional(answer: &Answer) -> bool {
    answer.path.is_some() && !answer.unloaded().is_empty()
}

/// The lowest and the highest of the cells that the stances belong to.
pub(crate) fn cells_of(body: &Body, stances: &[[f64; 3]]) -> Option<(Cell, Cell)> {
    Cell::enclosing(stances.iter().flat_map(|&stance| {
        let [x, z] = body.anchor(stance);
        let far = body.cells() - 1;
        let first = Cell::new(x, Cell::containing(stance).y, z);
        [first, first.offset(far, 0, far)]
    }))
}

/// The waypoints between which the body can go straight. None unless `smooth` was asked for.
pub(crate) fn corners_of(path: &Path) -> Vec<[f64; 3]> {
    path.corners().iter().map(|index| path.waypoints()[*index]).collect()
}

fn words<S: Serializer>(moves: &Option<&[MoveKind]>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(moves.unwrap_or_default().iter().map(ToString::to_string))
}

fn links_taken(path: &Path) -> impl Iterator<Item = LinkTaken<'_>> {
    (1..path.waypoints().len()).filter_map(|waypoint| {
        let (name, link) = path.link_to(waypoint)?;
        Some(LinkTaken { waypoint, name, kind: link_kind_name(link) })
    })
}

impl<'a> PathFields<'a> {
    fn of(path: &'a Path) -> Self {
        Self {
            cost: Some(path.cost()),
            waypoints: path.waypoints(),
            moves: Some(path.moves()),
            corners: corners_of(path),
            links: links_taken(path).collect(),
        }
    }
}

impl<'a> ObstacleFields<'a> {
    fn of(obstacle: &'a Obstacle, subject: &str) -> Self {
        let at = obstacle.at();
        Self {
            at: [at.x, at.y, at.z],
            block: obstacle.block().map(|block| block.code()),
            reason: obstacle.sentence(subject),
            cause: obstacle.cause(),
            guessed: obstacle.is_guess(),
            decisive: obstacle.is_decisive(),
        }
    }
}

impl<'a> Explanation<'a> {
    pub(crate) fn of(query: &Query, answer: &'a Answer) -> Option<Self> {
        let obstacle = ObstacleFields::of(answer.obstacle()?, query.subject());
        Some(Self { closest: answer.closest(), obstacle })
    }
}

impl<'a> AnswerLine<'a> {
    pub(crate) fn of(query: &Query, answer: &'a Answer) -> Self {
        Self {
            outcome: answer.outcome.to_string(),
            path: answer.path.as_ref().map(PathFields::of).unwrap_or_default(),
            expanded: answer.expanded,
            partial: answer.partial().filter(|_| query.shows_partial).map(PathFields::of),
            explanation: Explanation::of(query, answer),
            guessed: BTreeSet::new(),
            stand_ins: BTreeSet::new(),
            straight: None,
        }
    }
}
