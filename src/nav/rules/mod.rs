//! The movement rules: where a body can stand, and where it can move from there.
//!
//! The tile builder and the physics both ask here, so a path that the search returns is one
//! that a creature can walk. `docs/movement.md` states the rules in words.

mod sea;

use smallvec::SmallVec;

use super::{Body, Kind, Piece};
use crate::world::{Aabb, Cell, EPSILON};

/// Costs are finer than seventieths of a block by this many bits, so that any block's cost is
/// met within 0.01%.
pub(crate) const FINE_BITS: u32 = 7;
/// The cost of one straight move. A diagonal one is 99/70 of it, within 0.006% of √2.
pub(crate) const COST_UNIT: u32 = 70 << FINE_BITS;
const DOOR_COST: u32 = 2 * COST_UNIT;
/// With more doors than this around one move, it is tried with none, one or all of them open.
const MAX_DOORS_COMBINED: usize = 6;

type Doors = SmallVec<[Cell; 2]>;

/// One body among the pieces around it.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    body: &'a Body,
    pieces: &'a [Piece],
    open: &'a [Cell],
    swims: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    pub(crate) feet: f64,
    /// What a move that ends here costs beyond its length.
    pub(crate) toll: u32,
    pub(crate) in_water: bool,
    /// Only deep water holds it up.
    pub(crate) afloat: bool,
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
pub(super) struct Top {
    pub(super) y: f64,
    pub(super) firm: bool,
    pub(super) floats: bool,
}

impl Move {
    pub(crate) fn landing(&self) -> f64 {
        self.halves[1].landing
    }
}

impl<'a> Rules<'a> {
    pub(crate) fn new(body: &'a Body, pieces: &'a [Piece]) -> Self {
        Self { body, pieces, open: &[], swims: body.swims }
    }

    pub(super) fn with_open<'b>(&'b self, open: &'b [Cell]) -> Rules<'b> {
        Rules { open, ..*self }
    }

