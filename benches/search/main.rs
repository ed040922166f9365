//! Runs the search beside the `pathfinding` crate on the same terrain, one thread each, checks
//! that every cost agrees, and prints the tables that `docs/performance.md` holds.
//!
//! `cargo bench --bench search -- WORD…` runs only the rows with all those words. An argument
//! that is a folder adds the Minecraft worlds and the Moving AI maps in it.

mod grids;
mod peer;
mod race;
mod terrains;
mod voxels;
mod workloads;

use std::path::{Path, PathBuf};

use race::{Prepared, Row};
use voxels::Voxels;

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

fn race_on_voxels(terrain: &str, mut voxels: Voxels, wanted: &dyn Fn(&str) -> bool) -> String {
    let enclosures = workloads::build_enclosures(&mut voxels);
    let prepared = Prepared::new(&voxels, voxels.bounds());
    for workload in workloads::all(&voxels, &prepared.map.pin(), &enclosures) {
        let name = format!("{terrain}, {}", workload.name);
        if wanted(&name) {
            let peer = |from, to| peer::search(&voxels, from, to, workload.budget);
            Row::race(&prepared, &workload, peer).print(&name);
        }
    }
    prepared.costs(terrain)
}

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let arguments = std::env::args().skip(1).filter(|word| !word.starts_with('-'));
    let (folders, words): (Vec<_>, Vec<_>) = arguments.partition(|word| Path::new(word).is_dir());
    let wanted = |name: &str| words.iter().all(|word| name.contains(word));
    let any_wanted =
        |terrain: &str| workloads::NAMES.iter().any(|name| wanted(&format!("{terrain}, {name}")));
    let find = |ending| folders.iter().flat_map(move |folder| files(Path::new(folder), ending));
    let mut costs = Vec::new();

    println!("{}", Row::HEADER);
    for (terrain, make) in
        [("rough", terrains::rough as fn() -> Voxels), ("hills", terrains::hills)]
    {
        costs.extend(any_wanted(terrain).then(|| race_on_voxels(terrain, make(), &wanted)));
    }
    for region in find("region") {
        let terrain = name(region.parent());
        costs.extend(
            any_wanted(&terrain)
                .then(|| race_on_voxels(&terrain, terrains::real(&region), &wanted)),
        );
    }
    let mut ratios = Vec::new();
    for file in find(".map") {
        let name = format!("Moving AI {}", name(Some(&file)));
        if wanted(&name) {
            let (grid, world) = (grids::Grid::read(&file), terrains::open(&file));
            let prepared = Prepared::new(&world, world.bounds());
            let row =
                Row::race(&prepared, &grids::scenarios(&file), |from, to| grid.search(from, to));
            row.print(&name);
            ratios.push(row.ratio);
            costs.push(prepared.costs(&name));
        }
    }
    if !ratios.is_empty() {
        let mean = ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64;
        println!("| Moving AI, geometric mean | | | | **{:.1}** | |", mean.exp());
    }
    println!("\n{}\n{}", Prepared::HEADER, costs.join("\n"));
}
