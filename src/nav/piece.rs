//! Blocks as the rules see them: boxes in world coordinates, with stacks merged into one.

use std::ops::Range;

use super::{Body, COST_UNIT};
use crate::world::{Aabb, Block, Blocks, Cell, Column, CreatureKind, EPSILON, Fluid, Shape};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub(crate) bounds: Aabb,
    pub(crate) kind: Kind,
    /// The traversal cost of a floor or of water, in [`COST_UNIT`]s.
    pub(crate) cost: u32,
    pub(crate) door: Option<DoorLeaf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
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
}

/// Marks a box of a closed door, or one that the door would have if it were opened.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DoorLeaf {
    /// The lowest cell of the door. Door cells stacked on each other are one door.
    pub(crate) door: Cell,
    pub(crate) opened: bool,
}

impl Piece {
    pub(crate) fn blocks_the_way(&self) -> bool {
        matches!(self.kind, Kind::Floor | Kind::Obstacle | Kind::Hazard)
    }

    /// Whether it is a real collision box in the world as it stands.
    pub(crate) fn is_solid_now(&self) -> bool {
        matches!(self.kind, Kind::Floor | Kind::Obstacle)
            && self.door.is_none_or(|leaf| !leaf.opened)
    }

    pub(crate) fn holds_height(&self, y: f64) -> bool {
        (self.bounds.bottom()..self.bounds.top()).contains(&(y + EPSILON))
    }
}

/// Replaces `pieces` with all that matters to a body anywhere within `bounds`.
pub(crate) fn gather(blocks: &Blocks, body: &Body, bounds: &Aabb, pieces: &mut Vec<Piece>) {
    let spill = blocks.spill();
    let first =
        |axis: usize, margin: i32| (bounds.min[axis] + EPSILON - f64::from(margin)).floor() as i32;
    let last =
        |axis: usize, margin: i32| (bounds.max[axis] - EPSILON + f64::from(margin)).floor() as i32;
    // Two more cells each way show whether water at the edge of the range is deep.
    let heights = first(1, spill.up.max(2))..last(1, spill.down.max(2) + 1);
    pieces.clear();
    for z in first(2, spill.sideways)..=last(2, spill.sideways) {
        for x in first(0, spill.sideways)..=last(0, spill.sideways) {
            scan_column(blocks, body.kind, x, z, heights.clone(), pieces);
        }
    }
}

/// Appends the pieces of part of one column.
pub(super) fn scan_column(
    blocks: &Blocks,
    creature: CreatureKind,
    x: i32,
    z: i32,
    heights: Range<i32>,
    pieces: &mut Vec<Piece>,
) {
    let mut scan = Scan { creature, x, z, first: pieces.len(), pieces, water: 0..0, door: 0..0 };
    match blocks.column(x, z) {
        Column::Loaded(chunk) => chunk.runs(x, z, heights, |block, run| scan.add(block, run)),
        Column::Unloaded | Column::Absent => {
            scan.stack(Kind::Obstacle, 0, f64::NEG_INFINITY, f64::INFINITY);
        }
    }
    scan.end_water();
}

struct Scan<'a> {
    creature: CreatureKind,
    x: i32,
    z: i32,
    pieces: &'a mut Vec<Piece>,
    /// The index of this column's first piece.
    first: usize,
    /// The cells of the latest body of water, and of the latest door.
    water: Range<i32>,
    door: Range<i32>,
}

pub(super) fn units(cost: f64) -> u32 {
    (cost * f64::from(COST_UNIT) + 0.5) as u32
}

impl Scan<'_> {
    /// What a shape's boxes are to the creature, and what they cost it.
    fn solid(&self, shape: &Shape) -> (Kind, u32) {
        let footing = shape.footing(self.creature);
        (if footing.steppable { Kind::Floor } else { Kind::Obstacle }, units(footing.floor_cost))
    }

    fn add(&mut self, block: &Block, run: Range<i32>) {
        let shape = block.shape();
        let (bottom, top) = (f64::from(run.start), f64::from(run.end));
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
        }
        if shape.climbable {
            self.stack(Kind::Ladder, 0, bottom, top);
        }
        match shape.footing(self.creature).fluid {
            Fluid::None => {}
            Fluid::Hazard => self.stack(Kind::Hazard, 0, bottom, top),
            Fluid::Water { cost } => {
                if self.water.end != run.start {
                    self.end_water();
                    self.water.start = run.start;
                }
                self.water.end = run.end;
                self.stack(Kind::Water, units(cost), bottom, top);
            }
        }
    }

    fn end_water(&mut self) {
        if self.water.len() > 1 && self.creature != CreatureKind::Sea {
            self.stack(Kind::Depths, 0, self.water.start.into(), (self.water.end - 1).into());
        }
    }

    /// Adds whole cells, as more of the piece below if that is of the same sort.
    fn stack(&mut self, kind: Kind, cost: u32, bottom: f64, top: f64) {
        let bounds = Aabb::CUBE.moved([self.x.into(), 0.0, self.z.into()]).between(bottom, top);
        match self.pieces[self.first..].last_mut() {
            Some(below)
                if below.kind == kind
                    && below.door.is_none()
                    && below.bounds == bounds.between(below.bounds.bottom(), bottom)
                    && (kind != Kind::Water || below.cost == cost) =>
            {
                (below.bounds.max[1], below.cost) = (top, cost);
            }
            _ => self.pieces.push(Piece { bounds, kind, cost, door: None }),
        }
    }

    fn boxes(&mut self, shape: &Shape, run: Range<i32>, door: Option<DoorLeaf>) {
        let (kind, cost) = self.solid(shape);
        for y in run {
            let corner = Cell::new(self.x, y, self.z).corner();
            let placed = shape.boxes.iter().map(|bounds| bounds.moved(corner));
            self.pieces.extend(placed.map(|bounds| Piece { bounds, kind, cost, door }));
        }
    }
}
