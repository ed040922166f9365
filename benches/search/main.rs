//! Runs the search beside the `pathfinding` crate on the same terrain, one thread each, checks
//! that every cost agrees, and prints the tables that `docs/performance.md` holds.
//!
//! After `--`, a folder adds the Minecraft worlds and the Moving AI maps in it. The word `whole`,
//! `warm`, `variants` or `flight` picks a table, and any other word picks the terrains and maps
//! that hold it.

mod flight;
mod grids;
mod peer;
mod race;
mod tables;
mod terrains;
mod variants;
mod voxels;
mod whole_cost;
mod workloads;

use std::path::{Path, PathBuf};

use tables::Tables;

/// The files under a folder whose names end in `ending`, in order.
fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.to_string_lossy().ends_with(ending) {
            found.push(path);
        } else {
            found.extend(files(&path, ending));
        }
    }
    found.sort();
    found
}

fn name(path: Option<&Path>) -> String {
    path.and_then(Path::file_name).unwrap_or_default().to_string_lossy().into()
}

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let arguments = std::env::args().skip(1).filter(|word| !word.starts_with('-'));
    let (folders, words): (Vec<_>, Vec<_>) = arguments.partition(|word| Path::new(word).is_dir());
    let find = |ending| folders.iter().flat_map(move |folder| files(Path::new(folder), ending));
    let mut tables = Tables::new(words);

    if tables.wants_terrain("rough") {
        tables.race_on_voxels("rough", terrains::rough());
    }
    if tables.wants_terrain("hills") {
        tables.race_on_voxels("hills", terrains::hills());
    }
    for region in find("region") {
        let terrain = name(region.parent());
        if tables.wants_terrain(&terrain) {
            tables.race_on_voxels(&terrain, terrains::real(&region));
        }
    }
    for file in find(".map") {
        let name = format!("Moving AI {}", name(Some(&file)));
        if tables.wants_terrain(&name) && tables.wants("warm") {
            let (grid, world) = (grids::Grid::read(&file), terrains::open(&file));
            let peer = |from, to| grid.search(from, to);
            tables.race_on_map(&name, (&world, world.bounds()), &grids::scenarios(&file), peer);
        }
    }
    for file in find(".3dmap") {
        let name = format!("Moving AI {}", name(Some(&file)));
        if tables.wants_terrain(&name) && tables.wants("flight") {
            tables.race_on_voxel_map(&name, &file);
        }
    }
    tables.print();
}
