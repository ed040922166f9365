//! Which of a brick's places are stances of a flier, as far as the sections' masks tell.

use std::ops::Range;

use super::directions::LAYER;
use crate::nav::Body;
use crate::world::masks::EMPTY_MASKS;
use crate::world::{Blocks, ChunkPos, Column, Section};

/// A brick has this many places a side.
pub(super) const SIDE: i32 = 8;
/// With the border of one place all around.
const BORDERED: usize = SIDE as usize + 2;
/// With the widest body, and boxes that reach two cells beyond their own.
const MAX_COLUMNS: usize = BORDERED + 7 + 4;

/// A brick and its border: for each z, the bits `10 * x + y`.
pub(super) type Places = [u128; BORDERED];

#[derive(Default)]
pub(super) struct BrickMasks {
    /// The body would touch a cube or a liquid there, or leave the loaded world.
    pub(super) blocked: Places,
    /// An odd cell is near, so only the full rules can tell.
    pub(super) doubtful: Places,
}

impl BrickMasks {
    pub(super) fn doubt(&mut self, places: &Places) {
        for (z, doubtful) in self.doubtful.iter_mut().enumerate() {
            *doubtful |= places[z] & !self.blocked[z];
        }
    }
}

/// The 27 places around one, which is given by its x, y and z within the brick.
#[inline(always)]
pub(super) fn around(places: &Places, [x, y, z]: [usize; 3]) -> u32 {
    let layer = |z: usize| (places[z] >> (10 * x + y)) as u32 & LAYER;
    layer(z) | layer(z + 1) << 3 | layer(z + 2) << 6
}

/// The bits of a range, as far as it lies within 0 to 63.
fn bits(range: Range<i32>) -> u64 {
    let below = |end: i32| (1 << end.clamp(0, 63)) - 1;
    below(range.end) & !below(range.start)
}

/// The places of a box, as far as the brick has them. Its corners count from the border.
pub(super) fn places_within(min: [i32; 3], max: [i32; 3]) -> Places {
    let span = |axis: usize| min[axis].max(0)..(max[axis] + 1).min(BORDERED as i32);
    let column = u128::from(bits(span(1)));
    let layer = span(0).fold(0, |layer, x| layer | column << (BORDERED as i32 * x));
    std::array::from_fn(|z| if span(2).contains(&(z as i32)) { layer } else { 0 })
}

/// The cells that a brick's places depend on: a bit for each height, by z and x.
pub(super) struct Columns {
    blocked: [[u64; MAX_COLUMNS]; MAX_COLUMNS],
    odd: [[u64; MAX_COLUMNS]; MAX_COLUMNS],
}

impl Default for Columns {
    fn default() -> Self {
        Self { blocked: [[0; MAX_COLUMNS]; MAX_COLUMNS], odd: [[0; MAX_COLUMNS]; MAX_COLUMNS] }
    }
}

/// What a brick's cells hold.
struct Contents {
    has_blocked: bool,
    has_odd: bool,
    has_unloaded: bool,
}

impl Columns {
    /// The masks of the brick with this lowest place, unless all of it is open air, and whether
    /// an unloaded chunk is near.
    pub(super) fn masks(
        &mut self,
        blocks: &Blocks,
        body: &Body,
        origin: [i32; 3],
    ) -> (Option<BrickMasks>, bool) {
        let (spill, class) = (blocks.spill(), body.class());
        let (width, height) = (i32::from(class.width), i32::from(class.height));
        let margin = [spill.sideways, spill.up, spill.sideways];
        let first = [0, 1, 2].map(|i| origin[i] - 1 - margin[i]);
        let (wide, high) = (width + 2 * spill.sideways, height + spill.up + spill.down);
        let contents = self.read(blocks, first, SIDE + 1 + wide, SIDE + 1 + high);
        if !contents.has_blocked && !contents.has_odd {
            return (None, false);
        }
        let mut masks = BrickMasks::default();
        if contents.has_blocked {
            masks.blocked = touched(&self.blocked, [spill.sideways, spill.up], [width, height]);
        }
        if contents.has_odd {
            let near = touched(&self.odd, [0; 2], [wide, high]);
            masks.doubtful = std::array::from_fn(|z| near[z] & !masks.blocked[z]);
        }
        let side = (SIDE + 1 + wide) as usize;
        self.blocked[..side].iter_mut().for_each(|row| row.fill(0));
        if contents.has_odd {
            self.odd[..side].iter_mut().for_each(|row| row.fill(0));
        }
        (Some(masks), contents.has_unloaded)
    }

