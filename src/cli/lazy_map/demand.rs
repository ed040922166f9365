//! Decides when a batch of requests will repay the building of a body's search aids.

use crate::nav::Body;

const MIN_REQUESTS: usize = 100;
/// Newly read chunks outdate the aids, so they wait until this many requests have read none.
const QUIET_REQUESTS: usize = 20;

#[derive(Default)]
pub(super) struct Demand {
    bodies: Vec<Expected>,
    quiet_requests: usize,
}

struct Expected {
    body: Body,
    requests: usize,
    has_aids: bool,
    /// Doubles with each build, in case the reading never ends.
    quiet_needed: usize,
}

impl Demand {
    pub(super) fn of(requests: impl Iterator<Item = Body>) -> Self {
        let mut bodies: Vec<Expected> = Vec::new();
        for body in requests {
            match bodies.iter_mut().rfind(|expected| expected.body == body) {
                Some(expected) => expected.requests += 1,
                None => bodies.push(Expected {
                    body,
                    requests: 1,
                    has_aids: false,
                    quiet_needed: QUIET_REQUESTS,
                }),
            }
        }
        Self { bodies, quiet_requests: 0 }
    }

    pub(super) fn note_reading(&mut self) {
        self.quiet_requests = 0;
        self.bodies.iter_mut().for_each(|expected| expected.has_aids = false);
    }

    /// Counts a request off, and tells whether to build its body's aids first.
    pub(super) fn next_deserves_aids(&mut self, body: &Body, is_all_read: bool) -> bool {
        self.quiet_requests += 1;
        let Some(expected) = self.bodies.iter_mut().find(|expected| expected.body == *body) else {
            return false;
        };
        let is_settled = is_all_read || self.quiet_requests > expected.quiet_needed;
        let deserves = is_settled && !expected.has_aids && expected.requests >= MIN_REQUESTS;
        expected.requests = expected.requests.saturating_sub(1);
        if deserves {
            (expected.has_aids, expected.quiet_needed) = (true, 2 * expected.quiet_needed);
        }
        deserves
    }
}
