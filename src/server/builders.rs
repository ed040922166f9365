//! Block changes that nobody typed: what simulated players build, and the load of `--edits`.
//!
//! Each block is taken away again later, so the world stays as it was on average. None goes
//! into a creature, into the village, or beside a fence, where it could be a way out of a pen.

use std::collections::VecDeque;

use glam::DVec3;

use super::load::Rate;
use super::{ServerOptions, Stage};
use crate::entity::{Entity, TICKS_PER_SECOND};
use crate::mods::Content;
use crate::world::{Aabb, Block, BlockCatalog, Cell, Random, World};

/// A simulated player builds about this often, in seconds, and keeps this many blocks up.
const BUILD_INTERVAL: f64 = 4.0;
const BLOCKS_PER_PLAYER: usize = 12;
/// The load keeps up the blocks of this many seconds.
const LOAD_SECONDS: usize = 2;
const DISTANCES: (f64, f64) = (2.0, 8.0);
const TRIES_PER_BLOCK: usize = 16;

pub(super) struct Builders {
    players: Crew,
    load: Crew,
    edits_per_second: u32,
    rate: Rate,
    /// Where creatures were a moment ago, and for how many more ticks that will do.
    places: Vec<DVec3>,
    places_last: u32,
    random: Random,
}

struct Crew {
    block: Block,
    /// Where its blocks stand, oldest first, and what was there before.
    standing: VecDeque<(Cell, Block)>,
}

impl Builders {
    pub(super) fn new(content: &Content, options: &ServerOptions) -> Self {
        let crew = |code| Crew { block: content.block(code), standing: VecDeque::new() };
        Self {
            players: crew("game:planks-oak-ud"),
            load: crew("game:cobblestone-granite"),
            edits_per_second: options.edits_per_second,
            rate: Rate::default(),
            places: Vec::new(),
            places_last: 0,
            random: Random::new(options.seed ^ 0xED17),
        }
    }

    pub(super) fn build(&mut self, stage: &mut Stage) {
        let players = stage.entities.players().len();
        for player in 0..players {
            if self.random.chance(1.0 / (BUILD_INTERVAL * f64::from(TICKS_PER_SECOND))) {
                let place = [stage.entities.players()[player]];
                self.players.edit(&place, players * BLOCKS_PER_PLAYER, stage, &mut self.random);
            }
        }
        let due = self.rate.due(self.edits_per_second.into());
        self.places_last = self.places_last.saturating_sub(1);
        if due > 0 && self.places_last == 0 {
            self.places = stage.entities.active_creatures().map(Entity::position).collect();
            self.places_last = TICKS_PER_SECOND / 2;
        }
        let limit = LOAD_SECONDS * self.edits_per_second as usize;
        for _ in 0..due {
            self.load.edit(&self.places, limit, stage, &mut self.random);
        }
    }
}

impl Crew {
    /// Makes one change: a new block near one of `places`, or else the removal of its oldest.
    fn edit(&mut self, places: &[DVec3], limit: usize, stage: &mut Stage, random: &mut Random) {
        let tries = if self.standing.len() < limit { TRIES_PER_BLOCK } else { 0 };
        let site = (0..tries).find_map(|_| {
            let [x, z] = random.offset(DISTANCES.0, DISTANCES.1);
            let near = Cell::containing((*random.pick(places)? + DVec3::new(x, 0.0, z)).into());
            let cell = near
                .offset(0, -2, 0)
                .through(near.offset(0, 2, 0))
                .find(|cell| is_site(&stage.world, *cell))?;
            (!stage.entities.is_occupied(&Aabb::CUBE.moved(cell.corner()))).then_some(cell)
        });
        if let Some(cell) = site {
            self.standing.extend(stage.world.block(cell).map(|old| (cell, old.clone())));
            stage.fill(cell, cell, &self.block);
        } else if let Some((cell, old)) = self.standing.pop_front()
            && stage.world.block(cell) == Some(&self.block)
        {
            stage.fill(cell, cell, &old);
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
