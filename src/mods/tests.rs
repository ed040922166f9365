use std::fs;

use super::*;
use crate::nav::Body;
use crate::world::BlockCatalog;

fn with_mod(files: &[(&str, &str)]) -> Content {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in
        files.iter().chain(&[("../../modinfo.json", "{type: 'content', name: 'Farm'}")])
    {
        let path = folder.path().join("farm/assets/farm").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    Content::load(&[folder.path().to_owned()]).unwrap()
}

fn boxes(content: &Content, code: &str) -> Vec<[f64; 6]> {
    let block = content.known_block(code).unwrap();
    block
        .shape()
        .boxes
        .iter()
        .map(|b| [b.min[0], b.min[1], b.min[2], b.max[0], b.max[1], b.max[2]])
        .collect()
}

#[test]
fn the_built_in_mod_is_sound_and_has_every_creature() {
    let content = Content::load(&[]).unwrap();
    assert_eq!(content.problems, []);
    for code in [
        "wolf",
        "chicken",
        "hare",
        "sheep",
        "drifter",
        "bear",
        "villager",
        "game:Wolf-Male",
        "wolf-*",
    ] {
        assert!(
            content.creatures_matching(code).unwrap().iter().all(|kind| kind.tasks.len() >= 3),
            "{code}"
        );
    }
    let body = |code| content.creatures_matching(code).unwrap()[0].body;
    assert!(body("bear").width > 1.0 && body("villager").opens_doors && body("villager").climbs);
    assert_eq!(
        content.creatures_matching("wolff").err().unwrap(),
        "no mod defines the creature \"wolff\"; did you mean wolf?"
    );
}

#[test]
fn base_blocks_have_their_shapes_in_any_material() {
    let content = Content::load(&[]).unwrap();
    let (lower, rail) = ([0.0, 0.0, 0.0, 1.0, 0.5, 1.0], [0.0, 0.0, 0.375, 1.0, 1.5, 0.625]);
    for (code, expected) in [
        ("rock-granite", vec![[0.0, 0.0, 0.0, 1.0, 1.0, 1.0]]),
        ("tallgrass-eaten-free", vec![]),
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
fn a_mod_adds_variants_with_their_own_values() {
    let content = with_mod(&[
        (
            "blocktypes/hay.json",
            "\u{FEFF}{code: 'hay', variantgroups: [{code: 'h', states: ['1', '2']}, {loadFromProperties: 'block/wood'}],\r\n\
             skipVariants: ['*-pine'], collisionbox: {y2: '0.{h}'}, walkSpeedMultiplierByType: {'*-oak': 0.75},}",
        ),
        (
            "entities/Goat.JSON",
            "{code: 'goat', variantgroups: [{code: 'age', states: ['kid', 'adult']}],
              hitboxSizeByType: {'*-kid': {x: 0.4, y: 0.5}, '*': {x: 0.8, y: 1}},
              behaviorConfigs: {controlledphysics: {stepHeight: 2}}, server: {behaviors: [{code: 'controlledphysics'}]}}",
        ),
    ]);
    assert_eq!(content.problems, []);
    assert_eq!(boxes(&content, "farm:hay-2-birch"), [[0.0, 0.0, 0.0, 1.0, 0.2, 1.0]]);
    assert_eq!(content.block("farm:hay-1-oak").shape().floor_cost, 0.5);
    assert!(content.known_block("farm:hay-1-pine").is_err());
    assert_eq!(
        content.creatures_matching("goat-kid").unwrap()[0].body,
        Body::new(0.4, 0.5).unwrap().with_step(2.0).unwrap()
    );
}

#[test]
fn a_broken_file_is_skipped_with_its_line_and_cause() {
    let content = with_mod(&[
        ("blocktypes/a.json", "{code: 'a'\n climbable: true}"),
        ("blocktypes/b.json", "{code: 'b'}"),
        ("entities/c.json", "{code: 'c',\n hitboxSize: {x: -1, y: 1}}"),
    ]);
    let problems: Vec<_> = content
        .problems
        .iter()
        .map(|problem| problem.to_string().replace(problem.file(), ""))
        .collect();
    assert_eq!(
        problems,
        [
            ":2:2: expected a comma or }, but found 'c'; the file is skipped",
            ":2:14: width must be from 0.01 to 8, not -1; the file is skipped"
        ]
    );
    assert!(content.known_block("farm:b").is_ok());
}

#[test]
fn patterns_match_whole_codes() {
    for (pattern, expected) in [
        ("*", true),
        ("A-*-c", true),
        ("a-b*b-c", false),
        ("*-b", false),
        ("a-b-c*", true),
        ("@a-(b|x)-.", true),
        ("@*-b-.", true),
        ("@(", false),
    ] {
        assert_eq!(pattern::matches(pattern, "a-b-c"), expected, "{pattern}");
    }
}
