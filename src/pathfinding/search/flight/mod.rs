//! The search for a flier. It reads the blocks' masks, and keeps nothing between requests.
//!
//! It first tries the straight `line`. Otherwise the `driver` runs the `frontier` over the
//! `airspace`: as A*, and from each end in turn where there is one goal. Open air has a great many
//! equally cheap paths, of which `directions` leaves one, and `runs` skips most places. Between
//! slices, a `flood` looks for `proof` that the goal is shut off.

mod airspace;
mod closest;
mod directions;
mod driver;
mod flood;
mod frontier;
mod guides;
mod labels;
mod line;
mod masks;
mod paged;
mod prices;
mod proof;
mod queue;
mod reach;
mod route;
mod runs;

use self::driver::Flight;
pub(super) use self::driver::FlightBuffers;
use self::guides::{Aim, Toward, place_of, shared};
use self::proof::Ends;
use super::goals::GoalSet;
use super::target::Escape;
use crate::nav::{BodyView, MoveFinder, Stance};
use crate::pathfinding::answer::{Answer, Outcome};
use crate::pathfinding::request::{Goal, Request};

/// Answers a flier's request, whose starts and goals have been located.
pub(super) fn answer<'a>(
    view: BodyView<'a>,
    finder: &mut MoveFinder<'a>,
    (request, starts, goals): (&'a Request, &[Stance], &GoalSet),
    buffers: &mut FlightBuffers,
    cancelled: &dyn Fn() -> bool,
) -> Answer {
    let Some(origin) = Aim::around(view.body, starts.iter().map(place_of)).map(Aim::reversed)
    else {
        return Answer::without_path(Outcome::StartBlocked, 0);
    };
    let mut flight = Flight::new(view, finder, (request, starts), buffers, cancelled);
    let toward = match request.goal {
        Goal::Random { radius, seed } => return flight.anywhere(origin, radius, seed),
        Goal::Everywhere => return flight.everywhere(),
        Goal::AwayFrom(threat, distance) => {
            Toward::away_from(Escape::new(view.body, threat, distance))
        }
        Goal::Cell(_) | Goal::AnyOf(_) => toward_goals(view, request, goals),
    };
    let has_target = toward.threat.is_some() || !goals.bounds.is_empty();
    let ends =
        Ends { request, starts, origin, goals, toward: toward.via_links(view, &request.layers) };
    let end = if has_target { flight.toward(&ends) } else { Err(Outcome::Unreachable) };
    let mut answer = flight.conclude(end);
    let has_aim = has_target || !request.goal.cells().is_empty();
    if request.best_effort && answer.path.is_none() && has_aim && !cancelled() {
        if !has_target {
            flight.frontier.begin(flight.start_places(), &guides::Outward);
        }
        answer.details_mut().partial =
            flight.best_effort(&ends, answer.outcome == Outcome::SearchLimit);
        answer.expanded = flight.frontier.expanded;
    }
    answer
}

/// Boxes that hold all the stances at which a request with goal cells is satisfied.
fn toward_goals(view: BodyView, request: &Request, goals: &GoalSet) -> Toward {
    let own = goals.own().iter().map(place_of);
    let cells = match request.goal.cells() {
        [_] if request.tolerance == 0 => return Toward::any_of(Aim::around(view.body, own)),
        cells => cells.iter().filter(|cell| view.iteration.blocks.holds(**cell)),
    };
    let loose: Vec<_> =
        cells.map(|cell| Aim::of_cell(view.body, *cell, request.tolerance as i32)).collect();
    Toward::any_of(shared(&loose).filter_map(|share| match request.tolerance {
        0 => Aim::around(view.body, own.clone().filter(|place| share.holds(*place))),
        _ => Some(share),
    }))
}
