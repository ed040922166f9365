//! Searches on cached and half-cached land against searches with no cache, on scenes that are large
//! and open enough for shortcuts and landmarks to matter.

use super::search::{WithHole, walk};
use super::*;
use crate::nav::tests::{cold_map_of, map_of, random_abilities, random_body};
use crate::nav::{Link, Region};
use crate::util::Random;
use crate::world::scene::{ALL_BLOCKS, fill, plain, random_edit, ring, seeds};
use crate::world::{BlockSource, CreatureKind};

/// Walls, terraces, bridges, pits and ponds, or the removal of any.
fn big_edit(world: &mut World, random: &mut Random) -> (Cell, Cell) {
    let kinds = [
        ("rock", 0, 2),
        ("rock", 0, 0),
        ("rock", 3, 3),
        ("air", -2, 3),
        ("air", 0, 3),
        ("water", -2, -1),
        ("mud", -1, -1),
    ];
    let (code, bottom, top) = *random.pick(&kinds).unwrap();
    let [x, z] = [(); 2].map(|()| random.whole(-40..=39));
    let [width, length] = [(); 2].map(|()| *random.pick(&[0, 0, 1, 4, 9, 30]).unwrap());
    let (from, to) = ([x, bottom, z], [x + width, top, z + length]);
    fill(world, code, from, to);
    (from.into(), to.into())
}

fn random_request(body: Body, random: &mut Random) -> Request {
    let mut cell = || {
        Cell::new(
            random.whole(-40..=39),
            *random.pick(&[-1, 0, 0, 0, 1, 4]).unwrap(),
            random.whole(-40..=39),
        )
    };
    let (from, to, other) = (cell(), cell(), cell());
    match random.whole(0..=6) {
        6 => Request::new(body, from, Goal::AwayFrom(from.offset(2, 0, 3), 20.0)),
        0 => Request::new(body, from, Goal::AnyOf(vec![to, other])),
        1 => Request::new(body, from, to).with_tolerance(2),
        _ => Request::new(body, from, to),
    }
}

#[test]
fn the_cache_changes_no_outcome_and_no_cost_while_the_map_changes() {
    let (mut astar, mut expanded) = (AStar::default(), [0, 0]);
    for seed in seeds(12) {
        let (mut random, mut world) = (Random::new(seed), plain(-40, 39));
        let body = match seed % 12 {
            8 => Body::default().with_jump(4).unwrap(),
            9 | 10 => random_abilities(Body::default(), &mut random),
            11 => random_abilities(random_body(&mut random), &mut random),
            1 | 3 | 5 => random_body(&mut random),
            7 => Body::default().of_kind(CreatureKind::Sea),
            _ => Body::default(),
        };
        if body.lives_in_water() {
            fill(&mut world, "water", [-40, -1, -40], [39, 1, 39]);
        }
        let (mut map, mut earlier) = (map_of(&world, body), Vec::<Path>::new());
        for round in 0..6 {
            for _ in 0..if round == 0 { 40 } else { 6 } {
                for (from, to) in [
                    big_edit(&mut world, &mut random),
                    random_edit(&mut world, ALL_BLOCKS, &mut random),
                ] {
                    from.through(to).for_each(|cell| _ = map.block_changed(cell));
                }
            }
            let [from, to] =
                [(); 2].map(|()| Cell::new(random.whole(-40..=39), 5, random.whole(-40..=39)));
            let link = Link::new(from, to, random.between(0.0, 60.0)).unwrap();
            let region = Region::new(to, to.offset(9, -9, 9)).with_travel_cost(2.0).unwrap();
            if round >= 4 {
                map.set_link(&round.to_string(), link)
                    .and(map.set_region("field", region))
                    .unwrap();
            }
            // An ordinary sync leaves some of the work undone, and an eviction undoes some.
            match round {
                0 | 4 => map.accelerate(body),
                2 => map.prepare(body),
                _ => {}
            }
            if round % 2 == 0 {
                map.force_update(&world)
            } else {
                map.sync(&world)
            }
            if round == 2 {
                map.evict_down_to(map.pin().bytes() / 4);
                map.sync(&world);
            }
            // The plain map is made anew, so that its searches never earn it a cache.
            let mut fresh = cold_map_of(&world);
            map.links().for_each(|(name, link)| _ = fresh.set_link(name, link.clone()));
            map.regions().for_each(|(name, region)| _ = fresh.set_region(name, region.clone()));
            fresh.sync(&world);
            let (plain, cached) = (fresh.pin(), map.pin());
            for mut path in earlier.drain(..).filter(|path| path.links.is_empty()) {
                let mut finder = plain.view(&body).finder();
                let holds =
                    path.waypoints().windows(2).all(|pair| finder.has_move(pair[0], pair[1]));
                assert_eq!(path.still_holds(&cached, 0), holds, "seed {seed}, round {round}");
            }
            for request in (0..60).map(|_| random_request(body, &mut random)) {
                let [expected, answer] =
                    [&plain, &cached].map(|map| astar.search(map, &request).unwrap());
                let context = format!("seed {seed}, round {round}, {request:?}");
                assert_eq!(answer.outcome, expected.outcome, "{context}");
                let Some((path, cheapest)) = answer.path.zip(expected.path) else { continue };
                assert!((path.cost() - cheapest.cost()).abs() <= 1e-4 * path.cost(), "{context}");
                let mut finder = plain.view(&body).finder();
                let mut moves = (1..).zip(path.waypoints().windows(2));
                assert!(
                    moves.all(|(to, pair)| path.link_to(to).is_some()
                        || finder.has_move(pair[0], pair[1])),
                    "{context}"
                );
                earlier.push(path);
                // Preferences take no shortcuts, and a jumper gets no landmarks.
                if !body.has_preferences() && body.jump == 0 {
                    expanded = [expanded[0] + expected.expanded, expanded[1] + answer.expanded];
                }
            }
        }
    }
    assert!(expanded[1] * 6 < expanded[0] * 5, "the cache was hardly used: {expanded:?}");
}

