//! The time of day, the light and the climate. There is no light engine: a place has the hour's
//! daylight where the sky is open above it, and is dark under cover.

use std::time::Duration;

use crate::world::{Block, Blocks, Cell, Column};

/// A day lasts 48 minutes, as in the game, and the server starts at dawn.
pub(crate) const SECONDS_PER_HOUR: f64 = 120.0;
const DAWN: f64 = 6.0;
const DUSK: f64 = 20.0;
/// The game's light levels under an open sky, out of 32.
pub(super) const DAY_LIGHT: f64 = 22.0;
const NIGHT_LIGHT: f64 = 4.0;
/// In °C, everywhere and at any time.
pub(crate) const TEMPERATURE: f64 = 12.0;

/// Since the midnight before the world's first dawn.
fn hours(now: Duration) -> f64 {
    DAWN + now.as_secs_f64() / SECONDS_PER_HOUR
}

pub(crate) fn hour_of_day(now: Duration) -> f64 {
    hours(now) % 24.0
}

/// The first day is 1, and each midnight begins the next.
pub(crate) fn day_number(now: Duration) -> u64 {
    1 + hours(now) as u64 / 24
}

/// How long after `now` it is next this hour of the day.
pub(crate) fn time_until_hour(hour: f64, now: Duration) -> Duration {
    Duration::from_secs_f64((hour - hour_of_day(now)).rem_euclid(24.0) * SECONDS_PER_HOUR)
}

/// The light level under an open sky.
pub(crate) fn sky_light(now: Duration) -> f64 {
    if (DAWN..DUSK).contains(&hour_of_day(now)) { DAY_LIGHT } else { NIGHT_LIGHT }
}

/// The light level in a cell. Any solid block above it is cover, except leaves and glass.
pub(crate) fn light_level(blocks: &Blocks, cell: Cell, now: Duration) -> f64 {
    let is_clear =
        |block: &Block| ["leaves", "glass"].iter().any(|word| block.code().contains(word));
    let mut is_covered = false;
    if let Column::Loaded(chunk) = blocks.column(cell.x, cell.z) {
        chunk.runs(cell.x, cell.z, cell.y.saturating_add(1)..i32::MAX, |block, _| {
            is_covered |= block.shape().is_solid() && !block.is_outside() && !is_clear(block);
        });
    }
    if is_covered { 0.0 } else { sky_light(now) }
}
