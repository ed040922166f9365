//! Decides from a flood whether a flier's goal is shut off, for a bounded share of the search's work.

use super::airspace::{Airspace, Side, UnloadedChunks};
use super::flood::Flood;
use super::guides::{Aim, Toward, place_of, stance_at};
use crate::nav::Stance;
use crate::pathfinding::answer::Outcome;
use crate::pathfinding::request::Request;
use crate::pathfinding::search::goals::GoalSet;
use crate::world::{Area, Cell, ChunkPos, Column};

/// The work that may go into listing the goal's stances, for each brick that may be flooded.
const LISTING_PER_BRICK: u64 = 64;

/// What a search is after.
pub(super) struct Ends<'e> {
    pub(super) request: &'e Request,
    pub(super) starts: &'e [Stance],
    /// Measures the way from the starts.
    pub(super) origin: Aim,
    pub(super) goals: &'e GoalSet,
    pub(super) toward: Toward,
}

impl Ends<'_> {
    /// How far a brick is from where a side is heading.
    pub(super) fn distance(&self, side: Side, brick: [i32; 3]) -> u64 {
        match side {
            Side::Start => self.toward.least_flight(&Aim::of_brick(&self.request.body, brick)),
            Side::Goal => self.origin.cost_from(brick),
        }
    }

    pub(super) fn is_goal(&self, air: &mut Airspace, stance: &Stance) -> bool {
        match &self.toward.threat {
            Some(threat) => threat.shortfall(stance.anchor) <= 1e-9,
            None => self.goals.contains(air.finder, stance),
        }
    }
}

pub(super) struct FlightProof<'e> {
    ends: &'e Ends<'e>,
    /// The flood has its seeds.
    has_begun: bool,
    flooded: u64,
    /// Apart from the search's, since a path that it finds does not depend on these.
    unloaded: UnloadedChunks,
}

impl<'e> FlightProof<'e> {
    pub(super) fn new(ends: &'e Ends<'e>) -> Self {
        Self { ends, has_begun: false, flooded: 0, unloaded: UnloadedChunks::default() }
    }

    /// Floods on until so many bricks are done in all, or `must_stop`. Gives the outcome if there is
    /// no path, and then leaves in `air` the chunks through which one might lead.
    pub(super) fn look(
        &mut self,
        (air, flood): (&mut Airspace, &mut Flood),
        bricks: u64,
        must_stop: impl Fn(&Airspace, &Flood) -> bool,
    ) -> Option<Outcome> {
        std::mem::swap(&mut air.unloaded, &mut self.unloaded);
        self.has_begun = self.has_begun || self.begin(air, flood, bricks);
        while self.has_begun && !flood.has_met {
            if let Some(outcome) = self.verdict(air, flood) {
                return Some(outcome);
            } else if self.flooded >= bricks || must_stop(air, flood) {
                break;
            }
            for side in Side::BOTH {
                let Some(brick) = flood.spread(air, side, &|side, at| self.ends.distance(side, at))
                else {
                    continue;
                };
                self.flooded += 1;
                if self.ends.toward.threat.is_some()
                    && self.ends.distance(side, air.brick(brick).origin) == 0
                {
                    let mut places = flood.reached_in(brick);
                    let has_escaped =
                        places.any(|node| self.ends.is_goal(air, &stance_at(air.place(node))));
                    flood.has_met |= has_escaped;
                }
            }
        }
        std::mem::swap(&mut air.unloaded, &mut self.unloaded);
        None
    }

    /// Tells whether the allowance was enough.
    fn begin(&self, air: &mut Airspace, flood: &mut Flood, bricks: u64) -> bool {
        let (Ends { request, starts, goals, .. }, mut listed) = (self.ends, Vec::new());
        if !goals.list(air.finder, bricks.saturating_mul(LISTING_PER_BRICK), &mut listed) {
            return false;
        }
        flood.clear();
        for (side, stances) in [(Side::Start, *starts), (Side::Goal, &listed)] {
            for stance in stances {
                let node = air.node(place_of(stance));
                flood.add_node(air, side, node, &|side, at| self.ends.distance(side, at));
            }
        }
        // An unloaded chunk may have more stances within the tolerance.
        let blocks = air.finder.blocks;
        let cells =
            request.goal.cells().iter().filter(|it| request.tolerance > 0 && blocks.holds(**it));
        for cell in cells {
            let Area { min, max } =
                Area::around(*cell, request.tolerance as i32 + request.body.cells() - 1);
            let chunks =
                ChunkPos::of_column(min[0], min[1]).through(ChunkPos::of_column(max[0], max[1]));
            let unloaded = chunks.filter(|at| matches!(blocks.chunk(*at), Column::Unloaded));
            air.note_chunks(Side::Goal, unloaded.map(|at| at.corner(0)));
        }
        true
    }

    fn verdict(&self, air: &mut Airspace, flood: &Flood) -> Option<Outcome> {
        // An escape has no goal to flood from, and may end in any chunk.
        let sides = &Side::BOTH[..if self.ends.toward.threat.is_some() { 1 } else { 2 }];
        let is_closed = |side: &Side| air.unloaded[*side as usize].is_empty();
        let mut exhausted = sides.iter().filter(|side| flood.is_exhausted(**side));
        if exhausted.clone().any(is_closed) {
            return Some(Outcome::Unreachable);
        }
        let side = *exhausted.next().filter(|_| !sides.iter().any(is_closed))?;
        // Every path leads through one of this side's chunks.
        air.unloaded[side.other() as usize].clear();
        let distance = |chunk: &Cell| {
            self.ends.distance(side, [chunk.x + 4, self.ends.origin.min[1], chunk.z + 4])
        };
        air.unloaded[side as usize].sort_by_cached_key(distance);
        Some(Outcome::Unloaded)
    }
}
