//! Commands that read and change blocks.

use super::{Action, Command, Output, Pending, parse, pending};
use crate::server::Server;
use crate::world::{Block, Cell, Placement};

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
        action: Action::Polled(fill),
    },
];

/// A cell that is inside the world, and loaded.
pub(super) fn cell_in_world(server: &Server, word: &str) -> Result<Cell, String> {
    let cell = parse(word)?;
    server.simulation.stage.missing(cell).map_or(Ok(cell), Err)
}

/// An error unless the world has all of the box from `min` to `max`, which can have holes.
pub(super) fn check_box(server: &Server, min: Cell, max: Cell) -> Result<(), String> {
    let chunks = Cell::new(min.x >> 4, 0, min.z >> 4).through(Cell::new(max.x >> 4, 0, max.z >> 4));
    let probes = chunks.flat_map(|Cell { x, z, .. }| {
        [min.y, max.y].map(|y| Cell::new((x << 4).max(min.x), y, (z << 4).max(min.z)))
    });
    let mut probes = [max].into_iter().chain(probes);
    probes.find_map(|cell| server.simulation.stage.missing(cell)).map_or(Ok(()), Err)
}

fn get(server: &mut Server, arguments: &[&str]) -> Output {
    let cell = cell_in_world(server, arguments[0])?;
    let block = server.simulation.stage.world.block(cell);
    Ok(format!("{cell} is {}", block.map(Block::stated_code).unwrap_or_default()))
}

fn set(server: &mut Server, arguments: &[&str]) -> Output {
    let (block, cell) = (
        server.simulation.content.known_block(arguments[0])?,
        cell_in_world(server, arguments[1])?,
    );
    server.simulation.stage.place(cell, &block);
    let remark = server.simulation.content.remark_on(&block);
    Ok(format!("{cell} is now {}{remark}", block.stated_code()))
}

fn fill(server: &mut Server, arguments: &[&str]) -> Result<Pending, String> {
    let block = server.simulation.content.known_block(arguments[0])?;
    let (min, max) =
        cell_in_world(server, arguments[1])?.span(cell_in_world(server, arguments[2])?);
    let sides = [max.x - min.x, max.y - min.y, max.z - min.z];
    let volume: u64 = sides.map(|side| side as u64 + 1).iter().product();
    if volume > MAX_FILL {
        return Err(format!("{volume} cells are more than the limit of {MAX_FILL} for one fill"));
    }
    let land = server.simulation.stage.load_area(min, max)?;
    pending(move |server| {
        land.has_blocks().then(|| {
            check_box(server, min, max)?;
            let changed =
                server.simulation.stage.fill(min, max, &Placement::default().apply(&block));
            let (code, remark) = (block.stated_code(), server.simulation.content.remark_on(&block));
            Ok(format!("Filled {volume} cells with {code}; {changed} changed{remark}"))
        })
    })
}
