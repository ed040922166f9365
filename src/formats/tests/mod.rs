mod anvil;
mod game_save;
mod mutations;
mod nbt_schematics;
mod samples;
mod sponge;
mod text;

use std::path::Path;

use super::{Census, open_store};
use crate::world::scene::Kit;
use crate::world::{Block, BlockCatalog, Cell, ChunkPos, Fitting, Shape, World};

/// The kit, and the kinds of block whose shape depends on their cell.
struct Fittings;

impl BlockCatalog for Fittings {
    fn block(&self, code: &str) -> Block {
        let panel = Shape::boxes([[0.0, 0.0, 0.875, 1.0, 1.0, 1.0]]);
        let shape = match code.strip_prefix("game:").unwrap_or(code) {
            "gate" => panel.fitted(Fitting::Door { width: 2, height: 2, by_hand: true }),
            "trapdoor" => Shape::boxes([[0.0, 0.0, 0.0, 1.0, 0.125, 1.0]])
                .fitted(Fitting::Trapdoor { by_hand: true }),
            "chiseledblock" => Shape::cube().fitted(Fitting::Chiselled),
            "minecraft:air" => Shape::empty(),
            path => match Fitting::of_part(path) {
                Some(part) => Shape::empty().fitted(part),
                None => Kit.block(path).shape().clone(),
            },
        };
        if code == "game:air" { Block::air().clone() } else { Block::new(code, shape) }
    }
}

/// Far more kinds of block than four bits hold, in a pattern that shows any mix-up of the axes.
fn patchwork(x: i32, y: i32, z: i32) -> String {
    match y {
        ..16 => format!("minecraft:b{}[a=1,b=2]", (x + 3 * y + 7 * z).rem_euclid(37)),
        _ => "minecraft:air".into(),
    }
}

#[track_caller]
fn assert_holds(world: &World, min: Cell, max: Cell, scene: samples::Scene) {
    for cell in min.through(max) {
        let expected = scene(cell.x, cell.y, cell.z);
        assert_eq!(world.block(cell).map(Block::code), Some(&*expected), "at {cell}");
    }
}

/// How many chunks are sound, and the errors without the folder's name.
fn census(path: &Path) -> (u64, Vec<String>) {
    let folder = format!("{}/", path.parent().unwrap().display());
    let (chunks, faults) = match open_store(path, &Fittings) {
        Ok(store) => {
            let census = Census::take(&*store, &Fittings, || {});
            (census.chunks, census.faults)
        }
        Err(fault) => (0, vec![fault]),
    };
    (chunks, faults.iter().map(|fault| fault.to_string().replace(&folder, "")).collect())
}

#[track_caller]
fn assert_one_fault(path: &Path, sound_chunks: u64, start: &str, cause: &str) {
    let (chunks, faults) = census(path);
    assert_eq!(chunks, sound_chunks, "{faults:?}");
    assert!(
        matches!(&faults[..], [fault] if fault.starts_with(start) && fault.contains(cause)),
        "expected {cause:?} in {faults:?}"
    );
}
