//! Lets a search cross uniform ground by shortcuts, as in jump point search.
//!
//! Of the many equally cheap ways across such ground, one is enough: the one that makes its
//! diagonal moves first. So after a move, only some directions lead on; any other is covered by
//! a way around that is cheaper, or as cheap and ends straight. Where that leaves no choice, the
//! search need not stop. Each such way is checked on the tile's own moves, so steps, drops and
//! floors above each other need no special case.

use crate::nav::graph::Graph;
use crate::nav::rules::{DIRECTIONS, MOVE_COSTS};

/// For each direction, a bit for itself and, if it is diagonal, for the two beside it.
const NATURAL: [u8; 8] = [1, 2, 4, 8, 16 | 1 | 4, 32 | 2 | 4, 64 | 1 | 8, 128 | 2 | 8];

/// One node's shortcuts, which all end within its tile or on a ghost.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Shortcuts {
    /// For each direction, the end's index less this node's.
    pub(crate) ends: [i16; 8],
    pub(crate) spans: [ShortcutSpan; 8],
    /// For each direction that the node is reached in, a bit for each that leads on.
    pub(crate) onward: [u8; 8],
}

/// The length of a shortcut, and what kind it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ShortcutSpan(u8);

impl ShortcutSpan {
    const LIVE: u8 = 64;
    const UNUSUAL: Self = Self(u8::MAX);

    /// In moves.
    pub(crate) fn length(self) -> i32 {
        (self.0 % Self::LIVE).into()
    }

    /// There is a choice to make at its end. Otherwise it is of use only to reach a goal on it.
    pub(crate) fn is_live(self) -> bool {
        self.0 & Self::LIVE != 0
    }
}

impl Shortcuts {
    /// The node is not plain, and has no shortcuts.
    pub(crate) fn is_unusual(&self) -> bool {
        self.spans[0] == ShortcutSpan::UNUSUAL
    }

    /// For a ghost: its place in its column, from the bottom.
    pub(crate) fn layer(&self) -> u16 {
        self.ends[0] as u16
    }

    /// Whether a shortcut that arrives in this direction has to end here.
    fn stops(&self, direction: usize) -> bool {
        let onward = self.onward[direction];
        let beside = onward & NATURAL[direction] & !(1 << direction);
        self.is_unusual()
            || onward & !NATURAL[direction] != 0
            || (0..4).any(|side| beside >> side & 1 == 1 && self.spans[side].is_live())
    }
}

pub(super) fn find(graph: &Graph) -> Box<[Shortcuts]> {
    let mut all = vec![Shortcuts::default(); graph.nodes.len()];
    find_onward(graph, &mut all);
    for ((index, node), shortcuts) in
        (0..).zip(&graph.nodes).zip(&mut all).filter(|((_, node), _)| !node.is_plain())
    {
        shortcuts.spans[0] = ShortcutSpan::UNUSUAL;
        shortcuts.ends[0] = (index - graph.starts[node.column()]) as i16;
    }
    // Straight ones come first, and each direction is worked against, so that a shortcut can
    // build on the next node's.
    for (direction, [x, z]) in DIRECTIONS.into_iter().enumerate() {
        for i in 0..all.len() {
            let index = if [z, x] > [0, 0] { all.len() - 1 - i } else { i };
            if graph.nodes[index].is_plain() {
                (all[index].ends[direction], all[index].spans[direction]) =
                    shortcut(graph, &all, index, direction);
            }
        }
    }
    all.into()
}

fn shortcut(
    graph: &Graph,
    all: &[Shortcuts],
    index: usize,
    direction: usize,
) -> (i16, ShortcutSpan) {
    let step = graph.nodes[index].steps[direction];
    if step == 0 {
        return (0, ShortcutSpan(0));
    }
    let next = index.wrapping_add_signed(step.into());
    let rest = &all[next];
    match step.checked_add(rest.ends[direction]).filter(|_| !rest.stops(direction)) {
        None => (step, ShortcutSpan(1 | ShortcutSpan::LIVE)),
        Some(_) if rest.onward[direction] >> direction & 1 == 0 => (step, ShortcutSpan(1)),
        Some(end) => (end, ShortcutSpan(rest.spans[direction].0 + 1)),
    }
}

fn find_onward(graph: &Graph, all: &mut [Shortcuts]) {
    // A way's rank is its cost, and then whether it ends diagonally. The lowest bit of a cost is
    // not free for that, hence the doubling.
    let rank = |cost: u32, direction: usize| 2 * cost + u32::from(direction >= 4);
    // A missing move leads back to its own node.
    let follow = |from: usize, direction: usize| {
        let to = from.wrapping_add_signed(graph.nodes[from].steps[direction].into());
        (to, if to == from { u32::MAX / 8 } else { MOVE_COSTS[direction] + graph.penalties[to] })
    };
    let moves: Vec<[_; 8]> = (0..all.len())
        .map(|from| std::array::from_fn(|direction| follow(from, direction)))
        .collect();
    let mut best = vec![(usize::MAX, 0); all.len()];
    for (origin, first_moves) in moves.iter().enumerate() {
        let mut offer = |node: usize, rank: u32| {
            let (owner, least) = best[node];
            best[node] = (origin, if owner == origin { least.min(rank) } else { rank });
        };
        offer(origin, 0);
        for (first, &(middle, cost)) in first_moves.iter().enumerate() {
            offer(middle, rank(cost, first));
            for (second, &(end, more)) in moves[middle].iter().enumerate() {
                offer(end, rank(cost + more, second));
            }
        }
        for (first, &(middle, cost)) in
            first_moves.iter().enumerate().filter(|(_, to)| to.0 != origin)
        {
            for (second, &(end, more)) in moves[middle].iter().enumerate() {
                all[middle].onward[first] |=
                    u8::from(rank(cost + more, second) == best[end].1) << second;
            }
        }
    }
}
