//! Where creatures went during a simulation, and where they stuck or found no path.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::canvas::{Canvas, Colour};
use super::marks::Symbol;
use super::view::View;
use super::{INK, MARGIN, PAPER, PictureError, ground, page, write};
use crate::entity::{Entities, Entity};
use crate::world::{Cell, EntityId, World};

/// Trails are kept on a grid with this many points to a block.
const POINTS_PER_BLOCK: f64 = 2.0;
/// Bounds the memory of a long run. Later segments and marks are not drawn.
const MAX_SEGMENTS: usize = 2_000_000;
const MAX_MARKS: usize = 100_000;
/// A longer step, in grid points, was a teleport.
const LONGEST_SEGMENT: u32 = 16;
const STUCK: Colour = [215, 25, 35];
const NO_PATH: Colour = [235, 140, 0];
/// For the commonest creatures. The rest share [`INK`].
const COLOURS: [Colour; 8] = [
    [20, 70, 200],
    [130, 40, 170],
    [0, 125, 125],
    [215, 60, 160],
    [120, 70, 20],
    [0, 95, 30],
    [0, 160, 235],
    [110, 110, 0],
];

#[derive(Default)]
pub(crate) struct Trails {
    /// The creatures' names, such as `wolf`.
    names: IndexSet<String>,
    last_seen: FxHashMap<EntityId, Sighting>,
    /// The index of a name, and two grid points.
    segments: BTreeSet<(usize, [Cell; 2])>,
    stuck: BTreeSet<Cell>,
    no_path: BTreeSet<Cell>,
}

struct Sighting {
    name: usize,
    point: Cell,
    has_failed: bool,
}

fn grid_point(entity: &Entity) -> Cell {
    Cell::containing((entity.position() * POINTS_PER_BLOCK).round().into())
}

fn position_of(point: Cell) -> [f64; 3] {
    point.corner().map(|value| value / POINTS_PER_BLOCK)
}

impl Trails {
    /// Call it after every tick.
    pub(crate) fn record(&mut self, entities: &Entities) {
        for entity in entities.iter() {
            let (point, has_failed) = (grid_point(entity), entity.walk_state() == "failed");
            let last = self.last_seen.entry(entity.id).or_insert_with(|| {
                let (name, _) = self.names.insert_full(entity.kind.name().to_owned());
                Sighting { name, point, has_failed: false }
            });
            let length = last.point.x.abs_diff(point.x).max(last.point.z.abs_diff(point.z));
            if (1..=LONGEST_SEGMENT).contains(&length) && self.segments.len() < MAX_SEGMENTS {
                self.segments.insert((last.name, [last.point.min(point), last.point.max(point)]));
            }
            let marks = if entity.is_stuck() { &mut self.stuck } else { &mut self.no_path };
            if has_failed && !last.has_failed && marks.len() < MAX_MARKS {
                marks.insert(point);
            }
            (last.point, last.has_failed) = (point, has_failed);
        }
        if self.last_seen.len() > 2 * entities.len() {
            self.last_seen.retain(|id, _| entities.get(*id).is_some());
        }
    }

    /// Draws the trails over the world as it is now. Without any, the picture shows `home`.
    pub(crate) fn write_png(
        &self,
        (world, entities, home): (&World, &Entities, Cell),
        heading: [&str; 2],
        file: &Path,
    ) -> Result<(), PictureError> {
        let walked = self.segments.iter().flat_map(|(_, ends)| *ends);
        let points = walked.chain(entities.iter().map(grid_point));
        let places = Vec::from_iter(points.map(position_of));
        let (min, max) =
            Cell::enclosing(places.iter().copied().map(Cell::containing)).unwrap_or((home, home));
        let view = View::new([min.x - MARGIN, min.z - MARGIN], [max.x + MARGIN, max.z + MARGIN]);

        // The world is cut open where the creatures were, at the lowest of several floors.
        let mut cut = vec![None; view.len()];
        for place in places {
            if let Some(square) = view.square_at(place) {
                cut[square] = Some(cut[square].map_or(place[1], |low: f64| low.min(place[1])));
            }
        }
        let levels = ground::spread(&view, &cut, home.y.into());
        let mut map = ground::draw_at(world.blocks(), &view, &levels, vec![false; view.len()]).map;
        map.tint([0.0; 2], map.size.map(|pixels| pixels as f64), PAPER, 0.35);

        let mut legend = self.draw_trails(&mut map, &view, entities);
        let radius = (view.pixels_per_block() * 0.25).clamp(2.0, 7.0);
        for (marks, symbol, size, words) in [
            (&self.no_path, Symbol::Disc(NO_PATH), radius * 0.7, "found no path from here"),
            (&self.stuck, Symbol::Frame(STUCK), radius + 4.0, "stuck"),
        ] {
            for at in marks.iter().map(|point| view.point(position_of(*point))) {
                symbol.draw(&mut map, at, at, size);
            }
            legend.extend((!marks.is_empty()).then_some((symbol, words)));
        }
        write(&page::lay_out(&map, &view, None, heading, &legend), file)
    }

    /// Draws each trail, with a dot where its creature is now, and returns the legend.
    fn draw_trails(
        &self,
        map: &mut Canvas,
        view: &View,
        entities: &Entities,
    ) -> Vec<(Symbol, &str)> {
        let mut lengths = BTreeMap::from_iter((0..self.names.len()).map(|name| (name, 0_usize)));
        self.segments.iter().for_each(|(name, _)| *lengths.entry(*name).or_default() += 1);
        let mut ranked = Vec::from_iter(lengths.keys().copied());
        ranked.sort_by_key(|name| std::cmp::Reverse(lengths[name]));
        let colours = BTreeMap::from_iter(ranked.iter().copied().zip(COLOURS));
        let colour_of = |name: &usize| colours.get(name).copied().unwrap_or(INK);

        let width = (view.pixels_per_block() / 8.0).clamp(1.0, 2.5);
        for (name, ends) in &self.segments {
            let [from, to] = ends.map(|end| view.point(position_of(end)));
            map.line(from, to, width, colour_of(name));
        }
        for last in entities.iter().filter_map(|entity| self.last_seen.get(&entity.id)) {
            map.disc(view.point(position_of(last.point)), 2.5 * width, colour_of(&last.name));
        }
        let named = ranked.iter().zip(COLOURS);
        let named = named.map(|(name, colour)| (Symbol::Line(colour), self.names[*name].as_str()));
        let others = (ranked.len() > COLOURS.len()).then_some((Symbol::Line(INK), "others"));
        named.chain(others).collect()
    }
}
