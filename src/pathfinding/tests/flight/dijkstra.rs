//! Every kind of request of a flier against the oracle, on random scenes that change.

use std::collections::BTreeMap;

use super::oracle::{Oracle, Overlays, Place};
use crate::nav::tests::cold_map_of;
use crate::nav::{Body, ExtraCosts, Iteration, Layers, Link, NavMap, Region, line_is_clear};
use crate::pathfinding::{AStar, Answer, Goal, Outcome, Path, Request};
use crate::util::Random;
use crate::world::scene::{ALL_BLOCKS, CUBE_BLOCKS, Kit, fill, seeds};
use crate::world::{Block, BlockCatalog, Cell, ChunkPos, Section, World};

/// The scenes span three bricks along x and z, two chunks, and the whole height of their world.
const MIN: Cell = Cell::new(-10, 0, -9);
const MAX: Cell = Cell::new(2, 15, 1);

fn random_cell(random: &mut Random) -> Cell {
    Cell::new(random.whole(MIN.x..=MAX.x), random.whole(MIN.y..=MAX.y), random.whole(MIN.z..=MAX.z))
}

/// Fills a block, a bar, a sheet or a whole wall, and returns its corners.
fn edit(world: &mut World, codes: &[&str], random: &mut Random) -> (Cell, Cell) {
    let Cell { x, y, z } = random_cell(random);
    let mut spans = [(); 3].map(|()| *random.pick(&[0, 0, 0, 1, 1, 2, 4, 16]).unwrap());
    spans[random.whole(0..=2) as usize] = 0;
    let [from, to] = [-1, 1].map(|sign| [0, 1, 2].map(|i| [x, y, z][i] + sign * spans[i]));
    fill(world, random.pick(codes).unwrap(), from, to);
    (from.into(), to.into())
}

fn random_world(codes: &[&str], edits: i32, random: &mut Random) -> World {
    let mut world = World::from_chunks(MIN, MAX, |_| vec![Section::filled(Block::air())]);
    for _ in 0..random.whole(1..=edits) {
        edit(&mut world, codes, random);
    }
    for _ in 0..random.whole(0..=4 * edits) {
        world.set_block(random_cell(random), &Kit.block(random.pick(codes).unwrap()));
    }
    world
}

fn random_flier(random: &mut Random) -> Body {
    let mut pick = |values: &[f64]| *random.pick(values).unwrap();
    let body =
        Body::new(pick(&[0.2, 0.6, 0.6, 0.75, 1.0, 1.4, 2.2]), pick(&[0.3, 0.6, 1.0, 1.4, 3.5]));
    let body = body.and_then(|body| body.with_rise_cost(pick(&[0.0, 0.0, 0.37, 9.0])));
    let body = body.and_then(|body| body.with_drop_cost(pick(&[0.0, 0.0, 0.0, 1.5])));
    body.and_then(|body| body.with_flight(true)).unwrap()
}

fn random_region(random: &mut Random) -> Region {
    let margin = *random.pick(&[0, 0, 0, 9]).unwrap();
    let (min, max) = random_cell(random).span(random_cell(random));
    let region =
        Region::new(min.offset(-margin, -margin, -margin), max.offset(margin, margin, margin));
    let region = region.with_enter_cost(*random.pick(&[0.0, 0.4, 30.0]).unwrap()).unwrap();
    region.with_travel_cost(*random.pick(&[1.0, 1.3, 4.0]).unwrap()).unwrap()
}

/// Puts links and regions on the map.
fn random_overlays(map: &mut NavMap, random: &mut Random) -> Overlays {
    let mut overlays = Overlays::default();
    let mut count = |most| if random.chance(0.4) { random.whole(1..=most) } else { 0 };
    let (links, regions, areas) = (count(12), count(3), count(2));
    for number in 0..links {
        let cost = *random.pick(&[0.0, 1.0, 6.5, 200.0]).unwrap();
        let link = Link::new(random_cell(random), random_cell(random), cost).unwrap();
        let link = if random.chance(0.5) { link.one_way() } else { link };
        map.set_link(&format!("link-{number}"), link.clone()).unwrap();
        overlays.links.push(link);
    }
    for number in 0..regions {
        let is_excluded = random.chance(0.4);
        let region = random_region(random).with_layers(is_excluded.then_some("shut"));
        map.set_region(&format!("region-{number}"), region.clone()).unwrap();
        overlays.regions.push((region, is_excluded));
    }
    overlays.areas = (0..areas).map(|_| random_region(random)).collect();
    let code = *random.pick(&["rock", "thorns", "ladder"]).unwrap();
    overlays.block_cost = random.chance(0.3).then_some((code, 0.7));
    overlays
}

/// One body's paths from one start.
struct Trial<'a> {
    world: &'a World,
    iteration: &'a Iteration,
    astar: &'a mut AStar,
    template: Request,
    oracle: Oracle<'a>,
    costs: BTreeMap<Place, f64>,
}

