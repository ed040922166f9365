//! Which mods load, and in what order.

use super::*;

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
            "d: needs z 1.3 or later, but version 1.2 is installed; the mod is disabled",
            "c: needs b, which is disabled; the mod is disabled",
            "p: its dependencies form a cycle: p -> q -> p; the mod is disabled",
            "q: needs p, which is disabled; the mod is disabled",
        ]
    );
}

#[test]
fn mods_load_in_waves_by_file_name_unless_the_server_disables_them() {
    let info = |folder: &str, modid: &str, needs: &str| {
        (
            format!("{folder}/modinfo.json"),
            format!("{{Type: 1, name: '{modid}', version: '1.0', dependencies: {{{needs}}}}}"),
        )
    };
    let files = [
        info("A", "third", "first: null, second: '>=9.0'"),
        info("b", "fourth", "game: ''"),
        info("c", "second", ""),
        info("D", "first", ""),
        info("e", "off", ""),
        info("f", "old", ""),
        info("g", "last", "third: {}"),
        (
            "serverconfig.json".into(),
            "{WorldConfig: {DisabledMods: ['off', 'old@1.0', 'first@0.9']}}".into(),
        ),
    ];
    let (loader, _folder) = load(&files, |sources| {
        sources.server_config = Some(sources.paths[0].join("serverconfig.json"))
    });
    let report = loader.finish().report;
    let (loaded, disabled): (Vec<_>, Vec<_>) = report.mods.iter().partition(|one| one.loaded);
    let ids = |mods: Vec<&ModReport>| Vec::from_iter(mods.iter().map(|one| one.modid.clone()));
    assert_eq!(ids(loaded), ["game", "second", "first", "third", "fourth", "last"]);
    assert_eq!(ids(disabled), ["off", "old"]);
    assert_eq!(report.errors().count(), 0);
}
