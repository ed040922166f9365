//! Keeps the cache of tiles and landmarks: builds what searches have paid for, drops what edits
//! outdate, and evicts what was used longest ago. All building comes in slices of bounded work.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::credit::Credits;
use crate::nav::accel::{CachedTile, LandmarkTables, LandmarkUpkeep, Tile, TileCache};
use crate::nav::demand::WorkReport;
use crate::nav::graph::{ColumnSet, GraphBuilder, GraphProgress, TilePos};
use crate::nav::overlay::Overlays;
use crate::nav::rules::{Body, BodyClass, MAX_JUMP, MAX_WIDTH, MoveFinder};
use crate::world::{Area, Blocks};

/// About what the tiles and the landmarks of one chunk with one floor take.
const BYTES_PER_CHUNK: usize = 48 << 10;

#[derive(Default)]
pub(super) struct CacheBuilder {
    pub(super) tiles: TileCache,
    landmarks: Vec<LandmarkUpkeep>,
    credits: Credits,
    /// The tiles that searches have paid for, each with the work that it may take.
    earned: VecDeque<(Body, TilePos, u64)>,
    /// The tiles that `NavMap::prepare` asked for. They evict nothing.
    prepared: VecDeque<(Body, BTreeSet<TilePos>)>,
    current: Option<TileBuild>,
    budget_bytes: usize,
    /// It has something new for the next iteration.
    pub(super) has_changed: bool,
}

struct TileBuild {
    body: Body,
    at: TilePos,
    graph: GraphBuilder,
    /// The build is given up when this much more work does not finish it.
    allowance: u64,
    asked_the_rules: bool,
}

fn loaded_tiles(blocks: &Blocks) -> impl Iterator<Item = TilePos> {
    blocks.loaded_chunks().map(|chunk| TilePos::of(chunk.area().min))
}

impl CacheBuilder {
    pub(super) fn bytes(&self) -> usize {
        self.tiles.bytes + self.landmarks.iter().map(LandmarkUpkeep::bytes).sum::<usize>()
    }

    pub(super) fn landmarks(&self) -> Vec<(Body, LandmarkTables)> {
        let ready = |upkeep: &LandmarkUpkeep| Some((upkeep.body, upkeep.tables()?.clone()));
        self.landmarks.iter().filter_map(ready).collect()
    }

    pub(super) fn set_budget(&mut self, bytes: usize) {
        self.budget_bytes = bytes;
        self.evict();
    }

    pub(super) fn prepare(&mut self, body: Body, blocks: &Blocks) {
        self.prepared.retain(|(known, _)| *known != body);
        self.prepared.push_back((body, loaded_tiles(blocks).collect()));
    }

    pub(super) fn accelerate(&mut self, body: Body, blocks: &Blocks) {
        let known = self.landmarks.iter().position(|upkeep| upkeep.body == body);
        let index = known.unwrap_or_else(|| {
            self.landmarks.push(LandmarkUpkeep::new(body, loaded_tiles(blocks)));
            self.landmarks.len() - 1
        });
        self.landmarks[index].is_asked_for = true;
    }

    /// Drops the tiles that depend on some columns. Searches pay for them anew.
    pub(super) fn outdate(&mut self, area: Area, spill: i32) {
        if self.tiles.count == 0 && self.landmarks.is_empty() && self.current.is_none() {
            return;
        }
        // The widest body, its longest jump, a box that spills sideways, and the ring of ghosts.
        for at in TilePos::over(area.grown(MAX_WIDTH + MAX_JUMP + spill + 1)) {
            let affected = |class: BodyClass| ColumnSet::affected(at, area, class, spill);
            for upkeep in &mut self.landmarks {
                let body = upkeep.body;
                upkeep.relink([at]);
                if let Some(stale) = affected(body.class()) {
                    upkeep.outdate(at, self.tiles.of(&body).shared(at), stale);
                }
            }
            if let Some(build) = &mut self.current
                && build.at == at
                && affected(build.body.class()).is_some()
            {
                build.graph = GraphBuilder::new(at);
            }
            let is_outdated = |cached: &CachedTile| affected(cached.class).is_some();
            for cached in self.tiles.at(at).iter().filter(|cached| is_outdated(cached)) {
                self.credits.note_outdated(cached.class, at);
            }
            self.tiles.remove_if(at, is_outdated);
        }
    }

