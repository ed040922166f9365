//! The blocks from above, cut open at the height where the body walks, so that roofs and cave
//! ceilings hide nothing.

use std::collections::VecDeque;

use super::canvas::{Canvas, Colour, PixelPos, mix};
use super::view::View;
use super::{INK, PAPER, REACHED, Subject};
use crate::pathfinding::{Path, Request};
use crate::world::{Aabb, Block, Blocks, Cell};

/// How far above the cut a solid column is followed to its top, and how far down a pit.
const HIGHEST: i32 = 12;
const DEEPEST: i32 = 96;
pub(super) const GRASS: Colour = [148, 182, 130];
pub(super) const WATER: Colour = [96, 152, 220];
const STONE: Colour = [186, 184, 180];
/// A block's colour, by a word in its code. The first row that matches counts.
const COLOURS: &[(&[&str], Colour)] = &[
    (&["lava", "fire", "boiling", "magma"], [240, 110, 40]),
    (&["water"], WATER),
    (&["snow", "ice"], [238, 243, 248]),
    (&["door", "gate"], [205, 120, 40]),
    (&["fence", "wattle", "ladder"], [105, 70, 40]),
    (&["leaves"], [95, 140, 90]),
    (&["path", "sand", "gravel", "hay"], [216, 204, 172]),
    (&["plank", "log", "wood", "roof", "trough", "chest"], [184, 150, 108]),
    (&["farmland", "dirt", "mud", "clay", "peat"], [160, 134, 108]),
    (&["soil", "grass", "forest", "moss"], GRASS),
    (&["barrier"], [90, 90, 96]),
];

pub(super) fn colour_of(block: &Block) -> Colour {
    let code =
        if block.shape().is_water() && !block.shape().is_solid() { "water" } else { block.code() };
    let code = if block.shape().opens_to.is_some() { "door" } else { code };
    let path = code.rsplit(':').next().unwrap_or_default();
    let family = path.split('-').next().unwrap_or_default();
    let row = COLOURS.iter().find(|(parts, _)| parts.iter().any(|part| family.contains(part)));
    row.map_or(STONE, |(_, colour)| *colour)
}

/// What is seen of one column.
struct ColumnView<'a> {
    /// The highest block that covers it, and the height of its top.
    ground: Option<(&'a Block, f64)>,
    /// Fences, doors and the like on that, from the top down.
    fixtures: Vec<&'a Block>,
}

fn covers(bounds: &Aabb) -> bool {
    [0, 2].iter().all(|&i| bounds.min[i] <= 0.0 && bounds.max[i] >= 1.0)
}

impl<'a> ColumnView<'a> {
    fn at(blocks: &'a Blocks, feet: Cell, is_reached: bool) -> Self {
        let feet = Cell { y: feet.y.clamp(-1 << 20, 1 << 20), ..feet };
        let is_cube = |y: &i32| {
            blocks
                .get(Cell { y: *y, ..feet })
                .is_some_and(|block| block.shape().boxes == [Aabb::CUBE])
        };
        let walls = (feet.y..=feet.y + HIGHEST).take_while(|y| !is_reached && is_cube(y));
        let cut = walls.last().map_or(feet.y + i32::from(!is_reached), |top| top + 1);
        let mut fixtures = Vec::new();
        for y in (feet.y - DEEPEST..=cut).rev() {
            let Some(block) = blocks.get(Cell { y, ..feet }) else { continue };
            let shape = block.shape();
            let top = shape.boxes.iter().map(Aabb::top).fold(0.0, f64::max);
            if shape.boxes.iter().any(covers) {
                return Self { ground: Some((block, f64::from(y) + top)), fixtures };
            } else if shape.is_solid() || shape.climbable {
                fixtures.push(block);
            } else if !shape.is_open_air() {
                return Self { ground: Some((block, f64::from(y) + 1.0)), fixtures };
            }
        }
        Self { ground: None, fixtures }
    }
}

/// The height at which to cut each square: its own if it has one, else that of the nearest that has.
pub(super) fn spread(view: &View, own: &[Option<f64>], fallback: f64) -> Vec<f64> {
    let mut levels = own.to_vec();
    let mut pending: VecDeque<_> = (0..own.len()).filter(|&square| own[square].is_some()).collect();
    while let Some(square) = pending.pop_front() {
        for next in view.neighbours(square).into_iter().flatten() {
            if levels[next].is_none() {
                levels[next] = levels[square];
                pending.push_back(next);
            }
        }
    }
    levels.into_iter().map(|level| level.unwrap_or(fallback)).collect()
}

/// For each square, the height at which to cut it, if that is known, and whether it is reached.
/// Of several floors, the cut is at the one nearest to the goal's, or else to the start's.
fn survey(view: &View, subject: &Subject) -> (Vec<Option<f64>>, Vec<bool>) {
    let Request { body, goal, .. } = &subject.query.request;
    let wanted = f64::from(goal.cells().first().unwrap_or(&subject.start).y);
    let squares = |stance: [f64; 3]| {
        let ([x, z], far) = (body.anchor(stance), body.cells() - 1);
        let columns = Cell::new(x, 0, z).through(Cell::new(x + far, 0, z + far));
        columns.filter_map(|column| view.square_at(column.centre()))
    };
    let mut cut: Vec<Option<f64>> = vec![None; view.len()];
    for &stance in subject.reach.reach() {
        for square in squares(stance) {
            if cut[square].is_none_or(|feet| (stance[1] - wanted).abs() < (feet - wanted).abs()) {
                cut[square] = Some(stance[1]);
            }
        }
    }
    let mut reached: Vec<_> = cut.iter().map(Option::is_some).collect();
    let has_area = !subject.reach.reach().is_empty();
    for &stance in subject.path().map_or(&[][..], Path::waypoints) {
        for square in squares(stance) {
            cut[square] = Some(stance[1]);
            reached[square] = has_area;
        }
    }
    (cut, reached)
}

