//! An answer as C reads it, and the memory behind its pointers.

use std::ffi::{CString, c_char};

use stratum_host::pathfinding::{Answer, MoveKind, Outcome};

use crate::land::StratumCell;
use crate::pointers::{Versioned, first};
use crate::status::c_text;

/// There is a path.
pub const STRATUM_FOUND: u32 = 0;
/// No path exists.
pub const STRATUM_UNREACHABLE: u32 = 1;
/// The search reached its limit first.
pub const STRATUM_SEARCH_LIMIT: u32 = 2;
/// The start is inside blocks, or lands on nothing.
pub const STRATUM_START_BLOCKED: u32 = 3;
/// An end is outside the land that is held, or a path may lead through land that is not.
pub const STRATUM_UNLOADED: u32 = 4;
/// The task has not ended yet.
pub const STRATUM_PENDING: u32 = 5;
/// The queue shed the task. This says nothing about whether there is a path.
pub const STRATUM_DROPPED: u32 = 6;
/// The task's search panicked, which is a bug in the library.
pub const STRATUM_FAILED: u32 = 7;

/// A step on the level.
pub const STRATUM_MOVE_WALK: u8 = 0;
/// A step up.
pub const STRATUM_MOVE_RISE: u8 = 1;
/// A step down, or a fall.
pub const STRATUM_MOVE_DROP: u8 = 2;
/// A jump across a gap.
pub const STRATUM_MOVE_JUMP: u8 = 3;
/// A step in deep water.
pub const STRATUM_MOVE_SWIM: u8 = 4;
/// A step up or down a ladder.
pub const STRATUM_MOVE_CLIMB: u8 = 5;
/// A step for which a door must be opened.
pub const STRATUM_MOVE_DOOR: u8 = 6;
/// A flier's step.
pub const STRATUM_MOVE_FLY: u8 = 7;

/// How a search ended. Set `size` before the call that fills it.
///
/// Its pointers lead into memory of the calling thread. They last until that thread's next
/// stratum_find or stratum_poll, or its end, and nothing is to be freed. An empty array, and text
/// that is absent, are null.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct StratumAnswer {
    /// The size of this struct.
    pub size: u32,
    /// STRATUM_FOUND, or one of the values after it.
    pub outcome: u32,
    /// The path's length, plus what its floors, water, doors and so on cost.
    pub cost: f64,
    /// How many nodes the search expanded.
    pub expanded: u32,
    /// How many waypoints there are. A best effort has some without STRATUM_FOUND.
    pub waypoint_count: u32,
    /// Three numbers a waypoint: x, y and z of the middle of the feet. Both ends are included.
    pub waypoints: *const f64,
    /// If they were asked for, one fewer than the waypoints.
    pub move_count: u32,
    /// How many corners there are.
    pub corner_count: u32,
    /// For each step, a STRATUM_MOVE_ value.
    pub moves: *const u8,
    /// The indices of the waypoints between which the body can go straight, both ends included.
    pub corners: *const u32,
    /// The chunks that the search lacked, each as its lowest corner at y = 0, the most promising
    /// first. If there are any, giving them may change the answer, even one with a path.
    pub unloaded: *const StratumCell,
    /// How many of those there are.
    pub unloaded_count: u32,
    /// Where the obstacle is, if there is a `cause`.
    pub obstacle: StratumCell,
    /// With `explain` and no path: a word for the obstacle, such as "wall", "gap" or "door".
    pub cause: *const c_char,
    /// The same as a sentence. For STRATUM_DROPPED, why the task was shed.
    pub reason: *const c_char,
}

// SAFETY: it is `repr(C)`, begins with its size, and holds only numbers and raw pointers.
unsafe impl Versioned for StratumAnswer {
    const NAME: &str = "StratumAnswer";
}

/// What a thread's latest answer points to.
#[derive(Default)]
pub(crate) struct AnswerMemory {
    waypoints: Vec<f64>,
    moves: Vec<u8>,
    corners: Vec<u32>,
    unloaded: Vec<StratumCell>,
    cause: CString,
    reason: CString,
}

fn refill<T>(buffer: &mut Vec<T>, values: impl IntoIterator<Item = T>) -> *const T {
    buffer.clear();
    buffer.extend(values);
    first(buffer)
}

fn outcome_code(outcome: Outcome) -> u32 {
    match outcome {
        Outcome::Found => STRATUM_FOUND,
        Outcome::Unreachable => STRATUM_UNREACHABLE,
        Outcome::SearchLimit => STRATUM_SEARCH_LIMIT,
        Outcome::StartBlocked => STRATUM_START_BLOCKED,
        Outcome::Unloaded => STRATUM_UNLOADED,
        _ => STRATUM_FAILED,
    }
}

fn move_code(kind: MoveKind) -> u8 {
    match kind {
        MoveKind::Rise => STRATUM_MOVE_RISE,
        MoveKind::Drop => STRATUM_MOVE_DROP,
        MoveKind::Jump => STRATUM_MOVE_JUMP,
        MoveKind::Swim => STRATUM_MOVE_SWIM,
        MoveKind::Climb => STRATUM_MOVE_CLIMB,
        MoveKind::Door => STRATUM_MOVE_DOOR,
        MoveKind::Fly => STRATUM_MOVE_FLY,
        // The C library sets no links.
        _ => STRATUM_MOVE_WALK,
    }
}

impl AnswerMemory {
    pub(crate) fn searched(&mut self, answer: &Answer) -> StratumAnswer {
        let mut out = StratumAnswer {
            outcome: outcome_code(answer.outcome),
            expanded: answer.expanded,
            unloaded: refill(&mut self.unloaded, answer.unloaded().iter().map(|&at| at.into())),
            unloaded_count: answer.unloaded().len() as u32,
            ..StratumAnswer::default()
        };
        if let Some(path) = answer.path.as_ref().or(answer.partial()) {
            let (waypoints, moves, corners) = (path.waypoints(), path.moves(), path.corners());
            out.cost = path.cost();
            out.waypoints = refill(&mut self.waypoints, waypoints.as_flattened().iter().copied());
            out.waypoint_count = waypoints.len() as u32;
            out.moves = refill(&mut self.moves, moves.iter().map(|&kind| move_code(kind)));
            out.move_count = moves.len() as u32;
            out.corners = refill(&mut self.corners, corners.iter().map(|&index| index as u32));
            out.corner_count = corners.len() as u32;
        }
        if let Some(obstacle) = answer.obstacle() {
            (self.cause, self.reason) = (c_text(obstacle.cause()), c_text(&obstacle.to_string()));
            (out.cause, out.reason) = (self.cause.as_ptr(), self.reason.as_ptr());
            out.obstacle = obstacle.at().into();
        }
        out
    }

    pub(crate) fn dropped(&mut self, reason: &str) -> StratumAnswer {
        self.reason = c_text(reason);
        let reason = self.reason.as_ptr();
        StratumAnswer { outcome: STRATUM_DROPPED, reason, ..StratumAnswer::default() }
    }
}
