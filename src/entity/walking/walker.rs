//! Takes a body along a path, a move at a time.
//!
//! Each move is put to the rules again, on the live blocks, before it is walked, and a move
//! once begun is finished. So a creature only ever goes where a move leads.

use glam::DVec3;

use super::leg::{Leg, Stride};
use super::physics::{Collider, Harm, Motion};
use super::pilot::{Patience, Pilot, Plan};
use super::spots::{Intent, Spot};
use super::{Delay, Terrain};
use crate::entity::traveller::Traveller;
use crate::entity::{CreatureType, Key, TICK_SECONDS, TICKS_PER_SECOND};
use crate::nav::{Body, Piece};
use crate::threads::prefetch_whole;
use crate::world::{Aabb, EPSILON};

const STUCK_AFTER_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// A door closes only when the last of a crowd is through.
const BUSY_DOOR_TICKS: u32 = 30 * TICKS_PER_SECOND;
/// After so many paths in a row of which the blocks allowed not one move, it is stuck.
const MAX_REFUSALS: u8 = 4;
const MAX_LEGS_PER_TICK: usize = 4;
/// In blocks a second.
const PUSHED_SPEED: f64 = 2.5;
/// After so many tries to get a spot of its own, it puts up with an overfull pen.
const MAX_JOSTLES: u8 = 40;
const JOSTLE_CHANCE: f64 = 0.25;

pub(in crate::entity) struct Walker {
    pub(in crate::entity) motion: Motion,
    leg: Option<Leg>,
    /// What the body could touch on this leg.
    solids: Vec<Piece>,
    /// In blocks a second.
    speed: f64,
    /// A block near it has changed.
    disturbed: bool,
    /// It shares its spot, and has not given up on that.
    crowded: bool,
    /// It has given up the spot that this leg began at.
    vacated: bool,
    delay: Option<Delay>,
    waited: Patience,
    /// The ticks for which it has stood, other than behind others.
    stalled_ticks: u32,
    refusals: u8,
    jostles: u8,
}

/// What became of the route in one tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::entity) enum Event {
    Arrived,
    /// The blocks no longer allow the move.
    Broken,
    /// They do, yet the body makes no headway.
    Stuck,
}

impl Walker {
    pub(in crate::entity) fn at(position: DVec3) -> Self {
        Self {
            motion: Motion::at(position),
            leg: None,
            solids: Vec::new(),
            speed: 0.0,
            disturbed: true,
            crowded: false,
            vacated: true,
            delay: None,
            waited: Patience::default(),
            stalled_ticks: 0,
            refusals: 0,
            jostles: 0,
        }
    }

    /// It stays there, even in the air, until it is disturbed.
    pub(in crate::entity) fn held_at(position: DVec3) -> Self {
        let mut walker = Self { disturbed: false, ..Self::at(position) };
        walker.motion.resting = true;
        walker
    }

    pub(in crate::entity) fn disturb(&mut self) {
        (self.disturbed, self.motion.resting) = (true, false);
    }

    pub(in crate::entity) fn position(&self) -> DVec3 {
        let position = self.motion.position;
        self.leg.as_ref().map_or(position, |leg| leg.leaning(position))
    }

    /// Where its next path has to begin. `None` while it is falling, sliding or on a link.
    pub(in crate::entity) fn next_stop(&self) -> Option<DVec3> {
        match &self.leg {
            Some(leg) => (!leg.is_link()).then_some(leg.to),
            None => self.motion.resting.then_some(self.motion.position),
        }
    }

    pub(in crate::entity) fn is_on_a_link(&self) -> bool {
        self.leg.as_ref().is_some_and(Leg::is_link)
    }

    /// Where it is, or where the move that it is making began.
    pub(in crate::entity) fn last_stop(&self) -> DVec3 {
        self.leg.as_ref().map_or(self.motion.position, |leg| leg.from)
    }

    pub(in crate::entity) fn prefetch(&self) {
        if self.leg.as_ref().is_some_and(Leg::is_uneven) {
            prefetch_whole(&self.solids[..]);
        }
    }

    pub(in crate::entity) fn delay(&self) -> Option<Delay> {
        self.delay
    }

    /// Without a route, it needs no tick until something happens to it.
    pub(in crate::entity) fn is_at_rest(&self) -> bool {
        self.leg.is_none() && self.motion.resting && !self.crowded
    }

    /// The space that it takes up or is about to.
    pub(in crate::entity) fn claim(&self, body: &Body) -> Aabb {
        let bounds = body.bounds(self.motion.position.into());
        let on_foot = self.leg.as_ref().filter(|leg| !leg.is_link());
        on_foot.map_or(bounds, |leg| leg.bounds(body).union(&bounds))
    }

    pub(in crate::entity) fn tick(
        &mut self,
        key: Key,
        kind: &CreatureType,
        traveller: &mut Traveller,
        terrain: &mut Terrain,
    ) -> (Option<Event>, Harm) {
        if std::mem::take(&mut self.disturbed) && !self.survives_change(&kind.body, terrain) {
            self.leg = None;
            return (Some(Event::Broken), Harm::default());
        }
        let (mut event, mut harm, mut pilot) =
            (None, Harm::default(), Pilot { key, kind, terrain });
        (self.delay, self.crowded) = (None, false);
        if self.leg.is_none() && !self.motion.resting {
            harm = self.settle(&mut pilot);
        } else if self.leg.is_some() || traveller.route().is_some() {
            event = self.walk(traveller, &mut pilot);
        }
        if !self.vacated
            && self.leg.as_ref().is_none_or(|leg| leg.is_half_done(self.motion.position))
        {
            pilot.terrain.spots.vacate(key);
            self.vacated = true;
        }
        if self.leg.is_none() {
            let stays = self.motion.resting && !traveller.is_underway();
            let intent = match self.delay {
                Some(Delay::Behind(other)) => Intent::Follows(other),
                _ if stays => Intent::Stays,
                _ => Intent::Pauses,
            };
            pilot.terrain.spots.declare(key, intent);
            if stays {
                self.give_way(&mut pilot);
            }
        }
        (event, harm)
    }

