//! Gravity, buoyancy and box collision, for a body that is not following a move.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::entity::TICK_SECONDS;
use crate::nav::{Body, DIRECTIONS, Kind, Piece, Rules, gather};
use crate::world::{Blocks, EPSILON};

/// In blocks and seconds.
const GRAVITY: f64 = 24.0;
const TERMINAL_SPEED: f64 = 40.0;
const DRIFT_SPEED: f64 = 2.5;
/// How far a body slides to get off a top that it may not stand on.
const SLIDE_RANGE: f64 = 2.0;
const HARMLESS_DROP: f64 = 3.5;
const BURN_PER_SECOND: f64 = 6.0;

pub(in crate::entity) struct Motion {
    /// The middle of the feet.
    pub(in crate::entity) position: DVec3,
    pub(super) fall_speed: f64,
    /// It has come to rest, and needs no physics until something changes.
    pub(super) resting: bool,
    /// What holds it up may be in a chunk that is not loaded, so it stays where it is.
    pub(in crate::entity) awaits_chunk: bool,
    /// It last came to rest without touching water.
    pub(in crate::entity) is_dry: bool,
    /// Where it last stood.
    pub(super) footing: DVec3,
    dropped: f64,
}

/// What a tick of drifting did to the body.
#[derive(Default)]
pub(in crate::entity) struct Harm {
    pub(in crate::entity) fall: f64,
    pub(in crate::entity) burn: f64,
}

/// A body among the pieces around it.
#[derive(Clone, Copy)]
pub(super) struct Collider<'a> {
    pub(super) body: &'a Body,
    pub(super) pieces: &'a [Piece],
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
    pub(super) fn move_to_height(&mut self, collider: Collider, mut y: f64) -> bool {
        let (bounds, wanted) = (collider.body.bounds(self.position.into()), y);
        for piece in collider
            .pieces
            .iter()
            .filter(|piece| piece.is_solid_now() && piece.bounds.overlaps_footprint(&bounds))
        {
            if piece.bounds.top() <= bounds.bottom() + EPSILON {
                y = y.max(piece.bounds.top());
            } else if piece.bounds.bottom() >= bounds.top() - EPSILON {
                y = y.min((piece.bounds.bottom() - collider.body.height).max(self.position.y));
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
        collider: Collider,
        to: DVec2,
        distance: f64,
    ) -> Option<f64> {
        let from = self.position.xz();
        let length = from.distance(to);
        let end = if length <= distance { to } else { from.lerp(to, distance / length) };
        let (bounds, travel) = (collider.body.bounds(self.position.into()), end - from);
        let in_the_way = collider
            .pieces
            .iter()
            .filter(|piece| piece.is_solid_now() && piece.bounds.overlaps_on(&bounds, 1));
        let hits = in_the_way.filter_map(|piece| {
            let widened =
                piece.bounds.grown((collider.body.width - EPSILON) / 2.0).between(-1.0, 1.0);
            widened.entered_at([from.x, 0.0, from.y], [travel.x, 0.0, travel.y])
        });
        let hit = hits.reduce(f64::min).filter(|_| length > 0.0);
        // Stopping a hair short leaves the body free to move away again.
        let end =
            hit.map_or(end, |share| from + travel * (share - EPSILON / travel.length()).max(0.0));
        self.position = DVec3::new(end.x, self.position.y, end.y);
        hit.is_none().then_some((distance - length).max(0.0))
    }

    /// Falls for one tick, no lower than `floor`.
    pub(super) fn fall(&mut self, collider: Collider, floor: f64) {
        self.fall_speed = (self.fall_speed + GRAVITY * TICK_SECONDS).min(TERMINAL_SPEED);
        let y = self.position.y - self.fall_speed * TICK_SECONDS;
        if !self.move_to_height(collider, y.max(floor)) || y <= floor {
            self.fall_speed = 0.0;
        }
    }

    /// One tick of falling, floating or sliding toward rest.
    pub(super) fn drift(&mut self, body: &Body, blocks: &Blocks, pieces: &mut Vec<Piece>) -> Harm {
        let bounds = body.bounds(self.position.into());
        gather(
            blocks,
            body,
            &bounds.between(bounds.bottom() - TERMINAL_SPEED * TICK_SECONDS, bounds.top()),
            pieces,
        );
        self.awaits_chunk =
            pieces.iter().any(|it| it.bounds.top().is_infinite() && it.bounds.overlaps(&bounds));
        if self.awaits_chunk {
            self.resting = true;
            return Harm::default();
        }
        let burning =
            pieces.iter().any(|piece| piece.kind == Kind::Hazard && piece.bounds.overlaps(&bounds));
        let mut harm =
            Harm { fall: 0.0, burn: if burning { BURN_PER_SECOND * TICK_SECONDS } else { 0.0 } };
        pieces.retain(|piece| piece.kind != Kind::Hazard);

        let (collider, y) = (Collider { body, pieces }, self.position.y);
        let (rest, may_stand) = Rules::new(body, pieces).rest(self.position.into());
        if rest < y - EPSILON {
            self.fall(collider, rest);
            self.dropped += y - self.position.y;
            return harm;
        } else if rest > y + EPSILON
            && self.move_to_height(collider, rest.min(y + DRIFT_SPEED * TICK_SECONDS))
        {
            return harm;
        }
        let splashed =
            pieces.iter().any(|piece| piece.kind == Kind::Water && piece.bounds.overlaps(&bounds));
        self.is_dry = !splashed;
        let dropped = std::mem::take(&mut self.dropped);
        harm.fall = if splashed { 0.0 } else { (dropped - HARMLESS_DROP.max(body.fall)).max(0.0) };
        self.fall_speed = 0.0;
        if may_stand {
            self.footing = self.position;
        }
        self.resting = (may_stand || !self.slide(body, blocks, pieces)) && !burning;
        harm
    }

    /// Slides off a top that cannot be stood on: back to where it came from if that is near,
    /// so that landing on a fence is no way over it. Tells whether there is any way off.
    fn slide(&mut self, body: &Body, blocks: &Blocks, pieces: &mut Vec<Piece>) -> bool {
        let (here, bounds) = (self.position, body.bounds(self.position.into()));
        gather(
            blocks,
            body,
            &bounds.grown(SLIDE_RANGE).between(here.y - 2.0 * HARMLESS_DROP, bounds.top()),
            pieces,
        );
        let rules = Rules::new(body, pieces);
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
            self.move_toward(Collider { body, pieces }, to, DRIFT_SPEED * TICK_SECONDS).is_some()
        })
    }

    /// Frees a body that a block was put into: back to where it last stood, or else upward.
    /// Tells whether it had to.
    pub(super) fn dig_out(
        &mut self,
        body: &Body,
        blocks: &Blocks,
        pieces: &mut Vec<Piece>,
    ) -> bool {
        let mut highest_overlap = |position: DVec3| {
            let bounds = body.bounds(position.into());
            gather(blocks, body, &bounds, pieces);
            let overlapping = pieces
                .iter()
                .filter(|piece| piece.is_solid_now() && piece.bounds.overlaps(&bounds));
            overlapping
                .map(|piece| piece.bounds.top())
                .filter(|top| top.is_finite())
                .reduce(f64::max)
        };
        if highest_overlap(self.position).is_none() {
            return false;
        } else if self.footing.distance(self.position) <= SLIDE_RANGE
            && highest_overlap(self.footing).is_none()
        {
            self.position = self.footing;
        }
        while let Some(top) = highest_overlap(self.position) {
            self.position.y = top;
        }
        true
    }
}
