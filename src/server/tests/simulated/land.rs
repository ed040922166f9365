//! Cluttered land for a simulated server, on a disk that can fail.

use std::ops::RangeInclusive;

use parking_lot::Mutex;

use crate::input::InputError;
use crate::util::Random;
use crate::world::scene::{ALL_BLOCKS, fill, plain};
use crate::world::store::{ChunkStore, InMemoryStore};
use crate::world::{BlockCatalog, Cell, Chunk, ChunkPos};

#[derive(Clone, Copy, Debug)]
pub(super) enum Disk {
    Sound,
    Fails,
    Panics,
}

/// Four tiles meet at its home.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// It stays loaded, and is so small that its creatures are always in each other's way.
    Yard,
    /// An island in a world that is too large to stay loaded, so its far end comes and goes.
    Strip,
}

pub(super) struct Land {
    layout: Layout,
    blocks: InMemoryStore,
    pub(super) disk: Mutex<Disk>,
}

impl Layout {
    fn columns(self) -> [RangeInclusive<i32>; 2] {
        match self {
            Self::Yard => [-9..=8, -9..=8],
            Self::Strip => [-16..=239, -16..=15],
        }
    }

    /// A cell near the ground.
    pub(super) fn cell(self, random: &mut Random) -> Cell {
        let [x, z] = self.columns().map(|range| random.whole(range));
        Cell::new(x, *random.pick(&[-2, -1, 0, 0, 0, 0, 0, 1, 1, 2, 3]).unwrap(), z)
    }
}

/// A block, and the far corner of a small box of it. Doors come singly, because the oracle tries
/// every set of them around a move.
pub(super) fn clutter(from: Cell, random: &mut Random) -> (&'static str, Cell) {
    let code = if random.chance(0.3) { "air" } else { random.pick(ALL_BLOCKS).unwrap() };
    let [x, y, z] = [(); 3].map(|()| *random.pick(&[0, 0, 0, 1, 2]).unwrap());
    let is_door = ["door", "gate", "trapdoor"].contains(&code);
    (code, if is_door { from.offset(0, y.min(1), 0) } else { from.offset(x, y, z) })
}

impl Land {
    pub(super) fn new(layout: Layout, random: &mut Random) -> Self {
        let [along, _] = layout.columns();
        let mut world = plain(*along.start(), *along.end());
        fill(&mut world, "water", [3, -3, 3], [7, -1, 7]);
        for _ in 0..random.whole(0..=4 * along.count() as i32) {
            let from = layout.cell(random);
            let (code, to) = clutter(from, random);
            let [from, to] = [from, to].map(|cell| [cell.x, cell.y, cell.z]);
            fill(&mut world, code, from, to);
        }
        Self { layout, blocks: InMemoryStore(world), disk: Mutex::new(Disk::Sound) }
    }
}

impl ChunkStore for Land {
    fn format(&self) -> &'static str {
        "simulated"
    }

    fn bounds(&self) -> (Cell, Cell) {
        let (min, max) = self.blocks.bounds();
        let sea = if self.layout == Layout::Strip { 256 } else { 0 };
        (min.offset(-sea, 0, -sea), max.offset(sea, 0, sea))
    }

    fn may_hold(&self, at: ChunkPos) -> bool {
        self.blocks.may_hold(at) && at.z <= 0
    }

    fn read(&self, at: ChunkPos, catalog: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError> {
        match *self.disk.lock() {
            Disk::Sound => self.blocks.read(at, catalog),
            Disk::Fails => Err(InputError::new("simulated", "the disk has failed")),
            Disk::Panics => std::panic::resume_unwind(Box::new(())),
        }
    }

    fn spawn(&self, _: &dyn BlockCatalog) -> Cell {
        Cell::default()
    }
}
