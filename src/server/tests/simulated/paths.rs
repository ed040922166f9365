//! Every path is legal in the iteration that it was found in, as the oracle judges its blocks.

use super::Tally;
use crate::nav::{Body, Iteration, Link};
use crate::pathfinding::tests::oracle::{Oracle, Point};
use crate::pathfinding::{Ending, PathfinderTask};
use crate::world::Cell;

/// No block this far above or below both ends of a move bears on it.
const MARGIN: i32 = 6;

pub(super) fn check(task: &PathfinderTask, iteration: &Iteration, tally: &mut Tally) {
    let (request, Some(Ending::Searched(answer))) = (task.request(), task.ending()) else { return };
    assert!(iteration.holds(request.after), "task {} was searched before its edit", task.number());
    let Some(path) = answer.path.as_ref().or(answer.partial()) else { return };

    let (world, body, points) = (iteration.world(), request.body, path.waypoints());
    let heights = || points.iter().map(|point| point[1] as i32);
    let [own, swimmer] = [body, body.swims(true)].map(|body| {
        let mut oracle = Oracle::new(&world, body);
        oracle.heights = heights().min().unwrap() - MARGIN..=heights().max().unwrap() + MARGIN;
        oracle
    });
    // One that cannot swim may yet start in deep water, and swims until it has reached a bank.
    let oracle_at = |from| if own.is_stance(from) { &own } else { &swimmer };
    assert!(swimmer.is_stance(points[0]), "{request:?} starts on no stance: {points:?}");
    for (index, pair) in (1..).zip(points.windows(2)) {
        let (from, to) = (pair[0], pair[1]);
        let is_legal = match path.link_to(index) {
            None => own.has_move(from, to) || oracle_at(from).has_move(from, to),
            Some((name, _)) => {
                iteration.overlays.link(name).is_some_and(|link| joins(link, &body, from, to))
                    && swimmer.is_stance(to)
            }
        };
        assert!(is_legal, "{request:?} got an illegal move from {from:?} to {to:?}");
        tally.add("moves judged", true);
        tally.add("links judged", path.link_to(index).is_some());
    }
    tally.add("paths judged", true);
}

/// An end that is in the air means the stance below it.
fn joins(link: &Link, body: &Body, from: Point, to: Point) -> bool {
    let is_at = |end: Cell, [x, y, z]: Point| {
        let [end_x, _, end_z] = end.centre();
        (x - end_x).abs().max((z - end_z).abs()) < body.width.ceil() / 2.0
            && y < f64::from(end.y + 2)
    };
    let (a, b) = link.ends();
    is_at(a, from) && is_at(b, to) || link.is_two_way() && is_at(b, from) && is_at(a, to)
}
