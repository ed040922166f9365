//! Lowers bearings until no move is cheaper than their difference, a tile at a time. The first
//! build and the repair after an edit are the same work.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Bearings, FARTHEST, OUTSIDE, Tables, UNSEALED, greatest, least};
use crate::nav::columns::Columns;
use crate::nav::tile::{GRID, Graph, SIDE};
use crate::nav::{ClassView, DIRECTIONS, FINE_BITS, Node, NodeId, TilePos};

#[derive(Default)]
pub(in crate::nav::aids) struct Draft {
    pub(in crate::nav::aids) tables: Tables,
    /// The columns whose moves have to be checked, and their tiles in the order of work.
    unchecked: FxHashMap<TilePos, Columns>,
    queue: VecDeque<TilePos>,
}

/// Lowers each lane to what it is at the other end of a move, plus the move's cost.
#[inline(always)]
fn lower<const N: usize>(lanes: &mut [f32; N], other: &[f32; N], cost: f32) -> bool {
    let offered = other.map(|value| least(value + cost, greatest(value, FARTHEST)));
    let improves = (0..N).fold(false, |any, i| any | (offered[i] < lanes[i]));
    *lanes = std::array::from_fn(|i| least(offered[i], lanes[i]));
    improves
}

impl Draft {
    pub(in crate::nav::aids) fn is_settled(&self) -> bool {
        self.queue.is_empty()
    }

    fn check_later(&mut self, tile: TilePos, columns: &Columns) {
        let unchecked = self.unchecked.entry(tile).or_insert_with(|| {
            self.queue.push_back(tile);
            Columns::NONE
        });
        unchecked.add(columns);
    }

    /// Forgets all bearings.
    pub(in crate::nav::aids) fn restart(&mut self, class: ClassView) {
        *self = Self::default();
        let tiles = class.tiles_in_order();
        for &at in &tiles {
            let size = class.tile(at).map_or(0, |tile| tile.graph.nodes.len());
            self.tables.set(at.0, Some(std::iter::repeat_n(Bearings::UNKNOWN, size).collect()));
        }
        for at in tiles {
            self.seed_frontier(class, at);
            self.seed_link_ends(class, at);
        }
    }

    /// Follows a tile that is new, gone, or rebuilt in some columns. Stances that are still
    /// there keep their bearings.
    pub(in crate::nav::aids) fn retile(
        &mut self,
        class: ClassView,
        at: TilePos,
        old: Option<(&Graph, Columns)>,
    ) {
        let Some(graph) = class.tile(at).map(|tile| &tile.graph) else {
            return self.tables.set(at.0, None);
        };
        let old = old.zip(self.tables.get(at.0));
        let table = graph.nodes.iter().zip(&graph.feet).map(|(node, &feet)| {
            let kept = old.and_then(|((graph, _), table)| {
                Some(
                    table[graph.column(node.column()).find(|&i| graph.has_feet_at(i, feet))?
                        as usize],
                )
            });
            kept.unwrap_or(Bearings::UNKNOWN)
        });
        let (table, stale) = (table.collect(), old.map(|((_, stale), _)| stale.with_neighbours()));
        self.tables.set(at.0, Some(table));
        self.check_later(at, &stale.unwrap_or(Columns::ALL));
        self.seed_frontier(class, at);
    }

    fn seed_frontier(&mut self, class: ClassView, at: TilePos) {
        let nodes = class.tile(at).map_or(&[][..], |tile| &tile.graph.nodes);
        for (index, _) in (0..).zip(nodes).filter(|(_, node)| node.is_frontier()) {
            self.seed(class, NodeId { tile: at, index }, |bearings| &mut bearings.from[OUTSIDE]);
        }
    }

    pub(in crate::nav::aids) fn seed_link_ends(&mut self, class: ClassView, tile: TilePos) {
        for hop in class.overlays.hops_into(tile) {
            for node in class.link_stances(hop.to, &mut Vec::new()).into_iter().flatten() {
                self.seed(class, node, |bearings| &mut bearings.from[OUTSIDE]);
            }
        }
    }

    /// Makes a stance a source of one lane.
    pub(in crate::nav::aids) fn seed(
        &mut self,
        class: ClassView,
        id: NodeId,
        lane: impl Fn(&mut Bearings) -> &mut f32,
    ) {
        let (Some(tile), Some(table)) = (class.tile(id.tile), self.tables.get(id.tile.0)) else {
            return;
        };
        let mut bearings = table[id.index as usize];
        if std::mem::take(lane(&mut bearings)) > 0.0 {
            self.write(id.tile, id.index, bearings);
            let mut columns = Columns::NONE;
            columns.insert(tile.graph.nodes[id.index as usize].column());
            self.check_later(id.tile, &columns.with_neighbours());
        }
    }

    fn write(&mut self, tile: TilePos, index: u32, bearings: Bearings) {
        if let Some(table) = self.tables.get_mut(tile.0) {
            Arc::make_mut(table)[index as usize] = bearings;
        }
    }

