//! Streaming on one thread, where the test decides when the loader gets to work.

use std::collections::BTreeSet;
use std::path::Path;

use super::*;
use crate::config::Config;
use crate::entity::TICKS_PER_SECOND;
use crate::input::InputError;
use crate::mods::Content;
use crate::nav::Body;
use crate::pathfinding::{AStar, PathWorker, Request};
use crate::server::save::Origin;
use crate::server::startup::WorldSetup;
use crate::server::{ChunkTicket, ServerOptions, Simulation};
use crate::threads::{AsyncServerSystem, ManualClock};
use crate::util::Random;
use crate::world::scene::seeds;
use crate::world::{BlockCatalog, Cell, Chunk, ChunkPos, Column};
use crate::worldgen::Terrain;

const SIZE: i32 = 8192;

/// The same terrain anywhere, with one chunk that cannot be read.
struct Moved {
    terrain: Terrain,
    by: i32,
}

const DAMAGED: ChunkPos = ChunkPos::new(10, 10);

impl ChunkStore for Moved {
    fn format(&self) -> &'static str {
        "moved"
    }

    fn bounds(&self) -> (Cell, Cell) {
        let (min, max) = self.terrain.bounds();
        (min.offset(self.by, 0, self.by), max.offset(self.by, 0, self.by))
    }

    fn may_hold(&self, at: ChunkPos) -> bool {
        self.terrain.may_hold(at.offset(-self.by / 16, -self.by / 16))
    }

    fn read(&self, at: ChunkPos, catalog: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError> {
        match at.offset(-self.by / 16, -self.by / 16) {
            DAMAGED => Err(InputError::new("moved.world", "the chunk is cut off")),
            at => self.terrain.read(at, catalog),
        }
    }

    fn spawn(&self, catalog: &dyn BlockCatalog) -> Cell {
        self.terrain.spawn(catalog).offset(self.by, 0, self.by)
    }
}

struct Stepped {
    simulation: Simulation,
    clock: Arc<ManualClock>,
    worker: PathWorker,
    io: WorldIo,
}

fn nobody() -> ServerOptions {
    ServerOptions { bots: 0, spawn: vec![("wolf".into(), 0)], ..ServerOptions::default() }
}

impl Stepped {
    fn new(options: &ServerOptions, save: Option<&Path>, by: i32) -> Self {
        let (content, clock) = (Content::load(&[]).unwrap(), Arc::new(ManualClock::default()));
        let store = Moved { terrain: Terrain::new(1, SIZE as u32, &content), by };
        let mut opened = WorldSetup::unsaved(Arc::new(store), None);
        if let Some(path) = save {
            let origin = Origin::File { format: "moved".into(), name: "moved.world".into() };
            let save = SaveFile::open(path, &origin, path).unwrap();
            (opened.globals, opened.herds) = (save.globals().unwrap(), save.herds().unwrap());
            opened.save = Some(save);
        }
        let mut config = Config::default();
        config.navigation.use_async_iterations = false;
        config.world.save_interval_seconds = 0;
        (config.world.load_distance_blocks, config.world.unload_after_seconds) = (32, 0);
        let simulation =
            Simulation::open(opened, Arc::new(content), config, options, clock.clone()).unwrap();
        Self { worker: simulation.queue.worker(), io: simulation.streamer.io(), simulation, clock }
    }

    fn tick_without_io(&mut self) {
        self.clock.advance(Duration::from_secs(1) / TICKS_PER_SECOND);
        self.simulation.tick(&mut []);
        self.worker.on_separate_thread_tick();
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.tick_without_io();
            self.io.on_separate_thread_tick();
        }
    }

    fn load(&mut self, from: Cell, to: Cell) -> ChunkTicket {
        let ticket = self.simulation.level.load_area(from, to).unwrap();
        for _ in 0..300 {
            if ticket.is_navigable() {
                return ticket;
            }
            self.run(1);
        }
        panic!("{from} to {to} never became navigable");
    }

    fn code(&self, cell: Cell) -> Option<&str> {
        self.simulation.level.world.block(cell).map(|block| block.code())
    }

    fn place(&mut self, code: &str, cell: Cell) {
        self.simulation.level.place(cell, &self.simulation.content.block(code));
    }

    fn save(&mut self) {
        self.simulation.streamer.saver.save(Box::new(|output| _ = output.unwrap()));
    }

    fn ids(&self) -> BTreeSet<EntityId> {
        self.simulation.level.entities.iter().map(|entity| entity.id).collect()
    }
}

