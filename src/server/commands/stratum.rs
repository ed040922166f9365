//! `/stratum`: the server's figures and its config.

use super::timings::timings;
use super::top::top;
use super::{Action, Command, Output, Pending, Reply, pending};
use crate::config::Assignment;
use crate::server::Server;
use crate::server::diagnostics::Stranded;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        usage: "stratum status",
        about: "ticks, entities and navigation",
        action: Action::Now(|server, _| Ok(server.status().overview())),
    },
    Command {
        usage: "stratum pathfinding",
        about: "workers, queue, outcomes and drops",
        action: Action::Now(pathfinding),
    },
    Command {
        usage: "stratum top [mods|creatures|tasks|places|entities]",
        about: "who asked for paths in the last minute",
        action: Action::Now(top),
    },
    Command {
        usage: "stratum timings [reset]",
        about: "the tick's time by system and by mod",
        action: Action::Now(timings),
    },
    Command {
        usage: "stratum health",
        about: "whether the tick keeps up",
        action: Action::Now(|server, _| Ok(server.diagnose().health.text)),
    },
    Command {
        usage: "stratum doctor",
        about: "what is wrong, and which key to change",
        action: Action::Polled(doctor),
    },
    Command {
        usage: "stratum reload",
        about: "read the config again",
        action: Action::Later(|server, _, reply| reload(server, None, reply)),
    },
    Command {
        usage: "stratum get KEY",
        about: "a setting or a section, such as MaxQueued or Performance",
        action: Action::Now(|server, arguments| server.simulation.config.lookup(arguments[0])),
    },
    Command {
        usage: "stratum set KEY VALUE",
        about: "change a setting, here and in the file",
        action: Action::Later(|server, arguments, reply| {
            match Assignment::new(arguments[0], arguments[1]) {
                Ok(assignment) if server.simulation.is_simulated() => {
                    reply(Ok(set_for_this_run(server, &assignment)));
                }
                Ok(assignment) => reload(server, Some(assignment), reply),
                Err(error) => reply(Err(error)),
            }
        }),
    },
];

/// A simulation leaves its config file alone, so that the next run has the same inputs.
fn set_for_this_run(server: &mut Server, assignment: &Assignment) -> String {
    let mut config = server.simulation.config.clone();
    assignment.apply_to(&mut config);
    server.configure(config);
    format!("Set {assignment} for this run")
}

fn reload(server: &Server, assignment: Option<Assignment>, reply: Reply) {
    match &server.reload {
        Some(requests) => requests.send(assignment, reply),
        None => reply(Err("this server has no config file".into())),
    }
}

/// The reply waits for the searches that say what keeps creatures from their goals.
fn doctor(server: &mut Server, _: &[&str]) -> Result<Pending, String> {
    let report = server.diagnose();
    let mut stranded = Stranded::find(&server.simulation);
    stranded.inquire(&mut server.simulation);
    pending(move |_| {
        let stranded = stranded.findings()?;
        let all = report.findings.iter().chain(&stranded);
        let lines: String = all.map(|finding| format!("\n- {}", finding.text)).collect();
        let lines = if lines.is_empty() { "\nNothing is wrong." } else { &lines };
        Some(Ok(format!("{}{lines}", report.health.text)))
    })
}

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
