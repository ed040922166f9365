//! Why a move fails. The rules say which half of it does; this names the collider at fault.

use super::probe::{Probe, foremost};
use super::{Cause, Obstacle};
use crate::nav::rules::{Collider, ColliderKind, Rules};
use crate::world::{Aabb, Cell, EPSILON};

/// An opening lower than this is a crack in a wall, not a way with a low ceiling.
const LOWEST_OPENING: f64 = 0.25;

/// One half of a move along x or z.
struct Half<'a> {
    probe: &'a Probe<'a>,
    rules: Rules<'a>,
    from: [f64; 3],
    to: [f64; 2],
    start: Aabb,
    sweep: Aabb,
    step: f64,
}

impl Probe<'_> {
    /// What stops the straight move from a stance to a neighbouring centre, if the rules do.
    pub(crate) fn stops_move(&self, from: [f64; 3], to: [f64; 2]) -> Option<Obstacle> {
        let closed = self.rules();
        let way = self.body.bounds(from).union(&self.body.bounds([to[0], from[1], to[1]]));
        let doors = closed.doors_in(&way.between(way.bottom(), way.top() + self.body.step));
        let rules = closed.with_open(&doors);
        let mut from = from;
        for to in [[from[0].midpoint(to[0]), from[2].midpoint(to[1])], to] {
            match rules.half_move(from, to) {
                Some(half) => from = [to[0], half.landing, to[1]],
                None => return Half::new(self, rules, from, to).obstacle(),
            }
        }
        None
    }
}

impl<'a> Half<'a> {
    fn new(probe: &'a Probe, rules: Rules<'a>, from: [f64; 3], to: [f64; 2]) -> Self {
        let start = probe.body.bounds(from);
        let sweep = start.union(&probe.body.bounds([to[0], from[1], to[1]]));
        let in_water = rules.feet_are_in(&start, ColliderKind::Water);
        let step = if probe.body.lives_in_water() { 0.0 } else { probe.body.step_in(in_water) };
        Self { probe, rules, from, to, start, sweep, step }
    }

    fn solids(&self) -> impl Iterator<Item = &Collider> {
        self.rules.column(&self.sweep).filter(|collider| collider.blocks_the_way())
    }

    fn is_stepped_onto(&self, collider: &Collider) -> bool {
        collider.kind == ColliderKind::Floor
            && collider.bounds.top() <= self.from[1] + self.step + EPSILON
    }

    /// The heights at which the body might cross, from the bottom up.
    fn levels(&self) -> Vec<f64> {
        let tops = self.solids().filter(|collider| self.is_stepped_onto(collider));
        let mut levels: Vec<_> = tops.map(|collider| collider.bounds.top()).collect();
        levels.retain(|top| *top > self.from[1] + EPSILON);
        levels.push(self.from[1]);
        levels.sort_by(f64::total_cmp);
        levels
    }

    fn lowest_clear_level(&self, height: f64) -> Option<f64> {
        let is_clear = |y: &f64| self.rules.is_clear(&self.sweep.between(*y, y + height));
        self.levels().into_iter().find(is_clear)
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let body = &self.probe.body;
        let Some(level) = self.lowest_clear_level(body.height) else {
            let opening = self.door().or_else(|| self.gap()).or_else(|| self.ceiling());
            return opening.or_else(|| self.wall());
        };
        if body.lives_in_water() {
            return self.probe.dry(&self.sweep);
        }
        let rising = self.start.between(self.from[1], level + body.height);
        match foremost(self.solids(), &rising) {
            Some(above) => {
                let cause = Cause::NoRoomToRise { rise: level - self.from[1] };
                Some(self.probe.blame(above, &rising, cause))
            }
            None => self.probe.spoils_landing(
                body,
                &self.rules,
                &body.bounds([self.to[0], level, self.to[1]]),
            ),
        }
    }

