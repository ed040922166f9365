//! Decides when to save, takes the snapshot, and learns how it went. One save runs at a time.

use std::mem::take;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::context::StreamingContext;
use super::dormant::Dormant;
use super::loader::SaveWaiter;
use crate::entity::SavedEntity;
use crate::server::level::Level;
use crate::server::reply::Reply;
use crate::server::save::{EntityRecord, Globals, Snapshot};
use crate::util::Timings;
use crate::world::{BlockSource, Chunk, ChunkGroup, ChunkPos, Column, EntityId};

/// When unsaved changes keep this many idle groups loaded, a save comes before the timer.
const MAX_GROUPS_HELD_BACK: usize = 32;
/// Such early saves are this far apart, so a full disk is not tried at every tick.
const EARLY_SAVE_PAUSE: Duration = Duration::from_secs(5);
const MAX_WAITERS: usize = 256;

#[derive(Default)]
pub(in crate::server) struct Saver {
    pub(super) has_save: bool,
    /// The chunks of the save that is under way, if one is.
    pub(super) writing: Option<FxHashSet<ChunkPos>>,
    /// The commands that wait for the next save.
    waiters: Vec<SaveWaiter>,
    last_ended: Duration,
    /// How many idle groups stay loaded only because they have unsaved changes.
    pub(super) groups_held_back: usize,
    pub(super) saves: u64,
    pub(super) failures: u64,
    pub(super) times: Timings,
    pub(super) error: Option<String>,
}

impl Saver {
    pub(super) fn new(has_save: bool, now: Duration) -> Self {
        Self { has_save, last_ended: now, ..Self::default() }
    }

    /// Replies once all that has happened up to now is durable.
    pub(in crate::server) fn save(&mut self, reply: Reply) {
        self.add_waiter(reply, SaveWaiter::Save);
    }

    /// Saves, and then copies the save.
    pub(in crate::server) fn back_up(&mut self, reply: Reply) {
        self.add_waiter(reply, SaveWaiter::Backup);
    }

    fn add_waiter(&mut self, reply: Reply, waiter: fn(Reply) -> SaveWaiter) {
        if !self.has_save {
            reply(Err("this server has no save; start it with --save FILE to have one".into()));
        } else if self.waiters.len() >= MAX_WAITERS {
            reply(Err(format!("{MAX_WAITERS} commands wait for a save, which is the limit")));
        } else {
            self.waiters.push(waiter(reply));
        }
    }

    pub(super) fn take_waiters(&mut self) -> Vec<SaveWaiter> {
        take(&mut self.waiters)
    }

    pub(super) fn has_unsaved_changes(&self, group: ChunkGroup, level: &Level) -> bool {
        let is_being_written = |at| self.writing.as_ref().is_some_and(|chunks| chunks.contains(at));
        group.chunks().iter().any(|at| level.changed_chunks.contains(at) || is_being_written(at))
    }

    pub(super) fn is_due(&self, context: &StreamingContext) -> bool {
        let since = context.clock.now().saturating_sub(self.last_ended);
        let interval = Duration::from_secs(context.settings.save_interval_seconds.into());
        let by_timer = !interval.is_zero() && since >= interval;
        let to_unload = self.groups_held_back >= MAX_GROUPS_HELD_BACK && since >= EARLY_SAVE_PAUSE;
        let is_wanted = by_timer || to_unload || !self.waiters.is_empty();
        is_wanted && self.has_save && self.writing.is_none()
    }

    /// Takes the snapshot for a save, which is under way until [`end`](Self::end).
    pub(super) fn begin(
        &mut self,
        dormant: &mut Dormant,
        context: &mut StreamingContext,
    ) -> Snapshot {
        let changed = self.writing.insert(take(&mut context.level.changed_chunks));
        let chunks = changed.iter().filter_map(|&at| Some((at, chunk_to_save(at, context.level)?)));

        let blocks = context.level.world.blocks();
        let forgotten = changed.iter().filter(|at| matches!(blocks.chunk(**at), Column::Absent));

        let population = &context.spawning.population;
        let record = |entity: SavedEntity| EntityRecord {
            herd: population.herd_of(EntityId(entity.id)),
            entity,
        };
        let living = context.level.entities.snapshot().into_iter().map(record);
        let (groups, dormant) = dormant.snapshot();
        Snapshot {
            globals: globals(context),
            chunks: chunks.collect(),
            forgotten: forgotten.copied().collect(),
            groups,
            entities: living.chain(dormant).collect(),
            is_last: false,
        }
    }

    /// `outcome` is how long the save took, or why it failed.
    pub(super) fn end(
        &mut self,
        outcome: Result<Duration, String>,
        dormant: &mut Dormant,
        context: &mut StreamingContext,
    ) {
        let chunks = self.writing.take().unwrap_or_default();
        self.last_ended = context.clock.now();
        self.groups_held_back = 0;
        self.error = outcome.clone().err();
        if let Ok(time) = outcome {
            self.saves += 1;
            self.times.record(time);
            dormant.committed();
        } else {
            self.failures += 1;
            context.level.changed_chunks.extend(chunks);
        }
    }
}

/// A loaded chunk, in which the doors that creatures hold open are closed.
fn chunk_to_save(at: ChunkPos, level: &Level) -> Option<Chunk> {
    let Column::Loaded(chunk) = level.world.blocks().chunk(at) else { return None };
    let blocks = level.entities.with_doors_closed(&level.world);
    let sections = chunk.heights().step_by(16).map(|y| blocks.section(at.corner(y)));
    Some(Chunk { bottom: chunk.bottom, sections: sections.collect() })
}

/// Links and regions that a mod declares are left out, since they come from the mod at each start.
fn globals(context: &StreamingContext) -> Globals {
    let map = &context.level.map;
    let links = map.links().filter(|(name, _)| !context.content.declares(name));
    let regions = map.regions().filter(|(name, _)| !context.content.declares(name));
    Globals {
        clock: context.clock.now(),
        last_entity_id: context.level.entities.last_id(),
        links: links.map(|(name, link)| (name.to_owned(), link.clone())).collect(),
        regions: regions.map(|(name, region)| (name.to_owned(), region.clone())).collect(),
        script_data: context.script_data.clone(),
    }
}
