//! The 26 directions of flight as bits, and which of them a search need not try.
//!
//! A set of the 27 places around a stance has the bit `10 * x + 3 * z + y`, with each from 0 to 2,
//! because three rows of a brick's masks give it in that form. A direction is the number of the
//! bit that it leads to.

use std::sync::LazyLock;

use crate::nav::COST_UNIT;

/// The stance itself, and the heading of one that no move led to.
pub(super) const HERE: usize = 14;
/// The bits of one z.
pub(super) const LAYER: u32 = 7 | 7 << 10 | 7 << 20;
const ALL: u32 = LAYER | LAYER << 3 | LAYER << 6;

/// What each direction adds to x, y and z.
pub(super) const OFFSETS: [[i32; 3]; 32] = {
    let (mut offsets, mut bit) = ([[0; 3]; 32], 0);
    while bit < 32 {
        if ALL >> bit & 1 == 1 {
            offsets[bit as usize] = [bit / 10 - 1, bit % 10 % 3 - 1, bit % 10 / 3 - 1];
        }
        bit += 1;
    }
    offsets
};

/// The length of a move along 0, 1, 2 and 3 axes, each within 0.003%.
pub(super) const LENGTHS: [u32; 4] = [0, COST_UNIT, 12_671, 15_519];

/// The directions along 1, 2 and 3 axes.
pub(super) const BY_LENGTH: [u32; 3] = {
    let (mut sets, mut direction) = ([0; 3], 0);
    while direction < 32 {
        if axes(direction) > 0 {
            sets[axes(direction) - 1] |= 1 << direction;
        }
        direction += 1;
    }
    sets
};

/// How many coordinates a move changes.
pub(super) const fn axes(direction: usize) -> usize {
    let [x, y, z] = OFFSETS[direction];
    (x * x + y * y + z * z) as usize
}

pub(super) fn direction_of([x, y, z]: [i32; 3]) -> usize {
    (HERE as i32 + 10 * x + 3 * z + y) as usize
}

pub(super) fn opposite(direction: usize) -> usize {
    2 * HERE - direction
}

#[inline(always)]
pub(super) fn moved(position: [i32; 3], direction: usize) -> [i32; 3] {
    let offset = OFFSETS[direction % 32];
    [position[0] + offset[0], position[1] + offset[1], position[2] + offset[2]]
}

#[inline(always)]
pub(super) fn each(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// The moves that have none of these places at a corner of the box that they sweep.
#[inline(always)]
pub(super) fn moves_past(places: u32) -> u32 {
    const MIDDLE_X: u32 = 0x1FF << 10;
    const MIDDLE_Y: u32 = 0o222 | 0o222 << 10 | 0o222 << 20;
    const MIDDLE_Z: u32 = LAYER << 3;
    let mut barred = places;
    for (middle, shift) in [(MIDDLE_X, 10), (MIDDLE_Y, 1), (MIDDLE_Z, 3)] {
        barred |= (barred & middle) << shift | (barred & middle) >> shift;
    }
    ALL & !barred & !(1 << HERE)
}

/// What is worth trying after a move, where moves cost only their length and their change of height.
///
/// A move is left out if the stance before this one has another way to its end that is shorter,
/// or as short with a straighter last move. Of all the cheapest last moves to a stance, the
/// straightest is thus never left out. In open air this leaves the paths that take their moves
/// along three axes first and those along one last: one path to each stance.
pub(super) struct Successors {
    /// The moves that are never left out.
    natural: u32,
    /// The places that the other ways need, beyond those that the two moves themselves do.
    needed: u32,
    /// For each of those places, the moves that count again if it is blocked.
    forced: [u32; 32],
}

/// By the direction of the last move.
pub(super) static SUCCESSORS: LazyLock<[Successors; 32]> =
    LazyLock::new(|| std::array::from_fn(Successors::after));

impl Successors {
    fn after(heading: usize) -> Self {
        let mut successors = Self { natural: 0, needed: 0, forced: [0; 32] };
        for next in each(moves_past(0)) {
            let Some(needed) = other_way(heading, next) else {
                successors.natural |= 1 << next;
                continue;
            };
            successors.needed |= needed;
            each(needed).for_each(|place| successors.forced[place] |= 1 << next);
        }
        successors
    }

    /// `blocked` are the places around the stance that have none.
    #[inline(always)]
    pub(super) fn among(&self, blocked: u32) -> u32 {
        if blocked == 0 {
            return self.natural;
        }
        let forced = each(blocked & self.needed).fold(0, |all, place| all | self.forced[place]);
        (self.natural | forced) & moves_past(blocked)
    }
}

/// The places in the box between two.
fn places_between(from: [i32; 3], to: [i32; 3]) -> u32 {
    let is_within = |place: &usize| {
        (0..3).all(|i| (from[i].min(to[i])..=from[i].max(to[i])).contains(&OFFSETS[*place][i]))
    };
    each(ALL).filter(is_within).fold(0, |set, place| set | 1 << place)
}

/// The fewest further places that a better way than these two moves needs, if there is such a way.
fn other_way(heading: usize, next: usize) -> Option<u32> {
    let (from, to) = (OFFSETS[heading].map(|value| -value), OFFSETS[next]);
    let length = |a: [i32; 3], b: [i32; 3]| {
        let is_a_move = (0..3).all(|i| a[i].abs_diff(b[i]) <= 1);
        is_a_move.then(|| LENGTHS[(0..3).filter(|&i| a[i] != b[i]).count()])
    };
    let own = (LENGTHS[axes(heading)] + LENGTHS[axes(next)], LENGTHS[axes(next)]);
    let known = places_between(from, [0; 3]) | places_between([0; 3], to);
    // A way within the box of its ends neither rises nor drops by more than it must.
    let ways = each(places_between(from, to)).filter_map(|place| {
        let via = OFFSETS[place];
        let (first, last) = (length(from, via)?, length(via, to)?);
        let is_better = axes(heading) > 0 && (first + last, last) < own && via != from;
        let is_back = axes(heading) > 0 && from == to;
        (is_better || is_back)
            .then(|| (places_between(from, via) | places_between(via, to)) & !known)
    });
    ways.min_by_key(|needed| needed.count_ones())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn open_air_leaves_only_the_moves_that_go_on_or_straighten() {
        for heading in each(moves_past(0)) {
            let onward = places_between([0; 3], OFFSETS[heading]) & !(1 << HERE);
            assert_eq!(SUCCESSORS[heading].among(0), onward);
        }
        assert_eq!(SUCCESSORS[HERE].among(0).count_ones(), 26);
    }

    #[test]
    fn a_blocked_place_bars_the_moves_whose_box_holds_it() {
        for place in each(moves_past(0)) {
            for direction in each(moves_past(0)) {
                let is_swept = places_between([0; 3], OFFSETS[direction]) >> place & 1 == 1;
                assert_eq!(moves_past(1 << place) >> direction & 1 == 0, is_swept);
            }
        }
    }
}
