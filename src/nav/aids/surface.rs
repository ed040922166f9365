//! The main floor of a tile in three bytes a column, which stay in the processor's cache where
//! the nodes do not. It is enough to follow a path that is as short as a straight line allows.

use crate::nav::components::Components;
use crate::nav::tile::{GRID, Graph};

/// A smaller component is a pen, a roof or the top of a tree.
const MIN_COMPONENT: u32 = 100;
const STEPS_PER_BLOCK: f64 = 16.0;

/// At most one stance of each column, ghosts' included.
#[derive(Debug)]
pub(crate) struct Surface([Spot; GRID * GRID]);

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(Rust, packed)]
pub(crate) struct Spot {
    height: i16,
    /// A bit for each direction in which a move without a toll leads to the next spot.
    moves: u8,
}

impl Spot {
    const NONE: Self = Self { height: i16::MIN, moves: 0 };

    /// Minus infinity where the column has no spot.
    #[inline(always)]
    pub(crate) fn feet(self) -> f64 {
        if self.height == i16::MIN {
            f64::NEG_INFINITY
        } else {
            f64::from(self.height) / STEPS_PER_BLOCK
        }
    }

    #[inline(always)]
    pub(crate) fn is_level_with(self, other: Self) -> bool {
        self.height == other.height
    }

    #[inline(always)]
    pub(crate) fn leads(self, direction: usize) -> bool {
        self.moves >> direction & 1 == 1
    }
}

impl Surface {
    pub(super) fn of(graph: &Graph, components: &Components) -> Self {
        let height = |index: u32| {
            let steps = graph.feet[index as usize] * STEPS_PER_BLOCK;
            let fits = f64::from(steps as i16) == steps && !graph.nodes[index as usize].is_afloat();
            Some(steps as i16).filter(|height| fits && *height != i16::MIN)
        };
        let size = |index: &u32| {
            let is_own = !graph.nodes[*index as usize].is_ghost();
            if is_own { components.get(components.of(*index)).size } else { 0 }
        };
        let mut chosen: [_; GRID * GRID] = std::array::from_fn(|column| {
            let roomiest =
                graph.column(column).max_by_key(size).filter(|index| size(index) >= MIN_COMPONENT);
            roomiest.and_then(|index| Some((index, height(index)?)))
        });
        let mut spots = [Spot::NONE; GRID * GRID];
        for column in 0..GRID * GRID {
            let Some((index, _)) = chosen[column].filter(|(index, _)| size(index) > 0) else {
                continue;
            };
            for (direction, step) in graph.nodes[index as usize].steps.into_iter().enumerate() {
                let to = index.wrapping_add_signed(step.into());
                let (target, is_free) =
                    (&graph.nodes[to as usize], step != 0 && graph.tolls[to as usize] == 0);
                let spot = &mut chosen[target.column()];
                if is_free && target.is_ghost() {
                    *spot = spot.or(height(to).map(|height| (to, height)));
                }
                spots[column].moves |=
                    u8::from(is_free && spot.is_some_and(|(index, _)| index == to)) << direction;
            }
        }
        for (spot, chosen) in spots.iter_mut().zip(chosen) {
            spot.height = chosen.map_or(i16::MIN, |(_, height)| height);
        }
        Self(spots)
    }

    #[inline(always)]
    pub(crate) fn at(&self, [x, z]: [u8; 2]) -> Spot {
        self.0[z as usize * GRID + x as usize]
    }
}
