//! The best-first search over the airspace, from one end or from both.

use rustc_hash::FxHashMap;

use super::airspace::{Airspace, Node, PLACES, Side};
use super::directions::{BY_LENGTH, HERE, OFFSETS, SUCCESSORS, each, moved, opposite};
use super::guides::Guide;
use super::labels::{Labels, UNREACHED};
use super::masks::around;
use super::paged::Paged;
use super::prices::open_air_cost;
use super::queue::Queue;
use super::route::FlightRoute;
use super::runs::Run;
use crate::nav::Hop;

/// About 446,000 blocks, as for a walker.
const MAX_COST: u32 = 4_000_000_000;
/// A run pauses after this much work outside the inner loop, however few nodes that was.
const MAX_SLOW_WORK: u64 = 20_000;

#[derive(Default)]
struct SideBuffers {
    queue: Queue,
    labels: Paged<Labels>,
}

#[derive(Default)]
pub(super) struct FlightFrontierBuffers([SideBuffers; 2]);

impl FlightFrontierBuffers {
    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|side| side.queue.bytes() + side.labels.bytes()).sum()
    }
}

pub(super) enum Pause {
    /// No node is left on this side.
    Exhausted(Side),
    /// A cheapest path ends at this node, or the two sides' paths meet there.
    Arrived(Node),
    OutOfBudget,
    /// The estimate at this node is 0. It has not been expanded.
    MayBeGoal(Node),
    Unfinished,
}

pub(super) struct FlightFrontier<'a, 'f> {
    pub(super) air: Airspace<'a, 'f>,
    pub(super) buffers: &'f mut FlightFrontierBuffers,
    /// For each side, what a move through open air costs, by direction.
    move_costs: [[u32; 32]; 2],
    /// The nodes whose cheapest way ends in a link, with the node at its start.
    linked: FxHashMap<Node, (Node, &'a Hop)>,
    /// Of the nodes that both sides have reached, the one with the cheapest path through it.
    meeting: Option<Node>,
    meeting_cost: u64,
    /// No node is reached at a greater cost.
    pub(super) max_cost: u32,
    pub(super) too_costly: bool,
    pub(super) expanded: u32,
}

impl<'a, 'f> FlightFrontier<'a, 'f> {
    pub(super) fn new(air: Airspace<'a, 'f>, buffers: &'f mut FlightFrontierBuffers) -> Self {
        let costs = |sign: i32| {
            OFFSETS.map(|offset| open_air_cost(air.view.body, offset.map(|value| sign * value)))
        };
        Self {
            move_costs: [costs(1), costs(-1)],
            air,
            buffers,
            linked: FxHashMap::default(),
            meeting: None,
            meeting_cost: u64::MAX / 4,
            max_cost: MAX_COST,
            too_costly: false,
            expanded: 0,
        }
    }

    /// Forgets all that was reached, and puts the start's side at its places.
    pub(super) fn begin(
        &mut self,
        places: impl Iterator<Item = [i32; 3]> + Clone,
        guide: &impl Guide,
    ) {
        self.buffers.0.iter_mut().for_each(|side| side.labels.clear());
        self.linked.clear();
        (self.meeting, self.meeting_cost) = (None, u64::MAX / 4);
        self.seed(Side::Start, places, guide);
    }

    pub(super) fn seed(
        &mut self,
        side: Side,
        places: impl Iterator<Item = [i32; 3]> + Clone,
        guide: &impl Guide,
    ) {
        let lowest = places.clone().map(|place| guide.key(place, 0)).min();
        self.buffers.0[side as usize].queue.reset(lowest.unwrap_or(0));
        for place in places {
            let node = self.air.node(place);
            self.offer(side, guide, (node, place), 0, HERE);
        }
    }

    /// How many entries wait on a side.
    pub(super) fn waiting(&self, side: Side) -> usize {
        self.buffers.0[side as usize].queue.len()
    }

    pub(super) fn cost(&self, side: Side, node: Node) -> Option<u32> {
        let labels = self.buffers.0[side as usize].labels.get(node.brick())?;
        Some(labels.costs[node.index()]).filter(|cost| *cost != UNREACHED)
    }

    /// The bricks in which the start's side has reached any node.
    pub(super) fn bricks(&self) -> impl Iterator<Item = usize> + Clone {
        self.buffers.0[0].labels.bricks()
    }

