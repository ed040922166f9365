//! Whether a body gets from one stance to another in a straight line, off the grid.
//!
//! Wherever it is on the line, it lies within the cells of the stances nearest to it. So it is
//! enough that each of those has its cells to itself, and is borne at the line's height.

use super::boxes::Rules;
use super::collider::{Collider, ColliderKind};
use super::finder::MoveFinder;
use super::stance::Stance;
use crate::world::{Aabb, EPSILON};

/// A line keeps this far from walls, if the body's cells leave that much room.
const CLEARANCE: f64 = 0.05;
/// At a whole cell from the line, a stance no longer has any of the body in it.
const GREATEST_RADIUS: f64 = 1.0 - 1e-9;

/// A stretch of a line, from 0 at its start to 1 at its end.
type Stretch = [f64; 2];

/// On one axis: each whole offset from the line's start that a stretch comes within `radius` of,
/// with the part of the stretch that does.
fn offsets_near(
    span: i32,
    radius: f64,
    [from, to]: Stretch,
) -> impl Iterator<Item = (i32, Stretch)> {
    let length = f64::from(span.abs());
    let (first, last) = ((from * length - radius).ceil(), (to * length + radius).floor());
    (first as i32..=last as i32).map(move |offset| {
        let [enters, leaves] = [-radius, radius].map(|side| (f64::from(offset) + side) / length);
        // Without a span, these are infinite, and leave the stretch whole.
        (offset * span.signum(), [enters.max(from), leaves.min(to)])
    })
}

impl Rules<'_> {
    /// `cells` is the box of all the cells that the body's stance takes.
    fn has_cells_to_itself(&self, stance: &Stance, cells: &Aabb) -> bool {
        if self.body.flies {
            return self.is_open_air(cells);
        }
        let bears_a_whole_cell = |collider: &Collider| {
            let Aabb { min, max } = collider.bounds;
            matches!(collider.kind, ColliderKind::Floor | ColliderKind::Platform)
                && stance.has_feet_at(max[1])
                && [0, 2].iter().all(|&i| min[i].fract() == 0.0 && max[i] - min[i] == 1.0)
        };
        let floats = stance.afloat || self.body.lives_in_water();
        self.is_clear(cells) && (floats || self.column(cells).any(bears_a_whole_cell))
    }
}

impl MoveFinder<'_> {
    /// The stance at a place, if the body would be as well off anywhere within its cells.
    fn open_stance(&mut self, place: &Stance, found: &mut Vec<Stance>) -> Option<Stance> {
        let (body, y) = (self.body, place.cell_y());
        found.clear();
        let asked_before = std::mem::take(&mut self.asked_the_rules);
        self.stances(place.anchor, y..y + 1, found);
        let is_among_cubes = !self.asked_the_rules;
        self.asked_the_rules |= asked_before;
        let stance = *found.iter().find(|it| it.is_at(place) && self.suits(it))?;
        if is_among_cubes {
            return Some(stance);
        }
        let ([x, z], side) = (place.anchor.map(f64::from), f64::from(body.cells()));
        let height = if body.flies { (body.height - EPSILON).ceil() } else { body.height };
        let cells =
            Aabb { min: [x, place.feet, z], max: [x + side, place.feet + height, z + side] };
        self.gather(&cells);
        Rules::new(body, &self.colliders).has_cells_to_itself(&stance, &cells).then_some(stance)
    }

    /// Whether the line between two waypoints is open, and each stance along it is accepted.
    /// Only a flier's may rise or drop.
    pub(crate) fn is_line_open(
        &mut self,
        from: [f64; 3],
        to: [f64; 3],
        mut accepts: impl FnMut(&mut Self, &Stance) -> bool,
    ) -> bool {
        let body = self.body;
        let [span_x, span_y, span_z] = [0, 1, 2].map(|i| (to[i] - from[i]).round() as i32);
        let spare = (f64::from(body.cells()) - body.width) / 2.0;
        let radius = (1.0 - spare + CLEARANCE).min(GREATEST_RADIUS);
        let ([x, z], mut found) = (body.anchor(from), Vec::new());
        offsets_near(span_x, radius, [0.0, 1.0]).all(|(dx, stretch)| {
            offsets_near(span_z, radius, stretch).all(|(dz, stretch)| {
                offsets_near(span_y, GREATEST_RADIUS, stretch).all(|(dy, _)| {
                    let place = Stance::at([x + dx, z + dz], from[1] + f64::from(dy));
                    let stance = self.open_stance(&place, &mut found);
                    stance.is_some_and(|stance| accepts(self, &stance))
                })
            })
        })
    }
}
