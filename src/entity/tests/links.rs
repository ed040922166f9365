//! Links, regions, and creatures that live in water.

use super::*;

/// Two banks with a chasm between x = 5 and x = 14, and a link across it.
fn chasm(link: impl Fn(Link) -> Link) -> Farm {
    let mut farm = Farm::new(plain(0, 23));
    farm.put("air", [6, -12, 0], [13, -1, 23]);
    let plain = Link::new(Cell::new(5, 0, 4), Cell::new(14, 0, 4), 3.0).unwrap();
    farm.map.set_link("crossing", link(plain)).unwrap();
    farm
}

#[test]
fn each_kind_of_link_is_crossed_in_its_own_way_and_without_harm() {
    let ways = [(LinkKind::Teleport, 0, 0.0), (LinkKind::Rope, 60, 0.0), (LinkKind::Jump, 34, 2.2)];
    for (kind, ticks_over_the_chasm, height) in ways {
        let mut farm = chasm(|link| link.of_kind(kind));
        let id = farm.spawn(plain_kind("prey", ""), [1.5, 0.0, 4.5]);
        farm.entities.order_to(id, Cell::new(20, 0, 4));
        let track = (0..200).map(|_| (farm.tick(), farm.get(id).position()).1);
        let over: Vec<_> = track.filter(|at| (6.0..14.0).contains(&at.x)).collect();
        let top = over.iter().fold(0.0, |top, at| at.y.max(top));
        assert!(over.len().abs_diff(ticks_over_the_chasm) <= 1, "{kind:?}: {}", over.len());
        assert!(
            (top - height).abs() < 0.1
                && over.iter().all(|at| at.y >= 0.0 && (at.z - 4.5).abs() < 1e-9)
        );
        farm.go(id, [1, 0, 1]);
        let (entity, stats) = (farm.get(id), farm.entities.stats);
        assert_eq!((entity.cell(), entity.health), (Cell::new(1, 0, 1), 10.0));
        assert_eq!((stats.walks, stats.arrived), (2, 2));
    }
}

#[test]
fn a_link_is_only_for_its_layers_and_only_while_it_lasts() {
    let mut farm = chasm(|link| link.with_layers(["Tame"]));
    let tame = || CreatureType { layers: Layers::including(&["tame"]), ..plain_kind("prey", "") };
    let ids = [(plain_kind("prey", ""), 1.5), (tame(), 4.5), (tame(), 22.5)]
        .map(|(kind, z)| farm.spawn(kind, [1.5, 0.0, z]));
    ids.iter().for_each(|id| farm.entities.order_to(*id, Cell::new(20, 0, 4)));
    farm.run(90);
    farm.map.remove_link("crossing");
    farm.run(200);
    assert_eq!(ids.map(|id| farm.get(id).cell().x > 13), [false, true, false]);
}

#[test]
fn who_finds_the_far_end_of_a_rope_built_over_comes_out_on_top() {
    let mut farm = chasm(|link| link.of_kind(LinkKind::Rope));
    let id = farm.spawn(plain_kind("prey", ""), [5.5, 0.0, 4.5]);
    farm.entities.order_to(id, Cell::new(20, 0, 4));
    farm.run(20);
    assert_eq!(farm.why(id), "task goto: taking the link crossing, on its path to 20,0,4");
    farm.put("rock", [14, 0, 4], [14, 0, 4]);
    (0..300).for_each(|_| farm.step());
    assert_eq!((farm.get(id).cell(), farm.get(id).health), (Cell::new(20, 0, 4), 10.0));
}

#[test]
fn a_fish_dives_under_a_wall_and_never_leaves_the_water() {
    let mut farm = Farm::new(plain(0, 23));
    farm.put("water", [2, -8, 2], [20, -1, 8]);
    farm.put("rock", [10, -6, 2], [10, -1, 8]);
    let diver = farm.spawn(fish(""), [3.5, -1.0, 4.5]);
    let rover = farm.spawn(fish("{code: 'wander', wanderRangeMax: 8}"), [15.5, 2.0, 4.5]);
    farm.entities.order_to(diver, Cell::new(18, -2, 4));
    farm.run(40);
    let mut depths = [(); 2].map(|()| std::collections::BTreeSet::new());
    for _ in 0..1200 {
        farm.tick();
        for (id, depths) in [diver, rover].into_iter().zip(&mut depths) {
            let cell = farm.get(id).cell();
            assert_eq!(farm.world.block(cell).unwrap().code(), "water");
            depths.insert(cell.y);
        }
    }
    assert!(farm.get(diver).cell().x > 16 && depths[0].contains(&-7) && depths[1].len() > 3);
    assert_eq!(farm.entities.stats.stuck, 0);
}

#[test]
fn a_fish_swims_whatever_the_search_returns() {
    let mut swims = 0;
    for seed in seeds(40) {
        let mut random = Random::new(seed);
        let mut world = plain(-7, 6);
        fill(&mut world, "water", [-7, -4, -7], [6, 2, 6]);
        (0..90).for_each(|_| _ = random_edit(&mut world, ALL_BLOCKS, &mut random));
        let (mut farm, body) =
            (Farm::new(world), random_body(&mut random).of_kind(CreatureKind::Sea));
        let mut cell =
            || Cell::new(random.whole(-7..=6), random.whole(-4..=2), random.whole(-7..=6));
        let (blocks, shut_out) = (farm.world.blocks(), body.opens_doors(false));
        let start =
            (0..50).find_map(|_| dry_point(blocks, &shut_out, cell(), 1.0, &mut Vec::new()));
        let Some(start) = start else { continue };
        let id = farm.spawn(kind("prey", body, ""), start.into());
        farm.map.prepare(body);
        for _ in 0..8 {
            farm.run(12);
            let (from, to) = (farm.get(id).position(), cell());
            let request = Request::new(body, Start::Position(from.into()), to);
            if AStar::default().search(&farm.map.pin(), &request).unwrap().path.is_some() {
                farm.go(id, to);
                assert_eq!(farm.get(id).walk_state(), "arrived", "seed {seed}: {}", farm.why(id));
                swims += 1;
            }
        }
    }
    assert!(swims > 100, "only {swims} swims");
}

#[test]
fn a_stranded_fish_says_so_until_the_water_is_back() {
    let mut farm = Farm::new(plain(0, 23));
    let id = farm.spawn(fish(""), [3.5, 0.0, 4.5]);
    farm.run(10);
    let stranded = "task none: it has no footing at 3,0,4: it only swims, and there is no water";
    assert_eq!(farm.why(id), stranded);
    farm.put("water", [2, 0, 2], [6, 1, 6]);
    farm.run(30);
    assert_eq!(farm.why(id), "task none: standing; its type has no task that walks");
}
