//! What the requests of chasing and fleeing creatures cost beside plain ones, on warm land.

use stratum_host::nav::Body;
use stratum_host::pathfinding::{AStar, Goal, Outcome, Request};
use stratum_host::world::Cell;

use crate::race::{medians, timed, warm_map};
use crate::voxels::Sections;

pub const HEADER: &str = "| times a plain request | tolerance 1 | tolerance 2 | tolerance 3 | 1.4 wide | fleeing |\n\
    | --- | --- | --- | --- | --- | --- |";

/// To as far from a threat beside the start as the plain request's goal is.
fn flight(from: Cell, to: Cell) -> Request {
    let (x, z) = (to.x - from.x, to.z - from.z);
    let threat = Cell::new(from.x - 2 * x.signum(), from.y, from.z - 2 * z.signum());
    let distance = f64::from(x).hypot(z.into());
    Request::new(Body::default(), from, Goal::AwayFrom(threat, distance))
}

pub fn row(name: &str, blocks: &Sections, queries: &[(Cell, Cell)]) -> String {
    let (usual, wide) = (Body::default(), Body::new(1.4, 1.8).expect("the size is in range"));
    let iteration = warm_map(blocks, blocks.bounds, &[usual, wide]).pin();
    let mut astar = AStar::default();
    let mut search =
        |request: &Request| astar.search(&iteration, request).expect("the map is built");
    let near = |cells| move |from, to| Request::new(usual, from, to).with_tolerance(cells);
    let variants: [&dyn Fn(Cell, Cell) -> Request; 5] =
        [&near(1), &near(2), &near(3), &|from, to| Request::new(wide, from, to), &flight];
    let ratios = variants.map(|variant| {
        // Only the ends for which both kinds of request have a path are compared.
        let pairs = queries.iter().map(|&(from, to)| (near(0)(from, to), variant(from, to)));
        let (plain, other): (Vec<_>, Vec<_>) =
            pairs.filter(|(_, other)| search(other).outcome == Outcome::Found).unzip();
        let [ratio] = medians(|| [timed(&other, &mut search) / timed(&plain, &mut search)]);
        format!(" {ratio:.2} |")
    });
    format!("| {name} |{}", ratios.concat())
}
