//! Keeps the save and the creatures in step with a world that starts empty, whose chunks are
//! made and forgotten by its clients.

use super::Streamer;
use super::context::StreamingContext;
use crate::server::level::Level;
use crate::world::{Area, ChunkGroup, ChunkPos, Column, EntityId};

impl Streamer {
    /// A save replaces the creatures of the groups that it knows of, so it must hear of new ones.
    pub(super) fn note_created_chunks(&mut self, level: &mut Level) {
        for at in level.uploads.iter_mut().flat_map(|uploads| uploads.created.drain(..)) {
            self.dormant.enter(ChunkGroup::of_chunk(at), None);
            self.loads += 1;
        }
    }

    /// Drops the chunks that have any of an area's columns, with their creatures, and counts them.
    pub(in crate::server) fn forget(
        &mut self,
        area: Area,
        context: &mut StreamingContext,
    ) -> Result<usize, String> {
        let level = &mut *context.level;
        if level.uploads.is_none() {
            return Err("only a server started with --empty forgets land; this one's comes from \
                        its world, and unloads by itself"
                .into());
        }
        self.note_created_chunks(level);
        let chunks = level.world.blocks().loaded_chunks_in(area);
        let is_leaving = |at: ChunkPos| at.area().within(area).is_some();
        for creature in level.entities.take_out(is_leaving, context.queue) {
            context.spawning.population.leave(EntityId(creature.id));
        }
        for &at in &chunks {
            level.forget_chunk(at);
            let group = ChunkGroup::of_chunk(at);
            let is_absent = |at| matches!(level.world.blocks().chunk(at), Column::Absent);
            let is_last = group.chunks().into_iter().all(is_absent);
            if is_last {
                self.dormant.leave(group);
            }
            // With no save to tell, nothing may pile up for land that has come and gone.
            if !self.saver.has_save {
                level.changed_chunks.remove(&at);
                if is_last {
                    self.dormant.forget_if_empty(group);
                }
            }
        }
        self.unloads += chunks.len() as u64;
        Ok(chunks.len())
    }
}
