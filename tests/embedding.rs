//! The library under a game with its own storage, through the public API alone.

use std::collections::HashMap;
use std::sync::Arc;

use stratum_host::nav::{Body, Edit, Link, NavMap};
use stratum_host::pathfinding::{
    AStar, Answer, Ending, Goal, NotReady, Outcome, PathQueue, PathfindingSettings, Request,
    TaskOptions, WorkerPool,
};
use stratum_host::threads::{AsyncServerSystem, ServerThreads, SystemClock};
use stratum_host::world::{Block, BlockSource, Cell, ChunkState, Section, Shape};

const BOTTOM: i32 = -64;
const FLOOR: i32 = -40;
const WEST: Cell = Cell::new(-30, FLOOR, -8);
const EAST: Cell = Cell::new(12, FLOOR, -8);

/// Three chunks of 16 in a row, from x = -32 to 15, at z = -16 to -1 and y = -64 to -17. A
/// chunk is a flat array of ids.
struct Game {
    palette: [Block; 2],
    loaded: HashMap<i32, Vec<u8>>,
    on_disk: HashMap<i32, Vec<u8>>,
}

fn index(cell: Cell) -> usize {
    ((cell.y - BOTTOM) * 256 + (cell.z & 15) * 16 + (cell.x & 15)) as usize
}

impl BlockSource for Game {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        match (z, self.loaded.contains_key(&x), self.on_disk.contains_key(&x)) {
            (-16, true, _) => ChunkState::Loaded(BOTTOM..-16),
            (-16, _, true) => ChunkState::Unloaded,
            _ => ChunkState::Absent,
        }
    }

    fn section(&self, origin: Cell) -> Section {
        let ids = &self.loaded[&origin.x];
        Section::from_fn(origin, |cell| &self.palette[usize::from(ids[index(cell)])])
    }
}

impl Game {
    fn new() -> Self {
        let ids: Vec<u8> = (0..48 * 256).map(|i| u8::from(i / 256 + BOTTOM < FLOOR)).collect();
        Self {
            palette: [Block::air().clone(), Block::new("deepslate", Shape::cube())],
            loaded: [-32, -16, 0].map(|x| (x, ids.clone())).into(),
            on_disk: HashMap::new(),
        }
    }

    fn map(&self, use_async_iterations: bool) -> NavMap {
        let mut map = NavMap::default();
        map.set_use_async_iterations(use_async_iterations);
        map.area_changed(Cell::new(-32, 0, -16), Cell::new(15, 0, -1));
        map.prepare(Body::default());
        map.force_update(self);
        map
    }

    /// Two high, across the world at the western edge of the last chunk. Returns its cells.
    fn build_wall(&mut self) -> Vec<Cell> {
        let wall = (-16..0).flat_map(|z| [FLOOR, FLOOR + 1].map(|y| Cell::new(0, y, z)));
        wall.inspect(|cell| self.loaded.get_mut(&0).unwrap()[index(*cell)] = 1).collect()
    }

    fn swap_middle_chunk(&mut self, map: &mut NavMap) {
        match self.loaded.remove(&-16) {
            Some(ids) => self.on_disk.insert(-16, ids),
            None => self.loaded.insert(-16, self.on_disk.remove(&-16).unwrap()),
        };
        map.area_changed(Cell::new(-16, 0, -16), Cell::new(-1, 0, -1));
        map.force_update(self);
    }
}

fn tell(map: &mut NavMap, cells: &[Cell]) -> Edit {
    cells.iter().map(|cell| map.block_changed(*cell)).last().unwrap()
}

fn eastward() -> Request {
    Request::new(Body::default(), WEST, EAST).explained()
}

fn search(map: &NavMap, request: &Request) -> Answer {
    AStar::default().search(&map.pin(), request).unwrap()
}

fn cost(map: &NavMap) -> Option<f64> {
    search(map, &eastward()).path.map(|path| path.cost())
}

