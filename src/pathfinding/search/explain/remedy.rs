//! Looks for the smallest change that opens a way, and checks by a search that it does.
//!
//! The request is asked again for a body that can do a little more: open doors, say, or step one
//! block higher. Where that body's path leaves what the real one can do lies the obstacle.

use super::Explainer;
use crate::nav::{Body, Cause, Iteration, Layers, Obstacle};
use crate::pathfinding::answer::Answer;
use crate::pathfinding::path::Path;
use crate::pathfinding::request::{Request, Start};
use crate::world::{Cell, EPSILON};

/// The budget of each trial search, unless the request's own is lower.
const MAX_TRIAL_NODES: u32 = 200_000;
/// A body this wide passes any open door.
const NARROW: f64 = 0.6;
/// Of the places where a path is beyond the real body, so many are tried, the last first.
const MAX_BREAKS_TRIED: usize = 4;

pub(super) struct RemedySearch<'a> {
    explainer: &'a Explainer<'a>,
    /// The request, without its wish for an explanation.
    trial: Request,
    search: &'a mut dyn FnMut(&Iteration, &Request) -> Answer,
}

/// The bodies that can do one thing more than a body, the smallest change first.
fn abler_bodies(body: Body) -> impl Iterator<Item = Body> {
    let whole_step = body.step.floor();
    let abilities = [body.swims(true), body.climbs(true)];
    let measures = [
        body.with_step(body.step.max(whole_step + 0.5)),
        body.with_step(whole_step + 1.0),
        body.with_fall(body.fall + 1.0),
        // Back up what the body can come down: a one-way drop.
        body.with_step(body.fall.min(whole_step + 3.0).max(body.step)),
        body.with_fall(body.fall + 4.0),
        body.with_size(body.width, body.height.ceil() - 1.0),
    ];
    // A body that does not jump at all is told of the drop or the wall, which it can be helped over.
    let longer_jumps = (body.jump() + 1..).map_while(move |cells| body.with_jump(cells).ok());
    let longer_jumps = longer_jumps.filter(move |_| body.jump > 0);
    let in_water = [body.with_dive(f64::INFINITY).ok(), Some(body.swims_up(true))];
    let in_water = in_water.into_iter().flatten().filter(move |_| body.swims);
    let all = abilities.into_iter().chain(longer_jumps).chain(measures.into_iter().flatten());
    // Only its size keeps a flier from anywhere.
    let matters = move |abler: &Body| !body.flies || abler.height != body.height;
    all.chain(in_water)
        .filter(move |abler| *abler != body && !body.lives_in_water() && matters(abler))
}

impl<'a> RemedySearch<'a> {
    pub(super) fn new(
        explainer: &'a Explainer<'a>,
        search: &'a mut dyn FnMut(&Iteration, &Request) -> Answer,
    ) -> Self {
        let request = explainer.request.clone();
        let nodes = request.search_depth.unwrap_or(u32::MAX).min(MAX_TRIAL_NODES);
        let trial =
            Request { best_effort: false, explained: false, ..request.with_search_depth(nodes) };
        Self { explainer, trial, search }
    }

    /// The obstacle that a person would fix. `nearest` is the one at the closest stance.
    pub(super) fn best(&mut self, nearest: Obstacle) -> Obstacle {
        let Request { body, layers, .. } = self.trial.clone();
        let mut eased = Vec::new();
        if !body.opens_doors && !body.flies {
            eased.push(Request { body: body.opens_doors(true), ..self.trial.clone() });
        }
        // A door that the body would not fit through is still the way in.
        if body.cells() == 1
            && body.width > NARROW
            && let Ok(narrow) = body.opens_doors(true).with_size(NARROW, body.height)
        {
            eased.push(Request { body: narrow, ..self.trial.clone() });
        }
        if !layers.excluded().is_empty() {
            eased.push(self.trial.clone().with_layers(Layers::including(layers.included())));
        }
        // A door is the thing to fix even if there is another behind it.
        let is_barrier =
            |it: &Obstacle| it.is_decisive() || ["door", "region"].contains(&it.cause());
        if let Some(obstacle) =
            eased.iter().find_map(|request| self.on_path_of(request).filter(is_barrier))
        {
            return obstacle;
        }
        let is_enough = self.is_enough_to_remove(&nearest);
        let is_one_block = matches!(
            nearest.cause,
            Cause::Unsteppable { .. } | Cause::Hazard | Cause::NoRoomToJump { .. }
        );
        if !(is_enough && is_one_block) {
            for body in abler_bodies(body) {
                let obstacle = self.on_path_of(&Request { body, ..self.trial.clone() });
                if let Some(obstacle) = obstacle.filter(Obstacle::is_decisive) {
                    return obstacle;
                }
            }
        }
        nearest.decisive(is_enough)
    }

