//! A terrain as cubes and water in one flat array, which the peer reads, and as sections.

use std::ops::Range;

use stratum_host::world::{Block, BlockSource, Cell, ChunkState, Section, Shape, World};

/// Layers of rock below a world and of air above it, which spare the peer any check of heights.
const PADDING: i32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Voxel {
    Air,
    Solid,
    Water,
}

pub struct Voxels {
    pub size: [i32; 3],
    cells: Vec<Voxel>,
    blocks: [Block; 3],
}

impl Voxels {
    /// Each side is a multiple of 16, and at most 1,024.
    pub fn from_fn(size: [i32; 3], voxel: impl Fn(Cell) -> Voxel) -> Self {
        let [width, height, length] = size;
        assert!(size.iter().all(|side| side % 16 == 0 && *side <= 1024), "a terrain of {size:?}");
        let cells = (0..width * height * length)
            .map(|i| voxel(Cell::new(i / height % width, i % height, i / height / width)));
        let blocks = [
            Block::air().clone(),
            Block::new("solid", Shape::cube()),
            Block::new("water", Shape::water()),
        ];
        Self { size, cells: cells.collect(), blocks }
    }

    /// Whatever has a collision box becomes a cube, and so does land that the world lacks.
    pub fn of(world: &World) -> Self {
        let (min, max) = world.bounds();
        let columns = (min.z..=max.z).flat_map(|z| (min.x..=max.x).map(move |x| (x, z)));
        let is_solid =
            |x, y, z| world.block(Cell::new(x, y, z)).is_some_and(|block| block.shape().is_solid());
        let top = columns
            .fold(min.y, |top, (x, z)| (top..=max.y).rfind(|&y| is_solid(x, y, z)).unwrap_or(top));
        let size =
            [max.x - min.x, top - min.y + 3 * PADDING, max.z - min.z].map(|side| (side | 15) + 1);
        Self::from_fn(size, |Cell { x, y, z }| {
            let cell = Cell::new(min.x + x, (min.y + y - PADDING).min(max.y), min.z + z);
            match world.block(cell).map(Block::shape) {
                Some(shape) if shape.is_water() && !shape.is_solid() => Voxel::Water,
                Some(shape) if !shape.is_solid() => Voxel::Air,
                _ => Voxel::Solid,
            }
        })
    }

    fn bounds(&self) -> (Cell, Cell) {
        (Cell::default(), self.size.map(|side| side - 1).into())
    }

    fn column_start(&self, x: i32, z: i32) -> Option<usize> {
        let [width, height, length] = self.size;
        ((x as u32) < width as u32 && (z as u32) < length as u32)
            .then(|| ((z * width + x) * height) as usize)
    }

    pub fn column(&self, x: i32, z: i32) -> Option<&[Voxel]> {
        Some(&self.cells[self.column_start(x, z)?..][..self.size[1] as usize])
    }

    /// Heights beyond the top are left out.
    pub fn fill(&mut self, x: i32, z: i32, heights: Range<i32>, voxel: Voxel) {
        if let Some(start) = self.column_start(x, z) {
            let [bottom, top] = [heights.start, heights.end].map(|y| y.min(self.size[1]) as usize);
            self.cells[start + bottom..start + top].fill(voxel);
        }
    }

    /// The heights at which a body two blocks high can stand, dry, in a column.
    pub fn floors(&self, x: i32, z: i32) -> Vec<i32> {
        let windows = (1..).zip(self.column(x, z).unwrap_or_default().windows(3));
        windows
            .filter(|(_, cells)| *cells == [Voxel::Solid, Voxel::Air, Voxel::Air])
            .map(|(y, _)| y)
            .collect()
    }
}

/// The same voxels as a world holds them once it has been read.
pub struct Sections {
    pub bounds: (Cell, Cell),
    /// In sections.
    size: [i32; 3],
    sections: Vec<Section>,
}

impl Voxels {
    pub fn sections(&self) -> Sections {
        let size @ [width, height, length] = self.size.map(|side| side / 16);
        let block_at = |Cell { x, y, z }| {
            let voxel = self.column(x, z).map_or(Voxel::Solid, |column| column[y as usize]);
            &self.blocks[voxel as usize]
        };
        let origins = (0..width * height * length)
            .map(|i| [i / height % width, i % height, i / height / width].map(|value| 16 * value));
        let sections = origins.map(|origin| Section::from_fn(origin.into(), block_at)).collect();
        Sections { bounds: self.bounds(), size, sections }
    }
}

impl BlockSource for Sections {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        let (_, last) = self.bounds;
        let is_inside = (0..=last.x).contains(&x) && (0..=last.z).contains(&z);
        if is_inside { ChunkState::Loaded(0..last.y + 1) } else { ChunkState::Absent }
    }

    fn section(&self, Cell { x, y, z }: Cell) -> Section {
        let [width, height, _] = self.size;
        self.sections[((z / 16 * width + x / 16) * height + y / 16) as usize].clone()
    }
}
