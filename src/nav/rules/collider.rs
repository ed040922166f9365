//! Blocks as the rules see them: boxes in world coordinates, with stacks merged into one.

use std::ops::Range;

use super::body::Body;
use super::cost::units;
use super::mask_reader::{HeightWindow, MaskReader};
use crate::world::{
    Aabb, Block, Blocks, Cell, Column, CreatureKind, EPSILON, Fluid, MAX_HEIGHT, Shape, round_down,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Collider {
    pub(crate) bounds: Aabb,
    pub(crate) kind: ColliderKind,
    /// The traversal cost of a floor, water or a hindrance, in [`COST_UNIT`](super::COST_UNIT)s.
    pub(crate) cost: u32,
    pub(crate) door: Option<DoorLeaf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColliderKind {
    /// Solid, and can be stood on.
    Floor,
    /// Solid, and cannot be stood on. So is everything that is not loaded.
    Obstacle,
    /// Lava or fire: an obstacle to the rules, though a falling body sinks into it.
    Hazard,
    Water,
    /// Water with water above it. Its top is where a swimmer's feet are.
    Depths,
    Ladder,
    /// Scaffolding: it stops nobody, and bears whoever comes down on its top.
    Platform,
    /// A block without boxes that costs something to be in, such as thorns or a cobweb.
    Hindrance,
}

/// Marks a box of a closed door, or one that the door would have if it were opened.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DoorLeaf {
    /// The lowest cell of the door. Door cells stacked on each other are one door.
    pub(crate) door: Cell,
    pub(crate) opened: bool,
}

impl Collider {
    pub(crate) fn blocks_the_way(&self) -> bool {
        matches!(self.kind, ColliderKind::Floor | ColliderKind::Obstacle | ColliderKind::Hazard)
    }

    /// Whether it is a real collision box in the world as it stands.
    pub(crate) fn is_solid_now(&self) -> bool {
        matches!(self.kind, ColliderKind::Floor | ColliderKind::Obstacle)
            && self.door.is_none_or(|leaf| !leaf.opened)
    }

    pub(crate) fn holds_height(&self, y: f64) -> bool {
        (self.bounds.bottom()..self.bounds.top()).contains(&(y + EPSILON))
    }
}

/// Replaces `colliders` with all that matters to a body anywhere within `bounds`.
pub(crate) fn gather(blocks: &Blocks, body: &Body, bounds: &Aabb, colliders: &mut Vec<Collider>) {
    let spill = blocks.spill();
    let first =
        |axis: usize, margin: i32| round_down(bounds.min[axis] + EPSILON).saturating_sub(margin);
    let last =
        |axis: usize, margin: i32| round_down(bounds.max[axis] - EPSILON).saturating_add(margin);
    // Two more cells each way show whether water at the edge of the range is deep.
    let heights = first(1, spill.up.max(2))..last(1, spill.down.max(2) + 1);
    let count = i64::from(heights.end) - i64::from(heights.start);
    let fits_a_window =
        (1..=16).contains(&count) && heights.start.unsigned_abs() <= MAX_HEIGHT as u32;
    let window = fits_a_window.then(|| HeightWindow::new(heights.start, count as u32));
    let mut masks = MaskReader::new(blocks);
    colliders.clear();
    for z in first(2, spill.sideways)..=last(2, spill.sideways) {
        for x in first(0, spill.sideways)..=last(0, spill.sideways) {
            let first = colliders.len();
            let mut scan =
                Scan { creature: body.kind, x, z, first, colliders, water: 0..0, door: 0..0 };
            // The masks are a quarter of the cells' size, and need no look at any block. A column
            // that is solid throughout may be the world's end, which they do not tell from rock.
            match window.map(|window| masks.column([x, z], window)) {
                Some(mask) if mask.is_plain() && i64::from(mask.solid().count_ones()) < count => {
                    scan.add_cubes(mask.solid(), heights.start);
                }
                _ => scan.add_column(blocks, heights.clone()),
            }
        }
    }
}

/// Appends the colliders of one column.
struct Scan<'a> {
    creature: CreatureKind,
    x: i32,
    z: i32,
    colliders: &'a mut Vec<Collider>,
    /// The index of this column's first collider.
    first: usize,
    /// The cells of the latest body of water, and of the latest door.
    water: Range<i32>,
    door: Range<i32>,
}

