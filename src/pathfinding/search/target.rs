//! What a search steers toward: an estimate of the cost that is left, and the test for arrival.
//!
//! Estimates are in seventieths of a block, and never fall by more than a move costs.

use super::bounds::Bounds;
use super::goals::GoalSet;
use crate::nav::{Body, BodyView, FINE_BITS, Layers, MoveFinder, Stance};
use crate::world::Cell;

/// For a longer escape, finding the best direction takes about as long as a search.
const MAX_DIRECT_ESCAPE: f64 = 256.0;

pub(super) trait Target {
    /// Never more than the true cost from this anchor, and 0 wherever the target is reached.
    fn estimate(&self, anchor: [i32; 2]) -> u64;

    /// Asked only where the estimate is 0.
    fn is_reached(&self, finder: &mut MoveFinder, stance: &Stance) -> bool;

    /// Where a cheapest path from an anchor would end if nothing were in the way.
    fn nearest_anchor(&self, _from: [i32; 2]) -> Option<[i32; 2]> {
        None
    }

    /// The stances that count, if the request names cells.
    fn goals(&self) -> Option<&GoalSet> {
        None
    }
}

/// Any stance of a set, which lies within `N` rectangles.
pub(super) struct GoalTarget<'a, const N: usize> {
    set: &'a GoalSet,
    goals: [Bounds; N],
}

impl<'a, const N: usize> GoalTarget<'a, N> {
    /// `goals` is not empty. If there are more than `N`, some share a rectangle.
    pub(super) fn new(set: &'a GoalSet, goals: &[Bounds]) -> Self {
        let mut shares = goals.chunks(goals.len().div_ceil(N));
        let share = |_| shares.next().and_then(|share| share.iter().copied().reduce(Bounds::union));
        Self { set, goals: std::array::from_fn(share).map(|bounds| bounds.unwrap_or(goals[0])) }
    }
}

impl<const N: usize> Target for GoalTarget<'_, N> {
    #[inline(always)]
    fn estimate(&self, anchor: [i32; 2]) -> u64 {
        self.goals.iter().fold(u64::MAX, |least, goal| least.min(goal.octile_distance(anchor)))
    }

    fn is_reached(&self, finder: &mut MoveFinder, stance: &Stance) -> bool {
        self.set.contains(finder, stance)
    }

    fn nearest_anchor(&self, from: [i32; 2]) -> Option<[i32; 2]> {
        let nearest = self.goals.iter().min_by_key(|goal| goal.octile_distance(from))?;
        Some(nearest.nearest_to(from))
    }

    fn goals(&self) -> Option<&GoalSet> {
        Some(self.set)
    }
}

/// Any stance far enough from a threat.
#[derive(Clone, Copy)]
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

    pub(super) fn shortfall(&self, anchor: [i32; 2]) -> f64 {
        let [x, z] = [0, 1].map(|i| f64::from(anchor[i]) - self.threat[i]);
        self.distance - (x * x + z * z).sqrt()
    }
}

impl Target for Escape {
    fn estimate(&self, anchor: [i32; 2]) -> u64 {
        // A straight move can gain a whole block, so a hair less than 70 keeps rounding harmless.
        (self.shortfall(anchor) * 69.999) as u64
    }

    fn is_reached(&self, _finder: &mut MoveFinder, stance: &Stance) -> bool {
        self.shortfall(stance.anchor) <= 1e-9
    }

    /// Tries each number of diagonal moves, with the fewest straight ones along x or z after them.
    fn nearest_anchor(&self, from: [i32; 2]) -> Option<[i32; 2]> {
        if self.distance > MAX_DIRECT_ESCAPE {
            return None;
        }
        let away = [0, 1].map(|i| f64::from(from[i]) - self.threat[i]);
        let (mut least, mut spans) = (i32::MAX, [0; 2]);
        let mut diagonals = 0;
        while 99 * diagonals < least {
            for (along, across) in [(0, 1), (1, 0)] {
                let aside = away[across].abs() + f64::from(diagonals);
                let ahead = (self.distance.powi(2) - aside.powi(2)).max(0.0).sqrt();
                // Rounded up, but never by a rounding error.
                let moves = ((ahead - away[along].abs() + 0.999_999) as i32).max(diagonals);
                let cost = 70 * moves + 29 * diagonals;
                if cost < least {
                    (least, spans[along], spans[across]) = (cost, moves, diagonals);
                }
            }
            diagonals += 1;
        }
        Some([0, 1].map(|i| if away[i] < 0.0 { from[i] - spans[i] } else { from[i] + spans[i] }))
    }
}

/// Any stance out of deep water.
pub(super) struct Bank;

impl Target for Bank {
    fn estimate(&self, _anchor: [i32; 2]) -> u64 {
        0
    }

    fn is_reached(&self, _finder: &mut MoveFinder, stance: &Stance) -> bool {
        !stance.afloat
    }
}

/// Steers as another target does, but is never reached.
pub(super) struct Beyond<T>(pub(super) T);

impl<T: Target> Target for Beyond<T> {
    fn estimate(&self, anchor: [i32; 2]) -> u64 {
        self.0.estimate(anchor) + 1
    }

    fn is_reached(&self, _finder: &mut MoveFinder, _stance: &Stance) -> bool {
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
        view: BodyView,
        layers: &Layers,
        starts: &[Stance],
        target: &'a T,
    ) -> Option<Self> {
        let hops = Some(view.overlays.hops()).filter(|hops| !hops.is_empty())?;
        let origin = Bounds::around(starts)?;
        // The stances at one end of a link lie this far apart, at most.
        let spread = 99 * (view.body.cells() as u64 - 1);
        let (mut from_any_link, mut nearest) = (None, [(u64::MAX, origin); 5]);
        for hop in hops.iter().filter(|hop| layers.admits(&hop.link.layers)) {
            let (cost, from) =
                (u64::from(hop.cost >> FINE_BITS), Bounds::of_cell(view.body, hop.from));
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

    fn is_reached(&self, finder: &mut MoveFinder, stance: &Stance) -> bool {
        self.target.is_reached(finder, stance)
    }

    fn goals(&self) -> Option<&GoalSet> {
        self.target.goals()
    }
}