    fn find(&mut self, request: &Request) -> Option<Path> {
        (self.search)(self.explainer.view.iteration, request).path
    }

    /// What stops the real body on the path of an eased request.
    fn on_path_of(&mut self, eased: &Request) -> Option<Obstacle> {
        let breaks = self.find(eased).map(|path| self.breaks_in(&path))?;
        let mut tried = breaks.iter().rev().take(MAX_BREAKS_TRIED);
        let decisive =
            tried.find(|stretch| self.is_only_break(stretch[0], stretch[stretch.len() - 1]));
        let stretch = decisive.or(breaks.first())?;
        let mut obstacle = self.stops_step(stretch[0], stretch[1]);
        // A ledge with a gap under it looks like a low ceiling, but here it is known to be a step.
        if eased.body.step > self.trial.body.step && !matches!(obstacle.cause, Cause::Wall { .. }) {
            obstacle = self.step_up(stretch[0], stretch[1]).unwrap_or(obstacle);
        }
        (obstacle.cause != Cause::NoMove).then(|| obstacle.decisive(decisive.is_some()))
    }

    fn stops_step(&self, from: [f64; 3], to: [f64; 3]) -> Obstacle {
        let length = (to[0] - from[0]).abs().max((to[2] - from[2]).abs()) as i32;
        let is_jump =
            self.trial.body.jump > 0 && length > 1 && (from[0] == to[0] || from[2] == to[2]);
        let of_the_jump = is_jump.then(|| self.explainer.stops_jump(from, [to[0], to[2]], length));
        of_the_jump.flatten().unwrap_or_else(|| self.explainer.stops(from, to))
    }

    /// The rise from one waypoint to the next, if that is more than the body's step.
    fn step_up(&self, from: [f64; 3], [x, y, z]: [f64; 3]) -> Option<Obstacle> {
        let in_water = self.explainer.view.finder().stance_at(from)?.in_water;
        let (rise, step) = (y - from[1], self.trial.body.step_in(in_water));
        let water = in_water.then(|| Cell::containing(from));
        let under = self.trial.body.bounds([x, y, z]).grown(-2.0 * EPSILON);
        let [first, last] =
            [under.min, under.max].map(|[x, _, z]| Cell::containing([x, y - 2.0 * EPSILON, z]));
        let blocks = &self.explainer.view.iteration.blocks;
        let is_solid =
            |cell: &Cell| blocks.get(*cell).is_some_and(|block| block.shape().is_solid());
        let ledge = first.through(last).find(is_solid)?;
        (rise > step + EPSILON).then(|| self.explainer.at(ledge, Cause::Wall { rise, step, water }))
    }

    /// The stretches of a path that the real body cannot follow, each as its waypoints.
    fn breaks_in(&self, path: &Path) -> Vec<Vec<[f64; 3]>> {
        let (view, layers) = (self.explainer.view, &self.trial.layers);
        let (mut finder, mut breaks) = (view.finder(), Vec::<Vec<_>>::new());
        for (index, &[from, to]) in (1..).zip(path.waypoints().array_windows()) {
            // One that cannot swim has moves in deep water, but only to get out of it.
            let is_stranded =
                index > 1 && finder.stance_at(from).is_some_and(|it| !finder.suits(&it));
            let is_allowed = match path.link_to(index) {
                Some((_, link)) => layers.admits(link.layers()),
                None => !is_stranded && finder.has_move(from, to),
            };
            if is_allowed && view.overlays.barrier(view.body, layers, from, to).is_none() {
                continue;
            }
            match breaks.last_mut().filter(|stretch| stretch.last() == Some(&from)) {
                Some(stretch) => stretch.push(to),
                None => breaks.push(vec![from, to]),
            }
        }
        breaks
    }

    /// Whether the real body gets to one waypoint, and from the other to the goal.
    fn is_only_break(&mut self, before: [f64; 3], after: [f64; 3]) -> bool {
        let goal = Cell::containing(before).into();
        let there = Request { goal, tolerance: 0, ..self.trial.clone() };
        let onward = Request { start: Start::Position(after), ..self.trial.clone() };
        self.find(&there).is_some() && self.find(&onward).is_some()
    }

    /// Whether there is a path with the obstacle's block gone, and for a wall as many above it as
    /// the body needs.
    fn is_enough_to_remove(&mut self, obstacle: &Obstacle) -> bool {
        let blocks_high = match obstacle.cause {
            Cause::Wall { .. } | Cause::Corner { .. } => self.trial.body.height.ceil() as i32,
            _ => 1,
        };
        let cells = obstacle.at().through(obstacle.at().offset(0, blocks_high - 1, 0));
        let cleared = self.explainer.view.iteration.with_air_in(cells);
        (self.search)(&cleared, &self.trial).path.is_some()
    }
}
