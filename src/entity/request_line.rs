//! The line in which creatures wait to submit their requests.
//!
//! When thousands set out in one tick, their requests would shed each other from a queue that
//! the workers empty a few ticks later. So a creature holds its request back, for a short while,
//! as long as the queue is full of other creatures' tasks.

use std::collections::VecDeque;
use std::time::Duration;

use slotmap::SlotMap;

use super::navigation::Navigator;
use super::{Entity, EntityKey};
use crate::nav::Edit;
use crate::pathfinding::PathQueue;

/// A request is held back for at most this long. A longer overload is no burst, so the queue then
/// decides what to shed.
const LONGEST_HOLD: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct RequestLine {
    /// The creatures in line, each with the time at which it joined.
    waiting: VecDeque<(EntityKey, Duration)>,
    /// How many creatures have a task that has not ended.
    pub(super) unanswered: u32,
}

impl RequestLine {
    pub(super) fn join(&mut self, key: EntityKey, navigator: &mut Navigator, now: Duration) {
        if !std::mem::replace(&mut navigator.in_line, true) {
            self.waiting.push_back((key, now));
        }
    }

    pub(super) fn submit(
        &mut self,
        entities: &mut SlotMap<EntityKey, Entity>,
        queue: &mut PathQueue,
        latest: Edit,
        now: Duration,
    ) {
        let cap = queue.settings().max_queued;
        while let Some((key, _)) = self.waiting.pop_front_if(|(_, joined)| {
            let has_room = cap == 0 || self.unanswered < cap || queue.queued() < cap as usize;
            has_room || now.saturating_sub(*joined) >= LONGEST_HOLD
        }) {
            if let Some(entity) = entities.get_mut(key) {
                self.submit_one(entity, queue, latest, now);
            }
        }
        if queue.settings().mod_share().is_none() {
            return;
        }
        // One mod's flood must not hold up the others here either, so a newcomer whose mod has
        // room in its share passes the line.
        let first_newcomer = self.waiting.partition_point(|(_, joined)| *joined < now);
        for (key, joined) in self.waiting.split_off(first_newcomer) {
            match entities.get_mut(key) {
                Some(entity) if !queue.has_used_its_share(entity.source().modid) => {
                    self.submit_one(entity, queue, latest, now);
                }
                _ => self.waiting.push_back((key, joined)),
            }
        }
    }

    fn submit_one(
        &mut self,
        entity: &mut Entity,
        queue: &mut PathQueue,
        latest: Edit,
        now: Duration,
    ) {
        entity.navigator.in_line = false;
        if entity.navigator.is_due(queue.settings(), now)
            && let Some(from) = entity.walker.next_stop()
            && let Some(request) =
                entity.navigator.request(entity.kind.body, &entity.kind.layers, from, latest)
        {
            let task = queue.submit_from(entity.source(), request, entity.task_options());
            entity.navigator.await_task(task);
            self.unanswered += 1;
        }
    }
}
