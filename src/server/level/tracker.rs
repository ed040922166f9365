//! Tracks the chunk groups that players and requests need in memory: each one's loading state,
//! and the tickets that wait for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::world::Area;
use crate::world::ChunkGroup;

/// The most groups that may be in memory only because a ticket asked for them.
const MAX_REQUESTED_GROUPS: usize = 2048;
/// The rank of a group that nobody is waiting for.
const LAST: u32 = u32::MAX;

/// How far a group has loaded. It goes through these states in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::server) enum LoadState {
    Queued,
    Reading,
    /// Its blocks and entities are in the world.
    Present,
    /// The map has been told of it.
    Mapping,
    Navigable,
}

struct TrackedGroup {
    state: LoadState,
    wanted_at: Duration,
    /// The group with the lowest rank is loaded first.
    rank: u32,
    /// Whether a ticket brought it in, so that it counts toward [`MAX_REQUESTED_GROUPS`].
    requested: bool,
}

/// Keeps land loaded until `World.UnloadAfterSeconds` after it is dropped.
///
/// A chunk that is damaged, or not there at all, counts as done.
#[derive(Clone, Debug)]
pub(crate) struct ChunkTicket(Arc<AtomicU8>);

impl ChunkTicket {
    fn at(state: LoadState) -> Self {
        Self(Arc::new(AtomicU8::new(state as u8)))
    }

    fn has_reached(&self, state: LoadState) -> bool {
        self.0.load(Ordering::Acquire) >= state as u8
    }

    /// Whether its blocks can be read and changed.
    pub(crate) fn has_blocks(&self) -> bool {
        self.has_reached(LoadState::Present)
    }

    /// Whether the active iteration has it.
    pub(crate) fn is_navigable(&self) -> bool {
        self.has_reached(LoadState::Navigable)
    }
}

pub(in crate::server) struct ChunkTracker {
    bounds: Area,
    groups: FxHashMap<ChunkGroup, TrackedGroup>,
    tickets: Vec<(ChunkTicket, Vec<ChunkGroup>)>,
    /// The one ticket for a world that is small enough to stay in memory.
    whole: Option<ChunkTicket>,
    /// False once all land is in memory for good, so that no group has a state to track.
    is_tracking: bool,
    /// How many groups are not yet navigable.
    pending: usize,
    requested: usize,
    pub(in crate::server) now: Duration,
}

impl ChunkTracker {
    pub(in crate::server) fn new(bounds: Area, now: Duration) -> Self {
        Self {
            bounds,
            groups: FxHashMap::default(),
            tickets: Vec::new(),
            whole: None,
            is_tracking: true,
            pending: 0,
            requested: 0,
            now,
        }
    }

    pub(in crate::server) fn hold_everything(&mut self) {
        let groups: Vec<_> = ChunkGroup::over(self.bounds).collect();
        groups.iter().for_each(|group| self.want(*group, LAST));
        let ticket = self.whole.insert(ChunkTicket::at(LoadState::Queued));
        self.tickets.push((ticket.clone(), groups));
    }

    /// Counts every group as navigable from now on.
    pub(super) fn stop_tracking(&mut self) {
        let whole = Some(ChunkTicket::at(LoadState::Navigable));
        *self = Self { whole, is_tracking: false, ..Self::new(self.bounds, self.now) };
    }

    pub(in crate::server) fn holds_everything(&self) -> bool {
        self.whole.is_some()
    }

    /// Whether the whole world is in memory, and navigable.
    pub(in crate::server) fn is_complete(&self) -> bool {
        self.holds_everything() && self.pending == 0
    }

    fn is_in_world(&self, group: ChunkGroup) -> bool {
        let (min, max) = group.corners();
        Area::between(min, max).within(self.bounds).is_some()
    }

    /// Asks for groups, which load in the order given. It fails if tickets would hold too many.
    pub(in crate::server) fn add_ticket(
        &mut self,
        groups: impl Iterator<Item = ChunkGroup>,
    ) -> Result<ChunkTicket, String> {
        if let Some(whole) = &self.whole {
            return Ok(whole.clone());
        }
        let (mut wanted, mut new) = (indexmap::IndexSet::new(), 0);
        for group in groups.filter(|group| self.is_in_world(*group)) {
            if wanted.insert(group) && !self.groups.contains_key(&group) {
                new += 1;
            }
            if self.requested + new > MAX_REQUESTED_GROUPS {
                return Err(format!(
                    "that needs more land than the {} chunks that requests may have loaded at \
                     once; {} are now",
                    MAX_REQUESTED_GROUPS * 4,
                    self.requested * 4
                ));
            }
        }
        for (&group, rank) in wanted.iter().zip(0..) {
            let is_new = !self.groups.contains_key(&group);
            self.want(group, rank);
            self.groups.entry(group).and_modify(|tracked| tracked.requested |= is_new);
        }
        self.requested += new;
        let groups = Vec::from_iter(wanted);
        let ticket = ChunkTicket::at(self.least_state(&groups));
        self.tickets.push((ticket.clone(), groups));
        Ok(ticket)
    }

