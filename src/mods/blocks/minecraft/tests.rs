use std::fs;

use crate::mods::Content;
use crate::world::{Block, BlockCatalog, Fluid};

const CUBE: [i32; 6] = [0, 0, 0, 16, 16, 16];

fn sixteenths(block: &Block) -> Vec<[i32; 6]> {
    let boxes = block.shape().boxes.iter().map(|b| [b.min, b.max].concat());
    boxes.map(|corners| std::array::from_fn(|i| (corners[i] * 16.0) as i32)).collect()
}

#[test]
fn states_turn_flip_and_join_the_boxes() {
    let content = Content::load(&[]).unwrap();
    for (state, boxes) in [
        ("grass_block[snowy=false]", &[CUBE][..]),
        ("wall_torch[facing=east]", &[]),
        ("sea_lantern", &[CUBE]),
        ("potted_poppy", &[[5, 0, 5, 11, 6, 11]]),
        ("oak_slab[type=top]", &[[0, 8, 0, 16, 16, 16]]),
        ("oak_stairs[facing=east,half=bottom]", &[[0, 0, 0, 16, 8, 16], [8, 8, 0, 16, 16, 16]]),
        (
            "oak_stairs[facing=south,half=top,shape=outer_left]",
            &[[0, 8, 0, 16, 16, 16], [8, 0, 8, 16, 8, 16]],
        ),
        ("oak_fence[north=false,west=true]", &[[6, 0, 6, 10, 24, 10], [0, 0, 6, 10, 24, 10]]),
        ("andesite_wall[east=none,south=low,up=false]", &[[5, 0, 5, 11, 24, 16]]),
        ("ladder[facing=west]", &[[13, 0, 0, 16, 16, 16]]),
        ("oak_slab", &[[0, 0, 0, 16, 8, 16]]),
        ("oak_fence_gate", &[[0, 0, 6, 16, 24, 10]]),
        ("andesite_wall", &[[4, 0, 4, 12, 24, 12]]),
        ("end_rod", &[[6, 0, 6, 10, 16, 10]]),
        ("azalea", &[[6, 0, 6, 10, 8, 10], [0, 8, 0, 16, 16, 16]]),
        ("piston[extended=true,facing=down]", &[[0, 4, 0, 16, 16, 16]]),
        ("small_amethyst_bud[facing=east]", &[[0, 4, 4, 3, 12, 12]]),
        ("golden_dandelion", &[]),
        ("red_shrub", &[]),
        ("snow[layers=3]", &[[0, 0, 0, 16, 4, 16]]),
    ] {
        let recipe = format!("minecraft:{state}");
        let block = content.block(&recipe);
        assert_eq!((sixteenths(&block), block.recipe()), (boxes.to_vec(), recipe));
        assert!(!block.shape().is_guessed() && !block.code().contains('['), "{state}");
    }
}

#[test]
fn hazards_cost_or_bar_the_way_and_fences_are_floors() {
    let content = Content::load(&[]).unwrap();
    let shape = |state: &str| content.block(&format!("minecraft:{state}")).shape().clone();
    for state in ["sweet_berry_bush[age=3]", "powder_snow"] {
        assert_eq!(shape(state).fluid, Fluid::Hazard, "{state}");
    }
    let costs = ["cobweb", "wither_rose", "campfire", "campfire[lit=false]", "rose_bush"];
    assert_eq!(costs.map(|state| shape(state).floor_cost), [8.0, 8.0, 8.0, 0.0, 0.0]);
    assert!(
        ["oak_fence", "andesite_wall", "oak_fence_gate"].iter().all(|state| shape(state).steppable)
    );
    assert!(
        shape("bamboo").is_guessed()
            && content.has_guesses()
            && !content.is_guess("minecraft:bamboo")
    );
}

#[test]
fn a_property_that_is_left_out_has_its_default() {
    let content = Content::load(&[]).unwrap();
    let is_wet = |state: &str| content.block(&format!("minecraft:{state}")).shape().is_water();
    for name in
        ["tube_coral", "dead_horn_coral_fan", "fire_coral_wall_fan", "sea_pickle", "conduit"]
    {
        assert!(is_wet(name) && !is_wet(&format!("{name}[waterlogged=false]")), "{name}");
    }
    assert!(!is_wet("oak_slab") && !is_wet("tube_coral_block"));
    assert_eq!(content.block("minecraft:conduit").recipe(), "minecraft:conduit");
}

#[test]
fn doors_open_unless_they_are_iron_and_keep_their_water() {
    let content = Content::load(&[]).unwrap();
    let opened = |state: &str| content.block(state).shape().opens_to.clone();
    let door = opened("Minecraft:Oak_Door[open=false, hinge=right,facing=east]").unwrap();
    assert_eq!(door.recipe(), "minecraft:oak_door[facing=east,hinge=right,open=true]");
    assert_eq!(sixteenths(&door), [[0, 0, 13, 16, 16, 16]]);
    assert_eq!(opened(&door.recipe()).or(opened("minecraft:iron_door[open=false]")), None);

    let hatch = opened("minecraft:oak_trapdoor[waterlogged=true]").unwrap();
    assert!(hatch.shape().is_water() && hatch.shape().is_solid());
    assert_eq!(Block::from_recipe(&hatch.recipe(), &content), hatch);
}

#[test]
fn a_mods_rows_come_first_and_an_unknown_block_is_a_guess_that_keeps_its_state() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("assets/tweaks/config");
    fs::create_dir_all(&config).unwrap();
    fs::write(folder.path().join("modinfo.json"), "{type: 'content', name: 'Tweaks'}").unwrap();
    let rows = "[{Names: ['*_leaves', 'create:belt'], boxes: [[0, 0, 0, 16, 2, 16]]}]";
    fs::write(config.join("minecraft-blocks.json"), rows).unwrap();
    let content = Content::load(&[folder.path().to_owned()]).unwrap();
    for code in ["minecraft:oak_leaves[distance=1]", "create:belt[facing=east]"] {
        assert_eq!(sixteenths(&content.block(code)), [[0, 0, 0, 16, 2, 16]]);
    }
    let shaft = content.block("create:shaft[axis=x]");
    assert!(shaft.shape().is_guessed() && content.is_guess("create:shaft"));
    assert_eq!((sixteenths(&shaft), &*shaft.recipe()), (vec![CUBE], "create:shaft[axis=x]"));
}
