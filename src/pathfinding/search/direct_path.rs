//! Most short paths are as short as the straight line allows: some order of so many diagonal
//! moves and so many straight ones. No path can be cheaper, so finding one needs no queue, and
//! reads nothing but the tiles' surfaces along the way, or the masks where there are none.

use super::bounds::Bounds;
use super::target::Target;
use crate::nav::{BodyView, DIRECTIONS, MOVE_COSTS, MoveFinder, Stance, Surface, TilePos};
use crate::pathfinding::answer::Answer;
use crate::pathfinding::path::Path;
use crate::pathfinding::request::Request;

/// It gives up after this many moves for each that the path would have. A* would have to make
/// them all too, more slowly.
const PATIENCE: u32 = 16;
/// Where A* has shortcuts, it makes far fewer.
const PATIENCE_IN_TILES: u32 = 4;
const MAX_MOVES: u32 = 4096;

/// The buffer of the depth-first search.
#[derive(Default)]
pub(super) struct DirectPath(Vec<DirectStep>);

/// The latest attempt to be somewhere after a number of moves.
#[derive(Clone, Copy)]
struct DirectStep {
    diagonals: u32,
    /// The feet, in [`Surface::STEPS`] to a block.
    height: i32,
}

/// The two kinds of move that lead from one anchor to another, and how many of them.
struct Course {
    from: [i32; 2],
    /// Indices into `DIRECTIONS`.
    diagonal: usize,
    straight: usize,
    moves: u32,
    diagonals: u32,
}

impl Course {
    fn new(from: [i32; 2], to: [i32; 2]) -> Self {
        let spans = [0, 1].map(|i| from[i].abs_diff(to[i]));
        let [west, north] = [0, 1].map(|i| usize::from(to[i] < from[i]));
        let diagonal = 4 + west + 2 * north;
        let straight = if spans[0] >= spans[1] { west } else { 2 + north };
        let (moves, diagonals) = (spans[0].max(spans[1]), spans[0].min(spans[1]));
        Self { from, diagonal, straight, moves, diagonals }
    }

    #[inline(always)]
    fn anchor(&self, moves: u32, diagonals: u32) -> [i32; 2] {
        let (straights, diagonals) = ((moves - diagonals) as i32, diagonals as i32);
        let (along, across) = (DIRECTIONS[self.straight % 8], DIRECTIONS[self.diagonal % 8]);
        [0, 1].map(|i| self.from[i] + straights * along[i] + diagonals * across[i])
    }
}

/// Makes single moves, on a tile's surface if it can.
struct Stepper<'a> {
    view: BodyView<'a>,
    at: TilePos,
    surface: Option<&'a Surface>,
}

impl<'a> Stepper<'a> {
    fn new(view: BodyView<'a>, at: TilePos) -> Self {
        Self { view, at, surface: view.tiles.get(at).map(|tile| &tile.surface) }
    }

    /// The height at which a move without a penalty ends.
    #[inline(always)]
    fn step(
        &mut self,
        finder: &mut MoveFinder,
        anchor: [i32; 2],
        height: i32,
        direction: usize,
    ) -> Option<i32> {
        let ((at, [x, z]), [dx, dz]) = (TilePos::locate(anchor), DIRECTIONS[direction % 8]);
        if at != self.at {
            *self = Self::new(self.view, at);
        }
        if let Some(surface) = self.surface.filter(|it| i32::from(it.at([x, z]).height) == height) {
            let end = [x.wrapping_add_signed(dx as i8), z.wrapping_add_signed(dz as i8)];
            return surface.at([x, z]).leads(direction).then(|| surface.at(end).height.into());
        }
        let feet = (height % Surface::STEPS == 0).then_some(height / Surface::STEPS)?;
        finder.plain_move(anchor, feet, [dx, dz]).map(|feet| feet * Surface::STEPS)
    }
}

fn feet_at(height: i32) -> f64 {
    f64::from(height) / f64::from(Surface::STEPS)
}

/// Whether a region lies on the way, or a link starts near enough to be a cheaper one.
fn has_overlays(
    view: BodyView,
    request: &Request,
    starts: Bounds,
    to: [i32; 2],
    cost: u64,
) -> bool {
    let way = starts.union(Bounds::point(to));
    let is_rival = |from| starts.gap_to(&Bounds::of_cell(view.body, from)) < cost;
    view.overlays.hops().iter().any(|hop| is_rival(hop.from))
        || view.overlays.zones_at(way.area(), &request.layers).next().is_some()
}

