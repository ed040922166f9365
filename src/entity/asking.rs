//! The line in which creatures wait to submit their requests.
//!
//! When thousands set out in one tick, their requests would shed each other from a queue that
//! the workers empty a few ticks later. So a creature holds its request back, for a short while,
//! as long as the queue is full of other creatures' tasks.

use std::collections::VecDeque;
use std::time::Duration;

use slotmap::SlotMap;

use super::traveller::Traveller;
use super::{Entity, Key};
use crate::nav::Edit;
use crate::pathfinding::PathQueue;

/// After this the overload is no burst, and the queue decides what is shed.
const LONGEST_HOLD: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Line {
    /// Each with the time at which it joined.
    waiting: VecDeque<(Key, Duration)>,
    /// How many creatures have a task that has not ended.
    pub(super) unanswered: u32,
}

impl Line {
    pub(super) fn join(&mut self, key: Key, traveller: &mut Traveller, now: Duration) {
        if !std::mem::replace(&mut traveller.in_line, true) {
            self.waiting.push_back((key, now));
        }
    }

    pub(super) fn submit(
        &mut self,
        entities: &mut SlotMap<Key, Entity>,
        queue: &mut PathQueue,
        latest: Edit,
        now: Duration,
    ) {
        let cap = queue.settings().max_queued;
        while let Some((key, _)) = self.waiting.pop_front_if(|(_, joined)| {
            let has_room = cap == 0 || self.unanswered < cap || queue.queued() < cap as usize;
            has_room || now.saturating_sub(*joined) >= LONGEST_HOLD
        }) {
            let Some(entity) = entities.get_mut(key) else { continue };
            entity.traveller.in_line = false;
            if entity.traveller.is_due(queue.settings(), now)
                && let Some(from) = entity.walker.next_stop()
                && let Some(request) = entity.traveller.request(&entity.kind, from, latest)
            {
                let task = queue.submit(request, entity.task_options());
                entity.traveller.await_task(task);
                self.unanswered += 1;
            }
        }
    }
}
