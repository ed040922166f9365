//! Dormant creatures: kept, but not in the world, because their land is unloaded or their mod is gone.
//!
//! Once a group has loaded, its rows in the save are out of date, and are ignored until a save that
//! began after its unloading has committed. So a creature that has walked from one group into
//! another since the last save is neither lost nor doubled.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::StreamingContext;
use crate::entity::SavedEntity;
use crate::server::save::EntityRecord;
use crate::server::spawning::Population;
use crate::world::{ChunkGroup, EntityId};

#[derive(Default)]
pub(in crate::server) struct Dormant {
    /// The groups for which memory is more current than the save.
    groups: FxHashMap<ChunkGroup, DormantGroup>,
    count: usize,
    /// How many snapshots have been taken.
    epoch: u64,
    /// The creature codes that no mod defines, and that have drawn their warning.
    warned_codes: FxHashSet<Arc<str>>,
}

#[derive(Default)]
struct DormantGroup {
    records: Vec<EntityRecord>,
    /// The epoch in which the group was unloaded, unless it is loaded.
    left: Option<u64>,
}

impl Dormant {
    /// Takes in a group that has loaded, and tells whether it is there for the first time.
    pub(super) fn enter(&mut self, group: ChunkGroup, saved: Option<Vec<EntityRecord>>) -> bool {
        let is_new = saved.is_none() && !self.groups.contains_key(&group);
        let kept = self.groups.entry(group).or_insert_with(|| {
            let records = saved.unwrap_or_default();
            self.count += records.len();
            DormantGroup { records, left: None }
        });
        kept.left = None;
        is_new
    }

    pub(super) fn leave(&mut self, group: ChunkGroup) {
        self.groups.entry(group).and_modify(|kept| kept.left = Some(self.epoch));
    }

    /// Forgets a group that has no creatures.
    pub(super) fn forget_if_empty(&mut self, group: ChunkGroup) {
        if self.groups.get(&group).is_some_and(|kept| kept.records.is_empty()) {
            self.groups.remove(&group);
        }
    }

    /// The groups whose rows a save must replace, and their dormant creatures.
    pub(super) fn snapshot(&mut self) -> (Vec<ChunkGroup>, impl Iterator<Item = EntityRecord>) {
        self.epoch += 1;
        let records = self.groups.values().flat_map(|kept| &kept.records).cloned();
        (self.groups.keys().copied().collect(), records)
    }

    /// The last snapshot is durable: forgets the groups that were unloaded before it was taken.
    pub(super) fn committed(&mut self) {
        self.groups.retain(|_, kept| kept.left.is_none_or(|left| left >= self.epoch));
        self.count = self.groups.values().map(|kept| kept.records.len()).sum();
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    /// Keeps creatures that have been taken out of the world.
    pub(super) fn keep(&mut self, creatures: Vec<SavedEntity>, population: &mut Population) {
        for entity in creatures {
            let herd = population.leave(EntityId(entity.id));
            if let Some(kept) = self.groups.get_mut(&ChunkGroup::of_chunk(entity.chunk())) {
                kept.records.push(EntityRecord { entity, herd });
                self.count += 1;
            }
        }
    }

    /// Puts a loaded group's creatures back into the world, if a mod defines their types.
    pub(super) fn wake(&mut self, group: ChunkGroup, context: &mut StreamingContext) {
        let Some(kept) = self.groups.get_mut(&group).filter(|kept| kept.left.is_none()) else {
            return;
        };
        let now = context.clock.now();
        kept.records.retain(|EntityRecord { entity, herd }| {
            let Some(kind) = context.content.creature(&entity.code) else {
                if self.warned_codes.insert(entity.code.clone()) {
                    log::warn!(
                        "No mod defines {:.80}; its creatures are kept for one that does",
                        entity.code
                    );
                }
                return true;
            };
            if !context.level.entities.restore(entity, kind, now) {
                log::warn!("The saved entity {} is unsound, and is left out", entity.id);
            } else if let Some(herd) = herd {
                context.spawning.population.rejoin(EntityId(entity.id), herd);
            }
            self.count -= 1;
            false
        });
    }

    /// After a reload of the mods: makes dormant the creatures whose types are gone.
    pub(in crate::server) fn take_undefined(&mut self, context: &mut StreamingContext) {
        let mut undefined = context.level.entities.snapshot();
        undefined.retain(|entity| context.content.creature(&entity.code).is_none());
        for entity in &undefined {
            context.level.entities.unload(EntityId(entity.id), context.queue);
        }
        self.keep(undefined, &mut context.spawning.population);
    }

    /// After a reload of the mods: wakes the creatures whose types have come back.
    pub(in crate::server) fn wake_all(&mut self, context: &mut StreamingContext) {
        let occupied = self.groups.iter().filter(|(_, kept)| !kept.records.is_empty());
        let mut groups: Vec<_> = occupied.map(|(group, _)| *group).collect();
        groups.sort_unstable();
        groups.into_iter().for_each(|group| self.wake(group, context));
    }
}
