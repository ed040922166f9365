//! The best effort: the path to the reachable stance nearest to a goal, or farthest from a threat.
//!
//! A flood finds that stance, at a small part of what searching all that can be reached would cost.

use super::airspace::{Airspace, Node, Side};
use super::driver::Flight;
use super::guides::{Aim, Toward, place_of, shared, stance_at};
use super::masks::SIDE;
use super::proof::Ends;
use crate::nav::Body;
use crate::pathfinding::path::Path;
use crate::pathfinding::search::queries::distance;
use crate::pathfinding::search::target::Escape;
use crate::world::Cell;

/// It aims at no more goals than this: those nearest to the start.
const MAX_AIMS: usize = 16;
/// No place of a brick is farther from its middle one.
const BRICK_RADIUS: f64 = 7.0;
/// With a budget, the flood takes a brick for so many of its nodes.
const NODES_PER_BRICK: u32 = 8;

/// By how much a place misses the target, which changes no faster than the place does.
struct Miss<'m> {
    body: &'m Body,
    aims: Vec<[f64; 3]>,
    threat: Option<Escape>,
}

impl<'m> Miss<'m> {
    fn new(ends: &Ends<'m>) -> Self {
        let body = &ends.request.body;
        let start = ends.starts[0].position(body);
        let feet = |cell: &Cell| [cell.centre()[0], cell.y.into(), cell.centre()[2]];
        let mut aims: Vec<_> = ends.request.goal.cells().iter().map(feet).collect();
        aims.sort_by(|a, b| distance(*a, start).total_cmp(&distance(*b, start)));
        aims.truncate(MAX_AIMS);
        Self { body, aims, threat: ends.toward.threat }
    }

    fn at(&self, place: [i32; 3]) -> f64 {
        let stance = stance_at(place);
        let to_aims = self.aims.iter().map(|aim| distance(*aim, stance.position(self.body)));
        to_aims.chain(self.threat.map(|it| it.shortfall(stance.anchor))).fold(f64::MAX, f64::min)
    }

    fn at_middle(&self, brick: [i32; 3]) -> f64 {
        self.at(brick.map(|value| value + SIDE / 2))
    }

    /// Of the nodes in some bricks, each of which has any, those that miss by least.
    fn least<I: Iterator<Item = Node>>(
        &self,
        air: &Airspace,
        bricks: impl Iterator<Item = usize>,
        nodes_in: impl Fn(usize) -> I,
    ) -> Vec<Node> {
        let bounds =
            bricks.map(|brick| (self.at_middle(air.brick(brick).origin) - BRICK_RADIUS, brick));
        let mut bounds: Vec<_> = bounds.collect();
        bounds.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (mut least, mut best) = (f64::MAX, Vec::new());
        for (bound, brick) in bounds {
            if bound > least {
                break;
            }
            for node in nodes_in(brick) {
                let miss = self.at(air.place(node));
                if miss < least {
                    least = miss;
                    best.clear();
                }
                best.extend((miss == least).then_some(node));
            }
        }
        best
    }
}

impl Flight<'_, '_> {
    /// For a search that has ended without a path. If the budget runs out, it is the best of the
    /// stances that the search got to.
    pub(super) fn best_effort(&mut self, ends: &Ends, is_out_of_budget: bool) -> Option<Path> {
        let miss = Miss::new(ends);
        let searched = self.closest_searched(&miss);
        if is_out_of_budget || self.frontier.expanded >= self.budget {
            return searched;
        }
        let places = self.closest_flooded(&miss);
        let least = miss.at(*places.first()?);
        let aims: Vec<_> = places.iter().map(|place| Aim::at(miss.body, *place)).collect();
        let guide = Toward::any_of(shared(&aims));
        let guide = guide.via_links(self.frontier.air.view, &self.request.layers);
        match self.search(&guide, None, |_, stance| Some(miss.at(place_of(stance)) <= least)) {
            Ok(node) => Some(self.path_to(node)),
            Err(_) => {
                let missed = |path: &Path| {
                    let &end = path.waypoints().last().expect("a path has its start");
                    let [x, z] = miss.body.anchor(end);
                    miss.at([x, end[1] as i32, z])
                };
                let both = searched.into_iter().chain(self.closest_searched(&miss));
                both.min_by(|a, b| missed(a).total_cmp(&missed(b)))
            }
        }
    }

    fn closest_searched(&mut self, miss: &Miss) -> Option<Path> {
        let frontier = &self.frontier;
        let nodes_in = |brick| frontier.reached_in(brick).map(|(node, _)| node);
        let best = miss.least(&frontier.air, frontier.bricks(), nodes_in);
        let cheapest = best.into_iter().min_by_key(|node| frontier.cost(Side::Start, *node))?;
        Some(self.path_to(cheapest))
    }

    fn closest_flooded(&mut self, miss: &Miss) -> Vec<[i32; 3]> {
        let (must_stop, starts) = (self.must_stop(), self.start_places());
        let (air, flood) = (&mut self.frontier.air, &mut *self.flood);
        // Offset, since an escape may overshoot.
        let distance = |_, brick| (miss.at_middle(brick) + 2.0 * BRICK_RADIUS) as u64;
        flood.clear();
        for start in starts {
            let node = air.node(start);
            flood.add_node(air, Side::Start, node, &distance);
        }
        let mut allowance = self.budget / NODES_PER_BRICK + 1;
        while allowance > 0
            && !must_stop(air, flood)
            && flood.spread(air, Side::Start, &distance).is_some()
        {
            allowance -= 1;
        }
        let best = miss.least(air, flood.bricks(), |brick| flood.reached_in(brick));
        let mut places: Vec<_> = best.into_iter().map(|node| air.place(node)).collect();
        places.sort_unstable();
        places
    }
}