    /// Settles the next tile, and returns how many stances it looked at.
    pub(in crate::nav::aids) fn step(&mut self, class: ClassView) -> usize {
        let Some(at) = self.queue.pop_front() else { return 0 };
        let unchecked = self.unchecked.remove(&at).unwrap_or(Columns::ALL);
        let (Some(tile), Some(table)) = (class.tile(at), self.tables.get_mut(at.0)) else {
            return 1;
        };
        let mut sweeper = Sweeper {
            graph: &tile.graph,
            table: Arc::make_mut(table),
            unchecked,
            touched: unchecked,
            work: 1,
        };
        sweeper.settle();
        let Sweeper { touched, work, .. } = sweeper;
        DIRECTIONS.into_iter().for_each(|side| self.exchange(class, at, side, &touched));
        work
    }

    /// Gives a stance and its ghost in the next tile the lesser of their bearings.
    fn exchange(&mut self, class: ClassView, at: TilePos, side: [i32; 2], touched: &Columns) {
        let (tiles, mut changed) = ([at, at.offset(side)], [Columns::NONE; 2]);
        let [Some(own), Some(other)] = tiles.map(|tile| class.tile(tile)) else { return };
        let [xs, zs] =
            side.map(|offset| (offset * SIDE).max(0)..(offset * SIDE).min(0) + GRID as i32);
        let mut lowered = Vec::new();
        let [Some(own_table), Some(other_table)] = tiles.map(|tile| self.tables.get(tile.0)) else {
            return;
        };
        for (x, z) in zs.flat_map(|z| xs.clone().map(move |x| (x, z))) {
            let columns = [0, SIDE]
                .map(|back| ((z - side[1] * back) * GRID as i32 + x - side[0] * back) as usize);
            if !touched.contains(columns[0]) {
                continue;
            }
            for indices in own.graph.column(columns[0]).zip(other.graph.column(columns[1])) {
                let twins = [own_table[indices.0 as usize], other_table[indices.1 as usize]];
                for (which, index) in [indices.0, indices.1].into_iter().enumerate() {
                    let (mut twin, other) = (twins[which], &twins[1 - which]);
                    if lower(&mut twin.to, &other.to, 0.0) | lower(&mut twin.from, &other.from, 0.0)
                    {
                        lowered.push((tiles[which], index, twin));
                        changed[which].insert(columns[which]);
                    }
                }
            }
        }
        lowered.into_iter().for_each(|(tile, index, bearings)| self.write(tile, index, bearings));
        for (tile, changed) in
            tiles.into_iter().zip(changed).filter(|(_, changed)| *changed != Columns::NONE)
        {
            self.check_later(tile, &changed.with_neighbours());
        }
    }
}

/// Checks the moves within one tile, in sweeps that take turns in their direction.
struct Sweeper<'a> {
    graph: &'a Graph,
    table: &'a mut [Bearings],
    unchecked: Columns,
    /// The columns whose bearings may differ from those of their twins.
    touched: Columns,
    work: usize,
}

impl Sweeper<'_> {
    fn settle(&mut self) {
        for sweep in [0, 3, 1, 2].into_iter().cycle() {
            if self.unchecked == Columns::NONE {
                return;
            }
            for row in 0..GRID {
                self.sweep_row(if sweep & 1 == 0 { row } else { GRID - 1 - row }, sweep & 2 == 0);
            }
        }
    }

    fn sweep_row(&mut self, z: usize, eastward: bool) {
        let mut ahead = u64::MAX;
        while let left @ 1.. = self.unchecked.0[z] & ahead {
            let x = if eastward { left.trailing_zeros() } else { left.ilog2() };
            ahead = if eastward { u64::MAX << (x + 1) } else { (1 << x) - 1 };
            self.unchecked.0[z] &= !(1 << x);
            if !Node::is_ghost_at([x as u8, z as u8]) {
                self.graph.column(z * GRID + x as usize).for_each(|index| self.check(index));
            }
        }
    }

    fn check(&mut self, index: u32) {
        let (graph, mut own, mut lowered) = (self.graph, self.table[index as usize], false);
        self.work += 1;
        graph.moves(index).for_each(|(target, cost)| {
            let (other, cost) = (&mut self.table[target as usize], (cost >> FINE_BITS) as f32);
            lowered |= lower(&mut own.to, &other.to, cost);
            if lower(&mut other.from, &own.from, cost) {
                let node = &graph.nodes[target as usize];
                self.unchecked.0[node.z as usize] |= 1 << node.x;
                self.touched.0[node.z as usize] |= 1 << node.x;
            }
        });
        if lowered {
            let node = &graph.nodes[index as usize];
            if own.to[0].is_finite() && std::mem::take(&mut own.from[UNSEALED]) > 0.0 {
                self.unchecked.0[node.z as usize] |= 1 << node.x;
            }
            self.table[index as usize] = own;
            self.touched.0[node.z as usize] |= 1 << node.x;
            let rows = &mut self.unchecked.0[node.z as usize - 1..][..3];
            let alone = graph.column(node.column()).len() == 1;
            rows[0] |= 0b111 << (node.x - 1);
            rows[1] |= if alone { 0b101 } else { 0b111 } << (node.x - 1);
            rows[2] |= 0b111 << (node.x - 1);
        }
    }
}
