//! The source of a world that has no land until some is sent to it.

use std::fmt;
use std::str::FromStr;

use crate::input::InputError;
use crate::world::store::ChunkStore;
use crate::world::{BlockCatalog, Cell, Chunk, ChunkPos, MAX_HEIGHT};

/// How far it reaches from the origin along x and z: a little beyond Minecraft's border.
const RADIUS: i32 = 32_000_000;

/// Its heights are whole sections. As text it is its lowest and its highest y, such as `-64,319`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EmptyWorld {
    lowest: i32,
    highest: i32,
}

impl EmptyWorld {
    pub(crate) const FORMAT: &str = "empty";
}

impl Default for EmptyWorld {
    fn default() -> Self {
        Self { lowest: -128, highest: 383 }
    }
}

impl FromStr for EmptyWorld {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let height =
            |part: &str| part.trim().parse().ok().filter(|y| (-MAX_HEIGHT..MAX_HEIGHT).contains(y));
        match text.split_once(',').and_then(|(low, high)| height(low).zip(height(high))) {
            Some((low, high)) if low <= high => Ok(Self { lowest: low & !15, highest: high | 15 }),
            _ => Err(format!(
                "expected the lowest and the highest y, from -{MAX_HEIGHT} to {}, such as -64,319",
                MAX_HEIGHT - 1
            )),
        }
    }
}

impl fmt::Display for EmptyWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.lowest, self.highest)
    }
}

impl ChunkStore for EmptyWorld {
    fn format(&self) -> &'static str {
        Self::FORMAT
    }

    fn bounds(&self) -> (Cell, Cell) {
        (Cell::new(-RADIUS, self.lowest, -RADIUS), Cell::new(RADIUS - 1, self.highest, RADIUS - 1))
    }

    fn may_hold(&self, _: ChunkPos) -> bool {
        false
    }

    fn read(&self, _: ChunkPos, _: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError> {
        Ok(None)
    }

    fn spawn(&self, _: &dyn BlockCatalog) -> Cell {
        Cell::new(0, 0.clamp(self.lowest, self.highest), 0)
    }

    fn chunks(&self) -> Box<dyn Iterator<Item = ChunkPos> + '_> {
        Box::new(std::iter::empty())
    }
}
