//! The creatures that are kept but do not live: their plot is not loaded, or their mod is gone.
//!
//! From the moment a plot loads until a save that follows its unloading has committed, memory
//! has the truth about its creatures, and the save's rows for it are passed over. So no
//! creature is lost or doubled, whichever plots it has walked through since the last save.

use rustc_hash::FxHashMap;

use super::Plot;
use crate::entity::SavedEntity;
use crate::mods::Content;
use crate::server::Simulation;
use crate::server::save::Record;
use crate::world::EntityId;

#[derive(Default)]
pub(super) struct Dormant {
    plots: FxHashMap<Plot, Ward>,
    count: usize,
    /// How many snapshots have been taken.
    epoch: u64,
}

#[derive(Default)]
struct Ward {
    records: Vec<Record>,
    /// The epoch in which the plot was unloaded, unless it is loaded.
    left: Option<u64>,
}

impl Dormant {
    /// Takes in a plot that has loaded, and tells whether it is there for the first time.
    pub(super) fn enter(&mut self, plot: Plot, saved: Option<Vec<Record>>) -> bool {
        let is_new = saved.is_none() && !self.plots.contains_key(&plot);
        let ward = self.plots.entry(plot).or_insert_with(|| {
            let records = saved.unwrap_or_default();
            self.count += records.len();
            Ward { records, left: None }
        });
        ward.left = None;
        is_new
    }

    pub(super) fn leave(&mut self, plot: Plot) {
        self.plots.entry(plot).and_modify(|ward| ward.left = Some(self.epoch));
    }

    /// Forgets a plot that has no creatures.
    pub(super) fn forget_if_empty(&mut self, plot: Plot) {
        if self.plots.get(&plot).is_some_and(|ward| ward.records.is_empty()) {
            self.plots.remove(&plot);
        }
    }

    pub(super) fn snapshot(&mut self) -> (Vec<Plot>, impl Iterator<Item = Record>) {
        self.epoch += 1;
        let records = self.plots.values().flat_map(|ward| &ward.records).cloned();
        (self.plots.keys().copied().collect(), records)
    }

    /// Leaves to the save what the last snapshot has put there.
    pub(super) fn committed(&mut self) {
        self.plots.retain(|_, ward| ward.left.is_none_or(|left| left >= self.epoch));
        self.count = self.plots.values().map(|ward| ward.records.len()).sum();
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }
}

impl Simulation {
    /// Keeps creatures that have been taken out of the world.
    pub(super) fn lay_down(&mut self, creatures: Vec<SavedEntity>) {
        let dormant = &mut self.streamer.dormant;
        for entity in creatures {
            let herd = self.population.leave(EntityId(entity.id));
            if let Some(ward) = dormant.plots.get_mut(&Plot::of_chunk(entity.chunk())) {
                ward.records.push(Record { entity, herd });
                dormant.count += 1;
            }
        }
    }

    /// Brings back those of a loaded plot whose types a mod defines.
    pub(super) fn wake(&mut self, plot: Plot) {
        let (dormant, now) = (&mut self.streamer.dormant, self.clock.now());
        let Some(ward) = dormant.plots.get_mut(&plot).filter(|ward| ward.left.is_none()) else {
            return;
        };
        ward.records.retain(|Record { entity, herd }| {
            let Some(kind) = self.content.creature(&entity.code) else {
                if self.streamer.unknown_creatures.insert(entity.code.clone()) {
                    log::warn!(
                        "No mod defines {:.80}; its creatures are kept for one that does",
                        entity.code
                    );
                }
                return true;
            };
            if !self.stage.entities.restore(entity, kind, now) {
                log::warn!("The saved entity {} is unsound, and is left out", entity.id);
            } else if let Some(herd) = herd {
                self.population.rejoin(EntityId(entity.id), herd);
            }
            dormant.count -= 1;
            false
        });
    }

    /// Before the mods change: keeps the creatures whose types will be gone.
    pub(in crate::server) fn lay_down_orphans(&mut self, content: &Content) {
        let mut orphans = self.stage.entities.snapshot();
        orphans.retain(|entity| content.creature(&entity.code).is_none());
        for orphan in &orphans {
            self.stage.entities.remove(EntityId(orphan.id), &mut self.queue);
        }
        self.lay_down(orphans);
    }

    /// After the mods have changed.
    pub(in crate::server) fn wake_orphans(&mut self) {
        let wards = self.streamer.dormant.plots.iter().filter(|(_, ward)| !ward.records.is_empty());
        let mut plots: Vec<_> = wards.map(|(plot, _)| *plot).collect();
        plots.sort_unstable();
        plots.into_iter().for_each(|plot| self.wake(plot));
    }
}