fn accelerated(source: &dyn BlockSource) -> NavMap {
    let mut map = NavMap::default();
    map.area_changed(Cell::new(-200, 0, -200), Cell::new(200, 0, 200));
    map.accelerate(Body::default());
    map.force_update(source);
    map
}

#[test]
fn landmarks_prove_a_large_area_sealed_until_it_is_opened() {
    let mut world = plain(-60, 60);
    ring(&mut world, "fence", -55, -5);
    fill(&mut world, "rock", [9, 0, 9], [9, 1, 9]);
    let mut map = accelerated(&world);
    let ask = |map: &NavMap, from| {
        let answer = AStar::default()
            .search(&map.pin(), &walk(Body::default(), from, [-20, 0, -20]))
            .unwrap();
        (answer.outcome, answer.expanded.min(1))
    };
    assert_eq!([ask(&map, [3, 0, 3]), ask(&map, [9, 2, 9])], [(Outcome::Unreachable, 0); 2]);

    fill(&mut world, "air", [-55, 0, -30], [-55, 0, -30]);
    map.block_changed(Cell::new(-55, 0, -30));
    map.force_update(&world);
    assert!(map.pin().is_accelerated(&Body::default()));
    assert_eq!(ask(&map, [3, 0, 3]), (Outcome::Found, 1));
}

#[test]
fn landmarks_do_not_hide_a_way_through_unloaded_chunks() {
    let mut world = plain(-60, 60);
    fill(&mut world, "fence", [-55, 0, 8], [15, 0, 8]);
    let map = accelerated(&WithHole(world));
    let ask =
        |to| AStar::default().search(&map.pin(), &walk(Body::default(), [8, 0, 5], to)).unwrap();
    assert!(ask([8, 0, 11]).unloaded().contains(&Cell::new(16, 0, 0)));
    assert_eq!(
        [ask([8, 0, 11]).outcome, ask([40, 0, 5]).outcome],
        [Outcome::Found, Outcome::Unloaded]
    );
}

#[test]
fn a_body_earns_its_landmarks_by_searching_and_loses_them_to_edits() {
    let (mut world, body) = (plain(0, 31), Body::default());
    // Mud has a cost, so shortcuts do not shorten the search.
    fill(&mut world, "mud", [0, -1, 0], [31, -1, 31]);
    fill(&mut world, "fence", [16, 0, 0], [16, 0, 29]);
    let mut map = cold_map_of(&world);
    let searches = (0..5000).position(|_| {
        AStar::default().search(&map.pin(), &walk(body, [14, 0, 1], [18, 0, 1])).unwrap();
        map.sync(&world);
        map.pin().is_accelerated(&body)
    });
    assert!(searches.is_some_and(|count| count > 20), "{searches:?}");

    let edits = (0..1000).position(|n| {
        fill(&mut world, ["rock", "air"][n % 2], [5, 0, 5], [5, 0, 5]);
        map.block_changed(Cell::new(5, 0, 5));
        map.sync(&world);
        !map.pin().is_accelerated(&body)
    });
    assert!(edits.is_some_and(|count| count > 2), "{edits:?}");
}
