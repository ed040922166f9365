//! A game loop that never waits: the map is rebuilt in the background, and workers search it.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use stratum_host::nav::{Body, NavMap};
use stratum_host::pathfinding::{Ending, PathQueue, Request, TaskOptions, WorkerPool};
use stratum_host::threads::{ServerThreads, SystemClock};
use stratum_host::world::{Block, BlockSource, Cell, ChunkState, Section, Shape};

/// Stone below y = 0, and in the cells of the set.
struct Game(Block, HashSet<Cell>);

impl BlockSource for Game {
    fn chunk(&self, _x: i32, _z: i32) -> ChunkState {
        ChunkState::Loaded(-16..16)
    }

    fn section(&self, origin: Cell) -> Section {
        let is_stone = |cell: Cell| cell.y < 0 || self.1.contains(&cell);
        Section::from_fn(origin, |cell| if is_stone(cell) { &self.0 } else { Block::air() })
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game(Block::new("stone", Shape::cube()), HashSet::new());
    let mut map = NavMap::default();
    map.area_changed(Cell::new(-32, 0, -32), Cell::new(31, 0, 31));
    let clock = Arc::new(SystemClock::default());
    let mut queue = PathQueue::new(Default::default(), map.reader(), clock);
    let (mut threads, mut workers) = (ServerThreads::default(), WorkerPool::default());
    workers.resize(&queue, &mut threads)?;

    for length in 1..=3 {
        // The player lengthens a wall, and a creature asks for a path that knows of it.
        for cell in (-length..=length).flat_map(|z| [0, 1].map(|y| Cell::new(0, y, z))) {
            game.1.insert(cell);
            map.block_changed(cell);
        }
        let request = Request::new(Body::default(), Cell::new(-9, 0, 0), Cell::new(9, 0, 0));
        let task = queue.submit(request.after(map.latest_edit()), TaskOptions::default());
        while task.ending().is_none() {
            map.sync(&game);
            queue.maintain();
            std::thread::sleep(Duration::from_millis(33));
        }
        if let Ending::Searched(answer) = task.wait() {
            let cost = answer.path.as_ref().ok_or("no path")?.cost();
            println!("iteration {:?}: cost {cost:.2}", map.take_changed());
        }
    }
    Ok(())
}
