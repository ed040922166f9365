//! Commands that read and change blocks.

use super::{Action, Command, Output, parse};
use crate::server::Server;
use crate::world::{Cell, Placement};

const MAX_FILL: u64 = 1 << 18;

pub(super) const COMMANDS: &[Command] = &[
    Command { usage: "getblock X,Y,Z", about: "the block in a cell", action: Action::Now(get) },
    Command {
        usage: "setblock CODE X,Y,Z",
        about: "put a block in a cell; air clears it",
        action: Action::Now(set),
    },
    Command {
        usage: "fill CODE X,Y,Z X,Y,Z",
        about: "fill the box between two cells",
        action: Action::Now(fill),
    },
];

/// A cell that is inside the world.
pub(super) fn cell_in_world(server: &Server, word: &str) -> Result<Cell, String> {
    let (world, cell) = (&server.simulation.stage.world, parse(word)?);
    let (min, max) = world.bounds();
    world
        .block(cell)
        .map(|_| cell)
        .ok_or_else(|| format!("{cell} is outside the world, which runs from {min} to {max}"))
}

fn get(server: &mut Server, arguments: &[&str]) -> Output {
    let cell = cell_in_world(server, arguments[0])?;
    let code = server.simulation.stage.world.block(cell).map(|block| block.code());
    Ok(format!("{cell} is {}", code.unwrap_or_default()))
}

fn set(server: &mut Server, arguments: &[&str]) -> Output {
    let (block, cell) = (
        server.simulation.content.known_block(arguments[0])?,
        cell_in_world(server, arguments[1])?,
    );
    server.simulation.stage.place(cell, &block);
    Ok(format!("{cell} is now {}{}", block.code(), server.simulation.content.remark_on(&block)))
}

fn fill(server: &mut Server, arguments: &[&str]) -> Output {
    let block = server.simulation.content.known_block(arguments[0])?;
    let (min, max) =
        cell_in_world(server, arguments[1])?.span(cell_in_world(server, arguments[2])?);
    let volume: u64 =
        [max.x - min.x, max.y - min.y, max.z - min.z].map(|side| side as u64 + 1).iter().product();
    if volume > MAX_FILL {
        return Err(format!("{volume} cells are more than the limit of {MAX_FILL} for one fill"));
    }
    let changed = server.simulation.stage.fill(min, max, &Placement::default().apply(&block));
    Ok(format!(
        "Filled {volume} cells with {}; {changed} changed{}",
        block.code(),
        server.simulation.content.remark_on(&block)
    ))
}
