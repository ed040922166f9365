//! Decides what is worth caching: a tile or a body's landmarks are built once searches have cost
//! more than building would. So the cache never costs much more than the searches do.

use rustc_hash::FxHashMap;

use crate::nav::demand::WorkReport;
use crate::nav::graph::TilePos;
use crate::nav::rules::{Body, BodyClass};

/// Twice the work for a tile of one floor. A tile saves only a part of each search.
const FIRST_TILE_PRICE: u64 = 32_000;
/// Enough for the largest tile, of the oddest shapes.
const MAX_TILE_PRICE: u64 = FIRST_TILE_PRICE << 10;
/// As the first, for the tiles and the landmarks of each loaded chunk.
const LANDMARK_PRICE_PER_CHUNK: u64 = 24_000;
/// An account holds no more than this many prices, so that use long ago pays for few rebuilds.
const MAX_SAVED_PRICES: u64 = 2;
/// Beyond this many, the half that was used longest ago is forgotten.
const MAX_TILE_ACCOUNTS: usize = 1 << 16;
const MAX_BODY_ACCOUNTS: usize = 1024;

#[derive(Default)]
pub(super) struct Credits {
    /// The bodies of a class pool their work, since they mostly share a tile.
    tiles: FxHashMap<(BodyClass, TilePos), TileAccount>,
    /// The work of each body's searches that landmarks could have shortened.
    bodies: FxHashMap<BodyClass, Vec<(Body, u64)>>,
    body_count: usize,
    /// Counts the reports, as a clock for evictions.
    reports: u64,
}

struct TileAccount {
    credit: u64,
    price: u64,
    last_used: u64,
    /// Its tile was built from its credit, not on request.
    is_bought: bool,
}

impl Credits {
    fn account(&mut self, class: BodyClass, at: TilePos) -> &mut TileAccount {
        if self.tiles.len() >= MAX_TILE_ACCOUNTS {
            let mut times: Vec<_> = self.tiles.values().map(|account| account.last_used).collect();
            let median = *times.select_nth_unstable(MAX_TILE_ACCOUNTS / 2).1;
            self.tiles.retain(|_, account| account.last_used > median);
        }
        let new =
            TileAccount { credit: 0, price: FIRST_TILE_PRICE, last_used: 0, is_bought: false };
        self.tiles.entry((class, at)).or_insert(new)
    }

    pub(super) fn earn_for_tile(&mut self, report: &WorkReport) {
        self.reports += 1;
        let now = self.reports;
        let account = self.account(report.body.class(), report.tile);
        account.credit = (account.credit + report.work).min(MAX_SAVED_PRICES * account.price);
        account.last_used = now;
    }

    /// Pays for a tile if there is enough credit, and returns the work that its build may take.
    pub(super) fn buy_tile(&mut self, class: BodyClass, at: TilePos) -> Option<u64> {
        let account = self.tiles.get_mut(&(class, at))?;
        account.credit = account.credit.checked_sub(account.price)?;
        account.is_bought = true;
        Some(account.price)
    }

    /// For a tile whose build took more than was paid for it.
    pub(super) fn raise_price(&mut self, class: BodyClass, at: TilePos) {
        let account = self.account(class, at);
        account.price = account.price.saturating_mul(4).min(MAX_TILE_PRICE);
    }

    /// For a tile that an edit has dropped. If searches had hardly used it, the next one there has
    /// to be earned for longer, so that little is built where edits keep coming.
    pub(super) fn note_outdated(&mut self, class: BodyClass, at: TilePos) {
        let was_wasted =
            |account: &TileAccount| account.is_bought && account.credit < account.price / 8;
        if self.tiles.get(&(class, at)).is_some_and(was_wasted) {
            self.raise_price(class, at);
        }
    }

    /// Greater for a tile that a search has used more recently.
    pub(super) fn last_used(&self, class: BodyClass, at: TilePos) -> u64 {
        self.tiles.get(&(class, at)).map_or(0, |account| account.last_used)
    }

    /// Counts a search's work toward its body's landmarks. Tells whether that paid for them.
    pub(super) fn earn_for_landmarks(&mut self, report: &WorkReport, chunks: usize) -> bool {
        if self.body_count >= MAX_BODY_ACCOUNTS {
            (self.bodies, self.body_count) = Default::default();
        }
        let bodies = self.bodies.entry(report.body.class()).or_default();
        let index = bodies.iter().position(|(body, _)| *body == report.body).unwrap_or_else(|| {
            self.body_count += 1;
            bodies.push((report.body, 0));
            bodies.len() - 1
        });
        let (credit, price) = (&mut bodies[index].1, landmark_price(chunks));
        *credit += report.work;
        let is_paid = *credit >= price;
        if is_paid {
            *credit = 0;
        }
        is_paid
    }
}

/// The work of searches that pays for landmarks over so many loaded chunks.
pub(crate) fn landmark_price(chunks: usize) -> u64 {
    LANDMARK_PRICE_PER_CHUNK * chunks as u64
}
