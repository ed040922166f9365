//! Why a body that jumps does not get over a gap: it is too wide, or has too little headroom.

use super::probe::{Probe, foremost};
use super::{Cause, Obstacle};
use crate::nav::rules::{Body, JUMP_HEADROOM, Rules, gather};
use crate::world::{Blocks, Cell};

/// Ground farther away than this is not the other side of a gap.
const WIDEST_GAP: i32 = 16;

impl<'a> Probe<'a> {
    /// Sees whole columns from a stance, along x or z, to the far side of the widest gap.
    pub(crate) fn ahead(blocks: &'a Blocks, body: Body, from: [f64; 3], way: [f64; 2]) -> Self {
        let [x, z] = centre_ahead(from, way, WIDEST_GAP + 1);
        let space = body.bounds(from).union(&body.bounds([x, from[1], z]));
        let mut colliders = Vec::new();
        gather(blocks, &body, &space.between(f64::MIN, f64::MAX), &mut colliders);
        Self { body, blocks, colliders }
    }

    /// What stops the shortest jump in a direction that has somewhere to land, and is at least
    /// `shortest` long. `None` if there is no such place, or if the body makes that jump.
    pub(crate) fn stops_jump(
        &self,
        from: [f64; 3],
        way: [f64; 2],
        shortest: i32,
    ) -> Option<Obstacle> {
        let body = &self.body;
        let stooping = Body { height: (body.height - JUMP_HEADROOM).max(0.01), ..*body };
        let stooped = Rules::new(&stooping, &self.colliders);
        let lands = |length| Some((length, stooped.jump(from, centre_ahead(from, way, length))?));
        let (length, jump) = (shortest..=WIDEST_GAP + 1).find_map(lands)?;
        let (rules, [x, z]) = (self.rules(), centre_ahead(from, way, length));
        if length > body.longest_move() {
            // A wide body stands with all but its last row of cells over the gap.
            let overhang = body.cells() - 1;
            let to_the_gap = 1.0 - f64::from(overhang) / 2.0;
            let [x, z] = [from[0] + way[0] * to_the_gap, from[2] + way[1] * to_the_gap];
            let cause = Cause::Jump { width: length - 1 + overhang };
            return Some(self.at(Cell::containing([x, from[1], z]), cause));
        } else if rules.jump(from, [x, z]).is_some() {
            return None;
        }
        let sweep = body.bounds(from).union(&body.bounds([x, from[1], z]));
        let space = sweep.between(jump.level, jump.level + body.height + JUMP_HEADROOM);
        let above = foremost(rules.column(&space).filter(|it| it.blocks_the_way()), &space)?;
        let room = above.bounds.bottom() - jump.level;
        Some(self.blame(above, &space, Cause::NoRoomToJump { room }))
    }
}

fn centre_ahead(from: [f64; 3], way: [f64; 2], length: i32) -> [f64; 2] {
    [from[0] + way[0] * f64::from(length), from[2] + way[1] * f64::from(length)]
}
