//! The movement rules in full, on collision boxes of any shape.
//!
//! The search and the physics both ask here, so a path that the search returns is one that a
//! creature can walk. This file has stances and the moves to a neighbouring centre; `vertical`,
//! `jump`, `sea` and `flight` add the others. `docs/movement.md` states the rules in words.

use std::ops::Range;

use smallvec::SmallVec;

use super::body::Body;
use super::collider::{Collider, ColliderKind};
use super::cost::DOOR_COST;
use super::stance::{Stance, is_jump};
use crate::world::{Aabb, Cell, EPSILON};

/// With more doors than this around one move, it is tried with none, one or all of them open.
const MAX_DOORS_COMBINED: usize = 6;

type Doors = SmallVec<[Cell; 2]>;

/// One body among the colliders around it.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub(in crate::nav) body: &'a Body,
    pub(super) colliders: &'a [Collider],
    open: &'a [Cell],
    swims: bool,
}

/// The body rises to `level`, crosses at that height, and drops to `landing`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfMove {
    pub(crate) level: f64,
    pub(crate) landing: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) halves: [HalfMove; 2],
    /// The closed doors that have to be open for it.
    pub(crate) doors: Doors,
    /// Leaves out the doors that the body already stands in, which it has paid for.
    pub(crate) door_cost: u32,
}

/// The highest top under a footprint.
pub(in crate::nav) struct Top {
    pub(in crate::nav) y: f64,
    pub(in crate::nav) firm: bool,
    pub(in crate::nav) floats: bool,
}

impl Move {
    /// A move that opens no door, and keeps to its level until it is over its end.
    pub(super) fn across(HalfMove { level, landing }: HalfMove) -> Self {
        let halves = [HalfMove { level, landing: level }, HalfMove { level, landing }];
        Self { halves, doors: Doors::new(), door_cost: 0 }
    }

    pub(crate) fn landing(&self) -> f64 {
        self.halves[1].landing
    }
}

impl<'a> Rules<'a> {
    pub(crate) fn new(body: &'a Body, colliders: &'a [Collider]) -> Self {
        Self { body, colliders, open: &[], swims: body.swims }
    }

    pub(in crate::nav) fn with_open<'b>(&'b self, open: &'b [Cell]) -> Rules<'b> {
        Rules { open, ..*self }
    }

    pub(super) fn among<'b>(&'b self, colliders: &'b [Collider]) -> Rules<'b> {
        Rules { colliders, ..*self }
    }

    /// The colliders above and below a footprint, with each door in its state for this question.
    pub(in crate::nav) fn column(&self, footprint: &Aabb) -> impl Iterator<Item = &Collider> {
        self.colliders.iter().filter(|collider| {
            collider.bounds.overlaps_footprint(footprint)
                && collider.door.is_none_or(|leaf| leaf.opened == self.open.contains(&leaf.door))
        })
    }

    pub(crate) fn is_clear(&self, space: &Aabb) -> bool {
        !self
            .column(space)
            .any(|collider| collider.blocks_the_way() && collider.bounds.overlaps_on(space, 1))
    }

    /// The colliders of one kind that the feet are in.
    pub(super) fn at_feet(
        &self,
        bounds: &Aabb,
        kind: ColliderKind,
    ) -> impl Iterator<Item = &Collider> {
        self.column(bounds)
            .filter(move |collider| collider.kind == kind && collider.holds_height(bounds.bottom()))
    }

    pub(in crate::nav) fn feet_are_in(&self, bounds: &Aabb, kind: ColliderKind) -> bool {
        self.at_feet(bounds, kind).next().is_some()
    }

    /// The closed doors in a space, if the body is one that opens them.
    pub(in crate::nav) fn doors_in(&self, space: &Aabb) -> Doors {
        let mut doors = Doors::new();
        let opens_doors = self.body.opens_doors && !self.body.flies;
        for collider in if opens_doors { self.colliders } else { &[] } {
            if let Some(leaf) = collider.door
                && !leaf.opened
                && collider.bounds.overlaps(space)
                && !doors.contains(&leaf.door)
            {
                doors.push(leaf.door);
            }
        }
        doors
    }

    /// The highest top at or below the feet of `bounds`.
    pub(in crate::nav) fn top_below(&self, bounds: &Aabb) -> Top {
        let level = bounds.bottom() + EPSILON;
        let mut top = Top { y: f64::NEG_INFINITY, firm: false, floats: false };
        for collider in self.column(bounds) {
            let y = match collider.kind {
                ColliderKind::Ladder if self.body.climbs && collider.bounds.bottom() <= level => {
                    collider.bounds.top().min(level.floor())
                }
                ColliderKind::Water if self.body.swims_up && collider.bounds.bottom() <= level => {
                    (collider.bounds.top() - 1.0).min(level.floor())
                }
                ColliderKind::Ladder | ColliderKind::Water | ColliderKind::Hindrance => continue,
                _ => collider.bounds.top(),
            };
            if y > level || y < top.y - EPSILON {
                continue;
            } else if y > top.y + EPSILON {
                top = Top { y, firm: false, floats: false };
            }
            top.firm |= matches!(
                collider.kind,
                ColliderKind::Floor | ColliderKind::Ladder | ColliderKind::Platform
            );
            top.floats |= matches!(collider.kind, ColliderKind::Depths | ColliderKind::Water);
        }
        top
    }

