//! The tick's navigation sync, and the measure of how long an edit takes to reach the searches.

use std::collections::VecDeque;
use std::time::Duration;

use super::level::Level;
use crate::nav::Edit;
use crate::threads::Clock;
use crate::util::RecentTimings;

#[derive(Default)]
pub(super) struct NavSync {
    pub(super) sync_times: RecentTimings,
    pub(super) edit_to_visible: RecentTimings,
    /// The last edit of each tick that had any, with its time, until an iteration holds it.
    unseen_edits: VecDeque<(Edit, Duration)>,
}

impl NavSync {
    pub(super) fn run(&mut self, level: &mut Level, clock: &dyn Clock) {
        let map = &mut level.map;
        let started = clock.now();
        let latest = map.latest_edit();
        let is_listed = self.unseen_edits.back().is_some_and(|(edit, _)| *edit >= latest);
        if !is_listed && !map.pin().holds(latest) {
            self.unseen_edits.push_back((latest, started));
        }

        map.sync_without_waking(&level.entities.with_doors_closed(&level.world));

        let (iteration, now) = (map.pin(), clock.now());
        self.sync_times.record(now.saturating_sub(started), now);
        while let Some((_, made)) =
            self.unseen_edits.pop_front_if(|(edit, _)| iteration.holds(*edit))
        {
            self.edit_to_visible.record(now.saturating_sub(made), now);
        }
    }
}