    /// The pieces above and below a footprint, with each door in its state for this question.
    pub(super) fn column(&self, footprint: &Aabb) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| {
            piece.bounds.overlaps_footprint(footprint)
                && piece.door.is_none_or(|leaf| leaf.opened == self.open.contains(&leaf.door))
        })
    }

    pub(crate) fn is_clear(&self, space: &Aabb) -> bool {
        !self
            .column(space)
            .any(|piece| piece.blocks_the_way() && piece.bounds.overlaps_on(space, 1))
    }

    /// The pieces of one kind that the feet are in.
    fn at_feet(&self, bounds: &Aabb, kind: Kind) -> impl Iterator<Item = &Piece> {
        self.column(bounds)
            .filter(move |piece| piece.kind == kind && piece.holds_height(bounds.bottom()))
    }

    pub(super) fn feet_are_in(&self, bounds: &Aabb, kind: Kind) -> bool {
        self.at_feet(bounds, kind).next().is_some()
    }

    /// The closed doors in a space, if the body is one that opens them.
    pub(super) fn doors_in(&self, space: &Aabb) -> Doors {
        let mut doors = Doors::new();
        for piece in if self.body.opens_doors { self.pieces } else { &[] } {
            if let Some(leaf) = piece.door
                && !leaf.opened
                && piece.bounds.overlaps(space)
                && !doors.contains(&leaf.door)
            {
                doors.push(leaf.door);
            }
        }
        doors
    }

    /// The highest top at or below the feet of `bounds`.
    pub(super) fn top_below(&self, bounds: &Aabb) -> Top {
        let level = bounds.bottom() + EPSILON;
        let mut top = Top { y: f64::NEG_INFINITY, firm: false, floats: false };
        for piece in self.column(bounds) {
            let y = match piece.kind {
                Kind::Ladder if self.body.climbs && piece.bounds.bottom() <= level => {
                    piece.bounds.top().min(level.floor())
                }
                Kind::Ladder | Kind::Water => continue,
                _ => piece.bounds.top(),
            };
            if y > level || y < top.y - EPSILON {
                continue;
            } else if y > top.y + EPSILON {
                top = Top { y, firm: false, floats: false };
            }
            top.firm |= matches!(piece.kind, Kind::Floor | Kind::Ladder);
            top.floats |= piece.kind == Kind::Depths;
        }
        top
    }

    /// Where a body that is let go at `bounds` comes to rest, if it may rest there.
    fn landing(&self, bounds: &Aabb) -> Option<Top> {
        let top = self.top_below(bounds);
        let submerged = self.feet_are_in(&bounds.between(top.y, top.y), Kind::Depths);
        ((top.firm || top.floats && self.swims) && !submerged).then_some(top)
    }

    /// The height at which gravity and buoyancy leave a body, whether or not it may stand
    /// there, and whether it may. With nothing below, the height is minus infinity.
    pub(crate) fn rest(&self, position: [f64; 3]) -> (f64, bool) {
        let bounds = self.body.bounds(position);
        if self.body.lives_in_water() {
            return self.sea_rest(&bounds);
        }
        let surface =
            self.at_feet(&bounds, Kind::Depths).map(|piece| piece.bounds.top()).reduce(f64::max);
        let top = self.top_below(&bounds);
        surface.map_or((top.y, top.firm || top.floats), |y| (y, true))
    }

    /// The stance at a position, if there is one. Swimming stances count for every body,
    /// because one that cannot swim may still find itself in deep water.
    pub(crate) fn stance(&self, position: [f64; 3]) -> Option<Stance> {
        let bounds = self.body.bounds(position);
        let held = self.doors_in(&bounds);
        let rules = Rules { swims: true, ..self.with_open(&held) };
        let at_feet = |y: f64| (y - position[1]).abs() <= EPSILON;
        if !rules.is_clear(&bounds) {
            return None;
        } else if self.body.lives_in_water() {
            return rules.sea_stance(&bounds);
        }
        let top = rules.landing(&bounds).filter(|top| at_feet(top.y))?;
        let floors = rules
            .column(&bounds)
            .filter(|piece| piece.kind == Kind::Floor && at_feet(piece.bounds.top()));
        let floor = floors.map(|piece| piece.cost).max();
        let water = rules.at_feet(&bounds, Kind::Water).map(|piece| piece.cost).max();
        let toll = floor.unwrap_or(0) + water.unwrap_or(0);
        Some(Stance { feet: top.y, toll, in_water: water.is_some(), afloat: !top.firm })
    }

    /// The stances at one centre, from the bottom up.
    pub(crate) fn stances(&self, [x, z]: [f64; 2]) -> impl Iterator<Item = Stance> {
        let mut heights = SmallVec::<[f64; 8]>::new();
        for Piece { bounds, kind, .. } in self.column(&self.body.bounds([x, 0.0, z])) {
            match kind {
                Kind::Water if self.body.lives_in_water() => {
                    heights.extend((bounds.bottom() as i32..bounds.top() as i32).map(f64::from));
                }
                _ if self.body.lives_in_water() => {}
                Kind::Floor | Kind::Depths => heights.push(bounds.top()),
                Kind::Ladder if self.body.climbs => {
                    heights.extend((bounds.bottom() as i32..=bounds.top() as i32).map(f64::from));
                }
                _ => {}
            }
        }
        heights.sort_unstable_by(f64::total_cmp);
        heights.dedup_by(|a, b| *a - *b <= EPSILON);
        heights.into_iter().filter_map(move |y| self.stance([x, y, z]))
    }

    pub(super) fn half_move(&self, from: [f64; 3], [x, z]: [f64; 2]) -> Option<HalfMove> {
        let (body, y) = (self.body, from[1]);
        let start = body.bounds(from);
        let sweep = start.union(&body.bounds([x, y, z]));
        if body.lives_in_water() {
            return self.sea_half_move(&sweep);
        }
        let mut level = y;
        while !self.is_clear(&sweep.between(level, level + body.height)) {
            let highest = y + body.step_in(self.feet_are_in(&start, Kind::Water)) + EPSILON;
            let floors = self.column(&sweep).filter(|piece| piece.kind == Kind::Floor);
            let tops = floors.map(|piece| piece.bounds.top());
            level = tops.filter(|&top| top > level + EPSILON && top <= highest).reduce(f64::min)?;
        }
        if level > y && !self.is_clear(&start.between(y, level + body.height)) {
            return None;
        }
        let landing = self.landing(&body.bounds([x, level, z]))?.y;
        (level - landing <= body.fall + EPSILON).then_some(HalfMove { level, landing })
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

    /// The move straight up or down from one stance to another at the height `to`.
    pub(crate) fn climb(&self, from: [f64; 3], to: f64) -> Option<Move> {
        let (start, end) = (self.body.bounds(from), self.body.bounds([from[0], to, from[2]]));
        let on_ladder =
            || self.feet_are_in(&start, Kind::Ladder) || self.feet_are_in(&end, Kind::Ladder);
        let has_hold = || match self.body.lives_in_water() {
            true => self.sea_stance(&end).is_some(),
            false => self.body.climbs && on_ladder(),
        };
        if (from[1] - to).abs() > 1.0 + EPSILON || !has_hold() {
            return None;
        }
        let shaft = start.union(&end);
        let doors = self.doors_in(&shaft);
        let door_cost = (doors.len() - self.doors_in(&start).len()) as u32 * DOOR_COST;
        let halves =
            [HalfMove { level: from[1].max(to), landing: to }, HalfMove { level: to, landing: to }];
        self.with_open(&doors).is_clear(&shaft).then_some(Move { halves, doors, door_cost })
    }

    /// The cheapest move from a position to a stance, as a walker needs it.
    pub(crate) fn move_between(&self, from: [f64; 3], [x, y, z]: [f64; 3]) -> Option<Move> {
        let mut best = if from[0] == x && from[2] == z { self.climb(from, y) } else { None };
        self.moves(from, [x, z], |found| {
            let cheaper = best.as_ref().is_none_or(|best| found.door_cost < best.door_cost);
            if cheaper && (found.landing() - y).abs() <= EPSILON {
                best = Some(found);
            }
        });
        best
    }
}
