//! Where a new task waits, and what is shed to make room for it.

use std::time::Duration;

use super::attribution::Source;
use super::ledger::Lane;
use super::task::{Admission, Band};
use super::{DropReason, Ending, PathQueue, TaskOptions};

impl PathQueue {
    /// Tasks beyond their mods' shares delay no other, and so are no pressure.
    pub(crate) fn is_under_pressure(&self) -> bool {
        let over_share = self.shared.counters.waiting_over_share();
        self.settings.pressure_depth().is_some_and(|depth| self.queued() >= depth + over_share)
    }

    pub(crate) fn has_used_its_share(&self, modid: Option<&str>) -> bool {
        self.settings.mod_share().is_some_and(|share| self.shares.waiting(modid) >= share)
    }

    fn is_full(&self) -> bool {
        self.settings.max_queued > 0 && self.queued() >= self.settings.max_queued as usize
    }

    pub(super) fn lane_for(&self, options: &TaskOptions) -> Lane {
        let far = options.player_distance.is_some_and(|distance| self.settings.is_far(distance));
        match (far, options.bulk) {
            _ if !self.settings.priority_enabled => Lane::Front,
            (true, _) if !options.exempt_from_far_rule => Lane::Far,
            (false, false) => Lane::Front,
            _ => Lane::Back,
        }
    }

    /// Counts a new task for its source, and in its mod's share.
    pub(super) fn admit(&mut self, source: Source, lane: Lane) -> Admission {
        let band = match lane {
            Lane::OverShare => Band::OverShare,
            Lane::Front if self.settings.priority_enabled => Band::Front,
            _ => Band::Back,
        };
        let is_in_share = self.settings.mod_share_percent > 0 && band != Band::OverShare;
        Admission {
            band,
            source: self.attribution.as_mut().map(|figures| figures.count_submitted(source)),
            share_place: is_in_share.then(|| self.shares.take_place(source.modid)),
        }
    }

    /// Sheds what has to go for a newcomer, or says why the newcomer has to.
    pub(super) fn make_room(&mut self, lane: Lane, now: Duration) -> Result<(), DropReason> {
        if self.is_full() || self.is_under_pressure() {
            self.drop_stale(now);
        }
        if self.settings.drop_far_tasks_under_pressure && self.is_under_pressure() {
            if lane == Lane::Far {
                return Err(DropReason::Far);
            }
            // Without a cap, what has been let in is never pruned.
            while self.settings.max_queued > 0 && self.drop_oldest(&[Lane::Far], DropReason::Far) {}
        }
        while self.is_full() {
            if !self.shed_for(lane) && self.is_full() {
                return Err(DropReason::Overflow);
            }
        }
        Ok(())
    }

    /// The same for a newcomer beyond its mod's share. It can displace only another such task, and
    /// only if it would have been in the front band.
    pub(super) fn make_room_over_share(
        &mut self,
        lane: Lane,
        now: Duration,
    ) -> Result<(), DropReason> {
        if self.is_full() {
            self.drop_stale(now);
        }
        while self.is_full() {
            if !(lane == Lane::Front && self.shed_over_share()) && self.is_full() {
                return Err(DropReason::OverShare);
            }
        }
        Ok(())
    }

    fn shed_over_share(&mut self) -> bool {
        self.drop_oldest(&[Lane::OverShare], DropReason::OverShare)
    }

    /// Drops the oldest task that a newcomer to `lane` may displace, if there is one.
    pub(super) fn shed_for(&mut self, lane: Lane) -> bool {
        if self.shed_over_share() {
            return true;
        }
        let back_band_first = lane != Lane::Front || self.is_under_pressure();
        back_band_first && self.drop_oldest(Lane::BACK_BAND, DropReason::Overflow)
            || lane == Lane::Front && self.drop_oldest(Lane::ALL, DropReason::Overflow)
    }

    /// True also if a worker claims that task first, which frees its place just as well.
    fn drop_oldest(&mut self, lanes: &[Lane], reason: DropReason) -> bool {
        self.ledger.oldest(lanes).map(|task| task.end_waiting(Ending::Dropped(reason))).is_some()
    }

    pub(super) fn drop_stale(&mut self, now: Duration) {
        while let Some(task) = self.ledger.oldest(Lane::ALL)
            && self.settings.is_stale(now.saturating_sub(task.enqueued_at))
        {
            task.end_waiting(Ending::Dropped(DropReason::Stale));
        }
    }
}
