//! The source depends one way, as the table in `docs/architecture.md` says.
//!
//! - A module uses only those above it in the table.
//! - A folder inside a module uses only those before it in the module's row.
//! - The files and folders that lie side by side in any folder import each other in no circle.
//!
//! An import counts for the file that defines the item, through any re-exports. What a `mod.rs`
//! defines is shared by all below it. Tests are held only to the first rule.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// The names from the crate's root down to a module or an item.
type ItemPath = Vec<String>;

struct Import {
    path: ItemPath,
    in_tests: bool,
}

/// Every file's imports, by its module.
struct Source(BTreeMap<ItemPath, Vec<Import>>);

struct TableRow<'a> {
    module: &'a str,
    /// `None` if the row says `not checked`.
    folders: Option<Vec<&'a str>>,
}

fn is_test(name: &str) -> bool {
    name == "tests" || name == "fuzzing"
}

/// Collects the paths in `code` that begin with `crate`, `super` or `self`, or follow `use`.
fn scan(code: TokenStream, module: &[String], imports: &mut Vec<Import>) {
    let tokens = Vec::from_iter(code);
    let words: Vec<_> = tokens
        .iter()
        .map(|token| match token {
            TokenTree::Group(_) => String::new(),
            other => other.to_string(),
        })
        .collect();
    let word = |at: Option<usize>| at.and_then(|at| words.get(at)).map_or("", String::as_str);
    for (at, token) in tokens.iter().enumerate() {
        let [second_last, last] = [2, 1].map(|back| word(at.checked_sub(back)));
        let is_continued = (second_last, last) == (":", ":");
        let is_relative =
            ["crate", "super", "self"].contains(&&*words[at]) && word(Some(at + 1)) == ":";
        match token {
            // `follow` has read the list of a `use`.
            TokenTree::Group(_) if is_continued => {}
            TokenTree::Group(group) if second_last == "mod" => {
                scan(group.stream(), &[module, &[last.to_owned()]].concat(), imports);
            }
            TokenTree::Group(group) => scan(group.stream(), module, imports),
            TokenTree::Ident(_) if last == "use" || is_relative && !is_continued => {
                let in_tests = module.iter().any(|name| is_test(name));
                let paths = follow(&tokens[at..], module.to_vec());
                imports.extend(paths.into_iter().map(|path| Import { path, in_tests }));
            }
            _ => {}
        }
    }
}

/// Reads the path at the start of `tokens`, from the module `path`. A `{ }` list gives several.
fn follow(tokens: &[TokenTree], mut path: ItemPath) -> Vec<ItemPath> {
    match tokens.first() {
        Some(TokenTree::Group(list)) => {
            let list = Vec::from_iter(list.stream());
            let entries = list.split(|token| token.to_string() == ",");
            let entries = entries.filter(|entry| !entry.is_empty());
            return entries.flat_map(|entry| follow(entry, path.clone())).collect();
        }
        Some(TokenTree::Ident(word)) if word == "crate" => path.clear(),
        Some(TokenTree::Ident(word)) if word == "super" => _ = path.pop(),
        Some(TokenTree::Ident(word)) if word == "self" => {}
        other => path.extend(other.map(ToString::to_string)),
    }
    match tokens {
        [_, first, second, rest @ ..] if format!("{first}{second}") == "::" => follow(rest, path),
        // Another name for the root would hide all that is reached through it.
        [_, TokenTree::Ident(word), ..] if word == "as" && path.is_empty() => {
            vec![vec!["as".into()]]
        }
        _ => vec![path],
    }
}

impl Source {
    /// Each file is given by its path below `src`, and its text.
    fn new(files: impl IntoIterator<Item = (PathBuf, String)>) -> Self {
        let modules = files.into_iter().map(|(file, code)| {
            let names = file.with_extension("");
            let names = names.iter().map(|name| name.to_string_lossy().into_owned());
            let module: ItemPath = names.filter(|name| name != "mod").collect();
            let mut imports = Vec::new();
            scan(code.parse().unwrap(), &module, &mut imports);
            (module, imports)
        });
        Self(modules.collect())
    }

