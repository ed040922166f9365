//! The side view: an upright cut along the path, unrolled. From above, a flight, a jump and a dive
//! all look like a walk. Without a path, the cut runs from west to east through the start.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::canvas::{Canvas, PixelPos, mix};
use super::ground::colour_of;
use super::marks::{GOAL, JUMP, PATH, START, Symbol};
use super::{INK, PAPER, REACHED, Subject};
use crate::pathfinding::{MoveKind, Path};
use crate::world::{Blocks, Cell};

/// How many blocks are shown beyond the path on each side.
const MARGIN: i32 = 3;
const MIN_WIDTH: f64 = 400.0;
const MAX_HEIGHT: f64 = 320.0;
const MAX_PIXELS_PER_BLOCK: f64 = 32.0;
/// How far above its higher end a jump is drawn, in blocks.
const ARC_HEIGHT: f64 = 0.5;

pub(super) struct SideView {
    pub(super) canvas: Canvas,
    pub(super) title: String,
    pub(super) heights: RangeInclusive<i32>,
    pub(super) pixels_per_block: f64,
}

/// A line on the ground, with the distance along it to each of its points.
struct Track(Vec<(f64, [f64; 2])>);

impl Track {
    fn through(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let mut track: Vec<(f64, [f64; 2])> = Vec::new();
        for [x, z] in points {
            let distance = track.last().map_or(0.0, |(far, at)| far + (x - at[0]).hypot(z - at[1]));
            track.push((distance, [x, z]));
        }
        Self(track)
    }

    /// The path, and a little more at each end in the direction that it has there.
    fn along(path: &Path) -> Self {
        let points: Vec<_> = path.waypoints().iter().map(|&[x, _, z]| [x, z]).collect();
        let beyond = |end: [f64; 2], inner: Option<&[f64; 2]>, side: f64| {
            let away = inner.map_or([side, 0.0], |inner| [end[0] - inner[0], end[1] - inner[1]]);
            [0, 1].map(|i| end[i] + away[i] / away[0].hypot(away[1]) * f64::from(MARGIN))
        };
        let (first, last) = (points[0], points[points.len() - 1]);
        let before = beyond(first, points.iter().find(|point| **point != first), -1.0);
        let after = beyond(last, points.iter().rfind(|point| **point != last), 1.0);
        Self::through([before].into_iter().chain(points).chain([after]))
    }

    fn length(&self) -> f64 {
        self.0.last().map_or(0.0, |(distance, _)| *distance)
    }

    fn at(&self, distance: f64) -> [f64; 2] {
        let next = self.0.partition_point(|(own, _)| *own < distance).clamp(1, self.0.len() - 1);
        let ((near, from), (far, to)) = (self.0[next - 1], self.0[next]);
        [0, 1].map(|i| from[i] + (to[i] - from[i]) * (distance - near) / (far - near))
    }
}

