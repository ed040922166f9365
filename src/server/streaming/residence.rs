//! Which plots are wanted, how far each has come, and who waits for them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::Plot;
use crate::world::Area;

/// The most that are in memory because a request asked for them.
const MAX_REQUESTED_PLOTS: usize = 2048;
const LAST: u32 = u32::MAX;

/// A plot goes through these in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Queued,
    Reading,
    /// Its blocks and entities are in the world.
    Present,
    /// The map has been told of it.
    Mapping,
    Navigable,
}

struct Resident {
    phase: Phase,
    wanted_at: Duration,
    /// The lowest is served first.
    rank: u32,
    requested: bool,
}

/// Keeps land loaded for as long as it lives, and for a little longer.
///
/// A chunk that is damaged, or not there at all, counts as done.
#[derive(Clone, Debug)]
pub(crate) struct Hold(Arc<AtomicU8>);

impl Hold {
    fn at(phase: Phase) -> Self {
        Self(Arc::new(AtomicU8::new(phase as u8)))
    }

    fn has_reached(&self, phase: Phase) -> bool {
        self.0.load(Ordering::Acquire) >= phase as u8
    }

    /// Whether its blocks can be read and changed.
    pub(crate) fn has_blocks(&self) -> bool {
        self.has_reached(Phase::Present)
    }

    /// Whether the active iteration has it.
    pub(crate) fn is_navigable(&self) -> bool {
        self.has_reached(Phase::Navigable)
    }
}

pub(in crate::server) struct Residence {
    bounds: Area,
    plots: FxHashMap<Plot, Resident>,
    holds: Vec<(Hold, Vec<Plot>)>,
    /// The one hold on a world that is small enough to stay in memory.
    whole: Option<Hold>,
    /// How many plots are not yet navigable.
    pending: usize,
    requested: usize,
    pub(super) now: Duration,
}

impl Residence {
    pub(in crate::server) fn new(bounds: Area, now: Duration) -> Self {
        let (plots, holds) = Default::default();
        Self { bounds, plots, holds, whole: None, pending: 0, requested: 0, now }
    }

    pub(super) fn hold_everything(&mut self) {
        let plots: Vec<_> = Plot::over(self.bounds).collect();
        plots.iter().for_each(|plot| self.want(*plot, LAST));
        let hold = self.whole.insert(Hold::at(Phase::Queued));
        self.holds.push((hold.clone(), plots));
    }

    pub(in crate::server) fn holds_everything(&self) -> bool {
        self.whole.is_some()
    }

    fn is_in_world(&self, plot: Plot) -> bool {
        let (min, max) = plot.corners();
        Area::between(min, max).within(self.bounds).is_some()
    }

    /// The earlier a plot comes, the sooner it is loaded.
    pub(in crate::server) fn hold(
        &mut self,
        plots: impl Iterator<Item = Plot>,
    ) -> Result<Hold, String> {
        if let Some(whole) = &self.whole {
            return Ok(whole.clone());
        }
        let (mut wanted, mut new) = (indexmap::IndexSet::new(), 0);
        for plot in plots.filter(|plot| self.is_in_world(*plot)) {
            new += usize::from(wanted.insert(plot) && !self.plots.contains_key(&plot));
            if self.requested + new > MAX_REQUESTED_PLOTS {
                return Err(format!(
                    "that needs more land than the {} chunks that requests may have loaded at \
                     once; {} are now",
                    MAX_REQUESTED_PLOTS * 4,
                    self.requested * 4
                ));
            }
        }
        for (&plot, rank) in wanted.iter().zip(0..) {
            let is_new = !self.plots.contains_key(&plot);
            self.want(plot, rank);
            self.plots.entry(plot).and_modify(|resident| resident.requested |= is_new);
        }
        self.requested += new;
        let plots = Vec::from_iter(wanted);
        let hold = Hold::at(self.least_phase(&plots));
        self.holds.push((hold.clone(), plots));
        Ok(hold)
    }

    fn least_phase(&self, plots: &[Plot]) -> Phase {
        let phases = plots.iter().map(|plot| self.phase(*plot).unwrap_or(Phase::Queued));
        phases.min().unwrap_or(Phase::Navigable)
    }

