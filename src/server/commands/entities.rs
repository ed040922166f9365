//! `/entity`.

use std::time::Duration;

use super::blocks::cell_in_world;
use super::{Action, Command, Output, Pending, pending};
use crate::entity::Entity;
use crate::pathfinding::{Request, Source, TaskOptions};
use crate::server::ChunkTicket;
use crate::server::Server;
use crate::world::{Cell, EntityId};

const MAX_LISTED: usize = 5000;
/// Land is loaded this far around the start and the goal of `/entity goto`, to allow for detours.
const MARGIN: i32 = 32;
const LONGEST_ORDER: Duration = Duration::from_secs(3600);

pub(super) const COMMANDS: &[Command] = &[
    Command {
        usage: "entity spawn CODE X,Y,Z",
        about: "spawn a creature",
        action: Action::Now(spawn),
    },
    Command {
        usage: "entity list [CODE]",
        about: "id, code, position and task of each",
        action: Action::Now(list),
    },
    Command {
        usage: "entity remove ID",
        about: "remove one for good",
        action: Action::Now(remove),
    },
    Command {
        usage: "entity goto ID X,Y,Z",
        about: "send one to a cell",
        action: Action::Polled(goto),
    },
    Command {
        usage: "entity why ID",
        about: "what one is doing, or why it stands still",
        action: Action::Polled(why),
    },
];

fn find<'a>(server: &'a Server, word: &str) -> Result<&'a Entity, String> {
    let entity =
        word.parse().ok().and_then(|id| server.simulation.level.entities.get(EntityId(id)));
    entity.ok_or_else(|| format!("there is no entity {word:.60}; /entity list shows the ids"))
}

fn describe(entity: &Entity) -> String {
    let [x, y, z] = entity.position().into();
    format!("{} {} at {x:.2},{y:.2},{z:.2}", entity.id, entity.kind.code)
}

fn spawn(server: &mut Server, arguments: &[&str]) -> Output {
    let cell = cell_in_world(server, arguments[1])?;
    let id = server.simulation.spawn(arguments[0], cell)?;
    Ok(format!(
        "Spawned {}",
        server.simulation.level.entities.get(id).map(describe).unwrap_or_default()
    ))
}

fn list(server: &mut Server, arguments: &[&str]) -> Output {
    let kinds = arguments
        .first()
        .map(|code| server.simulation.content.creatures_matching(code))
        .transpose()?;
    let mut entities: Vec<_> =
        server.simulation.level.entities.of_kinds(kinds.as_deref()).collect();
    entities.sort_unstable_by_key(|entity| entity.id);
    let line = |entity: &&Entity| {
        format!("{} health {} task {}\n", describe(entity), entity.health.ceil(), entity.task())
    };
    let lines: String = entities.iter().take(MAX_LISTED).map(line).collect();
    let cut = if entities.len() > MAX_LISTED {
        format!(", of which the first {MAX_LISTED} are shown")
    } else {
        String::new()
    };
    Ok(format!("{lines}{} entities{cut}", entities.len()))
}

fn remove(server: &mut Server, arguments: &[&str]) -> Output {
    let entity = find(server, arguments[0])?;
    let (id, output) = (entity.id, format!("Removed {}", describe(entity)));
    server.simulation.level.entities.despawn(id, &mut server.simulation.queue);
    Ok(output)
}

fn goto(server: &mut Server, arguments: &[&str]) -> Result<Pending, String> {
    let entity = find(server, arguments[0])?;
    let cell = cell_in_world(server, arguments[1])?;
    let word = arguments[0].to_owned();
    let (min, max) = cell.span(entity.cell());
    let level = &mut server.simulation.level;
    let land = level.load_area(min.offset(-MARGIN, 0, -MARGIN), max.offset(MARGIN, 0, MARGIN))?;
    pending(move |server| land.is_navigable().then(|| send(server, &word, cell, land.clone())))
}

/// The land stays loaded until the walk is over.
fn send(server: &mut Server, word: &str, cell: Cell, land: ChunkTicket) -> Output {
    let entity = find(server, word)?;
    if !entity.active {
        return Err(sentence(server, entity));
    }
    let (id, output) = (entity.id, format!("Sent {} to {cell}", describe(entity)));
    server.simulation.level.entities.order_to(id, cell);
    let is_over = move |server: &mut Server| {
        server.simulation.level.entities.get(id).is_none_or(|it| it.task() != "goto").then_some(())
    };
    server.when(LONGEST_ORDER, is_over, move |_, _| drop(land));
    Ok(output)
}

fn sentence(server: &Server, entity: &Entity) -> String {
    let simulation = &server.simulation;
    let why = simulation.level.entities.why(entity, &simulation.queue, simulation.clock.now());
    format!("{}, {why}", describe(entity))
}

/// If a recent search found no path, it is repeated with an explanation, and the reply waits for that.
fn why(server: &mut Server, arguments: &[&str]) -> Result<Pending, String> {
    let entity = find(server, arguments[0])?;
    let (kind, level) = (entity.kind.clone(), &server.simulation.level);
    let (now, latest) = (server.simulation.clock.now(), level.map.latest_edit());
    let present = (sentence(server, entity), entity.inquiry());
    let clauses = [present].into_iter().chain(level.entities.earlier_failure(entity, now));
    let queue = &mut server.simulation.queue;
    let mut submit = |inquiry: Request| {
        queue.submit_from(Source::origin("console"), inquiry.after(latest), TaskOptions::default())
    };
    let clauses: Vec<_> =
        clauses.map(|(words, inquiry)| (words, inquiry.map(&mut submit))).collect();
    pending(move |_| {
        let mut reply = String::new();
        for (words, task) in &clauses {
            reply += words;
            if let Some(task) = task {
                reply += &Entity::finding(task.ending()?, kind.name());
            }
        }
        Some(Ok(reply))
    })
}
