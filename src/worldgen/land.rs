//! The ground itself. Each column follows from the seed and its own place alone.

use fastnoise_lite::{FastNoiseLite, FractalType};

use super::village::VILLAGE_RADIUS;
use super::{HEIGHT, Palette};
use crate::util::Random;
use crate::world::{Block, Cell, Section};

/// Water fills the cells below this y.
pub(crate) const SEA_LEVEL: i32 = 64;
const SNOW_LINE: i32 = 88;
const VILLAGE_LEVEL: i32 = 70;
/// Over this many blocks the land eases from the village's level into its own.
const VILLAGE_SLOPE: f64 = 28.0;
const CLIFF_HEIGHT: f64 = 7.0;

pub(super) struct Landscape {
    seed: u64,
    village: [i32; 2],
    hills: FastNoiseLite,
    cliffs: FastNoiseLite,
    cave_course: FastNoiseLite,
    cave_depth: FastNoiseLite,
    rock: Block,
    soil: Block,
    turf: Block,
    sand: Block,
    water: Block,
    grass: Block,
    snow: [Block; 3],
}

/// One column, as the y at which each of its layers ends.
#[derive(Clone, Copy)]
struct Strata<'a> {
    surface: i32,
    cave: (i32, i32),
    cover: &'a Block,
}

impl Landscape {
    pub(super) fn new(seed: u64, village: [i32; 2], palette: &Palette) -> Self {
        let mut random = Random::new(seed);
        let mut noise = |wavelength: f32, octaves| {
            let mut noise = FastNoiseLite::with_seed(random.whole(0..=1 << 30));
            noise.set_frequency(Some(1.0 / wavelength));
            noise.set_fractal_type(Some(FractalType::FBm));
            noise.set_fractal_octaves(Some(octaves));
            noise
        };
        Self {
            seed,
            village,
            hills: noise(230.0, 4),
            cliffs: noise(150.0, 2),
            cave_course: noise(110.0, 1),
            cave_depth: noise(170.0, 1),
            rock: palette.get("rock-granite"),
            soil: palette.get("soil-medium-none"),
            turf: palette.get("soil-medium-normal"),
            sand: palette.get("sand-granite"),
            water: palette.get("water-still-7"),
            grass: palette.get("tallgrass-medium-free"),
            snow: [1, 2, 3].map(|layers| palette.get(&format!("snowlayer-{layers}"))),
        }
    }

    /// The first cell above the ground in the middle of the village.
    pub(super) fn village_centre(&self) -> Cell {
        Cell::new(self.village[0], VILLAGE_LEVEL, self.village[1])
    }

    /// 0 in the village, rising to 1 where the land is wild.
    fn wildness(&self, x: i32, z: i32) -> f64 {
        let distance = (x - self.village[0]).abs().max((z - self.village[1]).abs());
        (f64::from(distance - VILLAGE_RADIUS) / VILLAGE_SLOPE).clamp(0.0, 1.0)
    }

    /// The y of the first cell above the ground.
    fn surface(&self, x: i32, z: i32) -> i32 {
        let sample = |noise: &FastNoiseLite| f64::from(noise.get_noise_2d(x.into(), z.into()));
        let hills = sample(&self.hills);
        // Cliffs fade out on low ground, which leaves ways up onto every plateau.
        let cliff = ((sample(&self.cliffs) - 0.2) * 60.0).clamp(0.0, 1.0)
            * (hills * 4.0 + 0.6).clamp(0.0, 1.0);
        let wild = f64::from(SEA_LEVEL) + 9.0 + hills * 19.0 + cliff * CLIFF_HEIGHT;
        VILLAGE_LEVEL + ((wild - f64::from(VILLAGE_LEVEL)) * self.wildness(x, z)).round() as i32
    }

    /// The floor and the ceiling of the winding tunnel, which opens where it meets a slope.
    fn cave(&self, x: i32, z: i32, surface: i32) -> (i32, i32) {
        let off_course = self.cave_course.get_noise_2d(x.into(), z.into()).abs() / 0.09;
        if off_course >= 1.0 || surface <= SEA_LEVEL + 1 || self.wildness(x, z) < 0.5 {
            return (0, 0);
        }
        let floor =
            SEA_LEVEL + 2 + (self.cave_depth.get_noise_2d(x.into(), z.into()) * 12.0) as i32;
        (floor, floor + 2 + (3.0 * (1.0 - off_course * off_course)) as i32)
    }

    fn strata(&self, x: i32, z: i32, random: &mut Random) -> Strata<'_> {
        let surface = self.surface(x, z);
        let cave = self.cave(x, z, surface);
        let grassy = random.chance(0.15);
        let cover = match surface {
            _ if (cave.0..cave.1).contains(&(surface - 1)) => Block::air(),
            ..SEA_LEVEL => &self.water,
            SNOW_LINE.. => &self.snow[((surface - SNOW_LINE) / 2).min(2) as usize],
            _ if grassy && surface > SEA_LEVEL + 1 && self.wildness(x, z) > 0.0 => &self.grass,
            _ => Block::air(),
        };
        Strata { surface, cave, cover }
    }

    /// Where a tree can stand in this column: on wild turf.
    pub(super) fn tree_root(&self, x: i32, z: i32) -> Option<Cell> {
        let surface = self.surface(x, z);
        let on_turf =
            (SEA_LEVEL + 2..SNOW_LINE).contains(&surface) && self.cave(x, z, surface).1 < surface;
        (on_turf && self.wildness(x, z) > 0.2).then_some(Cell::new(x, surface, z))
    }

    fn block<'a>(&'a self, strata: Strata<'a>, y: i32) -> &'a Block {
        match strata.surface - y {
            _ if (strata.cave.0..strata.cave.1).contains(&y) => Block::air(),
            0 => strata.cover,
            ..0 if y < SEA_LEVEL => &self.water,
            ..0 => Block::air(),
            1..=3 if strata.surface <= SEA_LEVEL + 1 => &self.sand,
            1 => &self.turf,
            2..=3 => &self.soil,
            _ => &self.rock,
        }
    }

    pub(super) fn chunk(&self, corner: Cell) -> Vec<Section> {
        let mut random = Random::at(self.seed, corner.x, corner.z);
        let columns: [Strata; 256] = std::array::from_fn(|i| {
            self.strata(corner.x + i as i32 % 16, corner.z + i as i32 / 16, &mut random)
        });
        let rock_below = |strata: &Strata| match strata.cave {
            (0, 0) => strata.surface - 3,
            (floor, _) => floor.min(strata.surface - 3),
        };
        let solid_top = columns.iter().map(rock_below).fold(HEIGHT, i32::min);
        let air_bottom = columns.iter().map(|strata| strata.surface + 1).fold(SEA_LEVEL, i32::max);
        let (rock, air) = (Section::filled(&self.rock), Section::filled(Block::air()));
        let section = |y| match y {
            _ if y + 16 <= solid_top => rock.clone(),
            _ if y >= air_bottom => air.clone(),
            _ => Section::from_fn(Cell { y, ..corner }, |cell| {
                self.block(columns[((cell.z & 15) * 16 + (cell.x & 15)) as usize], cell.y)
            }),
        };
        (0..HEIGHT).step_by(16).map(section).collect()
    }
}
