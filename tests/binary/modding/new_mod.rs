use super::Project;

#[test]
fn every_command_that_it_suggests_works() {
    let project = Project::with(&[]);
    let made = project.run("mod new mods/Mountain-Goats").expect(0, &["the mod mountaingoats"]);
    let suggested = made.out.lines().filter_map(|line| line.strip_prefix("  stratum-host "));
    let [check, test, simulate] = Vec::from_iter(suggested)[..] else { panic!("{made:?}") };
    project.run(check).expect(0, &["mountaingoats:critter", "0 errors, 0 warnings\n"]);
    project.run(test).expect(0, &["3 passed, 0 failed"]);
    project.run(&simulate.replace("600", "2 --size 64")).expect(0, &["23 entities"]);

    let aliases = project.read("mods/Mountain-Goats/.luaurc");
    for (module, declared) in [("types/host", "type Host"), ("types/test", "type Test")] {
        assert!(aliases.contains(module));
        assert!(project.read(&format!("mods/Mountain-Goats/{module}.luau")).contains(declared));
    }
}

#[test]
fn its_tests_notice_a_script_that_does_nothing() {
    let project = Project::with(&[]);
    project.run("mod new goats").expect(0, &[]);
    let script = project.read("goats/scripts/main.luau");
    project.write("goats/scripts/main.luau", &script.replace("> settings.range", "> 1000"));
    project.run("test goats home").expect(1, &["it comes back", "0 passed, 1 failed"]);
}

#[test]
fn it_overwrites_nothing_and_refuses_a_name_that_is_no_modid() {
    let project = Project::with(&[("goats/modinfo.json", "mine"), ("notes", "mine")]);
    for taken in ["goats", "notes"] {
        project.run(&format!("mod new {taken}")).expect(1, &["is there already"]);
    }
    assert_eq!(project.read("goats/modinfo.json"), "mine");
    for (name, cause) in
        [("7goats", "begins with a letter"), ("..", "no modid"), ("Game", "game's own")]
    {
        project.run(&format!("mod new {name}")).expect(2, &[cause]);
    }
    assert_eq!(project.entries(), ["goats", "notes"]);
}
