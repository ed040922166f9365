//! Jumps: one half-move along x or z, stretched over a gap, with more headroom.

use std::ops::RangeInclusive;

use super::body::JUMP_HEADROOM;
use super::boxes::{HalfMove, Rules};
use super::collider::{Collider, ColliderKind};
use super::cost::{COST_UNIT, JUMP_COST, STRAIGHT};
use super::cubes::CubeMove;
use super::finder::{JumpChoice, MoveFinder};
use super::stance::{Edge, Stance};
use crate::world::{Aabb, EPSILON};

fn ahead(anchor: [i32; 2], way: [i32; 2], length: i32) -> [i32; 2] {
    [0, 1].map(|i| anchor[i] + length * way[i])
}

impl Rules<'_> {
    /// Whether a body stands on a box, with its feet out of the water.
    fn has_solid_footing(&self, bounds: &Aabb) -> bool {
        let bears = |collider: &Collider| {
            matches!(collider.kind, ColliderKind::Floor | ColliderKind::Platform)
                && (collider.bounds.top() - bounds.bottom()).abs() <= EPSILON
        };
        self.column(bounds).any(bears) && !self.feet_are_in(bounds, ColliderKind::Water)
    }

    /// The jump from a position to a centre, however far that is. It opens no door.
    pub(in crate::nav) fn jump(&self, from: [f64; 3], [x, z]: [f64; 2]) -> Option<HalfMove> {
        let (body, y) = (self.body, from[1]);
        let (start, end) = (body.bounds(from), body.bounds([x, y, z]));
        if body.lives_in_water() || !self.has_solid_footing(&start) {
            return None;
        }
        let (sweep, height) = (start.union(&end), body.height + JUMP_HEADROOM);
        let floors = self.column(&end).filter(|collider| collider.kind == ColliderKind::Floor);
        let tops = floors.map(|collider| collider.bounds.top());
        let levels = tops.filter(|top| *top > y + EPSILON && *top <= y + body.step + EPSILON);
        let is_clear = |level: &f64| self.is_clear(&sweep.between(*level, level + height));
        let level = levels.chain([y]).filter(is_clear).reduce(f64::min)?;
        self.is_clear(&start.between(y, level + height)).then_some(())?;
        self.come_down(&body.bounds([x, level, z]))
    }
}

impl MoveFinder<'_> {
    /// Appends a stance's jumps.
    pub(super) fn jumps(&mut self, from: &Stance, choice: JumpChoice, edges: &mut Vec<Edge>) {
        for way in STRAIGHT {
            self.jumps_along(from, way, 2..=self.body.longest_move(), choice, edges);
        }
    }

    /// Appends the jump to an anchor, if there is one.
    pub(super) fn jump_to(&mut self, from: &Stance, offset: [i32; 2], edges: &mut Vec<Edge>) {
        let way = offset.map(i32::signum);
        let length = offset[0].saturating_abs().max(offset[1].saturating_abs());
        if STRAIGHT.contains(&way) && (2..=self.body.longest_move()).contains(&length) {
            self.jumps_along(from, way, length..=length, JumpChoice::All, edges);
        }
    }

    fn jumps_along(
        &mut self,
        from: &Stance,
        way: [i32; 2],
        lengths: RangeInclusive<i32>,
        choice: JumpChoice,
        edges: &mut Vec<Edge>,
    ) {
        let farthest = ahead(from.anchor, way, *lengths.end());
        let (mut walked, mut has_gathered) = (from.whole_feet(), false);
        if choice == JumpChoice::All {
            walked = None;
        }
        for length in 1..=*lengths.end() {
            let before = ahead(from.anchor, way, length - 1);
            walked = walked.and_then(|feet| self.plain_move(before, feet, way));
            if !lengths.contains(&length) {
                continue;
            }
            self.work += 1;
            let end = match self.cubes.jump(from, way, length) {
                CubeMove::Lands(end) => Some(end),
                CubeMove::Blocked => None,
                CubeMove::AskTheRules => {
                    let start = from.position(self.body);
                    if !std::mem::replace(&mut has_gathered, true) {
                        self.gather(&self.body.reach(start, self.body.centre(farthest)));
                    }
                    self.jump_by_rules(start, ahead(from.anchor, way, length))
                }
            };
            if let Some(to) = end.filter(|end| walked.is_none() || walked != end.whole_feet()) {
                let cost = length as u32 * COST_UNIT + JUMP_COST + to.penalty;
                edges.push(Edge { to, cost, direction: None });
            }
        }
    }

    fn jump_by_rules(&mut self, start: [f64; 3], anchor: [i32; 2]) -> Option<Stance> {
        self.work += self.colliders.len() as u64 / 2;
        let (rules, [x, z]) = (Rules::new(self.body, &self.colliders), self.body.centre(anchor));
        rules.stance([x, rules.jump(start, [x, z])?.landing, z])
    }

    /// The anchors from which a jump could lead to this one.
    pub(super) fn jump_starts(&self, anchor: [i32; 2]) -> impl Iterator<Item = [i32; 2]> + use<> {
        let lengths = 2..=self.body.longest_move();
        lengths.flat_map(move |length| STRAIGHT.map(|way| ahead(anchor, way, length)))
    }
}
