//! What orders a flight's nodes: estimates of the cost that is left, none of which ever falls by
//! more than a move costs.

use smallvec::SmallVec;

use super::directions::{LENGTHS, OFFSETS};
use super::masks::SIDE;
use crate::nav::{Body, BodyView, COST_UNIT, Layers, Stance, units};
use crate::pathfinding::search::target::{Escape, Target};
use crate::world::Cell;

/// If there are more goals or links than this, some share a box.
const MAX_AIMS: usize = 8;
/// A run goes so far beyond where its key starts to rise. More reads bricks in vain, and less
/// queues more nodes.
const OVERRUN: i32 = 4;
/// Keeps the bricks that one node reads few.
const MAX_RUN: i32 = 256;
/// More than any estimate, with room to add to it.
const ENDLESS: u64 = u64::MAX / 4;

/// A flier's stance as its anchor's x, the height of its feet, and its anchor's z.
pub(super) fn place_of(stance: &Stance) -> [i32; 3] {
    [stance.anchor[0], stance.cell_y(), stance.anchor[1]]
}

pub(super) fn stance_at([x, y, z]: [i32; 3]) -> Stance {
    Stance::at([x, z], y.into())
}

/// A box of places, and what it costs to get there through open air.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) min: [i32; 3],
    pub(super) max: [i32; 3],
    /// For each block that the box lies above a place, and below it.
    height_costs: [u32; 2],
}

impl Aim {
    pub(super) fn at(body: &Body, place: [i32; 3]) -> Self {
        let height_costs = [body.rise_cost(), body.drop_cost()].map(units);
        Self { min: place, max: place, height_costs }
    }

    pub(super) fn around(body: &Body, places: impl Iterator<Item = [i32; 3]>) -> Option<Self> {
        places.map(|place| Self::at(body, place)).reduce(Self::union)
    }

    /// The places that are a cell's own or those of the cell above, or lie within `tolerance`.
    pub(super) fn of_cell(body: &Body, cell: Cell, tolerance: i32) -> Self {
        // A goal may be anywhere; this keeps differences within an `i32`.
        let [x, y, z] = [cell.x, cell.y, cell.z].map(|value| value.clamp(-1 << 29, 1 << 29));
        let back = body.cells() - 1 + tolerance;
        let max = [x + tolerance, y + tolerance.max(1), z + tolerance];
        Self { max, ..Self::at(body, [x - back, y - tolerance, z - back]) }
    }

    /// The places of the brick with this lowest one.
    pub(super) fn of_brick(body: &Body, origin: [i32; 3]) -> Self {
        Self { max: origin.map(|value| value + SIDE - 1), ..Self::at(body, origin) }
    }

    pub(super) fn holds(&self, place: [i32; 3]) -> bool {
        self.nearest_to(place) == place
    }

    pub(super) fn union(self, other: Self) -> Self {
        let min = [0, 1, 2].map(|i| self.min[i].min(other.min[i]));
        Self { min, max: [0, 1, 2].map(|i| self.max[i].max(other.max[i])), ..self }
    }

    /// Measures the way from the box, in place of the way to it.
    pub(super) fn reversed(self) -> Self {
        Self { height_costs: [self.height_costs[1], self.height_costs[0]], ..self }
    }

    pub(super) fn nearest_to(&self, place: [i32; 3]) -> [i32; 3] {
        [0, 1, 2].map(|i| place[i].clamp(self.min[i], self.max[i]))
    }

    #[inline(always)]
    pub(super) fn cost_from(&self, place: [i32; 3]) -> u64 {
        let gap = |i: usize| (self.min[i] - place[i]).max(place[i] - self.max[i]).max(0) as u64;
        let (x, y, z) = (gap(0), gap(1), gap(2));
        let (most, least) = (x.max(y).max(z), x.min(y).min(z));
        let middle = x + y + z - most - least;
        let [_, one, two, three] = LENGTHS.map(u64::from);
        let height_cost = self.height_costs[usize::from(place[1] > self.max[1])];
        one * most + (two - one) * middle + (three - two) * least + u64::from(height_cost) * y
    }

    /// No place of this box has a cheaper way to the other.
    fn least_cost_to(&self, other: &Self) -> u64 {
        other.cost_from(self.nearest_to(other.min))
    }

    /// Nor has any a dearer way to any place of the other, through open air.
    fn most_cost_to(&self, other: &Self) -> u64 {
        let both = self.union(*other);
        let (top, bottom) = (Self { min: both.max, ..both }, Self { max: both.min, ..both });
        top.cost_from(both.min).max(bottom.cost_from(both.max))
    }
}

/// Joins neighbours in the list until few enough are left.
pub(super) fn shared(aims: &[Aim]) -> impl Iterator<Item = Aim> {
    let shares = aims.chunks(aims.len().div_ceil(MAX_AIMS).max(1));
    shares.filter_map(|share| share.iter().copied().reduce(Aim::union))
}

pub(super) trait Guide {
    /// A node whose key is its cost may be a goal, and is left to the caller.
    const FINDS_GOALS: bool;

    fn key(&self, place: [i32; 3], cost: u32) -> u64;

    /// How many moves along one axis a run from a place may make.
    fn longest_run(&self, place: [i32; 3], direction: usize) -> usize;
}

/// No estimate: the cheapest nodes come first.
pub(super) struct Outward;

