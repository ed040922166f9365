//! A path as a creature follows it: straight from corner to corner.

use glam::DVec3;

use crate::nav::{Body, LinkKind};
use crate::pathfinding::Path;

/// A path, and how far along it the creature is.
pub(crate) struct Route {
    pub(crate) path: Path,
    /// One for each waypoint. Those between two corners are spread evenly along the straight line.
    points: Vec<[f64; 3]>,
    /// The waypoint that it is heading for.
    pub(crate) next: usize,
    pub(crate) speed: f64,
    /// The id of the last iteration against which the path was checked.
    pub(super) checked_in: u64,
}

impl Route {
    pub(super) fn new(path: Path, speed: f64, checked_in: u64) -> Self {
        let mut points = path.waypoints().to_vec();
        for &[first, last] in path.corners().array_windows() {
            let (start, steps) = (DVec3::from(points[first]), (last - first) as f64);
            let span = DVec3::from(points[last]) - start;
            for (step, point) in points[first..last].iter_mut().enumerate().skip(1) {
                // Dividing last keeps a point that falls on a stance exactly there.
                *point = (start + span * step as f64 / steps).into();
            }
        }
        Self { path, points, next: 0, speed, checked_in }
    }

    /// The next point that it passes, or one so many after it.
    pub(crate) fn point(&self, ahead: usize) -> Option<DVec3> {
        self.points.get(self.next + ahead).copied().map(DVec3::from)
    }

    /// The stance nearest to that point.
    pub(crate) fn stance(&self, body: &Body, ahead: usize) -> Option<DVec3> {
        let point = self.point(ahead)?;
        let [x, z] = body.centre(body.anchor(point.into()));
        Some(DVec3::new(x, if body.flies { point.y.round() } else { point.y }, z))
    }

    /// The link that leads to that point, if a link does.
    pub(crate) fn link(&self, ahead: usize) -> Option<LinkKind> {
        self.path.link_to(self.next + ahead).map(|(_, link)| link.kind)
    }

    /// Whether a straight line has moved an end of the next step away from its waypoint.
    pub(crate) fn is_off_the_grid(&self) -> bool {
        let step = self.next.saturating_sub(1)..=self.next;
        self.points.get(step.clone()) != self.path.waypoints().get(step)
    }

    pub(super) fn points_ahead(&self) -> &[[f64; 3]] {
        &self.points[self.next..]
    }
}
