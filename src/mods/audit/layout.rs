//! Folders and files under names that nothing reads, and mods with nothing in them.

use super::game;
use crate::input::InputError;
use crate::mods::hints::{likely_name, nearest};
use crate::mods::packages::order::Mod;
use crate::mods::packages::package::ROOT_FILES;
use crate::mods::report::{LoadReport, Severity};
use crate::mods::test_files::is_misnamed_luau;

/// The categories that decide what the server simulates.
const SIMULATED: [&str; 3] = ["blocktypes", "entities", "patches"];
/// The files in `config` that the server reads.
const TABLES: [&str; 5] =
    ["block-families", "minecraft-blocks", "population", "stratum-navigation", "stratum-tasks"];

pub(super) fn check(one: &Mod, report: &mut LoadReport) {
    let Mod { info, package, .. } = one;
    let folders = package.folders.iter();
    let folders = folders.filter_map(|(path, name)| Some((name, folder_fault(path, one)?)));
    let files =
        package.file_names().filter_map(|(path, name)| Some((name, file_fault(path, one)?)));
    for (name, hint) in folders.chain(files) {
        let warning = InputError::new(name, "is not read").followed_by(hint);
        report.add(Severity::Warning, &info.modid, warning);
    }
    if !has_effect(one) && !info.has_code {
        let is_for_the_game = |path: &String| {
            category(path)
                .is_some_and(|it| game::has(game::CATEGORIES, it) && !SIMULATED.contains(&it))
        };
        let (severity, cause) = match package.folders.keys().any(is_for_the_game) {
            true => (Severity::Note, "the mod has nothing that this server simulates"),
            false => (Severity::Warning, "the mod has nothing in it"),
        };
        let wanted =
            "no file in assets/DOMAIN/entities, blocktypes or patches, and no scripts/main.luau";
        report.add(severity, &info.modid, info.root.error(format!("{cause}: {wanted}")));
    }
}

/// Of a path at or below `assets/DOMAIN/CATEGORY`.
fn category(path: &str) -> Option<&str> {
    path.strip_prefix("assets/")?.split('/').nth(1)
}

/// Of a file directly in `assets/DOMAIN/config`.
fn table_name(path: &str) -> Option<&str> {
    match path.split('/').collect::<Vec<_>>()[..] {
        ["assets", _, "config", name] => name.strip_suffix(".json"),
        _ => None,
    }
}

fn has_effect(one: &Mod) -> bool {
    one.package.files.keys().any(|path| {
        let is_read = |name| SIMULATED.contains(&name) || name == "compatibility";
        path == "scripts/main.luau"
            || category(path).is_some_and(is_read)
            || table_name(path).is_some_and(|name| TABLES.contains(&name))
    })
}

/// A hint, if the file is likely meant to be read and is not.
fn file_fault(path: &str, Mod { info, package, .. }: &Mod) -> Option<String> {
    let is_json = path.ends_with(".json");
    let is_for_people = path.ends_with(".md") || path.contains("/readme");
    match path.split('/').collect::<Vec<_>>()[..] {
        [name] if !ROOT_FILES.contains(&name) => {
            let lacking = || ROOT_FILES.into_iter().filter(|it| !package.files.contains_key(*it));
            let has_part =
                |known: &&str| name.starts_with(known) || known.ends_with(&format!(".{name}"));
            let likely = likely_name(name, lacking()).or_else(|| lacking().find(has_part))?;
            // Nothing reads a config but a script.
            package.folders.contains_key("scripts").then(|| format!("did you mean {likely}?"))
        }
        // Without a main file, the loader has told of each script.
        ["scripts", _]
            if package.files.contains_key(path)
                && !package.files.contains_key("scripts/main.luau") =>
        {
            None
        }
        ["scripts", ..] if is_misnamed_luau(path) => Some("a script ends in .luau".into()),
        ["assets", _, "config", name] => {
            let likely = likely_name(name.split('.').next()?, TABLES)?;
            (name != format!("{likely}.json")).then(|| format!("did you mean {likely}.json?"))
        }
        ["assets", domain, _] if is_json && !info.has_code && !SIMULATED.contains(&domain) => {
            Some("it belongs in a folder of its domain, such as entities".into())
        }
        ["assets", _, category, _, ..]
            if SIMULATED.contains(&category) && !is_json && !is_for_people =>
        {
            Some(format!("a file in {category} ends in .json"))
        }
        _ => None,
    }
}

/// A hint, if the folder is likely meant to be read and is not.
fn folder_fault(path: &str, Mod { info, package, .. }: &Mod) -> Option<String> {
    let categories = game::CATEGORIES.split_whitespace();
    match path.split('/').collect::<Vec<_>>()[..] {
        // A code mod's working folder holds its C# under any names, and C# can add categories.
        [name] if SIMULATED.contains(&name) && !info.has_code => {
            Some(format!("it belongs in assets/{}", info.modid))
        }
        [name] => {
            let lacking =
                ["assets", "scripts"].into_iter().filter(|it| !package.folders.contains_key(*it));
            likely_name(name, lacking).map(|likely| format!("did you mean {likely}?"))
        }
        // The loader has told of each file in a category that stands in a domain's place.
        ["assets", domain, name]
            if game::has(game::CATEGORIES, name) || SIMULATED.contains(&domain) =>
        {
            None
        }
        ["assets", _, name] if info.has_code => {
            likely_name(name, categories).map(|likely| format!("did you mean {likely}?"))
        }
        ["assets", _, name] => Some(match nearest(name, categories.clone()) {
            Some(likely) => format!("did you mean {likely}?"),
            None => format!("a domain has the folders {}", Vec::from_iter(categories).join(", ")),
        }),
        _ => None,
    }
}
