//! Lowers distances until no move is cheaper than their difference, a tile at a time. The first
//! build and the repair after an edit are the same work.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::distances::{FARTHEST, LandmarkDistances, OUTSIDE, UNSEALED, greatest, least};
use crate::nav::accel::BodyTiles;
use crate::nav::graph::{ColumnSet, GRID, Graph, GraphNode, NodeId, TILE_SIZE, TilePos};
use crate::nav::rules::{DIRECTIONS, FINE_BITS};
use crate::util::Grid;

/// A step gives up its tile for later after checking this many stances.
const MAX_CHECKS: u64 = 20_000;

/// For each tile, the distances of its nodes, ghosts included.
pub(in crate::nav) type LandmarkTables = Grid<Arc<[LandmarkDistances]>>;

#[derive(Default)]
pub(super) struct LandmarkBuilder {
    pub(super) tables: LandmarkTables,
    /// In all the tables.
    pub(super) nodes: usize,
    /// The columns whose moves have to be checked, and their tiles in the order of work.
    unchecked: FxHashMap<TilePos, ColumnSet>,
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

impl LandmarkBuilder {
    pub(super) fn is_settled(&self) -> bool {
        self.queue.is_empty()
    }

    fn check_later(&mut self, tile: TilePos, columns: &ColumnSet) {
        let unchecked = self.unchecked.entry(tile).or_insert_with(|| {
            self.queue.push_back(tile);
            ColumnSet::NONE
        });
        unchecked.add(columns);
    }

    pub(super) fn bytes(&self) -> usize {
        self.nodes * size_of::<LandmarkDistances>()
    }

    /// The tiles that have a table, in order.
    pub(super) fn places(&self) -> Vec<TilePos> {
        let mut places: Vec<_> = self.tables.iter().map(|(at, _)| TilePos(at)).collect();
        places.sort_unstable();
        places
    }

    /// Forgets all distances.
    pub(super) fn restart(&mut self, tiles: BodyTiles) {
        let places = std::mem::take(self).places();
        places.into_iter().for_each(|at| self.retile(tiles, at, None));
    }

    /// Follows a tile that is new, gone, or rebuilt in some columns. Stances that are still
    /// there keep their distances.
    pub(super) fn retile(
        &mut self,
        tiles: BodyTiles,
        at: TilePos,
        old: Option<(&Graph, ColumnSet)>,
    ) {
        self.nodes -= self.tables.get(at.0).map_or(0, |table| table.len());
        let Some(graph) = tiles.get(at).map(|tile| &tile.graph) else {
            return self.tables.set(at.0, None);
        };
        self.nodes += graph.nodes.len();
        let old = old.zip(self.tables.get(at.0));
        let table = graph.nodes.iter().zip(&graph.feet).map(|(node, &feet)| {
            let kept = old.and_then(|((graph, _), table)| {
                let index = graph.column(node.column()).find(|&i| graph.has_feet_at(i, feet))?;
                Some(table[index as usize])
            });
            kept.unwrap_or(LandmarkDistances::UNKNOWN)
        });
        let (table, stale) = (table.collect(), old.map(|((_, stale), _)| stale.with_neighbours()));
        self.tables.set(at.0, Some(table));
        self.check_later(at, &stale.unwrap_or(ColumnSet::ALL));
        self.seed_frontier(tiles, at);
    }

    fn seed_frontier(&mut self, tiles: BodyTiles, at: TilePos) {
        let nodes = tiles.get(at).map_or(&[][..], |tile| &tile.graph.nodes);
        for (index, _) in (0..).zip(nodes).filter(|(_, node)| node.is_frontier()) {
            self.seed_outside(tiles, NodeId { tile: at, index });
        }
    }

    /// Marks a stance as one that a path may reach by other ways than the tiles' moves.
    pub(super) fn seed_outside(&mut self, tiles: BodyTiles, node: NodeId) {
        self.seed(tiles, node, |distances| &mut distances.from[OUTSIDE]);
    }

    /// Makes a stance a source of one lane.
    pub(super) fn seed(
        &mut self,
        tiles: BodyTiles,
        id: NodeId,
        lane: impl Fn(&mut LandmarkDistances) -> &mut f32,
    ) {
        let (Some(tile), Some(table)) = (tiles.get(id.tile), self.tables.get(id.tile.0)) else {
            return;
        };
        let mut distances = table[id.index as usize];
        if std::mem::take(lane(&mut distances)) > 0.0 {
            self.write(id.tile, id.index, distances);
            let mut columns = ColumnSet::NONE;
            columns.insert(tile.graph.nodes[id.index as usize].column());
            self.check_later(id.tile, &columns.with_neighbours());
        }
    }

    fn write(&mut self, tile: TilePos, index: u32, distances: LandmarkDistances) {
        if let Some(table) = self.tables.get_mut(tile.0) {
            Arc::make_mut(table)[index as usize] = distances;
        }
    }

    /// Works on the next tile, and returns how many stances it checked.
    pub(super) fn step(&mut self, tiles: BodyTiles) -> u64 {
        let Some(at) = self.queue.pop_front() else { return 0 };
        let unchecked = self.unchecked.remove(&at).unwrap_or(ColumnSet::ALL);
        let (Some(tile), Some(table)) = (tiles.get(at), self.tables.get_mut(at.0)) else {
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
        let Sweeper { unchecked, touched, work, .. } = sweeper;
        if unchecked != ColumnSet::NONE {
            self.check_later(at, &unchecked);
        }
        DIRECTIONS.into_iter().for_each(|side| self.exchange(tiles, at, side, &touched));
        work
    }

    /// Gives a stance and its ghost in the next tile the lesser of their distances.
    fn exchange(&mut self, tiles: BodyTiles, at: TilePos, side: [i32; 2], touched: &ColumnSet) {
        let (places, mut changed) = ([at, at.offset(side)], [ColumnSet::NONE; 2]);
        let [Some(own), Some(other)] = places.map(|tile| tiles.get(tile)) else { return };
        let [xs, zs] = side
            .map(|offset| (offset * TILE_SIZE).max(0)..(offset * TILE_SIZE).min(0) + GRID as i32);
        let mut lowered = Vec::new();
        let [Some(own_table), Some(other_table)] = places.map(|tile| self.tables.get(tile.0))
        else {
            return;
        };
        for (x, z) in zs.flat_map(|z| xs.clone().map(move |x| (x, z))) {
            let columns = [0, TILE_SIZE]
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
                        lowered.push((places[which], index, twin));
                        changed[which].insert(columns[which]);
                    }
                }
            }
        }
        lowered.into_iter().for_each(|(tile, index, distances)| self.write(tile, index, distances));
        for (tile, changed) in
            places.into_iter().zip(changed).filter(|(_, changed)| *changed != ColumnSet::NONE)
        {
            self.check_later(tile, &changed.with_neighbours());
        }
    }
}

/// Checks the moves within one tile, in sweeps that take turns in their direction.
struct Sweeper<'a> {
    graph: &'a Graph,
    table: &'a mut [LandmarkDistances],
    unchecked: ColumnSet,
    /// The columns whose distances may differ from those of their twins.
    touched: ColumnSet,
    work: u64,
}

impl Sweeper<'_> {
    fn settle(&mut self) {
        for sweep in [0, 3, 1, 2].into_iter().cycle() {
            if self.unchecked == ColumnSet::NONE || self.work > MAX_CHECKS {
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
            if !GraphNode::is_ghost_at([x as u8, z as u8]) {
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
