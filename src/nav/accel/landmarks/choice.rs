//! Where the landmarks go: around the far edges of the land that hangs together.
//!
//! A first pass measures from a hub in open country. That shows which stances can both reach
//! it and be reached from it, and how remote each is.

use super::distances::{LandmarkDistances, TO, UNSEALED};
use super::tables::LandmarkBuilder;
use crate::nav::accel::BodyTiles;
use crate::nav::graph::NodeId;

/// Every so many stances are considered.
const STRIDE: usize = 13;

pub(super) struct LandmarkCandidate {
    node: NodeId,
    place: [f64; 2],
    component_size: u32,
    distances: LandmarkDistances,
}

impl LandmarkCandidate {
    fn is_mainland(&self) -> bool {
        (self.distances.to[0] + self.distances.from[0]).is_finite()
    }
}

pub(super) fn samples(tiles: BodyTiles, builder: &LandmarkBuilder) -> Vec<LandmarkCandidate> {
    let mut samples = Vec::new();
    for at in builder.places() {
        let Some((tile, table)) = tiles.get(at).zip(builder.tables.get(at.0)) else { continue };
        let corner = at.grid_corner().map(f64::from);
        let nodes =
            (0..).zip(&tile.graph.nodes).step_by(STRIDE).filter(|(_, node)| !node.is_ghost());
        samples.extend(nodes.map(|(index, node)| LandmarkCandidate {
            node: NodeId { tile: at, index },
            place: [corner[0] + f64::from(node.x), corner[1] + f64::from(node.z)],
            component_size: tile.components.get(tile.components.of(index)).size,
            distances: table[index as usize],
        }));
    }
    samples
}

fn middle(samples: &[LandmarkCandidate]) -> [f64; 2] {
    [0, 1].map(|axis| {
        samples.iter().map(|sample| sample.place[axis]).sum::<f64>() / samples.len() as f64
    })
}

/// Adds a hub, unless those so far serve a fair share of the stances. Tells whether it did.
pub(super) fn add_hub(
    tiles: BodyTiles,
    builder: &mut LandmarkBuilder,
    samples: &[LandmarkCandidate],
) -> bool {
    let unserved = || samples.iter().filter(|sample| !sample.is_mainland());
    let (middle, roomiest) =
        (middle(samples), unserved().map(|sample| sample.component_size).max());
    let off_centre = |sample: &&LandmarkCandidate| {
        (sample.place[0] - middle[0]).hypot(sample.place[1] - middle[1]) as u64
    };
    let roomy = unserved().filter(|sample| Some(2 * sample.component_size) > roomiest);
    let hub = roomy.min_by_key(off_centre).filter(|_| unserved().count() * 3 > samples.len() * 2);
    if let Some(hub) = hub {
        builder.seed(tiles, hub.node, |distances| &mut distances.to[0]);
        builder.seed(tiles, hub.node, |distances| &mut distances.from[0]);
    }
    hub.is_some()
}

/// Cuts the mainland into slices like a pie, and seeds the remotest stance of each.
pub(super) fn add_landmarks(
    tiles: BodyTiles,
    builder: &mut LandmarkBuilder,
    mut samples: Vec<LandmarkCandidate>,
) {
    samples.retain(LandmarkCandidate::is_mainland);
    let middle = middle(&samples);
    let angle = |sample: &LandmarkCandidate| {
        (sample.place[1] - middle[1]).atan2(sample.place[0] - middle[0])
    };
    samples.sort_by_cached_key(|sample| (angle(sample) * 1e6) as i64);
    let remotest = |slices: usize| {
        let remoteness = |sample: &&LandmarkCandidate| sample.distances.to[0] as u32;
        samples
            .chunks(samples.len().div_ceil(slices).max(1))
            .filter_map(move |slice| slice.iter().max_by_key(remoteness))
    };
    for (lane, sample) in remotest(TO).enumerate() {
        builder.seed(tiles, sample.node, |distances| &mut distances.to[lane]);
    }
    for (lane, sample) in remotest(UNSEALED).enumerate() {
        builder.seed(tiles, sample.node, |distances| &mut distances.from[lane]);
    }
}