    /// Where a body that is let go at `bounds` comes to rest, if it may rest there.
    fn landing(&self, bounds: &Aabb) -> Option<Top> {
        let top = self.top_below(bounds);
        let submerged = self.feet_are_in(&bounds.between(top.y, top.y), ColliderKind::Depths);
        let is_held_by_water = top.floats && self.body.swims_up;
        (is_held_by_water || (top.firm || top.floats && self.swims) && !submerged).then_some(top)
    }

    /// The end of a half-move or a jump that has got to `bounds`, if the body may drop that far.
    pub(super) fn come_down(&self, bounds: &Aabb) -> Option<HalfMove> {
        let (top, level) = (self.landing(bounds)?, bounds.bottom());
        let greatest = if top.firm { self.body.fall } else { self.body.dive() };
        (level - top.y <= greatest + EPSILON).then_some(HalfMove { level, landing: top.y })
    }

    /// The height at which gravity and buoyancy leave a body, whether or not it may stand
    /// there, and whether it may. With nothing below, the height is minus infinity.
    pub(crate) fn rest(&self, position: [f64; 3]) -> (f64, bool) {
        let bounds = self.body.bounds(position);
        if self.body.lives_in_water() {
            return self.sea_rest(&bounds);
        }
        let surface = self
            .at_feet(&bounds, ColliderKind::Depths)
            .map(|collider| collider.bounds.top())
            .reduce(f64::max);
        let top = self.top_below(&bounds);
        let surface = surface.filter(|_| !(top.floats && self.body.swims_up));
        surface.map_or((top.y, top.firm || top.floats), |y| (y, true))
    }

    /// The stance at a position, if there is one. Swimming stances count for every body,
    /// because one that cannot swim may still find itself in deep water.
    pub(crate) fn stance(&self, position: [f64; 3]) -> Option<Stance> {
        let bounds = self.body.bounds(position);
        if self.body.flies {
            return self.flight_stance(position);
        }
        let held = self.doors_in(&bounds);
        let rules = Rules { swims: true, ..self.with_open(&held) };
        let at_feet = |y: f64| (y - position[1]).abs() <= EPSILON;
        if !rules.is_clear(&bounds) {
            return None;
        } else if self.body.lives_in_water() {
            return rules.sea_stance(&bounds);
        }
        let top = rules.landing(&bounds).filter(|top| at_feet(top.y))?;
        let floors = rules.column(&bounds).filter(|collider| {
            collider.kind == ColliderKind::Floor && at_feet(collider.bounds.top())
        });
        let floor = floors.map(|collider| collider.cost).max();
        let water = rules.water_cost(&bounds);
        let penalty = floor.unwrap_or(0) + water.unwrap_or(0).max(rules.hindrance(&bounds));
        let anchor = self.body.anchor(position);
        Some(Stance { anchor, feet: top.y, penalty, in_water: water.is_some(), afloat: !top.firm })
    }

    /// The greatest cost of the water at the feet, if there is any.
    pub(super) fn water_cost(&self, bounds: &Aabb) -> Option<u32> {
        self.at_feet(bounds, ColliderKind::Water).map(|collider| collider.cost).max()
    }

    /// The greatest cost of the blocks without boxes that a body is in.
    pub(super) fn hindrance(&self, bounds: &Aabb) -> u32 {
        let hinders = |collider: &&Collider| {
            collider.kind == ColliderKind::Hindrance && collider.bounds.overlaps(bounds)
        };
        self.colliders.iter().filter(hinders).map(|collider| collider.cost).max().unwrap_or(0)
    }

    /// The stances at one centre, from the bottom up.
    pub(crate) fn stances(&self, centre: [f64; 2]) -> impl Iterator<Item = Stance> {
        self.stances_within(centre, f64::MIN..f64::MAX)
    }

