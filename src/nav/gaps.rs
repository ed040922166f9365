//! A short cut through the rules for the commonest ground, where every box covers its whole
//! column. Both half-moves then sweep the same cells, so a move is a comparison of heights.
//! Wherever that could differ from [`Rules`](super::Rules), it declines to answer.

use smallvec::SmallVec;

use super::rules::Stance;
use super::{Body, Kind, Piece};
use crate::world::EPSILON;

/// Room for the body over all the columns of one centre.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub(super) floor: f64,
    ceiling: f64,
    firm: bool,
}

pub(super) enum Verdict {
    /// There is a move if the body has a stance at this height, and may go there.
    Lands(f64),
    Blocked,
    AskTheRules,
}

/// Appends the gaps among `pieces`, from the bottom up. Returns false for water that is not
/// a simple pool, because it counts as ground here though a body can be under it.
pub(super) fn find(body: &Body, pieces: &[Piece], gaps: &mut Vec<Gap>) -> bool {
    let mut filled: SmallVec<[&Piece; 16]> = pieces
        .iter()
        .filter(|piece| piece.blocks_the_way() || piece.kind == Kind::Depths)
        .collect();
    filled.sort_unstable_by(|a, b| a.bounds.bottom().total_cmp(&b.bounds.bottom()));

    let mut open = Gap { floor: f64::NEG_INFINITY, ceiling: f64::INFINITY, firm: false };
    let mut solid_top = f64::NEG_INFINITY;
    for piece in filled {
        let (bottom, top) = (piece.bounds.bottom(), piece.bounds.top());
        let roomy = bottom - open.floor >= body.height - EPSILON;
        if piece.kind == Kind::Depths {
            if bottom > open.floor + EPSILON {
                return false;
            }
        } else if !roomy && open.floor > solid_top + EPSILON && bottom > solid_top + EPSILON {
            return false;
        } else {
            solid_top = solid_top.max(top);
        }
        if roomy {
            gaps.push(Gap { ceiling: bottom, ..open });
        }
        if top > open.floor + EPSILON {
            (open.floor, open.firm) = (top, false);
        }
        open.firm |= piece.kind == Kind::Floor && top >= open.floor - EPSILON;
    }
    gaps.push(open);
    true
}

/// The headroom above a stance: the height of the ceiling.
pub(super) fn ceiling(gaps: &[Gap], stance: &Stance) -> f64 {
    gaps.iter().find(|gap| gap.ceiling > stance.feet).map_or(f64::NEG_INFINITY, |gap| gap.ceiling)
}

/// The move from a stance across `centres`: the target first, then any that it passes between.
#[inline]
pub(super) fn cross(body: &Body, from: &Stance, ceiling: f64, centres: &[&[Gap]]) -> Verdict {
    let highest = (from.feet + body.step_in(from.in_water)).min(ceiling - body.height) + EPSILON;
    let mut level = from.feet;
    'rise: loop {
        let mut landing = level;
        for gaps in centres.iter().rev() {
            match gaps.iter().find(|gap| gap.ceiling >= level + body.height - EPSILON) {
                Some(gap) if gap.floor <= level + EPSILON => landing = gap.floor,
                Some(gap) if gap.floor <= highest && gap.firm => {
                    level = gap.floor;
                    continue 'rise;
                }
                Some(gap) if gap.floor <= highest => return Verdict::AskTheRules,
                _ => return Verdict::Blocked,
            }
        }
        return if level - landing <= body.fall + EPSILON {
            Verdict::Lands(landing)
        } else {
            Verdict::Blocked
        };
    }
}
