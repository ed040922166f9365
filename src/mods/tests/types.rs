//! What block and creature files share: variants, patterns and inheritance.

use super::*;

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
    assert_eq!(content.report.problems, []);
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
        .report
        .problems
        .iter()
        .map(|problem| problem.error.to_string().replace(problem.error.file(), ""))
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

#[test]
fn types_inherit_and_groups_combine() {
    let content = with_mod(&[
        ("config/base.json", "{collisionBox: {y2: 0.5, x2: 0.25}, climbable: true}"),
        (
            "blocktypes/pot.json",
            "{code: 'pot', inheritFrom: 'config/base', CollisionBox: {X2: 0.75}, climbable: null, variantgroups: [
                {code: 'kind', states: ['tin', 'clay']}, {code: 'kind', states: ['']}, {code: 'odd', states: ['old'], combine: 'Add'},
                {code: 'clay', states: ['red', 'blue'], combine: 'SelectiveMultiply', onVariant: 'kind'}]}",
        ),
    ]);
    assert_eq!((causes(&content), content.report.mods[1].blocks), (vec![], 5));
    for code in ["pot", "pot-tin", "pot-old", "pot-clay-red", "pot-clay-blue"] {
        assert_eq!(boxes(&content, &format!("farm:{code}")), [[0.0, 0.0, 0.0, 0.75, 0.5, 1.0]]);
    }
    assert!(content.block("farm:pot").shape().climbable);
}
