//! Decides which bodies have tiles, by how recently searches have used them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::Body;

pub(super) const MAX_CLASSES: usize = 64;
/// Five minutes, at 30 syncs a second.
pub(super) const IDLE_SYNCS: u64 = 9000;

/// A body's place on the roster.
#[derive(Debug)]
pub(super) struct Ticket {
    pub(super) body: Body,
    used: AtomicBool,
    wants_aids: AtomicBool,
    /// The nodes that searches have expanded since the builder last looked.
    effort: AtomicU64,
}

impl Ticket {
    pub(super) fn note_use(&self) {
        // Reading first keeps the workers from fighting over the cache line.
        if !self.used.load(Ordering::Relaxed) {
            self.used.store(true, Ordering::Relaxed);
        }
    }

    pub(super) fn note_effort(&self, expanded: u32) {
        self.effort.fetch_add(expanded.into(), Ordering::Relaxed);
    }

    /// Whether aids were asked for, and the effort since the last call.
    pub(super) fn take_demand(&self) -> (bool, u64) {
        (self.wants_aids.load(Ordering::Relaxed), self.effort.swap(0, Ordering::Relaxed))
    }
}

/// The bodies that the map builds tiles for. Only the syncing thread touches it.
#[derive(Debug, Default)]
pub(super) struct Roster {
    members: Vec<Member>,
    syncs: u64,
    changed: bool,
}

#[derive(Debug)]
struct Member {
    ticket: Arc<Ticket>,
    last_used: u64,
    tenure: Tenure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tenure {
    WhileUsed,
    /// Only the cap evicts it.
    Kept,
}

impl Roster {
    /// At the cap, the member that was used longest ago makes room.
    pub(super) fn admit(&mut self, body: Body, tenure: Tenure) {
        if let Some(member) = self.members.iter_mut().find(|member| member.ticket.body == body) {
            (member.last_used, member.tenure) = (self.syncs, member.tenure.max(tenure));
            return;
        }
        if self.members.len() == MAX_CLASSES {
            let idlest = (0..MAX_CLASSES).min_by_key(|&i| self.members[i].last_used).unwrap_or(0);
            // One that is in use right now stays: the newcomer is asked for again, later.
            if tenure == Tenure::WhileUsed && self.members[idlest].last_used + 1 >= self.syncs {
                return;
            }
            self.members.remove(idlest);
        }
        let (used, wants_aids, effort) = Default::default();
        let ticket = Arc::new(Ticket { body, used, wants_aids, effort });
        self.members.push(Member { ticket, last_used: self.syncs, tenure });
        self.changed = true;
    }

    pub(super) fn ask_for_aids(&mut self, body: Body) {
        for member in self.members.iter().filter(|member| member.ticket.body == body) {
            self.changed |= !member.ticket.wants_aids.swap(true, Ordering::Relaxed);
        }
    }

    /// Counts one sync, and evicts the members that have been idle for too long.
    pub(super) fn age(&mut self) {
        self.syncs += 1;
        self.members.retain_mut(|member| {
            if member.ticket.used.swap(false, Ordering::Relaxed) {
                member.last_used = self.syncs;
            }
            let stays = member.tenure == Tenure::Kept || self.syncs - member.last_used < IDLE_SYNCS;
            self.changed |= !stays;
            stays
        });
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    pub(super) fn has_changed(&self) -> bool {
        self.changed
    }

    pub(super) fn publish(&mut self) -> Vec<Arc<Ticket>> {
        self.changed = false;
        self.members.iter().map(|member| member.ticket.clone()).collect()
    }
}
