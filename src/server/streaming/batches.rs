//! Hands loaded groups to the navigation map in batches, and notes when searches can see them.

use std::collections::VecDeque;

use crate::nav::Edit;
use crate::server::level::{Level, LoadState};
use crate::world::ChunkGroup;

/// Keeps the sync, which reads each group's sections on the tick thread, well under a millisecond.
pub(super) const MAX_GROUPS_PER_BATCH: usize = 8;

/// The groups that the map has been told of, with the edit that an iteration must hold for them.
#[derive(Default)]
pub(super) struct Batches(VecDeque<(Edit, Vec<ChunkGroup>)>);

impl Batches {
    /// How many groups the map may be given now. One batch is being built while the next waits.
    pub(super) fn room(&self) -> usize {
        if self.0.len() < 2 { MAX_GROUPS_PER_BATCH } else { 0 }
    }

    pub(super) fn hand_to_map(&mut self, groups: Vec<ChunkGroup>, level: &mut Level) {
        for &group in &groups {
            let (min, max) = group.corners();
            level.map.area_changed(min, max);
            level.tracker.advance(group, LoadState::Mapping);
        }
        if !groups.is_empty() {
            self.0.push_back((level.map.latest_edit(), groups));
        }
    }

    /// Marks as navigable the batches that the active iteration holds.
    pub(super) fn collect_built(&mut self, level: &mut Level) {
        while let Some((_, groups)) = self.0.pop_front_if(|(edit, _)| level.map.pin().holds(*edit))
        {
            groups.into_iter().for_each(|group| level.tracker.advance(group, LoadState::Navigable));
        }
    }
}
