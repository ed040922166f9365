//! The invariants of the map: an iteration is the world as of its edit, it never changes while
//! it is pinned, and its slot is not built over meanwhile.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use super::Tally;
use super::rig::Rig;
use super::step::Step;
use crate::nav::tests::contents::Contents;
use crate::nav::{Edit, Iteration};
use crate::server::Level;
use crate::world::{BlockSource, Cell, ChunkPos, ChunkState, Section};

#[derive(Default)]
pub(super) struct IterationChecks {
    active: u64,
    skipped_syncs: u64,
    unloads: u64,
    /// The live world's sections as of each edit that an iteration may yet come for.
    worlds: BTreeMap<Edit, BTreeMap<Cell, Section>>,
    /// By the number of the task that is being searched.
    pins: BTreeMap<u64, Pin>,
}

struct Pin {
    contents: Contents,
    /// A sync with `use_async_iterations` off may have left the slot to the search.
    may_be_replaced: bool,
}

fn sections(
    source: &dyn BlockSource,
    chunks: impl Iterator<Item = ChunkPos>,
) -> BTreeMap<Cell, Section> {
    let origins = chunks.flat_map(|ChunkPos { x, z }| {
        let ChunkState::Loaded(heights) = source.chunk(x << 4, z << 4) else { unreachable!() };
        heights.step_by(16).map(move |y| Cell::new(x << 4, y, z << 4))
    });
    origins.map(|origin| (origin, source.section(origin))).collect()
}

impl IterationChecks {
    pub(super) fn check(&mut self, step: &Step, rig: &Rig, tally: &mut Tally) {
        let Level { map, world, entities, .. } = &rig.server.simulation.level;
        let (active, is_tick) = (map.pin(), matches!(step, Step::Tick { .. }));
        if is_tick || self.worlds.is_empty() {
            let live = sections(&entities.with_doors_closed(world), world.blocks().loaded_chunks());
            self.worlds.insert(map.latest_edit(), live);
        }
        let before = replace(&mut self.active, active.id());
        assert!(active.id() >= before, "the iteration id fell from {before} to {}", active.id());
        if active.id() > before && before > 0 {
            self.check_blocks(&active);
        }
        let built_at_once = is_tick && !map.use_async_iterations();
        assert!(
            !built_at_once || active.holds(map.latest_edit()),
            "with async iterations off, an edit is not visible in its own tick"
        );

        let mut pins = take(&mut self.pins);
        for (task, pinned) in rig.workers.iter().filter_map(|worker| worker.stepped.search()) {
            let contents = pinned.contents(&task.request().body);
            let earlier = pins.remove(&task.number());
            assert!(
                earlier.as_ref().is_none_or(|pin| pin.contents == contents),
                "iteration {} changed while it was pinned",
                pinned.id()
            );
            let may_be_replaced = built_at_once || earlier.is_some_and(|pin| pin.may_be_replaced);
            assert!(
                may_be_replaced || active.id() <= pinned.id() + 1,
                "the slot of iteration {} was swapped while it was pinned",
                pinned.id()
            );
            self.pins.insert(task.number(), Pin { contents, may_be_replaced });
        }

        let (skipped, unloads) = (map.skipped_syncs(), rig.server.simulation.world_stats().unloads);
        tally.add("swaps", active.id() - before);
        tally.add("skipped syncs", skipped - replace(&mut self.skipped_syncs, skipped));
        tally.add("chunks unloaded", unloads - replace(&mut self.unloads, unloads));
    }

    fn check_blocks(&mut self, iteration: &Iteration) {
        self.worlds = self.worlds.split_off(&iteration.latest_edit());
        let live = &self.worlds[&iteration.latest_edit()];
        for (origin, section) in sections(&iteration.world(), iteration.blocks().loaded_chunks()) {
            let live = live.get(&origin).expect("an iteration holds no land that was unloaded");
            live.differing_columns(&section, |x, z| {
                panic!(
                    "iteration {} is not the world at {}",
                    iteration.id(),
                    origin.offset(x, 0, z)
                )
            });
        }
    }
}
