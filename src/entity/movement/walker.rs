//! Takes a body along a path, a move at a time.
//!
//! Each move is put to the rules again, on the live blocks, before it is walked, and a move
//! once begun is finished. So a creature only ever goes where a move leads.

use glam::DVec3;

use super::avoidance::{Avoidance, NextAction, WaitTicks};
use super::leg::{Leg, MoveBudget};
use super::physics::{Damage, Motion, Surroundings};
use super::reservations::{Footprint, Intent};
use super::{Delay, MovementContext};
use crate::entity::navigation::{Navigator, RouteEvent, overland_body};
use crate::entity::{CreatureType, EntityKey, TICK_SECONDS, TICKS_PER_SECOND};
use crate::nav::{Body, Collider};
use crate::util::prefetch_whole;
use crate::world::Aabb;

const STUCK_AFTER_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// How long a walker waits for a door to close, which happens only when the last of a crowd is
/// through.
const BUSY_DOOR_TICKS: u32 = 30 * TICKS_PER_SECOND;
/// A walker is stuck after this many paths in a row whose first move the live blocks refuse.
const MAX_REFUSALS: u8 = 4;
const MAX_LEGS_PER_TICK: usize = 4;
/// In blocks a second.
const PUSHED_SPEED: f64 = 2.5;
/// After this many tries to get cells of its own, a body accepts sharing them, as in an overfull
/// pen.
const MAX_JOSTLES: u8 = 40;
const JOSTLE_CHANCE: f64 = 0.25;

pub(crate) struct Walker {
    pub(crate) motion: Motion,
    leg: Option<Leg>,
    /// What the body could touch on this leg.
    solids: Vec<Collider>,
    /// In blocks a second.
    speed: f64,
    /// A block near it has changed.
    disturbed: bool,
    /// It shares its cells with another body, and is still trying to get its own.
    crowded: bool,
    /// It has released the cells that this leg began in.
    vacated: bool,
    /// It is a stranded fish, which moves by the rules for land until it is back in the water.
    is_overland: bool,
    delay: Option<Delay>,
    waited: WaitTicks,
    /// The ticks for which it has stood, other than behind others.
    stalled_ticks: u32,
    refusals: u8,
    jostles: u8,
}

impl Walker {
    pub(crate) fn at(position: DVec3) -> Self {
        Self {
            motion: Motion::at(position),
            leg: None,
            solids: Vec::new(),
            speed: 0.0,
            disturbed: true,
            crowded: false,
            vacated: true,
            is_overland: false,
            delay: None,
            waited: WaitTicks::default(),
            stalled_ticks: 0,
            refusals: 0,
            jostles: 0,
        }
    }

    /// It stays there, even in the air, until it is disturbed.
    pub(crate) fn held_at(position: DVec3) -> Self {
        let mut walker = Self { disturbed: false, ..Self::at(position) };
        walker.motion.resting = true;
        walker
    }

    pub(crate) fn disturb(&mut self) {
        (self.disturbed, self.motion.resting) = (true, false);
    }

    pub(crate) fn position(&self) -> DVec3 {
        let position = self.motion.position;
        self.leg.as_ref().map_or(position, |leg| leg.leaning(position))
    }

    /// Where its next path has to begin. `None` while it is falling, sliding or on a link.
    pub(crate) fn next_stop(&self) -> Option<DVec3> {
        match &self.leg {
            Some(leg) => leg.ends_on_a_stance().then_some(leg.to),
            None => self.motion.resting.then_some(self.motion.position),
        }
    }

    pub(crate) fn is_on_a_link(&self) -> bool {
        self.leg.as_ref().is_some_and(Leg::is_link)
    }

    /// Where the jump that it is making ends.
    pub(crate) fn jump_end(&self) -> Option<DVec3> {
        self.leg.as_ref().filter(|leg| leg.is_jump()).map(|leg| leg.to)
    }

    /// Where it is, or where the move that it is making began.
    pub(crate) fn last_stop(&self) -> DVec3 {
        self.leg.as_ref().map_or(self.motion.position, |leg| leg.from)
    }

