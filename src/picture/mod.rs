//! `--png`: the world from above, with the reached area, the path and the obstacle, or with the
//! trails of creatures.

mod canvas;
mod ground;
mod marks;
mod page;
mod side;
mod trails;
mod view;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path as FilePath;

use canvas::{Canvas, Colour};
pub(crate) use trails::Trails;
use view::View;

use crate::input::InputError;
use crate::nav::Obstacle;
use crate::pathfinding::{Answer, Goal, Outcome, Path, Request};
use crate::query::{LazyMap, Query, QueryError};
use crate::world::Cell;

const PAPER: Colour = [250, 250, 247];
const INK: Colour = [32, 34, 40];
const REACHED: Colour = [255, 226, 110];

/// How many blocks are shown around the path, its ends and the obstacle.
const MARGIN: i32 = 7;
/// A schematic of at most this many blocks a side is shown whole, and so is a reached area.
const SHOWN_WHOLE: i32 = 72;
/// No more than this many blocks a side are read for a picture alone.
const MAX_READ: i32 = 1024;
/// The least number of stances that the area around a path is searched for.
const MIN_FLOOD: u32 = 100_000;

/// Why no picture was written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PictureError {
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(transparent)]
    File(#[from] InputError),
    #[error(transparent)]
    Encoding(#[from] io::Error),
}

/// What a picture shows.
struct Subject<'a> {
    query: &'a Query,
    start: Cell,
    reach: &'a Answer,
    /// The answer for a goal, or the reason that nothing is reached.
    route: Option<&'a Answer>,
    title: String,
}

impl Subject<'_> {
    fn path(&self) -> Option<&Path> {
        self.route.and_then(|route| route.path.as_ref().or(route.partial()))
    }

    fn obstacle(&self) -> Option<&Obstacle> {
        self.route?.obstacle()
    }

    fn caption(&self) -> Option<String> {
        let route = self.route?;
        Some(match (&route.path, route.obstacle()) {
            (Some(path), _) => {
                format!("found: cost {:.2}, {} waypoints", path.cost(), path.waypoints().len())
            }
            (_, Some(why)) => format!("{}: {}", route.outcome, why.sentence(self.query.subject())),
            _ => route.outcome.to_string(),
        })
    }
}

fn cells(stances: &[[f64; 3]]) -> impl Iterator<Item = Cell> {
    stances.iter().copied().map(Cell::containing)
}

fn longer_side((min, max): (Cell, Cell)) -> u32 {
    min.x.abs_diff(max.x).max(min.z.abs_diff(max.z))
}

/// The ends, the path and the obstacle, as far as they lie in what is loaded.
fn focus(world: &LazyMap, request: &Request, route: Option<&Answer>) -> Vec<Cell> {
    let path = route.and_then(|route| route.path.as_ref().or(route.partial()));
    let mut focus: Vec<_> = cells(path.map_or(&[], Path::waypoints)).collect();
    focus.extend(route.and_then(Answer::obstacle).map(Obstacle::at));
    focus.extend(request.goal.cells().iter().copied().chain([request.start.cell()]));
    focus.retain(|cell| world.blocks().holds(*cell));
    focus
}

pub(crate) fn of_path(
    world: &mut LazyMap,
    query: &Query,
    file: &FilePath,
) -> Result<(), PictureError> {
    let route = world.answer(&query.request.clone().explained())?;
    let start = query.request.start.cell();
    let mut focus = focus(world, &query.request, Some(&route));
    // The reached area spreads evenly from the start, so covering the view takes a budget for a
    // whole square around the start.
    let radius = Cell::enclosing(focus.clone()).map_or(0, longer_side).min(MAX_READ as u32 / 2);
    let budget = (8 * (radius + SHOWN_WHOLE as u32).pow(2)).max(MIN_FLOOD);
    let flood = Request { goal: Goal::Everywhere, ..query.request.clone() };
    // A flier that gets through reaches nearly all of the air, which would only hide its path.
    let is_of_use = route.path.is_none() || !flood.body.can_fly();
    let flooded = is_of_use.then(|| world.answer(&flood.with_search_depth(budget))).transpose()?;
    let reach = flooded.as_ref().unwrap_or(&route);
    let area = Cell::enclosing(cells(reach.reach()))
        .filter(|area| longer_side(*area) <= SHOWN_WHOLE as u32);
    focus.extend(area.into_iter().flat_map(|(min, max)| [min, max]));

    let goal = match &query.request.goal {
        Goal::Cell(cell) => format!("to {cell}"),
        Goal::AnyOf(cells) => format!("to any of {} cells", cells.len()),
        Goal::AwayFrom(threat, distance) => format!("to {distance} away from {threat}"),
        Goal::Random { .. } | Goal::Everywhere => "to a random stance".into(),
    };
    let title = format!("The {} from {start} {goal}", query.subject());
    draw(world, &Subject { query, start, reach, route: Some(&route), title }, focus, file)
}

