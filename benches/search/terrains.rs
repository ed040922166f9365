//! Where the voxels come from.

use std::path::Path;

use stratum_host::mods::Content;
use stratum_host::world::{Cell, World};

use crate::voxels::{Voxel, Voxels};
use crate::workloads::Picker;

const SIZE: i32 = 512;

fn content() -> Content {
    Content::load(&[]).expect("there is no folder to read")
}

pub fn open(path: &Path) -> World {
    World::open(path, &content()).expect("the world can be read")
}

/// The server's own terrain: cliffs, caves, lakes and trees.
pub fn rough() -> Voxels {
    Voxels::of(&World::generate(1, SIZE as u32, &content()))
}

pub fn real(path: &Path) -> Voxels {
    Voxels::of(&open(path))
}

/// Gentle slopes, with a tree for every hundred columns.
pub fn hills() -> Voxels {
    let ground = |x: i32, z: i32| {
        let (x, z) = (f64::from(x), f64::from(z));
        (20.0 + 7.0 * (x / 31.0).sin() * (z / 43.0).cos() + 3.0 * (x / 13.0 + z / 17.0).sin())
            as i32
    };
    let mut voxels =
        Voxels::from_fn(
            [SIZE, 64, SIZE],
            |Cell { x, y, z }| {
                if y < ground(x, z) { Voxel::Solid } else { Voxel::Air }
            },
        );
    let mut picker = Picker::new(2);
    for _ in 0..SIZE * SIZE / 100 {
        let (x, z) = (picker.whole(1..=SIZE - 2), picker.whole(1..=SIZE - 2));
        let crown = ground(x, z) + picker.whole(4..=6);
        voxels.fill(x, z, 0..crown, Voxel::Solid);
        (0..9).for_each(|i| {
            voxels.fill(x + i % 3 - 1, z + i / 3 - 1, crown..crown + 2, Voxel::Solid)
        });
    }
    voxels
}
