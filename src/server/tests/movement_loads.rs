//! Crowds of fliers, jumpers and fish, while blocks appear in their way and in them.

use std::collections::VecDeque;

use super::*;
use crate::entity::{CreatureStats, Entity, habitat_point};
use crate::util::Random;

const SIZE: i32 = 64;
/// The generated land stays below this height.
const PLATEAU: i32 = 200;
const EDITS_PER_TICK: usize = 2;
const STANDING_BLOCKS: usize = 60;

fn empty_server() -> SimulatedServer {
    let options = ServerOptions { bots: 0, ..options(SIZE as u32, &[("wolf", 0)]) };
    SimulatedServer::generated(&options, Config::default())
}

impl SimulatedServer {
    fn fill(&mut self, code: &str, from: [i32; 3], to: [i32; 3]) {
        let Simulation { level, content, .. } = &mut self.server.simulation;
        level.fill(from.into(), to.into(), &content.block(code));
    }

    fn scatter(&mut self, code: &str, count: usize, random: &mut Random) {
        let Simulation { level, content, .. } = &mut self.server.simulation;
        let kind = content.first_creature(code).unwrap();
        let places = (0..20 * count).filter_map(|_| {
            let column = Cell::new(random.whole(0..=SIZE - 1), 0, random.whole(0..=SIZE - 1));
            habitat_point(level.world.blocks(), &kind, column, None, &mut Vec::new())
        });
        for place in Vec::from_iter(places.take(count)) {
            level.entities.spawn(&kind, place, Duration::ZERO);
        }
        assert_eq!(level.entities.len(), count);
    }

    /// Checks every creature after every tick. Each block that is put is taken away again.
    fn run_load(&mut self, seconds: u32, mut check: impl FnMut(&Entity, &World)) -> CreatureStats {
        let (mut random, mut standing) = (Random::new(1), VecDeque::new());
        let stone = self.server.simulation.content.block("cobblestone-granite");
        for _ in 0..seconds * TICKS_PER_SECOND {
            let level = &mut self.server.simulation.level;
            let cells = Vec::from_iter(level.entities.iter().map(Entity::cell));
            for _ in 0..EDITS_PER_TICK {
                let [x, z] = [(); 2].map(|()| random.whole(-2..=2));
                let cell = random.pick(&cells).unwrap().offset(x, 0, z);
                if let Some(old) = level.world.block(cell).filter(|old| !old.shape().is_solid()) {
                    standing.push_back((cell, old.clone()));
                    level.fill(cell, cell, &stone);
                }
            }
            for (cell, old) in standing.drain(..standing.len().saturating_sub(STANDING_BLOCKS)) {
                level.fill(cell, cell, &old);
            }
            self.step();
            let Level { entities, world, .. } = &self.server.simulation.level;
            for entity in entities.iter() {
                assert!(!entity.is_inside_a_block(world), "in a block at {}", entity.position());
                check(entity, world);
            }
        }
        let stats = self.server.simulation.level.entities.stats;
        assert!(stats.arrived > 200 && stats.stuck * 1000 < stats.walks, "{stats:?}");
        stats
    }
}

#[test]
fn birds_fly_among_the_trees_and_houses() {
    let mut simulated = empty_server();
    simulated.scatter("bird", 100, &mut Random::new(2));
    assert_eq!(simulated.run_load(20, |_, _| {}).died, 0);
}

#[test]
fn gazelles_jump_over_broken_ground() {
    let (mut simulated, mut random) = (empty_server(), Random::new(3));
    simulated.fill("lava-still-7", [0, PLATEAU - 4, 0], [SIZE - 1, PLATEAU - 4, SIZE - 1]);
    for corner in Cell::new(0, 0, 0).through(Cell::new(SIZE / 8 - 1, 0, SIZE / 8 - 1)) {
        let [x, z] = [corner.x * 8, corner.z * 8];
        let [far_x, far_z] = [x, z].map(|start| start + random.whole(4..=6));
        let top = PLATEAU + random.whole(0..=1);
        simulated.fill("rock-granite", [x, PLATEAU - 12, z], [far_x, top, far_z]);
    }
    simulated.scatter("gazelle", 150, &mut random);
    let mut over_a_gap = 0;
    simulated.run_load(30, |gazelle, world| {
        let floor = Cell { y: PLATEAU - 1, ..gazelle.cell() };
        over_a_gap += u32::from(!world.block(floor).unwrap().shape().is_solid());
    });
    assert!(over_a_gap > 2000, "{over_a_gap}");
}

#[test]
fn fish_stay_in_their_lake() {
    let mut simulated = empty_server();
    simulated.fill("rock-granite", [0, PLATEAU - 6, 0], [SIZE - 1, PLATEAU, SIZE - 1]);
    simulated.fill("water-still-7", [8, PLATEAU - 1, 8], [55, PLATEAU, 55]);
    simulated.fill("water-still-7", [16, PLATEAU - 5, 16], [47, PLATEAU, 47]);
    simulated.fill("rock-granite", [28, PLATEAU - 5, 20], [33, PLATEAU, 40]);
    simulated.scatter("fish", 100, &mut Random::new(4));
    let stats = simulated.run_load(20, |fish, world| {
        let around = fish.kind.body.bounds(fish.position().into());
        let mut cells = Cell::containing(around.min).through(Cell::containing(around.max));
        let is_wet = cells.any(|cell| world.block(cell).unwrap().shape().is_water());
        assert!(is_wet, "on land at {}", fish.position());
    });
    assert_eq!(stats.died, 0);
}

#[test]
fn a_few_birds_live_in_the_default_world() {
    let mut simulated = SimulatedServer::generated(&options(96, &[]), Config::default());
    let birds = |level: &Level| {
        let birds = level.entities.iter().filter(|entity| entity.kind.name() == "bird");
        Vec::from_iter(birds.map(Entity::position))
    };
    let before = birds(&simulated.server.simulation.level);
    simulated.run(6, |_| {});
    let after = birds(&simulated.server.simulation.level);
    assert!(before.len() == 8 && before.iter().zip(after).all(|(from, to)| *from != to));
}
