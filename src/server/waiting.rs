//! Work that the tick cannot finish at once, such as a command that needs a search or a chunk.

use std::time::Duration;

use super::Server;

/// Is called once a tick, until it says that it is done.
pub(super) type Waiting = Box<dyn FnMut(&mut Server) -> bool + Send>;

impl Server {
    /// Asks `poll` now, and then once a tick, and hands its first value to `then`. If
    /// `patience` runs out first, `then` gets `None`.
    pub(crate) fn when<T>(
        &mut self,
        patience: Duration,
        mut poll: impl FnMut(&mut Self) -> Option<T> + Send + 'static,
        then: impl FnOnce(&mut Self, Option<T>) + Send + 'static,
    ) {
        let (deadline, mut then) = (self.simulation.clock.now() + patience, Some(then));
        let mut look = move |server: &mut Self| {
            let value = poll(server);
            let is_over = value.is_some() || server.simulation.clock.now() >= deadline;
            if let Some(then) = then.take_if(|_| is_over) {
                then(server, value);
            }
            is_over
        };
        if !look(self) {
            self.waiting.push(Box::new(look));
        }
    }

    /// What there is no time for before `due` waits another tick.
    pub(super) fn poll_waiting(&mut self, due: Duration) {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.retain_mut(|look| self.simulation.clock.now() >= due || !look(self));
        // What was added meanwhile is younger.
        waiting.append(&mut self.waiting);
        self.waiting = waiting;
    }
}
