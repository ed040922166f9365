//! Costs between every stance and a few far-off landmarks. By the triangle inequality they
//! bound the cost between any two stances from below, and unlike a straight line that bound
//! knows of walls, lakes and dead ends.
//!
//! The bound is true as long as no move is cheaper than the difference between the bearings at
//! its ends. An edit that takes moves away cannot break that. One that adds moves is repaired by
//! lowering bearings, and an iteration gets the tables only when no repair is outstanding.

pub(super) mod choice;
mod tables;

use std::sync::Arc;

pub(super) use tables::Draft;

use crate::world::Grid;

const TO: usize = 8;
const FROM: usize = 8;
/// The lane of `from` whose sources are all the stances that can reach the first landmark. It is
/// infinite just in places that are sealed both ways, and so tells those from the top of a tree.
const UNSEALED: usize = FROM - 2;
/// The lane of `from` whose sources are the places where a path may come in from outside the
/// tiles' moves: the ends of links, and the edges of chunks that are not loaded.
const OUTSIDE: usize = FROM - 1;
/// Finite bearings stop growing here, at 120,000 blocks, which keeps every sum exact in an `f32`.
const FARTHEST: f32 = (1 << 23) as f32;

/// For each tile, the bearings of its nodes, ghosts included.
pub(in crate::nav) type Tables = Grid<Arc<[Bearings]>>;

/// One stance's costs in seventieths of a block, or infinity. It fills one cache line, and is
/// in floats because every processor has vector minima for those.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Bearings {
    to: [f32; TO],
    from: [f32; FROM],
}

/// These compile to one instruction, and give `b` where `a` is not a number.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greatest(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl Bearings {
    const UNKNOWN: Self = Self { to: [f32::INFINITY; TO], from: [f32::INFINITY; FROM] };

    /// The bearings of a goal that is either of two stances.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            to: std::array::from_fn(|i| greatest(self.to[i], other.to[i])),
            from: std::array::from_fn(|i| least(self.from[i], other.from[i])),
        }
    }

    /// Whether there was a way to here from the landmarks when they were built, or has been since.
    pub(crate) fn is_on_mainland(&self) -> bool {
        self.from[0].is_finite()
    }

    /// No path from here to the goal costs less. `None` if there is no path.
    #[inline(always)]
    pub(crate) fn bound_to(&self, goal: &Self) -> Option<u32> {
        let mut best = [0.0; 4];
        for i in 0..TO {
            best[i % 4] = greatest(self.to[i] - goal.to[i], best[i % 4]);
        }
        for i in 0..FROM {
            best[i % 4] = greatest(goal.from[i] - self.from[i], best[i % 4]);
        }
        let by_moves = greatest(greatest(best[0], best[2]), greatest(best[1], best[3]));
        let bound = least(by_moves, goal.from[OUTSIDE]);
        (bound < f32::INFINITY).then_some(bound as u32)
    }
}
