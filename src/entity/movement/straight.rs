//! Keeps a body on the straight line between two corners of its path.
//!
//! The body still makes one move after another, between the stances nearest to the line, and passes
//! each at the line's own point. It can step onto that stance whenever it has to stop or give way.

use glam::DVec3;

use super::MovementContext;
use super::leg::Leg;
use crate::nav::{Body, Collider, gather};
use crate::world::{Aabb, EPSILON};

/// Whether a body touches none of the colliders on its way from one position to another.
fn is_line_clear(body: &Body, colliders: &[Collider], from: DVec3, to: DVec3) -> bool {
    let half = body.width / 2.0;
    let is_in_the_way =
        |it: &&Collider| if body.flies { it.stops_fliers() } else { it.blocks_the_way() };
    colliders.iter().filter(is_in_the_way).all(|Collider { bounds, .. }| {
        // The positions of the feet at which the body overlaps the box.
        let min = DVec3::from(bounds.min) - DVec3::new(half, body.height, half);
        let max = DVec3::from(bounds.max) + DVec3::new(half, 0.0, half);
        let overlapping = Aabb { min: min.into(), max: max.into() }.grown(-EPSILON);
        overlapping.entered_at(from.into(), (to - from).into()).is_none()
    })
}

impl MovementContext<'_> {
    /// Has a leg lead from `position` to `point`, beside its last stance, or else to that stance.
    /// False if neither line is clear on the live blocks.
    pub(super) fn straighten(
        &mut self,
        body: &Body,
        leg: &mut Leg,
        position: DVec3,
        point: DVec3,
    ) -> bool {
        if !leg.can_glide(body, position) {
            return false;
        }
        let [here, there, stance] = [position, point, leg.to].map(|at| body.bounds(at.into()));
        gather(self.blocks, body, &here.union(&there).union(&stance), self.colliders);
        let is_clear = |from, to| is_line_clear(body, self.colliders, from, to);
        let end = [point, leg.to]
            .into_iter()
            .find(|&end| is_clear(position, end) && is_clear(end, leg.to));
        end.map(|end| leg.end_at(end)).is_some()
    }
}