#[test]
fn a_changed_chunk_unloads_only_after_its_save_commits_and_never_without_one() {
    let (folder, far) = (tempfile::tempdir().unwrap(), Cell::new(1000, 200, 1000));
    for save in [Some(folder.path().join("save")), None] {
        let mut server = Stepped::new(&nobody(), save.as_deref(), 0);
        assert_eq!(server.simulation.level.missing(far).unwrap(), "1000,200,1000 is not loaded");
        drop(server.load(far.offset(64, 0, 0), far.offset(64, 0, 0)));
        server.place("rock-chalk", far);
        server.run(60);
        assert_eq!(server.code(far), Some("game:rock-chalk"));
        assert_eq!(server.code(far.offset(64, 0, 0)), None);
        if save.is_none() {
            continue;
        }

        server.save();
        (0..30).for_each(|_| server.tick_without_io());
        server.place("rock-chalk", far.offset(0, 1, 0));
        server.run(30);
        assert_eq!(server.simulation.world_stats().changed_chunks, 1, "changed during the save");
        server.save();
        (0..30).for_each(|_| server.tick_without_io());
        assert_eq!(server.code(far), Some("game:rock-chalk"));
        server.run(30);
        assert_eq!(server.code(far), None);
        let _ticket = server.load(far, far);
        assert_eq!([0, 1].map(|y| server.code(far.offset(0, y, 0))), [Some("game:rock-chalk"); 2]);
    }
}

#[test]
fn no_creature_is_lost_or_doubled_however_loads_saves_and_restarts_fall() {
    for seed in seeds(4) {
        let folder = tempfile::tempdir().unwrap();
        let save = (seed % 4 > 0).then(|| folder.path().join("save"));
        let (mut server, mut random) =
            (Stepped::new(&nobody(), save.as_deref(), 0), Random::new(seed));
        // A floor in the sky, over four groups. With a player about, nobody keeps land loaded.
        let (min, max) = (Cell::new(1020, 200, 1020), Cell::new(1027, 200, 1027));
        let mut tickets = vec![server.load(min, max)];
        let rock = server.simulation.content.block("rock-chalk");
        server.simulation.level.fill(min, max, &rock);
        let spot = |random: &mut Random| min.offset(random.whole(0..=7), 1, random.whole(0..=7));
        let mut alive = BTreeSet::new();
        for _ in 0..400 {
            let (cell, present) = (spot(&mut random), Vec::from_iter(server.ids()));
            let is_loaded = server.code(cell).is_some();
            match (random.whole(0..=8), random.pick(&present).copied()) {
                (0, _) | (1, None) if is_loaded => {
                    assert!(alive.insert(server.simulation.spawn("sheep", cell).unwrap()));
                    server.simulation.streamer.hand_spawned.clear();
                }
                (1, Some(id)) if random.chance(0.15) => {
                    server.simulation.level.entities.remove(id, &mut server.simulation.queue);
                    assert!(alive.remove(&id), "seed {seed}: {id} came back");
                }
                (2 | 3, Some(id)) if is_loaded => {
                    let [x, _, z] = cell.centre();
                    server.simulation.level.entities.carry(id, [x, 201.0, z].into());
                }
                (4 | 5, _) => tickets.push(server.simulation.level.load_cells([cell]).unwrap()),
                (6, _) => tickets.clear(),
                (7, _) if save.is_some() => server.save(),
                (8, _) if save.is_some() && random.chance(0.05) => {
                    server.simulation.close().unwrap();
                    drop(server);
                    server = Stepped::new(&nobody(), save.as_deref(), 0);
                }
                _ => {}
            }
            (0..random.whole(0..=6)).for_each(|_| server.tick_without_io());
            server.run(random.whole(0..=1) as u32);
        }
        let _ticket = server.load(min.offset(-32, 0, -32), max.offset(32, 0, 32));
        assert!(alive.len() > 3);
        assert_eq!(server.ids(), alive, "seed {seed}");
    }
}