fn agree(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-4 * b + 1e-9
}

impl Trial<'_> {
    fn request(&self, goal: impl Into<Goal>) -> Request {
        Request { goal: goal.into(), ..self.template.clone() }
    }

    fn search(&mut self, request: &Request) -> Answer {
        self.astar.search(self.iteration, request).unwrap()
    }

    /// Checks that a path is legal, and a cheapest one to its end, which it returns.
    fn follow(&self, path: &Path, request: &Request) -> Place {
        let places: Vec<_> = path.waypoints().iter().map(|at| self.oracle.place(*at)).collect();
        assert!(self.oracle.stances(request.start.cell()).contains(&places[0]), "{request:?}");
        let step = |(end, &[from, to]): (usize, &[Place; 2])| match path.link_to(end) {
            None => self.oracle.move_cost(from, to),
            Some(_) => {
                let hops =
                    self.oracle.hops().into_iter().filter(|hop| (hop.0, hop.1) == (from, to));
                hops.map(|hop| hop.2).min_by(f64::total_cmp)
            }
        };
        let cost: Option<f64> = (1..).zip(places.array_windows()).map(step).sum();
        let end = places[places.len() - 1];
        assert!(cost.is_some_and(|cost| agree(path.cost(), cost)), "{cost:?} {path:?} {request:?}");
        assert!(agree(path.cost(), self.costs[&end]), "{} {path:?} {request:?}", self.costs[&end]);
        end
    }

    /// `miss` ranks the ends of a best-effort path. Tells whether there is a path.
    fn check(
        &mut self,
        request: Request,
        is_goal: impl Fn(&Self, Place) -> bool,
        miss: impl Fn([f64; 3]) -> f64,
    ) -> bool {
        let goals = self.costs.iter().filter(|(place, _)| is_goal(self, **place));
        let expected = goals.map(|(_, cost)| *cost).min_by(f64::total_cmp);
        let answer = self.search(&request.clone().best_effort());
        if let Some(expected) = expected {
            let path = answer.path.as_ref().unwrap_or_else(|| panic!("{answer:?} {request:?}"));
            assert!(is_goal(self, self.follow(path, &request)), "{path:?} {request:?}");
            assert!(agree(path.cost(), expected), "{expected} {path:?} {request:?}");
        } else {
            assert_eq!(answer.outcome, Outcome::Unreachable, "{request:?}");
            let end = self.follow(answer.partial().unwrap(), &request);
            let rank = |place: Place| (miss(self.oracle.waypoint(place)), self.costs[&place]);
            let best = self
                .costs
                .keys()
                .map(|place| rank(*place))
                .min_by(|a, b| a.partial_cmp(b).unwrap());
            let (best, own) = (best.unwrap(), rank(end));
            assert!(
                own.0 <= best.0 + 1e-9 && own.1 <= best.1 * 1.0001,
                "{own:?} {best:?} {request:?}"
            );
        }
        // With hardly any budget, only the flood can tell, and the scene is small enough for it.
        let hurried = self.search(&request.clone().with_search_depth(3));
        assert!(hurried.expanded <= 3);
        assert_eq!(hurried.outcome == Outcome::Unreachable, expected.is_none(), "{request:?}");
        expected.is_some()
    }

    fn check_goals(&mut self, cells: Vec<Cell>, tolerance: i32) -> bool {
        let own: Vec<_> = cells.iter().flat_map(|cell| self.oracle.stances(*cell)).collect();
        let is_goal = |trial: &Self, place| {
            let [x, y, z] = trial.oracle.waypoint(place);
            let middle = [x, y + trial.template.body.height / 2.0, z];
            let sees = |cell: &Cell| {
                trial.oracle.is_within(place, *cell, tolerance)
                    && line_is_clear(trial.world.blocks(), middle, cell.centre(), Some(*cell))
            };
            own.contains(&place) || tolerance > 0 && cells.iter().any(sees)
        };
        let miss = |[x, y, z]: [f64; 3]| {
            let away =
                |cell: &Cell| [cell.centre()[0] - x, f64::from(cell.y) - y, cell.centre()[2] - z];
            cells
                .iter()
                .map(|cell| away(cell).iter().map(|it| it * it).sum::<f64>().sqrt())
                .fold(f64::MAX, f64::min)
        };
        let request = self.request(Goal::AnyOf(cells.clone())).with_tolerance(tolerance as u32);
        self.check(request, is_goal, miss)
    }

    fn check_escape(&mut self, threat: Cell, distance: f64) {
        let miss = |[x, _, z]: [f64; 3]| {
            distance - ((x - threat.centre()[0]).powi(2) + (z - threat.centre()[2]).powi(2)).sqrt()
        };
        let is_goal = |trial: &Self, place| miss(trial.oracle.waypoint(place)) <= 1e-9;
        self.check(self.request(Goal::AwayFrom(threat, distance)), is_goal, miss);
    }

    fn check_reach(&mut self, radius: f64, seed: u64) {
        let request = self.request(Goal::Everywhere);
        let answer = self.search(&request);
        let mut reach: Vec<_> = answer.reach().iter().map(|at| self.oracle.place(*at)).collect();
        reach.sort_unstable();
        assert!(reach.iter().eq(self.costs.keys()), "{request:?}");
        let end = self.follow(answer.path.as_ref().unwrap(), &request);
        assert!(agree(self.costs[&end], self.costs.values().copied().fold(0.0, f64::max)));

        let request = self.request(Goal::Random { radius, seed });
        let path = self.search(&request).path.unwrap();
        assert!(self.costs[&self.follow(&path, &request)] <= radius * 1.0001, "{request:?}");
    }
}

