//! Block types: their shapes, doors and costs.

use super::*;

#[test]
fn base_blocks_have_their_shapes_in_any_material() {
    let content = Content::load(&[]).unwrap();
    let (lower, rail) = ([0.0, 0.0, 0.0, 1.0, 0.5, 1.0], [0.0, 0.0, 0.375, 1.0, 1.5, 0.625]);
    for (code, expected) in [
        ("rock-granite", vec![[0.0, 0.0, 0.0, 1.0, 1.0, 1.0]]),
        ("tallgrass-eaten-free", vec![]),
        ("leavesnarrow-grown-cypress-2", vec![]),
        ("sand-granite-4", vec![lower]),
        ("gravel-granite-land-4", vec![lower]),
        ("palisadewall-four-lower-wall-east", vec![[0.75, 0.0, 0.0, 1.0, 1.0, 1.0]]),
        ("palisadewall-three-halftop-wall-north", vec![[0.0, 0.0, 0.0, 1.0, 0.5, 0.25]]),
        ("fencebamboo-brown-ew-free", vec![[0.375, 0.0, 0.375, 0.625, 1.5, 0.625], rail]),
        ("bamboogate-brown-n-closed-free", vec![rail]),
        ("snowlayer-3", vec![[0.0, 0.0, 0.0, 1.0, 0.375, 1.0]]),
        ("plankslab-aged-down-free", vec![lower]),
        ("plankslab-oak-west-snow", vec![[0.0, 0.0, 0.0, 0.5, 1.0, 1.0]]),
        ("plankstairs-oak-up-east-free", vec![lower, [0.5, 0.5, 0.0, 1.0, 1.0, 1.0]]),
        ("cobblestonestairs-granite-up-south-free", vec![lower, [0.0, 0.5, 0.5, 1.0, 1.0, 1.0]]),
        (
            "woodenfence-ebony-nw-free",
            vec![[0.375, 0.0, 0.0, 0.625, 1.5, 0.625], [0.0, 0.0, 0.375, 0.625, 1.5, 0.625]],
        ),
        ("woodenfencegate-aged-n-closed-left-free", vec![rail]),
        ("door-plank-west-up-closed-left", vec![[0.875, 0.0, 0.0, 1.0, 1.0, 1.0]]),
        ("door-plank-north-up-opened-right", vec![[0.0, 0.0, 0.0, 0.125, 1.0, 1.0]]),
    ] {
        assert_eq!(boxes(&content, code), expected, "{code}");
    }
    let gate = content.block("game:woodenfencegate-aged-n-closed-left-free");
    assert_eq!(
        gate.shape().opens_to.as_ref().unwrap().code(),
        "game:woodenfencegate-aged-n-opened-left-free"
    );
    assert_eq!(content.describe_guesses(), None);
    assert!(content.block("other:thing").shape().is_solid());
    assert_eq!(
        content.describe_guesses().unwrap(),
        "Unknown blocks are taken for cubes: other:thing"
    );
}

#[test]
fn a_trapdoor_turns_with_the_face_that_it_was_put_on() {
    let trapdoor = Content::load(&[]).unwrap().block("trapdoor-solid-oak-1");
    let side = |block: &Block| {
        let Aabb { min, max } = block.shape().boxes[0];
        let thin = (0..3).find(|&axis| max[axis] - min[axis] == 0.125).unwrap();
        [["west", "east"], ["bottom", "top"], ["north", "south"]][thin]
            [usize::from(min[thin] > 0.0)]
    };
    for (face, degrees, closed, opened) in [
        (4, 0, "bottom", "north"),
        (4, 90, "bottom", "west"),
        (4, 180, "bottom", "south"),
        (5, 0, "top", "north"),
        (5, 270, "top", "east"),
        (0, 0, "bottom", "south"),
        (1, 180, "top", "west"),
        (2, 90, "east", "north"),
        (3, -90, "north", "east"),
    ] {
        let placed = Placement { face, degrees, ..Placement::default() }.apply(&trapdoor);
        let sides = (side(&placed), side(placed.shape().opens_to.as_ref().unwrap()));
        assert_eq!(sides, (closed, opened), "face {face}, {degrees} degrees");
    }
}

#[test]
fn nobody_opens_a_door_that_is_not_handopenable() {
    for kind in
        ["class: 'BlockDoor'", "behaviors: [{name: 'Door'}]", "behaviors: [{name: 'TrapDoor'}]"]
    {
        for by_hand in [true, false] {
            let states = "variantgroups: [{code: 's', states: ['closed', 'opened']}]";
            let file = format!(
                "{{code: 'd', {states}, {kind}, attributes: {{handopenable: {by_hand}, height: 2}}}}"
            );
            let door = with_mod(&[("blocktypes/d.json", &file)]).block("farm:d-closed");
            let parts = Placement::default().assemble(Cell::default(), &door);
            assert!(
                parts.iter().all(|(_, part)| part.shape().opens_to.is_some() == by_hand),
                "{file}"
            );
        }
    }
}

