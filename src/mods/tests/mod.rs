mod limits;

use std::fs;

use super::*;
use crate::nav::Body;
use crate::world::{BlockCatalog, Cell, World};

/// Loads a folder of mods, given each file's path in it.
fn load(
    files: &[(impl AsRef<str>, impl AsRef<str>)],
    adjust: impl FnOnce(&mut ModSources),
) -> (Loader, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.as_ref()).unwrap();
    }
    let mut sources = ModSources { paths: vec![folder.path().to_owned()], ..ModSources::default() };
    adjust(&mut sources);
    (Loader::open(&sources).unwrap(), folder)
}

fn farm(files: &[(&str, &str)]) -> Vec<(String, String)> {
    let files = files.iter().chain(&[("../../modinfo.json", "{type: 'content', name: 'Farm'}")]);
    files.map(|(name, text)| (format!("farm/assets/farm/{name}"), text.to_string())).collect()
}

fn with_mod(files: &[(&str, &str)]) -> Content {
    let (loader, _folder) = load(&farm(files), |_| {});
    loader.finish()
}

fn causes(content: &Content) -> Vec<String> {
    content
        .report
        .problems
        .iter()
        .map(|problem| format!("{}: {}", problem.modid, problem.error.cause()))
        .collect()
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
    assert_eq!(content.report.problems, []);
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
fn a_fault_in_the_dependencies_disables_only_what_it_must() {
    let info = |folder: &str, modid: &str, version: &str, needs: &str| {
        (
            format!("{folder}/modinfo.json"),
            format!(
                "{{Type: 'Code', name: '{modid}', version: '{version}', dependencies: {{{needs}}}}}"
            ),
        )
    };
    let files = [
        info("a", "a", "1.0", "z: '1.2.0-rc.1', game: '1.22.9'"),
        info("b", "b", "1.0", "gone: ''"),
        info("c", "c", "1.0", "b: '*'"),
        info("d", "d", "1.0", "z: '1.3'"),
        info("p", "p", "1.0", "q: ''"),
        info("q", "q", "1.0", "p: ''"),
        info("z1", "z", "1.2.0-pre.9", ""),
        info("z2", "z", "1.2", ""),
    ];
    let (loader, _folder) = load(&files, |_| {});
    let content = loader.finish();
    let loaded: Vec<_> =
        content.report.mods.iter().filter(|one| one.loaded).map(|one| one.modid.as_str()).collect();
    assert_eq!(loaded, ["game", "z", "a"]);
    assert!(causes(&content)[0].starts_with("z: this copy, version 1.2.0-pre.9, is disabled"));
    assert_eq!(
        causes(&content)[1..],
        [
            "b: needs gone, which is not installed; the mod is disabled",
            "c: needs b, which is disabled; the mod is disabled",
            "d: needs z 1.3 or later, but version 1.2 is installed; the mod is disabled",
            "p: its dependencies form a cycle: p -> q -> p; the mod is disabled",
            "q: needs p, which is disabled; the mod is disabled",
        ]
    );
}

#[test]
fn every_patch_operation_and_condition_has_its_effect() {
    let base = "{code: 'x', l: [1, 2], o: {a: [1], 'b/c': 2}}";
    for (patch, changed) in [
        ("path: '/l/1', value: 9", r#""l":[1,9,2]"#),
        ("op: 'AddMerge', path: '/l', value: [3]", r#""l":[1,2,3]"#),
        ("op: 'addmerge', path: '/o', value: {a: [2], n: 1}", r#""o":{"a":[1,2],"b/c":2,"n":1}"#),
        ("op: 'addeach', path: '/l/0', value: [7, 8]", r#""l":[7,8,1,2]"#),
        ("op: 'replace', path: '/o/b~1%63', value: null", r#""b/c":null"#),
        ("op: 'remove', path: '/l/0'", r#""l":[2]"#),
        ("op: 'copy', fromPath: '/l', path: '/o/a'", r#""l":[1,2],"o":{"a":[1,1,2]"#),
        ("op: 'move', fromPath: '/l', path: '/m'", r#""x","o":{"a":[1],"b/c":2},"m":[1,2]"#),
        ("path: '/l/-', value: 0, condition: {when: 'size', useValue: true}", r#""l":[1,2,5]"#),
        (
            "path: '/l/-', value: 0, condition: {when: 'size', isValue: 5}, dependsOn: [{modid: 'survival'}]",
            r#""l":[1,2,0]"#,
        ),
        ("path: '/l/-', value: 0, condition: {when: 'unset', isValue: ''}", r#""l":[1,2],"#),
        ("path: '/l/-', value: 0, dependsOn: [{modid: 'farm', invert: true}]", r#""l":[1,2],"#),
        ("path: '/l/-', value: 0, side: 'Client'", r#""l":[1,2],"#),
        ("path: '/L/-', value: 0", r#""l":[1,2],"#),
        ("path: '/l/3', value: 0", r#""l":[1,2],"#),
    ] {
        let files = farm(&[
            ("blocktypes/x.json", base),
            ("patches/p.json", &format!("[{{file: 'BlockTypes/*', {patch}}}]")),
        ]);
        let (loader, _folder) =
            load(&files, |sources| sources.settings.push(("size".into(), "5".into())));
        let shown = loader.show("farm:x")[0].1.to_json().to_string();
        assert!(shown.contains(changed), "{patch} gave {shown}");
    }
}

#[test]
fn a_patch_aimed_at_the_game_is_unchecked_until_the_game_is_installed() {
    let mut files = farm(&[(
        "patches/p.json",
        "[{file: 'game:entities/wolf.json', op: 'replace', path: '/hitboxSize/x', value: 2}]",
    )]);
    files.push((
        ".install/assets/survival/entities/wolf.json".into(),
        "{code: 'wolf', hitboxSize: {x: 1, y: 1}}".into(),
    ));
    for (installed, expected) in [(false, (1, 0, 0.9)), (true, (0, 1, 2.0))] {
        let (loader, _folder) = load(&files, |sources| {
            sources.installed_game = installed.then(|| sources.paths[0].join(".install"))
        });
        let content = loader.finish();
        let (patches, wolf) =
            (content.report.mods[1].patches, &content.creatures_matching("wolf").unwrap()[0]);
        assert_eq!((patches.unchecked, patches.applied, wolf.body.width), expected);
        assert_eq!(content.creatures_matching("hare").is_ok(), !installed);
        assert!(!content.creature("game:player").unwrap().tasks.is_empty());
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

#[test]
fn a_code_that_is_shaped_by_its_family_draws_a_hint_only_for_a_slip() {
    let content = Content::load(&[]).unwrap();
    let remark = |code| content.remark_on(&content.known_block(code).unwrap());
    assert!(remark("rock-granit").ends_with("did you mean rock-granite?)"));
    for real in ["door-solid-oak", "water-still-3", "rock-meteorite-iron"] {
        assert!(!remark(real).contains("did you mean"), "{real}");
    }
}

#[test]
fn tasks_are_run_approximated_or_skipped() {
    let tasks = "{code: 'wander'}, {code: 'petseekentity'}, {code: 'nap'}, {code: 'juggle'}, {code: 'idle', enabled: false}";
    let content = with_mod(&[
        (
            "entities/pet.json",
            &format!(
                "{{code: 'pet', server: {{behaviors: [{{code: 'taskai', aitasks: [{tasks}]}}]}}}}"
            ),
        ),
        ("config/stratum-tasks.json", "{nap: 'idle'}"),
    ]);
    let statuses: Vec<_> =
        content.report.mods[1].creatures[0].tasks.iter().map(|task| task.status).collect();
    assert_eq!(
        statuses,
        [Support::Run, Support::Approximated, Support::Approximated, Support::Skipped]
    );
    assert_eq!(content.creature("farm:pet").unwrap().tasks.len(), 3);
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

#[test]
fn a_creature_has_its_type_and_its_layers() {
    use crate::world::CreatureKind::{HeatProof, Land, Sea};

    let typed =
        |name| format!("server: {{behaviors: [{{code: 'taskai', aiCreatureType: '{name}'}}]}}");
    let layers = "attributes: {pathfinding: {include: ['Roads'], exclude: 'wild, wet'}}";
    let content = with_mod(&[
        ("entities/a.json", &format!("{{code: 'a', {layers}, {}}}", typed("HeatProofCreature"))),
        ("entities/b.json", &format!("{{code: 'b', {}}}", typed("seacreature"))),
        ("entities/c.json", "{code: 'c', habitat: 'Underwater'}"),
    ]);
    let [a, b, c] = ["a", "b", "c"].map(|code| content.first_creature(code).unwrap());
    assert_eq!([a.body.kind, b.body.kind, c.body.kind], [HeatProof, Land, Sea]);
    assert_eq!(a.layers, crate::nav::Layers::new(&["roads"], &["wet", "wild"]));
}

#[test]
fn a_broken_link_or_region_is_skipped_alone_with_its_line() {
    let content = with_mod(&[(
        "config/stratum-navigation.json",
        "{Links: {rope: {from: '0,0,0', to: [3, 4, 0], kind: 'Rope', ONEWAY: true},
          typo: {from: [0, 0, 0], to: [1, 1, 1], one_way: true}},
          regions: {fast: {from: [0, 0, 0], to: [1, 1, 1], travelCost: 0.5}}}",
    )]);
    assert_eq!(
        causes(&content),
        [
            "farm: one_way is not a key of a link; there are from, to, cost, oneWay, kind, layers; typo is skipped",
            "farm: the travel cost must be from 1 to 1000, not 0.5; fast is skipped",
        ]
    );
    assert_eq!(content.report.problems[1].error.line(), Some(3));
    let mut map = crate::nav::NavMap::default();
    content.apply_overlays(None, &mut map);
    let links: Vec<_> =
        map.links().map(|(name, link)| (name, link.cost(), link.is_two_way())).collect();
    assert_eq!(links, [("rope", 5.0, false)]);
}