    /// A closed door is the cause if the way would be clear without it.
    fn door(&self) -> Option<Obstacle> {
        let (probe, body) = (self.probe, &self.probe.body);
        let is_closed = |collider: &&Collider| collider.door.is_some_and(|leaf| !leaf.opened);
        let leaf = foremost(self.solids().filter(is_closed), &self.sweep)?;
        let others: Vec<_> =
            probe.colliders.iter().filter(|collider| collider.door.is_none()).copied().collect();
        Half { rules: Rules::new(body, &others), ..*self }.lowest_clear_level(body.height)?;

        let opener = body.opens_doors(true);
        let closed = Rules::new(&opener, &probe.colliders);
        let doors = closed.doors_in(&self.sweep);
        let opened = Half { rules: closed.with_open(&doors), ..*self };
        let fits_when_open = opened.lowest_clear_level(body.height).is_some();
        Some(probe.blame(leaf, &self.sweep, Cause::Door { fits_when_open }))
    }

    fn gap(&self) -> Option<Obstacle> {
        let (along, across) = if self.to[0] == self.from[0] { (2, 0) } else { (0, 2) };
        let mut ahead = self.sweep;
        if self.sweep.max[along] > self.start.max[along] {
            ahead.min[along] = self.start.max[along];
        } else {
            ahead.max[along] = self.start.min[along];
        }
        let mut row = ahead;
        (row.min[across], row.max[across]) = (f64::MIN, f64::MAX);
        let is_step = |collider: &Collider| {
            let top = collider.bounds.top();
            self.is_stepped_onto(collider)
                && self.rules.is_clear(&collider.bounds.between(top, top + LOWEST_OPENING))
        };
        let is_wall = |collider: &&Collider| collider.blocks_the_way() && !is_step(collider);
        let walls: Vec<_> = self.rules.column(&row).filter(is_wall).collect();
        // The gap is where the body first meets a wall, which may be short of the sweep's end.
        let met = foremost(walls.iter().copied(), &ahead)?.bounds.within(&ahead)?;
        (ahead.min[along], ahead.max[along]) = (met.min[along], met.max[along]);
        self.probe.gap(&walls, &ahead, across)
    }

    fn ceiling(&self) -> Option<Obstacle> {
        let height = self.probe.body.height;
        let level = self.lowest_clear_level(LOWEST_OPENING.min(height))?;
        let space = self.sweep.between(level, level + height);
        let above = self.solids().filter(|collider| collider.bounds.overlaps(&space));
        let ceiling = above.min_by(|a, b| a.bounds.bottom().total_cmp(&b.bounds.bottom()))?;
        let cause = if ceiling.kind == ColliderKind::Hazard {
            Cause::Hazard
        } else if ceiling.bounds.overlaps_footprint(&self.start) {
            Cause::NoRoomToRise { rise: level - self.from[1] }
        } else {
            Cause::Ceiling { room: ceiling.bounds.bottom() - level }
        };
        Some(self.probe.blame(ceiling, &space, cause))
    }

    fn wall(&self) -> Option<Obstacle> {
        let (probe, feet) = (self.probe, self.from[1]);
        let crack = LOWEST_OPENING.min(probe.body.height);
        let low = self.sweep.between(feet, self.levels().last()? + crack);
        let wall =
            foremost(self.solids().filter(|collider| !self.is_stepped_onto(collider)), &low)?;
        if probe.body.lives_in_water() && wall.kind != ColliderKind::Hazard {
            return Some(probe.blame(wall, &low, Cause::InTheWay));
        } else if wall.kind != ColliderKind::Floor {
            return Some(probe.blame_unsteppable(wall, &low));
        }
        let mut top = wall.bounds.top();
        while let Some(upper) = foremost(self.solids(), &wall.bounds.between(top, top + crack)) {
            top = upper.bounds.top();
        }
        let too_high = || {
            let [x, _, z] = self.start.centre();
            let is_wet = probe.rules().feet_are_in(&self.start, ColliderKind::Water);
            let water = is_wet.then(|| Cell::containing([x, feet, z]));
            let foot =
                probe.blame(wall, &low, Cause::Wall { rise: top - feet, step: self.step, water });
            let above = (foot.at.y..top.ceil() as i32).map(|y| Cell { y, ..foot.at });
            foot.clone().resting_on(probe.blocks, above)
        };
        Some(probe.unused_ladder(&self.start, feet, top).unwrap_or_else(too_high))
    }
}