#[test]
fn paths_and_obstacles_keep_their_negative_coordinates() {
    let mut game = Game::new();
    let mut map = game.map(false);
    let path = search(&map, &eastward()).path.unwrap();
    assert_eq!((path.cost(), path.waypoints()[0]), (42.0, [-29.5, -40.0, -7.5]));

    tell(&mut map, &game.build_wall());
    map.sync(&game);
    let answer = search(&map, &eastward());
    assert_eq!(
        (answer.outcome, answer.closest()),
        (Outcome::Unreachable, Some([-0.5, -40.0, -7.5]))
    );
    assert_eq!(
        answer.obstacle().unwrap().sentence("miner"),
        "the wall at 0,-40,-8 rises 2; the miner steps up 1"
    );
    let everywhere = Request::new(Body::default(), WEST, Goal::Everywhere);
    assert_eq!(search(&map, &everywhere).reach().len(), 32 * 16);
}

#[test]
fn an_unloaded_chunk_is_no_wall_and_a_pinned_iteration_keeps_it() {
    let mut game = Game::new();
    let mut map = game.map(true);
    let (before, mut path) = (map.pin(), search(&map, &eastward()).path.unwrap());

    game.swap_middle_chunk(&mut map);
    let answer = search(&map, &eastward());
    assert_eq!(
        (answer.outcome, answer.unloaded()),
        (Outcome::Unloaded, &[Cell::new(-16, 0, -16)][..])
    );
    assert_eq!(answer.obstacle().unwrap().at(), Cell::new(-16, FLOOR, -8));
    let inside = Request::new(Body::default(), Cell::new(-9, FLOOR, -8), EAST);
    assert_eq!(search(&map, &inside).outcome, Outcome::Unloaded);
    assert!(!path.still_holds(&map.pin(), 0));
    assert_eq!(AStar::default().search(&before, &eastward()).unwrap().outcome, Outcome::Found);

    game.swap_middle_chunk(&mut map);
    assert_eq!(cost(&map), Some(42.0));
    assert!(path.still_holds(&map.pin(), 0));
}

#[test]
fn each_map_has_its_own_mode_links_and_iterations() {
    let mut game = Game::new();
    let (mut at_once, mut later) = (game.map(false), game.map(true));
    let mut builder = later.builder();
    assert_eq!([at_once.use_async_iterations(), later.use_async_iterations()], [false, true]);
    assert_eq!([at_once.take_changed(), later.take_changed()], [Some(1); 2]);

    let wall = game.build_wall();
    tell(&mut at_once, &wall);
    let edit = tell(&mut later, &wall);
    at_once.sync(&game);
    later.sync(&game);
    assert_eq!([cost(&at_once), cost(&later)], [None, Some(42.0)]);
    assert_eq!([at_once.take_changed(), later.take_changed()], [Some(2), None]);
    let too_soon = AStar::default().search(&later.pin(), &eastward().after(edit));
    assert_eq!(too_soon.unwrap_err(), NotReady::Edit);

    builder.on_separate_thread_tick();
    later.sync(&game);
    assert_eq!((cost(&later), later.take_changed()), (None, Some(2)));

    later.set_link("portal", Link::new(WEST, EAST, 3.0).unwrap()).unwrap();
    later.force_update(&game);
    at_once.sync(&game);
    assert_eq!([cost(&at_once), cost(&later)], [None, Some(3.0)]);
    assert_eq!([at_once.pin().id(), later.pin().id()], [2, 3]);
}

#[test]
fn a_queued_request_waits_for_its_edit() {
    let mut game = Game::new();
    let mut map = game.map(true);
    let mut settings = PathfindingSettings::default();
    settings.max_task_age_ms = 0;
    let mut queue = PathQueue::new(settings, map.reader(), Arc::new(SystemClock::default()));
    let (mut threads, mut workers) = (ServerThreads::default(), WorkerPool::default());
    workers.resize(&queue, &mut threads).unwrap();

    let edit = tell(&mut map, &game.build_wall());
    let task = queue.submit(eastward().after(edit), TaskOptions::default());
    while task.ending().is_none() {
        map.sync(&game);
        queue.maintain();
        std::thread::yield_now();
    }
    assert!(
        matches!(task.wait(), Ending::Searched(answer) if answer.outcome == Outcome::Unreachable)
    );
}
