use crate::nav::tests::{map_of, random_body};
use crate::nav::{Body, Layers, NavMap, NavSettings, Obstacle, Region};
use crate::pathfinding::{AStar, Goal, Outcome, Request};
use crate::util::Random;
use crate::world::scene::{ALL_BLOCKS, fill, plain, random_scene, seeds};
use crate::world::{Block, BlockSource, Cell, ChunkState, CreatureKind, Section, Shape, World};

type Boxes<'a> = &'a [(&'a str, [i32; 3], [i32; 3])];

fn world_of(boxes: Boxes) -> World {
    let mut world = plain(0, 11);
    boxes.iter().for_each(|(code, from, to)| fill(&mut world, code, *from, *to));
    world
}

/// A line across the whole world at x = 6, over a range of heights.
fn across(code: &str, bottom: i32, top: i32) -> (&str, [i32; 3], [i32; 3]) {
    (code, [6, bottom, 0], [6, top, 11])
}

fn eastward(body: Body) -> Request {
    Request::new(body, Cell::new(2, 0, 3), Cell::new(9, 0, 3))
}

fn obstacle(map: &NavMap, request: Request) -> Obstacle {
    AStar::default().search(&map.pin(), &request.explained()).unwrap().obstacle().unwrap().clone()
}

#[track_caller]
fn check(boxes: Boxes, request: Request, sentence: &str) {
    let map = map_of(&world_of(boxes), request.body);
    assert_eq!(obstacle(&map, request).sentence("elk"), sentence);
}

fn sized(width: f64, height: f64) -> Body {
    Body::new(width, height).unwrap()
}

#[test]
fn each_thing_across_the_way_is_named_with_its_place() {
    let hole = |top| ("air", [6, 0, 3], [6, top, 3]);
    let (walker, wall) = (Body::default(), across("rock", 0, 3));
    let cases: [(Boxes, Body, &str); 11] = [
        (&[across("fence", 0, 0)], walker, "the fence at 6,0,3 is 1.5 high and cannot be stood on"),
        (&[wall], walker, "the wall at 6,0,3 rises 4; the elk steps up 1"),
        (&[across("air", -4, -1)], walker, "the drop at 6,0,3 is 4 deep; the elk drops 3"),
        (&[across("air", -2, -1)], walker, "the wall at 7,-2,3 rises 2; the elk steps up 1"),
        (&[across("air", -16, -1)], walker, "there is no ground below 6,0,3"),
        (&[wall, hole(3)], sized(1.4, 1.4), "the gap at 6,0,3 is 1 wide; the elk is 1.4"),
        (
            &[wall, hole(0)],
            walker,
            "the ceiling at 6,1,3 leaves 1 of headroom; the elk is 1.8 high",
        ),
        (
            &[across("rock", 0, 0), ("rock", [0, 2, 0], [5, 2, 11])],
            walker,
            "the ceiling at 5,2,3 leaves no room to step up 1; the elk is 1.8 high",
        ),
        (
            &[across("water", -2, -1)],
            walker.swims(false),
            "the water at 6,-1,3 is deep, and the elk does not swim",
        ),
        (&[across("lava", -1, -1)], walker, "the lava at 6,-1,3 is too dangerous to enter"),
        (
            &[wall, ("ladder", [5, 0, 3], [5, 3, 3])],
            walker,
            "the way is by the ladder at 5,0,3, and the elk does not climb",
        ),
    ];
    cases.into_iter().for_each(|(boxes, body, sentence)| check(boxes, eastward(body), sentence));
}

#[test]
fn a_closed_door_is_blamed_only_if_the_way_is_clear_without_it() {
    let house: Boxes = &[("rock", [0, 0, 5], [11, 3, 5]), ("door", [3, 0, 5], [3, 1, 5])];
    let inward = |body| Request::new(body, Cell::new(3, 0, 2), Cell::new(3, 0, 9));
    check(
        house,
        inward(sized(0.5, 0.6)),
        "the door at 3,0,5 is closed, and the elk does not open it",
    );
    check(
        house,
        inward(sized(0.9, 0.9)),
        "the door at 3,0,5 is closed, and the elk would not pass if it were open",
    );
    check(house, inward(sized(1.4, 1.4)), "the gap at 3,0,5 is 1 wide; the elk is 1.4");
    let opener = |width| inward(sized(width, 0.9).opens_doors(true));
    check(house, opener(0.9), "the gap at 3,0,5 is 0.88 wide; the elk is 0.9");
    check(house, opener(0.8), "the gap at 3,0,5 is 0.88 wide but off centre; the elk is 0.8");
}

#[test]
fn corners_floors_and_the_worlds_edge_are_named() {
    let diagonal: Vec<_> = (0..12).map(|i| ("rock", [i, 0, 11 - i], [i, 3, 11 - i])).collect();
    check(
        &diagonal,
        Request::new(sized(0.2, 0.2), Cell::new(5, 0, 5), Cell::new(6, 0, 6)),
        "the wall at 6,0,5 meets 5,0,6 at a corner, which no body slips through",
    );
    let to = |goal: [i32; 3]| Request::new(Body::default(), Cell::new(2, 0, 3), Cell::from(goal));
    let bridge = [("rock", [5, 3, 3], [7, 3, 3]), ("air", [9, -4, 9], [9, -3, 9])];
    check(&bridge, to([6, 4, 3]), "the goal is 4 higher, with the rock at 6,3,3 in between");
    check(&bridge, to([9, -4, 9]), "the goal is 4 lower, with the rock at 9,-1,9 in between");
    let flight = Goal::AwayFrom(Cell::new(0, 0, 3), 50.0);
    check(
        &[],
        Request::new(Body::default(), Cell::new(2, 0, 3), flight),
        "the world ends at 12,0,11",
    );
}

#[test]
fn an_end_without_a_stance_says_why() {
    let (start, place) = (Cell::new(2, 0, 3), "the goal is no place for the elk: ");
    let to = |body, goal: [i32; 3]| Request::new(body, start, Cell::from(goal));
    let walker = Body::default();
    check(&[], to(walker, [6, -1, 3]), "the goal at 6,-1,3 is inside the rock");
    check(&[], to(walker, [600, 0, 3]), "the goal at 600,0,3 is outside the loaded world");
    let from = |start: [i32; 3]| Request::new(walker, Cell::from(start), Cell::new(9, 0, 3));
    check(&[], from([2, -3, 3]), "the start at 2,-3,3 is inside the rock");
    check(&[], from([-99, 0, 3]), "the start at -99,0,3 is outside the loaded world");
    let walls = [("rock", [5, 0, 0], [5, 3, 11]), ("rock", [7, 0, 0], [7, 3, 11])];
    let cases: [(Boxes, Body, i32, &str); 5] = [
        (
            &[across("fence", 0, 0)],
            walker,
            2,
            "the fence at 6,0,3 is 1.5 high and cannot be stood on",
        ),
        (
            &[across("water", -3, -1)],
            walker,
            -3,
            "6,-3,3 is under water, and the elk only swims at the surface",
        ),
        (&[across("lava", -1, -1)], walker, 0, "the lava at 6,-1,3 is too dangerous to enter"),
        (
            &[across("rock", 1, 1)],
            walker,
            0,
            "the ceiling at 6,1,3 leaves 1 of headroom; the elk is 1.8 high",
        ),
        (&walls, sized(1.4, 1.4), 0, "the gap at 6,0,3 is 1 wide; the elk is 1.4"),
    ];
    for (boxes, body, y, sentence) in cases {
        check(boxes, to(body, [6, y, 3]), &format!("{place}{sentence}"));
    }
}

#[test]
fn a_sea_creature_is_stopped_by_air_and_by_rock() {
    let fish = sized(0.5, 0.4).of_kind(CreatureKind::Sea);
    let pool = ("water", [0, 0, 0], [11, 2, 11]);
    let dry = "there is no water at 6,0,3, and the elk only swims";
    check(&[pool, across("air", 0, 2)], eastward(fish), dry);
    check(&[pool, across("rock", 0, 2)], eastward(fish), "the rock at 6,0,3 is in the way");
    check(
        &[],
        eastward(fish),
        "the start is no place for the elk: there is no water at 2,0,3, and the elk only swims",
    );
}

#[test]
fn a_spent_budget_an_excluded_region_and_a_guess_are_told() {
    let request = eastward(Body::default());
    let sentence = "the search had come as near as 4,0,3 when its budget of 2 nodes ran out";
    check(&[], request.clone().with_search_depth(2), sentence);

    let mut world = world_of(&[]);
    let mut map = map_of(&world, request.body);
    let yard = Region::new(Cell::new(6, 0, 0), Cell::new(7, 3, 11)).with_layers(["tame"]);
    map.set_region("yard", yard).unwrap();
    map.sync(&world);
    assert_eq!(
        obstacle(&map, request.clone().with_layers(Layers::excluding(&["tame"]))).to_string(),
        "6,0,3 is in the region \"yard\", which is closed to the body"
    );

    let odd = Block::new("mod:curtain", Shape::cube().guessed());
    fill(&mut world, "rock", [6, 0, 0], [6, 0, 11]);
    Cell::new(6, 1, 0)
        .through(Cell::new(6, 1, 11))
        .for_each(|cell| _ = world.set_block(cell, &odd));
    assert_eq!(
        obstacle(&map_of(&world, request.body), request).to_string(),
        "the wall at 6,0,3 rises 2; the body steps up 1 (the shape of mod:curtain is a guess)"
    );
}

#[test]
fn a_chunk_that_is_not_loaded_is_named() {
    struct Islands(World);
    impl BlockSource for Islands {
        fn chunk(&self, x: i32, z: i32) -> ChunkState {
            if x == 16 { ChunkState::Unloaded } else { self.0.chunk(x, z) }
        }

        fn section(&self, origin: Cell) -> Section {
            self.0.section(origin)
        }
    }
    let mut map =
        NavMap::new(&NavSettings { use_async_iterations: false, ..NavSettings::default() });
    map.area_changed(Cell::new(0, 0, 0), Cell::new(47, 0, 15));
    map.prepare(Body::default());
    map.sync(&Islands(plain(0, 47)));
    assert_eq!(
        obstacle(&map, Request::new(Body::default(), Cell::new(2, 0, 3), Cell::new(40, 0, 3)))
            .to_string(),
        "a path may lead on through 16,0,3, whose chunk is not loaded"
    );
}

/// The block that a cause names has to be of the sort that the cause says.
#[test]
fn in_random_scenes_every_failure_has_a_cause_that_fits_its_block() {
    let (mut failures, mut vague) = (0, 0);
    for seed in seeds(60) {
        let random = &mut Random::new(seed);
        let world = random_scene(ALL_BLOCKS, random);
        let kind = if random.chance(0.15) { CreatureKind::Sea } else { CreatureKind::Land };
        let body = random_body(random).of_kind(kind);
        let (iteration, mut astar) = (map_of(&world, body).pin(), AStar::default());
        for _ in 0..40 {
            let mut cell =
                || Cell::new(random.whole(-7..=6), random.whole(-1..=2), random.whole(-7..=6));
            let request = Request::new(body, cell(), cell());
            let plain = astar.search(&iteration, &request).unwrap();
            let answer = astar.search(&iteration, &request.clone().explained()).unwrap();
            assert_eq!(answer.outcome, plain.outcome, "seed {seed}");
            assert_eq!(
                answer.obstacle().is_none(),
                answer.outcome == Outcome::Found,
                "seed {seed}"
            );
            let Some(obstacle) = answer.obstacle() else { continue };
            let shape = obstacle.block().map(Block::shape);
            let fits = match (obstacle.cause(), shape) {
                ("edge", shape) => shape.is_none(),
                ("unsteppable", Some(shape)) => shape.is_solid() && !shape.steppable,
                ("wall" | "corner", Some(shape)) => shape.is_solid(),
                ("ceiling" | "floor" | "solid", Some(shape)) => {
                    shape.is_solid() || *shape == Shape::hazard()
                }
                ("hazard", Some(shape)) => *shape == Shape::hazard(),
                ("deep-water", Some(shape)) => shape.is_water(),
                ("no-water", Some(shape)) => !shape.is_water() && body.lives_in_water(),
                ("door", Some(shape)) => shape.opens_to.is_some() && !body.opens_doors,
                ("ladder", Some(shape)) => shape.climbable && !body.climbs,
                (cause, _) => ["gap", "drop", "other"].contains(&cause),
            };
            assert!(fits, "seed {seed}: {obstacle}, at {:?}; {request:?}", obstacle.block());
            failures += 1;
            vague += usize::from(obstacle.cause() == "other");
        }
    }
    assert!(failures > 500 && vague * 100 < failures, "{vague} of {failures} are vague");
}

#[test]
fn the_smallest_change_that_opens_a_way_is_named_even_far_from_the_goal() {
    let (wall, walker) = (across("rock", 0, 5), Body::default());
    let doorway = |x| {
        [
            ("rock", [x, 0, 0], [x, 5, 11]),
            ("air", [x, 1, 10], [x, 1, 10]),
            ("gate", [x, 0, 10], [x, 0, 10]),
        ]
    };
    let cases: [(Boxes, &str, [i32; 3], bool); 7] = [
        (&doorway(6), "door", [6, 0, 10], true),
        (&[doorway(4), doorway(7)].concat(), "door", [4, 0, 10], false),
        (&[across("fence", 0, 0), ("gate", [6, 0, 10], [6, 0, 10])], "door", [6, 0, 10], true),
        // A body can drop from this notch, but not get up to it.
        (&[wall, ("air", [6, 3, 10], [6, 5, 10])], "wall", [6, 0, 10], true),
        (&[wall], "wall", [6, 0, 3], true),
        (&[("rock", [5, 0, 0], [7, 5, 11])], "wall", [5, 0, 3], false),
        (
            &[across("fence", 0, 0), ("fence", [4, 0, 0], [4, 0, 11])],
            "unsteppable",
            [4, 0, 3],
            false,
        ),
    ];
    for (boxes, cause, at, is_decisive) in cases {
        let found = obstacle(&map_of(&world_of(boxes), walker), eastward(walker));
        let expected = (cause, at.into(), is_decisive);
        assert_eq!((found.cause(), found.at(), found.is_decisive()), expected, "{found}");
    }
}

#[test]
fn a_ledge_over_water_is_a_step_and_not_a_ceiling() {
    let world = world_of(&[("water", [0, -2, 0], [11, -1, 11]), ("slab", [6, 0, 0], [11, 0, 11])]);
    let request = Request::new(Body::default(), Cell::new(2, -1, 3), Cell::new(9, 0, 3));
    let found = obstacle(&map_of(&world, request.body), request);
    assert_eq!(
        (found.to_string().as_str(), found.is_decisive()),
        (
            "the step out of the water at 5,-1,3 rises 1.5, to the slab at 6,0,3; the body steps up 1.25",
            true
        )
    );
}

#[test]
fn a_far_door_is_named_even_for_a_body_that_is_too_wide_for_it() {
    let world = world_of(&[("rock", [0, 0, 6], [11, 5, 6]), ("door", [10, 0, 6], [10, 1, 6])]);
    let request = Request::new(sized(0.9, 0.9), Cell::new(2, 0, 2), Cell::new(2, 0, 9));
    let found = obstacle(&map_of(&world, request.body), request);
    assert_eq!((found.cause(), found.at()), ("door", Cell::new(10, 0, 6)), "{found}");
}

#[test]
fn a_jumper_is_told_how_wide_the_gap_is_or_how_low_the_ceiling() {
    let jumper = |body: Body, cells| eastward(body.with_jump(cells).unwrap());
    let (walker, gap) = (Body::default(), |code, bottom| (code, [4, bottom, 0], [6, -1, 11]));
    for boxes in [gap("air", -16), gap("air", -2), gap("lava", -1)] {
        check(&[boxes], jumper(walker, 2), "the gap at 4,0,3 is 3 wide, and the elk jumps 2");
    }
    check(
        &[gap("air", -16)],
        jumper(sized(1.4, 1.4), 1),
        "the gap at 4,0,3 is 3 wide; the elk spans 1 and jumps 1",
    );
    check(
        &[gap("air", -16), ("rock", [5, 2, 0], [5, 2, 11])],
        jumper(walker, 3),
        "the ceiling at 5,2,3 leaves 2 of headroom; the elk needs 2.3 to jump",
    );
}

#[test]
fn a_dive_that_is_too_deep_and_a_waterfall_are_named() {
    let (walker, cliff) = (Body::default(), ("rock", [0, 0, 0], [5, 7, 11]));
    let (top, foot) = (Cell::new(2, 8, 3), Cell::new(9, 0, 3));
    check(
        &[cliff, ("water", [6, -2, 0], [7, -1, 11])],
        Request::new(walker.with_dive(6.0).unwrap(), top, foot),
        "the drop into the water at 6,8,3 is 9 deep; the elk dives 6",
    );
    check(
        &[cliff, ("water", [6, 0, 8], [6, 7, 8])],
        Request::new(walker, foot, top),
        "6,0,8 is under water, and the elk only swims at the surface",
    );
}

#[test]
fn a_flier_is_stopped_by_walls_water_doors_and_narrow_openings() {
    let flier = |width| sized(width, 0.6).with_flight(true).unwrap();
    let wall = across("rock", 0, 31);
    check(&[wall], eastward(flier(0.6)), "the rock at 6,0,3 is in the way");
    check(
        &[across("water", 0, 31)],
        eastward(flier(0.6)),
        "there is water at 6,0,3, and the elk only flies",
    );
    check(
        &[wall, ("air", [6, 0, 3], [6, 1, 3])],
        eastward(flier(1.4)),
        "the gap at 6,0,3 is 1 wide; the elk is 1.4",
    );
    check(
        &[("rock", [0, 0, 5], [11, 31, 5]), ("door", [3, 0, 5], [3, 1, 5])],
        Request::new(flier(0.6), Cell::new(3, 0, 2), Cell::new(3, 0, 9)),
        "the door at 3,0,5 is closed, and the elk does not open it",
    );
    check(
        &[("rock", [9, 0, 3], [9, 1, 3])],
        eastward(flier(0.6)),
        "the goal at 9,0,3 is inside the rock",
    );
}
