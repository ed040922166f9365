//! What a search steers toward: an estimate of the cost that is left, and the test for arrival.
//!
//! Estimates are in seventieths of a block, and never fall by more than a move costs.

use crate::nav::{Body, ClassView, FINE_BITS, Layers, NodeId};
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

    /// The anchors of the stances that a cell can have.
    pub(super) fn of_cell(body: &Body, cell: Cell) -> Self {
        // A goal may be anywhere; this keeps differences within an `i32`.
        let max = [cell.x, cell.z].map(|value| value.clamp(-1 << 29, 1 << 29));
        Self { min: max.map(|value| value - body.cells() + 1), max }
    }

    /// From the nearest of its anchors to the nearest of the other's.
    fn gap_to(&self, other: &Self) -> u64 {
        other.octile_distance([0, 1].map(|i| other.min[i].clamp(self.min[i], self.max[i])))
    }

    #[inline(always)]
    pub(super) fn overlaps(&self, min: [i32; 2], max: [i32; 2]) -> bool {
        (self.min[0] <= max[0])
            & (min[0] <= self.max[0])
            & (self.min[1] <= max[1])
            & (min[1] <= self.max[1])
    }

    /// How many moves lead from an anchor into the bounds, or on a diagonal to where a straight
    /// line beside it does. `i32::MAX` if none do.
    #[inline(always)]
    pub(super) fn moves_to_line_up(&self, anchor: [i32; 2], heading: [i32; 2]) -> i32 {
        let mut moves = i32::MAX;
        for i in 0..2 {
            let (near, far) = (self.min[i] - anchor[i], self.max[i] - anchor[i]);
            let (near, far) = if heading[i] < 0 { (-far, -near) } else { (near, far) };
            if far < heading[i].abs() || heading[i] == 0 && near > 0 {
                return i32::MAX;
            } else if heading[i] != 0 {
                moves = moves.min(near.max(1));
            }
        }
        moves
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|i| self.min[i].min(other.min[i])),
            max: [0, 1].map(|i| self.max[i].max(other.max[i])),
        }
    }

    #[inline(always)]
    pub(super) fn octile_distance(&self, [x, z]: [i32; 2]) -> u64 {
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

/// Steers as another target does, but is never reached.
pub(super) struct Beyond<T>(pub(super) T);

impl<T: Target> Target for Beyond<T> {
    fn estimate(&self, anchor: [i32; 2]) -> u64 {
        self.0.estimate(anchor) + 1
    }

    fn is_reached(&self, _node: NodeId, _anchor: [i32; 2], _afloat: bool) -> bool {
        false
    }
}

/// Lowers another target's estimate to allow for links that cost less than walking their length.
///
/// A path that takes any must first walk to the start of one, and from there on costs at least
/// as much as the best last link with the walk after it.
pub(super) struct ViaLinks<'a, T> {
    target: &'a T,
    /// The starts of the links nearest to the search's own.
    nearest: [Bounds; 4],
    /// All other links start at least `rest` from `origin`.
    origin: Bounds,
    rest: u64,
    from_any_link: u64,
}

impl<'a, T: Target> ViaLinks<'a, T> {
    /// `None` if there are no such links.
    pub(super) fn new(
        class: ClassView,
        layers: &Layers,
        starts: &[NodeId],
        target: &'a T,
    ) -> Option<Self> {
        let hops = Some(class.overlays.hops()).filter(|hops| !hops.is_empty())?;
        let origin = Bounds::around(class, starts)?;
        // The stances at one end of a link lie this far apart, at most.
        let spread = 99 * (class.body.cells() as u64 - 1);
        let (mut from_any_link, mut nearest) = (None, [(u64::MAX, origin); 5]);
        for hop in hops.iter().filter(|hop| layers.admits(&hop.link.layers)) {
            let (cost, from) =
                (u64::from(hop.cost >> FINE_BITS), Bounds::of_cell(class.body, hop.from));
            if cost < from.octile_distance([hop.to.x, hop.to.z]) + 2 * spread {
                let after = target.estimate([hop.to.x, hop.to.z]).saturating_sub(spread);
                from_any_link = Some((cost + after).min(from_any_link.unwrap_or(u64::MAX)));
                let distance = origin.gap_to(&from);
                if distance < nearest[4].0 {
                    nearest[4] = (distance, from);
                    nearest.sort_by_key(|link| link.0);
                }
            }
        }
        let start = |i: usize| nearest[if nearest[i].0 == u64::MAX { 0 } else { i }].1;
        let from_any_link = from_any_link?;
        Some(Self {
            target,
            nearest: [0, 1, 2, 3].map(start),
            origin,
            rest: nearest[4].0,
            from_any_link,
        })
    }
}

impl<T: Target> Target for ViaLinks<'_, T> {
    fn estimate(&self, anchor: [i32; 2]) -> u64 {
        let walking = self.target.estimate(anchor);
        if walking <= self.from_any_link {
            return walking;
        }
        let to_the_rest = self.rest.saturating_sub(self.origin.octile_distance(anchor));
        let to_a_link = self.nearest.iter().map(|link| link.octile_distance(anchor));
        walking.min(to_a_link.fold(to_the_rest, u64::min) + self.from_any_link)
    }

    fn is_reached(&self, node: NodeId, anchor: [i32; 2], afloat: bool) -> bool {
        self.target.is_reached(node, anchor, afloat)
    }

    fn nodes(&self) -> Option<&[NodeId]> {
        self.target.nodes()
    }
}
