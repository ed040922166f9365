//! The first phase of the tick: the commands, settings and other work that it has been sent.
//!
//! That work gets a quarter of each tick. Time that it takes beyond that comes out of its share of
//! the next ticks, so a flood of commands delays the commands and not the creatures.

use std::collections::VecDeque;
use std::sync::mpsc;
use std::time::Duration;

use super::Server;
use super::handle::Message;
use super::reply::Reply;
use crate::config::Config;

const SHARE_OF_TICK: f64 = 0.25;
/// One very slow piece of work holds up the rest for no more ticks than this.
const MAX_TICKS_OWED: u32 = 30;

pub(super) struct Inbox {
    /// `None` once the server is stopping.
    messages: Option<mpsc::Receiver<Message>>,
    plugin_commands: VecDeque<(String, Reply)>,
    /// The time that the inbox has taken beyond its share.
    overspent: Duration,
}

impl Inbox {
    pub(super) fn new(messages: mpsc::Receiver<Message>) -> Self {
        Self {
            messages: Some(messages),
            plugin_commands: VecDeque::new(),
            overspent: Duration::ZERO,
        }
    }

    /// Drops the unread messages, and releases the threads that wait to send one.
    pub(super) fn close(&mut self) {
        self.messages = None;
    }

    /// One message and one plug-in's command, so that neither source can starve the other.
    fn next_pair(&mut self) -> [Option<Message>; 2] {
        let message = self.messages.as_ref().and_then(|messages| messages.try_recv().ok());
        let command = self.plugin_commands.pop_front();
        [message, command.map(|(line, reply)| Message::Command(line, reply))]
    }

    fn charge(&mut self, spent: Duration, share: Duration) {
        let owed = (self.overspent + spent).saturating_sub(share);
        self.overspent = owed.min(share * MAX_TICKS_OWED);
    }
}

impl Server {
    pub(super) fn read_inbox(&mut self) {
        let clock = self.simulation.clock.clone();
        let began = clock.now();
        let share = self.tick_time.mul_f64(SHARE_OF_TICK);
        let deadline = began + share.saturating_sub(self.inbox.overspent);
        let edit_before = self.simulation.level.map.latest_edit();

        self.poll_waiting(deadline);
        if self.inbox.plugin_commands.is_empty() {
            let commands = self.plugins.iter_mut().flat_map(|plugin| plugin.take_commands());
            self.inbox.plugin_commands.extend(commands);
        }
        while clock.now() < deadline {
            match self.inbox.next_pair() {
                [None, None] => break,
                pair => pair.into_iter().flatten().for_each(|message| self.handle_message(message)),
            }
        }
        self.inbox.charge(clock.now() - began, share);

        // Later path requests from outside must see the edits that were acknowledged here.
        let edit = self.simulation.level.map.latest_edit();
        if edit != edit_before {
            self.paths.acknowledged = edit;
        }
    }

    pub(super) fn handle_message(&mut self, message: Message) {
        match message {
            Message::Command(line, reply) => self.command(&line, reply),
            // The types are the same, so the creatures keep their tasks and their paths.
            Message::ModConfig(content)
                if self.plugins.iter().all(|plugin| plugin.keeps_running(&content)) =>
            {
                self.handle.publish(content.clone());
                self.simulation.content = content;
                self.plugins.iter_mut().for_each(|plugin| plugin.load(&mut self.simulation));
                log::info!("Reloaded the mods' config");
            }
            Message::Content(content) | Message::ModConfig(content) => {
                self.handle.publish(content.clone());
                self.simulation.replace_content(content);
                self.plugins.iter_mut().for_each(|plugin| plugin.load(&mut self.simulation));
                log::info!("Reloaded the mods");
            }
            Message::Run(work) => work(self),
        }
    }

    pub(super) fn configure(&mut self, config: Config) {
        self.simulation.configure(config);
        self.restart_readings();
        if let Err(error) = self.match_threads_to_config() {
            log::error!(
                "Only {} pathfinding threads could be started: {error}",
                self.workers.stats().len()
            );
        }
    }
}
