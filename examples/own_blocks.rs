//! A game with its own block storage asks for a path, and for the reason when there is none.

use std::collections::HashMap;

use stratum_host::nav::{Body, Link, NavMap};
use stratum_host::pathfinding::{AStar, Request};
use stratum_host::world::{Block, BlockSource, Cell, ChunkState, Section, Shape};

/// Endless ground below y = 0, and the blocks that were put on it.
struct Game {
    ground: Block,
    placed: HashMap<Cell, Block>,
}

impl BlockSource for Game {
    fn chunk(&self, _x: i32, _z: i32) -> ChunkState {
        ChunkState::Loaded(-16..16)
    }

    fn section(&self, origin: Cell) -> Section {
        let natural = |cell: Cell| if cell.y < 0 { &self.ground } else { Block::air() };
        Section::from_fn(origin, |cell| self.placed.get(&cell).unwrap_or(natural(cell)))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game { ground: Block::new("stone", Shape::cube()), placed: HashMap::new() };
    let (wolf, den, pen) = (Body::new(0.9, 0.9)?, Cell::new(2, 0, 8), Cell::new(20, 0, 8));
    let (mut map, mut astar) = (NavMap::default(), AStar::default());
    map.area_changed(Cell::new(0, 0, 0), Cell::new(31, 0, 15));
    map.prepare(wolf);

    let fence = Block::new("fence", Shape::boxes([[0.0, 0.0, 0.0, 1.0, 1.5, 1.0]]).unsteppable());
    for (x, z) in (0..25).map(|i| (18 + i % 5, 6 + i / 5)) {
        if [18, 22].contains(&x) || [6, 10].contains(&z) {
            game.placed.insert(Cell::new(x, 0, z), fence.clone());
            map.block_changed(Cell::new(x, 0, z));
        }
    }
    map.force_update(&game);
    let request = Request::new(wolf, den, pen).explained();
    let answer = astar.search(&map.pin(), &request)?;
    println!("{}: {}", answer.outcome, answer.obstacle().ok_or("a path")?.sentence("wolf"));

    map.set_link("burrow", Link::new(Cell::new(16, 0, 8), Cell::new(19, 0, 8), 5.0)?)?;
    map.force_update(&game);
    let path = astar.search(&map.pin(), &request)?.path.ok_or("no path")?;
    println!("with a burrow: cost {}", path.cost());
    Ok(())
}
