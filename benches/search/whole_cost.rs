//! The race from a cold map, with everything counted that is done for navigation.

use std::time::Instant;

use stratum_host::nav::{Body, NavSettings};
use stratum_host::pathfinding::{AStar, Request};
use stratum_host::world::Cell;

use crate::peer::{self, PeerBody};
use crate::race::{in_peer_units, medians, new_map, timed};
use crate::voxels::{Sections, Voxels};

pub const HEADER: &str =
    "| whole cost | peer, ms | stratum-host, ms | times as fast |\n| --- | --- | --- | --- |";
/// As in `stratum-host path`, the map gets a turn to build its cache after so many nodes.
const NODES_PER_SYNC: u32 = 4096;

#[derive(Clone, Copy)]
pub struct Query {
    pub body: Body,
    pub from: Cell,
    pub to: Cell,
}

/// Fifty sizes and abilities, all of which the peer's rules cover.
pub fn fifty_bodies() -> Vec<Body> {
    let body = |i: u32| {
        let (width, height) = (0.3 + 0.014 * f64::from(i), 0.4 + 0.032 * f64::from(i * 7 % 50));
        Body::new(width, height)?.with_fall([2.0, 3.0, 3.0, 4.0, 8.0][i as usize % 5])
    };
    (0..50).map(|i| body(i).expect("the measures are in range")).collect()
}

/// Makes a map, and answers every query. `answered` gets each cost.
fn own_run(
    blocks: &Sections,
    queries: &[Query],
    budget: u32,
    mut answered: impl FnMut(Option<u32>),
) {
    let mut map = new_map(blocks.bounds, NavSettings::default().cache_mb);
    let (mut astar, mut expanded) = (AStar::default(), 0);
    map.sync(blocks);
    for &Query { body, from, to } in queries {
        let request = Request::new(body, from, to).with_search_depth(budget);
        let answer = astar.search(&map.pin(), &request).expect("the map is built");
        expanded += answer.expanded;
        if expanded >= NODES_PER_SYNC {
            map.sync(blocks);
            expanded = 0;
        }
        answered(answer.path.as_ref().map(in_peer_units));
    }
}

pub fn row(name: &str, voxels: &Voxels, queries: &[Query], budget: u32) -> String {
    let peer = |query: &Query| {
        peer::search(voxels, PeerBody::of(&query.body), query.from, query.to, budget)
    };
    let expected: Vec<_> = queries.iter().map(peer).collect();
    let [peer, own, ratio] = medians(|| {
        // New sections, because a section keeps its masks.
        let (blocks, mut costs) = (voxels.sections(), Vec::with_capacity(queries.len()));
        let peer = timed(queries, peer) * queries.len() as f64 / 1e3;
        let started = Instant::now();
        own_run(&blocks, queries, budget, |cost| costs.push(cost));
        let own = started.elapsed().as_secs_f64() * 1e3;
        assert!(costs == expected, "the costs differ in {name}");
        [peer, own, peer / own]
    });
    format!("| {name} | {peer:.1} | {own:.2} | **{ratio:.1}** |")
}
