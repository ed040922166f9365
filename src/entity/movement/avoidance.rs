//! Chooses a walker's next leg, and avoids other bodies on the way.
//!
//! A walker whose next stance is taken steps round it if it can, pushes aside one who only stands
//! there, and otherwise queues. Where queuing would never end, it squeezes past.

use glam::{DVec2, DVec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::MovementContext;
use super::context::centres_around;
use super::leg::Leg;
use super::reservations::{Footprint, Intent};
use crate::entity::navigation::{Route, RouteEvent};
use crate::entity::{EntityKey, TICKS_PER_SECOND};
use crate::nav::{Body, Layers};
use crate::world::{Cell, EPSILON};

/// How many ticks a walker waits before it squeezes past: behind a body that is not going anywhere,
/// and behind any body.
const SHORT_PATIENCE: u32 = TICKS_PER_SECOND / 2;
const LONG_PATIENCE: u32 = 15 * TICKS_PER_SECOND;
/// A waiting walker looks for a way round once in this many ticks.
const LOOK_ROUND_TICKS: u32 = 6;
/// When many bodies share a stance, a walker looks at only this many of them.
const MAX_OTHERS_SEEN: usize = 16;

pub(super) enum NextAction {
    Walk(Leg),
    Wait(Delay),
    /// The body is beside its stance or above it, and has to get onto it first.
    Settle,
    End(RouteEvent),
}

/// What keeps a walker from its next waypoint.
#[derive(Clone, Copy)]
pub(crate) enum Delay {
    Opening(Cell),
    /// The door has swung into its way, or away from under it.
    Closing(Cell),
    Behind(EntityKey),
}

/// For how many ticks a walker has been kept from its next waypoint.
#[derive(Default)]
pub(super) struct WaitTicks {
    by_anyone: u32,
    /// Consecutive ticks behind bodies that are not going anywhere.
    by_bystanders: u32,
}

pub(super) struct Avoidance<'a, 'b> {
    pub(super) key: EntityKey,
    pub(super) body: &'a Body,
    pub(super) layers: &'a Layers,
    pub(super) context: &'a mut MovementContext<'b>,
}

impl Avoidance<'_, '_> {
    /// The leg from a stance toward the route's next waypoint. The body is at `position`, which
    /// may be above that stance after a drop, or beside it on a straight line.
    pub(super) fn follow(
        &mut self,
        from: DVec3,
        position: DVec3,
        route: &mut Route,
        waited: &mut WaitTicks,
    ) -> NextAction {
        let is_beside = position.xz() != from.xz() || self.body.flies && position != from;
        let to = loop {
            match route.stance(self.body, 0) {
                Some(next) if from.abs_diff_eq(next, EPSILON) => route.next += 1,
                Some(next) => break next,
                None if is_beside => return NextAction::Settle,
                None => return NextAction::End(RouteEvent::Arrived),
            }
        };
        let other = self.in_the_way(to);
        let squeezes = other.is_some() || self.context.reservations.squeezer(self.key).is_some();
        if squeezes && is_beside {
            return NextAction::Settle;
        } else if let Some(other) = other {
            if waited.by_anyone.is_multiple_of(LOOK_ROUND_TICKS)
                && !self.context.reservations.is_leaving(other, Footprint::at(self.body, to))
                && let Some(leg) = self.step_round(from, route)
            {
                return NextAction::Walk(leg);
            } else if self.queues_behind(other, route, waited) {
                return NextAction::Wait(Delay::Behind(other));
            }
        }
        let mut leg = match self.toward(from, to, route) {
            NextAction::Walk(leg) => leg,
            NextAction::End(_)
                if route.is_off_the_grid()
                    && let Some(leg) = self.step_past_corner(from, to) =>
            {
                leg
            }
            hindered => return hindered,
        };
        let point = route.point(0).unwrap_or(to);
        if leg.is_jump() && !position.abs_diff_eq(from, EPSILON) {
            return NextAction::Settle;
        } else if squeezes {
            if let Some(other) = other {
                self.context.reservations.squeeze(other, self.key);
            }
            leg.keep_right(self.body, self.context);
        } else if is_beside || point != leg.to {
            let is_straight = self.context.straighten(self.body, &mut leg, position, point);
            if is_beside && !is_straight {
                return NextAction::Settle;
            }
        }
        NextAction::Walk(leg)
    }

    fn others_at(&self, stance: DVec3) -> impl Iterator<Item = EntityKey> {
        self.context.reservations.others_at(self.key, Footprint::at(self.body, stance))
    }

    /// The body that blocks a stance. Of several, one that is already swapping places with this
    /// walker comes first, then moving ones, then waiting ones. That order keeps bodies from piling
    /// up there.
    fn in_the_way(&self, stance: DVec3) -> Option<EntityKey> {
        let reservations = &*self.context.reservations;
        self.others_at(stance).take(MAX_OTHERS_SEEN).min_by_key(|other| {
            match reservations.intent(*other) {
                _ if reservations.squeezer(self.key) == Some(*other) => 0,
                Intent::Moves => 1,
                Intent::Follows(_) => 2,
                Intent::Stays | Intent::Pauses => 3,
            }
        })
    }

    fn toward(&mut self, from: DVec3, to: DVec3, route: &Route) -> NextAction {
        let (body, context) = (self.body, &mut *self.context);
        let found = match route.link(0) {
            Some(kind) => {
                context.doors_at(body, to).map(|doors| (Leg::across(from, to, kind), doors))
            }
            None => context
                .move_between(body, from, to)
                .map(|found| (Leg::new(from, to, found.halves), found.doors.into_vec())),
        };
        match found {
            Some((mut leg, doors)) if doors.is_empty() => {
                // A diver that ran on would come down beside the water.
                leg.runs_on =
                    route.point(1).is_some() && route.link(1).is_none() && !leg.is_dive(body);
                NextAction::Walk(leg)
            }
            Some((_, doors)) => {
                context.doors.to_open.extend(&doors);
                NextAction::Wait(Delay::Opening(doors[0]))
            }
            // An open door is in the way. The map sees it as closed, so a new search would give the
            // same move: wait for it to close.
            None => match context.doors.held_open_in(&body.reach(from.into(), to.xz().into())) {
                Some(door) => NextAction::Wait(Delay::Closing(door)),
                None => NextAction::End(RouteEvent::Broken),
            },
        }
    }

    /// A step to a free stance from which one move leads back onto the path. Each such step is
    /// nearer to the waypoint after the next, so they cannot go on for ever.
    fn step_round(&mut self, from: DVec3, route: &mut Route) -> Option<Leg> {
        let (next, after) = (route.stance(self.body, 0)?, route.stance(self.body, 1)?);
        if route.link(0).or(route.link(1)).is_some() {
            return None;
        }
        let (way_left, right) = (from.xz().distance(after.xz()), (after - from).xz().perp());
        let rank = |centre: &DVec2| {
            centre.distance(after.xz()) - 0.01 * (*centre - from.xz()).dot(right).signum()
        };
        let mut centres: SmallVec<[_; 8]> = centres_around(self.body, from)
            .filter(|centre| {
                *centre != next.xz() && centre.distance(after.xz()) < way_left - EPSILON
            })
            .collect();
        centres.sort_unstable_by(|a, b| rank(a).total_cmp(&rank(b)));
        centres.into_iter().find_map(|centre| {
            let leg = self.step_to(from, centre, 0)?;
            if self.connects(leg.to, after) {
                route.next += 1;
                return Some(leg);
            }
            self.connects(leg.to, next).then_some(leg)
        })
    }

    /// The step to a centre, if no more than `max_others` others are there.
    fn step_to(&mut self, from: DVec3, centre: DVec2, max_others: usize) -> Option<Leg> {
        let has_room = |avoidance: &Self, to| avoidance.others_at(to).nth(max_others).is_none();
        // Try the same height first: most ground is level, and this check reads no block.
        if !has_room(self, DVec3::new(centre.x, from.y, centre.y)) {
            return None;
        }
        self.side_step(from, centre).filter(|leg| has_room(self, leg.to))
    }

    /// Whether to wait behind `other` for another tick. One who only stands there is asked to step
    /// aside.
    fn queues_behind(&mut self, other: EntityKey, route: &Route, waited: &mut WaitTicks) -> bool {
        let reservations = &mut *self.context.reservations;
        let intent = reservations.intent(other);
        let is_bystander = matches!(intent, Intent::Stays | Intent::Pauses);
        waited.by_anyone += 1;
        waited.by_bystanders = if is_bystander { waited.by_bystanders + 1 } else { 0 };
        if waited.by_bystanders > SHORT_PATIENCE || waited.by_anyone > LONG_PATIENCE {
            return false;
        } else if intent == Intent::Stays
            && let Some(onward) = route.stance(self.body, 1).or(route.stance(self.body, 0))
        {
            reservations.shove(other, Cell::containing(onward.into()));
        }
        // Do not queue in a cycle of bodies that wait for each other, or behind one that is
        // squeezing past this one. Both would wait for ever.
        !reservations.waits_for(other, self.key) && reservations.squeezer(self.key) != Some(other)
    }

    /// The step that swaps a standing body with `other`, who is squeezing past it.
    pub(super) fn change_places(&mut self, from: DVec3, other: EntityKey) -> Option<Leg> {
        let mut leg = centres_around(self.body, from).find_map(|centre| {
            self.step_to(from, centre, 1)
                .filter(|leg| self.others_at(leg.to).eq([other]) && self.connects(leg.to, from))
        })?;
        leg.keep_right(self.body, self.context);
        Some(leg)
    }

    /// The step of a pushed body, to a stance with at most `max_others` bodies on it. Only a step
    /// that can be walked back is taken, so nobody is pushed off a ledge.
    pub(super) fn make_way(
        &mut self,
        from: DVec3,
        keep_free: Option<Cell>,
        max_others: usize,
    ) -> Option<Leg> {
        let body = self.body;
        let mut centres: SmallVec<[_; 8]> = centres_around(body, from).collect();
        let first = self.context.random.whole(0..=7) as usize % centres.len().max(1);
        centres.rotate_left(first);
        centres.into_iter().find_map(|centre| {
            self.step_to(from, centre, max_others).filter(|leg| {
                keep_free.is_none_or(|cell| !Footprint::at(body, leg.to).covers(cell))
                    && self.connects(leg.to, from)
            })
        })
    }
}
