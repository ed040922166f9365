//! Most short flights are as short as open air allows. The one nearest to the straight line is
//! tried first: it needs no queue, and is the one that a bird would take.

use super::airspace::{Airspace, Side};
use super::directions::direction_of;
use super::prices::open_air_cost;
use super::route::FlightRoute;

/// A longer line is left to the search, which looks for a cancel.
const MAX_MOVES: u32 = 1024;

/// The moves of a shortest path, with its diagonal ones spread evenly.
fn offsets(from: [i32; 3], to: [i32; 3]) -> impl ExactSizeIterator<Item = [i32; 3]> {
    let spans = [0, 1, 2].map(|i| u64::from(from[i].abs_diff(to[i])));
    let mut by_span = [0, 1, 2];
    by_span.sort_by_key(|&axis| std::cmp::Reverse(spans[axis]));
    let mut made = [0; 3];
    (0..spans[by_span[0]] as usize).map(move |_| {
        // An axis advances only together with the next longer one, or the path would be longer.
        let (mut offset, mut longer) = ([0; 3], None);
        for axis in by_span {
            let is_due = |longer: usize| {
                2 * made[longer] * spans[axis] > (2 * made[axis] + 1) * spans[longer]
            };
            if !longer.is_none_or(is_due) {
                break;
            }
            offset[axis] = (to[axis] - from[axis]).signum();
            made[axis] += 1;
            longer = Some(axis);
        }
        offset
    })
}

/// The path along the line, if all its moves are open, and none has a price of its own.
pub(super) fn fly<'a>(
    air: &mut Airspace<'a, '_>,
    from: [i32; 3],
    to: [i32; 3],
    max_moves: u32,
) -> Option<FlightRoute<'a>> {
    let offsets =
        Some(offsets(from, to)).filter(|all| all.len() <= max_moves.min(MAX_MOVES) as usize)?;
    let mut route =
        FlightRoute { places: Vec::with_capacity(offsets.len() + 1), ..FlightRoute::default() };
    let mut node = air.node(from);
    route.places.push(from);
    for offset in offsets {
        let (direction, cost) = (direction_of(offset), open_air_cost(air.view.body, offset));
        let is_open = air.moves(node, air.surroundings(node)) >> direction & 1 == 1;
        let is_free = air.brick(node.brick()).prices.is_free();
        if !is_open || !is_free && air.price(Side::Start, node, direction) != Some(cost) {
            return None;
        }
        node = air.step(node, direction);
        route.places.push(air.place(node));
        route.cost += u64::from(cost);
    }
    Some(route)
}