/// Squares of this many pixels have room for a dot, which leaves the ground to be seen.
pub(super) const DOTTED: f64 = 8.0;

/// The colour of ground that is reached. Yellow would turn water grey, so that only gets lighter.
pub(super) fn lit(colour: Colour, zoom: f64) -> Colour {
    let light = if colour[2] > colour[0].saturating_add(40) { PAPER } else { REACHED };
    mix(colour, light, if zoom < DOTTED { 0.55 } else { 0.22 })
}

pub(super) fn dot(canvas: &mut Canvas, min: PixelPos, max: PixelPos) {
    let (centre, radius) = ([0, 1].map(|i| min[i].midpoint(max[i])), (max[0] - min[0]) / 8.0);
    canvas.disc(centre, radius.clamp(1.5, 3.0) + 0.6, mix(REACHED, INK, 0.35));
    canvas.disc(centre, radius.clamp(1.5, 3.0) - 0.2, mix(REACHED, PAPER, 0.3));
}

pub(super) struct Ground {
    pub(super) map: Canvas,
    /// For each square.
    pub(super) reached: Vec<bool>,
    /// Where fences, doors and the like are, which a label should not cover.
    pub(super) fixtures: Vec<PixelPos>,
}

pub(super) fn draw(blocks: &Blocks, view: &View, subject: &Subject) -> Ground {
    let (cut, reached) = survey(view, subject);
    draw_at(blocks, view, &spread(view, &cut, subject.start.y.into()), reached)
}

/// `levels` has the height at which to cut each square.
pub(super) fn draw_at(blocks: &Blocks, view: &View, levels: &[f64], reached: Vec<bool>) -> Ground {
    let mut canvas = Canvas::new(view.pixels(), PAPER);
    let look_at = |square| {
        let [x, z] = view.column(square);
        ColumnView::at(
            blocks,
            Cell::containing([x.into(), levels[square], z.into()]),
            reached[square],
        )
    };
    let columns: Vec<_> = (0..levels.len()).map(look_at).collect();
    let zoom = view.zoom();
    for (square, ColumnView { ground, .. }) in columns.iter().enumerate() {
        let Some((block, top)) = ground else { continue };
        let [min, max] = view.corners(square);
        // Walls are drawn dark, also where the body can get on top of them.
        let beside = view.neighbours(square).into_iter().flatten();
        let lowest =
            beside.filter_map(|next| columns[next].ground).fold(*top, |low, (_, y)| y.min(low));
        let shade = match top - levels[square] {
            1.01.. => 0.45,
            _ if reached[square] && top - lowest > 1.01 => 0.3,
            rise => (rise.abs() * 0.04).min(0.3),
        };
        let colour = mix(colour_of(block), INK, shade);
        canvas.fill(min, max, if reached[square] { lit(colour, zoom) } else { colour });
        if reached[square] && zoom >= DOTTED {
            dot(&mut canvas, min, max);
        }
        if zoom < 4.0 {
            continue;
        }
        // A faint grid, with a firmer line where the ground steps.
        let [west, north, ..] = view.neighbours(square);
        for (next, end) in [(west, [min[0] + 1.0, max[1]]), (north, [max[0], min[1] + 1.0])] {
            let step = next.and_then(|next| columns[next].ground).map_or(0.0, |(_, y)| y - top);
            let grid = if zoom >= 10.0 { 0.07 } else { 0.0 };
            canvas.tint(min, end, INK, grid + (step.abs() * 0.3).min(0.7));
        }
    }
    for (square, ColumnView { fixtures, .. }) in columns.iter().enumerate() {
        let [corner, _] = view.corners(square);
        let point = |x: f64, z: f64| [corner[0] + x * zoom, corner[1] + z * zoom];
        for block in fixtures.iter().rev() {
            let colour = mix(colour_of(block), INK, 0.15);
            for Aabb { min, max } in &block.shape().boxes {
                let (min, max) = (point(min[0], min[2]), point(max[0], max[2]));
                canvas.fill(min, [0, 1].map(|i| max[i].max(min[i] + 1.0)), colour);
            }
            for z in [0.25, 0.5, 0.75].into_iter().filter(|_| block.shape().climbable) {
                canvas.line(point(0.25, z), point(0.75, z), zoom / 12.0, colour);
            }
        }
    }
    let busy = (0..columns.len()).filter(|square| !columns[*square].fixtures.is_empty());
    let fixtures = busy.map(|square| view.corners(square)[0].map(|value| value + zoom / 2.0));
    Ground { map: canvas, fixtures: fixtures.collect(), reached }
}