    pub(super) fn relink(&mut self, overlays: &Overlays) {
        let ends = || overlays.hops().iter().map(|hop| TilePos::of([hop.to.x, hop.to.z]));
        self.landmarks.iter_mut().for_each(|upkeep| upkeep.relink(ends()));
    }

    /// Takes in what searches have cost, and orders what that has paid for.
    pub(super) fn earn(&mut self, reports: &[WorkReport], blocks: &Blocks, chunks: usize) {
        for report @ WorkReport { body, tile, .. } in reports {
            self.credits.earn_for_tile(report);
            let is_missing = self.tiles.of(body).get(*tile).is_none();
            if is_missing
                && self.budget_bytes > 0
                && let Some(allowance) = self.credits.buy_tile(body.class(), *tile)
            {
                self.earned.push_back((*body, *tile, allowance));
            }
            // Landmarks' distances pass between tiles through ghosts, which far jumps skip.
            if !report.has_goals || body.jump > 0 {
                continue;
            }
            // The price and the size are those of one floor, and a sea is dozens.
            let bytes = (self.landmarks.len() + 1) * chunks * BYTES_PER_CHUNK;
            let fits = bytes <= self.budget_bytes && !body.roams_under_water();
            match self.landmarks.iter_mut().find(|upkeep| upkeep.body == *body) {
                Some(upkeep) => upkeep.credit += report.work as i64,
                None if fits && self.credits.earn_for_landmarks(report, chunks) => {
                    self.landmarks.push(LandmarkUpkeep::new(*body, loaded_tiles(blocks)));
                }
                None => {}
            }
        }
        for upkeep in &mut self.landmarks {
            let body = upkeep.body;
            upkeep.review(self.tiles.of(&body));
        }
        self.landmarks.retain(LandmarkUpkeep::is_worth_keeping);
    }

    pub(super) fn has_work(&self) -> bool {
        self.current.is_some()
            || !self.earned.is_empty()
            || !self.prepared.is_empty()
            || self.landmarks.iter().any(|upkeep| upkeep.tables().is_none())
    }

    /// Builds until nothing is left, or it has done about `budget` work.
    pub(super) fn work(&mut self, blocks: &Blocks, overlays: &Overlays, mut budget: u64) {
        while budget > 0 && self.has_work() {
            let unready = self.landmarks.iter().position(|upkeep| upkeep.tables().is_none());
            let work = if let Some(build) = self.current.take() {
                self.advance(build, blocks, budget)
            } else if let Some((body, at, allowance)) = self.earned.pop_front() {
                self.begin(body, at, allowance, blocks);
                1
            } else if let Some(index) = unready {
                self.tend_landmarks(index, blocks, overlays)
            } else {
                self.begin_prepared(blocks);
                1
            };
            budget = budget.saturating_sub(work);
            self.evict();
        }
    }

    /// Begins a tile, and tells whether there was any need to.
    fn begin(&mut self, body: Body, at: TilePos, allowance: u64, blocks: &Blocks) -> bool {
        let is_needed = self.tiles.of(&body).get(at).is_none() && at.is_loaded(blocks);
        if is_needed {
            let graph = GraphBuilder::new(at);
            self.current = Some(TileBuild { body, at, graph, allowance, asked_the_rules: false });
        }
        is_needed
    }

