//! The rules of flight and Dijkstra's search once more, as plainly as they can be written.
//! They read the blocks cell by cell, and share no code with `nav` or the search.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;

use crate::nav::{Body, Link, Region};
use crate::world::{Cell, Fluid, World};

const EPS: f64 = 1e-6;

/// The lowest x of a stance's columns, the height of its feet, and their lowest z.
pub(super) type Place = [i32; 3];
type Space = [[f64; 3]; 2];

/// What a request heeds besides the blocks.
#[derive(Default)]
pub(super) struct Overlays {
    pub(super) links: Vec<Link>,
    /// The map's regions, each with whether it is excluded.
    pub(super) regions: Vec<(Region, bool)>,
    pub(super) areas: Vec<Region>,
    pub(super) block_cost: Option<(&'static str, f64)>,
}

pub(super) struct Oracle<'a> {
    world: &'a World,
    body: Body,
    overlays: &'a Overlays,
    /// Every box, liquid and fire, under each cell that it reaches into.
    obstacles: FxHashMap<Cell, Vec<Space>>,
}

fn cells_of([min, max]: Space) -> impl Iterator<Item = Cell> {
    let cell = |at: [f64; 3], nudge: f64| Cell::from(at.map(|it| (it + nudge).floor() as i32));
    cell(min, EPS).through(cell(max, -EPS))
}

impl<'a> Oracle<'a> {
    pub(super) fn new(world: &'a World, body: Body, overlays: &'a Overlays) -> Self {
        let mut obstacles: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for cell in world.bounds().0.through(world.bounds().1) {
            let Some(shape) = world.block(cell).map(|block| block.shape()) else { continue };
            let fluid = (shape.fluid != Fluid::None).then_some([[0.0; 3], [1.0; 3]]);
            for space in shape.boxes.iter().map(|it| [it.min, it.max]).chain(fluid) {
                let space = space.map(|at| [0, 1, 2].map(|i| at[i] + cell.corner()[i]));
                cells_of(space).for_each(|cell| obstacles.entry(cell).or_default().push(space));
            }
        }
        Self { world, body, overlays, obstacles }
    }

    fn columns(&self) -> i32 {
        self.body.width.ceil() as i32
    }

    pub(super) fn waypoint(&self, [x, y, z]: Place) -> [f64; 3] {
        let half = f64::from(self.columns()) / 2.0;
        [f64::from(x) + half, y.into(), f64::from(z) + half]
    }

    pub(super) fn place(&self, [x, y, z]: [f64; 3]) -> Place {
        let half = f64::from(self.columns()) / 2.0;
        [x - half, y, z - half].map(|value| value as i32)
    }

    /// Whether the smallest box that holds the body at both places is open air.
    fn is_clear(&self, a: Place, b: Place) -> bool {
        let (a, b, half) = (self.waypoint(a), self.waypoint(b), self.body.width / 2.0);
        let min = [0, 1, 2].map(|i| a[i].min(b[i]) - [half, 0.0, half][i]);
        let max = [0, 1, 2].map(|i| a[i].max(b[i]) + [half, self.body.height, half][i]);
        let meets =
            |[low, high]: &Space| (0..3).all(|i| low[i] + EPS < max[i] && min[i] + EPS < high[i]);
        cells_of([min, max]).all(|cell| {
            self.world.block(cell).is_some()
                && !self.obstacles.get(&cell).is_some_and(|all| all.iter().any(meets))
        })
    }

    fn cells(&self, [x, y, z]: Place) -> impl Iterator<Item = Cell> {
        Cell::new(x, y, z).through(Cell::new(x + self.columns() - 1, y, z + self.columns() - 1))
    }

    /// The stances that a cell means as an end.
    pub(super) fn stances(&self, cell: Cell) -> Vec<Place> {
        let back = self.columns() - 1;
        let at = |y: i32| {
            let places = self.cells([cell.x - back, y, cell.z - back]).map(|it| [it.x, it.y, it.z]);
            places.filter(|place| self.is_clear(*place, *place)).collect::<Vec<_>>()
        };
        Some(at(cell.y)).filter(|own| !own.is_empty()).unwrap_or_else(|| at(cell.y + 1))
    }

    pub(super) fn is_within(&self, place: Place, goal: Cell, tolerance: i32) -> bool {
        let is_near = |cell: Cell| {
            [cell.x - goal.x, cell.y - goal.y, cell.z - goal.z]
                .iter()
                .all(|it| it.abs() <= tolerance)
        };
        self.cells(place).any(is_near)
    }

