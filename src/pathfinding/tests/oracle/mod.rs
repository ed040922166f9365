//! The movement rules once more, as plainly as they can be written.
//! It reads the blocks cell by cell, and shares no code with `nav`.

mod abilities;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::nav::Body;
use crate::world::{Cell, CreatureKind, Fluid, Shape, World};

const EPS: f64 = 1e-6;
/// The scenes have nothing beyond these heights.
const HEIGHTS: RangeInclusive<i32> = -5..=8;

pub(crate) type Point = [f64; 3];

/// `[x1, z1, x2, z2]`.
type Rect = [f64; 4];

/// A move's end, its length, and what it costs beyond that.
type PricedMove = (Point, f64, f64);

/// Results by the bits of the numbers that were asked about. The blocks cannot change while an
/// oracle borrows them, and the trials ask the same thing many times.
type Memo<const N: usize, T> = RefCell<HashMap<[u64; N], Rc<[T]>>>;

#[derive(Clone, Copy)]
struct Solid {
    rect: Rect,
    bottom: f64,
    top: f64,
    steppable: bool,
    is_hazard: bool,
    cost: f64,
    /// The lowest cell of the door that it belongs to, and whether it is there when that is open.
    door: Option<(Cell, bool)>,
}

pub(crate) struct Oracle<'a> {
    world: &'a World,
    pub(super) body: Body,
    /// It reads no block beyond these.
    pub(crate) heights: RangeInclusive<i32>,
    open_doors: RefCell<Vec<Cell>>,
    ignores_hazards: RefCell<bool>,
    known_solids: Memo<4, Solid>,
    known_tops: Memo<4, (f64, bool)>,
    known_moves: Memo<3, PricedMove>,
}

fn remembered<const N: usize, T>(
    memo: &Memo<N, T>,
    numbers: [f64; N],
    work_out: impl FnOnce() -> Vec<T>,
) -> Rc<[T]> {
    let key = numbers.map(f64::to_bits);
    memo.borrow_mut().entry(key).or_insert_with(|| work_out().into()).clone()
}

fn overlap(a: Rect, b: Rect) -> bool {
    a[0] + EPS < b[2] && b[0] + EPS < a[2] && a[1] + EPS < b[3] && b[1] + EPS < a[3]
}

