//! Puts a plot's blocks and creatures into the world, and takes them out again.

use super::Plot;
use super::keeper::Arrival;
use super::residence::Phase;
use crate::server::{MAX_ENTITIES, Simulation};
use crate::world::{Cell, Column};

/// The square of chunks from one address to another.
fn chunks_between([x1, z1]: [i32; 2], [x2, z2]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    (z1..=z2).flat_map(move |z| (x1..=x2).map(move |x| [x, z]))
}

impl Simulation {
    /// Returns the plot if it has never been loaded before.
    pub(super) fn admit(&mut self, Arrival { plot, chunks, entities }: Arrival) -> Option<Plot> {
        let stage = &mut self.stage;
        let mut last_error = None;
        for (at, chunk) in plot.chunks().into_iter().zip(chunks) {
            let blocks = stage.world.blocks_mut();
            let known = stage.damaged.remove(&at).or(last_error.clone());
            match chunk {
                Ok(Some(chunk)) => {
                    blocks.load(at, chunk);
                    self.streamer.loads += 1;
                }
                Ok(None) => blocks.remove(at),
                Err(error) => {
                    blocks.mark_unloaded(at);
                    stage.damaged.insert(at, error.clone());
                    if known.as_ref() != Some(&error) {
                        log::error!("{error}; that land stays unloaded");
                    }
                    last_error = Some(error);
                }
            }
        }
        stage.residence.advance(plot, Phase::Present);
        self.mark_edge(plot);
        let (min, max) = plot.corners();
        self.stage.entities.disturb(min, max);
        self.stage.place_deferred(plot);

        let is_new = self.streamer.dormant.enter(plot, entities.ok()?);
        self.wake(plot);
        is_new.then_some(plot)
    }

    /// Spawns the creatures that come with new terrain.
    pub(in crate::server) fn populate(&mut self, plot: Plot) {
        let kept = self.stage.entities.len() + self.streamer.dormant.len();
        if let Some(spawner) = &mut self.spawner
            && self.stage.world.village.is_some()
        {
            let room = MAX_ENTITIES.saturating_sub(kept);
            spawner.populate_terrain(plot, room, &self.content, &mut self.stage, self.clock.now());
        }
    }

    /// For plots that have left the residence.
    pub(super) fn dismiss(&mut self, plots: &[Plot]) {
        let leaves = |chunk| plots.contains(&Plot::of_chunk(chunk));
        let creatures = self.stage.entities.take_out(leaves, &mut self.queue);
        self.lay_down(creatures);
        let remembers_visits = self.streamer.saver.has_save
            || self.spawner.is_some()
                && self.content.spawn_rules.iter().any(|rule| rule.at_worldgen);
        for &plot in plots {
            self.streamer.dormant.leave(plot);
            if !remembers_visits {
                self.streamer.dormant.forget_if_empty(plot);
            }
            let blocks = self.stage.world.blocks_mut();
            for at in plot.chunks() {
                self.streamer.unloads += u64::from(matches!(blocks.chunk(at), Column::Loaded(_)));
                blocks.remove(at);
            }
            let (min, max) = plot.corners();
            self.stage.map.area_changed(min, max);
            self.stage.entities.disturb(min, max);
        }
        plots.iter().for_each(|plot| self.mark_edge(*plot));
    }

    /// Of the chunks that are not loaded, only those beside a loaded one are marked as being
    /// there. That is all that a search needs, and it leaves no trail in memory.
    fn mark_edge(&mut self, plot: Plot) {
        let (stage, [first, .., last]) = (&mut self.stage, plot.chunks());
        for at in chunks_between(first.map(|value| value - 1), last.map(|value| value + 1)) {
            if stage.residence.has_blocks(Plot::of_chunk(at)) {
                continue;
            }
            let blocks = stage.world.blocks_mut();
            let mut beside = chunks_between(at.map(|value| value - 1), at.map(|value| value + 1));
            if beside.any(|other| matches!(blocks.chunk(other), Column::Loaded(_))) {
                if self.streamer.store.may_hold(at) {
                    blocks.mark_unloaded(at);
                }
            } else if matches!(blocks.chunk(at), Column::Unloaded) {
                blocks.remove(at);
                let corner = Cell::new(at[0] << 4, 0, at[1] << 4);
                stage.map.area_changed(corner, corner);
            }
        }
    }
}
