//! JSON patches.

use super::*;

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
