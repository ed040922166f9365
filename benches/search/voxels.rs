//! The benchmark's terrain: the generated world as cubes and water in one flat array, which
//! both contestants read.

use stratum_host::mods::Content;
use stratum_host::world::{Block, BlockSource, Cell, ChunkState, Section, Shape, World};

pub const SIZE: i32 = 512;
pub const HEIGHT: i32 = 128;

#[derive(Clone, Copy, PartialEq)]
pub enum Voxel {
    Air,
    Solid,
    Water,
}

pub struct Voxels {
    cells: Vec<Voxel>,
    blocks: [Block; 3],
}

fn column_start(x: i32, z: i32) -> usize {
    ((z * SIZE + x) * HEIGHT) as usize
}

impl Voxels {
    pub fn generate(seed: u64) -> Self {
        let content = Content::load(&[]).expect("there is no folder to read");
        let world = World::generate(seed, SIZE as u32, &content);
        let cells = (0..SIZE * SIZE * HEIGHT).map(|i| {
            let cell = Cell::new(i / HEIGHT % SIZE, i % HEIGHT, i / HEIGHT / SIZE);
            match world.block(cell).map(Block::shape) {
                Some(shape) if shape.is_solid() => Voxel::Solid,
                Some(shape) if shape.is_water() => Voxel::Water,
                _ => Voxel::Air,
            }
        });
        let blocks = [
            Block::air().clone(),
            Block::new("solid", Shape::cube()),
            Block::new("water", Shape::water()),
        ];
        Self { cells: cells.collect(), blocks }
    }

    pub fn column(&self, x: i32, z: i32) -> Option<&[Voxel]> {
        let inside = (0..SIZE).contains(&x) && (0..SIZE).contains(&z);
        inside.then(|| &self.cells[column_start(x, z)..][..HEIGHT as usize])
    }

    /// The heights at which a body two blocks high can stand, dry, in a column.
    pub fn floors(&self, x: i32, z: i32) -> Vec<i32> {
        let windows = (1..).zip(self.column(x, z).unwrap_or_default().windows(3));
        windows
            .filter(|(_, cells)| *cells == [Voxel::Solid, Voxel::Air, Voxel::Air])
            .map(|(y, _)| y)
            .collect()
    }

    /// Builds a pen nine blocks square, with walls that nothing nearby is high enough to get
    /// onto, and returns the cell in its middle.
    pub fn build_pen(&mut self, x: i32, z: i32) -> Option<Cell> {
        let square = |radius: i32| {
            (-radius..=radius).flat_map(move |dx| (-radius..=radius).map(move |dz| (dx, dz)))
        };
        let floor = *self.floors(x, z).last()?;
        let top = square(5).filter_map(|(dx, dz)| self.floors(x + dx, z + dz).pop()).max()? + 2;
        for (dx, dz) in square(4) {
            let height = if dx.abs().max(dz.abs()) == 4 { top } else { floor };
            let column = &mut self.cells[column_start(x + dx, z + dz)..][..HEIGHT as usize];
            column[floor as usize - 1..].fill(Voxel::Air);
            column[floor as usize - 1..height as usize].fill(Voxel::Solid);
        }
        Some(Cell::new(x, floor, z))
    }
}

impl BlockSource for Voxels {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        self.column(x, z).map_or(ChunkState::Absent, |_| ChunkState::Loaded(0..HEIGHT))
    }

    fn section(&self, origin: Cell) -> Section {
        Section::from_fn(origin, |cell| {
            &self.blocks[self.cells[column_start(cell.x, cell.z) + cell.y as usize] as usize]
        })
    }
}