impl Guide for Outward {
    const FINDS_GOALS: bool = false;

    #[inline(always)]
    fn key(&self, _place: [i32; 3], cost: u32) -> u64 {
        cost.into()
    }

    /// Every place needs its label.
    #[inline(always)]
    fn longest_run(&self, _place: [i32; 3], _direction: usize) -> usize {
        1
    }
}

/// A* toward the other end of a search from both.
impl Guide for Aim {
    const FINDS_GOALS: bool = false;

    #[inline(always)]
    fn key(&self, place: [i32; 3], cost: u32) -> u64 {
        u64::from(cost) + self.cost_from(place)
    }

    /// It skips no place of the box.
    #[inline(always)]
    fn longest_run(&self, place: [i32; 3], direction: usize) -> usize {
        let offset = OFFSETS[direction % 32];
        let (mut ahead, mut aside) = (0, 0);
        for i in 0..3 {
            let gap = place[i].clamp(self.min[i], self.max[i]) - place[i];
            ahead += gap * offset[i];
            aside = aside.max(if offset[i] == 0 { gap.abs() } else { 0 });
        }
        let run = match aside == 0 && ahead >= 0 {
            true => ahead.max(1),
            false => (ahead - aside).max(0) + OVERRUN,
        };
        run.min(MAX_RUN) as usize
    }
}

/// The least that it costs to get far enough from a threat.
fn escape_cost(threat: &Escape, [x, _, z]: [i32; 3]) -> u64 {
    // A move can gain its whole length, so a hair less keeps rounding harmless.
    (threat.shortfall([x, z]) * (f64::from(COST_UNIT) - 0.5)) as u64
}

/// A* toward boxes, or away from a threat.
#[derive(Default)]
pub(super) struct Toward {
    goals: SmallVec<[Aim; MAX_AIMS]>,
    pub(super) threat: Option<Escape>,
    /// Where the links start that cost less than flying their length.
    links: Vec<Aim>,
    /// The least that is left to pay from the start of one.
    from_any_link: u64,
}

impl Toward {
    pub(super) fn any_of(goals: impl IntoIterator<Item = Aim>) -> Self {
        Self { goals: goals.into_iter().collect(), ..Self::default() }
    }

    pub(super) fn away_from(threat: Escape) -> Self {
        Self { threat: Some(threat), ..Self::default() }
    }

    /// Allows for the links that cost less than flying their length. A path that takes any must
    /// first get to the start of one, and from there on costs at least as much as the best last
    /// link with the flight after it.
    pub(super) fn via_links(mut self, view: BodyView, layers: &Layers) -> Self {
        let (mut starts, mut from_any_link) = (Vec::new(), ENDLESS);
        for hop in view.overlays.hops().iter().filter(|hop| layers.admits(&hop.link.layers)) {
            let [from, to] = [hop.from, hop.to].map(|end| Aim::of_cell(view.body, end, 0));
            if u64::from(hop.cost) < from.most_cost_to(&to) {
                from_any_link = from_any_link.min(u64::from(hop.cost) + self.least_flight(&to));
                starts.push(from);
            }
        }
        starts.sort_unstable_by_key(|start| start.min);
        (self.links, self.from_any_link) = (shared(&starts).collect(), from_any_link);
        self
    }

    /// Where a cheapest path from a place would end in open air, without links.
    pub(super) fn nearest(&self, place: [i32; 3]) -> Option<[i32; 3]> {
        if let Some(threat) = &self.threat {
            return threat.nearest_anchor([place[0], place[2]]).map(|[x, z]| [x, place[1], z]);
        }
        self.goals
            .iter()
            .min_by_key(|goal| goal.cost_from(place))
            .map(|goal| goal.nearest_to(place))
    }

    /// The least that a path without links costs from any of some places.
    pub(super) fn least_flight(&self, places: &Aim) -> u64 {
        let Aim { min, max, .. } = *places;
        let corners = [min, max, [min[0], 0, max[2]], [max[0], 0, min[2]]];
        let escapes = self.threat.iter().flat_map(|it| corners.map(|at| escape_cost(it, at)));
        escapes
            .chain(self.goals.iter().map(|goal| places.least_cost_to(goal)))
            .fold(ENDLESS, u64::min)
    }

    /// The least that a path costs that gains by a link.
    #[inline(always)]
    pub(super) fn least_by_link(&self, place: [i32; 3]) -> u64 {
        let through = |start: &Aim| start.cost_from(place) + self.from_any_link;
        self.links.iter().map(through).fold(ENDLESS, u64::min)
    }
}

impl Guide for Toward {
    const FINDS_GOALS: bool = true;

    #[inline(always)]
    fn key(&self, place: [i32; 3], cost: u32) -> u64 {
        let away = self.threat.as_ref().map_or(ENDLESS, |it| escape_cost(it, place));
        let flying = self.goals.iter().fold(away, |least, goal| least.min(goal.cost_from(place)));
        u64::from(cost) + flying.min(self.least_by_link(place))
    }

    #[inline(always)]
    fn longest_run(&self, place: [i32; 3], direction: usize) -> usize {
        let runs = self.goals.iter().map(|goal| goal.longest_run(place, direction));
        runs.min().filter(|_| self.threat.is_none()).unwrap_or(1)
    }
}