    /// The file that defines what a path names.
    fn definer(&self, path: &[String]) -> ItemPath {
        let depth = (0..=path.len()).rfind(|depth| self.0.contains_key(&path[..*depth]));
        let Some((module, rest)) = depth.map(|depth| path.split_at(depth)) else {
            return path.to_vec();
        };
        let is_source = |import: &&Import| {
            import.path.last() == rest.first() && !path.starts_with(&import.path)
        };
        match self.0[module].iter().filter(|import| !import.in_tests).find(is_source) {
            Some(import)
                if import.path.starts_with(&module[..1]) && !self.is_foreign(module, import) =>
            {
                self.definer(&[&import.path, &rest[1..]].concat())
            }
            _ => module.to_vec(),
        }
    }

    /// Whether an import is of another crate, which `scan` has taken for a child of the module.
    fn is_foreign(&self, module: &[String], import: &Import) -> bool {
        let child = import.path.get(..=module.len()).filter(|child| child.starts_with(module));
        child.is_some_and(|child| !self.0.contains_key(child))
    }

    /// The imports of a module from those below it in the table, as `(file, what it uses)`.
    fn later_modules(&self, order: &[&str]) -> BTreeSet<(String, String)> {
        let mut found = BTreeSet::new();
        for (module, imports) in &self.0 {
            let Some(rank) = order.iter().position(|name| module[0] == *name) else {
                found.insert((module.join("/"), "no row in the table".into()));
                continue;
            };
            let used = imports.iter().filter_map(|import| import.path.first());
            let later = used.filter(|name| !order[..=rank].contains(&name.as_str()));
            found.extend(later.map(|name| (module.join("/"), name.clone())));
        }
        found
    }

    /// For each folder in a module: which of its files and folders use which.
    fn uses_between_siblings(&self, top: &str) -> BTreeMap<ItemPath, BTreeSet<(String, String)>> {
        let mut folders = BTreeMap::<_, BTreeSet<_>>::new();
        for (module, imports) in self.0.iter().filter(|(module, _)| module[0] == top) {
            for import in imports.iter().filter(|import| !import.in_tests) {
                let target = self.definer(&import.path);
                let shared = module.iter().zip(&target).take_while(|(a, b)| a == b).count();
                if let (1.., Some(user), Some(used)) =
                    (shared, module.get(shared), target.get(shared))
                {
                    let uses = folders.entry(module[..shared].to_vec()).or_default();
                    uses.insert((user.clone(), used.clone()));
                }
            }
        }
        folders
    }

    /// What is wrong inside a module, whose folders the table lists in this order.
    fn faults_inside(&self, top: &str, listed: &[&str]) -> Vec<String> {
        let nested = self.0.keys().filter(|module| module[0] == top && module.len() > 2);
        let real: BTreeSet<_> =
            nested.map(|module| &*module[1]).filter(|name| !is_test(name)).collect();
        let named: BTreeSet<_> = listed.iter().copied().collect();
        let differing = real.symmetric_difference(&named);
        let mut faults: Vec<_> = differing
            .map(|name| format!("{top}/{name} is not both a folder and in the table"))
            .collect();

        let rank = |name: &str| listed.iter().position(|own| *own == name);
        for (folder, uses) in self.uses_between_siblings(top) {
            for (user, used) in uses.iter().filter(|_| folder.len() == 1) {
                if rank(user).zip(rank(used)).is_some_and(|(user, used)| user < used) {
                    faults.push(format!("{top}/{user} uses {used}, which comes after it"));
                }
            }
            let circle: Vec<_> =
                circles(&uses).iter().map(|(user, used)| format!("{user} -> {used}")).collect();
            if !circle.is_empty() {
                faults.push(format!("a circle in {}: {}", folder.join("/"), circle.join(", ")));
            }
        }
        faults
    }
}

/// The uses from which a chain of uses leads back to the user.
fn circles(uses: &BTreeSet<(String, String)>) -> Vec<&(String, String)> {
    let leads_back = |(user, used): &&(String, String)| {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![used]);
        while let Some(next) = pending.pop() {
            if reached.insert(next) {
                pending.extend(uses.iter().filter(|(from, _)| from == next).map(|(_, to)| to));
            }
        }
        reached.contains(user)
    };
    uses.iter().filter(leads_back).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

fn table(page: &str) -> Vec<TableRow<'_>> {
    let lines = page.lines().skip_while(|line| !line.starts_with("| module |"));
    let rows = lines.take_while(|line| line.starts_with('|')).skip(2).map(|line| {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let folders = cells[3].split('`').skip(1).step_by(2).collect();
        TableRow {
            module: cells[1].trim_matches('`'),
            folders: (cells[3] != "not checked").then_some(folders),
        }
    });
    rows.collect()
}

