//! What fills a cell: a code for people, and a shape for the movement rules.

use std::sync::{Arc, LazyLock};

use super::{Aabb, ColumnMask, CreatureKind, EPSILON, Fitting};

/// How many cells a box may reach beyond its own.
const MAX_REACH: f64 = 2.0;
/// A traversal cost above this makes a block impassable.
const MAX_COST: f64 = 10_000.0;
pub(crate) const WATER_COST: f64 = 5.0;

/// The content of a cell. It is a shared handle: make each kind once, and clone it.
#[derive(Clone, Debug)]
pub struct Block(Arc<BlockData>);

#[derive(Debug, PartialEq)]
struct BlockData {
    /// This and the spill follow from the shape. Every section that is read needs both.
    mask: ColumnMask,
    spill: Spill,
    code: String,
    shape: Shape,
}

/// How many cells beyond their own some boxes reach.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spill {
    pub(crate) sideways: i32,
    pub(crate) up: i32,
    pub(crate) down: i32,
}

impl Spill {
    fn of(shape: &Shape) -> Self {
        let cells = |reach: f64| (reach - EPSILON).ceil() as i32;
        let of_box = |Aabb { min, max }: &Aabb| Self {
            sideways: cells((max[0].max(max[2]) - 1.0).max(-min[0].min(min[2]))),
            up: cells(max[1] - 1.0),
            down: cells(-min[1]),
        };
        let opened = shape.opens_to.as_ref().map(Block::spill).unwrap_or_default();
        shape.boxes.iter().map(of_box).fold(opened, Self::max)
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self {
            sideways: self.sideways.max(other.sideways),
            up: self.up.max(other.up),
            down: self.down.max(other.down),
        }
    }
}

/// Collision boxes and flags: all that the movement rules know of a block.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub(crate) boxes: Vec<Aabb>,
    pub(crate) steppable: bool,
    pub(crate) climbable: bool,
    /// Its top bears any body, though it has no box there: scaffolding.
    pub(crate) platform: bool,
    pub(crate) floor_cost: f64,
    pub(crate) fluid: Fluid,
    pub(crate) opens_to: Option<Block>,
    pub(crate) fitting: Fitting,
    /// What its floor and its fluid cost the kinds of creature that have costs of their own.
    pub(crate) kind_floor_costs: KindCosts,
    pub(crate) kind_fluid_costs: KindCosts,
    pub(crate) guessed: bool,
}

pub(crate) type KindCosts = [Option<f32>; CreatureKind::COUNT];

/// What a shape is to one kind of creature.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    pub(crate) steppable: bool,
    pub(crate) floor_cost: f64,
    pub(crate) fluid: Fluid,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fluid {
    None,
    Water {
        cost: f64,
    },
    /// Lava or fire.
    Hazard,
}

/// Gives world files and the terrain generator the blocks for their codes.
pub trait BlockCatalog {
    /// The block for a code such as `game:rock-granite`; a best guess if it is unknown.
    fn block(&self, code: &str) -> Block;
}

static AIR: LazyLock<Block> = LazyLock::new(|| Block::new("game:air", Shape::empty()));
static OUTSIDE: LazyLock<Block> =
    LazyLock::new(|| Block::new("game:outside", Shape::cube().unsteppable()));

impl Block {
    /// A kind of block. The code appears in messages only.
    pub fn new(code: impl Into<String>, shape: Shape) -> Self {
        let (mask, spill) = (shape.mask(), Spill::of(&shape));
        Self(Arc::new(BlockData { mask, spill, code: code.into(), shape }))
    }

