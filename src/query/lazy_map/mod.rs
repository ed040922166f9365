//! Answers requests on a world of any size, reading only the chunks that the searches run into.

mod chunks;
mod forecast;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::chunks::LoadedChunks;
use self::forecast::BatchForecast;
use super::loading::{Land, LandLoading};
use crate::formats::open_store;
use crate::input::InputError;
use crate::mods::Content;
use crate::nav::{Iteration, NavMap, NavSettings};
use crate::pathfinding::{AStar, Answer, Outcome, Request};
use crate::util::ProgressMeter;
use crate::world::store::ChunkStore;
use crate::world::{Area, Blocks, Cell, ChunkGroup, ChunkPos, Section};

/// For the blocks that one request reads, with an allowance for each chunk's navigation.
const MAX_MB: usize = 2048;
const SECTION_BYTES: usize = 8 << 10;
const NAVIGATION_BYTES: usize = 16 << 10;
const CACHE_MB: u32 = 1024;
/// The map gets a turn to build its cache after searches have expanded this many nodes.
const NODES_PER_SYNC: u32 = 4096;

/// Why a request has no answer at all.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct QueryError(String);

pub(crate) struct LazyMap<'a> {
    content: &'a Content,
    chunks: LoadedChunks,
    map: NavMap,
    astar: AStar,
    forecast: BatchForecast,
    /// The nodes expanded since the map last had a turn to build its cache.
    expanded_since_sync: u32,
    /// The chunks that could not be read: why, and whether that has been noted for the user.
    damaged: BTreeMap<ChunkPos, (InputError, bool)>,
    /// A severity and a message for each damaged chunk that a search has run into.
    pub(crate) damage_notices: Vec<(&'static str, String)>,
    /// How many requests a damaged chunk has left without an answer.
    unanswered: usize,
    /// The time spent on building navigation, and on searches. Neither includes reading the world.
    pub(crate) building: Duration,
    pub(crate) searching: Duration,
}

impl<'a> LazyMap<'a> {
    pub(crate) fn open(path: &Path, content: &'a Content) -> Result<Self, InputError> {
        let store = open_store(path, content)?;
        let mut map = NavMap::new(&NavSettings { use_async_iterations: false, cache_mb: CACHE_MB });
        let blocks = store.whole().map_or_else(Blocks::default, |world| {
            map.area_changed(world.bounds().0, world.bounds().1);
            world.blocks().clone()
        });
        Ok(Self {
            content,
            chunks: LoadedChunks { store, blocks, read: HashSet::new(), bytes: 0 },
            map,
            astar: AStar::default(),
            forecast: BatchForecast::default(),
            expanded_since_sync: 0,
            damaged: BTreeMap::new(),
            damage_notices: Vec::new(),
            unanswered: 0,
            building: Duration::ZERO,
            searching: Duration::ZERO,
        })
    }

    pub(crate) fn store(&self) -> &dyn ChunkStore {
        &*self.chunks.store
    }

    /// All that is loaded.
    pub(crate) fn blocks(&self) -> &Blocks {
        &self.chunks.blocks
    }

    pub(crate) fn map(&mut self) -> &mut NavMap {
        &mut self.map
    }

    /// The iteration of all that is loaded.
    pub(crate) fn pin(&mut self) -> Arc<Iteration> {
        self.build();
        self.map.pin()
    }

    /// Reads the chunks between two cells.
    pub(crate) fn load_area(&mut self, from: Cell, to: Cell) -> Result<(), QueryError> {
        if self.store().whole().is_some() {
            return Ok(());
        }
        let (min, max) = from.span(to);
        let (low, high) = self.store().bounds();
        let area = Area::between(min, max).within(Area::between(low, high));
        self.read(area.into_iter().flat_map(ChunkGroup::over)).map_err(QueryError)
    }