    fn least_state(&self, groups: &[ChunkGroup]) -> LoadState {
        let states = groups.iter().map(|group| self.state(*group).unwrap_or(LoadState::Queued));
        states.min().unwrap_or(LoadState::Navigable)
    }

    pub(in crate::server) fn want(&mut self, group: ChunkGroup, rank: u32) {
        if let Some(tracked) = self.groups.get_mut(&group) {
            tracked.wanted_at = self.now;
            tracked.rank = tracked.rank.min(rank);
        } else if self.is_in_world(group) {
            let (state, wanted_at) = (LoadState::Queued, self.now);
            self.groups.insert(group, TrackedGroup { state, wanted_at, rank, requested: false });
            self.pending += 1;
        }
    }

    /// Marks as wanted, with new ranks, the groups of live tickets and those in `wanted`.
    pub(in crate::server) fn rerank(&mut self, wanted: impl Iterator<Item = (ChunkGroup, u32)>) {
        self.groups.values_mut().for_each(|tracked| tracked.rank = LAST);
        let tickets = std::mem::take(&mut self.tickets);
        for (_, groups) in &tickets {
            // In a world that loads whole, the land around the players still comes first.
            let first = if self.whole.is_some() { LAST / 2 } else { 0 };
            groups.iter().zip(first..).for_each(|(group, rank)| self.want(*group, rank));
        }
        self.tickets = tickets;
        wanted.for_each(|(group, rank)| self.want(group, rank));
    }

    /// Tells the holds how far their groups are, and forgets those that were dropped.
    pub(in crate::server) fn update_tickets(&mut self) {
        let mut tickets = std::mem::take(&mut self.tickets);
        tickets.retain(|(ticket, groups)| {
            if !ticket.is_navigable() {
                ticket.0.store(self.least_state(groups) as u8, Ordering::Release);
            }
            Arc::strong_count(&ticket.0) > 1
        });
        self.tickets = tickets;
    }

    pub(in crate::server) fn state(&self, group: ChunkGroup) -> Option<LoadState> {
        match self.is_tracking {
            true => self.groups.get(&group).map(|tracked| tracked.state),
            false => Some(LoadState::Navigable),
        }
    }

    pub(in crate::server) fn has_blocks(&self, group: ChunkGroup) -> bool {
        self.state(group) >= Some(LoadState::Present)
    }

    pub(in crate::server) fn is_navigable(&self, group: ChunkGroup) -> bool {
        self.state(group) == Some(LoadState::Navigable)
    }

    pub(in crate::server) fn advance(&mut self, group: ChunkGroup, state: LoadState) {
        if let Some(tracked) = self.groups.get_mut(&group).filter(|tracked| tracked.state < state) {
            tracked.state = state;
            self.pending -= usize::from(state == LoadState::Navigable);
        }
    }

    /// The most urgent groups in a phase.
    pub(in crate::server) fn next(&self, state: LoadState, count: usize) -> Vec<ChunkGroup> {
        if self.pending == 0 || count == 0 {
            return Vec::new();
        }
        let waiting = self.groups.iter().filter(|(_, tracked)| tracked.state == state);
        let mut ranked: Vec<_> = waiting.map(|(group, tracked)| (tracked.rank, *group)).collect();
        if ranked.len() > count {
            ranked.select_nth_unstable(count);
            ranked.truncate(count);
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, group)| group).collect()
    }

    /// Whether a group has been unwanted from `since` on, and is neither being read nor mapped.
    pub(in crate::server) fn is_idle(&self, group: ChunkGroup, since: Duration) -> bool {
        self.groups.get(&group).is_some_and(|tracked| tracked.is_idle(since))
    }

    /// The idle groups, the longest idle last.
    pub(in crate::server) fn idle(&self, since: Duration) -> Vec<ChunkGroup> {
        let idle = self.groups.iter().filter(|(_, tracked)| tracked.is_idle(since));
        let mut idle: Vec<_> = idle.map(|(group, tracked)| (tracked.wanted_at, *group)).collect();
        idle.sort_unstable();
        idle.into_iter().rev().map(|(_, group)| group).collect()
    }

    pub(in crate::server) fn remove(&mut self, group: ChunkGroup) -> Option<LoadState> {
        let TrackedGroup { state, requested, .. } = self.groups.remove(&group)?;
        self.pending -= usize::from(state != LoadState::Navigable);
        self.requested -= usize::from(requested);
        Some(state)
    }

    pub(in crate::server) fn pending(&self) -> usize {
        self.pending
    }
}

impl TrackedGroup {
    fn is_idle(&self, since: Duration) -> bool {
        self.wanted_at < since && !matches!(self.state, LoadState::Reading | LoadState::Mapping)
    }
}
