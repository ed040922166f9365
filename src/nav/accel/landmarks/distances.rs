//! One stance's costs to and from the landmarks, and the bound that they give.

pub(super) const TO: usize = 8;
const FROM: usize = 8;
/// The lane of `from` whose sources are all the stances that can reach the first landmark. It is
/// infinite just in places that are sealed both ways, and so tells those from the top of a tree.
pub(super) const UNSEALED: usize = FROM - 2;
/// The lane of `from` whose sources are the places where a path may come in from outside the
/// tiles' moves: the ends of links, and the edges of chunks that are not loaded.
pub(super) const OUTSIDE: usize = FROM - 1;
/// Finite distances stop growing here, at 120,000 blocks, which keeps every sum exact in an `f32`.
pub(super) const FARTHEST: f32 = (1 << 23) as f32;

/// One stance's costs in seventieths of a block, or infinity. It fills one cache line, and is
/// in floats because every processor has vector minima for those.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct LandmarkDistances {
    pub(super) to: [f32; TO],
    pub(super) from: [f32; FROM],
}

/// These compile to one instruction, and give `b` where `a` is not a number.
#[inline(always)]
pub(super) fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn greatest(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl LandmarkDistances {
    pub(super) const UNKNOWN: Self = Self { to: [f32::INFINITY; TO], from: [f32::INFINITY; FROM] };

    /// The distances of a goal that is either of two stances.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            to: std::array::from_fn(|i| greatest(self.to[i], other.to[i])),
            from: std::array::from_fn(|i| least(self.from[i], other.from[i])),
        }
    }

    /// Whether there was a way to here from the landmarks when they were built, or has been since.
    pub(crate) fn is_on_mainland(&self) -> bool {
        self.from[0].is_finite()
    }

    /// No path from here to the goal costs less. `None` if there is no path.
    #[inline(always)]
    pub(crate) fn bound_to(&self, goal: &Self) -> Option<u32> {
        let mut best = [0.0; 4];
        for i in 0..TO {
            best[i % 4] = greatest(self.to[i] - goal.to[i], best[i % 4]);
        }
        for i in 0..FROM {
            best[i % 4] = greatest(goal.from[i] - self.from[i], best[i % 4]);
        }
        let by_moves = greatest(greatest(best[0], best[2]), greatest(best[1], best[3]));
        let bound = least(by_moves, goal.from[OUTSIDE]);
        (bound < f32::INFINITY).then_some(bound as u32)
    }
}
