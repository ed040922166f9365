//! The requests without a target: all that can be reached, and a random one of those stances.

use super::airspace::{Node, Side};
use super::driver::Flight;
use super::guides::{Aim, Outward, stance_at};
use super::line;
use crate::nav::COST_UNIT;
use crate::pathfinding::answer::{Answer, Outcome};
use crate::pathfinding::path::Path;
use crate::util::Random;

/// An answer lists about this many stances at most, which take 400 MB.
const MAX_REACH: u32 = 1 << 24;
/// How many places are drawn before a random stance is left to a search.
const MAX_DRAWS: usize = 64;

enum Draw {
    Reached(Path),
    /// Only a search can tell whether it is in reach.
    Undecided([i32; 3]),
    None,
}

impl Flight<'_, '_> {
    fn spread_outward(&mut self) -> Outcome {
        self.frontier.begin(self.start_places(), &Outward);
        let end = self.run(None, |frontier, limit| frontier.run(Side::Start, &Outward, limit));
        end.err().unwrap_or(Outcome::Unreachable)
    }

    fn reached(&self) -> impl Iterator<Item = (Node, u32)> {
        self.frontier.bricks().flat_map(|brick| self.frontier.reached_in(brick))
    }

    pub(super) fn everywhere(&mut self) -> Answer {
        self.budget = self.budget.min(MAX_REACH);
        let outcome = self.spread_outward();
        if (self.cancelled)() {
            return self.conclude(Err(Outcome::SearchLimit));
        }
        let air = &self.frontier.air;
        let mut reach = Vec::with_capacity(self.reached().count());
        reach.extend(
            self.reached().map(|(node, _)| stance_at(air.place(node)).position(air.view.body)),
        );
        let dearest = self.reached().max_by_key(|(_, cost)| *cost);
        let dearest = dearest.filter(|_| outcome == Outcome::Unreachable);
        let end = dearest.map(|(node, _)| self.path_to(node)).ok_or(outcome);
        let mut answer = self.conclude(end);
        answer.details_mut().reach = reach;
        answer
    }

    /// A spent budget leaves the choice among the stances that it was enough for.
    ///
    /// Drawing places until one is in reach makes each stance as likely as another, and in open air
    /// needs no search.
    pub(super) fn anywhere(&mut self, origin: Aim, radius: f64, seed: u64) -> Answer {
        let mut random = Random::new(seed);
        self.frontier.max_cost = self.frontier.max_cost.min((radius * f64::from(COST_UNIT)) as u32);
        let drawn = match self.draw(origin, &mut random) {
            Draw::Reached(path) => return self.conclude(Ok(path)),
            Draw::Undecided(place) => Some(place),
            Draw::None => None,
        };
        self.spread_outward();
        if (self.cancelled)() {
            return self.conclude(Err(Outcome::SearchLimit));
        }
        let drawn = drawn.map(|place| self.frontier.air.node(place));
        let chosen =
            drawn.filter(|node| self.frontier.cost(Side::Start, *node).is_some()).or_else(|| {
                let number = random.between(0.0, self.reached().count() as f64) as usize;
                self.reached().nth(number).map(|(node, _)| node)
            });
        let end = chosen.map(|node| self.path_to(node)).ok_or(Outcome::StartBlocked);
        self.conclude(end)
    }

    fn draw(&mut self, origin: Aim, random: &mut Random) -> Draw {
        let (max_cost, body) = (self.frontier.max_cost, &self.request.body);
        let reach = (max_cost / COST_UNIT) as i32;
        // A link leads out of any radius.
        for _ in 0..if self.has_links() { 0 } else { MAX_DRAWS } {
            let to = [0, 1, 2].map(|i| random.whole(origin.min[i] - reach..=origin.max[i] + reach));
            let costs = self.start_places().map(|from| (Aim::at(body, to).cost_from(from), from));
            let Some((_, from)) = costs.min().filter(|(cost, _)| *cost <= max_cost.into()) else {
                continue;
            };
            let (air, end) = (&mut self.frontier.air, stance_at(to));
            if air.finder.unloaded_beside(end.anchor).next().is_none()
                && air.finder.stance(end.anchor, end.feet).is_none()
            {
                continue;
            }
            let Some(route) = line::fly(air, from, to, self.budget) else {
                return Draw::Undecided(to);
            };
            self.frontier.expanded = route.places.len() as u32 - 1;
            return Draw::Reached(route.into_path(air.view, self.request));
        }
        Draw::None
    }
}
