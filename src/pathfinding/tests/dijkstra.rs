//! The search against plain Dijkstra on random scenes, with links and regions, while the
//! blocks, the links and the regions change.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

use super::oracle::{Oracle, Point, floor};
use super::*;
use crate::nav::tests::{map_of, random_body};
use crate::nav::{Layers, Link, Region};
use crate::world::scene::{ALL_BLOCKS, DRY_BLOCKS, fill, plain, random_edit, seeds};
use crate::world::{CreatureKind, Random};

const DOORS: [&str; 3] = ["door", "gate", "trapdoor"];
const LAYERS: [&[&str]; 5] = [&[], &[], &["included"], &["excluded"], &["other"]];

/// The oracle's moves, and the map's links and regions for a request that includes the layer
/// `included` and excludes `excluded`.
struct Reference<'a> {
    oracle: Oracle<'a>,
    map: &'a NavMap,
}

fn applies(layers: &[String]) -> bool {
    layers.is_empty() || layers == ["included"]
}

impl Reference<'_> {
    fn is_in(&self, region: &Region, [x, y, z]: Point) -> bool {
        let ((min, max), half) = (region.bounds(), self.oracle.body.width.ceil() / 2.0);
        let overlaps =
            |at: f64, min: i32, max: i32| at + half > min.into() && at - half < (max + 1).into();
        overlaps(x, min.x, max.x)
            && overlaps(z, min.z, max.z)
            && (min.y..=max.y).contains(&floor(y))
    }

    /// Each way on, with its cost and the link that it takes.
    fn edges(&self, from: Point) -> Vec<(Point, f64, Option<&str>)> {
        let moves = self.oracle.moves(from).into_iter();
        let mut ways: Vec<_> = moves.map(|(to, length, toll)| (to, length, toll, None)).collect();
        for (name, link) in self.map.links().filter(|(_, link)| applies(link.layers())) {
            let (a, b) = link.ends();
            for (start, end) in
                [(a, b), (b, a)].into_iter().take(1 + usize::from(link.is_two_way()))
            {
                if self.is_in(&Region::new(start, start), from) {
                    let ends = self.oracle.stances_in(end).into_iter();
                    ways.extend(ends.map(|to| (to, 0.0, link.cost(), Some(name))));
                }
            }
        }
        let priced = ways.into_iter().filter_map(|(to, length, mut cost, link)| {
            let mut smallest: Option<(usize, f64)> = None;
            for (_, region) in self.map.regions().filter(|(_, region)| self.is_in(region, to)) {
                let enters = !self.is_in(region, from);
                if region.layers() == ["excluded"] && enters {
                    return None;
                } else if applies(region.layers()) {
                    cost += if enters { region.enter_cost() } else { 0.0 };
                    let volume = region.bounds().0.through(region.bounds().1).count();
                    if smallest.is_none_or(|(least, _)| volume < least) {
                        smallest = Some((volume, region.travel_cost()));
                    }
                }
            }
            Some((to, cost + length * smallest.map_or(1.0, |region| region.1), link))
        });
        priced.collect()
    }

    /// Every stance that can be reached, the cheapest first, with its cost.
    fn flood(&self, starts: Vec<Point>) -> Vec<(Point, f64)> {
        // The bits of a cost that is not negative sort as the cost does.
        let entry = |point: Point, cost: f64| {
            Reverse((cost.to_bits(), point.map(|value| (value + 0.0).to_bits())))
        };
        let mut open: BinaryHeap<_> = starts.into_iter().map(|start| entry(start, 0.0)).collect();
        let (mut closed, mut reached) = (HashSet::new(), Vec::new());
        while let Some(Reverse((cost, point))) = open.pop() {
            if closed.insert(point) {
                let (point, cost) = (point.map(f64::from_bits), f64::from_bits(cost));
                reached.push((point, cost));
                open.extend(
                    self.edges(point).into_iter().map(|(to, more, _)| entry(to, cost + more)),
                );
            }
        }
        reached
    }

    #[track_caller]
    fn check_path(&self, path: &Path, cheapest: f64, context: &str) {
        let step_cost = |(to, pair): (usize, &[Point])| {
            let taken = (pair[1], path.link_to(to).map(|link| link.0));
            let edges = self.edges(pair[0]).into_iter().filter(|edge| (edge.0, edge.2) == taken);
            edges.map(|edge| edge.1).reduce(f64::min)
        };
        let walked: Option<f64> = (1..).zip(path.waypoints().windows(2)).map(step_cost).sum();
        let walked = walked.unwrap_or_else(|| panic!("{context}: an illegal move in {path:?}"));
        for cost in [path.cost(), walked] {
            assert!(
                (cost - cheapest).abs() <= cheapest * 1e-4,
                "{context}: costs {cost}, not {cheapest}"
            );
        }
    }
}

