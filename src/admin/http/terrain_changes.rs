//! Finds the map's tiles that have changed by comparing snapshots, which costs the tick nothing.

use std::collections::VecDeque;
use std::time::Duration;

use indexmap::IndexSet;

use super::HttpState;
use super::terrain::MapTilePos;
use crate::world::{Blocks, ChunkPos, Column};

const CHANGES_KEPT: usize = 4096;
const UNWATCHED: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct TerrainChanges {
    /// The latest snapshot, and its tick. While it is held, a chunk that is written to is copied.
    seen: Option<(u64, Blocks)>,
    is_watched: bool,
    /// Counts the updates.
    revision: u64,
    /// Each changed tile, with the revision that noticed it.
    noticed: VecDeque<(u64, MapTilePos)>,
    /// `noticed` has every change after this revision.
    complete_after: u64,
}

impl TerrainChanges {
    /// The new revision, and the tiles that have changed since an earlier one, if that is known.
    pub(super) fn update(
        &mut self,
        tick: u64,
        blocks: Blocks,
        since: u64,
    ) -> (u64, Option<Vec<MapTilePos>>) {
        self.revision += 1;
        self.is_watched = true;
        match self.seen.take() {
            // Another client's later snapshot got here first.
            Some(later) if later.0 > tick => self.seen = Some(later),
            Some((_, before)) => {
                let tiles = changed_tiles(&before, &blocks);
                self.noticed.extend(tiles.into_iter().map(|tile| (self.revision, tile)));
                let surplus = self.noticed.len().saturating_sub(CHANGES_KEPT);
                if let Some((forgotten, _)) = self.noticed.drain(..surplus).next_back() {
                    self.complete_after = forgotten;
                }
            }
            None => self.complete_after = self.revision,
        }
        self.seen.get_or_insert((tick, blocks));
        let later = self.noticed.iter().filter(|(revision, _)| *revision > since);
        let tiles: IndexSet<_> = later.map(|(_, tile)| *tile).collect();
        let is_known = (self.complete_after..self.revision).contains(&since);
        (self.revision, is_known.then(|| tiles.into_iter().collect()))
    }
}

fn changed_tiles(before: &Blocks, after: &Blocks) -> IndexSet<MapTilePos> {
    // Chunks are copied on write, so one at the same address has not changed.
    let differs = |at: &ChunkPos| match (before.chunk(*at), after.chunk(*at)) {
        (Column::Loaded(old), Column::Loaded(new)) => !std::ptr::eq(old, new),
        _ => true,
    };
    let chunks = before.loaded_chunks().chain(after.loaded_chunks()).filter(differs);
    chunks.map(MapTilePos::of_chunk).collect()
}

/// Drops the snapshot when no map page is open, since it keeps unloaded chunks in memory.
pub(super) async fn forget_when_unwatched(shared: &HttpState) {
    loop {
        tokio::time::sleep(UNWATCHED).await;
        let mut changes = shared.terrain_changes.lock();
        if !std::mem::take(&mut changes.is_watched) {
            changes.seen = None;
        }
    }
}
