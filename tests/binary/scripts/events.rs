//! The time, timers, entities' events and their data.

use super::LEDGE;
use crate::mods::server_with;
use crate::running::Running;

const POST: (&str, &str) = (
    "assets/farm/entities/post.json",
    "{code: 'post', server: {behaviors: [{code: 'health', maxhealth: 10}]}}",
);

#[track_caller]
fn expect_all(server: &mut Running, lines: &[&str]) {
    for line in lines {
        server.expect_at_any_time(line);
    }
}

#[test]
fn a_script_knows_the_hour_the_day_and_the_light() {
    let script = "print('now', math.floor(host.hour()), host.day(), host.seconds_per_hour)
        print('light', host.light(), host.light(at(10, 10)), host.light({x = 10, y = 199, z = 10}),
            host.light(at(-500, 0)))";
    let mut server = server_with(&format!("{LEDGE}\n{script}"), &[]);
    expect_all(&mut server, &["now 6 1 120", "light 22 22 0 nil"]);
}

#[test]
fn timers_fire_in_order_until_they_are_cancelled() {
    let script = "
        local fired, beat = {}, nil
        host.after(0.2, function() table.insert(fired, 'late') end)
        local early = host.after(0, function() table.insert(fired, 'early') end)
        print('cancelled', host.cancel(host.after(0, function() error('never') end)))
        local beats = 0
        beat = host.every(0.01, function()
            beats += 1
            if beats == 3 then
                host.cancel(beat)
                host.after(0.3, function() print(table.concat(fired, ','), beats, host.cancel(early)) end)
            end
        end)
        print(pcall(host.after, 0 / 0, print))
        print(pcall(host.every, -1, print))";
    let refusal = "a timer's seconds must be from 0 to 1000000000, not";
    let lines = ["cancelled true", "early,late 3 false", &format!("{refusal} NaN"), "not -1"];
    expect_all(&mut server_with(script, &[]), &lines);
}

#[test]
fn timers_have_a_limit() {
    let script = "local count = 0
        host.on('tick', function()
            for _ = 1, 1024 do count += 1 if count > 65536 then print('set', count - 1) end host.after(1e6, print) end
        end)";
    let lines = ["set 65536", "more timers than the limit of 65536"];
    expect_all(&mut server_with(script, &[]), &lines);
}

#[test]
fn damage_death_and_despawn_say_why_and_hand_over_the_data() {
    let script = "
        host.on('damage', function(it, damage)
            print('damage', host.get_entity_data(it.id, 'name'), damage.cause, damage.attacker,
                if damage.cause == 'fall' then damage.health else `{damage.amount} {damage.health}`)
        end)
        host.on('death', function(it) print('death', it.data.name) end)
        host.on('despawn', function(it, reason) print('despawn', it.code, it.data.name, reason) end)
        local function named(name, place)
            local id = host.spawn('post', place)
            host.set_entity_data(id, 'name', name)
            return id
        end
        host.set_health(named('cut', at(10, 10)), 7)
        named('fallen', at(30, 30))
        host.remove(named('gone', at(12, 10)))
        named('bitten', at(19, 11))
        host.spawn('biter', at(20, 11))
        host.spawn('mayfly', at(14, 12))";
    let biter =
        "{code: 'biter', server: {behaviors: [{code: 'taskai', aitasks: [{code: 'meleeattack',
        entityCodes: ['post'], damage: 2, executionChance: 1, mincooldown: 1e6, maxcooldown: 1e6,
        initialMinCoolDown: 0, initialMaxCoolDown: 0}]}]}}";
    let mayfly = "{code: 'mayfly', server: {behaviors: [{code: 'despawn', minSeconds: 0.1}]}}";
    let files = [
        POST,
        ("assets/farm/entities/biter.json", biter),
        ("assets/farm/entities/mayfly.json", mayfly),
    ];
    let lines = [
        "damage cut script nil 3 7",
        "despawn farm:post gone removed",
        "damage bitten attack 5 2 8",
        "despawn farm:mayfly nil expired",
        "damage nil fall nil 0",
        "death fallen",
    ];
    expect_all(&mut server_with(&format!("{LEDGE}{script}"), &files), &lines);
}

#[test]
fn each_ordered_walk_ends_once_with_its_reason() {
    let script = "
        local post, ends = host.spawn('post', at(10, 11)), {}
        host.walk(post, at(11, 11))
        host.walk(post, at(13, 11))
        local goat = host.spawn('goat', at(20, 11))
        host.task('graze', {
            start = function() host.walk(goat, at(17, 11), 0.1) return true end,
            step = function() return false end,
        })
        host.on('walk_end', function(it, reason, walk)
            if it.id == goat then return print('goat', reason, walk.to.x) end
            table.insert(ends, `{reason} {walk.to.x} {walk.ordered}`)
            if reason == 'arrived' then host.walk(post, at(19, 11)) end
            if reason == 'unreachable' then print(table.concat(ends, ', ')) end
        end)";
    let files = [POST, super::GOAT[0], super::GOAT[1]];
    let lines =
        ["farm: replaced 11 true, arrived 13 true, unreachable 19 true", "goat interrupted 17"];
    expect_all(&mut server_with(&format!("{LEDGE}{script}"), &files), &lines);
}

#[test]
fn an_entitys_data_is_each_mods_own_and_has_a_limit() {
    let script = "
        local id = host.spawn('post', at(10, 11))
        host.set_entity_data(id, 'a', {list = {1, 2.5}})
        host.set_entity_data(id, 'b', string.rep('x', 5000))
        print(pcall(host.set_entity_data, id, 'c', string.rep('x', 5000)))
        host.set_entity_data(id, 'b', nil)
        print('room', host.set_entity_data(id, 'c', string.rep('x', 5000)), host.set_entity_data(99, 'a', 1))
        host.after(0, function() print('kept', host.get_entity_data(id, 'a').list[2], host.get_entity_data(id, 'b')) end)";
    let other = "local host = require('@host')
        print('sees', host.get_entity_data(1, 'a'), host.set_entity_data(1, 'a', 'other'))";
    let files = [
        POST,
        ("../zoo/modinfo.json", "{type: 'code', name: 'Zoo', version: '1.0.0'}"),
        ("../zoo/scripts/main.luau", other),
    ];
    let lines = [
        "the entity's data would pass the limit of 8 KB",
        "room true false",
        "zoo: sees nil true",
        "kept 2.5 nil",
    ];
    expect_all(&mut server_with(&format!("{LEDGE}{script}"), &files), &lines);
}
