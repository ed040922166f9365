//! Creature types: their bodies, behaviours and tasks.

use super::*;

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
        "bird",
        "gazelle",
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
fn the_games_own_codes_have_the_games_sizes_and_the_short_ones_keep_theirs() {
    let content = Content::load(&[]).unwrap();
    let body = |code| content.first_creature(code).unwrap().body;
    assert_eq!(
        (body("wolf-eurasian-adult").width, body("wolf-eurasian-adult-male").height),
        (1.2, 1.0)
    );
    assert_eq!(body("sheep-bighorn-adult-female").step, 2.1251);
    for code in ["wolf", "wolf-*", "sheep", "sheep-bighorn"] {
        let kinds = content.creatures_matching(code).unwrap();
        assert!(
            kinds.len() == 2
                && kinds.iter().all(|kind| (kind.body.width, kind.body.step) == (0.9, 1.1251)),
            "{code}"
        );
    }
}

#[test]
fn only_false_disables_a_task_or_a_behaviour_and_every_despawn_counts() {
    let tasks = "{code: 'idle', enabled: 0}, {code: 'idle', enabled: 7.5}, {code: 'idle', enabled: 'False'}, {code: 'followleadholder-r'}";
    let despawns = "{code: 'despawn', minPlayerDistance: 9}, {code: 'despawn', enabled: false}, {code: 'despawn', enabled: 2, belowLightLevel: 8, afterDays: 1}";
    let file = format!(
        "{{code: 'a', server: {{behaviors: [{despawns}, {{code: 'taskai', aitasks: [{tasks}]}}]}}}}"
    );
    let content = with_mod(&[("entities/a.json", &file)]);
    let kind = content.creature("farm:a").unwrap();
    assert_eq!((causes(&content), kind.tasks.len()), (vec![], 2));
    let rules = kind.despawn.iter().map(|rule| {
        (rule.player_distance, rule.light_level, rule.max_age.map(|age| age.as_secs()))
    });
    assert_eq!(Vec::from_iter(rules), [(Some(9.0), None, None), (None, Some(8.0), Some(48 * 60))]);
    assert_eq!(
        content.report.mods[1].creatures[0].tasks[2].note.as_deref(),
        Some("it needs a lead")
    );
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
fn a_creature_has_every_key_of_a_body_and_one_of_the_air_flies() {
    let keys = "jump: '2', DIVE: 9, swimsUp: true, riseCost: 1, dropCost: 2, edgeCost: 3";
    let content = with_mod(&[
        ("entities/a.json", &format!("{{code: 'a', attributes: {{pathfinding: {{{keys}}}}}}}")),
        ("entities/b.json", "{code: 'b', habitat: 'air'}"),
        (
            "entities/c.json",
            "{code: 'c', habitat: 'Air', attributes: {pathfinding: {flies: false}}}",
        ),
        ("entities/d.json", "{code: 'd', attributes: {pathfinding: {flies: true}}}"),
    ]);
    let bodies = ["a", "b", "c", "d"].map(|code| content.first_creature(code).unwrap().body);
    assert_eq!(bodies.map(|body| body.can_fly()), [false, true, false, true]);
    let [a, ..] = bodies;
    assert_eq!((a.jump(), a.dive(), a.can_swim_up()), (2, 9.0, true));
    assert_eq!([a.rise_cost(), a.drop_cost(), a.edge_cost()], [1.0, 2.0, 3.0]);
}

#[test]
fn a_bad_key_of_a_body_is_named_with_its_file_its_line_and_its_range() {
    for (key, cause) in [
        ("jump: 9", "jump must be from 0 to 4, not 9"),
        ("jump: -1", "jump must be a whole number from 0 to 4, not -1"),
        ("jump: 1.5", "jump must be a whole number from 0 to 4, not 1.5"),
        ("fall: -1", "fall must be at least 0, not -1"),
        ("dive: -2", "dive must be at least 0, not -2"),
        ("riseCost: -1", "riseCost must be from 0 to 10000, not -1"),
        ("dropCost: 1e9", "dropCost must be from 0 to 10000, not 1000000000"),
        ("edgeCost: -0.5", "edgeCost must be from 0 to 10000, not -0.5"),
        ("flies: true", "flies must be false for a sea creature, not true"),
        ("swims: false, swimsUp: true", "swimsUp must be false for a body whose swims is false"),
        ("swimsUp: 'maybe'", "swimsUp must be true or false"),
    ] {
        let file = format!(
            "{{code: 'a', habitat: 'Underwater',\n attributes: {{pathfinding: {{\n{key}}}}}}}"
        );
        let content = with_mod(&[("entities/a.json", &file)]);
        let error = &content.report.problems[0].error;
        assert!(error.file().ends_with("a.json") && error.line() == Some(3), "{error}");
        assert!(error.cause().starts_with(cause), "{error}");
    }
}

#[test]
fn the_games_flying_and_fish_tasks_run_for_the_bodies_that_they_suit() {
    use Support::{Approximated, Run, Skipped};

    let codes = ["flywander", "flycircle", "flycircletarget", "flyswoopattack", "fishoutofwater"];
    let tasks = codes.map(|code| format!("{{code: '{code}'}}")).join(",");
    for (habitat, expected) in [
        ("Air", [Run, Run, Run, Approximated, Skipped]),
        ("Underwater", [Skipped, Skipped, Skipped, Skipped, Run]),
    ] {
        let server = format!("{{behaviors: [{{code: 'taskai', aitasks: [{tasks}]}}]}}");
        let file = format!("{{code: 'a', habitat: '{habitat}', server: {server}}}");
        let content = with_mod(&[("entities/a.json", &file)]);
        let reports = &content.report.mods[1].creatures[0].tasks;
        assert_eq!(Vec::from_iter(reports.iter().map(|task| task.status)), expected);
    }
}
