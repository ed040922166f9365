//! Gravity, buoyancy and box collision, for a body that is not following a move.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::hover::nearest_stance;
use crate::entity::TICK_SECONDS;
use crate::nav::{Body, Collider, ColliderKind, DIRECTIONS, Rules, gather};
use crate::world::{Blocks, EPSILON};

/// In blocks and seconds.
const GRAVITY: f64 = 24.0;
const TERMINAL_SPEED: f64 = 40.0;
const DRIFT_SPEED: f64 = 2.5;
/// How far a body slides to get off a top that it may not stand on.
const SLIDE_RANGE: f64 = 2.0;
const HARMLESS_DROP: f64 = 3.5;
const BURN_PER_SECOND: f64 = 6.0;

pub(crate) struct Motion {
    /// The middle of the feet.
    pub(crate) position: DVec3,
    pub(super) fall_speed: f64,
    /// It has come to rest, and needs no physics until something changes.
    pub(super) resting: bool,
    /// What holds it up may be in a chunk that is not loaded, so it stays where it is.
    pub(crate) awaits_chunk: bool,
    /// It last came to rest without touching water.
    pub(crate) is_dry: bool,
    /// Where it last stood.
    pub(super) footing: DVec3,
    /// How far it has fallen since it last stood, in blocks.
    dropped: f64,
}

/// What a tick of drifting did to the body.
#[derive(Default)]
pub(crate) struct Damage {
    pub(crate) fall: f64,
    pub(crate) burn: f64,
}

/// A body, and the boxes near it that it can collide with.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub(super) body: &'a Body,
    pub(super) colliders: &'a [Collider],
}

impl Motion {
    pub(super) fn at(position: DVec3) -> Self {
        Self {
            position,
            fall_speed: 0.0,
            resting: false,
            awaits_chunk: false,
            is_dry: false,
            footing: position,
            dropped: 0.0,
        }
    }

    /// Moves up or down as far as the boxes allow, and tells whether that was all the way.
    pub(super) fn move_to_height(&mut self, surroundings: Surroundings, mut y: f64) -> bool {
        let (bounds, wanted) = (surroundings.body.bounds(self.position.into()), y);
        for collider in surroundings.colliders.iter().filter(|collider| {
            collider.is_solid_now() && collider.bounds.overlaps_footprint(&bounds)
        }) {
            if collider.bounds.top() <= bounds.bottom() + EPSILON {
                y = y.max(collider.bounds.top());
            } else if collider.bounds.bottom() >= bounds.top() - EPSILON {
                y = y.min(
                    (collider.bounds.bottom() - surroundings.body.height).max(self.position.y),
                );
            }
        }
        let arrived = (y - wanted).abs() <= EPSILON;
        self.position.y = if arrived { wanted } else { y };
        arrived
    }

    /// Moves in a straight line, by at most `distance`, until a box is in the way. Returns the
    /// distance that is left over, or `None` after a collision.
    pub(super) fn move_toward(
        &mut self,
        surroundings: Surroundings,
        to: DVec2,
        distance: f64,
    ) -> Option<f64> {
        let from = self.position.xz();
        let length = from.distance(to);
        let end = if length <= distance { to } else { from.lerp(to, distance / length) };
        let (bounds, travel) = (surroundings.body.bounds(self.position.into()), end - from);
        let in_the_way = surroundings
            .colliders
            .iter()
            .filter(|collider| collider.is_solid_now() && collider.bounds.overlaps_on(&bounds, 1));
        let hits = in_the_way.filter_map(|collider| {
            let widened =
                collider.bounds.grown((surroundings.body.width - EPSILON) / 2.0).between(-1.0, 1.0);
            widened.entered_at([from.x, 0.0, from.y], [travel.x, 0.0, travel.y])
        });
        let hit = hits.reduce(f64::min).filter(|_| length > 0.0);
        // Stop just short of the box, or the next move would start inside it and be blocked.
        let short_of = |share: f64| (share - EPSILON / travel.length()).max(0.0);
        let end = hit.map_or(end, |share| from + travel * short_of(share));
        self.position = DVec3::new(end.x, self.position.y, end.y);
        hit.is_none().then_some((distance - length).max(0.0))
    }

    /// Falls for one tick, no lower than `floor`.
    pub(super) fn fall(&mut self, surroundings: Surroundings, floor: f64) {
        self.fall_speed = (self.fall_speed + GRAVITY * TICK_SECONDS).min(TERMINAL_SPEED);
        let y = self.position.y - self.fall_speed * TICK_SECONDS;
        if !self.move_to_height(surroundings, y.max(floor)) || y <= floor {
            self.fall_speed = 0.0;
        }
    }

