//! Questions that an iteration answers without a search.

use super::NotReady;
use crate::nav::{Body, Iteration, Layers, NodeId};
use crate::world::Cell;

const MAX_RADIUS: f64 = 64.0;

impl Iteration {
    /// The stance nearest to a position, if one lies within `radius` blocks, of which more than
    /// 64 count as 64. It need not be reachable from anywhere.
    ///
    /// # Errors
    /// The iteration has no tiles for the body.
    pub fn closest_stance(
        &self,
        body: &Body,
        position: [f64; 3],
        radius: f64,
    ) -> Result<Option<[f64; 3]>, NotReady> {
        let class = self.class(body).ok_or(NotReady::Body)?;
        let (mut best, mut limit) = (None, radius.clamp(0.0, MAX_RADIUS));
        let [x, z] = body.anchor(position).map(|value| value.clamp(-1 << 30, 1 << 30));
        let mut ring = 0;
        while f64::from(ring) - 0.5 <= limit {
            for dz in -ring..=ring {
                let stride = if dz == -ring || dz == ring { 1 } else { 2 * ring as usize };
                let anchors = (-ring..=ring).step_by(stride).map(|dx| [x + dx, z + dz]);
                for (node, _) in anchors.flat_map(|anchor| class.column(anchor)) {
                    let Some(stance) = class.position(node) else { continue };
                    let distance = distance(stance, position);
                    if distance <= limit
                        && class.suits(node)
                        && (best.is_none() || distance < limit)
                    {
                        (best, limit) = (Some(stance), distance);
                    }
                }
            }
            ring += 1;
        }
        Ok(best)
    }

    /// Whether the body gets from one cell to the other by the moves that follow the straight
    /// line between them, as seen from above. It takes no ladder and no link, and enters no
    /// excluded region. The ends mean what they mean in a request.
    ///
    /// # Errors
    /// The iteration has no tiles for the body.
    pub fn is_straight_walk(
        &self,
        body: &Body,
        from: Cell,
        to: Cell,
        layers: &Layers,
    ) -> Result<bool, NotReady> {
        let class = self.class(body).ok_or(NotReady::Body)?;
        let (mut pieces, mut here, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        if class.start_stances(from, &mut pieces, &mut here).is_err()
            || class.goal_stances(to, &mut pieces, &mut goals).is_err()
        {
            return Ok(false);
        }
        let span = [to.x - from.x, to.z - from.z];
        let count = span[0].abs().max(span[1].abs());
        let along =
            |i: i32| span.map(|all| (f64::from(all) * f64::from(i) / f64::from(count)).round());
        for i in 0..count {
            let offset = [0, 1].map(|axis| along(i + 1)[axis] - along(i)[axis]);
            let onward = |&node: &NodeId| {
                let start = class.position(node).unwrap_or_default();
                class.successors(node).filter(move |&next| {
                    class.position(next).is_some_and(|end| {
                        [end[0] - start[0], end[2] - start[2]] == offset
                            && class.overlays.barrier(body, layers, start, end).is_none()
                    })
                })
            };
            here = here.iter().flat_map(onward).collect();
            here.sort_unstable();
            here.dedup();
            if here.is_empty() {
                break;
            }
        }
        Ok(here.iter().any(|node| goals.contains(node)))
    }
}

pub(super) fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}