    pub(super) fn want(&mut self, plot: Plot, rank: u32) {
        if let Some(resident) = self.plots.get_mut(&plot) {
            (resident.wanted_at, resident.rank) = (self.now, resident.rank.min(rank));
        } else if self.is_in_world(plot) {
            let (phase, wanted_at) = (Phase::Queued, self.now);
            self.plots.insert(plot, Resident { phase, wanted_at, rank, requested: false });
            self.pending += 1;
        }
    }

    /// Ranks every plot anew: those that are held, then all that `wanted` lists.
    pub(super) fn survey(&mut self, wanted: impl Iterator<Item = (Plot, u32)>) {
        self.plots.values_mut().for_each(|resident| resident.rank = LAST);
        let holds = std::mem::take(&mut self.holds);
        for (_, plots) in &holds {
            let first = if self.whole.is_some() { LAST / 2 } else { 0 };
            plots.iter().zip(first..).for_each(|(plot, rank)| self.want(*plot, rank));
        }
        self.holds = holds;
        wanted.for_each(|(plot, rank)| self.want(plot, rank));
    }

    /// Tells the holds how far their plots are, and forgets those that were dropped.
    pub(super) fn update_holds(&mut self) {
        let mut holds = std::mem::take(&mut self.holds);
        holds.retain(|(hold, plots)| {
            if !hold.is_navigable() {
                hold.0.store(self.least_phase(plots) as u8, Ordering::Release);
            }
            Arc::strong_count(&hold.0) > 1
        });
        self.holds = holds;
    }

    pub(super) fn phase(&self, plot: Plot) -> Option<Phase> {
        self.plots.get(&plot).map(|resident| resident.phase)
    }

    pub(in crate::server) fn has_blocks(&self, plot: Plot) -> bool {
        self.phase(plot) >= Some(Phase::Present)
    }

    pub(in crate::server) fn is_navigable(&self, plot: Plot) -> bool {
        self.phase(plot) == Some(Phase::Navigable)
    }

    pub(super) fn advance(&mut self, plot: Plot, phase: Phase) {
        if let Some(resident) = self.plots.get_mut(&plot).filter(|resident| resident.phase < phase)
        {
            resident.phase = phase;
            self.pending -= usize::from(phase == Phase::Navigable);
        }
    }

    /// The most urgent plots in a phase.
    pub(super) fn next(&self, phase: Phase, count: usize) -> Vec<Plot> {
        if self.pending == 0 || count == 0 {
            return Vec::new();
        }
        let waiting = self.plots.iter().filter(|(_, resident)| resident.phase == phase);
        let mut ranked: Vec<_> = waiting.map(|(plot, resident)| (resident.rank, *plot)).collect();
        if ranked.len() > count {
            ranked.select_nth_unstable(count);
            ranked.truncate(count);
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, plot)| plot).collect()
    }

    /// Whether nobody has wanted a plot since a moment, and no other thread is busy with it.
    pub(super) fn is_idle(&self, plot: Plot, since: Duration) -> bool {
        self.plots.get(&plot).is_some_and(|resident| resident.is_idle(since))
    }

    pub(super) fn idle(&self, since: Duration) -> Vec<Plot> {
        let idle = self.plots.iter().filter(|(_, resident)| resident.is_idle(since));
        let mut idle: Vec<_> = idle.map(|(plot, resident)| (resident.wanted_at, *plot)).collect();
        idle.sort_unstable();
        idle.into_iter().rev().map(|(_, plot)| plot).collect()
    }

    pub(super) fn remove(&mut self, plot: Plot) -> Option<Phase> {
        let Resident { phase, requested, .. } = self.plots.remove(&plot)?;
        self.pending -= usize::from(phase != Phase::Navigable);
        self.requested -= usize::from(requested);
        Some(phase)
    }

    pub(super) fn pending(&self) -> usize {
        self.pending
    }
}

impl Resident {
    fn is_idle(&self, since: Duration) -> bool {
        self.wanted_at < since && !matches!(self.phase, Phase::Reading | Phase::Mapping)
    }
}
