//! Starts that another game reports. Its rounding and its physics leave bodies a little inside
//! floors and walls, where this project's own creatures never are.

use super::boxes::Rules;
use super::collider::{Collider, ColliderKind};
use super::finder::MoveFinder;
use super::locate::NotLoaded;
use super::stance::Stance;

/// Feet this far below a top count as on it. An `f32` is off by less up to a height of 65,536.
pub(crate) const SINKING: f64 = 0.01;
/// The farthest that a body is pushed out of boxes, sideways and up or down.
const MAX_SIDE_PUSH: f64 = 0.5;
const MAX_VERTICAL_PUSH: f64 = 0.25;
/// Bounds the work among blocks of many boxes.
const MAX_PUSHES_PER_AXIS: usize = 5;

impl MoveFinder<'_> {
    /// As [`Self::stance_beside`], after the shortest push that gives the body a stance.
    pub(crate) fn stance_near(
        &mut self,
        [x, y, z]: [f64; 3],
        found: &mut Vec<Stance>,
    ) -> Result<(), NotLoaded> {
        let raised = [x, y + SINKING, z];
        self.check_loaded(raised)?;
        let bounds = self.body.bounds(raised);
        self.gather(&bounds.grown(2.0 * SINKING));
        let rules = Rules::new(self.body, &self.colliders);
        let position = [x, y.max(rules.top_below(&bounds).y), z];
        let before = found.len();
        for push in rules.pushes(position) {
            let pushed = std::array::from_fn(|axis| position[axis] + push[axis]);
            // A push may lead out of the loaded world, and the next one may not.
            if self.stance_beside(pushed, found).is_ok() && found.len() > before {
                break;
            }
        }
        Ok(())
    }
}

impl Rules<'_> {
    pub(in crate::nav) fn is_kept_out_of(&self, collider: &Collider) -> bool {
        if self.body.flies { collider.stops_fliers() } else { collider.blocks_the_way() }
    }

    /// The shifts that may free a body, the shortest first. The first is no shift at all.
    fn pushes(&self, position: [f64; 3]) -> Vec<[f64; 3]> {
        let [along_x, along_y, along_z] = [0, 1, 2].map(|axis| self.pushes_along(position, axis));
        let mut pushes = Vec::new();
        for &x in &along_x {
            for &y in &along_y {
                pushes.extend(along_z.iter().map(|&z| [x, y, z]));
            }
        }
        let length = |[x, y, z]: &[f64; 3]| x * x + y * y + z * z;
        pushes.sort_by(|a, b| length(a).total_cmp(&length(b)));
        pushes
    }

    /// No push is longer than half the body. So the body still covers the place where its middle
    /// was, and cannot have passed through a fence.
    fn pushes_along(&self, position: [f64; 3], axis: usize) -> Vec<f64> {
        let bounds = self.body.bounds(position);
        let longest = match axis {
            1 => MAX_VERTICAL_PUSH.min(self.body.height / 2.0),
            _ => MAX_SIDE_PUSH.min(self.body.width / 2.0),
        };
        let mut pushes = vec![0.0];
        for collider in self.column(&bounds) {
            if self.is_kept_out_of(collider) && collider.bounds.overlaps(&bounds) {
                pushes.push(collider.bounds.min[axis] - bounds.max[axis]);
                // From the top of a fence the body could come down on its other side.
                if axis != 1 || collider.kind == ColliderKind::Floor || self.body.flies {
                    pushes.push(collider.bounds.max[axis] - bounds.min[axis]);
                }
            }
        }
        pushes.retain(|push| push.abs() <= longest);
        pushes.sort_by(|a, b| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b)));
        pushes.dedup();
        pushes.truncate(MAX_PUSHES_PER_AXIS);
        pushes
    }
}
