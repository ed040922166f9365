//! Decides when a class's aids are worth building, keeping and renewing, and does that work in
//! slices.
//!
//! Searches earn credit, in nodes expanded, and repairs spend it. Each threshold is a multiple
//! of the class's size, as the cost of a build is.

use std::collections::BTreeSet;

use super::TileAids;
use super::landmarks::{Draft, Tables, choice};
use crate::nav::columns::Columns;
use crate::nav::tile::Graph;
use crate::nav::{ClassView, TilePos};

/// A map gives aids to no more nodes than this unasked: about 300 MB.
pub(in crate::nav) const MAX_NODES: usize = 3_000_000;
const CREDIT_TO_BUILD: i64 = 32;
const CREDIT_TO_RENEW: i64 = 256;
/// A node's jumps take as long to find as its bearings take to check this many times.
const JUMPS_WORK: usize = 4;
const MAX_HUBS: u32 = 4;

#[derive(Default)]
pub(in crate::nav) struct Upkeep {
    stage: Stage,
    landmarks: Draft,
    /// The tiles that lack their own aids.
    bare_tiles: BTreeSet<TilePos>,
    credit: i64,
    /// The size of the class when the landmarks were chosen, and whether it has changed since.
    chosen_for: usize,
    worn: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Off,
    /// Measuring from this many hubs.
    Surveying(u32),
    Building,
    Built,
}

impl Upkeep {
    pub(in crate::nav) fn is_on(&self) -> bool {
        self.stage != Stage::Off
    }

    pub(in crate::nav) fn has_work(&self) -> bool {
        self.is_on() && self.landmarks().is_none() || !self.bare_tiles.is_empty()
    }

    /// `None` unless they give a true bound.
    pub(in crate::nav) fn landmarks(&self) -> Option<&Tables> {
        (self.stage == Stage::Built && self.landmarks.is_settled())
            .then_some(&self.landmarks.tables)
    }

    /// `size` is the class's count of nodes, and `fits` whether there is memory for them.
    pub(in crate::nav) fn review(&mut self, class: ClassView, size: usize, fits: bool) {
        let (asked, effort) = class.ticket.take_demand();
        self.credit =
            self.credit.saturating_add_unsigned(effort).min(CREDIT_TO_RENEW * size as i64);
        let credit = self.credit / size.max(1) as i64;
        let needs_renewing = size > 2 * self.chosen_for || self.worn && credit >= CREDIT_TO_RENEW;
        match self.stage {
            Stage::Off if size > 0 && (asked || fits && credit >= CREDIT_TO_BUILD) => {
                self.start(class, size)
            }
            Stage::Off => {}
            _ if !asked && (!fits || credit < -CREDIT_TO_BUILD) => *self = Self::default(),
            Stage::Built if needs_renewing => self.start(class, size),
            _ => {}
        }
    }

    fn start(&mut self, class: ClassView, size: usize) {
        let bare_tiles = class.tiles_in_order().into_iter().collect();
        *self =
            Self { stage: Stage::Surveying(0), bare_tiles, chosen_for: size, ..Self::default() };
        self.landmarks.restart(class);
    }

    /// Follows a tile that is new, gone, or rebuilt in some columns. Call
    /// [`follow_links`](Self::follow_links) once all are done.
    pub(in crate::nav) fn retile(
        &mut self,
        class: ClassView,
        at: TilePos,
        old: Option<(&Graph, Columns)>,
    ) {
        if self.is_on() {
            self.landmarks.retile(class, at, old);
            self.bare_tiles.insert(at);
            self.worn = true;
        }
    }

    /// Allows for the links that end in these tiles.
    pub(in crate::nav) fn follow_links(
        &mut self,
        class: ClassView,
        tiles: impl Iterator<Item = TilePos>,
    ) {
        if self.is_on() {
            tiles.for_each(|tile| self.landmarks.seed_link_ends(class, tile));
        }
    }

    /// Works until nothing is left, or it has looked at about `budget` stances. A repair of the
    /// landmarks comes first, because no search can use any of them until it is done.
    pub(in crate::nav) fn work(&mut self, class: ClassView, mut budget: usize) {
        while self.has_work() && budget > 0 {
            let is_repairing = self.stage == Stage::Built && !self.landmarks.is_settled();
            let work = match (!is_repairing).then(|| self.bare_tiles.pop_first()).flatten() {
                Some(at) => class.tile(at).map_or(1, |tile| {
                    JUMPS_WORK * tile.aids.get_or_init(|| TileAids::of(tile).into()).jumps.len()
                }),
                None => self.landmarks.step(class),
            };
            budget = budget.saturating_sub(work);
            match self.stage {
                Stage::Built => self.credit -= work as i64,
                _ if !self.landmarks.is_settled() || !self.bare_tiles.is_empty() => {}
                Stage::Surveying(hubs) => self.place_next(class, hubs),
                Stage::Off | Stage::Building => self.stage = Stage::Built,
            }
        }
    }

    fn place_next(&mut self, class: ClassView, hubs: u32) {
        let samples = choice::samples(class, &self.landmarks);
        if hubs < MAX_HUBS && choice::add_hub(class, &mut self.landmarks, &samples) {
            self.stage = Stage::Surveying(hubs + 1);
        } else {
            self.landmarks.restart(class);
            choice::add_landmarks(class, &mut self.landmarks, samples);
            self.stage = Stage::Building;
        }
    }
}
