//! The whole simulation on one thread, against a clock that the test moves.

mod simulated;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::ServerOptions;
use super::simulation::{Simulation, Stage};
use crate::config::Config;
use crate::entity::TICKS_PER_SECOND;
use crate::mods::Content;
use crate::nav::NavBuilder;
use crate::pathfinding::{AStar, Outcome, PathWorker, Request};
use crate::threads::{AsyncServerSystem, ManualClock};
use crate::world::{BlockCatalog, Cell, World};

struct Stepped {
    simulation: Simulation,
    clock: Arc<ManualClock>,
    worker: PathWorker,
    builder: NavBuilder,
}

fn options(size: u32, spawn: &[(&str, u32)]) -> ServerOptions {
    let spawn = spawn.iter().map(|(code, count)| (code.to_string(), *count)).collect();
    ServerOptions { size, spawn, ..ServerOptions::default() }
}

impl Stepped {
    fn new(options: &ServerOptions, config: Config) -> Self {
        let (content, clock) = (Content::load(&[]).unwrap(), Arc::new(ManualClock::default()));
        let world = World::generate(options.seed, options.size, &content);
        assert_eq!(content.describe_guesses(), None);
        let mut simulation =
            Simulation::new(world, Arc::new(content), config, options, clock.clone()).unwrap();
        Self {
            worker: simulation.queue.worker(),
            builder: simulation.stage.map.builder(),
            simulation,
            clock,
        }
    }

    fn run(&mut self, seconds: u32, mut check: impl FnMut(&Stage)) {
        for _ in 0..seconds * TICKS_PER_SECOND {
            self.clock.advance(Duration::from_secs(1) / TICKS_PER_SECOND);
            self.simulation.tick(&mut []);
            self.worker.on_separate_thread_tick();
            self.builder.on_separate_thread_tick();
            check(&self.simulation.stage);
        }
    }
}

#[test]
fn a_thousand_creatures_live_a_minute_without_sticking_or_escaping() {
    let herds = [
        ("wolf", 100),
        ("bear", 40),
        ("hare", 260),
        ("chicken", 200),
        ("sheep", 200),
        ("drifter", 100),
        ("villager", 100),
        ("fish", 20),
    ];
    let mut server = Stepped::new(
        &ServerOptions { edits_per_second: 30, ..options(192, &herds) },
        Config::default(),
    );
    let Simulation { stage, content, .. } = &mut server.simulation;
    let pens = stage.world.village.clone().unwrap().pens;
    let y = stage.world.village.as_ref().unwrap().centre.y;
    for (pen, code) in pens.iter().zip(["bear", "wolf", "chicken"]) {
        // Without its gate, which a villager may open, the pen stays closed.
        let [first, last] = [pen.min[0], pen.max[0]].map(|x| Cell::new(x, y, pen.min[1] - 1));
        stage.fill(first, last, &content.block("woodenfence-oak-ew-free"));
        for (code, offset) in [(code, 2), (code, 3), ("villager", 4), ("drifter", 5)] {
            let kind = &content.creatures_matching(code).unwrap()[0];
            let at = crate::entity::spawn_point(
                stage.world.blocks(),
                &kind.body,
                Cell::new(pen.min[0] + offset, y, pen.min[1] + 3),
            );
            stage.entities.spawn(kind, at.unwrap(), Duration::ZERO);
        }
    }

    let mut pen_of = HashMap::new();
    server.run(60, |stage| {
        for entity in stage.entities.iter() {
            let pen = pens.iter().position(|pen| pen.contains(entity.cell()));
            assert_eq!(
                *pen_of.entry(entity.id).or_insert(pen),
                pen,
                "{} crossed a fence",
                entity.kind.code
            );
        }
    });
    let Stage { entities, world, edits, .. } = &server.simulation.stage;
    let stats = entities.stats;
    assert!(
        stats.walks > 5000 && stats.stuck * 200 < stats.walks && stats.died > 0 && *edits > 1800,
        "{stats:?}"
    );
    assert!(entities.iter().all(|entity| !entity.is_inside_a_block(world)));
    let fish: Vec<_> = entities.iter().filter(|entity| entity.kind.name() == "fish").collect();
    let swims = |cell| world.block(cell).is_some_and(|block| block.shape().is_water());
    assert!(fish.len() == 20 && fish.iter().all(|fish| swims(fish.cell())));
    assert_eq!(pen_of.values().flatten().count(), 12);
}

#[test]
fn under_lasting_overload_every_creature_still_gets_paths() {
    let mut config = Config::default();
    config.pathfinding.max_queued = 64;
    let mut server = Stepped::new(
        &ServerOptions { requests_per_second: 20_000, ..options(64, &[("chicken", 300)]) },
        config,
    );
    let mut moved = HashMap::new();
    server.run(12, |stage| {
        for entity in stage.entities.iter() {
            let (start, has_moved) = moved.entry(entity.id).or_insert((entity.position(), false));
            *has_moved |= *start != entity.position();
        }
    });
    let stats = server.simulation.queue.stats();
    assert!(stats.dropped.overflow > 200_000 && stats.peak_queued == 64, "{stats:?}");
    // A few may stand on a ledge with nowhere to go.
    assert!(moved.values().filter(|(_, has_moved)| *has_moved).count() > 290);
}

#[test]
fn one_seed_gives_one_history() {
    let history = |seed| {
        let mut server = Stepped::new(
            &ServerOptions { seed, edits_per_second: 20, ..options(96, &[]) },
            Config::default(),
        );
        server.run(5, |_| {});
        server
            .simulation
            .stage
            .entities
            .iter()
            .map(|entity| (entity.id, entity.position()))
            .collect::<Vec<_>>()
    };
    assert!(history(7) == history(7) && history(7) != history(8));
}

#[test]
fn a_villager_reaches_lofts_and_pens_that_a_wolf_cannot() {
    let Simulation { stage, content, .. } =
        Stepped::new(&options(64, &[]), Config::default()).simulation;
    let centre = stage.world.village.unwrap().centre;
    for goal in [centre.offset(8, 4, -8), centre.offset(8, 0, 9)] {
        let outcomes = ["villager", "wolf"].map(|code| {
            let request =
                Request::new(content.creatures_matching(code).unwrap()[0].body, centre, goal);
            AStar::default().search(&stage.map.pin(), &request).unwrap().outcome
        });
        assert_eq!(outcomes, [Outcome::Found, Outcome::Unreachable]);
    }
}

#[test]
fn spawn_conditions_keep_a_population_around_the_players() {
    let mut server = Stepped::new(&options(160, &[]), Config::default());
    let mut most = 0;
    server.run(40, |stage| {
        most = most.max(
            stage.entities.iter().filter(|entity| entity.kind.code.contains("drifter")).count(),
        )
    });
    assert_eq!(most, 10);
}
