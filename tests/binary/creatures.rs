//! Creatures in the running server, through its console.

use std::fs;

use crate::running::{Running, eventually};

/// A server with a stone yard at y = 200, from 10 to 30 on x and z, cut in two by a fence. The
/// `dummy` has no AI, and keeps out of regions of the layer `ward`.
fn yard() -> Running {
    let folder = tempfile::tempdir().unwrap();
    let entities = folder.path().join("Mods/yard/assets/yard/entities");
    fs::create_dir_all(&entities).unwrap();
    let info = "{type: 'content', name: 'Yard', version: '1.0.0'}";
    fs::write(folder.path().join("Mods/yard/modinfo.json"), info).unwrap();
    let dummy = "{code: 'dummy', attributes: {pathfinding: {exclude: ['ward']}}}";
    fs::write(entities.join("dummy.json"), dummy).unwrap();
    let mut server = Running::start_in(folder, "", "--bots 0 --spawn wolf=0");
    server.command("/fill rock-granite 10,199,10 30,199,30", "441");
    server.command("/fill woodenfence-oak-ew-free 10,200,20 30,200,20", "21");
    server.command("/entity spawn dummy 15,200,17", "Spawned 1");
    // It comes to rest only in the tick after.
    eventually(|| server.command("/entity why 1", "task none").contains("standing").then_some(()));
    server
}

#[test]
fn why_names_the_obstacle_and_a_link_gets_a_creature_past_it() {
    let mut server = yard();
    server.command("/entity why 1", "standing; its type has no task that walks");
    server.command("/entity why 7", "there is no entity 7");
    server.command("/entity goto 1 15,200,23", "Entity 1 has no path");
    server.command("/entity why 1", "it found no path to 15,200,23: the fence at 15,200,20");

    server.command("/link add stile 15,200,19 15,200,21 kind=jump", "stile");
    server.command("/entity goto 1 15,200,23", "Entity 1 has arrived");

    server.command("/region add moat 10,200,25 30,200,25 layers=ward", "moat");
    server.command("/entity goto 1 15,200,28", "Entity 1 has no path");
    server.command("/entity why 1", "moat");
}

#[test]
fn why_recalls_a_failed_order_after_the_creature_has_moved_on() {
    let mut server = yard();
    server.command("/entity spawn hare 15,200,15", "Spawned 2");
    server.command("/entity goto 2 15,200,23", "Entity 2 has no path");
    let recalled = "s ago it was sent to 15,200,23 and found no path: the fence at 15,200,20";
    let told = eventually(|| {
        let reply = server.command("/entity why 2", "game:hare");
        reply.contains("was sent to").then_some(reply)
    });
    assert!(told.contains(recalled), "{told}");

    server.command("/entity goto 1 15,200,23", "Entity 1 has no path");
    assert!(!server.command("/entity why 1", "the fence").contains("was sent to"));
    server.command("/setblock air 15,200,20", "is now");
    server.command("/entity why 1", "a new search finds one now, of 6 moves");
}

#[test]
fn a_link_that_ends_in_the_floor_is_pointed_out() {
    let mut server = yard();
    let buried = "its end 15,199,21 is inside game:rock-granite, so nobody takes it";
    server.command("/link add stile 15,200,19 15,199,21", buried);
    server.command("/link list", buried);
    assert!(!server.command("/link add stile 15,200,19 15,200,21", "Set the").contains("inside"));
}
