//! From the entries that a search left behind to paths.

use super::Frontier;
use crate::nav::DIRECTIONS;
use crate::pathfinding::Path;
use crate::pathfinding::open_list::{ANY_HEADING, Entry, NONE};
use crate::pathfinding::target::Target;

#[derive(Clone, Copy)]
pub(in crate::pathfinding) struct Reached {
    pub(in crate::pathfinding) position: [f64; 3],
    pub(in crate::pathfinding) cost: u32,
    slot: u32,
}

impl<T: Target> Frontier<'_, T> {
    /// Every stance that some path has been found to. A search by jumps passes over most.
    pub(in crate::pathfinding) fn reached(&self) -> impl Iterator<Item = Reached> {
        self.pages.list.iter().flat_map(move |page| {
            (page.base..).zip(page.nodes).filter_map(move |(slot, node)| {
                let cost = self.pages.costs[slot as usize];
                (cost <= self.max_cost && !node.is_ghost()).then(|| {
                    let (anchor, feet) = page.stance(slot);
                    let [x, z] = self.pages.class.body.centre(anchor);
                    Reached { position: [x, feet, z], cost, slot }
                })
            })
        })
    }

    pub(in crate::pathfinding) fn path_to(&self, stance: Reached) -> Option<Path> {
        Some(self.path(self.open.find(stance.slot, stance.cost)?))
    }

    pub(in crate::pathfinding) fn cost_of(&self, arrival: u32) -> u32 {
        self.open.entry(arrival).cost
    }

    fn anchor_of(&self, entry: Entry) -> [i32; 2] {
        self.pages.list[entry.page as usize].anchor(entry.column)
    }

    /// The entries from the goal back to the start, each with its parent and the moves from that.
    fn trail(&self, arrival: u32) -> impl Iterator<Item = (Entry, Entry, usize)> {
        let parent = |entry: &Entry| (entry.parent != NONE).then(|| self.open.entry(entry.parent));
        std::iter::successors(Some(self.open.entry(arrival)), parent).map(move |entry| {
            let parent = parent(&entry).unwrap_or(entry);
            let (from, to) = (self.anchor_of(parent), self.anchor_of(entry));
            let moves = if entry.heading == ANY_HEADING {
                1
            } else {
                from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1]))
            };
            (entry, parent, moves as usize)
        })
    }

    /// Fills in the waypoints that a jump passed over.
    fn retrace(&self, from: Entry, direction: usize, waypoints: &mut [[f64; 3]]) {
        let (page, [dx, dz]) = (&self.pages.list[from.page as usize], DIRECTIONS[direction]);
        let [x, z] = self.pages.class.body.centre(page.anchor(from.column));
        let waypoint = |n: i32, feet| [x + f64::from(n * dx), feet, z + f64::from(n * dz)];
        // The surface is far more likely to be in the cache than the nodes are.
        let on_surface = page.tile.aids.get().is_some_and(|aids| {
            let spot = |n: i32| {
                aids.surface.at([
                    i32::from(from.column[0]) + n * dx,
                    i32::from(from.column[1]) + n * dz,
                ]
                .map(|value| value as u8))
            };
            let follows = |(passed, n): (&mut [f64; 3], i32)| {
                *passed = waypoint(n, spot(n).feet());
                spot(n - 1).leads(direction)
            };
            spot(0).feet() == page.feet(from.slot) && waypoints.iter_mut().zip(1..).all(follows)
        });
        let mut slot = from.slot;
        for (passed, n) in waypoints.iter_mut().zip(1..).take_while(|_| !on_surface) {
            slot = page.step(slot, direction);
            *passed = waypoint(n, page.feet(slot));
        }
    }

    pub(in crate::pathfinding) fn path(&self, arrival: u32) -> Path {
        let count = self.trail(arrival).map(|(_, _, moves)| moves).sum();
        let mut path = Path::new(self.pages.class, self.pages.extras.layers, vec![[0.0; 3]; count]);
        let [shift, _] = self.pages.class.body.centre([0, 0]);
        let waypoint = |[x, z]: [i32; 2], feet| [f64::from(x) + shift, feet, f64::from(z) + shift];
        let (mut end, mut diagonals) = (count, 0);
        for (entry, parent, moves) in self.trail(arrival) {
            let (page, from, to) = (
                &self.pages.list[entry.page as usize],
                self.anchor_of(parent),
                self.anchor_of(entry),
            );
            path.waypoints[end - 1] = waypoint(to, page.feet(entry.slot));
            path.crosses(page.at, page.tile);
            if let Some(hop) = self.pages.extras.hop_to(entry) {
                path.links.push((end - 1, hop.name.clone(), hop.link.clone()));
            } else if from[0] != to[0] && from[1] != to[1] {
                diagonals += moves as u32;
            }
            if moves > 1 {
                self.retrace(
                    parent,
                    entry.heading.into(),
                    &mut path.waypoints[end - moves..end - 1],
                );
            }
            end -= moves;
        }
        path.links.reverse();
        path.set_cost(self.cost_of(arrival), diagonals);
        path
    }
}
