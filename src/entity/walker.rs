//! Takes a body along a path, a move at a time.
//!
//! Each move is put to the rules again, on the live blocks, before it is walked, and a move
//! once begun is finished. So a creature only ever goes where a move leads.

use glam::{DVec3, Vec3Swizzles};

use super::leg::{Leg, Stride};
use super::physics::{Collider, Harm, Motion};
use super::traveller::Route;
use super::{CreatureType, Habitat, TICK_SECONDS, TICKS_PER_SECOND};
use crate::nav::{Body, Move, Piece, Rules, gather};
use crate::world::{Aabb, Blocks, Cell, EPSILON};

const STUCK_AFTER_TICKS: u32 = 2 * TICKS_PER_SECOND;
const MAX_LEGS_PER_TICK: usize = 4;

pub(super) struct Walker {
    pub(super) motion: Motion,
    leg: Option<Leg>,
    /// In blocks a second.
    speed: f64,
    /// A block near it has changed.
    disturbed: bool,
    stalled_ticks: u32,
}

/// What became of the route in one tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    Arrived,
    /// The blocks no longer allow the move.
    Broken,
    /// They do, yet the body makes no headway.
    Stuck,
}

/// The live blocks, and what walkers ask of them.
pub(super) struct Terrain<'a> {
    pub(super) blocks: &'a Blocks,
    pub(super) pieces: &'a mut Vec<Piece>,
    pub(super) doors_to_open: &'a mut Vec<Cell>,
}

enum Plan {
    Walk(Leg),
    AwaitDoors,
    End(Event),
}

impl Terrain<'_> {
    fn move_between(&mut self, body: &Body, from: DVec3, to: DVec3) -> Option<Move> {
        if (to - from).xz().abs().max_element() > 1.0 + EPSILON {
            return None;
        }
        gather(self.blocks, body, &body.reach(from.into(), to.xz().into()), self.pieces);
        Rules::new(body, self.pieces).move_between(from.into(), to.into())
    }
}

impl Walker {
    pub(super) fn at(position: DVec3) -> Self {
        Self {
            motion: Motion::at(position),
            leg: None,
            speed: 0.0,
            disturbed: true,
            stalled_ticks: 0,
        }
    }

    /// It stays there, even in the air, until it is disturbed.
    pub(super) fn held_at(position: DVec3) -> Self {
        let mut walker = Self { disturbed: false, ..Self::at(position) };
        walker.motion.resting = true;
        walker
    }

    pub(super) fn disturb(&mut self) {
        (self.disturbed, self.motion.resting) = (true, false);
    }

    /// Where its next path has to begin. `None` while it is falling or sliding.
    pub(super) fn next_stop(&self) -> Option<DVec3> {
        self.leg.as_ref().map(|leg| leg.to).or(self.motion.resting.then_some(self.motion.position))
    }

    /// Where it is, or where the move that it is making began.
    pub(super) fn last_stop(&self) -> DVec3 {
        self.leg.as_ref().map_or(self.motion.position, |leg| leg.from)
    }

    /// The space that it takes up or is about to.
    pub(super) fn claim(&self, body: &Body) -> Aabb {
        let bounds = body.bounds(self.motion.position.into());
        self.leg.as_ref().map_or(bounds, |leg| leg.bounds(body).union(&bounds))
    }

    pub(super) fn tick(
        &mut self,
        kind: &CreatureType,
        route: Option<&mut Route>,
        terrain: &mut Terrain,
    ) -> (Option<Event>, Harm) {
        let body = &kind.body;
        if std::mem::take(&mut self.disturbed) && !self.survives_change(body, terrain) {
            self.leg = None;
            return (Some(Event::Broken), Harm::default());
        }
        self.motion.resting |= matches!(kind.habitat, Habitat::Air | Habitat::Underwater);
        if self.leg.is_none() && !self.motion.resting {
            return (None, self.motion.drift(body, terrain.blocks, terrain.pieces));
        } else if self.leg.is_none() && route.is_none() {
            return (None, Harm::default());
        }
        let before = self.motion.position;
        let mut event = self.walk(body, route, terrain);
        self.stalled_ticks = if self.motion.position == before && event.is_none() {
            self.stalled_ticks + 1
        } else {
            0
        };
        if self.stalled_ticks > STUCK_AFTER_TICKS {
            (self.leg, self.stalled_ticks, self.motion.resting) = (None, 0, false);
            event = Some(Event::Stuck);
        }
        (event, Harm::default())
    }

    fn survives_change(&mut self, body: &Body, terrain: &mut Terrain) -> bool {
        if self.motion.dig_out(body, terrain.blocks, terrain.pieces) {
            return false;
        }
        let Some(leg) = &mut self.leg else { return true };
        let found =
            terrain.move_between(body, leg.from, leg.to).filter(|found| found.doors.is_empty());
        found.map(|found| leg.halves = found.halves).is_some()
    }

    fn walk(
        &mut self,
        body: &Body,
        mut route: Option<&mut Route>,
        terrain: &mut Terrain,
    ) -> Option<Event> {
        self.speed = route.as_ref().map_or(self.speed, |route| route.speed);
        let mut stride = Stride { distance: self.speed * TICK_SECONDS, vertical: true };
        let mut from = self.motion.position;
        for _ in 0..MAX_LEGS_PER_TICK {
            let leg = match &mut self.leg {
                Some(leg) => leg,
                None => match plan(body, from, route.as_deref_mut()?, terrain) {
                    Plan::Walk(leg) => self.leg.insert(leg),
                    Plan::AwaitDoors => return None,
                    Plan::End(event) => return Some(event),
                },
            };
            self.motion.resting = false;
            let bounds = body.bounds(self.motion.position.into());
            gather(terrain.blocks, body, &leg.bounds(body).union(&bounds), terrain.pieces);
            if !leg.advance(
                &mut self.motion,
                Collider { body, pieces: terrain.pieces },
                &mut stride,
            ) {
                break;
            }
            (from, self.motion.footing) = (leg.to, leg.to);
            self.leg = None;
        }
        None
    }
}

/// The leg from a position, or from the stance beneath it, to the route's next waypoint.
fn plan(body: &Body, from: DVec3, route: &mut Route, terrain: &mut Terrain) -> Plan {
    let waypoints = route.path.waypoints();
    if waypoints.get(route.next).is_some_and(|&next| from.abs_diff_eq(next.into(), EPSILON)) {
        route.next += 1;
    }
    let Some(to) = waypoints.get(route.next).copied().map(DVec3::from) else {
        return Plan::End(Event::Arrived);
    };
    match terrain.move_between(body, from, to) {
        None => Plan::End(Event::Broken),
        Some(found) if found.doors.is_empty() => {
            Plan::Walk(Leg::new(from, to, found.halves, route.next + 1 == waypoints.len()))
        }
        Some(found) => {
            terrain.doors_to_open.extend(found.doors);
            Plan::AwaitDoors
        }
    }
}