    /// Reads `side` by `side` columns of `count` cells, into columns that are empty.
    fn read(&mut self, blocks: &Blocks, [x, y, z]: [i32; 3], side: i32, count: i32) -> Contents {
        let (mut any_blocked, mut any_odd, mut has_unloaded) = (0, 0, false);
        let wanted = bits(0..count);
        let last = ChunkPos::of_column(x + side - 1, z + side - 1);
        for at in ChunkPos::of_column(x, z).through(last) {
            let corner = at.corner(0);
            let within = |first: i32, corner: i32| {
                (corner - first).max(0) as usize
                    ..(corner + Section::SIZE - first).min(side) as usize
            };
            let (xs, zs) = (within(x, corner.x), within(z, corner.z));
            let column = blocks.chunk(at);
            let inside = match column {
                Column::Loaded(_) => bits(blocks.heights().start - y..blocks.heights().end - y),
                Column::Unloaded | Column::Absent => 0,
            };
            has_unloaded |= matches!(column, Column::Unloaded);
            let outside = wanted & !inside;
            if outside != 0 {
                any_blocked |= outside;
                self.blocked[zs.clone()].iter_mut().for_each(|row| row[xs.clone()].fill(outside));
            }
            let Column::Loaded(chunk) = column else { continue };
            for bottom in (y & !15..y + count).step_by(Section::SIZE as usize) {
                let masks = chunk.section(bottom).map(Section::masks);
                let Some(masks) = masks.filter(|it| !std::ptr::eq(*it, &EMPTY_MASKS)) else {
                    continue;
                };
                let (up, down) = ((bottom - y).max(0), (y - bottom).max(0));
                let place = |cells: u16| u64::from(cells) << up >> down & wanted;
                for dz in zs.clone() {
                    let first = ((z + dz as i32) & 15) << 4 | (x + xs.start as i32) & 15;
                    let row = &masks[first as usize..][..xs.len()];
                    for (dx, mask) in xs.clone().zip(row) {
                        let (blocked, odd) =
                            (place(mask.solid() | mask.water()), place(mask.odd()));
                        self.blocked[dz][dx] |= blocked;
                        self.odd[dz][dx] |= odd;
                        (any_blocked, any_odd) = (any_blocked | blocked, any_odd | odd);
                    }
                }
            }
        }
        Contents { has_blocked: any_blocked != 0, has_odd: any_odd != 0, has_unloaded }
    }
}

/// The places at which a box of a width and a height holds any of the cells. It skips so many
/// columns and heights at the start.
fn touched(
    cells: &[[u64; MAX_COLUMNS]; MAX_COLUMNS],
    [skipped, below]: [i32; 2],
    [width, height]: [i32; 2],
) -> Places {
    let (skipped, width) = (skipped as usize, width as usize);
    let mut places = Places::default();
    for (z, row) in cells[skipped..][..BORDERED + width - 1].iter().enumerate() {
        let mut layer = 0;
        for columns in row[skipped..][..BORDERED + width - 1].windows(width).rev() {
            let column = columns.iter().fold(0, |all, column| all | column) >> below;
            let feet = (1..height).fold(column, |all, up| all | column >> up);
            layer = layer << BORDERED | u128::from(feet & bits(0..BORDERED as i32));
        }
        let first = (z + 1).saturating_sub(width);
        places[first..BORDERED.min(z + 1)].iter_mut().for_each(|places| *places |= layer);
    }
    places
}
