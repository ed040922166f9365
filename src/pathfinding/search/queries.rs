//! Questions that an iteration answers without a search.

use crate::nav::{Body, Iteration, Layers, MoveFinder, Stance};
use crate::pathfinding::request::NotReady;
use crate::world::Cell;

const MAX_RADIUS: f64 = 64.0;

impl Iteration {
    fn finder<'a>(&'a self, body: &'a Body) -> Result<MoveFinder<'a>, NotReady> {
        self.serves(body).then(|| MoveFinder::new(&self.blocks, body)).ok_or(NotReady::Body)
    }

    /// The stance nearest to a position, if one lies within `radius` blocks, of which more than
    /// 64 count as 64. It need not be reachable from anywhere.
    ///
    /// # Errors
    /// This is the empty iteration before the first build.
    pub fn closest_stance(
        &self,
        body: &Body,
        position: [f64; 3],
        radius: f64,
    ) -> Result<Option<[f64; 3]>, NotReady> {
        let mut finder = self.finder(body)?;
        let (mut best, mut limit) = (None, radius.clamp(0.0, MAX_RADIUS));
        let [x, z] = body.anchor(position).map(|value| value.clamp(-1 << 30, 1 << 30));
        let (y, mut ring, mut stances) = (Cell::containing(position).y, 0, Vec::new());
        while f64::from(ring) - 0.5 <= limit {
            let reach = limit as i32 + 1;
            let heights = y.saturating_sub(reach)..y.saturating_add(reach + 1);
            for dz in -ring..=ring {
                let stride = if dz == -ring || dz == ring { 1 } else { 2 * ring as usize };
                for dx in (-ring..=ring).step_by(stride) {
                    finder.stances([x + dx, z + dz], heights.clone(), &mut stances);
                }
            }
            for stance in stances.drain(..).filter(|stance| finder.suits(stance)) {
                let distance = distance(stance.position(body), position);
                if distance <= limit && (best.is_none() || distance < limit) {
                    (best, limit) = (Some(stance.position(body)), distance);
                }
            }
            ring += 1;
        }
        Ok(best)
    }

    /// Whether a request with this goal could end anywhere. In land that is not loaded, it could.
    pub(crate) fn has_goal_stance(&self, body: &Body, goal: Cell, tolerance: u32) -> bool {
        let (mut finder, mut found) = (MoveFinder::new(&self.blocks, body), Vec::new());
        if finder.goal_stances(goal, &mut found).is_err() || !found.is_empty() {
            return true;
        }
        let tolerance = tolerance as i32;
        tolerance > 0
            && finder.anchors(goal, tolerance).any(|anchor| {
                finder.stances_in_sight(anchor, goal, tolerance, &mut found);
                !found.is_empty()
            })
    }

    /// Whether the body gets from one cell to the other by the moves that follow the straight
    /// line between them, as seen from above. It takes no ladder and no link, and enters no
    /// excluded region. A flier has to get there along the line itself. The ends mean what they
    /// mean in a request.
    ///
    /// # Errors
    /// This is the empty iteration before the first build.
    pub fn is_straight_walk(
        &self,
        body: &Body,
        from: Cell,
        to: Cell,
        layers: &Layers,
    ) -> Result<bool, NotReady> {
        let mut finder = self.finder(body)?;
        let (mut here, mut goals, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        if finder.start_stances(from, &mut here).is_err()
            || finder.goal_stances(to, &mut goals).is_err()
        {
            return Ok(false);
        }
        if body.flies {
            let mut pairs = here.iter().flat_map(|from| goals.iter().map(move |to| [from, to]));
            return Ok(pairs.any(|ends| {
                let [from, to] = ends.map(|stance| stance.position(body));
                self.is_line_open(&mut finder, layers, from, to)
            }));
        }
        let span = [to.x - from.x, to.z - from.z];
        let count = span[0].abs().max(span[1].abs());
        let along =
            |i: i32| span.map(|all| (f64::from(all) * f64::from(i) / f64::from(count)).round());
        for i in 0..count {
            let offset = [0, 1].map(|axis| (along(i + 1)[axis] - along(i)[axis]) as i32);
            for start in std::mem::take(&mut here) {
                finder.moves_to(&start, [0, 1].map(|i| start.anchor[i] + offset[i]), &mut edges);
                for end in edges.iter().map(|edge| edge.to) {
                    let barrier = self.overlays.barrier(
                        body,
                        layers,
                        start.position(body),
                        end.position(body),
                    );
                    if barrier.is_none() && !here.iter().any(|known| known.is_at(&end)) {
                        here.push(end);
                    }
                }
            }
            if here.is_empty() {
                break;
            }
        }
        let is_goal = |stance: &Stance| goals.iter().any(|goal| goal.is_at(stance));
        Ok(here.iter().any(is_goal))
    }
}

pub(super) fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}
