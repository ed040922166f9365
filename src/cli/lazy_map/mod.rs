//! Answers requests on a world of any size, reading only the chunks that the searches run into.
//!
//! A search lists the unloaded chunks that could change its answer. It is repeated until there
//! are none, so the answer is the one that the whole world would give.

mod chunks;
mod demand;

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::chunks::{Chunks, Tile, corridor, tiles_around, tiles_between};
use self::demand::Demand;
use super::progress::Progress;
use super::{Failure, tell};
use crate::json::InputError;
use crate::mods::Content;
use crate::nav::{Iteration, NavMap, NavSettings};
use crate::pathfinding::{AStar, Answer, Outcome, Request};
use crate::world::store::{self, ChunkStore};
use crate::world::{Blocks, Cell, Section};

/// For the blocks that one request reads, with an allowance for each chunk's navigation.
const MAX_MB: usize = 2048;
const SECTION_BYTES: usize = 8 << 10;
const NAVIGATION_BYTES: usize = 16 << 10;
/// Read around each end, in blocks: enough for the widest body, or for a fair `closest`.
const END_MARGIN: i32 = 12;
const BEST_EFFORT_MARGIN: i32 = 64;

pub(super) struct LazyMap<'a> {
    content: &'a Content,
    chunks: Chunks,
    map: NavMap,
    astar: AStar,
    demand: Demand,
    /// Whether each has been told yet.
    damaged: BTreeMap<[i32; 2], (InputError, bool)>,
    unanswered: usize,
    /// Reading the world counts as neither.
    pub(super) building: Duration,
    pub(super) searching: Duration,
}

impl<'a> LazyMap<'a> {
    pub(super) fn open(path: &Path, content: &'a Content) -> Result<Self, InputError> {
        let store = store::open(path, content)?;
        let mut map = NavMap::new(&NavSettings { use_async_iterations: false });
        let blocks = store.whole().map_or_else(Blocks::default, |world| {
            map.area_changed(world.bounds().0, world.bounds().1);
            world.blocks().clone()
        });
        Ok(Self {
            content,
            chunks: Chunks { store, blocks, read: HashSet::new(), bytes: 0 },
            map,
            astar: AStar::default(),
            demand: Demand::default(),
            damaged: BTreeMap::new(),
            unanswered: 0,
            building: Duration::ZERO,
            searching: Duration::ZERO,
        })
    }

    pub(super) fn store(&self) -> &dyn ChunkStore {
        &*self.chunks.store
    }

    /// All that is loaded.
    pub(super) fn blocks(&self) -> &Blocks {
        &self.chunks.blocks
    }

    pub(super) fn map(&mut self) -> &mut NavMap {
        &mut self.map
    }

    /// The iteration of all that is loaded.
    pub(super) fn pin(&mut self) -> Arc<Iteration> {
        self.build();
        self.map.pin()
    }

    /// Reads the chunks between two cells.
    pub(super) fn load(&mut self, from: Cell, to: Cell) -> Result<(), Failure> {
        if self.store().whole().is_some() {
            return Ok(());
        }
        let ((min, max), (low, high)) = (from.span(to), self.store().bounds());
        let tiles = tiles_between(min.span(low).1, max.span(high).0);
        self.read(tiles, &mut Progress::new("Reading chunks", None)).map(drop)
    }