#[test]
fn a_travelling_bot_leaves_nothing_behind_but_the_save() {
    let folder = tempfile::tempdir().unwrap();
    let options = ServerOptions { bots: 1, travel_speed: 240.0, ..nobody() };
    let mut server = Stepped::new(&options, Some(&folder.path().join("save")), 0);
    server.simulation.config.world.save_interval_seconds = 1;
    let (home, mut most) = (server.simulation.level.home, 0);
    server.run(30);
    while server.simulation.world_stats().travelled_blocks < 3000.0 {
        server.run(1);
        assert!(server.simulation.streamer.ticks < 30_000, "the bot has stopped");
        most = most.max(server.simulation.world_stats().loaded_chunks);
    }
    let (stats, level) = (server.simulation.world_stats(), &server.simulation.level);
    assert!(most < 400 && stats.unloads > 1000 && stats.changed_chunks < 5, "{most}, {stats:?}");
    let iteration = level.map.pin();
    for blocks in [level.world.blocks(), iteration.blocks()] {
        let trail = home.offset(200, 0, -200).through(home.offset(2000, 0, 200)).step_by(7);
        assert!(
            trail.into_iter().all(|cell| matches!(blocks.column(cell.x, cell.z), Column::Absent))
        );
    }
}

#[test]
fn a_world_behaves_the_same_far_from_the_origin_and_at_negative_coordinates() {
    let story = |by: i32| {
        let folder = tempfile::tempdir().unwrap();
        let save = folder.path().join("save");
        let options = ServerOptions { spawn: vec![("villager".into(), 20)], ..nobody() };
        let mut server = Stepped::new(&options, Some(&save), by);
        let home = server.simulation.level.home;
        let sheep = server.simulation.spawn("sheep", home.offset(0, 0, -1)).unwrap();
        server.simulation.level.entities.order_to(sheep, home.offset(-20, 0, 0));
        (-1..=1).for_each(|z| server.place("rock-chalk", home.offset(-1, 0, z)));
        server.run(150);
        server.simulation.close().unwrap();
        drop(server);

        let mut server = Stepped::new(&options, Some(&save), by);
        let _ticket = server.load(home.offset(-140, 0, -140), home.offset(140, 0, 140));
        let body: Body = server.simulation.content.creature("game:villager-male").unwrap().body;
        let costs = [[-70, 50], [60, 61], [-45, -80], [90, -3]].map(|[x, z]| {
            let request = Request::new(body, home, home.offset(x, 100, z));
            let answer = AStar::default().search(&server.simulation.level.map.pin(), &request);
            answer.unwrap().path.map(|path| path.cost())
        });
        assert!(costs.iter().any(Option::is_some));
        let sheep = server.simulation.level.entities.get(sheep).unwrap();
        assert!(sheep.cell().x < home.x - 8);
        let wall = server.code(home.offset(-1, 0, -1)).map(str::to_owned);
        (home.offset(-by, 0, -by), wall, server.ids(), costs)
    };
    let usual = story(0);
    assert_eq!((usual.1.as_deref(), usual.2.len()), (Some("game:rock-chalk"), 21));
    for home in [512_000, 0, -512_000] {
        assert_eq!(story(home - SIZE / 2), usual, "at {home}");
    }
}

#[test]
fn a_creature_from_the_command_line_keeps_its_land_loaded_and_another_does_not() {
    let options = ServerOptions { bots: 1, spawn: vec![("sheep".into(), 1)], ..nobody() };
    let mut server = Stepped::new(&options, None, 0);
    let asked_for = *server.ids().last().unwrap();
    let places = [1000, 2000].map(|x| Cell::new(x, 110, 1000));
    let tickets = places.map(|cell| server.load(cell, cell));
    server.simulation.level.entities.carry(asked_for, places[0].centre().into());
    let other = server.simulation.spawn("sheep", places[1]).unwrap();
    server.run(20);
    drop(tickets);
    server.run(40);
    assert_eq!(places.map(|cell| server.code(cell).is_some()), [true, false]);
    assert_eq!([asked_for, other].map(|id| server.ids().contains(&id)), [true, false]);
}

#[test]
fn a_damaged_chunk_is_named_and_its_neighbours_stay_usable() {
    let mut server = Stepped::new(&nobody(), None, 0);
    let cell = DAMAGED.corner(200);
    let _ticket = server.load(cell, cell);
    let level = &mut server.simulation.level;
    assert!(level.missing(cell).unwrap().ends_with("moved.world: the chunk is cut off"));
    assert_eq!(level.missing(cell.offset(16, 0, 0)), None);
    assert!(level.missing(cell.offset(0, 100, 0)).unwrap().contains("outside the world"));

    let everything =
        level.load_area(Cell::new(i32::MIN, 0, i32::MIN), Cell::new(i32::MAX, 0, i32::MAX));
    assert!(everything.unwrap_err().contains("8192 chunks"));
    assert!(level.load_cells([Cell::new(i32::MAX, 0, i32::MIN)]).unwrap().is_navigable());
}