pub(crate) fn of_reach(
    world: &mut LazyMap,
    query: &Query,
    reach: &Answer,
    route: Option<&Answer>,
    summary: &str,
    file: &FilePath,
) -> Result<(), PictureError> {
    let route = route.or(Some(reach).filter(|reach| reach.reach().is_empty()));
    let start = query.request.start.cell();
    let mut focus = focus(world, &query.request, route);
    // The view is cut to the schematic itself, since the flat ground around it is much larger.
    let own = file_bounds(world).filter(|_| reach.outcome == Outcome::Found);
    let within = |cell: Cell| own.map_or(cell, |(min, max)| cell.span(min).1.span(max).0);
    focus.extend(
        Cell::enclosing(cells(reach.reach()).map(within)).into_iter().flat_map(|(a, b)| [a, b]),
    );
    let title = format!("From {start}, {summary}");
    draw(world, &Subject { query, start, reach, route, title }, focus, file)
}

fn file_bounds(world: &LazyMap) -> Option<(Cell, Cell)> {
    Some(world.store().whole()?.file.as_ref()?.bounds)
}

/// The first and the last column to show.
fn frame(world: &LazyMap, start: Cell, focus: Vec<Cell>) -> (Cell, Cell) {
    let grown =
        |(min, max): (Cell, Cell), by: i32| (min.offset(-by, 0, -by), max.offset(by, 0, by));
    let (low, high) = world.store().bounds();
    let within = |cell: Cell| cell.span(low).1.span(high).0;
    let focus = Cell::enclosing(focus).unwrap_or((within(start), within(start)));
    let (min, max) = match file_bounds(world).filter(|own| longer_side(*own) < SHOWN_WHOLE as u32) {
        Some((min, max)) => grown((min.span(focus.0).0, max.span(focus.1).1), 1),
        None => grown(focus, MARGIN + longer_side(focus) as i32 / 16),
    };
    (within(min), within(max))
}

fn draw(
    world: &mut LazyMap,
    subject: &Subject,
    focus: Vec<Cell>,
    file: &FilePath,
) -> Result<(), PictureError> {
    let (min, max) = frame(world, subject.start, focus);
    if longer_side((min, max)) <= MAX_READ as u32 {
        world.load_area(min, max)?;
    }
    let view = View::new([min.x, min.z], [max.x, max.z]);
    let ground::Ground { mut map, reached, fixtures } =
        ground::draw(world.blocks(), &view, subject);
    let mut legend = marks::draw_area(&mut map, &view, &reached, subject);
    let mut taken = fixtures.iter().map(|fixture| [*fixture; 2]).collect();
    legend.extend(marks::draw_overlays(&mut map, &view, world.map(), subject, &mut taken));
    legend.extend(marks::draw_route(&mut map, &view, subject, taken));
    let side = side::draw(world.blocks(), subject, min.x..=max.x, map.size[0] as f64);
    let caption = subject.caption().unwrap_or_default();
    write(&page::lay_out(&map, &view, side.as_ref(), [&subject.title, &caption], &legend), file)
}

fn write(page: &Canvas, file: &FilePath) -> Result<(), PictureError> {
    let png = page.to_png()?;
    let unwritten = |error| InputError::new(file.display(), format!("cannot be written: {error}"));
    Ok(save(file, &png).map_err(unwritten)?)
}

/// Overwrites only a PNG file, so that a mistaken `--png` cannot destroy the world file.
fn save(file: &FilePath, png: &[u8]) -> io::Result<()> {
    const SIGNATURE: &[u8] = b"\x89PNG";
    if file.is_file() {
        let mut head = Vec::new();
        File::open(file)?.take(SIGNATURE.len() as u64).read_to_end(&mut head)?;
        if !SIGNATURE.starts_with(&head) {
            return Err(io::Error::other("it exists, and is not a PNG picture"));
        }
    }
    fs::write(file, png)
}
