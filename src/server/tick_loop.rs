//! The loop that ticks the server, 30 times a second by default, and the stop after it.

use super::Server;
use super::diagnostics::Status;

impl Server {
    /// Ticks on this thread until it is told to stop or its duration is over. Then it stops
    /// its threads, and returns the status JSON.
    pub fn run(self) -> String {
        self.run_and_save().0
    }

    /// Like [`run`](Self::run), and also tells whether the last save was written.
    pub(crate) fn run_and_save(mut self) -> (String, Result<(), String>) {
        let entities = self.simulation.level.entities.len();
        let workers = self.workers.stats().len();
        log::info!(
            "Server ready: {entities} entities, {workers} pathfinding threads. Type /help for commands."
        );
        let clock = self.simulation.clock.clone();
        let started = clock.now();
        self.stats.start(started);
        let mut next_tick = started;
        while !self.handle.is_stopping()
            && self.duration.is_none_or(|duration| self.stats.uptime < duration)
        {
            self.tick();
            // After a slow tick the next one begins at once, but there is no burst to catch up.
            next_tick = (next_tick + self.tick_time).max(clock.now());
            self.paths.serve_until(next_tick, &mut self.simulation);
            self.stats.uptime = clock.now() - started;
        }
        self.shut_down()
    }

    pub(super) fn shut_down(mut self) -> (String, Result<(), String>) {
        log::info!("Stopping");
        self.inbox.close();
        self.paths.close();
        self.waiting.clear();
        // Read before the threads stop, since the status lists only those that run.
        let load = self.status().load;
        self.simulation.queue.cancel_searches();
        self.plugins.iter_mut().for_each(|plugin| plugin.stop_threads());
        self.threads.shut_down();
        let saved = self.simulation.close();
        self.simulation.queue.maintain();
        self.stats.memory.sample();
        let status = serde_json::to_string_pretty(&Status { load, ..self.status() });
        (status.expect("the status holds only numbers and text"), saved)
    }
}