impl DirectPath {
    /// `None` says nothing about whether there is a path.
    #[inline]
    pub(super) fn find(
        &mut self,
        view: BodyView,
        finder: &mut MoveFinder,
        request: &Request,
        starts: &[Stance],
        target: &impl Target,
    ) -> Option<Answer> {
        let mut best = None;
        for start in starts {
            let to = target.nearest_anchor(start.anchor)?;
            let cost = Bounds::point(to).octile_distance(start.anchor);
            if best.is_none_or(|(least, _, _)| cost < least) {
                best = Some((cost, start, to));
            }
        }
        let (cost, start, to) = best?;
        let course = Course::new(start.anchor, to);
        if course.moves > MAX_MOVES
            || request.has_surcharges()
            || !view.overlays.is_empty()
                && has_overlays(view, request, Bounds::around(starts)?, to, cost)
        {
            return None;
        }
        let mut stepper = Stepper::new(view, TilePos::of(start.anchor));
        let patience = if stepper.surface.is_some() { PATIENCE_IN_TILES } else { PATIENCE };
        let budget = request.search_depth.unwrap_or(u32::MAX).min(patience * course.moves);
        let height = (start.feet * f64::from(Surface::STEPS)) as i32;
        // How far a body that cannot swim may go from deep water takes a search to find.
        if feet_at(height) != start.feet || !finder.suits(start) {
            return None;
        }
        let step = |anchor, height, direction| stepper.step(finder, anchor, height, direction);
        let expanded = self.follow(&course, height, budget, step)?;
        let feet = feet_at(self.0[course.moves as usize].height);
        let end = Stance::at(to, feet);
        target
            .is_reached(finder, &end)
            .then(|| Answer::found(self.path(view, request, &course), expanded))
    }

    /// Depth first, diagonals first. So each depth is tried with ever fewer diagonals, and a try
    /// with as many as the last one there has failed before. Returns how many moves it made.
    fn follow(
        &mut self,
        course: &Course,
        height: i32,
        budget: u32,
        mut step: impl FnMut([i32; 2], i32, usize) -> Option<i32>,
    ) -> Option<u32> {
        let untried = DirectStep { diagonals: course.diagonals + 1, height };
        self.0.clear();
        self.0.resize(course.moves as usize + 1, untried);
        let mut here = DirectStep { diagonals: 0, height };
        self.0[0] = here;
        let (mut depth, mut made) = (0, 0);
        while depth < course.moves {
            let anchor = course.anchor(depth, here.diagonals);
            let next = &mut self.0[depth as usize + 1];
            let has_straights_left = depth - here.diagonals < course.moves - course.diagonals;
            let is_diagonal = here.diagonals + 1 < next.diagonals;
            let is_straight = has_straights_left && here.diagonals < next.diagonals;
            if !is_diagonal && !is_straight {
                depth = depth.checked_sub(1)?;
                here = self.0[depth as usize];
                continue;
            }
            let way = if is_diagonal { course.diagonal } else { course.straight };
            let diagonals = here.diagonals + u32::from(is_diagonal);
            match step(anchor, here.height, way) {
                Some(_) if made == budget => return None,
                Some(height) => {
                    here = DirectStep { diagonals, height };
                    (*next, depth, made) = (here, depth + 1, made + 1);
                }
                // What a diagonal move did not reach, a straight one from beside has not either.
                None if is_diagonal => next.diagonals = diagonals,
                None => {
                    depth = depth.checked_sub(1)?;
                    here = self.0[depth as usize];
                }
            }
        }
        Some(made)
    }

    fn path(&self, view: BodyView, request: &Request, course: &Course) -> Path {
        let [shift, _] = view.body.centre([0, 0]);
        let waypoints = self.0.iter().enumerate().map(|(depth, attempt)| {
            let [x, z] = course.anchor(depth as u32, attempt.diagonals);
            [f64::from(x) + shift, feet_at(attempt.height), f64::from(z) + shift]
        });
        let mut path = Path::new(view, &request.layers, waypoints.collect());
        let straights = course.moves - course.diagonals;
        path.set_cost(
            straights * MOVE_COSTS[0] + course.diagonals * MOVE_COSTS[7],
            course.diagonals,
        );
        path
    }
}
