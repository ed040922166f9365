//! What scripts keep with an entity.

use std::fs;

use super::{NOBODY, NOTES, Site, fixture, inspect, stop};
use crate::running::{RunToEnd, eventually, program};

#[test]
fn it_stays_with_a_dormant_creature_through_a_restart() {
    let script = "
        local far = {x = 3000, y = 200, z = 3000}
        host.command('visit', '', function() host.set_block(far, 'rock-chalk') return 'Visiting' end)
        host.command('place', '', function()
            local id, reason = host.spawn('yak', {x = far.x, y = far.y + 1, z = far.z})
            return `Placed {if id then host.set_entity_data(id, 'name', 'Bess') else reason}`
        end)
        host.on('unload', function(yak)
            if yak.data.name then print('unloaded', yak.data.name, host.get_entity_data(yak.id, 'name')) end
        end)
        host.on('load', function(yak) print('loaded', host.get_entity_data(yak.id, 'name')) end)";
    let site = Site::with_farm(script);
    let config = site.path("near.json");
    fs::write(&config, "{World: {LoadDistanceBlocks: 32, UnloadAfterSeconds: 1}}").unwrap();
    let flags = format!("--size 4096 --bots 1 --spawn wolf=0 --config {}", config.display());
    let mut server = site.start(&flags);
    server.command("/visit", "Visiting");
    eventually(|| server.command("/place", "Placed").contains("true").then_some(()));
    // Changed land stays until it has been saved.
    server.command("/save", "World saved");
    server.expect_at_any_time("unloaded Bess nil");
    stop(server);

    // This server saves without ever loading the creature.
    stop(site.start(&flags));
    site.start(&flags).command("/visit", "farm: loaded Bess");
}

#[test]
fn a_version_1_save_is_salvaged_into_the_current_format() {
    let site = Site::with_farm(NOTES);
    fs::write(site.path("old.stratum"), fixture(1)).unwrap();
    let mut salvage = program();
    salvage.current_dir(&site.0).args(["world", "salvage", "old.stratum", "world.stratum"]);
    assert!(salvage.run_to_end().status.success());
    let mut server = site.start(NOBODY);
    inspect(&mut server);
    server.command("/who", "It is nobody");
}
