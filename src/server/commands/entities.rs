//! `/entity`.

use super::blocks::cell_in_world;
use super::{Action, Command, Output};
use crate::entity::Entity;
use crate::server::Server;
use crate::world::EntityId;

const MAX_LISTED: usize = 5000;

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
        action: Action::Now(goto),
    },
    Command {
        usage: "entity why ID",
        about: "what one is doing, or why it stands still",
        action: Action::Now(why),
    },
];

fn find<'a>(server: &'a Server, word: &str) -> Result<&'a Entity, String> {
    let entity =
        word.parse().ok().and_then(|id| server.simulation.stage.entities.get(EntityId(id)));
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
        server.simulation.stage.entities.get(id).map(describe).unwrap_or_default()
    ))
}

fn list(server: &mut Server, arguments: &[&str]) -> Output {
    let kinds = arguments
        .first()
        .map(|code| server.simulation.content.creatures_matching(code))
        .transpose()?;
    let mut entities: Vec<_> =
        server.simulation.stage.entities.of_kinds(kinds.as_deref()).collect();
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
    server.simulation.stage.entities.remove(id, &mut server.simulation.queue);
    Ok(output)
}

fn goto(server: &mut Server, arguments: &[&str]) -> Output {
    let (entity, cell) = (find(server, arguments[0])?, cell_in_world(server, arguments[1])?);
    if !entity.active {
        return why(server, arguments).and_then(Err);
    }
    let (id, output) = (entity.id, format!("Sent {} to {cell}", describe(entity)));
    server.simulation.stage.entities.order_to(id, cell);
    Ok(output)
}

fn why(server: &mut Server, arguments: &[&str]) -> Output {
    let (entity, simulation) = (find(server, arguments[0])?, &server.simulation);
    Ok(format!(
        "{}, {}",
        describe(entity),
        entity.explain(simulation.queue.settings(), simulation.clock.now())
    ))
}
