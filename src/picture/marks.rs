//! What is drawn over the ground. Each function returns its entries for the legend.

use noto_sans_mono_bitmap::FontWeight;

use super::canvas::{Canvas, Colour, LINE_HEIGHT, PixelPos, mix, text_width};
use super::ground::{DOTTED, GRASS, WATER, dot, lit};
use super::view::View;
use super::{INK, PAPER, Subject};
use crate::nav::NavMap;
use crate::pathfinding::{Goal, MoveKind, Outcome, Path};
use crate::query::corners_of;
use crate::world::Cell;

const BORDER: Colour = [196, 140, 0];
pub(super) const PATH: Colour = [20, 70, 200];
pub(super) const JUMP: Colour = [235, 95, 0];
pub(super) const START: Colour = [0, 125, 70];
pub(super) const GOAL: Colour = [130, 40, 170];
const OBSTACLE: Colour = [215, 25, 35];
const CORNERS: Colour = [200, 30, 130];
const LINK: Colour = [0, 140, 160];
const REGION: Colour = [110, 100, 130];
/// Beyond this many, links, regions or goals go without names.
const MAX_NAMED: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symbol {
    Area(Colour),
    Dotted(Colour),
    Line(Colour),
    Dashes(Colour),
    Disc(Colour),
    Frame(Colour),
}

