//! From the entries that a search left behind to paths.

use std::cmp::Ordering;

use super::Frontier;
use crate::nav::{COST_UNIT, DIRECTIONS, GraphNode};
use crate::pathfinding::path::Path;
use crate::pathfinding::search::open_list::{ANY_HEADING, Entry, NONE};
use crate::pathfinding::search::target::Target;

#[derive(Clone, Copy)]
pub(in crate::pathfinding::search) struct ReachedStance {
    pub(in crate::pathfinding::search) position: [f64; 3],
    pub(in crate::pathfinding::search) entry: u32,
    cost: u32,
}

impl ReachedStance {
    /// Equal costs are ordered by position, so that no choice depends on what is cached.
    pub(in crate::pathfinding::search) fn by_cost(&self, other: &Self) -> Ordering {
        let by_axis = |axis: usize| self.position[axis].total_cmp(&other.position[axis]);
        self.cost.cmp(&other.cost).then(by_axis(2)).then(by_axis(0)).then(by_axis(1))
    }
}

impl<T: Target> Frontier<'_, T> {
    /// Every stance that some path has been found to. A search by shortcuts passes over most.
    pub(in crate::pathfinding::search) fn reached(&self) -> impl Iterator<Item = ReachedStance> {
        let counts = |(_, entry): &(u32, Entry)| {
            self.pages.costs[entry.slot as usize] == entry.cost
                && entry.cost <= self.max_cost
                && !GraphNode::is_ghost_at(entry.column)
        };
        self.open.entries().filter(counts).map(|(id, entry)| {
            let [x, z] = self.pages.view.body.centre(self.pages.anchor(entry));
            ReachedStance { position: [x, self.pages.feet(entry), z], entry: id, cost: entry.cost }
        })
    }

    pub(in crate::pathfinding::search) fn cost_of(&self, arrival: u32) -> u32 {
        self.open.entry(arrival).cost
    }

    /// Appends the waypoints that a shortcut passed over, the last one first.
    fn retrace(&self, from: Entry, direction: usize, moves: i32, waypoints: &mut Vec<[f64; 3]>) {
        let (page, [dx, dz]) = (&self.pages.list[from.page as usize], DIRECTIONS[direction]);
        let Some(tile) = page.tile else { return };
        let [x, z] = self.pages.view.body.centre(page.anchor(from.column));
        let waypoint = |n: i32, feet| [x + f64::from(n * dx), feet, z + f64::from(n * dz)];
        let on_surface = |n: i32| {
            let column = [i32::from(from.column[0]) + n * dx, i32::from(from.column[1]) + n * dz];
            tile.surface.at(column.map(|value| value as u8))
        };
        let first = waypoints.len();
        // The surface is far more likely to be in the cache than the nodes are.
        if on_surface(0).feet() == self.pages.feet(from)
            && (0..moves - 1).all(|n| on_surface(n).leads(direction))
        {
            waypoints.extend((1..moves).map(|n| waypoint(n, on_surface(n).feet())));
        } else {
            let mut slot = from.slot;
            for n in 1..moves {
                slot = page.step(slot, direction);
                waypoints.push(waypoint(n, self.pages.feet(Entry { slot, ..from })));
            }
        }
        waypoints[first..].reverse();
    }

    pub(in crate::pathfinding::search) fn path(&self, arrival: u32) -> Path {
        let (view, mut entry) = (self.pages.view, self.open.entry(arrival));
        let [shift, _] = view.body.centre([0, 0]);
        // Most moves cost at least their length, but a dear one must not reserve much.
        let expected = (entry.cost / COST_UNIT).min(1024) as usize + 1;
        let mut path = Path::new(view, self.pages.overlays.layers, Vec::with_capacity(expected));
        let mut diagonals = 0;
        loop {
            let to = self.pages.anchor(entry);
            let [x, z] = to.map(|value| f64::from(value) + shift);
            path.waypoints.push([x, self.pages.feet(entry), z]);
            if entry.parent == NONE {
                break;
            }
            let parent = self.open.entry(entry.parent);
            let from = self.pages.anchor(parent);
            let spans = [0, 1].map(|i| from[i].abs_diff(to[i]));
            if let Some(hop) = self.pages.overlays.hop_to(entry) {
                path.links.push((path.waypoints.len(), hop.name.clone(), hop.link.clone()));
            } else {
                diagonals += spans[0].min(spans[1]);
            }
            let moves = spans[0].max(spans[1]) as i32;
            if entry.heading != ANY_HEADING && moves > 1 {
                self.retrace(parent, entry.heading.into(), moves, &mut path.waypoints);
            }
            entry = parent;
        }
        path.waypoints.reverse();
        path.links.reverse();
        let count = path.waypoints.len();
        path.links
            .iter_mut()
            .for_each(|(from_the_end, _, _)| *from_the_end = count - *from_the_end);
        path.set_cost(self.cost_of(arrival), diagonals);
        path
    }
}
