//! What a world holds, counted one chunk at a time.

use std::collections::BTreeMap;

use super::chunks::enclosing;
use crate::input::InputError;
use crate::world::store::ChunkStore;
use crate::world::{BlockCatalog, Cell, Chunk, ChunkPos};

/// Faults beyond this many are only counted.
const MAX_FAULTS_KEPT: usize = 1000;

#[derive(Default)]
pub(crate) struct Census {
    /// The box around all chunks that could be read.
    pub(crate) bounds: Option<(Cell, Cell)>,
    /// By code. A Vintage Story block in a liquid counts as one of each.
    pub(crate) blocks: BTreeMap<String, u64>,
    pub(crate) chunks: u64,
    pub(crate) unreadable_chunks: u64,
    pub(crate) faults: Vec<InputError>,
}

impl Census {
    /// Calls `step` for each of the store's chunks.
    pub(crate) fn take(
        store: &dyn ChunkStore,
        catalog: &dyn BlockCatalog,
        mut step: impl FnMut(),
    ) -> Self {
        let mut census = Self::default();
        if let Some(file) = store.whole().and_then(|world| world.file.as_ref()) {
            return Self { bounds: Some(file.bounds), blocks: file.blocks.clone(), ..census };
        }
        for at in store.chunks() {
            match store.read(at, catalog) {
                Ok(Some(chunk)) => census.add(at, &chunk),
                Ok(None) => {}
                Err(fault) => {
                    census.unreadable_chunks += 1;
                    if census.faults.len() < MAX_FAULTS_KEPT && census.faults.last() != Some(&fault)
                    {
                        census.faults.push(fault);
                    }
                }
            }
            step();
        }
        census.faults.extend(store.damage());
        census
    }

    fn add(&mut self, at: ChunkPos, chunk: &Chunk) {
        self.chunks += 1;
        for (section, y) in chunk.sections.iter().zip(chunk.heights().step_by(16)) {
            if section.palette()[0].is_outside() {
                continue;
            }
            let min = at.corner(y);
            self.bounds = Some(enclosing(self.bounds, (min, min.offset(15, 15, 15))));

            let mut counts = vec![0; section.palette().len()];
            match section.indices() {
                Some(cells) => cells.iter().for_each(|index| counts[usize::from(*index)] += 1),
                None => counts[0] = 4096,
            }
            let used = section.palette().iter().zip(counts).filter(|(_, count)| *count > 0);
            for (block, count) in used {
                for code in [block.code()].into_iter().chain(block.liquid_code()) {
                    match self.blocks.get_mut(code) {
                        Some(total) => *total += count,
                        None => _ = self.blocks.insert(code.to_owned(), count),
                    }
                }
            }
        }
    }
}
