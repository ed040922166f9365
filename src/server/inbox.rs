//! What the tick does first: the commands, settings and other work that it has been sent.
//!
//! That work has a share of each tick. What it overspends is paid back in the next ticks, so a
//! flood of it delays itself and not the creatures.

use super::handle::Message;
use super::{Server, commands};
use crate::config::Config;

const SHARE_OF_TICK: f64 = 0.25;
/// One very slow piece of work holds up the rest for no more ticks than this.
const MAX_TICKS_OWED: u32 = 30;

impl Server {
    pub(super) fn read_inbox(&mut self) {
        let (clock, share) = (self.simulation.clock.clone(), self.tick_time.mul_f64(SHARE_OF_TICK));
        let (began, edit) = (clock.now(), self.simulation.stage.map.latest_edit());
        let due = began + share.saturating_sub(self.overspent);
        self.poll_waiting(due);
        if self.plugin_commands.is_empty() {
            self.plugin_commands
                .extend(self.plugins.iter_mut().flat_map(|one| one.take_commands()));
        }
        // In turns, so that neither the scripts nor the operator can shut the other out.
        while clock.now() < due {
            let message = self.messages.as_ref().and_then(|messages| messages.try_recv().ok());
            let command = self.plugin_commands.pop_front();
            if message.is_none() && command.is_none() {
                break;
            }
            let command = command.map(|(line, reply)| Message::Command(line, reply));
            message.into_iter().chain(command).for_each(|message| self.obey(message));
        }
        self.overspent = (self.overspent + (clock.now() - began))
            .saturating_sub(share)
            .min(share * MAX_TICKS_OWED);
        if self.simulation.stage.map.latest_edit() != edit {
            self.paths.acknowledged = self.simulation.stage.map.latest_edit();
        }
    }

    fn obey(&mut self, message: Message) {
        match message {
            Message::Command(line, reply) => commands::run(self, &line, reply),
            Message::Config(config) => self.configure(config),
            Message::Content(content) => {
                self.handle.publish(content.clone());
                self.simulation.replace_content(content);
                self.plugins.iter_mut().for_each(|plugin| plugin.load(&mut self.simulation));
                log::info!("Reloaded the mods");
            }
            Message::Run(work) => work(self),
        }
    }

    fn configure(&mut self, config: Config) {
        self.simulation.configure(config);
        if let Err(error) = self.match_threads_to_config() {
            log::error!(
                "Only {} pathfinding threads could be started: {error}",
                self.workers.stats().len()
            );
        }
    }
}
