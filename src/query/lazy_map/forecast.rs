//! Decides when the rest of a batch of requests will repay a body's landmarks.
//!
//! The map builds them by itself once searches have cost enough. A batch is known in advance, so
//! its first requests show that much sooner.

use crate::nav::{Body, landmark_price};

/// The searches that a forecast rests on, at least.
const MIN_SAMPLES: u64 = 16;
/// A batch with more bodies than this gets a forecast only for the first.
const MAX_BODIES: usize = 64;

#[derive(Default)]
pub(super) struct BatchForecast {
    bodies: Vec<BodyForecast>,
    price: u64,
}

struct BodyForecast {
    body: Body,
    remaining: u64,
    answered: u64,
    expanded: u64,
}

impl BatchForecast {
    pub(super) fn new(requests: impl Iterator<Item = Body>, loaded_chunks: usize) -> Self {
        let mut bodies: Vec<BodyForecast> = Vec::new();
        for body in requests.filter(|body| !body.roams_under_water()) {
            match bodies.iter().position(|known| known.body == body) {
                Some(index) => bodies[index].remaining += 1,
                None if bodies.len() == MAX_BODIES => {}
                None => bodies.push(BodyForecast { body, remaining: 1, answered: 0, expanded: 0 }),
            }
        }
        Self { bodies, price: landmark_price(loaded_chunks) }
    }

    /// Counts a request off. Tells whether its body now deserves landmarks, which it says once.
    pub(super) fn note_answer(&mut self, body: &Body, expanded: u32) -> bool {
        let Some(index) = self.bodies.iter().position(|known| known.body == *body) else {
            return false;
        };
        let own = &mut self.bodies[index];
        own.remaining = own.remaining.saturating_sub(1);
        own.answered += 1;
        own.expanded += u64::from(expanded);
        let expected = own.expanded / own.answered * own.remaining;
        let deserves = own.answered >= MIN_SAMPLES && expected >= self.price;
        if deserves {
            self.bodies.swap_remove(index);
        }
        deserves
    }
}
