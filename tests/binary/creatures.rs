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

#[test]
fn the_doctor_names_a_creature_that_cannot_get_home_until_it_has() {
    let goat = "{code: 'goat', hitboxSize: {x: 0.6, y: 0.9}, server: {behaviors: [{code: 'taskai', aitasks: [
        {code: 'wander', wanderChance: 1, executionChance: 1, maxDistanceToSpawn: 1.5, movespeed: 0.1}]}]}}";
    let mut server = crate::mods::server_with("", &[("assets/farm/entities/goat.json", goat)]);
    server.command("/stratum set FailureCooldownAfterFailures 0", "Set ");
    server.command("/fill rock-chalk 10,200,10 20,200,12", "Filled");
    // Its home is on a ledge, from which it can only drop.
    server.command("/fill rock-chalk 10,201,10 12,202,12", "Filled");
    server.command("/entity spawn goat 11,203,11", "Spawned 1");
    server.command("/entity goto 1 19,201,11", "Sent 1");

    let diagnose = |server: &mut Running| {
        server.command("/stratum doctor", "The tick is ");
        server.expect("")
    };
    let finding =
        eventually(|| Some(diagnose(&mut server)).filter(|line| line.contains("Entity 1")));
    assert!(finding.contains("times in a row to reach its home at 11,203,11: "), "{finding}");
    assert!(finding.contains(" at 12,"), "{finding}");

    server.command("/fill rock-chalk 13,201,10 13,201,12", "Filled");
    eventually(|| (diagnose(&mut server) == "Nothing is wrong.").then_some(()));
}

#[test]
fn a_bird_is_sent_through_the_air_and_a_gazelle_over_a_ditch() {
    let mut server = yard();
    server.command("/entity spawn bird 15,205,15", "Spawned 2");
    server.command("/entity goto 2 15,210,25", "Entity 2 has arrived at 15,210,25");
    server.command("/fill rock-granite 20,220,20 22,222,22", "27");
    server.command("/setblock air 21,221,21", "is now");
    server.command("/entity goto 2 21,221,21", "Entity 2 has no path");
    server.command("/entity why 2", "no path to 21,221,21");

    server.command("/fill air 20,199,10 22,199,19", "30");
    server.command("/entity goto 1 25,200,15", "Entity 1 has no path");
    server.command("/entity spawn gazelle 17,200,12\n/entity goto 3 25,200,12", "Spawned 3");
    server.expect("Entity 3 has arrived");
}