pub(super) fn floor(y: f64) -> i32 {
    (y + EPS).floor() as i32
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(world: &'a World, body: Body) -> Self {
        Self {
            world,
            body,
            heights: HEIGHTS,
            open_doors: RefCell::default(),
            ignores_hazards: RefCell::default(),
            known_solids: RefCell::default(),
            known_tops: RefCell::default(),
            known_moves: RefCell::default(),
        }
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

    fn with_open<T>(&self, doors: &[Cell], ask: impl FnOnce() -> T) -> T {
        let before = self.open_doors.replace(doors.into());
        let answer = ask();
        self.open_doors.replace(before);
        answer
    }

    /// The doors that the body could open whose closed boxes are in a space.
    fn doors(&self, rect: Rect, bottom: f64, top: f64) -> Vec<Cell> {
        let mut doors = Vec::new();
        for solid in self.all_solids(rect).iter().filter(|_| self.body.opens_doors) {
            if let Some((door, false)) = solid.door
                && solid.top > bottom + EPS
                && solid.bottom < top - EPS
                && !doors.contains(&door)
            {
                doors.push(door);
            }
        }
        doors
    }

    fn doors_around(&self, [x, y, z]: Point) -> Vec<Cell> {
        self.doors(self.footprint(x, z), y, y + self.body.height)
    }

    fn solids(&self, rect: Rect) -> Vec<Solid> {
        let open = self.open_doors.borrow();
        let is_there =
            |solid: &&Solid| solid.door.is_none_or(|(door, opened)| open.contains(&door) == opened);
        let counts = |solid: &&Solid| !(solid.is_hazard && *self.ignores_hazards.borrow());
        self.all_solids(rect).iter().filter(is_there).filter(counts).copied().collect()
    }

    fn all_solids(&self, rect: Rect) -> Rc<[Solid]> {
        remembered(&self.known_solids, rect, || self.read_solids(rect))
    }

    fn read_solids(&self, rect: Rect) -> Vec<Solid> {
        let mut solids = Vec::new();
        for ((x, z), y) in
            Self::columns(rect, 1).flat_map(|column| self.heights.clone().map(move |y| (column, y)))
        {
            let [fx, fy, fz] = [x, y, z].map(f64::from);
            let Some(shape) = self.shape(x, y, z).filter(|shape| shape.fluid != Fluid::Hazard)
            else {
                solids.push(Solid {
                    rect: [fx, fz, fx + 1.0, fz + 1.0],
                    bottom: fy,
                    top: fy + 1.0,
                    steppable: false,
                    is_hazard: self.shape(x, y, z).is_some(),
                    cost: 0.0,
                    door: None,
                });
                continue;
            };
            let is_door =
                |y: &i32| self.shape(x, *y, z).is_some_and(|shape| shape.opens_to.is_some());
            let door = (*self.heights.start()..=y)
                .rev()
                .take_while(is_door)
                .last()
                .map(|y| Cell::new(x, y, z));
            let opened = shape.opens_to.iter().map(|block| (block.shape(), true));
            for (shape, opened) in opened.chain([(shape, false)]) {
                let own_cost = shape.kind_floor_costs[self.body.kind as usize];
                solids.extend(shape.boxes.iter().map(|b| Solid {
                    rect: [fx + b.min[0], fz + b.min[2], fx + b.max[0], fz + b.max[2]],
                    bottom: fy + b.min[1],
                    top: fy + b.max[1],
                    steppable: shape.steppable,
                    is_hazard: false,
                    cost: own_cost.map_or(shape.floor_cost, f64::from),
                    door: door.map(|door| (door, opened)),
                }));
            }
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
        tops.extend_from_slice(&remembered(&self.known_tops, rect, || {
            self.water_and_ladder_tops(rect)
        }));
        tops
    }

    fn water_and_ladder_tops(&self, rect: Rect) -> Vec<(f64, bool)> {
        let mut tops = Vec::new();
        for y in self.heights.clone() {
            if Self::any_column(rect, |x, z| {
                self.water(x, y - 1, z) && self.water(x, y, z) && !self.water(x, y + 1, z)
            }) {
                tops.push((y.into(), self.body.swims));
            }
            let swims_here = self.body.swims_up && self.wet(rect, y.into());
            if self.on_ladder(rect, y) || self.on_ladder(rect, y - 1) || swims_here {
                tops.push((y.into(), true));
            }
        }
        tops
    }

    fn submerged(&self, rect: Rect, y: f64) -> bool {
        if self.body.swims_up && y.fract() == 0.0 {
            return false;
        }
        Self::any_column(rect, |x, z| self.water(x, floor(y), z) && self.water(x, floor(y) + 1, z))
    }

    fn is_all_water(&self, rect: Rect, y: f64) -> bool {
        !Self::any_column(rect, |x, z| !self.water(x, floor(y), z))
    }

    pub(crate) fn is_stance(&self, [x, y, z]: Point) -> bool {
        let rect = self.footprint(x, z);
        self.with_open(&self.doors_around([x, y, z]), || {
            self.clear(rect, y, y + self.body.height)
                && match self.body.kind {
                    CreatureKind::Sea => self.is_all_water(rect, y),
                    _ => self.tops(rect).contains(&(y, true)) && !self.submerged(rect, y),
                }
        })
    }

    fn stances(&self, x: f64, z: f64) -> Vec<Point> {
        let mut heights: Vec<f64> = match self.body.kind {
            CreatureKind::Sea => self.heights.clone().map(f64::from).collect(),
            _ => self.tops(self.footprint(x, z)).into_iter().map(|top| top.0).collect(),
        };
        heights.sort_by(f64::total_cmp);
        heights.dedup();
        heights.into_iter().map(|y| [x, y, z]).filter(|point| self.is_stance(*point)).collect()
    }

    pub(super) fn stances_in(&self, cell: Cell) -> Vec<Point> {
        let n = self.body.width.ceil() as i32;
        let centre = |own: i32, back: i32| f64::from(own - back) + f64::from(n) / 2.0;
        let all =
            (0..n * n).flat_map(|i| self.stances(centre(cell.x, i % n), centre(cell.z, i / n)));
        all.filter(|stance| floor(stance[1]) == cell.y).collect()
    }

    fn sweep(&self, [px, _, pz]: Point, qx: f64, qz: f64) -> Rect {
        let (p, q) = (self.footprint(px, pz), self.footprint(qx, qz));
        [p[0].min(q[0]), p[1].min(q[1]), p[2].max(q[2]), p[3].max(q[3])]
    }

    fn half_move(&self, from: Point, qx: f64, qz: f64) -> Option<Point> {
        if self.body.kind == CreatureKind::Sea {
            let (sweep, y) = (self.sweep(from, qx, qz), from[1]);
            let open = self.is_all_water(sweep, y) && self.clear(sweep, y, y + self.body.height);
            return open.then_some([qx, y, qz]);
        }
        self.drop([qx, self.level(from, qx, qz)?, qz])
    }

    fn level(&self, from: Point, qx: f64, qz: f64) -> Option<f64> {
        let (p, sweep) = (self.footprint(from[0], from[2]), self.sweep(from, qx, qz));
        let (y, height) = (from[1], self.body.height);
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
        self.clear(p, y, level + height).then_some(level)
    }

    fn top_below(&self, rect: Rect, level: f64) -> Option<(f64, bool)> {
        let below = self.tops(rect).into_iter().filter(|top| top.0 <= level + EPS);
        below.max_by(|a, b| a.partial_cmp(b).unwrap())
    }

    fn drop(&self, [x, level, z]: Point) -> Option<Point> {
        let rect = self.footprint(x, z);
        let (top, bears) = self.top_below(rect, level)?;
        let greatest = if self.is_firm(rect, top) { self.body.fall } else { self.body.dive() };
        let allowed = bears && level - top <= greatest + EPS && !self.submerged(rect, top);
        allowed.then_some([x, top, z])
    }

    /// The greatest cost of the blocks without boxes that the body is in.
    fn thorns(&self, rect: Rect, y: f64) -> f64 {
        let first = Cell::new(floor(rect[0]), floor(y), floor(rect[1]));
        let last = [rect[2], y + self.body.height, rect[3]].map(|end| floor(end - 2.0 * EPS));
        let blocks = first.through(last.into()).filter_map(|cell| self.world.block(cell));
        let shapes = blocks.map(|block| block.shape()).filter(|shape| shape.boxes.is_empty());
        shapes.map(|shape| shape.floor_cost).fold(0.0, f64::max)
    }

    pub(super) fn penalty(&self, [x, y, z]: Point) -> f64 {
        let rect = self.footprint(x, z);
        let solids = self.with_open(&self.doors_around([x, y, z]), || self.solids(rect));
        let floors = solids.iter().filter(|solid| solid.steppable && solid.top == y);
        match self.body.kind {
            CreatureKind::Sea => self.thorns(rect, y),
            _ => {
                floors.map(|solid| solid.cost).fold(0.0, f64::max)
                    + if self.wet(rect, y) { 5.0 } else { self.thorns(rect, y) }
            }
        }
    }

    pub(super) fn moves(&self, from: Point) -> Vec<PricedMove> {
        remembered(&self.known_moves, from, || self.find_moves(from)).to_vec()
    }

    fn find_moves(&self, from: Point) -> Vec<PricedMove> {
        let around = (0..9).filter(|i| *i != 4).map(|i| [i % 3 - 1, i / 3 - 1].map(f64::from));
        let moves = around.flat_map(|way| self.moves_across(from, way)).chain(self.climbs(from));
        let moves = moves.map(|(to, length, more)| (to, length, more + self.edge_cost(to)));
        let all = moves.chain(self.jumps(from));
        all.map(|(to, length, more)| (to, length, more + self.height_cost(from, to))).collect()
    }

    #[cfg(feature = "server")]
    pub(crate) fn has_move(&self, from: Point, to: Point) -> bool {
        match [to[0] - from[0], to[2] - from[2]] {
            [0.0, 0.0] => self.climbs(from).iter().any(|found| found.0 == to),
            way @ [-1.0 | 0.0 | 1.0, -1.0 | 0.0 | 1.0] => {
                self.moves_across(from, way).any(|found| found.0 == to)
            }
            _ => self.jumps(from).iter().any(|found| found.0 == to),
        }
    }

    fn moves_across(&self, from: Point, [dx, dz]: [f64; 2]) -> impl Iterator<Item = PricedMove> {
        let ([x, _, z], held) = (from, self.doors_around(from));
        let mut others = self.doors(self.sweep(from, x + dx, z + dz), f64::MIN, f64::MAX);
        others.retain(|door| !held.contains(door));
        (0..1_u32 << others.len()).filter_map(move |choice| {
            let chosen = (0..others.len()).filter(|i| choice >> i & 1 == 1).map(|i| others[i]);
            let to = self.with_open(&chosen.chain(held.clone()).collect::<Vec<_>>(), || {
                self.half_move(self.half_move(from, x + dx / 2.0, z + dz / 2.0)?, x + dx, z + dz)
            });
            let to = to.filter(|to| self.stances(to[0], to[2]).contains(to))?;
            Some((to, dx.hypot(dz), self.penalty(to) + 2.0 * f64::from(choice.count_ones())))
        })
    }

    fn climbs(&self, from: Point) -> Vec<PricedMove> {
        let ([x, y, z], held, mut moves) = (from, self.doors_around(from), Vec::new());
        let rect = self.footprint(x, z);
        for to in self.stances(x, z).into_iter().filter(|to| to[1] != y && (to[1] - y).abs() <= 1.0)
        {
            let (bottom, top) = (y.min(to[1]), y.max(to[1]) + self.body.height);
            let doors = self.doors(rect, bottom, top);
            let is_in_water = |y: f64| y.fract() == 0.0 && self.wet(rect, y);
            let penalty = if self.body.kind == CreatureKind::Sea {
                self.penalty(to)
            } else if self.on_ladder(rect, floor(y)) || self.on_ladder(rect, floor(to[1])) {
                0.0
            } else if self.body.swims_up && is_in_water(y) && is_in_water(to[1]) {
                5.0
            } else {
                continue;
            };
            if self.with_open(&doors, || self.clear(rect, bottom, top)) {
                moves.push((to, 1.0, penalty + 2.0 * (doors.len() - held.len()) as f64));
            }
        }
        moves
    }
}
