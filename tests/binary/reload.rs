//! A mod is reloaded however it is installed, and however its files are replaced.

use std::fs;
use std::path::Path;

use crate::mods::{write, zip};
use crate::running::{RunToEnd, Running, program};

fn files(modid: &str, word: &str) -> [(&'static str, String); 2] {
    [
        ("modinfo.json", format!("{{type: 'code', name: '{modid}', version: '1.0.0'}}")),
        ("scripts/main.luau", format!("print('says {word}')")),
    ]
}

fn install(folder: &Path, modid: &str, word: &str) {
    files(modid, word).iter().for_each(|(name, text)| write(folder, name, text));
}

/// Writes a zip under a temporary name, and renames it into place.
fn install_zip(path: &Path, word: &str) {
    let (files, partial) = (files("farm", word), path.with_extension("part"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    zip(&partial, &files.each_ref().map(|(name, text)| (*name, text.as_str())));
    fs::rename(partial, path).unwrap();
}

/// `save` installs the mod with a word for its script to say. Each later version must be heard.
#[track_caller]
fn check(flags: &str, save: impl Fn(&Path, &str)) {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path(), "one");
    let mut server = Running::start_in(folder, "", &format!("--bots 0 --spawn wolf=0 {flags}"));
    server.expect_at_any_time("farm: says one");
    for word in ["two", "six"] {
        save(server.folder.path(), word);
        server.expect(&format!("farm: says {word}"));
    }
}

#[test]
fn a_folder_with_a_dot_in_its_name_reloads_when_it_is_swapped() {
    check("", |data, word| {
        install(&data.join("new"), "farm", word);
        fs::create_dir_all(data.join("Mods")).unwrap();
        fs::rename(data.join("Mods/farm-1.0.0"), data.join(format!("before-{word}"))).ok();
        fs::rename(data.join("new"), data.join("Mods/farm-1.0.0")).unwrap();
    });
}

#[test]
fn a_zip_reloads_when_it_is_replaced_by_rename() {
    check("", |data, word| install_zip(&data.join("Mods/farm.zip"), word));
    check("--addModPath farm.zip", |data, word| install_zip(&data.join("farm.zip"), word));
}

#[test]
fn a_folder_of_mods_reloads_when_it_is_deleted_and_made_again() {
    check("--addModPath more", |data, word| {
        fs::remove_dir_all(data.join("more")).ok();
        install(&data.join("more/farm"), "farm", word);
    });
}

#[cfg(unix)]
#[test]
fn a_linked_mod_reloads_when_its_target_changes_or_the_link_does() {
    let link = |data: &Path, target: &str, name: &str| {
        fs::create_dir_all(data.join("Mods")).unwrap();
        std::os::unix::fs::symlink(data.join(target), data.join("link")).unwrap();
        fs::rename(data.join("link"), data.join("Mods").join(name)).unwrap();
    };
    check("", |data, word| {
        // The second version comes with a new link, and the third is an edit behind that link.
        let target = if word == "one" { "first" } else { "second" };
        install(&data.join(target), "farm", word);
        if word != "six" {
            link(data, target, "farm");
        }
    });
    check("", |data, word| {
        install_zip(&data.join("build/farm.zip"), word);
        if word == "one" {
            link(data, "build/farm.zip", "farm.zip");
        }
    });
}

#[test]
fn one_flag_takes_several_folders_of_mods() {
    let folder = tempfile::tempdir().unwrap();
    install(&folder.path().join("A/first"), "first", "");
    install(&folder.path().join("B/second"), "second", "");
    write(folder.path(), "B/second/assets/second/blocktypes/x.json", "{code: 'x'}");
    let world =
        "{SizeX: 1, SizeY: 1, SizeZ: 1, BlockCodes: {1: 'second:x'}, Indices: [0], BlockIds: [1]}";
    write(folder.path(), "w", world);
    for (line, expected) in [
        ("--addModPath A B --size 64 --duration 0 --listen off --save off", "Loaded second 1.0.0"),
        ("check --addModPath A B", "3 mods, 0 errors"),
        ("world info w --addModPath A B", "taken for cubes: 0"),
        ("world info --addModPath B w", "taken for cubes: 0"),
        ("world info --addModPath A w", "taken for cubes: 1"),
        ("path --addModPath A B --world w --from 0,1,0 --to 2,0,0", "found"),
    ] {
        let output = program().current_dir(&folder).args(line.split(' ')).run_to_end();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(text.contains(expected) && output.stderr.is_empty(), "{line}: {output:?}");
    }
}
