//! The map's slots and its builder, compiled once more against loom's types.

#![allow(dead_code, clippy::duplicate_mod)]

mod build;
#[path = "../../map.rs"]
mod map;

use std::sync::{Arc, LazyLock};

use build::NavBuilder;
use loom::sync::Notify;
use map::NavMap;
use threads::{AsyncServerSystem, ModelThread, Waker, explore, spawn};

use crate::nav::{Edit, edit, iteration, overlay, rules};
use crate::threads::tests::modelled as threads;
use crate::world::{Cell, World};

static NO_BLOCKS: LazyLock<World> =
    LazyLock::new(|| World::empty(Cell::default(), Cell::default()));

/// A builder that tells of each of its ticks, so that the sync need not spin.
struct Telling(NavBuilder, Arc<Notify>);

impl AsyncServerSystem for Telling {
    fn on_separate_thread_tick(&mut self) {
        self.0.on_separate_thread_tick();
        self.1.notify();
    }

    fn off_thread_interval(&self) -> std::time::Duration {
        self.0.off_thread_interval()
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.0.on_thread_start(waker);
    }
}

fn edit_and_sync(map: &mut NavMap) -> Edit {
    let edit = map.block_changed(Cell::default());
    map.sync(&*NO_BLOCKS);
    edit
}

#[test]
fn a_pinned_slot_is_not_built_over() {
    explore(3, || {
        let mut map = NavMap::default();
        let (mut builder, reader) = (map.builder(), map.reader());
        let search = spawn(move || {
            let pinned = reader.pin();
            let active = reader.pin().id();
            assert!((0..=1).contains(&(active - pinned.id())), "a pinned slot was swapped");
        });
        for _ in 0..4 {
            edit_and_sync(&mut map);
            builder.on_separate_thread_tick();
        }
        search.join().unwrap();

        // With the pin gone, the build that it held up is done.
        for _ in 0..3 {
            map.sync(&*NO_BLOCKS);
            builder.on_separate_thread_tick();
        }
        assert!(map.pin().holds(map.latest_edit()));
    });
}

#[test]
fn an_order_wakes_the_builder_and_an_edit_during_a_build_is_in_the_next() {
    explore(3, || {
        let (mut map, ticked) = (NavMap::default(), Arc::new(Notify::new()));
        let builder = ModelThread::start(Telling(map.builder(), ticked.clone()));
        let edits = [edit_and_sync(&mut map), edit_and_sync(&mut map)];
        while !map.pin().holds(edits[1]) {
            ticked.wait();
            map.sync(&*NO_BLOCKS);
            assert_eq!(
                edits.map(|edit| map.pin().holds(edit)),
                [1, 2].map(|id| map.pin().id() >= id)
            );
        }
        builder.stop();
    });
}

#[test]
fn turning_async_off_takes_over_the_build_that_is_under_way() {
    explore(4, || {
        let mut map = NavMap::default();
        let builder = ModelThread::start(map.builder());
        edit_and_sync(&mut map);
        map.set_use_async_iterations(false);
        let edit = edit_and_sync(&mut map);
        assert!(map.pin().holds(edit), "the edit is not visible in its own sync");
        builder.stop();

        // No build that the builder finished late may replace the newer one.
        map.sync(&*NO_BLOCKS);
        assert!(map.pin().id() == 2 && map.pin().holds(edit));
    });
}
