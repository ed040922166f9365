//! The movement rules once more, as plainly as they can be written, and Dijkstra over them.
//! It reads the blocks cell by cell, and shares no code with `nav`.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::rc::Rc;

use crate::nav::Body;
use crate::world::{Cell, Fluid, Shape, World};

const EPS: f64 = 1e-6;
/// The scenes have nothing beyond these heights.
const HEIGHTS: std::ops::RangeInclusive<i32> = -5..=8;

pub(super) type Point = [f64; 3];

/// `[x1, z1, x2, z2]`.
type Rect = [f64; 4];

struct Solid {
    rect: Rect,
    bottom: f64,
    top: f64,
    steppable: bool,
    cost: f64,
}

pub(super) struct Oracle<'a> {
    world: &'a World,
    body: Body,
    seen: RefCell<HashMap<[u64; 4], Rc<[Solid]>>>,
}

fn overlap(a: Rect, b: Rect) -> bool {
    a[0] + EPS < b[2] && b[0] + EPS < a[2] && a[1] + EPS < b[3] && b[1] + EPS < a[3]
}

fn floor(y: f64) -> i32 {
    (y + EPS).floor() as i32
}

impl<'a> Oracle<'a> {
    pub(super) fn new(world: &'a World, body: Body) -> Self {
        Self { world, body, seen: RefCell::default() }
    }

    fn footprint(&self, x: f64, z: f64) -> Rect {
        let half = self.body.width / 2.0;
        [x - half, z - half, x + half, z + half]
    }

    fn columns(rect: Rect, margin: i32) -> impl Iterator<Item = (i32, i32)> {
        let span =
            move |low: f64, high: f64| floor(low) - margin..=floor(high - 2.0 * EPS) + margin;
        span(rect[0], rect[2]).flat_map(move |x| span(rect[1], rect[3]).map(move |z| (x, z)))
    }

    fn shape(&self, x: i32, y: i32, z: i32) -> Option<&Shape> {
        self.world.block(Cell::new(x, y, z)).map(|block| block.shape())
    }

    fn solids(&self, rect: Rect) -> Rc<[Solid]> {
        self.seen
            .borrow_mut()
            .entry(rect.map(f64::to_bits))
            .or_insert_with(|| self.read_solids(rect).into())
            .clone()
    }

    fn read_solids(&self, rect: Rect) -> Vec<Solid> {
        let mut solids = Vec::new();
        for ((x, z), y) in
            Self::columns(rect, 1).flat_map(|column| HEIGHTS.map(move |y| (column, y)))
        {
            let [fx, fy, fz] = [x, y, z].map(f64::from);
            let Some(shape) = self.shape(x, y, z).filter(|shape| shape.fluid != Fluid::Hazard)
            else {
                solids.push(Solid {
                    rect: [fx, fz, fx + 1.0, fz + 1.0],
                    bottom: fy,
                    top: fy + 1.0,
                    steppable: false,
                    cost: 0.0,
                });
                continue;
            };
            solids.extend(shape.boxes.iter().map(|b| Solid {
                rect: [fx + b.min[0], fz + b.min[2], fx + b.max[0], fz + b.max[2]],
                bottom: fy + b.min[1],
                top: fy + b.max[1],
                steppable: shape.steppable,
                cost: shape.floor_cost,
            }));
        }
        solids.retain(|solid| overlap(solid.rect, rect));
        solids
    }

    fn clear(&self, rect: Rect, bottom: f64, top: f64) -> bool {
        self.solids(rect).iter().all(|solid| solid.top <= bottom + EPS || solid.bottom >= top - EPS)
    }

    fn water(&self, x: i32, y: i32, z: i32) -> bool {
        self.shape(x, y, z).is_some_and(Shape::is_water)
    }

    fn any_column(rect: Rect, test: impl Fn(i32, i32) -> bool) -> bool {
        Self::columns(rect, 0).any(|(x, z)| test(x, z))
    }

    fn wet(&self, rect: Rect, y: f64) -> bool {
        Self::any_column(rect, |x, z| self.water(x, floor(y), z))
    }

    fn on_ladder(&self, rect: Rect, y: i32) -> bool {
        self.body.climbs
            && Self::any_column(rect, |x, z| {
                self.shape(x, y, z).is_some_and(|shape| shape.climbable)
            })
    }

    /// Every top under a footprint, with whether it bears this body.
    fn tops(&self, rect: Rect) -> Vec<(f64, bool)> {
        let mut tops: Vec<_> =
            self.solids(rect).iter().map(|solid| (solid.top, solid.steppable)).collect();
        for y in HEIGHTS {
            if Self::any_column(rect, |x, z| {
                self.water(x, y - 1, z) && self.water(x, y, z) && !self.water(x, y + 1, z)
            }) {
                tops.push((y.into(), self.body.swims));
            }
            if self.on_ladder(rect, y) || self.on_ladder(rect, y - 1) {
                tops.push((y.into(), true));
            }
        }
        tops
    }

