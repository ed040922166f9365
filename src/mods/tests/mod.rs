mod blocks;
mod creatures;
mod limits;
mod overlays;
mod packages;
mod patches;
mod types;

use std::fs;

use super::*;
use crate::nav::Body;
use crate::world::{Aabb, Block, BlockCatalog, Cell, Placement, World};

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
