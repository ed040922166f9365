//! Hands loaded plots to the navigation map no faster than it builds them.
//!
//! An edit waits for the build that is under way, and then shares the next with a batch. So a
//! batch is kept to what the builder does within a tick, whatever the land and the machine.

use std::collections::VecDeque;

use super::{Phase, Plot};
use crate::nav::{Edit, NavMap};
use crate::server::Simulation;

/// One is being built while the next waits.
const MAX_BATCHES: usize = 2;
const MAX_PLOTS_PER_BATCH: usize = 4;
/// A batch that is built within its own tick is swapped in by the next, and seen in the third.
const PROMPT_TICKS: u64 = 2;
/// So many prompt batches make the next one larger.
const PROMPT_PER_STEP: usize = 8;

#[derive(Default)]
pub(super) struct Batches {
    underway: VecDeque<Batch>,
    /// Rises by one with each prompt batch, and falls by a step with each late one.
    credit: usize,
}

struct Batch {
    plots: Vec<Plot>,
    edit: Edit,
    tick: u64,
}

impl Batches {
    pub(super) fn size(&self) -> usize {
        1 + self.credit / PROMPT_PER_STEP
    }

    /// How many plots the map may be given now.
    pub(super) fn room(&self, map: &NavMap) -> usize {
        match self.underway.len() {
            MAX_BATCHES.. => 0,
            _ if map.use_async_iterations() => self.size(),
            _ => 1,
        }
    }
}

impl Simulation {
    pub(super) fn hand_to_map(&mut self, plots: Vec<Plot>) {
        for &plot in &plots {
            let (min, max) = plot.corners();
            self.stage.map.area_changed(min, max);
            self.stage.residence.advance(plot, Phase::Mapping);
        }
        if !plots.is_empty() {
            let (edit, tick) = (self.stage.map.latest_edit(), self.streamer.ticks);
            self.streamer.batches.underway.push_back(Batch { plots, edit, tick });
        }
    }

    pub(super) fn note_navigable(&mut self) {
        let (stage, Batches { underway, credit }) = (&mut self.stage, &mut self.streamer.batches);
        while let Some(batch) = underway.pop_front_if(|batch| stage.map.pin().holds(batch.edit)) {
            batch.plots.iter().for_each(|plot| stage.residence.advance(*plot, Phase::Navigable));
            *credit = if self.streamer.ticks - batch.tick <= PROMPT_TICKS {
                (*credit + 1).min(MAX_PLOTS_PER_BATCH * PROMPT_PER_STEP - 1)
            } else {
                credit.saturating_sub(PROMPT_PER_STEP)
            };
        }
    }
}