    /// One tick of falling, floating, hovering or sliding toward rest.
    pub(super) fn drift(
        &mut self,
        body: &Body,
        blocks: &Blocks,
        colliders: &mut Vec<Collider>,
    ) -> Damage {
        let bounds = body.bounds(self.position.into());
        let stance = self.stance_to_hover_at(body, blocks, colliders);
        gather(
            blocks,
            body,
            &bounds.between(bounds.bottom() - TERMINAL_SPEED * TICK_SECONDS, bounds.top()),
            colliders,
        );
        self.awaits_chunk =
            colliders.iter().any(|it| it.bounds.top().is_infinite() && it.bounds.overlaps(&bounds));
        if self.awaits_chunk {
            self.resting = true;
            return Damage::default();
        }
        let burning = colliders.iter().any(|collider| {
            collider.kind == ColliderKind::Hazard && collider.bounds.overlaps(&bounds)
        });
        let mut damage =
            Damage { fall: 0.0, burn: if burning { BURN_PER_SECOND * TICK_SECONDS } else { 0.0 } };
        colliders.retain(|collider| collider.kind != ColliderKind::Hazard);
        let is_wet = colliders.iter().any(|collider| {
            collider.kind == ColliderKind::Water && collider.bounds.overlaps(&bounds)
        });
        if let Some(stance) = stance.filter(|_| body.flies || is_wet) {
            self.hover_toward(stance);
            self.is_dry = !is_wet;
            return damage;
        }

        let (surroundings, y) = (Surroundings { body, colliders }, self.position.y);
        let (rest, may_stand) = Rules::new(body, colliders).rest(self.position.into());
        if rest < y - EPSILON {
            self.fall(surroundings, rest);
            self.dropped += y - self.position.y;
            return damage;
        } else if rest > y + EPSILON
            && self.move_to_height(surroundings, rest.min(y + DRIFT_SPEED * TICK_SECONDS))
        {
            return damage;
        }
        self.is_dry = !is_wet;
        let dropped = std::mem::take(&mut self.dropped);
        let safe_drop = HARMLESS_DROP.max(body.fall);
        damage.fall = if is_wet { 0.0 } else { (dropped - safe_drop).max(0.0) };
        self.fall_speed = 0.0;
        if may_stand {
            self.footing = self.position;
        }
        self.resting = (may_stand || !self.slide(body, blocks, colliders)) && !burning;
        damage
    }

    /// Only a flier or a fish has one.
    fn stance_to_hover_at(
        &self,
        body: &Body,
        blocks: &Blocks,
        colliders: &mut Vec<Collider>,
    ) -> Option<DVec3> {
        let hovers = body.flies || body.lives_in_water();
        hovers.then(|| nearest_stance(body, self.position, blocks, colliders))?
    }

    fn hover_toward(&mut self, stance: DVec3) {
        self.position = self.position.move_towards(stance, DRIFT_SPEED * TICK_SECONDS);
        (self.fall_speed, self.dropped) = (0.0, 0.0);
        self.resting = self.position == stance;
        if self.resting {
            self.footing = stance;
        }
    }

    /// Slides off a top that cannot be stood on: back to where it came from if that is near,
    /// so that landing on a fence is no way over it. Tells whether there is any way off.
    fn slide(&mut self, body: &Body, blocks: &Blocks, colliders: &mut Vec<Collider>) -> bool {
        let (here, bounds) = (self.position, body.bounds(self.position.into()));
        gather(
            blocks,
            body,
            &bounds.grown(SLIDE_RANGE).between(here.y - 2.0 * HARMLESS_DROP, bounds.top()),
            colliders,
        );
        let rules = Rules::new(body, colliders);
        let back = Some(self.footing.xz()).filter(|back| back.distance(here.xz()) <= SLIDE_RANGE);
        let around = (1..=8).flat_map(|ring| {
            DIRECTIONS.map(|[x, z]| {
                here.xz() + DVec2::new(x.into(), z.into()) * SLIDE_RANGE * f64::from(ring) / 8.0
            })
        });
        let way_off = back.into_iter().chain(around).find(|to| {
            let there = [to.x, here.y, to.y];
            rules.is_clear(&bounds.union(&body.bounds(there))) && rules.rest(there).1
        });
        way_off.is_some_and(|to| {
            self.move_toward(Surroundings { body, colliders }, to, DRIFT_SPEED * TICK_SECONDS)
                .is_some()
        })
    }

    /// Frees a body that a block was put into: back to where it last stood, or a flier or a fish
    /// to a stance beside it, or else upward. Tells whether it had to.
    pub(super) fn dig_out(
        &mut self,
        body: &Body,
        blocks: &Blocks,
        colliders: &mut Vec<Collider>,
    ) -> bool {
        let highest_overlap = |position: DVec3, colliders: &mut Vec<Collider>| {
            let bounds = body.bounds(position.into());
            gather(blocks, body, &bounds, colliders);
            let overlapping = colliders
                .iter()
                .filter(|collider| collider.is_solid_now() && collider.bounds.overlaps(&bounds));
            overlapping
                .map(|collider| collider.bounds.top())
                .filter(|top| top.is_finite())
                .reduce(f64::max)
        };
        if highest_overlap(self.position, colliders).is_none() {
            return false;
        } else if self.footing.distance(self.position) <= SLIDE_RANGE
            && highest_overlap(self.footing, colliders).is_none()
        {
            self.position = self.footing;
        } else if let Some(stance) = self.stance_to_hover_at(body, blocks, colliders) {
            self.position = stance;
        }
        while let Some(top) = highest_overlap(self.position, colliders) {
            self.position.y = top;
        }
        true
    }
}
