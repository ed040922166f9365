//! No creature is inside a block, as plain boxes read cell by cell tell it.
//!
//! An edit, a door or a chunk may put a block on a creature, which then has until the end of the
//! next tick to get out. So has one that comes back from an unloaded chunk, or that lands from a
//! link. On a link it passes through blocks.

use std::collections::BTreeSet;

use super::Tally;
use super::rig::Rig;
use super::step::Step;
use crate::entity::Entity;
use crate::world::{Blocks, Cell, EntityId};

const TOUCH: f64 = 1e-5;

#[derive(Default)]
pub(super) struct BodyChecks {
    /// The blocks when the latest tick began, and who was there and on no link.
    blocks: Blocks,
    on_foot: BTreeSet<EntityId>,
}

/// The cells whose boxes reach into an entity. None of the kit's reaches beyond the next cell.
fn cells_in<'a>(entity: &Entity, blocks: &'a Blocks) -> impl Iterator<Item = Cell> + use<'a> {
    let ([x, y, z], body) = (entity.position().to_array(), entity.kind.body);
    let half = body.width / 2.0;
    let (min, max) = ([x - half, y, z - half], [x + half, y + body.height, z + half]);
    let near =
        Cell::containing(min).offset(-1, -1, -1).through(Cell::containing(max).offset(1, 1, 1));
    near.filter(move |cell| {
        let corner = cell.corner();
        blocks.get(*cell).into_iter().flat_map(|block| &block.shape().boxes).any(|part| {
            (0..3).all(|axis| {
                corner[axis] + part.min[axis] + TOUCH < max[axis]
                    && min[axis] + TOUCH < corner[axis] + part.max[axis]
            })
        })
    })
}

impl BodyChecks {
    pub(super) fn before(&mut self, step: &Step, rig: &Rig) {
        let level = &rig.server.simulation.level;
        if let Step::Tick { .. } = step {
            let on_foot = level.entities.iter().filter(|entity| !entity.is_on_a_link());
            self.on_foot = on_foot.map(|entity| entity.id).collect();
            self.blocks = level.world.blocks().clone();
        }
    }

    pub(super) fn check(&self, rig: &Rig, tally: &mut Tally) {
        let level = &rig.server.simulation.level;
        let blocks = level.world.blocks();
        for entity in level.entities.iter().filter(|entity| !entity.is_on_a_link()) {
            for cell in cells_in(entity, blocks) {
                assert!(
                    self.blocks.get(cell) != blocks.get(cell) || !self.on_foot.contains(&entity.id),
                    "{} {} at {} is inside the {} at {cell}",
                    entity.id,
                    entity.kind.code,
                    entity.position(),
                    blocks.get(cell).unwrap().code(),
                );
                tally.add("blocks on a creature", true);
            }
        }
        tally.add("blocks on a creature", false);
        tally.add(
            "steps with a creature on a link",
            level.entities.iter().any(Entity::is_on_a_link),
        );
    }
}