#[test]
fn a_code_that_is_shaped_by_its_family_draws_a_hint_only_for_a_slip() {
    let content = Content::load(&[]).unwrap();
    let remark = |code| content.typed_block(code).map(|(_, warning)| warning.unwrap_or_default());
    for (typed, nearest) in [("rock-granit", "rock-granite?"), ("cobblestone", "cobblestone-")] {
        assert!(remark(typed).unwrap_err().contains(&format!("did you mean {nearest}")), "{typed}");
    }
    assert!(remark("minecraft:oka_planks").unwrap().ends_with("shaped like minecraft:*_planks"));
    assert_eq!(remark("minecraft:scaffolding"), Ok(String::new()));
    assert!(remark("cobble").unwrap().contains("did you mean cobblestone-"));
    assert_eq!([remark("Rock-Granite"), remark("air")], [Ok(String::new()), Ok(String::new())]);
    for real in ["door-solid-oak", "water-still-3", "rock-meteorite-iron", "leaves-grown4-oak"] {
        assert!(!remark(real).unwrap().contains("did you mean"), "{real}");
    }
}

/// Ascii85 for a tree of attributes, each a type, a key and the value's bytes.
fn block_entity(attributes: &[(u8, &str, &[u8])]) -> String {
    let mut bytes: Vec<u8> = attributes
        .iter()
        .flat_map(|(kind, key, value)| [&[*kind, key.len() as u8], key.as_bytes(), value].concat())
        .collect();
    bytes.resize(bytes.len() / 4 * 4 + 4, 0);
    let words = bytes.as_chunks().0.iter().map(|word| u32::from_be_bytes(*word));
    words
        .flat_map(|word| {
            (0..5).rev().map(move |place| char::from(b'!' + (word / 85_u32.pow(place) % 85) as u8))
        })
        .collect()
}

#[test]
fn a_schematics_block_entities_shape_its_doors_and_chiselled_blocks() {
    let door = block_entity(&[
        (5, "name", b"\x02hi"),
        (4, "rotateYRad", &std::f32::consts::FRAC_PI_2.to_le_bytes()),
        (9, "opened", &[0]),
    ]);
    let chiselled = block_entity(&[(11, "cuboids", &[1, 0, 0, 0, 0x04, 0xF0, 0xF7, 0])]);
    let schematic = serde_json::json!({
        "SizeX": 2, "SizeY": 2, "SizeZ": 1, "Indices": [0, 1 << 20, 1], "BlockIds": [1, 2, 3],
        "BlockCodes": {"1": "door-solid-oak", "2": "multiblock-monolithic-0-p1-0", "3": "chiseledblock"},
        "BlockEntities": {"0": door, "1": chiselled},
    });
    let (loader, folder) = load(&[("house.json", schematic.to_string())], |_| {});
    let world = World::open(&folder.path().join("house.json"), &loader.finish()).unwrap();
    let shape = |x, y| world.block(Cell::new(x, y, 0)).unwrap().shape();
    for part in [shape(0, 0), shape(0, 1)] {
        assert_eq!(
            (part.boxes[0].min, part.opens_to.as_ref().unwrap().shape().boxes[0].min),
            ([0.875, 0.0, 0.0], [0.0, 0.0, 0.875])
        );
    }
    assert_eq!(
        (shape(1, 0).boxes[0].min, shape(1, 0).boxes[0].max),
        ([0.25, 0.0, 0.0], [1.0, 0.5, 1.0])
    );
}

#[test]
fn blocks_cost_each_creature_type_its_own() {
    use crate::world::CreatureKind::{HeatProof, Humanoid, Land, Sea};
    use crate::world::Fluid::{Hazard, Water};

    let content = with_mod(&[(
        "blocktypes/mud.json",
        "{code: 'mud', walkSpeedMultiplier: 0.5, attributes: {humanoidTraversalCost: 7}}",
    )]);
    let footings = |code: &str| {
        let block = content.known_block(code).unwrap();
        [Land, Humanoid, HeatProof, Sea].map(|kind| block.shape().footing(kind))
    };
    let floors = |code| footings(code).map(|footing| footing.floor_cost);
    assert_eq!(floors("farm:mud"), [1.0, 7.0, 1.0, 1.0]);
    assert_eq!(floors("firepit-lit"), [10_000.0, 10_000.0, 0.0, 0.0]);
    assert_eq!(floors("firepit-cold"), [0.0; 4]);
    assert!(content.known_block("firepit-lit").unwrap().shape().is_solid());

    let (fluids, water) = (|code| footings(code).map(|footing| footing.fluid), Water { cost: 5.0 });
    assert_eq!(fluids("water-still-7"), [water, water, water, Water { cost: 0.0 }]);
    assert_eq!(fluids("boilingwater-still-7"), [Hazard, Hazard, water, Hazard]);
    assert_eq!(fluids("lava-still-7"), [Hazard; 4]);
}
