//! One immutable snapshot of the navigation map, and what it is to one body.

use std::sync::Arc;

use super::accel::{BodyTiles, LandmarkDistances, LandmarkTables, Tile, TileCache};
use super::demand::{SearchDemand, WorkReport};
use super::edit::Edit;
use super::graph::{NodeId, TilePos};
use super::overlay::{Layers, Overlays};
use super::rules::{Body, MoveFinder, Stance};
use crate::util::Grid;
use crate::world::{Block, Blocks, Cell, ChunkPos, EPSILON, round_down};

/// The blocks, links, regions and cached tiles, as of one moment. It reads nothing that
/// can change, so a search that holds it is safe from every later edit.
#[derive(Debug, Default)]
pub struct Iteration {
    pub(super) id: u64,
    pub(crate) identity: IterationIdentity,
    pub(super) edit: Edit,
    pub(crate) blocks: Blocks,
    /// For each loaded chunk, the id of the iteration that last changed it.
    pub(super) chunk_versions: Grid<u64>,
    pub(crate) overlays: Arc<Overlays>,
    pub(super) tiles: TileCache,
    pub(super) landmarks: Vec<(Body, LandmarkTables)>,
    pub(super) cache_bytes: usize,
    pub(super) demand: Arc<SearchDemand>,
}

/// Tells an iteration from every other. Its id does not, since each map counts its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct IterationIdentity(Arc<()>);

impl PartialEq for IterationIdentity {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// An iteration as one body's search sees it.
#[derive(Clone, Copy)]
pub(crate) struct BodyView<'a> {
    pub(crate) iteration: &'a Iteration,
    pub(crate) body: &'a Body,
    pub(crate) overlays: &'a Overlays,
    pub(crate) tiles: BodyTiles<'a>,
    landmarks: Option<&'a LandmarkTables>,
}

impl Iteration {
    /// Rises with every swap. 0 is the empty iteration before the first.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Whether this edit is in it.
    pub fn holds(&self, edit: Edit) -> bool {
        self.edit >= edit
    }

    /// Whether it answers this body's requests. Every iteration does, for every body, except the
    /// empty one that a map has until its first build.
    pub fn serves(&self, _body: &Body) -> bool {
        self.id > 0
    }

    /// Whether this body has landmarks that are up to date; see
    /// [`NavMap::accelerate`](super::NavMap::accelerate).
    #[doc(hidden)] // For the benchmarks.
    pub fn is_accelerated(&self, body: &Body) -> bool {
        self.view(body).has_landmarks()
    }

    /// The memory that its tiles and landmarks take, most of which it shares with the iterations
    /// before and after it.
    #[doc(hidden)] // For the benchmarks.
    pub fn bytes(&self) -> usize {
        self.cache_bytes
    }

    pub(crate) fn cached_tiles(&self) -> usize {
        self.tiles.count
    }

    /// Whether a chunk is loaded, and is as it was in the iteration with this id.
    pub(crate) fn is_unchanged_since(&self, id: u64, chunk: ChunkPos) -> bool {
        let version = self.chunk_versions.get([chunk.x, chunk.z]);
        id <= self.id && version.is_some_and(|version| *version <= id)
    }

    /// Whether the straight line between two waypoints is open, and enters no excluded region.
    pub(crate) fn is_line_open(
        &self,
        finder: &mut MoveFinder,
        layers: &Layers,
        from: [f64; 3],
        to: [f64; 3],
    ) -> bool {
        finder.is_line_open(from, to, |finder, stance| {
            let at = stance.position(finder.body);
            self.overlays.barrier(finder.body, layers, from, at).is_none()
        })
    }

    /// A copy that shares all of its data, and that can be held for long without pinning a slot.
    pub(crate) fn unpinned(&self) -> Self {
        Self {
            identity: self.identity.clone(),
            blocks: self.blocks.clone(),
            chunk_versions: self.chunk_versions.clone(),
            overlays: self.overlays.clone(),
            tiles: self.tiles.clone(),
            landmarks: self.landmarks.clone(),
            demand: self.demand.clone(),
            ..*self
        }
    }

    /// A copy with some cells emptied and nothing cached, to try a change on.
    pub(crate) fn with_air_in(&self, cells: impl Iterator<Item = Cell>) -> Self {
        let mut blocks = self.blocks.clone();
        for cell in cells.filter(|cell| self.blocks.get(*cell).is_some()) {
            blocks.set(cell, Block::air());
        }
        Self {
            id: self.id,
            edit: self.edit,
            blocks,
            overlays: self.overlays.clone(),
            ..Self::default()
        }
    }

    pub(crate) fn view<'a>(&'a self, body: &'a Body) -> BodyView<'a> {
        let landmarks = self.landmarks.iter().find(|(own, _)| *own == body.without_preferences());
        BodyView {
            iteration: self,
            body,
            overlays: &self.overlays,
            tiles: self.tiles.of(body),
            landmarks: landmarks.map(|(_, tables)| tables),
        }
    }
}

impl<'a> BodyView<'a> {
    pub(crate) fn finder(&self) -> MoveFinder<'a> {
        MoveFinder::new(&self.iteration.blocks, self.body)
    }

    /// Appends a cell's stances if tiles hold them, which reads less than the masks do. `None` if
    /// it appends none, and otherwise whether any is on a tile's surface.
    #[inline]
    pub(crate) fn cached_stances(&self, cell: Cell, found: &mut Vec<Stance>) -> Option<bool> {
        let (first, back, mut is_on_surface) = (found.len(), self.body.cells() - 1, false);
        let is_in_cell = |feet: f64| round_down(feet + EPSILON) == cell.y;
        for z in cell.z.checked_sub(back)?..=cell.z {
            for x in cell.x.checked_sub(back)?..=cell.x {
                let (at, column) = TilePos::locate([x, z]);
                let Some(Tile { surface, graph, .. }) = self.tiles.get(at) else {
                    found.truncate(first);
                    return None;
                };
                let feet = surface.at(column).feet();
                if feet.is_finite() && is_in_cell(feet) {
                    found.push(Stance::at([x, z], feet));
                    is_on_surface = true;
                    continue;
                }
                for index in graph.nodes_in(column).map(|index| index as usize) {
                    let stance = Stance::at([x, z], graph.feet[index]);
                    if is_in_cell(stance.feet) {
                        let afloat = !self.body.swims && graph.nodes[index].is_afloat();
                        found.push(Stance { afloat, ..stance });
                    }
                }
            }
        }
        (found.len() > first).then_some(is_on_surface)
    }

    pub(crate) fn has_landmarks(&self) -> bool {
        self.landmarks.is_some()
    }

    /// The distances of a tile's nodes, if the body has landmarks.
    pub(crate) fn landmark_table(&self, at: TilePos) -> Option<&'a [LandmarkDistances]> {
        self.landmarks?.get(at.0).map(|table| &**table)
    }

    #[inline]
    pub(crate) fn landmark_distances(&self, stance: &Stance) -> Option<&'a LandmarkDistances> {
        let table = self.landmark_table(TilePos::of(stance.anchor))?;
        let NodeId { index, .. } = self.tiles.node(stance)?;
        table.get(index as usize)
    }

    /// Tells the builder how much work a search did in each tile.
    pub(crate) fn report_work(&self, has_goals: bool, tiles: impl Iterator<Item = (TilePos, u64)>) {
        let body = self.body.without_preferences();
        let report = |(tile, work)| WorkReport { body, tile, work, has_goals };
        self.iteration.demand.report(tiles.filter(|(_, work)| *work > 0).map(report));
    }
}
