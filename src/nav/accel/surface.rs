//! The main floor of a tile in three bytes a column, which stay in the processor's cache where
//! the nodes and the masks do not. It is enough to follow a direct path.

use crate::nav::graph::{Components, GRID, Graph};

/// A smaller component is a pen, a roof or the top of a tree.
const MIN_COMPONENT: u32 = 100;

/// At most one stance of each column, ghosts' included.
#[derive(Debug)]
pub(crate) struct Surface([SurfacePos; GRID * GRID]);

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(Rust, packed)]
pub(crate) struct SurfacePos {
    /// The feet, in [`Surface::STEPS`] to a block.
    pub(crate) height: i16,
    /// A bit for each direction in which a move without a penalty stays on the surface.
    moves: u8,
}

impl SurfacePos {
    const NONE: Self = Self { height: i16::MIN, moves: 0 };

    /// Minus infinity where the surface has a hole.
    #[inline(always)]
    pub(crate) fn feet(self) -> f64 {
        match self.height {
            i16::MIN => f64::NEG_INFINITY,
            height => f64::from(height) / f64::from(Surface::STEPS),
        }
    }

    #[inline(always)]
    pub(crate) fn leads(self, direction: usize) -> bool {
        self.moves >> direction & 1 == 1
    }
}

/// A node's height, if that is a whole number of steps and it is the only stance of its cell.
fn height_of(graph: &Graph, index: u32) -> Option<i16> {
    let (node, feet) = (&graph.nodes[index as usize], graph.feet[index as usize]);
    let is_near = |other: &u32| (graph.feet[*other as usize] - feet).abs() < 1.0;
    let is_alone = graph.column(node.column()).filter(is_near).count() == 1;
    let steps = feet * f64::from(Surface::STEPS);
    let fits = f64::from(steps as i16) == steps && steps as i16 != i16::MIN;
    (fits && is_alone && !node.is_afloat()).then_some(steps as i16)
}

impl Surface {
    pub(crate) const STEPS: i32 = 16;

    pub(super) fn of(graph: &Graph, components: &Components) -> Self {
        let size = |index: &u32| {
            let is_own = !graph.nodes[*index as usize].is_ghost();
            if is_own { components.get(components.of(*index)).size } else { 0 }
        };
        let with_height = |index: u32| Some((index, height_of(graph, index)?));
        let mut chosen: [_; GRID * GRID] = std::array::from_fn(|column| {
            let roomiest = graph.column(column).max_by_key(size);
            roomiest.filter(|index| size(index) >= MIN_COMPONENT).and_then(with_height)
        });
        let mut surface = [SurfacePos::NONE; GRID * GRID];
        for column in 0..GRID * GRID {
            let Some((index, _)) = chosen[column].filter(|(index, _)| size(index) > 0) else {
                continue;
            };
            for (direction, step) in graph.nodes[index as usize].steps.into_iter().enumerate() {
                let to = index.wrapping_add_signed(step.into());
                let target = &graph.nodes[to as usize];
                let is_free = step != 0 && graph.penalties[to as usize] == 0;
                // A ghost has no component, so the first move onto it chooses it.
                let there = &mut chosen[target.column()];
                if is_free && target.is_ghost() && there.is_none() {
                    *there = with_height(to);
                }
                let stays_on = is_free && there.is_some_and(|(index, _)| index == to);
                surface[column].moves |= u8::from(stays_on) << direction;
            }
        }
        for (position, chosen) in surface.iter_mut().zip(chosen) {
            position.height = chosen.map_or(i16::MIN, |(_, height)| height);
        }
        Self(surface)
    }

    #[inline(always)]
    pub(crate) fn at(&self, [x, z]: [u8; 2]) -> SurfacePos {
        self.0[usize::from(z) * GRID + usize::from(x)]
    }
}