    fn survives_change(&mut self, body: &Body, terrain: &mut Terrain) -> bool {
        if self.is_on_a_link() {
            return true;
        } else if self.motion.dig_out(body, terrain.blocks, terrain.pieces) {
            return false;
        }
        let Some(leg) = &mut self.leg else { return true };
        let found =
            terrain.move_between(body, leg.from, leg.to).filter(|found| found.doors.is_empty());
        let Some(found) = found else { return false };
        leg.revise(found.halves, body, terrain);
        leg.survey(body, self.motion.position, terrain, &mut self.solids);
        true
    }

    fn settle(&mut self, Pilot { key, kind, terrain }: &mut Pilot) -> Harm {
        if kind.is_weightless() {
            self.motion.resting = true;
            return Harm::default();
        }
        let harm = self.motion.drift(&kind.body, terrain.blocks, terrain.pieces);
        if self.motion.resting {
            terrain.spots.hold(*key, Spot::at(&kind.body, self.motion.position), Intent::Pauses);
            terrain.spots.vacate(*key);
        }
        harm
    }

    /// Steps aside for a walker, or away from another who has come to stay on its spot.
    fn give_way(&mut self, pilot: &mut Pilot) {
        let (from, Terrain { spots, random, .. }) = (self.motion.position, &mut *pilot.terrain);
        let (keep_free, squeezer) = spots.take_pushes(pilot.key);
        let newcomer = spots.newcomer(pilot.key);
        self.crowded = newcomer.is_some() && self.jostles < MAX_JOSTLES;
        let jostles = self.crowded
            && newcomer.is_some_and(|(other, _)| spots.intent(other) == Intent::Stays)
            && random.chance(JOSTLE_CHANCE);
        self.jostles += u8::from(jostles);
        // In the middle of a heap no spot is free, and the push has to be passed on.
        let company: &[usize] = match keep_free {
            _ if jostles => &[0, newcomer.map_or(0, |(_, sharers)| sharers)],
            Some(_) => &[0],
            None => &[],
        };
        let aside = company.iter().find_map(|&most| pilot.make_way(from, keep_free, most));
        if let Some(leg) = aside.or_else(|| pilot.change_places(from, squeezer?)) {
            self.speed = PUSHED_SPEED;
            self.begin(leg, pilot);
            pilot.terrain.spots.declare(pilot.key, Intent::Pauses);
        }
    }

    fn begin(&mut self, mut leg: Leg, Pilot { key, kind, terrain }: &mut Pilot) {
        terrain.spots.hold(*key, Spot::at(&kind.body, leg.to), Intent::Moves);
        leg.survey(&kind.body, self.motion.position, terrain, &mut self.solids);
        (self.leg, self.waited, self.refusals) = (Some(leg), Patience::default(), 0);
        (self.motion.resting, self.vacated) = (false, false);
    }

    fn walk(&mut self, traveller: &mut Traveller, pilot: &mut Pilot) -> Option<Event> {
        let before = self.motion.position;
        let event = self.stride(traveller, pilot);
        let stands = self.motion.position == before && event.is_none();
        let queues = matches!(self.delay, Some(Delay::Behind(_)));
        self.stalled_ticks = if stands && !queues { self.stalled_ticks + 1 } else { 0 };
        self.refusals += u8::from(event == Some(Event::Broken));
        let patience = match self.delay {
            Some(Delay::Closing(_)) => BUSY_DOOR_TICKS,
            _ => STUCK_AFTER_TICKS,
        };
        if self.stalled_ticks > patience || self.refusals > MAX_REFUSALS {
            (self.leg, self.stalled_ticks, self.refusals, self.motion.resting) =
                (None, 0, 0, false);
            return Some(Event::Stuck);
        }
        event
    }

    /// Covers one tick's distance, over as many legs as that takes.
    fn stride(&mut self, traveller: &mut Traveller, pilot: &mut Pilot) -> Option<Event> {
        let mut route = traveller.route();
        if let Some(route) = &route {
            (self.speed, self.jostles) = (route.speed, 0);
        }
        let mut stride = Stride { distance: self.speed * TICK_SECONDS, vertical: true };
        for _ in 0..MAX_LEGS_PER_TICK {
            let mut from = self.motion.position;
            if let Some(leg) = &mut self.leg {
                let collider = Collider { body: &pilot.kind.body, pieces: &self.solids };
                if !leg.advance(&mut self.motion, collider, &mut stride) {
                    break;
                }
                // The far end of a link may have been built over meanwhile.
                (from, self.motion.footing, self.disturbed) = (leg.to, leg.to, leg.is_link());
                // Unless another leg follows at once, it stays on this one until it has landed.
                leg.runs_on = false;
                if self.motion.position.y <= from.y + EPSILON {
                    (self.leg, self.motion.resting) = (None, !self.disturbed);
                }
            }
            let route = route.as_deref_mut().filter(|_| !self.disturbed)?;
            match pilot.follow(from, route, &mut self.waited) {
                Plan::Walk(leg) => self.begin(leg, pilot),
                Plan::Wait(delay) => {
                    self.delay = Some(delay);
                    break;
                }
                Plan::End(event) => return Some(event),
            }
        }
        None
    }
}