    /// Announces a batch, so that the bodies with many requests get their search aids.
    pub(super) fn expect<'r>(&mut self, requests: impl IntoIterator<Item = &'r Request>) {
        self.demand = Demand::of(requests.into_iter().map(|request| request.body));
    }

    pub(super) fn answer(&mut self, request: &Request) -> Result<Answer, Failure> {
        let is_whole = self.store().whole().is_some();
        if self.demand.next_deserves_aids(&request.body, is_whole) {
            let started = Instant::now();
            self.map.accelerate(request.body);
            self.map.force_update(&self.chunks);
            self.building += started.elapsed();
        }
        if is_whole {
            return self.search(request);
        }
        if self.chunks.bytes > MAX_MB << 19 {
            self.unload_all();
        }
        let mut progress = Progress::new("Reading chunks", None);
        let start = request.start.cell();
        let goals = request.goal.cells();
        let margin = if request.best_effort { BEST_EFFORT_MARGIN } else { END_MARGIN };
        let ends = goals.iter().chain([&start]);
        let margin = margin + request.tolerance as i32;
        let mut tiles =
            self.read(ends.flat_map(|end| tiles_around(*end, margin)), &mut progress)?;

        for round in 0.. {
            let answer = self.search(request)?;
            let is_unread = |cell: &&Cell| !self.chunks.read.contains(&[cell.x >> 5, cell.z >> 5]);
            let mut wanted: Vec<Cell> =
                answer.unloaded().iter().filter(is_unread).copied().collect();
            // A best-effort answer is worth little while the way toward the goal is unread.
            let is_rough = round == 0 && request.best_effort && answer.path.is_none();
            if wanted.is_empty() && !is_rough {
                self.report_damage(&answer);
                return Ok(answer);
            }
            let in_world = goals.iter().filter(|goal| self.blocks().section(**goal).is_some());
            let distance = |goal: &&Cell| goal.x.abs_diff(start.x).max(goal.z.abs_diff(start.z));
            let nearest = in_world.min_by_key(distance).copied();
            if round == 0
                && let Some(goal) = nearest.filter(|_| answer.outcome != Outcome::SearchLimit)
                && self.blocks().section(start).is_some()
            {
                tiles += self.read(corridor(start, goal, END_MARGIN), &mut progress)?;
                continue;
            }
            // Without a path, the search has run into every edge. The share that is read grows
            // with the area, and so does the margin, which keeps the rounds few.
            if nearest.is_some() && answer.outcome == Outcome::Unloaded {
                wanted.truncate(8 + tiles / 2);
            }
            let margin = (8 * round).min(128);
            let around = wanted.into_iter().flat_map(|corner| tiles_around(corner, margin));
            tiles += self.read(around, &mut progress)?;
        }
        unreachable!("each round reads a tile, and a world has an end")
    }

    /// An error if a damaged chunk left a request without an answer.
    pub(super) fn finish(self) -> Result<(), Failure> {
        match self.unanswered {
            0 => Ok(()),
            count => Err(Failure::Verdict(format!(
                "{count} of the requests could not be answered without the chunks named above"
            ))),
        }
    }

    fn build(&mut self) {
        let started = Instant::now();
        self.map.sync(&self.chunks);
        self.building += started.elapsed();
    }

    fn search(&mut self, request: &Request) -> Result<Answer, Failure> {
        let mut iteration = self.map.pin();
        if !iteration.serves(&request.body) || !iteration.holds(self.map.latest_edit()) {
            self.map.prepare(request.body);
            iteration = self.pin();
        }
        let started = Instant::now();
        let answer = self.astar.search(&iteration, request).map_err(io::Error::other)?;
        self.searching += started.elapsed();
        Ok(answer)
    }

    /// Returns how many of the tiles were new.
    fn read(
        &mut self,
        tiles: impl Iterator<Item = Tile>,
        progress: &mut Progress,
    ) -> Result<usize, Failure> {
        let Chunks { store, blocks, read, bytes } = &mut self.chunks;
        let before = read.len();
        for [x, z] in tiles.filter(|tile| read.insert(*tile)) {
            let quarters = (0..4).map(|i| [2 * x + i % 2, 2 * z + i / 2]);
            for at in quarters.filter(|at| store.may_hold(*at)) {
                match store.read(at, self.content) {
                    Ok(Some(chunk)) => {
                        let mixed = chunk.sections.iter().filter_map(Section::indices).count();
                        *bytes += mixed * SECTION_BYTES + NAVIGATION_BYTES;
                        blocks.load(at, chunk);
                    }
                    Ok(None) => {}
                    Err(fault) => {
                        blocks.mark_unloaded(at);
                        self.damaged.entry(at).or_insert((fault, false));
                    }
                }
                let corner = Cell::new(at[0] << 4, 0, at[1] << 4);
                self.map.area_changed(corner, corner);
                self.demand.note_reading();
                progress.step();
            }
            if *bytes > MAX_MB << 20 {
                return Err(Failure::Verdict(format!(
                    "the request needs more of the world than the limit of {MAX_MB} MB; \
                     give it a search depth, or a nearer goal"
                )));
            }
        }
        Ok(read.len() - before)
    }

    fn unload_all(&mut self) {
        for [x, z] in self.chunks.read.drain() {
            let corner = Cell::new(x << 5, 0, z << 5);
            self.map.area_changed(corner, corner.offset(31, 0, 31));
        }
        (self.chunks.blocks, self.chunks.bytes) = Default::default();
    }

    /// Only damage that a search ran into matters.
    fn report_damage(&mut self, answer: &Answer) {
        let mut is_affected = false;
        for corner in answer.unloaded() {
            if let Some((fault, told)) = self.damaged.get_mut(&Blocks::chunk_of(corner.x, corner.z))
            {
                is_affected = true;
                match (std::mem::replace(told, true), answer.outcome) {
                    (true, _) => {}
                    (false, Outcome::Unloaded) => tell("error", fault),
                    (false, _) => tell("warning", &format!("{fault}; paths go around it")),
                }
            }
        }
        self.unanswered += usize::from(is_affected && answer.outcome == Outcome::Unloaded);
    }
}