/// `None` where the view from above says all. `columns` are the x that that view shows.
pub(super) fn draw(
    blocks: &Blocks,
    subject: &Subject,
    columns: RangeInclusive<i32>,
    width: f64,
) -> Option<SideView> {
    let (body, start) = (&subject.query.request.body, subject.start);
    let path = subject.path().filter(|path| path.waypoints().len() > 1);
    let has_jump = path.is_some_and(|path| path.moves().contains(&MoveKind::Jump));
    let dives = path.is_some() && body.dive() > body.fall;
    if !(body.can_fly() || body.can_swim_up() || has_jump || dives) || !blocks.holds(start) {
        return None;
    }
    let row = [*columns.start(), columns.end() + 1].map(|x| [x.into(), start.centre()[2]]);
    let (track, title) = match path {
        Some(path) => (Track::along(path), "From the side, along the path".into()),
        None => (Track::through(row), format!("From the south, cut at z = {}", start.z)),
    };
    let reached = subject.reach.reach().iter().copied().map(Cell::containing);
    let reached: FxHashSet<_> = reached.collect();
    let shown: Vec<_> = match path {
        Some(path) => path.waypoints().iter().map(|feet| Cell::containing(*feet).y).collect(),
        None => {
            // The open sky would dwarf the land, so only a flier's lowest cells count.
            let is_in_sky =
                |cell: &Cell| body.can_fly() && reached.contains(&cell.offset(0, -1, 0));
            let cells = reached.iter().filter(|cell| cell.z == start.z && !is_in_sky(cell));
            cells.map(|cell| cell.y).collect()
        }
    };
    let lowest = shown.iter().copied().fold(start.y, i32::min) - MARGIN;
    let highest = shown.iter().copied().fold(start.y, i32::max) + MARGIN;
    let rows = f64::from(highest - lowest + 1);
    let across = width.max(MIN_WIDTH) / track.length();
    let up = across.clamp(4.0, MAX_PIXELS_PER_BLOCK).min(MAX_HEIGHT / rows);

    let size = [track.length() * across, rows * up].map(|pixels| pixels.round() as usize);
    let canvas = Canvas::new(size, PAPER);
    let mut view = SideView { canvas, title, heights: lowest..=highest, pixels_per_block: up };
    for left in (0..size[0]).map(|pixel| pixel as f64) {
        view.draw_column(blocks, &reached, left, track.at((left + 0.5) / across));
    }
    match path {
        Some(path) => {
            let is_found = subject.route.is_some_and(|route| route.path.is_some());
            let places = track.0[1..].iter().zip(path.waypoints());
            let points = places.map(|((far, _), feet)| [far * across, view.row_of(feet[1])]);
            view.draw_path(&Vec::from_iter(points), path.moves(), is_found);
        }
        None => {
            let at = [(start.centre()[0] - row[0][0]) * across, view.row_of(start.centre()[1])];
            Symbol::Disc(START).draw(&mut view.canvas, at, at, 5.0);
        }
    }
    Some(view)
}

impl SideView {
    /// The pixel row of a height.
    pub(super) fn row_of(&self, y: f64) -> f64 {
        (f64::from(self.heights.end() + 1) - y) * self.pixels_per_block
    }

    /// One pixel's width of the cut.
    fn draw_column(&mut self, blocks: &Blocks, reached: &FxHashSet<Cell>, left: f64, at: [f64; 2]) {
        for y in self.heights.clone() {
            let cell = Cell::containing([at[0], y.into(), at[1]]);
            let Some(block) = blocks.get(cell) else { continue };
            let mut fill = |bottom: f64, top: f64, colour, share| {
                let [top, bottom] = [top, bottom].map(|within| self.row_of(f64::from(y) + within));
                self.canvas.tint([left, top], [left + 1.0, bottom], colour, share);
            };
            if !block.shape().is_open_air() && !block.shape().is_solid() {
                fill(0.0, 1.0, colour_of(block), 0.7);
            }
            if reached.contains(&cell) {
                // Water has to stay blue.
                fill(0.0, 1.0, REACHED, if block.shape().is_water() { 0.15 } else { 0.45 });
            }
            let [x, z] = [at[0] - f64::from(cell.x), at[1] - f64::from(cell.z)];
            for bounds in &block.shape().boxes {
                let holds = |axis: usize, at| (bounds.min[axis]..=bounds.max[axis]).contains(&at);
                if holds(0, x) && holds(2, z) {
                    fill(bounds.min[1], bounds.max[1], mix(colour_of(block), INK, 0.25), 1.0);
                }
            }
        }
    }

    fn draw_path(&mut self, points: &[PixelPos], moves: &[MoveKind], is_found: bool) {
        let rise = (ARC_HEIGHT * self.pixels_per_block).max(6.0);
        for (has_colour, width) in [(false, 5.5), (true, 3.0)] {
            for (pair, kind) in points.windows(2).zip(moves) {
                let (from, to, is_jump) = (pair[0], pair[1], *kind == MoveKind::Jump);
                let own = if is_jump { JUMP } else { PATH };
                let colour = if has_colour { own } else { PAPER };
                match kind {
                    MoveKind::Jump => self.canvas.arc(from, to, [0.0, -rise], width, colour),
                    MoveKind::Link => {
                        Symbol::Dashes(colour).draw(&mut self.canvas, from, to, width)
                    }
                    _ => self.canvas.line(from, to, width, colour),
                }
            }
        }
        let goal = points.last().filter(|_| is_found).map(|end| (end, GOAL));
        for (at, colour) in [(&points[0], START)].into_iter().chain(goal) {
            Symbol::Disc(colour).draw(&mut self.canvas, *at, *at, 5.0);
        }
    }
}
