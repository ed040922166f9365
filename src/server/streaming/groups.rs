//! Puts a chunk group's blocks and creatures into the world, and takes them out again.

use super::Streamer;
use super::context::StreamingContext;
use super::loader::LoadedGroup;
use crate::server::level::{Level, LoadState};
use crate::world::{ChunkGroup, Column};

impl Streamer {
    /// Returns the group if it has never been loaded before.
    pub(super) fn insert_group(
        &mut self,
        LoadedGroup { group, chunks, entities }: LoadedGroup,
        context: &mut StreamingContext,
    ) -> Option<ChunkGroup> {
        let level = &mut *context.level;
        let mut last_error = None;
        for (at, chunk) in group.chunks().into_iter().zip(chunks) {
            let blocks = level.world.blocks_mut();
            let already_logged = level.damaged.remove(&at).or(last_error.clone());
            match chunk {
                Ok(Some(chunk)) => {
                    blocks.load(at, chunk);
                    self.loads += 1;
                }
                Ok(None) => blocks.remove(at),
                Err(error) => {
                    blocks.mark_unloaded(at);
                    level.damaged.insert(at, error.clone());
                    if already_logged.as_ref() != Some(&error) {
                        log::error!("{error}; that land stays unloaded");
                    }
                    last_error = Some(error);
                }
            }
        }
        level.tracker.advance(group, LoadState::Present);
        self.mark_edge(group, level);
        let (min, max) = group.corners();
        level.entities.disturb(min, max);
        level.place_deferred(group);

        let is_new = self.dormant.enter(group, entities.ok()?);
        self.dormant.wake(group, context);
        is_new.then_some(group)
    }

    /// Spawns the creatures that come with new terrain.
    pub(in crate::server) fn populate(&self, group: ChunkGroup, context: &mut StreamingContext) {
        let now = context.clock.now();
        context.spawning.populate(group, self.dormant.len(), context.content, context.level, now);
    }

    /// Unloads groups that the tracker has given up. Their creatures become dormant.
    pub(super) fn remove_groups(&mut self, groups: &[ChunkGroup], context: &mut StreamingContext) {
        let is_leaving = |chunk| groups.contains(&ChunkGroup::of_chunk(chunk));
        let creatures = context.level.entities.take_out(is_leaving, context.queue);
        self.dormant.keep(creatures, &mut context.spawning.population);

        // An empty group's entry records that it has been populated, and that its saved rows are stale.
        let keeps_empty_groups =
            self.saver.has_save || context.spawning.spawns_with_terrain(context.content);
        let level = &mut *context.level;
        for &group in groups {
            self.dormant.leave(group);
            if !keeps_empty_groups {
                self.dormant.forget_if_empty(group);
            }
            let blocks = level.world.blocks_mut();
            for at in group.chunks() {
                self.unloads += u64::from(matches!(blocks.chunk(at), Column::Loaded(_)));
                blocks.remove(at);
            }
            let (min, max) = group.corners();
            level.map.area_changed(min, max);
            level.entities.disturb(min, max);
        }
        groups.iter().for_each(|group| self.mark_edge(*group, level));
    }

    /// Marks as unloaded the chunks that border on loaded land, and forgets those that no longer do.
    /// A search never looks further than that, so memory does not grow with the land once visited.
    fn mark_edge(&self, group: ChunkGroup, level: &mut Level) {
        let [first, .., last] = group.chunks();
        for at in first.offset(-1, -1).through(last.offset(1, 1)) {
            if level.tracker.has_blocks(ChunkGroup::of_chunk(at)) {
                continue;
            }
            let blocks = level.world.blocks_mut();
            if at.with_neighbours().any(|other| matches!(blocks.chunk(other), Column::Loaded(_))) {
                if self.store.may_hold(at) {
                    blocks.mark_unloaded(at);
                }
            } else if matches!(blocks.chunk(at), Column::Unloaded) {
                blocks.remove(at);
                level.map.area_changed(at.corner(0), at.corner(0));
            }
        }
    }
}