fn check_scenes(codes: &[&str], edits: i32, has_overlays: bool) {
    let (mut astar, mut outcomes) = (AStar::default(), [0; 2]);
    for seed in seeds(12) {
        println!("seed {seed}");
        let random = &mut Random::new(seed);
        let mut world = random_world(codes, edits, random);
        let mut map = cold_map_of(&world);
        let overlays =
            if has_overlays { random_overlays(&mut map, random) } else { Overlays::default() };
        let areas =
            overlays.areas.iter().cloned().try_fold(ExtraCosts::default(), ExtraCosts::with_area);
        let mut blocks = overlays.block_cost.iter();
        let costs = blocks
            .try_fold(areas.unwrap(), |costs, (code, cost)| costs.with_block(code, *cost))
            .unwrap();
        for _ in 0..2 {
            let (min, max) = edit(&mut world, codes, random);
            map.area_changed(min, max);
            map.sync(&world);
            let (body, iteration) = (random_flier(random), &map.pin());
            let oracle = Oracle::new(&world, body, &overlays);
            let mut cells = std::iter::repeat_with(|| random_cell(random)).take(20);
            let Some(start) = cells.find(|cell| !oracle.stances(*cell).is_empty()) else {
                continue;
            };
            let template =
                Request::new(body, start, start).with_layers(Layers::excluding(&["shut"]));
            let (template, costs) = (template.with_costs(costs.clone()), oracle.costs_from(start));
            let mut trial =
                Trial { world: &world, iteration, astar: &mut astar, template, oracle, costs };
            for (count, tolerance) in
                [[(1, 0); 8].as_slice(), &[(1, 1), (1, 3), (3, 0), (12, 0), (2, 2)]].concat()
            {
                let cells = (0..count).map(|_| random_cell(random)).collect();
                outcomes[usize::from(trial.check_goals(cells, tolerance))] += 1;
            }
            trial.check_escape(random_cell(random), random.between(2.0, 14.0));
            trial.check_reach(random.between(0.0, 9.0), seed);
        }
    }
    assert!(outcomes.iter().all(|count| *count >= 20), "too few of an outcome: {outcomes:?}");
}

#[test]
fn flights_among_cubes_and_liquids_are_cheapest() {
    check_scenes(CUBE_BLOCKS, 30, false);
}

#[test]
fn flights_among_odd_shapes_are_cheapest() {
    check_scenes(&[ALL_BLOCKS, &["post", "side-slab", "door", "trapdoor"]].concat(), 20, false);
}

#[test]
fn flights_with_links_regions_and_extra_costs_are_cheapest() {
    check_scenes(&["rock", "rock", "rock", "air", "thorns", "ladder", "slab"], 20, true);
}

#[test]
fn loading_the_chunks_that_an_answer_lacks_gives_the_whole_world_s_answer() {
    let (mut astar, mut lacked) = (AStar::default(), 0);
    for seed in seeds(300) {
        let random = &mut Random::new(seed);
        let mut world = random_world(&["rock"], 12, random);
        let request = Request::new(random_flier(random), random_cell(random), random_cell(random));
        let request = request.with_tolerance(*random.pick(&[0, 0, 2]).unwrap());
        let whole = astar.search(&cold_map_of(&world).pin(), &request).unwrap();
        world.blocks_mut().mark_unloaded(ChunkPos::of(random_cell(random)));
        let part = astar.search(&cold_map_of(&world).pin(), &request).unwrap();
        if part.unloaded().is_empty() {
            let [whole, part] =
                [whole, part].map(|it| (it.outcome, it.path.map_or(0.0, |path| path.cost())));
            assert!(whole.0 == part.0 && agree(whole.1, part.1), "seed {seed}: {whole:?} {part:?}");
        } else {
            assert!(matches!(part.outcome, Outcome::Found | Outcome::Unloaded), "seed {seed}");
            lacked += 1;
        }
    }
    assert!(lacked > 30);
}
