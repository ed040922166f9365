//! A module uses only those above it in the table of `docs/architecture.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// Collects the names in the crate's root that the paths in `code` lead to. `depth` is how far
/// below the root the code's module lies.
fn scan(code: TokenStream, depth: usize, used: &mut BTreeSet<String>) {
    let tokens = Vec::from_iter(code);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Ident(word) if word == "crate" => follow(&tokens[at + 1..], 0, used),
            TokenTree::Ident(word) if word == "super" => follow(&tokens[at..], depth, used),
            TokenTree::Group(group) => {
                let is_module =
                    matches!(&tokens[..at], [.., TokenTree::Ident(word), _] if word == "mod");
                scan(group.stream(), depth + usize::from(is_module), used);
            }
            _ => {}
        }
    }
}

/// Goes along the path at the start of `tokens`, from `depth` modules below the root.
fn follow(tokens: &[TokenTree], mut depth: usize, used: &mut BTreeSet<String>) {
    for token in tokens {
        match (token, token.to_string().as_str()) {
            (_, ":" | "self") => continue,
            (_, "super") => {
                depth = depth.saturating_sub(1);
                continue;
            }
            (TokenTree::Group(list), _) => {
                let list = Vec::from_iter(list.stream());
                let paths = list.split(|token| token.to_string() == ",");
                paths.for_each(|path| follow(path, depth, used));
            }
            (_, name) if depth == 0 => _ = used.insert(name.to_owned()),
            _ => {}
        }
        return;
    }
}

/// What a file uses and may not. A glob of the root, or another name for it, counts too.
fn violations(order: &[&str], file: &Path, code: &str) -> Vec<String> {
    let module = file.with_extension("");
    let module: Vec<_> = module.iter().filter(|part| *part != "mod").collect();
    let Some(rank) = order.iter().position(|name| module[0] == *name) else {
        return vec!["no row in the table".into()];
    };
    let mut used = BTreeSet::new();
    scan(code.parse().unwrap(), module.len(), &mut used);
    used.into_iter().filter(|name| !order[..=rank].contains(&name.as_str())).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn modules_use_only_those_above_them() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| module |"));
    let rows = table.take_while(|line| line.starts_with('|'));
    let order: Vec<_> = rows.filter_map(|row| row.split('`').nth(1)).collect();

    let (source, mut faults) = (root.join("src"), Vec::new());
    for path in rust_files(&source) {
        let file = path.strip_prefix(&source).unwrap();
        if file != "lib.rs" && file != "main.rs" {
            let names = violations(&order, file, &fs::read_to_string(&path).unwrap());
            faults.extend(names.iter().map(|name| format!("src/{}: {name}", file.display())));
        }
    }
    let is_gone =
        |name: &&&str| !source.join(name).is_dir() && !source.join(format!("{name}.rs")).is_file();
    faults.extend(order.iter().filter(is_gone).map(|name| format!("{name}: no such module")));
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
        let found = violations(&["low", "mid", "high"], Path::new(file), code);
        assert_eq!(found.join(" "), expected, "{file}: {code}");
    }
}
