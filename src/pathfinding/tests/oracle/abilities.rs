//! The oracle's jumps, preferences and straight lines.

use super::{EPS, Oracle, Point, PricedMove, Rect, floor};
use crate::world::{Cell, CreatureKind};

const STRAIGHT: [[f64; 2]; 4] = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];

impl Oracle<'_> {
    fn has_floor(&self, rect: Rect, y: f64) -> bool {
        self.solids(rect).iter().any(|solid| solid.steppable && solid.top == y)
    }

    /// Whether something other than water bears the body at a height.
    pub(super) fn is_firm(&self, rect: Rect, y: f64) -> bool {
        let has_ladder = self.on_ladder(rect, floor(y)) || self.on_ladder(rect, floor(y) - 1);
        self.has_floor(rect, y) || y.fract() == 0.0 && has_ladder
    }

    pub(super) fn jumps(&self, from: Point) -> Vec<PricedMove> {
        let mut jumps = Vec::new();
        for [dx, dz] in STRAIGHT {
            for length in (2..=self.body.jump() + 1).map(f64::from) {
                let to = self.jump(from, from[0] + dx * length, from[2] + dz * length);
                jumps.extend(to.map(|to| (to, length, 2.0 + self.penalty(to))));
            }
        }
        jumps
    }

    fn jump(&self, from: Point, qx: f64, qz: f64) -> Option<Point> {
        let (p, y, height) = (self.footprint(from[0], from[2]), from[1], self.body.height + 0.5);
        if self.body.kind == CreatureKind::Sea || !self.has_floor(p, y) || self.wet(p, y) {
            return None;
        }
        let floors = self.solids(self.footprint(qx, qz)).into_iter().filter(|it| it.steppable);
        let mut levels: Vec<_> = floors.map(|solid| solid.top).collect();
        levels.retain(|&top| top > y && top <= y + self.body.step + EPS);
        levels.push(y);
        levels.sort_by(f64::total_cmp);
        let sweep = self.sweep(from, qx, qz);
        let level = levels.into_iter().find(|&level| self.clear(sweep, level, level + height))?;
        self.clear(p, y, level + height).then(|| self.drop([qx, level, qz]))?
    }

    pub(super) fn height_cost(&self, from: Point, to: Point) -> f64 {
        let rise = to[1] - from[1];
        rise.max(0.0) * self.body.rise_cost() + (-rise).max(0.0) * self.body.drop_cost()
    }

    pub(super) fn edge_cost(&self, at: Point) -> f64 {
        let is_dangerous = |way: [f64; 2]| {
            self.moves_across(at, way).next().is_none()
                && self.with_open(&self.doors_around(at), || self.fails_at_danger(at, way))
        };
        let pays = self.body.edge_cost() > 0.0 && self.body.kind != CreatureKind::Sea;
        if pays && STRAIGHT.into_iter().any(is_dangerous) { self.body.edge_cost() } else { 0.0 }
    }

    fn fails_at_danger(&self, mut from: Point, [dx, dz]: [f64; 2]) -> bool {
        for _half in 0..2 {
            let (x, z) = (from[0] + dx / 2.0, from[2] + dz / 2.0);
            if let Some(next) = self.half_move(from, x, z) {
                from = next;
                continue;
            }
            let Some(level) = self.level(from, x, z) else {
                self.ignores_hazards.replace(true);
                let is_only_a_hazard = self.level(from, x, z).is_some();
                self.ignores_hazards.replace(false);
                return is_only_a_hazard;
            };
            let rect = self.footprint(x, z);
            let top = self.top_below(rect, level).map_or(f64::MIN, |top| top.0);
            let is_on_hazard = self.solids(rect).iter().any(|it| it.is_hazard && it.top == top);
            return is_on_hazard || level - top > self.body.fall + EPS;
        }
        false
    }

    /// The codes of the blocks that a stance is on, or has its feet in.
    pub(in crate::pathfinding::tests) fn ground(&self, [x, y, z]: Point) -> Vec<&str> {
        let mut codes = Vec::new();
        for (x, z) in Self::columns(self.footprint(x, z), 0) {
            for cell in (floor(y) - 2..=floor(y)).map(|y| Cell::new(x, y, z)) {
                let Some(block) = self.world.block(cell) else { continue };
                let bears = block.shape().boxes.iter().any(|it| it.max[1] + f64::from(cell.y) == y);
                codes.extend((bears || cell.y == floor(y)).then(|| block.code()));
            }
        }
        codes
    }

    /// Whether the body is clear and borne at a position off the grid.
    pub(in crate::pathfinding::tests) fn can_be_at(&self, [x, y, z]: Point) -> bool {
        let rect = self.footprint(x, z);
        let is_borne = match self.body.kind {
            CreatureKind::Sea => self.is_all_water(rect, y),
            _ => self.tops(rect).contains(&(y, true)) && !self.submerged(rect, y),
        };
        is_borne && self.clear(rect, y, y + self.body.height)
    }
}