    /// The nodes of a brick that the start's side has reached, with their costs.
    pub(super) fn reached_in(&self, brick: usize) -> impl Iterator<Item = (Node, u32)> {
        let costs = self.buffers.0[0].labels.get(brick).map_or(&[][..], |labels| &labels.costs);
        let nodes = ((brick * PLACES) as u32..).map(Node);
        nodes.zip(costs.iter().copied()).filter(|(_, cost)| *cost != UNREACHED)
    }

    /// Searches on from one side until `limit` nodes are expanded in all, or sooner if they are slow.
    #[inline(never)]
    pub(super) fn run<G: Guide>(&mut self, side: Side, guide: &G, limit: u32) -> Pause {
        let last_work = self.air.finder.work + MAX_SLOW_WORK;
        loop {
            let SideBuffers { queue, labels } = &mut self.buffers.0[side as usize];
            let key = queue.key();
            if key >= self.meeting_cost
                && let Some(meeting) = self.meeting
            {
                return Pause::Arrived(meeting);
            }
            let Some((node, cost)) = queue.pop() else {
                if queue.advance() {
                    continue;
                }
                return self.meeting.map_or(Pause::Exhausted(side), Pause::Arrived);
            };
            let node = Node(node);
            let labels = labels.entry(node.brick());
            if labels.costs[node.index()] != cost {
                continue;
            } else if G::FINDS_GOALS && key <= u64::from(cost) {
                return Pause::MayBeGoal(node);
            } else if self.expanded >= limit || self.air.finder.work > last_work {
                queue.push(key, node.0, cost);
                return Pause::Unfinished;
            }
            let heading = labels.headings[node.index()];
            self.expand_from(side, guide, node, cost, heading.into());
        }
    }

    /// Expands a node that has turned out not to be a goal.
    pub(super) fn expand(&mut self, guide: &impl Guide, node: Node) {
        let labels = self.buffers.0[0].labels.entry(node.brick());
        let (cost, heading) = (labels.costs[node.index()], labels.headings[node.index()]);
        self.expand_from(Side::Start, guide, node, cost, heading.into());
    }

    #[inline(always)]
    fn expand_from(
        &mut self,
        side: Side,
        guide: &impl Guide,
        node: Node,
        cost: u32,
        heading: usize,
    ) {
        self.expanded += 1;
        if !self.air.brick(node.brick()).is_plain {
            return self.expand_slowly(side, guide, node, cost, heading);
        }
        let masks = self.air.masks(node.brick());
        let blocked = masks.map_or(0, |masks| around(&masks.blocked, node.within()));
        let (moves, place) = (SUCCESSORS[heading % 32].among(blocked), self.air.place(node));
        // Of equal keys the last is tried first, and a path that has straightened cannot bend again.
        self.offer_run::<{ HERE - 10 }>(side, guide, (node, place), cost, moves);
        self.offer_run::<{ HERE - 3 }>(side, guide, (node, place), cost, moves);
        self.offer_run::<{ HERE - 1 }>(side, guide, (node, place), cost, moves);
        self.offer_run::<{ HERE + 1 }>(side, guide, (node, place), cost, moves);
        self.offer_run::<{ HERE + 3 }>(side, guide, (node, place), cost, moves);
        self.offer_run::<{ HERE + 10 }>(side, guide, (node, place), cost, moves);
        for group in &BY_LENGTH[1..] {
            for direction in each(moves & group) {
                let next = (self.air.step(node, direction), moved(place, direction));
                let cost = cost.saturating_add(self.move_costs[side as usize][direction % 32]);
                self.offer(side, guide, next, cost, direction);
            }
        }
    }

    /// Runs along one axis, if `moves` has that direction, and offers the place where the run ends.
    #[inline(always)]
    fn offer_run<const DIRECTION: usize>(
        &mut self,
        side: Side,
        guide: &impl Guide,
        (node, place): (Node, [i32; 3]),
        cost: u32,
        moves: u32,
    ) {
        if moves >> DIRECTION & 1 == 0 {
            return;
        }
        let price = self.move_costs[side as usize][DIRECTION];
        let longest = guide.longest_run(place, DIRECTION);
        let is_affordable =
            u64::from(cost) + longest as u64 * u64::from(price) <= self.max_cost.into();
        let run = Run::<DIRECTION> { price, longest: if is_affordable { longest } else { 1 } };
        let labels = &mut self.buffers.0[side as usize].labels;
        if let Some((end, cost)) = run.label(&mut self.air, labels, node, cost) {
            self.offer(side, guide, (end, self.air.place(end)), cost, DIRECTION);
        }
    }

