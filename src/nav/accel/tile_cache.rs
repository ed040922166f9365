//! The tiles that have been built, by place, and the bodies that each serves.

use std::sync::Arc;

use smallvec::SmallVec;

use super::tile::Tile;
use crate::nav::graph::{NodeId, TilePos};
use crate::nav::rules::{Body, BodyClass, Stance};
use crate::util::Grid;

/// A clone is a snapshot, which shares the tiles.
#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct TileCache {
    places: Grid<SmallVec<[CachedTile; 1]>>,
    pub(in crate::nav) count: usize,
    pub(in crate::nav) bytes: usize,
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct CachedTile {
    pub(in crate::nav) tile: Arc<Tile>,
    pub(in crate::nav) class: BodyClass,
    /// The one body that it holds for, if the land has odd shapes. Otherwise the whole class
    /// shares it.
    pub(in crate::nav) only_for: Option<Arc<Body>>,
}

/// The tiles that serve one body.
#[derive(Clone, Copy)]
pub(crate) struct BodyTiles<'a> {
    cache: &'a TileCache,
    body: &'a Body,
    class: BodyClass,
}

impl CachedTile {
    #[inline]
    pub(in crate::nav) fn serves(&self, body: &Body, class: BodyClass) -> bool {
        let is_the_body = |own: &Body| *own == body.without_preferences();
        self.class == class && self.only_for.as_deref().is_none_or(is_the_body)
    }
}

impl TileCache {
    pub(in crate::nav) fn of<'a>(&'a self, body: &'a Body) -> BodyTiles<'a> {
        BodyTiles { cache: self, body, class: body.class() }
    }

    pub(in crate::nav) fn at(&self, at: TilePos) -> &[CachedTile] {
        self.places.get(at.0).map_or(&[], |tiles| tiles)
    }

    /// In no particular order.
    pub(in crate::nav) fn iter(&self) -> impl Iterator<Item = (TilePos, &CachedTile)> {
        let places = self.places.iter();
        places.flat_map(|(at, tiles)| tiles.iter().map(move |cached| (TilePos(at), cached)))
    }

    pub(in crate::nav) fn insert(&mut self, at: TilePos, cached: CachedTile) {
        self.count += 1;
        self.bytes += cached.tile.bytes();
        let tiles = self.at(at).iter().cloned().chain([cached]).collect();
        self.places.set(at.0, Some(tiles));
    }

    pub(in crate::nav) fn remove_if(&mut self, at: TilePos, goes: impl Fn(&CachedTile) -> bool) {
        let (gone, kept): (SmallVec<[_; 1]>, SmallVec<[_; 1]>) =
            self.at(at).iter().cloned().partition(goes);
        if !gone.is_empty() {
            self.count -= gone.len();
            self.bytes -= gone.iter().map(|cached| cached.tile.bytes()).sum::<usize>();
            self.places.set(at.0, Some(kept).filter(|kept| !kept.is_empty()));
        }
    }
}

impl<'a> BodyTiles<'a> {
    #[inline]
    pub(crate) fn get(&self, at: TilePos) -> Option<&'a Tile> {
        self.shared(at).map(|tile| &**tile)
    }

    #[inline]
    pub(in crate::nav) fn shared(&self, at: TilePos) -> Option<&'a Arc<Tile>> {
        let cached = self.cache.at(at).iter().find(|cached| cached.serves(self.body, self.class));
        cached.map(|cached| &cached.tile)
    }

    /// The node of a stance, if its tile is built.
    #[inline]
    pub(crate) fn node(&self, stance: &Stance) -> Option<NodeId> {
        let (tile, column) = TilePos::locate(stance.anchor);
        Some(NodeId { tile, index: self.get(tile)?.graph.node_at(column, stance.feet)? })
    }
}