    pub(crate) fn prefetch(&self) {
        if self.leg.as_ref().is_some_and(Leg::is_uneven) {
            prefetch_whole(&self.solids[..]);
        }
    }

    pub(crate) fn delay(&self) -> Option<Delay> {
        self.delay
    }

    /// Without a route, it needs no tick until something happens to it.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.leg.is_none() && self.motion.resting && !self.crowded
    }

    /// The space that it takes up or is about to.
    pub(crate) fn claim(&self, body: &Body) -> Aabb {
        let bounds = body.bounds(self.motion.position.into());
        let on_foot = self.leg.as_ref().filter(|leg| !leg.is_link());
        on_foot.map_or(bounds, |leg| leg.bounds(body).union(&bounds))
    }

    pub(crate) fn tick(
        &mut self,
        key: EntityKey,
        kind: &CreatureType,
        navigator: &mut Navigator,
        context: &mut MovementContext,
    ) -> (Option<RouteEvent>, Damage) {
        if self.is_overland != navigator.is_overland() {
            self.is_overland = !self.is_overland;
            self.disturb();
        }
        let body = if self.is_overland { &overland_body(kind.body) } else { &kind.body };
        if std::mem::take(&mut self.disturbed) && !self.survives_change([body, &kind.body], context)
        {
            self.leg = None;
            return (Some(RouteEvent::Broken), Damage::default());
        }
        let mut avoidance = Avoidance { key, body, layers: &kind.layers, context };
        let (mut event, mut damage) = (None, Damage::default());
        (self.delay, self.crowded) = (None, false);
        if self.leg.is_none() && !self.motion.resting && kind.is_weightless() {
            self.motion.resting = true;
        } else if self.leg.is_none() && !self.motion.resting {
            damage = self.settle(&mut avoidance);
        } else if self.leg.is_some() || navigator.route().is_some() {
            event = self.walk(navigator, &mut avoidance);
        }
        if !self.vacated
            && self.leg.as_ref().is_none_or(|leg| leg.is_half_done(self.motion.position))
        {
            avoidance.context.reservations.vacate(key);
            self.vacated = true;
        }
        if self.leg.is_none() {
            let stays = self.motion.resting && !navigator.is_underway();
            let intent = match self.delay {
                Some(Delay::Behind(other)) => Intent::Follows(other),
                _ if stays => Intent::Stays,
                _ => Intent::Pauses,
            };
            avoidance.context.reservations.declare(key, intent);
            if stays {
                self.give_way(&mut avoidance);
            }
        }
        (event, damage)
    }

    /// Checks the current leg after a block has changed nearby. False if it cannot be finished.
    ///
    /// A fish that goes overland is still freed as its `own` body, into the water beside it.
    fn survives_change(&mut self, [body, own]: [&Body; 2], context: &mut MovementContext) -> bool {
        if self.is_on_a_link() {
            return true;
        } else if self.motion.dig_out(own, context.blocks, context.colliders) {
            return false;
        }
        let Some(leg) = &mut self.leg else { return true };
        let found =
            context.move_between(body, leg.from, leg.to).filter(|found| found.doors.is_empty());
        let (halves, position) = (found.map(|found| found.halves), self.motion.position);
        if leg.is_jump() {
            return leg.revise_jump(halves, body, position, context);
        }
        let Some(halves) = halves else { return false };
        leg.revise(halves, body, context);
        if leg.line_end().is_some_and(|end| !context.straighten(body, leg, position, end)) {
            return false;
        }
        leg.survey(body, position, context, &mut self.solids);
        true
    }

    /// One tick of falling, floating or hovering. A body that comes to rest reserves its cells.
    fn settle(&mut self, Avoidance { key, body, context, .. }: &mut Avoidance) -> Damage {
        let damage = self.motion.drift(body, context.blocks, context.colliders);
        if self.motion.resting {
            context.reservations.hold(
                *key,
                Footprint::at(body, self.motion.position),
                Intent::Pauses,
            );
            context.reservations.vacate(*key);
        }
        damage
    }

    /// Steps aside for a walker, or away from another who has come to stay on its footprint.
    fn give_way(&mut self, avoidance: &mut Avoidance) {
        let from = self.motion.position;
        let MovementContext { reservations, random, .. } = &mut *avoidance.context;
        let (keep_free, squeezer) = reservations.take_pushes(avoidance.key);
        let newcomer = reservations.newcomer(avoidance.key);
        self.crowded = newcomer.is_some() && self.jostles < MAX_JOSTLES;
        let jostles = self.crowded
            && newcomer.is_some_and(|(other, _)| reservations.intent(other) == Intent::Stays)
            && random.chance(JOSTLE_CHANCE);
        self.jostles += u8::from(jostles);
        // How many others may be on the stance that it steps to. In the middle of a pile no stance
        // is free, so a jostle also accepts one that is no fuller than its own.
        let max_others: &[usize] = match keep_free {
            _ if jostles => &[0, newcomer.map_or(0, |(_, sharers)| sharers)],
            Some(_) => &[0],
            None => &[],
        };
        let aside = max_others.iter().find_map(|&most| avoidance.make_way(from, keep_free, most));
        if let Some(leg) = aside.or_else(|| avoidance.change_places(from, squeezer?)) {
            self.speed = PUSHED_SPEED;
            self.begin(leg, avoidance);
            avoidance.context.reservations.declare(avoidance.key, Intent::Pauses);
        }
    }

    fn begin(&mut self, mut leg: Leg, Avoidance { key, body, context, .. }: &mut Avoidance) {
        context.reservations.hold(*key, Footprint::at(body, leg.to), Intent::Moves);
        leg.survey(body, self.motion.position, context, &mut self.solids);
        self.leg = Some(leg);
        self.waited = WaitTicks::default();
        self.refusals = 0;
        (self.motion.resting, self.vacated) = (false, false);
    }

    fn walk(&mut self, navigator: &mut Navigator, avoidance: &mut Avoidance) -> Option<RouteEvent> {
        let before = self.motion.position;
        let event = self.stride(navigator, avoidance);
        let stands = self.motion.position == before && event.is_none();
        let queues = matches!(self.delay, Some(Delay::Behind(_)));
        self.stalled_ticks = if stands && !queues { self.stalled_ticks + 1 } else { 0 };
        self.refusals += u8::from(event == Some(RouteEvent::Broken));
        let patience = match self.delay {
            Some(Delay::Closing(_)) => BUSY_DOOR_TICKS,
            _ => STUCK_AFTER_TICKS,
        };
        if self.stalled_ticks > patience || self.refusals > MAX_REFUSALS {
            self.leg = None;
            self.motion.resting = false;
            (self.stalled_ticks, self.refusals) = (0, 0);
            return Some(RouteEvent::Stuck);
        }
        event
    }

    /// Covers one tick's distance, over as many legs as that takes.
    fn stride(
        &mut self,
        navigator: &mut Navigator,
        avoidance: &mut Avoidance,
    ) -> Option<RouteEvent> {
        let mut route = navigator.route();
        if let Some(route) = &route {
            (self.speed, self.jostles) = (route.speed, 0);
        }
        let mut budget = MoveBudget { distance: self.speed * TICK_SECONDS, vertical: true };
        for _ in 0..MAX_LEGS_PER_TICK {
            let mut from = self.motion.position;
            if let Some(leg) = &mut self.leg {
                let surroundings = Surroundings { body: avoidance.body, colliders: &self.solids };
                if !leg.advance(&mut self.motion, surroundings, &mut budget) {
                    break;
                }
                self.disturbed = !leg.ends_on_a_stance();
                self.motion.footing = leg.to;
                from = leg.to;
                if leg.finish(self.motion.position) {
                    (self.leg, self.motion.resting) = (None, !self.disturbed);
                }
            }
            let route = route.as_deref_mut().filter(|_| !self.disturbed)?;
            match avoidance.follow(from, self.motion.position, route, &mut self.waited) {
                NextAction::Walk(leg) => self.begin(leg, avoidance),
                NextAction::Wait(delay) => {
                    self.delay = Some(delay);
                    break;
                }
                NextAction::Settle => break,
                NextAction::End(event) => return Some(event),
            }
        }
        None
    }
}