    /// Beside odd cells and unloaded chunks, and with regions, links or costs of blocks.
    #[inline(never)]
    fn expand_slowly(
        &mut self,
        side: Side,
        guide: &impl Guide,
        node: Node,
        cost: u32,
        heading: usize,
    ) {
        let (place, around @ [blocked, doubtful]) =
            (self.air.place(node), self.air.surroundings(node));
        self.air.note_unloaded(side, node, blocked);
        let prices = &self.air.brick(node.brick()).prices;
        let is_free = prices.is_free();
        let moves = match doubtful == 0 && prices.is_even {
            true => SUCCESSORS[heading].among(blocked),
            false => self.air.moves(node, around),
        };
        for direction in BY_LENGTH.into_iter().flat_map(|group| each(moves & group)) {
            let next = (self.air.step(node, direction), moved(place, direction));
            let least = self.move_costs[side as usize][direction];
            if self.cost(side, next.0).is_some_and(|known| known <= cost.saturating_add(least)) {
                continue;
            }
            let price = if is_free { Some(least) } else { self.air.price(side, node, direction) };
            if let Some(price) = price {
                self.offer(side, guide, next, cost.saturating_add(price), direction);
            }
        }
        let ends = self.air.link_ends(side, node.brick()).filter(|end| end.node == node);
        for end in ends.collect::<Vec<_>>() {
            for (far, price) in self.air.across(end) {
                let next = (far, self.air.place(far));
                if self.offer(side, guide, next, cost.saturating_add(price), HERE) {
                    self.linked.insert(far, (node, end.hop));
                }
            }
        }
    }

    /// Keeps a way to a node if it is the cheapest so far, and tells whether it is.
    #[inline(always)]
    fn offer(
        &mut self,
        side: Side,
        guide: &impl Guide,
        (node, place): (Node, [i32; 3]),
        cost: u32,
        heading: usize,
    ) -> bool {
        if cost > self.max_cost {
            self.too_costly |= self.cost(side, node).is_none();
            return false;
        }
        let SideBuffers { queue, labels } = &mut self.buffers.0[side as usize];
        if !labels.entry(node.brick()).improve(node, cost, heading) {
            return false;
        }
        queue.push(guide.key(place, cost), node.0, cost);
        if let Some(rest) = self.cost(side.other(), node)
            && u64::from(cost) + u64::from(rest) < self.meeting_cost
        {
            (self.meeting, self.meeting_cost) = (Some(node), u64::from(cost) + u64::from(rest));
        }
        true
    }

    /// The cheapest known way from a start to a node, and on to a goal if that side has reached it.
    pub(super) fn route(&mut self, through: Node) -> FlightRoute<'a> {
        let mut route = FlightRoute::default();
        for side in Side::BOTH {
            let Some(mut cost) = self.cost(side, through) else { continue };
            let mut node = through;
            loop {
                if side == Side::Start || node != through {
                    route.places.push(self.air.place(node));
                }
                let labels = self.buffers.0[side as usize].labels.entry(node.brick());
                let heading = usize::from(labels.headings[node.index()]);
                let may_be_in_run = heading != HERE && self.air.brick(node.brick()).is_plain;
                node = match (heading, self.linked.get(&node)) {
                    (HERE, Some(&(start, hop))) => {
                        route.links.push((route.places.len(), hop));
                        start
                    }
                    (HERE, None) => break,
                    (heading, _) => self.air.step(node, opposite(heading)),
                };
                let before = self.cost(side, node).unwrap_or(0);
                // A run goes ahead of the search, so a cheaper way to its middle may have come up.
                let price = self.move_costs[side as usize][heading];
                route.cost += u64::from(if may_be_in_run { price } else { cost - before });
                cost = before;
            }
            if side == Side::Start {
                route.reverse();
            }
        }
        route
    }
}