impl Scan<'_> {
    /// `solid` has a bit for each plain cube, from the height `bottom` up.
    fn add_cubes(&mut self, solid: u16, bottom: i32) {
        let mut left = u32::from(solid);
        while left != 0 {
            let start = left.trailing_zeros();
            let end = start + (left >> start).trailing_ones();
            left &= u32::MAX << end;
            let [start, end] = [start, end].map(|bit| f64::from(bottom + bit as i32));
            self.stack(ColliderKind::Floor, 0, start, end);
        }
    }

    fn add_column(&mut self, blocks: &Blocks, heights: Range<i32>) {
        let (x, z) = (self.x, self.z);
        match blocks.column(x, z) {
            Column::Loaded(chunk) => chunk.runs(x, z, heights, |block, run| self.add(block, run)),
            Column::Unloaded | Column::Absent => {
                self.stack(ColliderKind::Obstacle, 0, f64::NEG_INFINITY, f64::INFINITY);
            }
        }
        self.end_water();
    }

    /// What a shape's boxes are to the creature, and what they cost it.
    fn solid(&self, shape: &Shape) -> (ColliderKind, u32) {
        let footing = shape.footing(self.creature);
        (
            if footing.steppable { ColliderKind::Floor } else { ColliderKind::Obstacle },
            units(footing.floor_cost),
        )
    }

    fn add(&mut self, block: &Block, run: Range<i32>) {
        let (bottom, top) = (f64::from(run.start), f64::from(run.end));
        if block.mask().is_plain() {
            if block.mask().solid() != 0 {
                self.stack(ColliderKind::Floor, 0, bottom, top);
            }
            return;
        }
        let shape = block.shape();
        if let Some(opened) = &shape.opens_to {
            self.door =
                if self.door.end == run.start { self.door.start } else { run.start }..run.end;
            let door = Cell::new(self.x, self.door.start, self.z);
            self.boxes(shape, run.clone(), Some(DoorLeaf { door, opened: false }));
            self.boxes(opened.shape(), run.clone(), Some(DoorLeaf { door, opened: true }));
        } else if shape.boxes == [Aabb::CUBE] {
            let (kind, cost) = self.solid(shape);
            self.stack(kind, cost, bottom, top);
        } else if shape.is_solid() {
            self.boxes(shape, run.clone(), None);
        } else if let (_, cost @ 1..) = self.solid(shape) {
            self.stack(ColliderKind::Hindrance, cost, bottom, top);
        }
        if shape.platform {
            let cubes =
                run.clone().map(|y| Aabb::CUBE.moved(Cell::new(self.x, y, self.z).corner()));
            let kind = ColliderKind::Platform;
            self.colliders.extend(cubes.map(|bounds| Collider {
                bounds,
                kind,
                cost: 0,
                door: None,
            }));
        }
        if shape.climbable {
            self.stack(ColliderKind::Ladder, 0, bottom, top);
        }
        match shape.footing(self.creature).fluid {
            Fluid::None => {}
            Fluid::Hazard => self.stack(ColliderKind::Hazard, 0, bottom, top),
            Fluid::Water { cost } => {
                if self.water.end != run.start {
                    self.end_water();
                    self.water.start = run.start;
                }
                self.water.end = run.end;
                self.stack(ColliderKind::Water, units(cost), bottom, top);
            }
        }
    }

    fn end_water(&mut self) {
        if self.water.len() > 1 && self.creature != CreatureKind::Sea {
            self.stack(
                ColliderKind::Depths,
                0,
                self.water.start.into(),
                (self.water.end - 1).into(),
            );
        }
    }

    /// Adds whole cells, as more of the collider below if that is of the same sort.
    fn stack(&mut self, kind: ColliderKind, cost: u32, bottom: f64, top: f64) {
        let bounds = Aabb::CUBE.moved([self.x.into(), 0.0, self.z.into()]).between(bottom, top);
        match self.colliders[self.first..].last_mut() {
            Some(below)
                if below.kind == kind
                    && below.door.is_none()
                    && below.bounds == bounds.between(below.bounds.bottom(), bottom)
                    && (kind == ColliderKind::Floor || below.cost == cost) =>
            {
                (below.bounds.max[1], below.cost) = (top, cost);
            }
            _ => self.colliders.push(Collider { bounds, kind, cost, door: None }),
        }
    }

    fn boxes(&mut self, shape: &Shape, run: Range<i32>, door: Option<DoorLeaf>) {
        let (kind, cost) = self.solid(shape);
        for y in run {
            let corner = Cell::new(self.x, y, self.z).corner();
            let placed = shape.boxes.iter().map(|bounds| bounds.moved(corner));
            self.colliders.extend(placed.map(|bounds| Collider { bounds, kind, cost, door }));
        }
    }
}