pub(super) type Legend = Vec<(Symbol, &'static str)>;

impl Symbol {
    /// `size` is the width of a line, or the radius of anything else.
    pub(super) fn draw(self, canvas: &mut Canvas, from: PixelPos, to: PixelPos, size: f64) {
        let (min, max) = (from.map(|value| value - size), from.map(|value| value + size));
        match self {
            Self::Area(colour) => {
                canvas.fill(min, max, colour);
                canvas.frame(min, max, 1.5, BORDER);
            }
            Self::Dotted(colour) => {
                Self::Area(colour).draw(canvas, from, to, size);
                dot(canvas, min, max);
            }
            Self::Line(colour) => canvas.line(from, to, size, colour),
            Self::Dashes(colour) => {
                let Some([from, to]) = canvas.clipped(from, to) else { return };
                let count = ((to[0] - from[0]).hypot(to[1] - from[1]) / 10.0).ceil().max(1.0);
                let at = |dash: f64| [0, 1].map(|i| from[i] + (to[i] - from[i]) * dash / count);
                for dash in (0..count as u32).map(f64::from) {
                    canvas.line(at(dash + 0.25), at(dash + 0.7), size, colour);
                }
            }
            Self::Disc(colour) => {
                canvas.disc(from, size + 2.0, PAPER);
                canvas.disc(from, size, colour);
            }
            Self::Frame(colour) => {
                canvas.frame(min, max, 6.0, PAPER);
                canvas.frame(min, max, 3.0, colour);
            }
        }
    }
}

pub(super) fn draw_area(
    map: &mut Canvas,
    view: &View,
    reached: &[bool],
    subject: &Subject,
) -> Legend {
    for square in (0..view.len()).filter(|square| reached[*square] && view.zoom() >= 3.0) {
        let [min, max] = view.corners(square);
        let [north_east, south_west] = [[max[0], min[1]], [min[0], max[1]]];
        let sides = [(min, south_west), (min, north_east), (north_east, max), (south_west, max)];
        for (next, (from, to)) in view.neighbours(square).into_iter().zip(sides) {
            if next.is_some_and(|next| !reached[next]) {
                map.line(from, to, (view.zoom() / 10.0).clamp(1.0, 2.0), BORDER);
            }
        }
    }
    let is_whole = subject.reach.outcome == Outcome::Found;
    let words = match (is_whole, subject.query.request.body.can_fly()) {
        (true, false) => "reached",
        (true, true) => "reached at some height",
        (false, _) => "reached so far",
    };
    let zoom = view.zoom();
    match reached.contains(&true) {
        false => Legend::new(),
        true if zoom >= DOTTED => vec![(Symbol::Dotted(lit(GRASS, zoom)), words)],
        true => {
            vec![
                (Symbol::Area(lit(GRASS, zoom)), words),
                (Symbol::Area(lit(WATER, zoom)), "in water"),
            ]
        }
    }
}

/// The links and the regions that bear on the request. Adds the corners of their names to `taken`.
pub(super) fn draw_overlays(
    map: &mut Canvas,
    view: &View,
    overlays: &NavMap,
    subject: &Subject,
    taken: &mut Vec<[PixelPos; 2]>,
) -> Legend {
    let (layers, mut legend) = (&subject.query.request.layers, Legend::new());
    let mut names = Vec::new();
    for (name, region) in overlays.regions() {
        let ((min, max), shut) = (region.bounds(), layers.shuts_out(region.layers()));
        let (min, max) = (view.point(min.corner()), view.point(max.corner().map(|far| far + 1.0)));
        let is_seen = (0..2).all(|i| max[i] > 0.0 && min[i] < map.size[i] as f64);
        if is_seen && (shut || layers.admits(region.layers())) {
            let (colour, words) =
                if shut { (OBSTACLE, "excluded region") } else { (REGION, "region") };
            map.tint(min, max, colour, if shut { 0.15 } else { 0.05 });
            let corners = [min, [max[0], min[1]], max, [min[0], max[1]], min];
            for side in corners.windows(2) {
                Symbol::Dashes(colour).draw(map, side[0], side[1], 2.0);
            }
            names.push((min.map(|value| value.max(0.0) + 3.0), name, colour));
            legend.push((Symbol::Dashes(colour), words));
        }
    }
    for (name, link) in overlays.links().filter(|(_, link)| layers.admits(link.layers())) {
        let [from, to] = <[Cell; 2]>::from(link.ends()).map(|end| view.point(end.centre()));
        if map.clipped(from, to).is_some() {
            Symbol::Dashes(LINK).draw(map, from, to, 2.5);
            [from, to].into_iter().for_each(|end| Symbol::Disc(LINK).draw(map, end, end, 4.0));
            names.push(([0, 1].map(|i| from[i].midpoint(to[i]) + 6.0), name, LINK));
            legend.push((Symbol::Dashes(LINK), "link"));
        }
    }
    for (corner, name, colour) in if names.len() <= MAX_NAMED { &names[..] } else { &[] } {
        let text = format!("{name:.30}");
        let far = [corner[0] + text_width(&text), corner[1] + 16.0];
        taken.push([*corner, far]);
        map.tint(*corner, far, PAPER, 0.8);
        map.text(*corner, &text, FontWeight::Regular, mix(*colour, INK, 0.3));
    }
    legend.sort_by_key(|(_, words)| *words);
    legend.dedup();
    legend
}

/// The legend has what it drew besides the path's own line.
fn draw_path(map: &mut Canvas, view: &View, path: &Path) -> Legend {
    let width = (view.pixels_per_block() / 6.0).clamp(2.0, 4.0);
    let bulge = (view.pixels_per_block() * 0.6).max(4.0);
    for (colours, width) in [([PAPER; 2], width + 3.0), ([PATH, JUMP], width)] {
        for (pair, kind) in path.waypoints().windows(2).zip(path.moves()) {
            let (from, to) = (view.point(pair[0]), view.point(pair[1]));
            let aside = if from[0] == to[0] { [bulge, 0.0] } else { [0.0, -bulge] };
            match kind {
                MoveKind::Jump => map.arc(from, to, aside, width, colours[1]),
                MoveKind::Link => Symbol::Dashes(colours[0]).draw(map, from, to, width),
                _ => map.line(from, to, width, colours[0]),
            }
        }
    }
    let corners: Vec<_> = corners_of(path).into_iter().map(|at| view.point(at)).collect();
    corners.windows(2).for_each(|pair| map.line(pair[0], pair[1], 1.5, CORNERS));
    corners.iter().for_each(|corner| map.disc(*corner, width, CORNERS));
    let jump = path.moves().contains(&MoveKind::Jump).then_some((Symbol::Line(JUMP), "jump"));
    let smoothed = (!corners.is_empty()).then_some((Symbol::Line(CORNERS), "smoothed"));
    jump.into_iter().chain(smoothed).collect()
}

pub(super) fn draw_route(
    map: &mut Canvas,
    view: &View,
    subject: &Subject,
    mut taken: Vec<[PixelPos; 2]>,
) -> Legend {
    let (mut legend, mut places) = (Legend::new(), Vec::new());
    let is_found = subject.route.is_some_and(|route| route.path.is_some());
    if let Some(path) = subject.path() {
        legend.push((
            Symbol::Line(PATH),
            if is_found { "path" } else { "path to the closest stance" },
        ));
        legend.extend(draw_path(map, view, path));
        taken.extend(path.waypoints().iter().map(|waypoint| [view.point(*waypoint); 2]));
    }
    let radius = (view.pixels_per_block() * 0.27).clamp(5.0, 9.0);
    let mut place = |cell: Cell, symbol, size: f64, colour, words| {
        if view.square_at(cell.centre()).is_some() {
            places.push((
                view.point(cell.centre()),
                symbol,
                size,
                colour,
                format!("{words} {cell}"),
            ));
            legend.push((symbol, words));
        }
    };
    if let Some(obstacle) = subject.obstacle() {
        let size = (view.pixels_per_block() / 2.0).max(8.0);
        place(obstacle.at(), Symbol::Frame(OBSTACLE), size, OBSTACLE, "obstacle");
    }
    place(subject.start, Symbol::Disc(START), radius, START, "start");
    let end = subject.path().filter(|_| is_found).and_then(|path| path.waypoints().last().copied());
    let goal = &subject.query.request.goal;
    let picked = Vec::from_iter(end.map(Cell::containing));
    for cell in if goal.cells().is_empty() { &picked } else { goal.cells() } {
        place(*cell, Symbol::Disc(GOAL), radius, GOAL, "goal");
    }
    if let Goal::AwayFrom(threat, _) = goal {
        place(*threat, Symbol::Disc(INK), radius, INK, "threat");
    }
    for (centre, symbol, size, ..) in &places {
        symbol.draw(map, *centre, *centre, *size);
        taken.push([-size - 2.0, size + 2.0].map(|by| centre.map(|value| value + by)));
    }
    for (centre, _, size, colour, text) in places.iter().take(MAX_NAMED) {
        taken.push(label(map, *centre, *size, text, *colour, &taken));
    }
    legend.dedup();
    legend
}

/// Writes a label where it covers the least, with a line to its place. Returns its corners.
fn label(
    map: &mut Canvas,
    centre: PixelPos,
    size: f64,
    text: &str,
    colour: Colour,
    taken: &[[PixelPos; 2]],
) -> [PixelPos; 2] {
    let half = [text_width(text) / 2.0 + 5.0, LINE_HEIGHT / 2.0];
    let ways = [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1]];
    let choices = [8.0, 36.0].into_iter().flat_map(|gap| ways.map(|way| (gap, way)));
    let boxes = choices.map(|(gap, way)| {
        let middle = [0, 1].map(|i| {
            let wanted = centre[i] + f64::from(way[i]) * (half[i] + size + gap);
            wanted.min(map.size[i] as f64 - half[i] - 2.0).max(half[i] + 2.0)
        });
        [-1.0, 1.0].map(|side| [0, 1].map(|i| middle[i] + side * half[i]))
    });
    let overlap_cost = |[min, max]: &[PixelPos; 2]| {
        let is_hit = |other: &&[PixelPos; 2]| {
            (0..2).all(|i| min[i] - 4.0 < other[1][i] && other[0][i] < max[i] + 4.0)
        };
        // Covering a point, such as a waypoint or a fence, costs far less than covering a label.
        taken.iter().filter(is_hit).map(|[a, b]| if a == b { 1 } else { 1000 }).sum::<usize>()
    };
    let [min, max] = boxes.min_by_key(overlap_cost).unwrap_or([centre; 2]);
    let nearest = [0, 1].map(|i| centre[i].clamp(min[i], max[i]));
    let rim = [0, 1].map(|i| centre[i] + (nearest[i] - centre[i]).clamp(-size, size));
    map.line(rim, nearest, 1.5, colour);
    map.fill(min, max, colour);
    map.text([min[0] + 5.0, min[1] + 2.0], text, FontWeight::Bold, PAPER);
    [min, max]
}