struct Trial {
    seed: u64,
    random: Random,
    body: Body,
    world: World,
    map: NavMap,
    blocks: Vec<&'static str>,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let kinds =
            [CreatureKind::Land, CreatureKind::Land, CreatureKind::Humanoid, CreatureKind::Sea];
        let body = random_body(&mut random).of_kind(*random.pick(&kinds).unwrap());
        let mut world = plain(-7, 6);
        let mut blocks = if seed.is_multiple_of(3) { DRY_BLOCKS } else { ALL_BLOCKS }.to_vec();
        // Doors go in singly: the oracle tries every set of them around a move.
        blocks.retain(|code| !DOORS.contains(code));
        if body.lives_in_water() {
            fill(&mut world, "water", [-7, -2, -7], [6, 1, 6]);
        }
        let mut trial = Self { seed, random, body, map: map_of(&world, body), world, blocks };
        let count = trial.random.whole(10..=130);
        trial.edit_blocks(count);
        trial
    }

    fn cell(&mut self) -> Cell {
        let random = &mut self.random;
        Cell::new(random.whole(-7..=6), random.whole(-2..=4), random.whole(-7..=6))
    }

    fn edit_blocks(&mut self, count: i32) {
        for _ in 0..count {
            let (from, to) = if self.random.chance(0.12) {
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

    fn check(&self, astar: &mut AStar, from: Cell, goals: &[Cell], seen: &mut BTreeMap<&str, u32>) {
        let reference = Reference { oracle: Oracle::new(&self.world, self.body), map: &self.map };
        let (oracle, iteration) = (&reference.oracle, self.map.pin());
        let reached = reference.flood(oracle.stances_in(from));
        let cheapest = |accepts: &dyn Fn(&Point) -> bool| {
            reached.iter().find(|(at, _)| accepts(at)).map(|found| found.1)
        };
        let mut ask = |goal: Goal, best_effort: bool| {
            let layers = Layers::new(&["Included"], &["excluded"]);
            let request =
                Request { best_effort, ..Request::new(self.body, from, goal).with_layers(layers) };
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
                .for_each(|(name, met)| *seen.entry(name).or_default() += u32::from(met));
        };
        for group in goals.chunks(1).chain(goals.chunks(3)).chain(goals.chunks(20)) {
            let stances: Vec<Point> =
                group.iter().flat_map(|goal| oracle.stances_in(*goal)).collect();
            judge(ask(Goal::AnyOf(group.into()), false), cheapest(&|at| stances.contains(at)));
        }
        for (&threat, distance) in goals.iter().zip([2.0, 5.5, 9.0, 13.0]) {
            let [x, _, z] = threat.centre();
            judge(
                ask(Goal::AwayFrom(threat, distance), false),
                cheapest(&|at| (at[0] - x).hypot(at[2] - z) >= distance),
            );
        }

        let (everywhere, context) = ask(Goal::Everywhere, false);
        assert_eq!(everywhere.reach().len(), reached.len(), "{context}");
        assert!(reached.iter().all(|(at, _)| everywhere.reach().contains(at)), "{context}");
        let (random, context) = ask(Goal::Random { radius: 6.2, seed: self.seed }, false);
        let path = random.path.unwrap();
        reference.check_path(
            &path,
            cheapest(&|at| path.waypoints().ends_with(&[*at])).unwrap(),
            &context,
        );
        assert!(path.cost() <= 6.201, "{context}");
        for &goal in goals {
            let (answer, context) = ask(goal.into(), true);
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

#[test]
fn on_changing_random_scenes_the_search_agrees_with_dijkstra() {
    let (mut astar, mut seen) = (AStar::default(), BTreeMap::new());
    for seed in seeds(60) {
        let mut trial = Trial::new(seed);
        for round in 0..3 {
            let cells: Vec<_> = (0..120).map(|_| trial.cell()).collect();
            let cells = trial.usable(cells);
            let Some((&from, goals)) = cells.split_first() else { break };
            if round > 0 {
                trial.edit_overlays(&cells);
            }
            if seed % 4 < 2 {
                trial.map.accelerate(trial.body);
            }
            trial.map.force_update(&trial.world);
            assert!(seed % 4 >= 2 || trial.map.pin().is_accelerated(&trial.body));
            trial.check(&mut astar, from, &goals[..goals.len().min(24)], &mut seen);
            trial.edit_blocks(4);
        }
    }
    assert!(
        seen.len() == 7 && seen.values().all(|count| *count >= 20),
        "too few to mean much: {seen:?}"
    );
}
