//! Seeded randomness, the same on every platform.

use std::ops::RangeInclusive;

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

#[derive(Clone, Debug)]
pub(crate) struct Random(Pcg64Mcg);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// A generator for one x and z, so that results do not depend on the order of visiting places.
    pub(crate) fn at(seed: u64, x: i32, z: i32) -> Self {
        Self::new(Self::new(seed).0.next_u64() ^ (u64::from(x as u32) << 32 | u64::from(z as u32)))
    }

    /// Uniform from `low` up to `high`.
    pub(crate) fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64)
    }

    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub(crate) fn whole(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.between(f64::from(*range.start()), f64::from(*range.end()) + 1.0).floor() as i32
    }

    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.between(0.0, items.len() as f64) as usize)
    }

    /// A horizontal offset in any direction, with a length from `shortest` up to `longest`.
    pub(crate) fn offset(&mut self, shortest: f64, longest: f64) -> [f64; 2] {
        let (sin, cos) = self.between(0.0, std::f64::consts::TAU).sin_cos();
        let length = self.between(shortest, longest);
        [cos * length, sin * length]
    }
}
