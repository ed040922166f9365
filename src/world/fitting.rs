//! Blocks whose shape differs from cell to cell: doors, trapdoors, chiselled blocks, and the
//! parts of blocks that are larger than a cell.

use std::sync::Arc;

use super::{Aabb, Block, Cell, Shape};

const PART: &str = "multiblock-monolithic-";
const PLATE: f64 = 0.125;
/// A chiselled block with more boxes than this counts as a cube.
const MAX_CUBOIDS: usize = 512;

/// What a type of block needs in order to take its shape in a cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Fitting {
    #[default]
    Fixed,
    Door {
        width: i32,
        height: i32,
    },
    Trapdoor,
    Chiselled,
    /// It stands at `own` within a box of parts. If it `spans`, its own boxes cover them all.
    Structure {
        size: [i32; 3],
        own: [i32; 3],
        spans: bool,
    },
    /// One of those parts, at this offset from its owner.
    Part([i32; 3]),
    /// It has taken its shape. This follows its code in its recipe.
    Made(Arc<str>),
}

/// What a cell's block entity says.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Placement {
    pub(crate) opened: bool,
    /// A door's rotation, in quarter turns.
    pub(crate) turns: i32,
    pub(crate) inverted: bool,
    /// A trapdoor's wall: north, east, south, west, then up and down.
    pub(crate) face: i32,
    pub(crate) degrees: i32,
    pub(crate) cuboids: Vec<u32>,
}

impl Fitting {
    /// Whether a block entity or an owner has yet to give the block its shape.
    pub(crate) fn depends_on_its_cell(&self) -> bool {
        matches!(self, Self::Door { .. } | Self::Trapdoor | Self::Chiselled | Self::Part(_))
    }

    /// For a code such as `multiblock-monolithic-n1-p2-0`.
    pub(crate) fn of_part(path: &str) -> Option<Self> {
        let offsets = path
            .strip_prefix(PART)?
            .split('-')
            .map(|part| part.replace('n', "-").replace('p', "").parse::<i8>().ok().map(i32::from));
        Some(Self::Part(offsets.collect::<Option<Vec<_>>>()?.try_into().ok()?))
    }
}

fn part_code(offset: [i32; 3]) -> String {
    let [x, y, z] =
        offset.map(|n| format!("{}{}", ["n", "", "p"][(n.signum() + 1) as usize], n.abs()));
    format!("game:{PART}{x}-{y}-{z}")
}

/// Each quarter turn takes south to east.
fn turned(boxes: &[Aabb], turns: i32) -> Vec<Aabb> {
    let turn = |Aabb { min, max }: Aabb, _| Aabb {
        min: [min[2], min[1], 1.0 - max[0]],
        max: [max[2], max[1], 1.0 - min[0]],
    };
    boxes.iter().map(|bounds| (0..turns.rem_euclid(4)).fold(*bounds, turn)).collect()
}

/// The costs and flags that a shape hands on to what is made from it.
fn dry(shape: &Shape) -> Shape {
    let Shape { steppable, floor_cost, kind_floor_costs, guessed, .. } = *shape;
    Shape { steppable, floor_cost, kind_floor_costs, guessed, ..Shape::empty() }
}

impl Placement {
    /// The block as it stands here.
    pub(crate) fn apply(&self, block: &Block) -> Block {
        let shape = block.shape();
        match shape.fitting {
            Fitting::Door { .. } => self.part(block.code(), block, [0; 3]),
            Fitting::Trapdoor => {
                let flat = if self.degrees.abs() == 180 || self.face == 4 {
                    (1.0 - PLATE, 1.0)
                } else {
                    (0.0, PLATE)
                };
                let north = Aabb { min: [0.0; 3], max: [1.0, 1.0, PLATE] };
                let upright = turned(
                    &[north],
                    if self.face < 4 { self.face.wrapping_neg() } else { self.degrees / 90 },
                );
                let closed = vec![Aabb::CUBE.between(flat.0, flat.1)];
                self.hinged(block.code(), block, closed, upright)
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

    /// The part at an offset from the block that this placement belongs to.
    pub(crate) fn part(&self, code: &str, owner: &Block, offset: [i32; 3]) -> Block {
        let shape = owner.shape();
        let boxes = match shape.fitting {
            Fitting::Door { .. } => {
                let panel = |turns: i32| {
                    let in_its_plane = offset[if turns % 2 == 0 { 2 } else { 0 }] == 0;
                    if in_its_plane { turned(&shape.boxes, turns) } else { Vec::new() }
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
        Self::default().made(code, owner, Shape { boxes, ..dry(shape) })
    }

    fn hinged(&self, code: &str, owner: &Block, closed: Vec<Aabb>, opened: Vec<Aabb>) -> Block {
        let shape = |boxes| Shape { boxes, ..dry(owner.shape()) };
        let opened = Self { opened: true, ..self.clone() }.made(code, owner, shape(opened));
        if self.opened { opened } else { self.made(code, owner, shape(closed).opens_to(opened)) }
    }

    fn made(&self, code: &str, owner: &Block, shape: Shape) -> Block {
        let owner = Some(owner.code()).filter(|owner| *owner != code);
        Block::new(code, shape.fitted(Fitting::Made(self.written(owner).into())))
    }

    /// A block that is put into a cell by itself, with all of its parts.
    pub(crate) fn assemble(&self, cell: Cell, block: &Block) -> Vec<(Cell, Block)> {
        let (first, last) = match block.shape().fitting {
            Fitting::Door { width, height } => {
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
