//! Commands that read and change blocks.

use std::iter::once;

use super::{Action, Command, Output, Pending, parse, pending};
use crate::server::Server;
use crate::world::{Block, Cell, ChunkPos, Placement};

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
    server.simulation.level.missing(cell).map_or(Ok(cell), Err)
}

/// An error unless the whole box lies in the world. Each chunk is tried, since a world can have holes.
pub(super) fn check_box(server: &Server, min: Cell, max: Cell) -> Result<(), String> {
    let probes = ChunkPos::of(min).through(ChunkPos::of(max)).flat_map(|chunk| {
        let corner = chunk.corner(0);
        [min.y, max.y].map(|y| Cell::new(corner.x.max(min.x), y, corner.z.max(min.z)))
    });
    let (level, probes) = (&server.simulation.level, Vec::from_iter(once(max).chain(probes)));
    probes.iter().find_map(|cell| level.missing(*cell)).map_or(Ok(()), Err)?;
    level.check_room(probes)
}

/// The block, and what to add to the reply if its code may be a typo.
fn typed_block(server: &Server, code: &str) -> Result<(Block, String), String> {
    let (block, warning) = server.handle.typed_block(code)?;
    Ok((block, warning.map(|text| format!(" ({text})")).unwrap_or_default()))
}

fn get(server: &mut Server, arguments: &[&str]) -> Output {
    let cell = cell_in_world(server, arguments[0])?;
    let block = server.simulation.level.world.block(cell);
    let block = block.ok_or_else(|| format!("{cell} is in a chunk that has not been sent"))?;
    Ok(format!("{cell} is {}", block.stated_code()))
}

fn set(server: &mut Server, arguments: &[&str]) -> Output {
    let (block, remark) = typed_block(server, arguments[0])?;
    let cell = cell_in_world(server, arguments[1])?;
    server.simulation.level.place(cell, &block);
    Ok(format!("{cell} is now {}{remark}", block.stated_code()))
}

fn fill(server: &mut Server, arguments: &[&str]) -> Result<Pending, String> {
    let (block, remark) = typed_block(server, arguments[0])?;
    let first = cell_in_world(server, arguments[1])?;
    let (min, max) = first.span(cell_in_world(server, arguments[2])?);
    let sides = [max.x - min.x, max.y - min.y, max.z - min.z];
    let volume = sides.iter().fold(1, |volume, side| u64::saturating_mul(volume, *side as u64 + 1));
    if volume > MAX_FILL {
        return Err(format!("{volume} cells are more than the limit of {MAX_FILL} for one fill"));
    }
    let land = server.simulation.level.load_area(min, max)?;
    pending(move |server| {
        land.has_blocks().then(|| {
            check_box(server, min, max)?;
            let changed =
                server.simulation.level.fill(min, max, &Placement::default().apply(&block));
            let code = block.stated_code();
            Ok(format!("Filled {volume} cells with {code}; {changed} changed{remark}"))
        })
    })
}
