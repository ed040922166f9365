//! Random block changes: what simulated players build, and the load of `--edits`.
//!
//! Each block is taken away again later, so the world stays as it was on average. None goes
//! into a creature, into the village, or beside a fence, where it could be a way out of a pen.

use std::collections::VecDeque;

use glam::DVec3;

use super::rate::Rate;
use crate::entity::{Entity, TICKS_PER_SECOND};
use crate::mods::Content;
use crate::server::{Level, ServerOptions};
use crate::util::Random;
use crate::world::{Aabb, Block, BlockCatalog, Cell, World};

/// A simulated player builds about this often, in seconds, and keeps this many blocks up.
const BUILD_INTERVAL: f64 = 4.0;
const BLOCKS_PER_PLAYER: usize = 12;
/// `--edits` leaves this many seconds' worth of its blocks standing.
const LOAD_SECONDS: usize = 2;
const DISTANCES: (f64, f64) = (2.0, 8.0);
const TRIES_PER_BLOCK: usize = 16;

pub(in crate::server) struct RandomEdits {
    players: BlockPlacer,
    load: BlockPlacer,
    edits_per_second: u32,
    rate: Rate,
    /// The active creatures' positions, which are refreshed only twice a second.
    places: Vec<DVec3>,
    /// Ticks until `places` is refreshed.
    places_age_left: u32,
    random: Random,
}

struct BlockPlacer {
    block: Block,
    /// Where its blocks stand, oldest first, and what was there before.
    standing: VecDeque<(Cell, Block)>,
}

impl RandomEdits {
    pub(in crate::server) fn new(content: &Content, options: &ServerOptions) -> Self {
        let placer = |code| BlockPlacer { block: content.block(code), standing: VecDeque::new() };
        Self {
            players: placer("game:planks-oak-ud"),
            load: placer("game:cobblestone-granite"),
            edits_per_second: options.edits_per_second,
            rate: Rate::default(),
            places: Vec::new(),
            places_age_left: 0,
            random: Random::new(options.seed ^ 0xED17),
        }
    }

    pub(in crate::server) fn apply(&mut self, level: &mut Level) {
        let players = level.entities.players().len();
        for player in 0..players {
            if self.random.chance(1.0 / (BUILD_INTERVAL * f64::from(TICKS_PER_SECOND))) {
                let place = [level.entities.players()[player]];
                self.players.edit(&place, players * BLOCKS_PER_PLAYER, level, &mut self.random);
            }
        }
        let due = self.rate.due(self.edits_per_second.into());
        self.places_age_left = self.places_age_left.saturating_sub(1);
        if due > 0 && self.places_age_left == 0 {
            self.places = level.entities.active_creatures().map(Entity::position).collect();
            self.places_age_left = TICKS_PER_SECOND / 2;
        }
        let limit = LOAD_SECONDS * self.edits_per_second as usize;
        for _ in 0..due {
            self.load.edit(&self.places, limit, level, &mut self.random);
        }
    }
}

impl BlockPlacer {
    /// Makes one change: a new block near one of `places`, or else the removal of its oldest.
    fn edit(&mut self, places: &[DVec3], limit: usize, level: &mut Level, random: &mut Random) {
        let tries = if self.standing.len() < limit { TRIES_PER_BLOCK } else { 0 };
        let site = (0..tries).find_map(|_| {
            let [x, z] = random.offset(DISTANCES.0, DISTANCES.1);
            let near = Cell::containing((*random.pick(places)? + DVec3::new(x, 0.0, z)).into());
            let cell = near
                .offset(0, -2, 0)
                .through(near.offset(0, 2, 0))
                .find(|cell| is_site(&level.world, *cell))?;
            (!level.entities.is_occupied(&Aabb::CUBE.moved(cell.corner()))).then_some(cell)
        });
        if let Some(cell) = site {
            self.standing.extend(level.world.block(cell).map(|old| (cell, old.clone())));
            level.fill(cell, cell, &self.block);
        } else if let Some((cell, old)) = self.standing.pop_front()
            && level.world.block(cell) == Some(&self.block)
        {
            level.fill(cell, cell, &old);
        }
    }
}

/// Whether a cell is free, dry and on the ground, with no fence or door beside it.
fn is_site(world: &World, cell: Cell) -> bool {
    let shape = |cell| world.block(cell).map(Block::shape);
    let is_free = |cell| shape(cell).is_some_and(|shape| shape.is_open_air());
    let encloses =
        |cell| shape(cell).is_some_and(|shape| !shape.steppable || shape.opens_to.is_some());
    is_free(cell)
        && shape(cell.offset(0, -1, 0)).is_some_and(|below| below.is_solid())
        && !world.village.as_ref().is_some_and(|village| village.grounds.contains(cell))
        && !cell.offset(-1, -1, -1).through(cell.offset(1, 1, 1)).any(encloses)
}
