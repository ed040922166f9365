//! The movement rules on bit masks, for cubes and water.
//!
//! Among whole cubes both half-moves sweep the same cells, so a move is a few operations on the
//! masks of at most four footprints. Wherever the full rules could say otherwise, this declines.

mod all_moves;
mod footprints;
mod jump;
mod one_move;
mod stances;

pub(super) use all_moves::PlainMoves;

use super::body::BodyClass;
use super::mask_reader::{HeightWindow, MaskReader};
use super::stance::Stance;
use crate::world::{Blocks, ColumnMask, CreatureKind, Spill};

/// The masks of a footprint and of the eight around it, by `(dz + 1) * 3 + dx + 1`.
pub(super) type Neighbourhood = [ColumnMask; 9];

const OWN: usize = 4;

#[inline(always)]
fn beside([x, z]: [i32; 2]) -> usize {
    ((z + 1) * 3 + x + 1) as usize
}

/// The bits from 0 up to `end`, which is not included.
#[inline(always)]
fn below(end: u32) -> u32 {
    (1 << end) - 1
}

/// What the masks say of one move.
pub(super) enum CubeMove {
    Lands(Stance),
    Blocked,
    AskTheRules,
}

/// One body class on the masks of some blocks. A move is judged in a window of at most 16 cells
/// around the feet.
pub(super) struct CubeRules<'a> {
    pub(super) masks: MaskReader<'a>,
    blocks: &'a Blocks,
    class: BodyClass,
    height: u32,
    /// How many cells below the feet, and above the head, can hold a box that reaches the body.
    margins: [u32; 2],
    /// The bit of the feet in a window, and how many cells the window has.
    feet: u32,
    window_size: u32,
    /// As much of the body's step and fall as the window has room for.
    rise: u32,
    drop: u32,
    /// The window has room for all of both.
    is_whole: bool,
    /// A footprint is one column, and no box reaches into it from beside.
    is_narrow: bool,
    /// False for a body that is too tall for a window, lives in water, or flies.
    pub(super) applies: bool,
    /// They apply, and the body neither jumps nor dives, so a window shows all its moves.
    shows_all_moves: bool,
}

impl<'a> CubeRules<'a> {
    pub(super) fn new(blocks: &'a Blocks, class: BodyClass) -> Self {
        let Spill { sideways, up, down } = blocks.spill();
        // The cell above the head also shows whether the water at the feet is deep.
        let headroom = u32::from(class.jump > 0);
        let margins = [1 + up as u32, down.max(1) as u32 + headroom];
        let room = 16 - margins[0] - margins[1];
        let height = u32::from(class.height).min(room - 2);
        let (step, fall) = (u32::from(class.step), u32::from(class.fall));
        let rise = step.clamp(1, (room - height) / 2);
        let drop = fall.min(room - height - rise);
        let walks = class.kind != CreatureKind::Sea && !class.flies;
        let applies = walks && height == u32::from(class.height);
        Self {
            masks: MaskReader::new(blocks),
            blocks,
            class,
            height,
            margins,
            feet: margins[0] + drop,
            window_size: margins[0] + drop + rise + height + margins[1],
            rise,
            drop,
            is_whole: rise >= step && drop == fall,
            is_narrow: class.width == 1 && sideways == 0,
            applies,
            shows_all_moves: applies && class.jump == 0 && !class.dives,
        }
    }

    /// The verdict on a move that finds no level, or no floor, in its window.
    fn beyond_the_window(&self) -> CubeMove {
        if self.is_whole { CubeMove::Blocked } else { CubeMove::AskTheRules }
    }

    /// Whether these masks hold something that takes the full rules for this body.
    #[inline(always)]
    fn needs_the_rules(&self, mask: ColumnMask) -> bool {
        mask.odd() != 0 || self.class.swims_up && mask.water() != 0
    }

    #[inline(always)]
    fn window(&self, feet: i32) -> HeightWindow {
        HeightWindow::new(feet - self.feet as i32, self.window_size)
    }

    /// Whether these masks hold no water, nothing odd, and no marked top up to the bit `highest`.
    #[inline(always)]
    fn is_dry_ground(masks: &[ColumnMask], highest: u32) -> bool {
        let all = union(masks);
        let marked_tops = || {
            let tops = masks.iter().map(|mask| mask.marked() & !(mask.solid() >> 1));
            u32::from(tops.fold(0, |a, b| a | b)) & below(highest)
        };
        all.is_plain() || all.water() | all.odd() == 0 && marked_tops() == 0
    }

    /// The greatest rise of a body whose feet are dry.
    #[inline(always)]
    fn dry_rise(&self) -> u32 {
        self.rise.min(self.class.step.into())
    }

    /// Whether the body's own footprint may have something to climb or swim up.
    pub(super) fn may_lead_up(&self, around: &Neighbourhood) -> bool {
        self.needs_the_rules(around[OWN])
    }
}

#[inline(always)]
fn union(masks: &[ColumnMask]) -> ColumnMask {
    let mut all = ColumnMask::default();
    for mask in masks {
        all = all | *mask;
    }
    all
}