    /// Announces a batch, so that the bodies with much to search get their landmarks early. In a
    /// world that is read as needed, each new chunk would outdate them.
    pub(crate) fn expect<'r>(&mut self, requests: impl IntoIterator<Item = &'r Request>) {
        if self.store().whole().is_some() {
            let bodies = requests.into_iter().map(|request| request.body);
            self.forecast = BatchForecast::new(bodies, self.blocks().loaded_chunks().count());
        }
    }

    pub(crate) fn answer(&mut self, request: &Request) -> Result<Answer, QueryError> {
        // Half the limit is left for this request.
        if self.chunks.bytes > (MAX_MB << 20) / 2 {
            self.unload_all();
        }
        let mut loading = LandLoading::begin(request, self);
        let mut answer = self.search(request)?;
        while loading.retry(request, &answer, self) {
            answer = self.search(request)?;
        }
        if let Some(cause) = loading.refusal() {
            return Err(QueryError(cause.into()));
        }
        self.report_damage(&answer);
        if self.forecast.note_answer(&request.body, answer.expanded) {
            let started = Instant::now();
            self.map.accelerate(request.body);
            self.map.force_update(&self.chunks);
            self.building += started.elapsed();
        }
        Ok(answer)
    }

    /// An error if a damaged chunk left a request without an answer.
    pub(crate) fn finish(self) -> Result<(), QueryError> {
        match self.unanswered {
            0 => Ok(()),
            count => Err(QueryError(format!(
                "{count} of the requests could not be answered without the chunks named above"
            ))),
        }
    }

    fn build(&mut self) {
        let started = Instant::now();
        self.map.sync(&self.chunks);
        self.building += started.elapsed();
    }

    fn search(&mut self, request: &Request) -> Result<Answer, QueryError> {
        let mut iteration = self.map.pin();
        let is_current = iteration.serves(&request.body) && iteration.holds(self.map.latest_edit());
        if !is_current || self.expanded_since_sync >= NODES_PER_SYNC {
            self.expanded_since_sync = 0;
            iteration = self.pin();
        }
        let started = Instant::now();
        let answer = self.astar.search(&iteration, request);
        let answer = answer.map_err(|error| QueryError(error.to_string()))?;
        self.searching += started.elapsed();
        self.expanded_since_sync = self.expanded_since_sync.saturating_add(answer.expanded);
        Ok(answer)
    }

    /// Reads those of the groups that have not been read.
    fn read(&mut self, groups: impl Iterator<Item = ChunkGroup>) -> Result<(), String> {
        let mut progress = ProgressMeter::new("Reading chunks", None);
        for group in groups {
            if self.chunks.read.contains(&group) {
                continue;
            } else if self.chunks.bytes > MAX_MB << 20 {
                return Err(format!(
                    "the request needs more of the world than the limit of {MAX_MB} MB; \
                     give it a search depth, or a nearer goal"
                ));
            }
            self.chunks.read.insert(group);
            for at in group.chunks() {
                if self.store().may_hold(at) {
                    self.read_chunk(at);
                    progress.step();
                }
            }
        }
        Ok(())
    }

    fn read_chunk(&mut self, at: ChunkPos) {
        let LoadedChunks { store, blocks, bytes, .. } = &mut self.chunks;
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
        self.map.area_changed(at.corner(0), at.corner(0));
    }

    fn unload_all(&mut self) {
        for group in self.chunks.read.drain() {
            let (min, max) = group.corners();
            self.map.area_changed(min, max);
        }
        self.chunks.blocks = Blocks::default();
        self.chunks.bytes = 0;
    }

    /// Notes the damaged chunks that a search ran into. Others are no concern of the user's.
    fn report_damage(&mut self, answer: &Answer) {
        let mut is_affected = false;
        for corner in answer.unloaded() {
            if let Some((fault, told)) = self.damaged.get_mut(&ChunkPos::of(*corner)) {
                is_affected = true;
                match (std::mem::replace(told, true), answer.outcome) {
                    (true, _) => {}
                    (false, Outcome::Unloaded) => {
                        self.damage_notices.push(("error", fault.to_string()))
                    }
                    (false, _) => self
                        .damage_notices
                        .push(("warning", format!("{fault}; paths go around it"))),
                }
            }
        }
        self.unanswered += usize::from(is_affected && answer.outcome == Outcome::Unloaded);
    }
}

impl Land for LazyMap<'_> {
    fn is_complete(&self) -> bool {
        self.store().whole().is_some()
    }

    fn blocks(&self) -> &Blocks {
        &self.chunks.blocks
    }

    fn load(&mut self, groups: &[ChunkGroup]) -> Result<(), String> {
        self.read(groups.iter().copied())
    }
}
