//! Chooses a body's next leg, with regard for the others.
//!
//! A walker whose next stance is taken steps round it if it can, pushes aside one who only stands
//! there, and otherwise queues. Where queuing would never end, it squeezes past.

use glam::{DVec2, DVec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::leg::Leg;
use super::spots::{Intent, Spot};
use super::terrain::centres_around;
use super::{Event, Terrain};
use crate::entity::traveller::Route;
use crate::entity::{CreatureType, Key, TICKS_PER_SECOND};
use crate::world::{Cell, EPSILON};

/// How long a walker waits for one who is going nowhere, and for anyone at all, in ticks.
const SHORT_PATIENCE: u32 = TICKS_PER_SECOND / 2;
const LONG_PATIENCE: u32 = 15 * TICKS_PER_SECOND;
/// One who waits looks for a way round once in this many ticks.
const LOOK_ROUND_TICKS: u32 = 6;
/// Of a heap of bodies on one stance, a walker looks at no more than this.
const FEW: usize = 16;

pub(super) enum Plan {
    Walk(Leg),
    Wait(Delay),
    End(Event),
}

/// What keeps a walker from its next waypoint.
#[derive(Clone, Copy)]
pub(in crate::entity) enum Delay {
    Opening(Cell),
    /// The door has swung into its way, or away from under it.
    Closing(Cell),
    Behind(Key),
}

/// For how many ticks a walker has been kept from its next waypoint.
#[derive(Default)]
pub(super) struct Patience {
    by_anyone: u32,
    /// In a row, by those who are going nowhere.
    by_bystanders: u32,
}

pub(super) struct Pilot<'a, 'b> {
    pub(super) key: Key,
    pub(super) kind: &'a CreatureType,
    pub(super) terrain: &'a mut Terrain<'b>,
}

impl Pilot<'_, '_> {
    /// The leg from a position, or from the stance beneath it, toward the route's next waypoint.
    pub(super) fn follow(&mut self, from: DVec3, route: &mut Route, waited: &mut Patience) -> Plan {
        if route.waypoint(0).is_some_and(|next| from.abs_diff_eq(next, EPSILON)) {
            route.next += 1;
        }
        let Some(to) = route.waypoint(0) else { return Plan::End(Event::Arrived) };
        let other = self.in_the_way(to);
        if let Some(other) = other {
            if waited.by_anyone.is_multiple_of(LOOK_ROUND_TICKS)
                && !self.terrain.spots.is_leaving(other, Spot::at(&self.kind.body, to))
                && let Some(leg) = self.step_round(from, route)
            {
                return Plan::Walk(leg);
            } else if self.queues_behind(other, route, waited) {
                return Plan::Wait(Delay::Behind(other));
            }
        }
        let mut plan = self.toward(from, to, route);
        if let Plan::Walk(leg) = &mut plan
            && (other.is_some() || self.terrain.spots.squeezer(self.key).is_some())
        {
            other.into_iter().for_each(|other| self.terrain.spots.squeeze(other, self.key));
            leg.keep_right(&self.kind.body, self.terrain);
        }
        plan
    }

    fn others_at(&self, stance: DVec3) -> impl Iterator<Item = Key> {
        self.terrain.spots.others_at(self.key, Spot::at(&self.kind.body, stance))
    }

    /// Whom it has to reckon with at a stance. The order keeps a heap from forming there: it
    /// changes places with one who has set out to, and else lets whoever moves finish first.
    fn in_the_way(&self, stance: DVec3) -> Option<Key> {
        let spots = &*self.terrain.spots;
        self.others_at(stance).take(FEW).min_by_key(|other| match spots.intent(*other) {
            _ if spots.squeezer(self.key) == Some(*other) => 0,
            Intent::Moves => 1,
            Intent::Follows(_) => 2,
            Intent::Stays | Intent::Pauses => 3,
        })
    }

    fn toward(&mut self, from: DVec3, to: DVec3, route: &Route) -> Plan {
        let (body, terrain) = (&self.kind.body, &mut *self.terrain);
        let found = match route.link(0) {
            Some(kind) => {
                terrain.doors_at(body, to).map(|doors| (Leg::across(from, to, kind), doors))
            }
            None => terrain
                .move_between(body, from, to)
                .map(|found| (Leg::new(from, to, found.halves), found.doors.into_vec())),
        };
        match found {
            Some((mut leg, doors)) if doors.is_empty() => {
                leg.runs_on = route.waypoint(1).is_some() && route.link(1).is_none();
                Plan::Walk(leg)
            }
            Some((_, doors)) => {
                terrain.doors.to_open.extend(&doors);
                Plan::Wait(Delay::Opening(doors[0]))
            }
            // The map takes such a door for closed, so a new search would give the same move.
            None => terrain
                .doors
                .held_open_in(&body.reach(from.into(), to.xz().into()))
                .map_or(Plan::End(Event::Broken), |door| Plan::Wait(Delay::Closing(door))),
        }
    }

    /// A step to a free stance from which one move leads back onto the path. Each such step is
    /// nearer to the waypoint after the next, so they cannot go on for ever.
    fn step_round(&mut self, from: DVec3, route: &mut Route) -> Option<Leg> {
        let (next, after) = (route.waypoint(0)?, route.waypoint(1)?);
        if route.link(0).or(route.link(1)).is_some() {
            return None;
        }
        let (way_left, right) = (from.xz().distance(after.xz()), (after - from).xz().perp());
        let rank = |centre: &DVec2| {
            centre.distance(after.xz()) - 0.01 * (*centre - from.xz()).dot(right).signum()
        };
        let mut centres: SmallVec<[_; 8]> = centres_around(&self.kind.body, from)
            .filter(|centre| {
                *centre != next.xz() && centre.distance(after.xz()) < way_left - EPSILON
            })
            .collect();
        centres.sort_unstable_by(|a, b| rank(a).total_cmp(&rank(b)));
        centres.into_iter().find_map(|centre| {
            let leg = self.step_to(from, centre, 0)?;
            if self.terrain.connects(self.kind, leg.to, after) {
                route.next += 1;
                return Some(leg);
            }
            self.terrain.connects(self.kind, leg.to, next).then_some(leg)
        })
    }

    /// The step to a centre, if no more than `company` others are there.
    fn step_to(&mut self, from: DVec3, centre: DVec2, company: usize) -> Option<Leg> {
        let has_room = |pilot: &Self, to| pilot.others_at(to).nth(company).is_none();
        // Most ground is level, and this first look reads no block.
        has_room(self, DVec3::new(centre.x, from.y, centre.y)).then_some(())?;
        self.terrain.side_step(self.kind, from, centre).filter(|leg| has_room(self, leg.to))
    }

    fn queues_behind(&mut self, other: Key, route: &Route, waited: &mut Patience) -> bool {
        let spots = &mut *self.terrain.spots;
        let intent = spots.intent(other);
        let is_bystander = matches!(intent, Intent::Stays | Intent::Pauses);
        waited.by_anyone += 1;
        waited.by_bystanders = if is_bystander { waited.by_bystanders + 1 } else { 0 };
        if waited.by_bystanders > SHORT_PATIENCE || waited.by_anyone > LONG_PATIENCE {
            return false;
        } else if intent == Intent::Stays
            && let Some(onward) = route.waypoint(1).or(route.waypoint(0))
        {
            spots.shove(other, Cell::containing(onward.into()));
        }
        // In a ring of waiting bodies one goes first, and the one that it meets goes with it.
        !spots.waits_for(other, self.key) && spots.squeezer(self.key) != Some(other)
    }

    /// The step of one who stands to where another, who squeezes past it, is coming from.
    pub(super) fn change_places(&mut self, from: DVec3, other: Key) -> Option<Leg> {
        let mut leg = centres_around(&self.kind.body, from).find_map(|centre| {
            self.step_to(from, centre, 1).filter(|leg| {
                self.others_at(leg.to).eq([other]) && self.terrain.connects(self.kind, leg.to, from)
            })
        })?;
        leg.keep_right(&self.kind.body, self.terrain);
        Some(leg)
    }

    /// The step of one who is pushed, to a stance with no more than `company` others on it. It
    /// is always one that could be taken back, so nobody is pushed off a ledge.
    pub(super) fn make_way(
        &mut self,
        from: DVec3,
        keep_free: Option<Cell>,
        company: usize,
    ) -> Option<Leg> {
        let body = &self.kind.body;
        let mut centres: SmallVec<[_; 8]> = centres_around(body, from).collect();
        let first = self.terrain.random.whole(0..=7) as usize % centres.len().max(1);
        centres.rotate_left(first);
        centres.into_iter().find_map(|centre| {
            self.step_to(from, centre, company).filter(|leg| {
                keep_free.is_none_or(|cell| !Spot::at(body, leg.to).covers(cell))
                    && self.terrain.connects(self.kind, leg.to, from)
            })
        })
    }
}