    fn in_regions<'r>(
        &self,
        regions: impl Iterator<Item = (&'r Region, bool)>,
        [from, to]: [Place; 2],
        length: f64,
    ) -> Option<f64> {
        let (mut cost, mut smallest) = (0.0, (usize::MAX, 1.0));
        for (region, is_excluded) in regions {
            let (min, max) = region.bounds();
            let holds = |place| {
                self.cells(place).any(|cell| cell.span(min).0 == min && cell.span(max).1 == max)
            };
            if holds(to) && !holds(from) {
                cost += (!is_excluded).then_some(region.enter_cost())?;
            }
            let volume = ((max.x - min.x + 1) * (max.y - min.y + 1) * (max.z - min.z + 1)) as usize;
            if holds(to) && !is_excluded && volume < smallest.0 {
                smallest = (volume, region.travel_cost());
            }
        }
        Some(cost + length * (smallest.1 - 1.0))
    }

    fn in_overlays(&self, ends: [Place; 2], length: f64) -> Option<f64> {
        let regions = self.overlays.regions.iter().map(|(region, shut)| (region, *shut));
        let areas = self.overlays.areas.iter().map(|area| (area, false));
        Some(self.in_regions(regions, ends, length)? + self.in_regions(areas, ends, length)?)
    }

    fn for_blocks(&self, place: Place) -> f64 {
        let Some((code, cost)) = self.overlays.block_cost else { return 0.0 };
        let block = |cell| self.world.block(cell).filter(|block| block.code() == code);
        let pays = |cell: Cell| {
            let below = block(cell.offset(0, -1, 0));
            block(cell).is_some()
                || below.is_some_and(|it| it.shape().boxes.iter().any(|it| it.max[1] == 1.0))
        };
        if self.cells(place).any(pays) { cost } else { 0.0 }
    }

    pub(super) fn move_cost(&self, from: Place, to: Place) -> Option<f64> {
        let offset = [0, 1, 2].map(|i| f64::from(to[i] - from[i]));
        if from == to || offset.iter().any(|it| it.abs() > 1.0) || !self.is_clear(from, to) {
            return None;
        }
        let length = offset.iter().map(|it| it * it).sum::<f64>().sqrt();
        let for_height =
            (offset[1] * self.body.rise_cost()).max(-offset[1] * self.body.drop_cost());
        Some(length + for_height + self.for_blocks(to) + self.in_overlays([from, to], length)?)
    }

    /// Each way that a link leads from one stance to another, with its cost.
    pub(super) fn hops(&self) -> Vec<(Place, Place, f64)> {
        let mut hops = Vec::new();
        for link in &self.overlays.links {
            let (a, b) = link.ends();
            for (start, end) in
                [(a, b), (b, a)].into_iter().take(1 + usize::from(link.is_two_way()))
            {
                for from in self.stances(start) {
                    let hop =
                        |to| Some((from, to, link.cost() + self.in_overlays([from, to], 0.0)?));
                    hops.extend(self.stances(end).into_iter().filter_map(hop));
                }
            }
        }
        hops
    }

    /// The cost of a cheapest path to every stance that can be reached.
    pub(super) fn costs_from(&self, start: Cell) -> BTreeMap<Place, f64> {
        let (hops, mut done) = (self.hops(), FxHashMap::default());
        // The bits of costs, which are not negative, are in the order of the costs.
        let mut open: BinaryHeap<_> =
            self.stances(start).into_iter().map(|at| Reverse((0, at))).collect();
        while let Some(Reverse((bits, from))) = open.pop() {
            if done.contains_key(&from) {
                continue;
            }
            let cost = f64::from_bits(bits);
            done.insert(from, cost);
            let around = (0..27)
                .map(|i| [from[0] + i % 3 - 1, from[1] + i / 3 % 3 - 1, from[2] + i / 9 - 1]);
            let moves = around.filter(|to| !done.contains_key(to));
            let moves = moves.filter_map(|to| Some((to, self.move_cost(from, to)?)));
            let links = hops.iter().filter(|hop| hop.0 == from).map(|hop| (hop.1, hop.2));
            open.extend(
                moves.chain(links).map(|(to, more)| Reverse(((cost + more).to_bits(), to))),
            );
        }
        done.into_iter().collect()
    }
}
