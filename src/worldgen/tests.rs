use super::*;
use crate::world::Shape;

/// Every code is a cube, but for those that a tree may grow into.
struct CodesOnly;

impl BlockCatalog for CodesOnly {
    fn block(&self, code: &str) -> Block {
        match code.trim_start_matches("game:").split('-').next() {
            Some("air") => Block::air().clone(),
            Some("tallgrass" | "water" | "leaves") => Block::new(code, Shape::empty()),
            _ => Block::new(code, Shape::cube()),
        }
    }
}

fn fingerprint(terrain: &Terrain, chunks: impl Iterator<Item = ChunkPos>) -> u64 {
    let mut hash = 0_u64;
    for chunk in chunks.map(|at| terrain.chunk(at)) {
        for column in 0..256 {
            chunk.runs(column & 15, column >> 4, chunk.heights(), |block, heights| {
                for byte in heights.flat_map(|_| block.code().bytes()) {
                    hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
                }
            });
        }
    }
    hash
}

/// Saves hold only what differs from this terrain. If it must change, see `GENERATOR_VERSION`.
#[test]
fn generator_version_1_makes_the_blocks_that_it_always_has() {
    let (small, huge) = (Terrain::new(1, 150, &CodesOnly), Terrain::new(7, 1_024_000, &CodesOnly));
    let far = (0..40).map(|i| ChunkPos::new(32_000 + 7 * i, 32_000 - 11 * i));
    assert_eq!(
        [fingerprint(&small, small.chunks()), fingerprint(&huge, far)],
        [0xd1060c43904e7a62, 0xeb8dae0fe8aae56c]
    );
}

#[test]
fn trees_are_whole_where_chunks_meet() {
    let world = World::generate(1, 256, &CodesOnly);
    let is = |cell, code| world.block(cell).is_some_and(|block| block.code().starts_with(code));
    let cells = Cell::new(2, SEA_LEVEL, 2).through(Cell::new(253, 100, 253));
    let tops = cells.filter(|cell| is(*cell, "game:log") && !is(cell.offset(0, 1, 0), "game:log"));
    let mut on_a_border = 0;
    for top in tops {
        for tip in [[2, 0], [-2, 0], [0, 2], [0, -2]].map(|[x, z]| top.offset(x, 0, z)) {
            assert_ne!(world.block(tip), Some(Block::air()), "the tree at {top}");
            on_a_border += usize::from([tip.x >> 4, tip.z >> 4] != [top.x >> 4, top.z >> 4]);
        }
    }
    assert!(on_a_border > 10);
}
