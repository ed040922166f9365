//! The load of `--travel`: bots that fly away from home, low over the land, so that it has to
//! load ahead of them and unload behind. A bot waits where the land is not yet navigable.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use crate::entity::TICKS_PER_SECOND;
use crate::server::{Level, ServerOptions};
use crate::world::{Cell, ChunkGroup, Column, EntityId};

/// The turn from one bot's heading to the next. It spreads any number of bots evenly.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
const MAX_SPEED: f64 = 1000.0;

pub(in crate::server) struct Travel {
    /// In blocks a tick.
    stride: f64,
    headings: BTreeMap<EntityId, DVec2>,
    departures: u32,
    mean_distance: f64,
}

impl Travel {
    pub(in crate::server) fn new(options: &ServerOptions) -> Self {
        let stride = options.travel_speed.clamp(0.0, MAX_SPEED) / f64::from(TICKS_PER_SECOND);
        Self { stride, headings: BTreeMap::new(), departures: 0, mean_distance: 0.0 }
    }

    pub(in crate::server) fn mean_distance(&self) -> f64 {
        self.mean_distance
    }

    pub(in crate::server) fn fly(&mut self, level: &mut Level) {
        if !self.stride.is_normal() {
            return;
        }
        self.headings.retain(|id, _| level.entities.get(*id).is_some());
        let players = level.entities.iter().filter(|entity| entity.kind.is_player);
        let bots: Vec<_> = players.map(|bot| (bot.id, bot.position())).collect();
        for &(id, position) in &bots {
            let heading = self.headings.entry(id).or_insert_with(|| {
                self.departures += 1;
                DVec2::from_angle(f64::from(self.departures - 1) * GOLDEN_ANGLE)
            });
            let ahead = position + DVec3::new(heading.x, 0.0, heading.y) * self.stride;
            let column = Cell::containing(ahead.into());
            if level.area().contains(column) && !level.tracker.is_navigable(ChunkGroup::of(column))
            {
                level.load_cells([column]).ok();
            } else if let Some(top) = top(level, column) {
                level.entities.carry(id, ahead.with_y(top.into()));
                self.mean_distance += self.stride / bots.len() as f64;
            } else {
                *heading = heading.rotate(DVec2::from_angle(GOLDEN_ANGLE));
            }
        }
    }
}

/// The y above all that a column holds. `None` beyond the world's edge.
fn top(level: &Level, Cell { x, z, .. }: Cell) -> Option<i32> {
    let Column::Loaded(chunk) = level.world.blocks().column(x, z) else { return None };
    let mut top = chunk.bottom;
    chunk.runs(x, z, chunk.heights(), |block, heights| {
        if !block.shape().is_open_air() {
            top = heights.end;
        }
    });
    level.world.block(Cell::new(x, chunk.bottom, z)).map(|_| top)
}
