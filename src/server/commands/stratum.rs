//! `/stratum`: the server's figures and its config.

use super::{Action, Command, Output};
use crate::server::Server;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        usage: "stratum status",
        about: "ticks, entities and navigation",
        action: Action::Now(|server, _| Ok(server.status().overview())),
    },
    Command {
        usage: "stratum pathfinding",
        about: "workers, queue and drops",
        action: Action::Now(pathfinding),
    },
    Command {
        usage: "stratum reload",
        about: "read the config again",
        action: Action::Later(|server, _, reply| match &server.reload {
            Some(requests) => requests.send(reply),
            None => reply(Err("this server has no config file".into())),
        }),
    },
    Command {
        usage: "stratum get KEY",
        about: "a setting or a section, such as MaxQueued or Performance",
        action: Action::Now(|server, arguments| server.simulation.config.lookup(arguments[0])),
    },
];

fn pathfinding(server: &mut Server, _: &[&str]) -> Output {
    let queue = &server.simulation.queue;
    let cap = match queue.settings().max_queued {
        0 => "no cap".into(),
        cap => format!("cap {cap}"),
    };
    let priority = match queue.settings().pressure_depth() {
        Some(depth) if queue.is_under_pressure() => {
            format!("priority from {depth}, under pressure")
        }
        Some(depth) => format!("priority from {depth}, not under pressure"),
        None => "no priority".into(),
    };
    Ok(server.status().pathfinding_details(&format!("{cap}, {priority}")))
}
