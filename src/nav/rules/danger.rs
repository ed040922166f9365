//! Tells the stances at which a body pays its `edgeCost`: those beside lava, fire, or a drop
//! beyond its fall.

use super::boxes::Rules;
use super::collider::{Collider, ColliderKind};
use super::cost::STRAIGHT;
use super::finder::MoveFinder;
use crate::world::EPSILON;

fn is_hazard(collider: &Collider) -> bool {
    collider.kind == ColliderKind::Hazard
}

impl Rules<'_> {
    /// Whether a move fails, and for one of those causes.
    fn fails_at_danger(&self, mut from: [f64; 3], to: [f64; 2]) -> bool {
        for to in [[from[0].midpoint(to[0]), from[2].midpoint(to[1])], to] {
            match self.half_move(from, to) {
                Some(half) => from = [to[0], half.landing, to[1]],
                None => return self.half_move_meets_danger(from, to),
            }
        }
        false
    }

    fn half_move_meets_danger(&self, from: [f64; 3], [x, z]: [f64; 2]) -> bool {
        let Some(level) = self.level(from, [x, z]) else {
            let harmless: Vec<_> =
                self.colliders.iter().filter(|it| !is_hazard(it)).copied().collect();
            return self.among(&harmless).level(from, [x, z]).is_some();
        };
        let end = self.body.bounds([x, level, z]);
        let top = self.top_below(&end);
        let is_the_top = |collider: &Collider| (collider.bounds.top() - top.y).abs() <= EPSILON;
        level - top.y > self.body.fall + EPSILON
            || self.column(&end).any(|collider| is_hazard(collider) && is_the_top(collider))
    }
}

impl MoveFinder<'_> {
    /// Whether any of the four straight moves from a stance fails at such a place.
    pub(crate) fn is_beside_danger(&mut self, anchor: [i32; 2], feet: f64) -> bool {
        let body = self.body;
        if body.flies || body.lives_in_water() {
            return false;
        }
        let Some(stance) = self.stance(anchor, feet) else { return false };
        let (start, mut edges) = (stance.position(body), Vec::new());
        STRAIGHT.into_iter().any(|way| {
            if stance.whole_feet().and_then(|feet| self.plain_move(anchor, feet, way)).is_some() {
                return false;
            }
            let beside = [anchor[0] + way[0], anchor[1] + way[1]];
            self.moves_to(&stance, beside, &mut edges);
            if !edges.is_empty() {
                return false;
            }
            self.gather(&body.reach(start, body.centre(beside)));
            let rules = Rules::new(body, &self.colliders);
            let held = rules.doors_in(&body.bounds(start));
            rules.with_open(&held).fails_at_danger(start, body.centre(beside))
        })
    }
}
