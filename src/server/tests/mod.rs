//! The whole simulation on one thread, against a clock that the test moves.

mod movement_loads;
mod simulated;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::{Level, ServerOptions, SimulatedServer, SimulatedStart, Simulation};
use crate::config::Config;
use crate::entity::TICKS_PER_SECOND;
use crate::mods::Content;
use crate::pathfinding::{AStar, Outcome, Request};
use crate::world::{BlockCatalog, Cell, World};

fn options(size: u32, spawn: &[(&str, u32)]) -> ServerOptions {
    let spawn = spawn.iter().map(|(code, count)| (code.to_string(), *count)).collect();
    ServerOptions { size, spawn, ..ServerOptions::default() }
}

impl SimulatedServer {
    fn generated(options: &ServerOptions, config: Config) -> Self {
        let content = Arc::new(Content::load(&[]).unwrap());
        let world = Some(World::generate(options.seed, options.size, &*content));
        assert_eq!(content.describe_guesses(), None);
        Self::start(options, SimulatedStart { content, config, world, hour: None }).unwrap()
    }

    fn run(&mut self, seconds: u32, mut check: impl FnMut(&Level)) {
        for _ in 0..seconds * TICKS_PER_SECOND {
            self.step();
            check(&self.server.simulation.level);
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
    let mut simulated = SimulatedServer::generated(
        &ServerOptions { edits_per_second: 30, ..options(192, &herds) },
        Config::default(),
    );
    let Simulation { level, content, .. } = &mut simulated.server.simulation;
    let pens = level.world.village.clone().unwrap().pens;
    let y = level.world.village.as_ref().unwrap().centre.y;
    for (pen, code) in pens.iter().zip(["bear", "wolf", "chicken"]) {
        // Without its gate, which a villager may open, the pen stays closed.
        let [first, last] = [pen.min[0], pen.max[0]].map(|x| Cell::new(x, y, pen.min[1] - 1));
        level.fill(first, last, &content.block("woodenfence-oak-ew-free"));
        for (code, offset) in [(code, 2), (code, 3), ("villager", 4), ("drifter", 5)] {
            let kind = &content.creatures_matching(code).unwrap()[0];
            let at = crate::entity::spawn_point(
                level.world.blocks(),
                &kind.body,
                Cell::new(pen.min[0] + offset, y, pen.min[1] + 3),
            );
            level.entities.spawn(kind, at.unwrap(), Duration::ZERO);
        }
    }

    let mut pen_of = HashMap::new();
    simulated.run(60, |level| {
        for entity in level.entities.iter() {
            let pen = pens.iter().position(|pen| pen.contains(entity.cell()));
            assert_eq!(
                *pen_of.entry(entity.id).or_insert(pen),
                pen,
                "{} crossed a fence",
                entity.kind.code
            );
        }
    });
    let Level { entities, world, edits, .. } = &simulated.server.simulation.level;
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
    let mut simulated = SimulatedServer::generated(
        &ServerOptions { requests_per_second: 20_000, ..options(64, &[("chicken", 300)]) },
        config,
    );
    let mut moved = HashMap::new();
    simulated.run(12, |level| {
        for entity in level.entities.iter() {
            let (start, has_moved) = moved.entry(entity.id).or_insert((entity.position(), false));
            *has_moved |= *start != entity.position();
        }
    });
    let stats = simulated.server.simulation.queue.stats();
    assert!(stats.dropped.overflow > 200_000 && stats.peak_queued == 64, "{stats:?}");
    // A few may stand on a ledge with nowhere to go.
    assert!(moved.values().filter(|(_, has_moved)| *has_moved).count() > 290);
}

#[test]
fn one_seed_gives_one_history() {
    let history = |seed| {
        let mut simulated = SimulatedServer::generated(
            &ServerOptions { seed, edits_per_second: 20, ..options(96, &[]) },
            Config::default(),
        );
        simulated.run(5, |_| {});
        simulated
            .server
            .simulation
            .level
            .entities
            .iter()
            .map(|entity| (entity.id, entity.position()))
            .collect::<Vec<_>>()
    };
    assert!(history(7) == history(7) && history(7) != history(8));
}

#[test]
fn a_villager_reaches_lofts_and_pens_that_a_wolf_cannot() {
    let Simulation { level, content, .. } =
        SimulatedServer::generated(&options(64, &[]), Config::default()).server.simulation;
    let centre = level.world.village.unwrap().centre;
    for goal in [centre.offset(8, 4, -8), centre.offset(8, 0, 9)] {
        let outcomes = ["villager", "wolf"].map(|code| {
            let request =
                Request::new(content.creatures_matching(code).unwrap()[0].body, centre, goal);
            AStar::default().search(&level.map.pin(), &request).unwrap().outcome
        });
        assert_eq!(outcomes, [Outcome::Found, Outcome::Unreachable]);
    }
}

#[test]
fn spawn_conditions_keep_a_population_around_the_players() {
    let mut simulated = SimulatedServer::generated(&options(160, &[]), Config::default());
    let mut most = 0;
    simulated.run(40, |level| {
        most = most.max(
            level.entities.iter().filter(|entity| entity.kind.code.contains("drifter")).count(),
        )
    });
    assert_eq!(most, 10);
}