    fn submerged(&self, rect: Rect, y: f64) -> bool {
        Self::any_column(rect, |x, z| self.water(x, floor(y), z) && self.water(x, floor(y) + 1, z))
    }

    pub(super) fn stances(&self, x: f64, z: f64) -> Vec<Point> {
        let rect = self.footprint(x, z);
        let mut heights: Vec<f64> =
            self.tops(rect).into_iter().filter(|top| top.1).map(|top| top.0).collect();
        heights.sort_by(f64::total_cmp);
        heights.dedup();
        heights.retain(|&y| self.clear(rect, y, y + self.body.height) && !self.submerged(rect, y));
        heights.into_iter().map(|y| [x, y, z]).collect()
    }

    pub(super) fn stances_in(&self, cell: Cell) -> Vec<Point> {
        let n = self.body.width.ceil() as i32;
        let centre = |own: i32, back: i32| f64::from(own - back) + f64::from(n) / 2.0;
        let all =
            (0..n * n).flat_map(|i| self.stances(centre(cell.x, i % n), centre(cell.z, i / n)));
        all.filter(|stance| floor(stance[1]) == cell.y).collect()
    }

    fn half_move(&self, [px, y, pz]: Point, qx: f64, qz: f64) -> Option<Point> {
        let (p, q, height) = (self.footprint(px, pz), self.footprint(qx, qz), self.body.height);
        let sweep = [p[0].min(q[0]), p[1].min(q[1]), p[2].max(q[2]), p[3].max(q[3])];
        let step = if self.wet(p, y) { self.body.step.max(1.25) } else { self.body.step };
        let mut levels: Vec<f64> = self
            .solids(sweep)
            .iter()
            .filter(|solid| solid.steppable)
            .map(|solid| solid.top)
            .collect();
        levels.retain(|&top| top > y && top <= y + step + EPS);
        levels.push(y);
        levels.sort_by(f64::total_cmp);
        let level = levels.into_iter().find(|&level| self.clear(sweep, level, level + height))?;
        let below = self.tops(q).into_iter().filter(|top| top.0 <= level + EPS);
        let (top, bears) = below.max_by(|a, b| a.partial_cmp(b).unwrap())?;
        let allowed = self.clear(p, y, level + height)
            && bears
            && level - top <= self.body.fall + EPS
            && !self.submerged(q, top);
        allowed.then_some([qx, top, qz])
    }

    pub(super) fn moves(&self, from: Point) -> Vec<(Point, f64)> {
        let [x, y, z] = from;
        let offsets =
            (0..9).filter(|i| *i != 4).map(|i| (f64::from(i % 3 - 1), f64::from(i / 3 - 1)));
        let walks = offsets.filter_map(|(dx, dz)| {
            let to =
                self.half_move(self.half_move(from, x + dx / 2.0, z + dz / 2.0)?, x + dx, z + dz)?;
            let rect = self.footprint(to[0], to[2]);
            let solids = self.solids(rect);
            let floors = solids.iter().filter(|solid| solid.steppable && solid.top == to[1]);
            let toll = floors.map(|solid| solid.cost).fold(0.0, f64::max)
                + if self.wet(rect, to[1]) { 5.0 } else { 0.0 };
            Some((to, dx.hypot(dz) + toll))
        });
        let rect = self.footprint(x, z);
        let others = if self.body.climbs { self.stances(x, z) } else { Vec::new() };
        let climbs = others.into_iter().filter(|&[_, other, _]| {
            other != y
                && (other - y).abs() <= 1.0
                && (self.on_ladder(rect, floor(y)) || self.on_ladder(rect, floor(other)))
                && self.clear(rect, y.min(other), y.max(other) + self.body.height)
        });
        walks.chain(climbs.map(|to| (to, 1.0))).collect()
    }

    /// Every stance that can be reached, with its cost.
    pub(super) fn flood(&self, starts: Vec<Point>) -> Vec<(Point, f64)> {
        // The bits of a cost that is not negative sort as the cost does.
        let entry = |point: Point, cost: f64| {
            Reverse((cost.to_bits(), point.map(|value| (value + 0.0).to_bits())))
        };
        let mut open: BinaryHeap<_> = starts.into_iter().map(|start| entry(start, 0.0)).collect();
        let (mut closed, mut reached) = (HashSet::new(), Vec::new());
        while let Some(Reverse((cost, point))) = open.pop() {
            if closed.insert(point) {
                let (point, cost) = (point.map(f64::from_bits), f64::from_bits(cost));
                reached.push((point, cost));
                open.extend(self.moves(point).into_iter().map(|(to, more)| entry(to, cost + more)));
            }
        }
        reached
    }
}
