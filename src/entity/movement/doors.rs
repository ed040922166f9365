//! Opens the doors that walkers ask for, and closes them again once nobody is in the way.

use crate::world::{Aabb, Block, BlockSource, Cell, ChunkState, Section, World};

/// A door stays open for at least this long, so that the opener can step into the doorway.
const OPEN_TICKS: u32 = 10;

#[derive(Default)]
pub(crate) struct DoorTracker {
    /// The doors to open in this tick, each by any one of its cells.
    pub(super) to_open: Vec<Cell>,
    open: Vec<OpenDoor>,
}

struct OpenDoor {
    /// Its cells, with their closed blocks.
    parts: Vec<(Cell, Block)>,
    ticks: u32,
}

impl OpenDoor {
    fn closed_boxes(&self) -> impl Iterator<Item = Aabb> {
        self.parts.iter().flat_map(|(cell, block)| {
            block.shape().boxes.iter().map(|part| part.moved(cell.corner()))
        })
    }
}

/// A view of the world in which the doors that creatures have opened are closed.
pub(crate) struct DoorsClosed<'a> {
    pub(crate) doors: &'a DoorTracker,
    pub(crate) world: &'a World,
}

impl BlockSource for DoorsClosed<'_> {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        self.world.chunk(x, z)
    }

    fn section(&self, origin: Cell) -> Section {
        let mut section = self.world.section(origin);
        for (cell, closed) in self.doors.open.iter().flat_map(|door| &door.parts) {
            if cell.section_origin() == origin
                && Some(section.get(*cell)) == closed.shape().opens_to.as_ref()
            {
                section.set(*cell, closed);
            }
        }
        section
    }
}

impl DoorTracker {
    /// A cell of a door that is open only for the moment, and that could reach into
    /// a space or bear a body in it.
    pub(super) fn held_open_in(&self, space: &Aabb) -> Option<Cell> {
        let space = space.between(space.bottom() - 1.0, space.top());
        let mut parts = self.open.iter().flat_map(|door| &door.parts);
        let reaches = |(cell, closed): &&(Cell, Block)| {
            let mut boxes = closed.shape().boxes.iter().chain([&Aabb::CUBE]);
            boxes.any(|part| part.moved(cell.corner()).overlaps(&space))
        };
        parts.find(reaches).map(|(cell, _)| *cell)
    }

    /// Appends the cells that it changes to `changed`.
    pub(crate) fn swing(
        &mut self,
        world: &mut World,
        is_occupied: impl Fn(&Aabb) -> bool,
        changed: &mut Vec<(Cell, Block)>,
    ) {
        self.open.retain_mut(|door| {
            door.ticks = door.ticks.saturating_add(1);
            if door.ticks < OPEN_TICKS || door.closed_boxes().any(|part| is_occupied(&part)) {
                return true;
            }
            // A part that someone has replaced meanwhile stays as it is.
            for (cell, closed) in &door.parts {
                if world.block(*cell) == closed.shape().opens_to.as_ref()
                    && world.set_block(*cell, closed)
                {
                    changed.extend(closed.shape().opens_to.clone().map(|opened| (*cell, opened)));
                }
            }
            false
        });

        for cell in self.to_open.drain(..) {
            let closed_part = |rise| {
                let cell = cell.offset(0, rise, 0);
                world
                    .block(cell)
                    .filter(|block| block.shape().opens_to.is_some())
                    .map(|block| (cell, block.clone()))
            };
            let below = (1..).map_while(|drop| closed_part(-drop));
            let parts: Vec<_> = (0..).map_while(closed_part).chain(below).collect();
            for (cell, closed) in &parts {
                world.set_block(*cell, closed.shape().opens_to.as_ref().unwrap_or(closed));
                changed.push((*cell, closed.clone()));
            }
            self.open.push(OpenDoor { parts, ticks: 0 });
        }
    }
}
