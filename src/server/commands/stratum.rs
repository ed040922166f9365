//! `/stratum`: the server's figures and its config.

use super::timings::timings;
use super::{Action, Command, Output, Reply};
use crate::config::{Assignment, ReloadRequests};
use crate::server::doctor::Examination;
use crate::server::{Server, Status};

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
        usage: "stratum timings [reset]",
        about: "the tick's time by system and by mod",
        action: Action::Now(timings),
    },
    Command {
        usage: "stratum health",
        about: "whether the tick keeps up",
        action: Action::Now(|server, _| Ok(examine(server, &server.status()).health())),
    },
    Command {
        usage: "stratum doctor",
        about: "what is wrong, and which key to change",
        action: Action::Now(doctor),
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
                Ok(assignment) => reload(server, Some(assignment), reply),
                Err(error) => reply(Err(error)),
            }
        }),
    },
];

fn reload(server: &Server, assignment: Option<Assignment>, reply: Reply) {
    match &server.reload {
        Some(requests) => requests.send(assignment, reply),
        None => reply(Err("this server has no config file".into())),
    }
}

fn examine<'a>(server: &'a Server, now: &'a Status) -> Examination<'a> {
    Examination {
        before: &server.history.older,
        now,
        config: &server.simulation.config,
        tick_time: server.tick_time,
        cores: server.cores,
    }
}

fn doctor(server: &mut Server, _: &[&str]) -> Output {
    let (status, report) = (server.status(), &server.simulation.content.report);
    let examination = examine(server, &status);
    let mut findings = examination.findings();
    let refused = server.reload.as_ref().and_then(ReloadRequests::trouble);
    findings.extend(refused.map(|error| format!("The config file is not in force: {error}")));
    if let Some(first) = report.errors().next() {
        let count = report.errors().count();
        findings.push(format!(
            "The mods have {count} errors, which `stratum-host check` lists. The first: {first}"
        ));
    }
    for modid in report.mods.iter().map(|one| &one.modid) {
        let trouble = server.plugins.iter().find_map(|plugin| plugin.trouble(modid));
        findings.extend(trouble.map(|cause| format!("The script of {modid} has stopped: {cause}")));
    }
    findings.extend(server.checkups.iter().flat_map(|checkup| checkup()));
    let lines: String = findings.iter().map(|finding| format!("\n- {finding}")).collect();
    Ok(examination.health() + if lines.is_empty() { "\nNothing is wrong." } else { &lines })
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
