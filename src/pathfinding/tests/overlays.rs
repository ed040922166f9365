//! Links and regions, beyond what random scenes reach.

use super::search::{WithHole, walk};
use super::*;
use crate::nav::tests::map_of;
use crate::nav::{Layers, Link, Region};
use crate::world::scene::{fill, plain, ring};

fn link(from: [i32; 3], to: [i32; 3], cost: f64) -> Link {
    Link::new(from.into(), to.into(), cost).unwrap()
}

fn ask(map: &NavMap, request: &Request) -> Answer {
    AStar::default().search(&map.pin(), request).unwrap()
}

#[test]
fn a_cheap_link_is_taken_even_if_it_lies_the_other_way_among_many() {
    let world = plain(-40, 140);
    let mut map = map_of(&world, Body::default());
    for n in 0..9 {
        map.set_link(&format!("decoy {n}"), link([n, 0, 3], [n, 0, 100], 1.0).one_way()).unwrap();
    }
    map.set_link("first", link([-30, 0, 0], [-30, 0, 130], 1.0)).unwrap();
    map.set_link("second", link([128, 0, 0], [-30, 0, 128], 2.0)).unwrap();
    map.sync(&world);
    let path = ask(&map, &walk(Body::default(), [0, 0, 0], [130, 0, 0])).path.unwrap();
    let names: Vec<_> = (0..99).filter_map(|to| Some((to, path.link_to(to)?.0))).collect();
    assert_eq!(
        (path.cost(), names),
        (30.0 + 1.0 + 2.0 + 2.0 + 2.0, vec![(31, "first"), (34, "second")])
    );
}

#[test]
fn a_road_is_a_small_region_within_a_dear_one_for_those_who_include_it() {
    let world = plain(0, 31);
    let mut map = map_of(&world, Body::default());
    let region =
        |from: [i32; 3], to: [i32; 3]| Region::new(from.into(), to.into()).with_layers(["Roads"]);
    map.set_region("fields", region([i32::MIN; 3], [i32::MAX; 3]).with_travel_cost(3.0).unwrap())
        .unwrap();
    map.set_region("road", region([0, 0, 3], [31, 0, 3])).unwrap();
    map.sync(&world);
    let on_the_road = |layers| {
        let request = walk(Body::default(), [1, 0, 1], [30, 0, 1]).with_layers(layers);
        ask(&map, &request).path.unwrap().waypoints().iter().filter(|at| at[2] == 3.5).count()
    };
    assert_eq!([Layers::default(), Layers::including(&["roads"])].map(on_the_road), [0, 29]);
}

#[test]
fn a_pinned_iteration_keeps_its_links_and_a_path_notices_their_loss() {
    let mut world = plain(0, 31);
    ring(&mut world, "fence", 10, 16);
    let mut map = map_of(&world, Body::default());
    let rope = link([5, 0, 5], [12, 0, 12], 3.0);
    let request =
        walk(Body::default(), [1, 0, 1], [14, 0, 14]).with_layers(Layers::excluding(&["hens"]));
    map.set_link("rope", rope.clone()).unwrap();
    map.sync(&world);
    let (pinned, path) = (map.pin(), ask(&map, &request).path.unwrap());
    let mut holds_after = |change: &dyn Fn(&mut NavMap), from| {
        change(&mut map);
        map.sync(&world);
        path.clone().still_holds(&map.pin(), from)
    };
    let yard = |at: [i32; 3]| Region::new(at.into(), at.into()).with_layers(["hens"]);
    assert!(holds_after(&|map| _ = map.set_region("yard", yard([20, 0, 20])), 0));
    assert!(!holds_after(&|map| _ = map.set_region("yard", yard([3, 0, 3])), 0));
    assert!(holds_after(&|_| (), 2), "it may leave the region that it is in");
    assert!(!holds_after(&|map| _ = map.set_link("rope", rope.clone().with_layers(["hens"])), 3));
    assert!(!holds_after(&|map| _ = map.remove_link("rope"), 3));
    assert!(holds_after(&|_| (), 5), "the rope lies behind it");

    assert_eq!(ask(&map, &request).outcome, Outcome::Unreachable);
    assert_eq!(AStar::default().search(&pinned, &request).unwrap().outcome, Outcome::Found);
}

#[test]
fn a_link_into_an_unloaded_chunk_leaves_the_answer_open_but_one_out_of_the_world_does_not() {
    let mut world = plain(0, 47);
    fill(&mut world, "rock", [5, 0, 5], [5, 4, 5]);
    ring(&mut world, "fence", 36, 42);
    let (mut map, source) = (map_of(&world, Body::default()), WithHole(world));
    map.area_changed(Cell::new(16, 0, 0), Cell::new(31, 0, 47));
    let mut answer = |end| {
        map.set_link("out", link([38, 0, 38], end, 1.0)).unwrap();
        map.sync(&source);
        let answer = ask(&map, &walk(Body::default(), [39, 0, 39], [1, 0, 1]));
        (answer.outcome, answer.unloaded().to_vec())
    };
    assert_eq!(answer([20, 0, 3]), (Outcome::Unloaded, vec![Cell::new(16, 0, 0)]));
    assert_eq!(answer([900, 0, 3]), (Outcome::Unreachable, vec![]));
    assert_eq!(answer([5, 2, 5]), (Outcome::Unreachable, vec![]));
}

#[test]
fn links_and_regions_beyond_the_limits_are_refused() {
    let (mut map, here) = (NavMap::default(), Cell::default());
    let region = Region::new(here, here);
    let errors = [
        Link::new(here, here, f64::NAN).err(),
        Link::new(here, Cell::new(i32::MIN, 0, 0), 1.0).err(),
        region.clone().with_travel_cost(0.5).err(),
        map.set_region("", region.clone()).err(),
        (0..5000).find_map(|n| map.set_region(&n.to_string(), region.clone()).err()),
    ];
    assert_eq!(
        errors.map(|error| error.unwrap().to_string()),
        [
            "the cost must be from 0 to 10000, not NaN",
            "a coordinate of a link must be from -33554432 to 33554432, not -2147483648",
            "the travel cost must be from 1 to 1000, not 0.5",
            "the name of a region or a layer must be from 1 to 200 bytes long",
            "there are 4096 regions, which is the limit",
        ]
    );
    assert!(map.set_region("7", region).is_ok());
}
