//! Plain Dijkstra over the oracle's moves, with links, regions and a request's own costs.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::oracle::{Oracle, Point, floor};
use super::*;
use crate::nav::{ExtraCosts, Region};

/// The oracle's moves, and the map's links and regions for a request that includes the layer
/// `included` and excludes `excluded`.
pub(super) struct Reference<'a> {
    pub(super) oracle: Oracle<'a>,
    pub(super) map: &'a NavMap,
    /// Each pattern is a whole code, or `*`.
    pub(super) costs: &'a ExtraCosts,
}

fn applies(layers: &[String]) -> bool {
    layers.is_empty() || layers == ["included"]
}

/// Whether the line between the ends of some waypoints misses any of the others.
pub(super) fn leaves_the_path(waypoints: &[Point]) -> bool {
    let steps = waypoints.array_windows().map(|[a, b]| [b[0] - a[0], b[2] - a[2]]);
    steps.collect::<Vec<_>>().array_windows().any(|[a, b]| a != b)
}

impl Reference<'_> {
    pub(super) fn is_in(&self, region: &Region, [x, y, z]: Point) -> bool {
        let ((min, max), half) = (region.bounds(), self.oracle.body.width.ceil() / 2.0);
        let overlaps =
            |at: f64, min: i32, max: i32| at + half > min.into() && at - half < (max + 1).into();
        overlaps(x, min.x, max.x)
            && overlaps(z, min.z, max.z)
            && (min.y..=max.y).contains(&floor(y))
    }

    fn block_cost(&self, at: Point) -> f64 {
        let cost = |code: &str| {
            let mut listed = self.costs.blocks().iter();
            listed.find(|(pattern, _)| pattern == code || pattern == "*").map(|listed| listed.1)
        };
        let codes = self.oracle.ground(at).into_iter().filter(|code| *code != "game:air");
        codes.filter_map(cost).fold(0.0, f64::max)
    }

    fn area_cost(&self, from: Point, to: Point, length: f64) -> f64 {
        let areas = || self.costs.areas().iter().filter(|area| self.is_in(area, to));
        let entered = areas().filter(|area| !self.is_in(area, from));
        let smallest = areas().min_by_key(|area| area.bounds().0.through(area.bounds().1).count());
        let slowness = smallest.map_or(0.0, |area| area.travel_cost() - 1.0);
        entered.map(Region::enter_cost).sum::<f64>() + length * slowness
    }

    /// Each way on, with its cost and the link that it takes.
    fn edges(&self, from: Point) -> Vec<(Point, f64, Option<&str>)> {
        let moves = self.oracle.moves(from).into_iter();
        let mut ways: Vec<_> = moves
            .map(|(to, length, penalty)| (to, length, penalty + self.block_cost(to), None))
            .collect();
        for (name, link) in self.map.links().filter(|(_, link)| applies(link.layers())) {
            let (a, b) = link.ends();
            for (start, end) in
                [(a, b), (b, a)].into_iter().take(1 + usize::from(link.is_two_way()))
            {
                if self.is_in(&Region::new(start, start), from) {
                    let ends = self.oracle.stances_in(end).into_iter();
                    ways.extend(ends.map(|to| (to, 0.0, link.cost(), Some(name))));
                }
            }
        }
        let priced = ways.into_iter().filter_map(|(to, length, mut cost, link)| {
            let mut smallest: Option<(usize, f64)> = None;
            for (_, region) in self.map.regions().filter(|(_, region)| self.is_in(region, to)) {
                let enters = !self.is_in(region, from);
                if region.layers() == ["excluded"] && enters {
                    return None;
                } else if applies(region.layers()) {
                    cost += if enters { region.enter_cost() } else { 0.0 };
                    let volume = region.bounds().0.through(region.bounds().1).count();
                    if smallest.is_none_or(|(least, _)| volume < least) {
                        smallest = Some((volume, region.travel_cost()));
                    }
                }
            }
            cost += self.area_cost(from, to, length);
            Some((to, cost + length * smallest.map_or(1.0, |region| region.1), link))
        });
        priced.collect()
    }

    /// Every stance that can be reached, the cheapest first, with its cost.
    pub(super) fn flood(&self, starts: Vec<Point>) -> Vec<(Point, f64)> {
        // The bits of a cost that is not negative sort as the cost does.
        let entry = |point: Point, cost: f64| {
            Reverse((cost.to_bits(), point.map(|value| (value + 0.0).to_bits())))
        };
        let mut open: BinaryHeap<_> = starts.into_iter().map(|start| entry(start, 0.0)).collect();
        let (mut closed, mut reached) = (HashSet::new(), Vec::new());
        while let Some(Reverse((cost, point))) = open.pop() {
            if closed.insert(point) {
                let (point, cost) = (point.map(f64::from_bits), f64::from_bits(cost));
                reached.push((point, cost));
                open.extend(
                    self.edges(point).into_iter().map(|(to, more, _)| entry(to, cost + more)),
                );
            }
        }
        reached
    }

    #[track_caller]
    pub(super) fn check_path(&self, path: &Path, cheapest: f64, context: &str) {
        let step_cost = |(to, pair): (usize, &[Point])| {
            let taken = (pair[1], path.link_to(to).map(|link| link.0));
            let edges = self.edges(pair[0]).into_iter().filter(|edge| (edge.0, edge.2) == taken);
            edges.map(|edge| edge.1).reduce(f64::min)
        };
        let walked: Option<f64> = (1..).zip(path.waypoints().windows(2)).map(step_cost).sum();
        let walked = walked.unwrap_or_else(|| panic!("{context}: an illegal move in {path:?}"));
        for cost in [path.cost(), walked] {
            assert!(
                (cost - cheapest).abs() <= cheapest * 1e-4,
                "{context}: costs {cost}, not {cheapest}"
            );
        }
        if !path.corners().is_empty() {
            self.check_corners(path, context);
        }
    }

    /// The body can be anywhere on each line that leaves the path, and no ground there is dearer.
    #[track_caller]
    fn check_corners(&self, path: &Path, context: &str) {
        let (waypoints, corners) = (path.waypoints(), path.corners());
        assert_eq!(path.moves().len(), waypoints.len() - 1, "{context}");
        assert_eq!([corners[0], corners[corners.len() - 1]], [0, waypoints.len() - 1], "{context}");
        for &[first, last] in corners.array_windows().filter(|[first, last]| last - first > 1) {
            let (from, to) = (waypoints[first], waypoints[last]);
            let own = &waypoints[first..=last];
            assert!(own.iter().all(|at| at[1] == from[1]), "{context}: {own:?} is not level");
            if !leaves_the_path(own) {
                continue;
            }
            let price = |at: Point| self.oracle.penalty(at) + self.block_cost(at);
            let is_plain = self.costs.areas().is_empty() && self.map.regions().next().is_none();
            let dearest = own.iter().map(|at| price(*at)).fold(0.0, f64::max);
            for share in (1..64).map(|i| f64::from(i) / 64.0) {
                let at = [0, 1, 2].map(|i| from[i] + (to[i] - from[i]) * share);
                assert!(self.oracle.can_be_at(at), "{context}: {at:?}, on the way to {to:?}");
                let nearest = [0, 1, 2].map(|i| from[i] + (at[i] - from[i]).round());
                let is_shut = |(_, region): (&str, &Region)| {
                    region.layers() == ["excluded"]
                        && self.is_in(region, nearest)
                        && !self.is_in(region, from)
                };
                assert!(!self.map.regions().any(is_shut), "{context}: {at:?} is excluded");
                let may_differ = !is_plain || self.oracle.body.edge_cost() > 0.0;
                assert!(may_differ || price(nearest) <= dearest + 1e-3, "{context}: {at:?}");
            }
        }
    }
}
