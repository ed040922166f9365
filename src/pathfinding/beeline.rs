//! Most short paths are as short as the straight line allows: some order of so many diagonal
//! moves and so many straight ones. No path can be cheaper, so finding one needs no queue, and
//! reads nothing but the tiles' surfaces.

use super::target::Bounds;
use super::{Answer, Goal, Path, Request, Start};
use crate::nav::{ClassView, Crossing, DIRECTIONS, MOVE_COSTS, Node, Spot, Surface, Tile, TilePos};
use crate::world::Cell;

/// It gives up after trying this many moves for each that the path would have.
const PATIENCE: u32 = 4;
const MAX_MOVES: u32 = 4096;

#[derive(Clone, Copy)]
struct Place<'a> {
    at: TilePos,
    tile: &'a Tile,
    surface: &'a Surface,
    column: [u8; 2],
}

impl<'a> Place<'a> {
    #[inline(always)]
    fn new(class: ClassView<'a>, request: &Request, at: TilePos, column: [u8; 2]) -> Option<Self> {
        let tile = class.tile(at)?;
        let has_regions = !class.overlays.is_empty()
            && class.overlays.zones(at, &request.layers).next().is_some();
        Some(Self { at, tile, surface: &tile.aids.get().filter(|_| !has_regions)?.surface, column })
    }

    /// The spot that is a stance of this cell.
    #[inline(always)]
    fn of(class: ClassView<'a>, request: &Request, cell: Cell) -> Option<Self> {
        let (at, column) = TilePos::locate([cell.x, cell.z]);
        let place = Self::new(class, request, at, column)?;
        (0.0..1.0).contains(&(place.spot().feet() - f64::from(cell.y))).then_some(place)
    }

    #[inline(always)]
    fn spot(&self) -> Spot {
        self.surface.at(self.column)
    }

    /// The next place in a direction, whether or not a move leads there. `None` if this tile and
    /// the next disagree on which floor is the main one.
    #[inline(always)]
    fn beside(self, class: ClassView<'a>, request: &Request, [x, z]: [i32; 2]) -> Option<Self> {
        let column = [
            self.column[0].wrapping_add_signed(x as i8),
            self.column[1].wrapping_add_signed(z as i8),
        ];
        if !Node::is_ghost_at(column) {
            return Some(Self { column, ..self });
        }
        let crossing = Crossing::new(column, 0);
        let real = Self::new(
            class,
            request,
            self.at.offset(crossing.side.map(i32::from)),
            crossing.column,
        )?;
        real.spot().is_level_with(self.surface.at(column)).then_some(real)
    }
}

/// The ends of a request that has just one stance to start from and one cell to reach.
fn ends(class: ClassView, request: &Request) -> Option<(Cell, Cell)> {
    let from = match request.start {
        Start::Cell(cell) => cell,
        Start::Position([x, y, z]) => {
            let cell = Cell::containing([x, y, z]);
            let is_on_spot = Place::of(class, request, cell)?.spot().feet() == y;
            (is_on_spot && [x, z] == class.body.centre([cell.x, cell.z])).then_some(cell)?
        }
    };
    match request.goal {
        Goal::Cell(to) if request.tolerance == 0 && class.body.width <= 1.0 => Some((from, to)),
        _ => None,
    }
}

/// `None` says nothing about whether there is a path.
pub(super) fn answer(class: ClassView, request: &Request) -> Option<Answer> {
    let (from, to) = ends(class, request)?;
    let (goal, start) = (Place::of(class, request, to)?, Place::of(class, request, from)?);
    let (spans, [x, z]) = (
        [from.x.abs_diff(to.x), from.z.abs_diff(to.z)],
        [(to.x - from.x).signum(), (to.z - from.z).signum()],
    );
    let (count, diagonals) = (spans[0].max(spans[1]), spans[0].min(spans[1]));
    let origin = Bounds::of_cell(class.body, from);
    let is_rival =
        |end: Cell| origin.octile_distance([end.x, end.z]) < origin.octile_distance([to.x, to.z]);
    if count > MAX_MOVES || class.overlays.hops().iter().any(|hop| is_rival(hop.from)) {
        return None;
    }
    let diagonal = 4 + usize::from(x < 0) + 2 * usize::from(z < 0);
    let straight = if spans[0] >= spans[1] { usize::from(x < 0) } else { 2 + usize::from(z < 0) };

    // Depth first, diagonals first. So each depth is tried with ever fewer diagonals, and one that
    // has as many as the last try there has failed before. Until the end, a waypoint's x holds
    // the diagonals of that try.
    let mut trail = vec![[f64::from(diagonals + 1), 0.0, 0.0]; count as usize + 1];
    let budget = request.search_depth.unwrap_or(u32::MAX).min(PATIENCE * count);
    let (mut place, mut depth, mut taken, mut expanded) = (start, 0, 0, 0);
    let mut path = Path::new(class, &request.layers, Vec::new());
    path.crosses(place.at, place.tile);
    trail[0] = [0.0, place.spot().feet(), 0.0];
    while depth < count {
        let (spot, failed) = (place.spot(), trail[depth as usize + 1][0] as u32);
        let may_turn = spot.leads(diagonal) & (taken + 1 < failed);
        if may_turn
            | (spot.leads(straight) & (taken < failed) & (depth - taken < count - diagonals))
        {
            if expanded == budget {
                return None;
            }
            place = place.beside(
                class,
                request,
                DIRECTIONS[if may_turn { diagonal } else { straight }],
            )?;
            (depth, taken, expanded) = (depth + 1, taken + u32::from(may_turn), expanded + 1);
            trail[depth as usize] = [taken.into(), place.spot().feet(), 0.0];
            path.crosses(place.at, place.tile);
        } else {
            depth = depth.checked_sub(1)?;
            let earlier = trail[depth as usize][0] as u32;
            let back =
                DIRECTIONS[if earlier < taken { diagonal } else { straight }].map(|offset| -offset);
            (place, taken) = (place.beside(class, request, back)?, earlier);
        }
    }
    debug_assert!((place.at, place.column) == (goal.at, goal.column));

    let ([first_x, _, first_z], [along, across]) =
        (from.centre(), [straight, diagonal].map(|i| DIRECTIONS[i].map(f64::from)));
    for (waypoint, depth) in trail.iter_mut().zip(0..) {
        let (taken, rest) = (waypoint[0], f64::from(depth) - waypoint[0]);
        waypoint[0] = first_x + rest * along[0] + taken * across[0];
        waypoint[2] = first_z + rest * along[1] + taken * across[1];
    }
    path.waypoints = trail;
    path.set_cost(
        (count - diagonals) * MOVE_COSTS[straight] + diagonals * MOVE_COSTS[diagonal],
        diagonals,
    );
    Some(Answer::found(path, expanded))
}
