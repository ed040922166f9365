//! Work that the tick cannot finish at once, such as a command that needs a search or a chunk.

use std::time::Duration;

use super::Server;

/// Called once a tick, until it returns true.
pub(super) type WaitingWork = Box<dyn FnMut(&mut Server) -> bool + Send>;

impl Server {
    /// Asks `poll` now, and then once a tick, and hands its first value to `then`. If
    /// `timeout` runs out first, `then` gets `None`.
    pub(crate) fn when<T>(
        &mut self,
        timeout: Duration,
        mut poll: impl FnMut(&mut Self) -> Option<T> + Send + 'static,
        then: impl FnOnce(&mut Self, Option<T>) + Send + 'static,
    ) {
        let deadline = self.simulation.clock.now() + timeout;
        let mut then = Some(then);
        let mut step = move |server: &mut Self| {
            let value = poll(server);
            let is_over = value.is_some() || server.simulation.clock.now() >= deadline;
            if let Some(then) = then.take_if(|_| is_over) {
                then(server, value);
            }
            is_over
        };
        if !step(self) {
            self.waiting.push(Box::new(step));
        }
    }

    /// Polls the waiting work, oldest first. What is left at the deadline waits another tick.
    pub(super) fn poll_waiting(&mut self, deadline: Duration) {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.retain_mut(|step| self.simulation.clock.now() >= deadline || !step(self));
        // Work that the polling itself has added goes to the back.
        waiting.append(&mut self.waiting);
        self.waiting = waiting;
    }
}
