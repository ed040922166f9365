//! Commands that write the save, or a copy of it. They reply once that is durable.

use super::{Action, Command};

pub(super) const COMMANDS: &[Command] = &[
    Command {
        usage: "save",
        about: "save the world now",
        action: Action::Later(|server, _, reply| server.simulation.streamer.saver.save(reply)),
    },
    Command {
        usage: "backup",
        about: "save, and copy the save to the Backups folder",
        action: Action::Later(|server, _, reply| server.simulation.streamer.saver.back_up(reply)),
    },
];