    /// The empty block.
    pub fn air() -> &'static Self {
        &AIR
    }

    /// Fills the cells of a chunk that lie beyond the world's edge.
    pub fn outside() -> &'static Self {
        &OUTSIDE
    }

    /// The code, such as `game:rock-granite`.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// The shape.
    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// This block standing in the liquid that `liquid` is made of.
    pub fn flooded(&self, liquid: &Self) -> Self {
        let Shape { fluid, kind_fluid_costs, .. } = *liquid.shape();
        let mut shape = Shape { fluid, kind_fluid_costs, ..self.shape().clone() };
        shape.opens_to = shape.opens_to.map(|opened| opened.flooded(liquid));
        Self::new(self.code(), shape)
    }

    pub(crate) fn mask(&self) -> ColumnMask {
        self.0.mask
    }

    pub(super) fn spill(&self) -> Spill {
        self.0.spill
    }

    pub(crate) fn is_outside(&self) -> bool {
        Arc::ptr_eq(&self.0, &OUTSIDE.0)
    }
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Shape {
    /// No boxes, like air or grass.
    pub fn empty() -> Self {
        Self::boxes([])
    }

    /// The full cell.
    pub fn cube() -> Self {
        Self::boxes([[0.0, 0.0, 0.0, 1.0, 1.0, 1.0]])
    }

    /// Boxes as `[x1, y1, z1, x2, y2, z2]`, where the cell runs from 0 to 1. They are cut off
    /// two cells beyond it, and those without volume are left out.
    pub fn boxes(boxes: impl IntoIterator<Item = [f64; 6]>) -> Self {
        let boxes = boxes
            .into_iter()
            .map(|corners| corners.map(|value| value.clamp(-MAX_REACH, 1.0 + MAX_REACH)))
            .map(|c| Aabb {
                min: std::array::from_fn(|i| c[i].min(c[i + 3])),
                max: std::array::from_fn(|i| c[i].max(c[i + 3])),
            })
            .filter(|bounds| (0..3).all(|i| bounds.max[i] - bounds.min[i] > EPSILON))
            .collect();
        Self {
            boxes,
            steppable: true,
            climbable: false,
            platform: false,
            floor_cost: 0.0,
            fluid: Fluid::None,
            opens_to: None,
            fitting: Fitting::Fixed,
            kind_floor_costs: KindCosts::default(),
            kind_fluid_costs: KindCosts::default(),
            guessed: false,
        }
    }

    /// Water, which costs 5 to walk or swim in, and a sea creature nothing.
    pub fn water() -> Self {
        Self { fluid: Fluid::Water { cost: WATER_COST }, ..Self::empty() }
            .with_cost_for(CreatureKind::Sea, 0.0)
    }

    /// Lava or fire: no body enters it or stands on it.
    pub fn hazard() -> Self {
        Self { fluid: Fluid::Hazard, ..Self::empty() }
    }

    /// Nobody stands on its boxes, as with a fence.
    pub fn unsteppable(self) -> Self {
        Self { steppable: false, ..self }
    }

    /// A ladder.
    pub fn climbable(self) -> Self {
        Self { climbable: true, ..self }
    }

    /// A closed door, gate or trapdoor, which a door opener can turn into `opened`.
    pub fn opens_to(self, opened: Block) -> Self {
        Self { opens_to: Some(opened), ..self }
    }

    /// What a move costs beyond its length if it ends on this floor, in this water, or with the
    /// body in this block that has no boxes. Below 0 counts as 0, and above 10,000 as impassable.
    pub fn with_cost(self, cost: f64) -> Self {
        let cost = cost.max(0.0);
        match self.fluid {
            Fluid::Water { .. } if cost > MAX_COST => {
                Self { fluid: Fluid::Hazard, kind_fluid_costs: KindCosts::default(), ..self }
            }
            Fluid::Water { .. } => Self { fluid: Fluid::Water { cost }, ..self },
            _ if cost > MAX_COST && self.is_solid() => self.unsteppable(),
            _ if cost > MAX_COST => Self { fluid: Fluid::Hazard, ..self },
            _ => Self { floor_cost: cost, ..self },
        }
    }

    /// As [`with_cost`](Self::with_cost), for one kind of creature. A hazard that has a cost
    /// of at most 10,000 for a kind is water to it, as boiling water is to the heat-proof.
    pub fn with_cost_for(mut self, kind: CreatureKind, cost: f64) -> Self {
        let costs = match self.fluid {
            Fluid::None => &mut self.kind_floor_costs,
            _ => &mut self.kind_fluid_costs,
        };
        costs[kind as usize] = Some(cost.max(0.0) as f32);
        self
    }

    /// Marks the shape as a guess, which an explanation that rests on it then says.
    pub fn guessed(self) -> Self {
        Self { guessed: true, ..self }
    }

    pub(crate) fn is_guessed(&self) -> bool {
        self.guessed
    }

    pub(crate) fn footing(&self, kind: CreatureKind) -> Footing {
        let own = |costs: &KindCosts| costs[kind as usize].map(f64::from);
        let floor_cost = own(&self.kind_floor_costs).unwrap_or(self.floor_cost);
        let fluid = match own(&self.kind_fluid_costs) {
            Some(cost) if cost > MAX_COST => Fluid::Hazard,
            Some(cost) => Fluid::Water { cost },
            None if floor_cost > MAX_COST && !self.is_solid() => Fluid::Hazard,
            None => self.fluid,
        };
        let steppable = self.steppable && floor_cost <= MAX_COST && fluid != Fluid::Hazard;
        Footing { steppable, floor_cost: floor_cost.min(MAX_COST), fluid }
    }

    /// The mask of one cell of this shape, at the bottom of an empty column.
    fn mask(&self) -> ColumnMask {
        let footings = CreatureKind::ALL.map(|kind| (kind, self.footing(kind)));
        let all = |test: fn(CreatureKind, Fluid) -> bool| {
            footings.iter().all(|(kind, footing)| test(*kind, footing.fluid))
        };
        let is_dry = all(|_, fluid| fluid == Fluid::None);
        let is_hazard = all(|_, fluid| fluid == Fluid::Hazard);
        let is_water = all(|kind, fluid| match fluid {
            Fluid::Water { cost } => cost == WATER_COST || kind == CreatureKind::Sea,
            Fluid::None | Fluid::Hazard => false,
        });
        let is_free = footings.iter().all(|(_, footing)| footing.floor_cost == 0.0);
        let is_steppable = footings.iter().all(|(_, footing)| footing.steppable);
        let (is_cube, is_boxless) = (self.boxes == [Aabb::CUBE], !self.is_solid());
        ColumnMask(if self.climbable || self.platform || self.opens_to.is_some() {
            ColumnMask::ODD
        } else if is_boxless && is_dry && is_free {
            0
        } else if is_boxless && is_water && is_free {
            ColumnMask::WATER
        } else if is_cube && is_dry && is_free && is_steppable {
            ColumnMask::SOLID
        } else if is_cube && is_dry || is_boxless && is_hazard {
            ColumnMask::SOLID | ColumnMask::MARKED
        } else {
            ColumnMask::ODD
        })
    }

    pub(crate) fn fitted(self, fitting: Fitting) -> Self {
        Self { fitting, ..self }
    }

    /// Whether it has any collision box.
    pub fn is_solid(&self) -> bool {
        !self.boxes.is_empty()
    }

    pub(crate) fn is_open_air(&self) -> bool {
        !self.is_solid()
            && !self.climbable
            && !self.platform
            && self.fluid == Fluid::None
            && self.steppable
    }

    /// Whether the cell holds water.
    pub fn is_water(&self) -> bool {
        matches!(self.fluid, Fluid::Water { .. })
    }
}