#[test]
fn modules_use_only_those_above_them() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = table(&page);
    let files = rust_files(&root.join("src")).into_iter().map(|path| {
        let file = path.strip_prefix(root.join("src")).unwrap().to_owned();
        (file, fs::read_to_string(&path).unwrap())
    });
    let source = Source::new(files.filter(|(file, _)| file != "lib.rs" && file != "main.rs"));

    let order: Vec<_> = rows.iter().map(|row| row.module).collect();
    let later = source.later_modules(&order);
    let mut faults: Vec<_> = later.iter().map(|(file, name)| format!("{file}: {name}")).collect();
    for TableRow { module, folders } in &rows {
        if !source.0.contains_key(&vec![module.to_string()]) {
            faults.push(format!("{module}: no such module"));
        }
        faults.extend(folders.iter().flat_map(|folders| source.faults_inside(module, folders)));
    }
    assert!(faults.is_empty(), "against docs/architecture.md:\n{}", faults.join("\n"));
}

#[test]
fn every_way_to_name_a_later_module_is_seen() {
    for (file, code, expected) in [
        ("mid/a.rs", "use crate::low::A; use crate::mid::high; use super::high::B;", ""),
        ("mid/a.rs", "// crate::high\npub(crate) const A: &str = \"crate::high\";", ""),
        ("mid/mod.rs", "pub(super) mod tests { use super::*; }", ""),
        ("mid/a.rs", "fn a() { log!(\"{}\", crate::high::b()); }", "high"),
        ("mid/a.rs", "use crate::{low::{A, B}, high::C};", "high"),
        ("low/a.rs", "use crate::{\n    high,\n    mid as other,\n};", "high mid"),
        ("mid/mod.rs", "use super::high::A;", "high"),
        ("mid.rs", "use super::{low, high};", "high"),
        ("mid/a/b.rs", "use self::super::super::super::high::A;", "high"),
        ("mid/a.rs", "use super::{B, super::high::A};", "high"),
        ("mid/a.rs", "mod tests { use super::super::high; }", ""),
        ("mid/a.rs", "mod tests { use super::super::super::high; }", "high"),
        ("mid/a.rs", "use crate::*;", "*"),
        ("mid/a.rs", "use crate as root;", "as"),
        ("new/a.rs", "", "no row in the table"),
    ] {
        let source = Source::new([(file.into(), code.into())]);
        let later = source.later_modules(&["low", "mid", "high"]);
        let found: Vec<_> = later.into_iter().map(|(_, name)| name).collect();
        assert_eq!(found.join(" "), expected, "{file}: {code}");
    }
}

#[test]
fn a_wrong_order_of_folders_and_a_circle_of_files_are_seen() {
    let faults = |files: &[(&str, &str)]| {
        let base = [
            ("m/mod.rs", "pub use a::A; use late::inner::Late; use std::io::Read; struct Shared;"),
            ("m/a.rs", "use super::b::B;"),
            ("m/b.rs", "use super::{Read, Shared};"),
            ("m/early/mod.rs", ""),
            ("m/early/inner.rs", ""),
            ("m/late/mod.rs", ""),
            ("m/late/inner.rs", ""),
        ];
        let all = base.iter().chain(files).map(|(file, code)| (file.into(), code.to_string()));
        Source::new(all).faults_inside("m", &["early", "late"]).join("; ")
    };
    let circle = "a circle in m: a -> b, b -> a";
    let backward = "m/early uses late, which comes after it";
    for (file, code, expected) in [
        ("m/late/inner.rs", "use crate::m::{A, early::inner::E};", ""),
        ("m/b.rs", "use super::a::A;", circle),
        ("m/b.rs", "fn f() -> crate::m::A {}", circle),
        ("m/b.rs", "mod tests { use super::super::A; }", ""),
        ("m/early/inner.rs", "use crate::m::Late;", backward),
        ("m/early/mod.rs", "use super::late;", backward),
        ("m/new/inner.rs", "", "m/new is not both a folder and in the table"),
    ] {
        assert_eq!(faults(&[(file, code)]), expected, "{file}: {code}");
    }
}
