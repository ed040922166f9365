//! Small files that would take any amount of memory or time.

use super::*;

/// A sound creature is loaded after the files, and must survive them.
#[track_caller]
fn check_refused(files: &[(&str, &str)], limit: &str) {
    let content = with_mod(&[files, &[("entities/z.json", "{code: 'z'}")]].concat());
    let causes = causes(&content);
    assert!(causes.first().is_some_and(|cause| cause.contains(limit)), "{limit}: {causes:?}");
    assert!(content.creature("farm:z").is_some());
}

/// Groups that make 10 to the power of `count` variants.
fn digits(count: usize) -> String {
    (0..count).map(|n| format!("{{code: 'g{n}', states: [0,1,2,3,4,5,6,7,8,9]}},")).collect()
}

#[test]
fn a_type_that_would_grow_without_end_is_refused_with_its_limit() {
    let long = "x".repeat(1 << 20);
    let nameless: String = (0..50).map(|n| format!("{{code: 'e{n}', states: ['']}},")).collect();
    for (groups, more, limit) in [
        (digits(6), String::new(), "variants than the limit of 100000"),
        (digits(257), String::new(), "groups than the limit of 256"),
        (format!("{{code: 'g', states: ['{long}']}}"), String::new(), "limit of 512 bytes"),
        (digits(5) + &nameless, String::new(), "limit of 256 MB"),
        (digits(4), format!("attributes: {{a: '{long}'}}"), "limit of 8 GB"),
        (digits(4), format!("skipVariants: ['*{long}*']"), "limit of 8 GB"),
        (digits(1), format!("class: '{}'", "{g0}".repeat(1 << 18)), "limit of 64 MB"),
        (digits(1), "inheritFrom: 'blocktypes/a'".into(), "limit of 32 parents"),
        (digits(1), format!("inheritFrom: 'blocktypes/a', a: '{long}{long}'"), "limit of 64 MB"),
    ] {
        let block = format!("{{code: 'a', variantgroups: [{groups}], {more}}}");
        check_refused(&[("blocktypes/a.json", &block)], limit);
    }
}

#[test]
fn too_many_creatures_with_tasks_are_taken_out_again() {
    let ai = format!("{{code: 'taskai', aitasks: [{}]}}", "{code: 'seekentity'},".repeat(30));
    let herd =
        format!("{{code: 'a', variantgroups: [{}], server: {{behaviors: [{ai}]}}}}", digits(4));
    check_refused(&[("entities/a.json", &herd)], "limit of 1024 MB");
}

#[test]
fn patches_that_double_a_value_are_stopped_whatever_it_holds() {
    let doubling = "{file: 'config/c', op: 'copy', fromPath: '/l', path: '/l'},".repeat(200);
    let patches = format!("[{doubling}]");
    for item in ["1".to_owned(), format!("'{}'", "x".repeat(1 << 16))] {
        let files = [("config/c.json", &*format!("{{l: [{item}]}}")), ("patches/p.json", &patches)];
        check_refused(&files, "limit of 32 MB");
    }
}

#[test]
fn a_mod_lists_only_its_first_problems() {
    let causes = causes(&with_mod(&[("patches/p.json", &format!("[{}]", "1,".repeat(2000)))]));
    assert_eq!(causes.len(), 1000);
    assert!(causes[999].ends_with("1000 are listed, and no more"));
}

#[test]
fn a_door_that_is_closed_many_times_over_is_unknown() {
    let code = format!("woodenfencegate{}", "-closed".repeat(100_000));
    assert!(Content::load(&[]).unwrap().block(&code).shape().is_guessed());
}

#[test]
fn a_pattern_that_backtracks_without_end_is_given_up() {
    let pattern = r"@(a|aa|(?=a)a)+\1b";
    assert!(pattern::matches(pattern, "aab"));
    assert!(!pattern::matches(pattern, &format!("{}cb", "a".repeat(100))));
    assert!(!pattern::matches(pattern, "aab"));
}

#[test]
fn a_schematic_whose_parts_would_copy_too_many_boxes_is_refused() {
    let boxes = "{x2: 1, y2: 1, z2: 1},".repeat(256);
    let owner = format!("{{code: 'a', collisionBoxes: [{boxes}]}}");
    let (mut codes, mut indices) = ("0: 'farm:a'".to_owned(), vec![0]);
    for id in 1..36 * 36 * 36 {
        let [x, y, z] = [id % 36, id / 36 % 36, id / 36 / 36];
        codes += &format!(", {id}: 'multiblock-monolithic-p{x}-p{y}-p{z}'");
        indices.push(y << 20 | z << 10 | x);
    }
    let ids = Vec::from_iter(0..indices.len());
    let schematic = format!(
        "{{SizeX: 36, SizeY: 36, SizeZ: 36, BlockCodes: {{{codes}}}, Indices: {indices:?}, BlockIds: {ids:?}}}"
    );
    let (loader, folder) = load(&farm(&[("blocktypes/a.json", &owner)]), |_| {});
    fs::write(folder.path().join("house"), schematic).unwrap();
    let error = World::open(&folder.path().join("house"), &loader.finish()).unwrap_err();
    assert!(error.cause().contains("limit of 512 MB"), "{error}");
}
