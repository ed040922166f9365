//! The search against plain Dijkstra on random scenes, with links and regions, while the
//! blocks, the links and the regions change, and tiles are built, outdated and evicted.

use std::collections::BTreeMap;

use super::oracle::{Oracle, Point, floor};
use super::reference::{Reference, leaves_the_path};
use super::*;
use crate::nav::tests::{cold_map_of, random_abilities, random_body};
use crate::nav::{ExtraCosts, Layers, Link, Region};
use crate::util::Random;
use crate::world::CreatureKind;
use crate::world::scene::{ALL_BLOCKS, CUBE_BLOCKS, DRY_BLOCKS, fill, plain, random_edit, seeds};

const DOORS: [&str; 3] = ["door", "gate", "trapdoor"];
const LAYERS: [&[&str]; 5] = [&[], &[], &["included"], &["excluded"], &["other"]];

struct Trial {
    seed: u64,
    random: Random,
    body: Body,
    world: World,
    map: NavMap,
    blocks: Vec<&'static str>,
    costs: ExtraCosts,
    is_smoothed: bool,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let kinds =
            [CreatureKind::Land, CreatureKind::Land, CreatureKind::Humanoid, CreatureKind::Sea];
        let body = random_body(&mut random).of_kind(*random.pick(&kinds).unwrap());
        let mut world = plain(-7, 6);
        let mut blocks = [DRY_BLOCKS, ALL_BLOCKS, ALL_BLOCKS, CUBE_BLOCKS, CUBE_BLOCKS]
            [seed as usize % 5]
            .to_vec();
        // Doors go in singly: the oracle tries every set of them around a move.
        blocks.retain(|code| !DOORS.contains(code));
        if body.lives_in_water() {
            fill(&mut world, "water", [-7, -2, -7], [6, 1, 6]);
        }
        let (map, costs) = (cold_map_of(&world), ExtraCosts::default());
        let mut trial = Self { seed, random, body, map, world, blocks, costs, is_smoothed: false };
        let count = trial.random.whole(10..=130);
        trial.edit_blocks(count);
        trial
    }

    /// With a body that can do more, costs of the request's own, and ditches, ponds, waterfalls
    /// and towers to use all that on.
    fn with_abilities(seed: u64) -> Self {
        let mut trial = Self { is_smoothed: true, ..Self::new(seed) };
        trial.body = random_abilities(trial.body, &mut trial.random);
        let features =
            [("air", -4, 4), ("water", -4, -2), ("water", -1, 3), ("rock", 0, 2), ("lava", -1, -1)];
        for _ in 0..trial.random.whole(2..=8) {
            let (Cell { x, z, .. }, random) = (trial.cell(), &mut trial.random);
            let (code, bottom, top) = *random.pick(&features).unwrap();
            let [width, length] = [(); 2].map(|()| *random.pick(&[0, 0, 1, 2, 7]).unwrap());
            let (first, last) = ([x, bottom, z], [x + width, top, z + length]);
            fill(&mut trial.world, "air", first, [last[0], 5, last[2]]);
            fill(&mut trial.world, code, first, last);
            trial.map.area_changed(first.into(), last.into());
        }
        if trial.random.chance(0.25) {
            let listed = [("mud", 0.0), ("slab", 2.5), ("water", 4.0), ("*", 0.7)];
            for (pattern, cost) in listed.into_iter().filter(|_| trial.random.chance(0.7)) {
                trial.costs = trial.costs.with_block(pattern, cost).unwrap();
            }
        }
        while trial.random.chance(0.25) {
            let area = Region::new(trial.cell(), trial.cell()).with_enter_cost(1.5).unwrap();
            let factor = *trial.random.pick(&[1.0, 2.0, 9.0]).unwrap();
            trial.costs = trial.costs.with_area(area.with_travel_cost(factor).unwrap()).unwrap();
        }
        trial
    }

    fn cell(&mut self) -> Cell {
        let random = &mut self.random;
        Cell::new(random.whole(-7..=6), random.whole(-2..=4), random.whole(-7..=6))
    }

    fn edit_blocks(&mut self, count: i32) {
        for _ in 0..count {
            let has_doors = self.blocks != CUBE_BLOCKS;
            let (from, to) = if has_doors && self.random.chance(0.12) {
                let cell = Cell { y: self.random.whole(-1..=1), ..self.cell() };
                let (bottom, top) = ([cell.x, cell.y, cell.z], self.random.whole(0..=1));
                let door = self.random.pick(&DOORS).unwrap();
                fill(&mut self.world, door, bottom, [cell.x, cell.y + top, cell.z]);
                (cell, cell.offset(0, top, 0))
            } else {
                random_edit(&mut self.world, &self.blocks, &mut self.random)
            };
            from.through(to).for_each(|cell| _ = self.map.block_changed(cell));
        }
    }

    /// Cells with stances. A body that cannot swim has some afloat too, but only to start from.
    fn usable(&self, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
        let [own, swimmer] =
            [self.body, self.body.swims(true)].map(|body| Oracle::new(&self.world, body));
        let is_usable = |cell: &Cell| {
            !own.stances_in(*cell).is_empty() && own.stances_in(*cell) == swimmer.stances_in(*cell)
        };
        cells.into_iter().filter(is_usable).collect()
    }

    fn edit_overlays(&mut self, places: &[Cell]) {
        let ends = |(name, link): (&str, &Link)| (name.to_owned(), <[Cell; 2]>::from(link.ends()));
        for (name, ends) in self.map.links().map(ends).collect::<Vec<_>>() {
            if self.usable(ends).len() < 2 || self.random.chance(0.2) {
                self.map.remove_link(&name);
            }
        }
        for _ in 0..self.random.whole(0..=7) {
            let (name, corners) =
                (self.random.whole(0..=8).to_string(), [self.cell(), self.cell()]);
            let random = &mut self.random;
            let (layers, cost) = (
                *random.pick(&LAYERS).unwrap(),
                *random.pick(&[0.0, 0.3, 1.0, 4.0, 25.0]).unwrap(),
            );
            if random.chance(0.6) {
                let link =
                    Link::new(*random.pick(places).unwrap(), *random.pick(places).unwrap(), cost);
                let link = link.unwrap().with_layers(layers);
                self.map
                    .set_link(&name, if random.chance(0.5) { link.one_way() } else { link })
                    .unwrap();
            } else if self.map.remove_region(&name).is_none() {
                let region =
                    Region::new(corners[0], corners[1]).with_layers(layers).with_enter_cost(cost);
                let region =
                    region.unwrap().with_travel_cost(*random.pick(&[1.0, 1.3, 4.0]).unwrap());
                self.map.set_region(&name, region.unwrap()).unwrap();
            }
        }
    }

    /// Whether a stance is within a tolerance of a goal, and no box in the world is between them.
    fn is_in_sight(&self, [x, y, z]: Point, goal: Cell, tolerance: i32) -> bool {
        let (centre, reach) = (goal.centre(), f64::from(tolerance) + self.body.width.ceil() / 2.0);
        let from = [x, y + self.body.height / 2.0, z];
        let travel = [0, 1, 2].map(|i| centre[i] - from[i]);
        let is_hit = |cell: Cell| {
            let boxes = self.world.block(cell).into_iter().flat_map(|block| &block.shape().boxes);
            let mut boxes = boxes.map(|bounds| bounds.moved(cell.corner()).grown(1e-6));
            cell != goal && boxes.any(|bounds| bounds.entered_at(from, travel).is_some())
        };
        (centre[0] - x).abs().max((centre[2] - z).abs()) < reach
            && (floor(y) - goal.y).abs() <= tolerance
            && !Cell::new(-7, -5, -7).through(Cell::new(6, 8, 6)).any(is_hit)
    }

    /// Leaves the map's four tiles cold, warm or half built, or gives them landmarks.
    fn vary_cache(&mut self) -> &'static str {
        match self.seed % 4 {
            0 => self.map.accelerate(self.body),
            1 => self.map.evict_down_to(0),
            _ => self.map.prepare(self.body),
        }
        self.map.force_update(&self.world);
        if self.seed % 4 == 3 {
            self.map.evict_down_to(self.map.pin().bytes() * self.random.whole(2..=3) as usize / 4);
            self.map.sync(&self.world);
        }
        let iteration = self.map.pin();
        let has_landmarks = self.seed.is_multiple_of(4) && self.body.jump == 0;
        assert!(!has_landmarks || iteration.is_accelerated(&self.body));
        ["cold", "half built", "warm"][iteration.cached_tiles().div_ceil(3)]
    }

    /// Whether a path shows each of the things that only a trial with abilities asks for.
    fn abilities_used(&self, path: &Path) -> Vec<(&'static str, bool)> {
        let (body, waypoints) = (self.body, path.waypoints());
        let steps = || path.moves().iter().zip(waypoints.array_windows());
        let is_dive = |(kind, [from, to]): (&MoveKind, &[Point; 2])| {
            *kind == MoveKind::Drop && from[1] - to[1] > body.fall
        };
        let is_swim_up = |(kind, [from, to]): (&MoveKind, &[Point; 2])| {
            *kind == MoveKind::Swim && body.swims_up && to[1] > from[1]
        };
        let mut lines = path.corners().array_windows().map(|&[a, b]| &waypoints[a..=b]);
        let used = [
            ("jump", path.moves().contains(&MoveKind::Jump)),
            ("dive", body.dive() > body.fall && steps().any(is_dive)),
            ("swim up", steps().any(is_swim_up)),
            ("rise cost", body.rise_cost() > 0.0 && path.moves().contains(&MoveKind::Rise)),
            ("drop cost", body.drop_cost() > 0.0 && path.moves().contains(&MoveKind::Drop)),
            ("edge cost", body.edge_cost() > 0.0),
            ("own costs", !self.costs.is_empty()),
            ("straight line", lines.any(leaves_the_path)),
        ];
        used.into_iter().filter(|_| self.is_smoothed).collect()
    }

    fn check(&self, astar: &mut AStar, from: Cell, goals: &[Cell], seen: &mut BTreeMap<&str, u32>) {
        let oracle = Oracle::new(&self.world, self.body);
        let reference = Reference { oracle, map: &self.map, costs: &self.costs };
        let (oracle, iteration) = (&reference.oracle, self.map.pin());
        let reached = reference.flood(oracle.stances_in(from));
        let cheapest = |accepts: &dyn Fn(&Point) -> bool| {
            reached.iter().find(|(at, _)| accepts(at)).map(|found| found.1)
        };
        let layers = Layers::new(&["Included"], &["excluded"]);
        let plain = |goal: Goal| {
            let request = Request::new(self.body, from, goal).with_layers(layers.clone());
            let request = request.with_costs(self.costs.clone());
            if self.is_smoothed { request.smoothed() } else { request }
        };
        let mut ask = |request: Request| {
            (
                astar.search(&iteration, &request).unwrap(),
                format!("seed {}, {request:?}", self.seed),
            )
        };
        let mut judge = |(answer, context): (Answer, String), cheapest: Option<f64>| {
            let Some((path, cheapest)) = answer.path.as_ref().zip(cheapest) else {
                *seen.entry("unreachable").or_default() += 1;
                return assert_eq!(
                    (answer.outcome, cheapest),
                    (Outcome::Unreachable, None),
                    "{context}"
                );
            };
            reference.check_path(path, cheapest, &context);
            let mut stances =
                path.waypoints().iter().map(|at| self.world.block(Cell::containing(*at)));
            let passes = |code: &str| stances.clone().flatten().any(|block| block.code() == code);
            let features = [
                ("link", (0..path.waypoints().len()).any(|to| path.link_to(to).is_some())),
                ("sea", self.body.lives_in_water()),
                ("water", !self.body.lives_in_water() && passes("water")),
                ("ladder", self.body.climbs && passes("ladder")),
                (
                    "region",
                    self.map.regions().any(|(_, region)| {
                        path.waypoints().iter().any(|at| reference.is_in(region, *at))
                    }),
                ),
                (
                    "door",
                    self.body.opens_doors
                        && stances
                            .any(|block| block.is_some_and(|block| DOORS.contains(&block.code()))),
                ),
            ];
            features
                .into_iter()
                .chain(self.abilities_used(path))
                .for_each(|(name, met)| *seen.entry(name).or_default() += u32::from(met));
        };
        for group in goals.chunks(1).chain(goals.chunks(3)).chain(goals.chunks(20)) {
            let stances: Vec<Point> =
                group.iter().flat_map(|goal| oracle.stances_in(*goal)).collect();
            judge(ask(plain(Goal::AnyOf(group.into()))), cheapest(&|at| stances.contains(at)));
        }
        for (&goal, tolerance) in goals.iter().zip([1, 2, 3, 1, 5]) {
            let own = oracle.stances_in(goal);
            let is_good = |at: &Point| own.contains(at) || self.is_in_sight(*at, goal, tolerance);
            judge(ask(plain(goal.into()).with_tolerance(tolerance as u32)), cheapest(&is_good));
        }
        for (&threat, distance) in goals.iter().zip([2.0, 5.5, 9.0, 13.0]) {
            let [x, _, z] = threat.centre();
            judge(
                ask(plain(Goal::AwayFrom(threat, distance))),
                cheapest(&|at| (at[0] - x).hypot(at[2] - z) >= distance),
            );
        }

        let (everywhere, context) = ask(plain(Goal::Everywhere));
        assert_eq!(everywhere.reach().len(), reached.len(), "{context}");
        assert!(reached.iter().all(|(at, _)| everywhere.reach().contains(at)), "{context}");
        let (random, context) = ask(plain(Goal::Random { radius: 6.2, seed: self.seed }));
        let path = random.path.unwrap();
        reference.check_path(
            &path,
            cheapest(&|at| path.waypoints().ends_with(&[*at])).unwrap(),
            &context,
        );
        assert!(path.cost() <= 6.201, "{context}");
        for &goal in goals {
            let (answer, context) = ask(plain(goal.into()).best_effort());
            let Some((partial, closest)) = answer.partial().zip(answer.closest()) else {
                assert_eq!(answer.outcome, Outcome::Found, "{context}");
                continue;
            };
            let miss = |[x, y, z]: Point| {
                (x - goal.centre()[0]).hypot(z - goal.centre()[2]).hypot(y - f64::from(goal.y))
            };
            assert!(reached.iter().all(|(at, _)| miss(*at) > miss(closest) - 1e-9), "{context}");
            reference.check_path(partial, cheapest(&|at| *at == closest).unwrap(), &context);
        }
    }
}

/// `features` is how many things the trials count, each of which must have come up often.
fn check_trials(trials: impl Iterator<Item = Trial>, features: usize) {
    let (mut astar, mut seen) = (AStar::default(), BTreeMap::new());
    for mut trial in trials {
        for round in 0..3 {
            let cells: Vec<_> = (0..120).map(|_| trial.cell()).collect();
            let cells = trial.usable(cells);
            let Some((&from, goals)) = cells.split_first() else { break };
            if round > 0 {
                trial.edit_overlays(&cells);
            }
            *seen.entry(trial.vary_cache()).or_default() += 1;
            trial.check(&mut astar, from, &goals[..goals.len().min(24)], &mut seen);
            trial.edit_blocks(4);
        }
    }
    assert!(
        seen.len() == features && seen.values().all(|count| *count >= 20),
        "too few to mean much: {seen:?}"
    );
}

#[test]
fn on_changing_random_scenes_the_search_agrees_with_dijkstra() {
    check_trials(seeds(80).map(Trial::new), 10);
}

#[test]
fn with_jumps_dives_swimming_up_and_preferences_it_still_agrees_with_dijkstra() {
    check_trials(seeds(100).map(Trial::with_abilities), 18);
}