    fn begin_prepared(&mut self, blocks: &Blocks) {
        let has_room = self.bytes() < self.low_water_mark();
        let next = self.prepared.front_mut().filter(|_| has_room);
        match next.and_then(|(body, places)| Some((*body, places.pop_first()?))) {
            Some((body, at)) => _ = self.begin(body, at, u64::MAX, blocks),
            None => _ = self.prepared.pop_front(),
        }
    }

    fn advance(&mut self, mut build: TileBuild, blocks: &Blocks, budget: u64) -> u64 {
        let (body, at, class) = (build.body, build.at, build.body.class());
        let mut finder = MoveFinder::new(blocks, &body);
        let progress = build.graph.advance(&mut finder, budget.min(build.allowance));
        build.asked_the_rules |= finder.asked_the_rules;
        build.allowance = build.allowance.saturating_sub(finder.work);
        let finishing_work = Tile::WORK_PER_NODE * build.graph.size() as u64;
        let mut work = finder.work;
        match progress {
            GraphProgress::Finished(graph) => {
                let only_for = build.asked_the_rules.then(|| Arc::new(body));
                let tile = Arc::new(Tile::new(graph));
                self.tiles.insert(at, CachedTile { tile, class, only_for });
                self.has_changed = true;
                work += finishing_work;
            }
            GraphProgress::Unfinished if build.allowance > 0 => self.current = Some(build),
            GraphProgress::Unfinished => self.credits.raise_price(class, at),
            GraphProgress::TooLarge => {
                self.credits.raise_price(class, at);
                self.landmarks.retain(|upkeep| upkeep.body != body);
            }
        }
        let upkeep = self.landmarks.iter_mut().find(|upkeep| upkeep.body == body);
        upkeep.into_iter().for_each(|upkeep| upkeep.spend(work));
        work
    }

    fn tend_landmarks(&mut self, index: usize, blocks: &Blocks, overlays: &Overlays) -> u64 {
        let (body, missing) = (self.landmarks[index].body, self.landmarks[index].first_missing());
        if missing.is_some_and(|at| self.begin(body, at, u64::MAX, blocks)) {
            return 1;
        }
        let (upkeep, tiles) = (&mut self.landmarks[index], self.tiles.of(&body));
        let work = match missing {
            Some(at) => {
                upkeep.receive(tiles, at);
                tiles.get(at).map_or(1, |tile| 1 + tile.graph.nodes.len() as u64 / 2)
            }
            None => upkeep.step(tiles, overlays, &mut MoveFinder::new(blocks, &body)),
        };
        upkeep.spend(work);
        upkeep.review(tiles);
        self.has_changed |= upkeep.tables().is_some();
        work
    }

    /// An eviction looks at every tile, so it makes room for many more.
    fn low_water_mark(&self) -> usize {
        self.budget_bytes / 8 * 7
    }

    /// Landmarks go last, with the tiles that they need, and the newest of them first.
    fn evict(&mut self) {
        while self.bytes() > self.budget_bytes {
            self.has_changed = true;
            self.evict_tiles();
            if self.bytes() > self.budget_bytes
                && self.landmarks.pop().is_some_and(|upkeep| upkeep.is_asked_for)
            {
                let megabytes = self.budget_bytes >> 20;
                log::warn!("A body's landmarks do not fit the navigation cache of {megabytes} MB");
            }
        }
    }

    fn evict_tiles(&mut self) {
        let is_needed = |cached: &CachedTile| {
            self.landmarks.iter().any(|upkeep| cached.serves(&upkeep.body, upkeep.body.class()))
        };
        let spare = self.tiles.iter().filter(|(_, cached)| !is_needed(cached));
        let mut spare: Vec<_> = spare.map(|(at, cached)| (at, cached.clone())).collect();
        spare.sort_by_cached_key(|(at, cached)| (self.credits.last_used(cached.class, *at), *at));
        for (at, oldest) in spare {
            if self.bytes() <= self.low_water_mark() {
                break;
            }
            self.tiles.remove_if(at, |cached| Arc::ptr_eq(&cached.tile, &oldest.tile));
        }
    }
}
