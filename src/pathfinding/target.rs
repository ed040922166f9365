//! What a search steers toward: an estimate of the cost that is left, and the test for arrival.
//!
//! Estimates are in seventieths of a block, and never fall by more than a move costs.

use crate::nav::{Body, ClassView, NodeId};
use crate::world::Cell;

pub(super) trait Target {
    /// Never more than the true cost from this anchor, and 0 wherever the target is reached.
    fn estimate(&self, anchor: [i32; 2]) -> u64;

    /// Asked only where the estimate is 0.
    fn is_reached(&self, node: NodeId, anchor: [i32; 2], afloat: bool) -> bool;

    /// The stances that count, if they can be listed.
    fn nodes(&self) -> Option<&[NodeId]> {
        None
    }
}

/// The anchors of one goal's stances lie within this.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    min: [i32; 2],
    max: [i32; 2],
}

impl Bounds {
    pub(super) fn around(class: ClassView, nodes: &[NodeId]) -> Option<Self> {
        let points = nodes.iter().filter_map(|id| {
            let (node, corner) =
                (&class.tile(id.tile)?.graph.nodes[id.index as usize], id.tile.grid_corner());
            let anchor = [corner[0] + i32::from(node.x), corner[1] + i32::from(node.z)];
            Some(Self { min: anchor, max: anchor })
        });
        points.reduce(Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|i| self.min[i].min(other.min[i])),
            max: [0, 1].map(|i| self.max[i].max(other.max[i])),
        }
    }

    #[inline(always)]
    fn octile_distance(&self, [x, z]: [i32; 2]) -> u64 {
        let x = (self.min[0] - x).max(x - self.max[0]).max(0) as u64;
        let z = (self.min[1] - z).max(z - self.max[1]).max(0) as u64;
        70 * x.max(z) + 29 * x.min(z)
    }
}

/// Any of a sorted list of stances, which lie within `N` rectangles.
pub(super) struct Stances<'a, const N: usize> {
    nodes: &'a [NodeId],
    goals: [Bounds; N],
}

impl<'a, const N: usize> Stances<'a, N> {
    /// `goals` is not empty. If there are more than `N`, some share a rectangle.
    pub(super) fn new(nodes: &'a [NodeId], goals: &[Bounds]) -> Self {
        let mut shares = goals.chunks(goals.len().div_ceil(N));
        let share = |_| shares.next().and_then(|share| share.iter().copied().reduce(Bounds::union));
        Self { nodes, goals: std::array::from_fn(share).map(|bounds| bounds.unwrap_or(goals[0])) }
    }
}

impl<const N: usize> Target for Stances<'_, N> {
    #[inline(always)]
    fn estimate(&self, anchor: [i32; 2]) -> u64 {
        self.goals.iter().fold(u64::MAX, |least, goal| least.min(goal.octile_distance(anchor)))
    }

    fn is_reached(&self, node: NodeId, _anchor: [i32; 2], _afloat: bool) -> bool {
        self.nodes.binary_search(&node).is_ok()
    }

    fn nodes(&self) -> Option<&[NodeId]> {
        Some(self.nodes)
    }
}

/// Any stance far enough from a threat.
pub(super) struct Escape {
    /// The threat, shifted so that it compares with anchors.
    threat: [f64; 2],
    distance: f64,
}

impl Escape {
    pub(super) fn new(body: &Body, threat: Cell, distance: f64) -> Self {
        let ([x, _, z], shift) = (threat.centre(), body.centre([0, 0]));
        Self { threat: [x - shift[0], z - shift[1]], distance: distance.clamp(0.0, 1e10) }
    }

    fn shortfall(&self, anchor: [i32; 2]) -> f64 {
        let [x, z] = [0, 1].map(|i| f64::from(anchor[i]) - self.threat[i]);
        self.distance - (x * x + z * z).sqrt()
    }
}

impl Target for Escape {
    fn estimate(&self, anchor: [i32; 2]) -> u64 {
        // A straight move can gain a whole block, so a hair less than 70 keeps rounding harmless.
        (self.shortfall(anchor) * 69.999) as u64
    }

    fn is_reached(&self, _node: NodeId, anchor: [i32; 2], _afloat: bool) -> bool {
        self.shortfall(anchor) <= 1e-9
    }
}

/// Any stance out of deep water.
pub(super) struct Bank;

impl Target for Bank {
    fn estimate(&self, _anchor: [i32; 2]) -> u64 {
        0
    }

    fn is_reached(&self, _node: NodeId, _anchor: [i32; 2], afloat: bool) -> bool {
        !afloat
    }
}