    /// Those whose feet lie in a range.
    pub(super) fn stances_within(
        &self,
        [x, z]: [f64; 2],
        feet: Range<f64>,
    ) -> impl Iterator<Item = Stance> {
        let mut heights = SmallVec::<[f64; 8]>::new();
        for Collider { bounds, kind, .. } in self.column(&self.body.bounds([x, 0.0, z])) {
            match kind {
                ColliderKind::Water if self.body.lives_in_water() || self.body.swims_up => {
                    heights.extend((bounds.bottom() as i32..bounds.top() as i32).map(f64::from));
                }
                _ if self.body.lives_in_water() => {}
                ColliderKind::Floor | ColliderKind::Depths | ColliderKind::Platform => {
                    heights.push(bounds.top())
                }
                ColliderKind::Ladder if self.body.climbs => {
                    heights.extend((bounds.bottom() as i32..=bounds.top() as i32).map(f64::from));
                }
                _ => {}
            }
        }
        heights.retain(|y| feet.contains(&(*y + EPSILON)));
        heights.sort_unstable_by(f64::total_cmp);
        heights.dedup_by(|a, b| *a - *b <= EPSILON);
        heights.into_iter().filter_map(move |y| self.stance([x, y, z]))
    }

    pub(in crate::nav) fn half_move(&self, from: [f64; 3], [x, z]: [f64; 2]) -> Option<HalfMove> {
        let body = self.body;
        if body.lives_in_water() {
            return self.sea_half_move(&body.bounds(from).union(&body.bounds([x, from[1], z])));
        }
        self.come_down(&body.bounds([x, self.level(from, [x, z])?, z]))
    }

    /// The height at which a half-move crosses, if the body gets through and has room to rise.
    pub(super) fn level(&self, from: [f64; 3], [x, z]: [f64; 2]) -> Option<f64> {
        let (body, y) = (self.body, from[1]);
        let start = body.bounds(from);
        let sweep = start.union(&body.bounds([x, y, z]));
        let mut level = y;
        while !self.is_clear(&sweep.between(level, level + body.height)) {
            let highest = y + body.step_in(self.feet_are_in(&start, ColliderKind::Water)) + EPSILON;
            let floors =
                self.column(&sweep).filter(|collider| collider.kind == ColliderKind::Floor);
            let tops = floors.map(|collider| collider.bounds.top());
            level = tops.filter(|&top| top > level + EPSILON && top <= highest).reduce(f64::min)?;
        }
        (level == y || self.is_clear(&start.between(y, level + body.height))).then_some(level)
    }

    fn both_halves(&self, from: [f64; 3], to: [f64; 2]) -> Option<[HalfMove; 2]> {
        let middle = [from[0].midpoint(to[0]), from[2].midpoint(to[1])];
        let first = self.half_move(from, middle)?;
        Some([first, self.half_move([middle[0], first.landing, middle[1]], to)?])
    }

    /// Visits the moves from a position to a centre. A door opener may have several: over a
    /// closed trapdoor, say, and down through the open one.
    pub(crate) fn moves(&self, from: [f64; 3], to: [f64; 2], mut visit: impl FnMut(Move)) {
        let start = self.body.bounds(from);
        let stranded = !self.swims && {
            let top = self.top_below(&start);
            top.floats && !top.firm
        };
        let rules = Rules { swims: self.swims || stranded, ..*self };
        let held = self.doors_in(&start);
        let mut attempt = |extra: &[Cell]| {
            let doors: Doors = held.iter().chain(extra).copied().collect();
            if let Some(halves) = rules.with_open(&doors).both_halves(from, to) {
                visit(Move { halves, doors, door_cost: extra.len() as u32 * DOOR_COST });
            }
        };
        attempt(&[]);

        let mut near = self.doors_in(&self.body.reach(from, to));
        near.retain(|door| !held.contains(door));
        if near.len() > MAX_DOORS_COMBINED {
            near.chunks(1).chain([&near[..]]).for_each(attempt);
        } else {
            for choice in 1..1_u32 << near.len() {
                let chosen = near.iter().enumerate().filter(|(i, _)| choice >> i & 1 == 1);
                attempt(&chosen.map(|(_, door)| *door).collect::<Doors>());
            }
        }
    }

    /// The cheapest move or jump from a position to a stance, as a walker needs it.
    pub(crate) fn move_between(&self, from: [f64; 3], [x, y, z]: [f64; 3]) -> Option<Move> {
        let ends_there = |landing: f64| (landing - y).abs() <= EPSILON;
        if self.body.flies {
            return self.flight(from, [x, y, z]);
        } else if self.body.jump > 0 && is_jump(from, [x, y, z]) {
            return self.jump(from, [x, z]).filter(|it| ends_there(it.landing)).map(Move::across);
        }
        let mut best = if from[0] == x && from[2] == z { self.climb(from, y) } else { None };
        self.moves(from, [x, z], |found| {
            let cheaper = best.as_ref().is_none_or(|best| found.door_cost < best.door_cost);
            if cheaper && ends_there(found.landing()) {
                best = Some(found);
            }
        });
        best
    }
}
