//! Gives a door, a trapdoor, a chiselled block or a part of a multiblock its shape in one cell.

use super::fitting::part_code;
use super::{Aabb, Block, Cell, Fitting, Shape};

/// A chiselled block with more boxes than this counts as a cube.
const MAX_CUBOIDS: usize = 512;

/// What a cell's block entity says about the shape of its block.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Placement {
    pub(crate) opened: bool,
    /// A door's rotation, in quarter turns.
    pub(crate) turns: i32,
    pub(crate) inverted: bool,
    /// The face of the block that a trapdoor was put on: north, east, south, west, up, down.
    pub(crate) face: i32,
    pub(crate) degrees: i32,
    pub(crate) cuboids: Vec<u32>,
}

#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
    Z,
}

/// Turns boxes about the centre of their cell. A quarter turn about x takes the bottom to the
/// north, one about y the south to the east, and one about z the bottom to the east.
fn turned(boxes: &[Aabb], axis: Axis, quarter_turns: i32) -> Vec<Aabb> {
    let (first, second) = match axis {
        Axis::X => (1, 2),
        Axis::Y => (2, 0),
        Axis::Z => (0, 1),
    };
    let turn = |old: Aabb, _| {
        let mut new = old;
        (new.min[first], new.max[first]) = (1.0 - old.max[second], 1.0 - old.min[second]);
        (new.min[second], new.max[second]) = (old.min[first], old.max[first]);
        new
    };
    boxes.iter().map(|bounds| (0..quarter_turns.rem_euclid(4)).fold(*bounds, turn)).collect()
}

/// An empty shape with the costs and flags of `shape`, but not its fluid.
fn without_boxes(shape: &Shape) -> Shape {
    let Shape { steppable, floor_cost, kind_floor_costs, guessed, .. } = *shape;
    Shape { steppable, floor_cost, kind_floor_costs, guessed, ..Shape::empty() }
}

impl Placement {
    /// The block with the shape that this placement gives it.
    pub(crate) fn apply(&self, block: &Block) -> Block {
        let shape = block.shape();
        match shape.fitting {
            Fitting::Door { .. } => self.part(block.code(), block, [0; 3]),
            Fitting::Trapdoor { .. } => {
                let closed = self.attached(&shape.boxes);
                let opened = self.attached(&turned(&shape.boxes, Axis::X, 1));
                self.hinged(block.code(), block, closed, opened)
            }
            Fitting::Chiselled if (1..=MAX_CUBOIDS).contains(&self.cuboids.len()) => {
                let corners = |bits: u32| {
                    std::array::from_fn(|i| {
                        f64::from((bits >> (4 * i) & 15) + u32::from(i >= 3)) / 16.0
                    })
                };
                let shape = Shape::boxes(self.cuboids.iter().copied().map(corners));
                self.made(block.code(), block, shape)
            }
            _ => block.clone(),
        }
    }

    /// A trapdoor's boxes, turned for the face that it was put on.
    fn attached(&self, boxes: &[Aabb]) -> Vec<Aabb> {
        const UP: i32 = 4;
        const DOWN: i32 = 5;
        let own_turns = self.degrees / 90;
        let (about_z, about_y) = match self.face {
            UP => (0, own_turns),
            DOWN => (2, own_turns),
            side => (own_turns, 2 - side.rem_euclid(4)),
        };
        turned(&turned(boxes, Axis::Z, about_z), Axis::Y, about_y)
    }

    /// The part at an offset from the block that this placement belongs to.
    pub(crate) fn part(&self, code: &str, owner: &Block, offset: [i32; 3]) -> Block {
        let shape = owner.shape();
        let boxes = match shape.fitting {
            Fitting::Door { .. } => {
                let panel = |turns: i32| {
                    let in_its_plane = offset[if turns % 2 == 0 { 2 } else { 0 }] == 0;
                    if in_its_plane { turned(&shape.boxes, Axis::Y, turns) } else { Vec::new() }
                };
                return self.hinged(
                    code,
                    owner,
                    panel(self.turns),
                    panel(self.turns + if self.inverted { 1 } else { -1 }),
                );
            }
            Fitting::Structure { spans: true, .. } => {
                let shift = offset.map(|cells| -f64::from(cells));
                shape
                    .boxes
                    .iter()
                    .map(|bounds| bounds.moved(shift))
                    .filter_map(|bounds| bounds.within(&Aabb::CUBE))
                    .collect()
            }
            _ => shape.boxes.clone(),
        };
        Self::default().made(code, owner, Shape { boxes, ..without_boxes(shape) })
    }

    /// A door or trapdoor in its present state. A closed one knows its opened form.
    fn hinged(&self, code: &str, owner: &Block, closed: Vec<Aabb>, opened: Vec<Aabb>) -> Block {
        let shape = |boxes| Shape { boxes, ..without_boxes(owner.shape()) };
        let opened = Self { opened: true, ..self.clone() }.made(code, owner, shape(opened));
        match owner.shape().fitting {
            _ if self.opened => opened,
            Fitting::Door { by_hand: false, .. } | Fitting::Trapdoor { by_hand: false } => {
                self.made(code, owner, shape(closed))
            }
            _ => self.made(code, owner, shape(closed).opens_to(opened)),
        }
    }

    fn made(&self, code: &str, owner: &Block, shape: Shape) -> Block {
        let owner = Some(owner.code()).filter(|owner| *owner != code);
        Block::new(code, shape.fitted(Fitting::Made(self.written(owner).into())))
    }

    /// The cells and blocks that placing `block` writes: itself, and its parts if it has any.
    pub(crate) fn assemble(&self, cell: Cell, block: &Block) -> Vec<(Cell, Block)> {
        let (first, last) = match block.shape().fitting {
            Fitting::Door { width, height, .. } => {
                ([0, 0, (1 - width).min(0)], [(width - 1).max(0), (height - 1).max(0), 0])
            }
            Fitting::Structure { size, own, .. } => {
                (own.map(|own| -own), [0, 1, 2].map(|i| (size[i] - 1 - own[i]).max(0)))
            }
            _ => ([0; 3], [0; 3]),
        };
        let parts =
            Cell::from(first).through(last.into()).map(|Cell { x, y, z }| match [x, y, z] {
                [0, 0, 0] => (cell, self.apply(block)),
                offset => (cell.offset(x, y, z), self.part(&part_code(offset), block, offset)),
            });
        parts.collect()
    }
}
