//! One body's stances and moves, straight from the blocks: by the masks where those suffice, and
//! by the full rules elsewhere. Searches on land without tiles ask here, and so do tile builds.

use std::ops::Range;

use super::body::Body;
use super::boxes::{HalfMove, Move, Rules};
use super::collider::{Collider, gather};
use super::cost::{DIRECTIONS, MOVE_COSTS};
use super::cubes::{CubeMove, CubeRules, PlainMoves};
use super::stance::{Edge, Stance};
use crate::world::{Aabb, Blocks, Cell, ChunkPos, Column, EPSILON, round_down};

/// Which of a stance's jumps to list.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum JumpChoice {
    All,
    /// Not those that a straight walk without penalties replaces for less. They can only be
    /// cheaper where a region or a request makes that walk dearer.
    Useful,
}

/// How far above or below the world's cells feet can be: boxes reach two cells beyond their own.
const HEIGHT_MARGIN: i32 = 3;

pub(crate) struct MoveFinder<'a> {
    pub(crate) body: &'a Body,
    pub(crate) blocks: &'a Blocks,
    pub(super) cubes: CubeRules<'a>,
    /// What is around the stance in question, and the part of that which one move sweeps.
    pub(super) colliders: Vec<Collider>,
    swept: Vec<Collider>,
    /// The work for reading the masks of one footprint.
    pub(super) footprint_work: u64,
    /// The time spent so far, in units of about one node expanded on plain cubes. It is counted,
    /// not measured, so that limits and the cache's decisions are repeatable.
    pub(crate) work: u64,
    /// Some answer came from the full rules, and may not hold for other bodies of the class.
    pub(crate) asked_the_rules: bool,
}

impl<'a> MoveFinder<'a> {
    pub(crate) fn new(blocks: &'a Blocks, body: &'a Body) -> Self {
        let class = body.class();
        Self {
            body,
            blocks,
            cubes: CubeRules::new(blocks, class),
            colliders: Vec::new(),
            swept: Vec::new(),
            footprint_work: 1 + u64::from(class.width).pow(2) / 16,
            work: 0,
            asked_the_rules: false,
        }
    }

    /// The moves from a stance whose feet are at the bottom of the cell `feet`. `None` unless all
    /// around is plain cubes and water, in loaded chunks.
    #[inline(always)]
    pub(crate) fn plain_moves(&mut self, anchor: [i32; 2], feet: i32) -> Option<PlainMoves> {
        self.cubes.plain_moves(anchor, feet)
    }

    /// Where one move ends, if it leads over dry ground at no penalty. `None` does not say that there is no move.
    #[inline(always)]
    pub(crate) fn plain_move(&mut self, anchor: [i32; 2], feet: i32, way: [i32; 2]) -> Option<i32> {
        self.cubes.plain_move(anchor, feet, way).map(|[_, landing]| landing)
    }

    /// The move from one waypoint to the next, if it is such a one.
    pub(crate) fn plain_move_between(&mut self, from: [f64; 3], to: [f64; 3]) -> Option<Move> {
        let [shift, _] = self.body.centre([0, 0]);
        let whole = |value: f64| Some(value as i32).filter(|whole| f64::from(*whole) == value);
        let (anchor, feet) = ([whole(from[0] - shift)?, whole(from[2] - shift)?], whole(from[1])?);
        let way = [whole(to[0] - from[0])?, whole(to[2] - from[2])?];
        let is_in_range = anchor.iter().chain([&feet]).all(|value| value.unsigned_abs() < 1 << 30);
        if !is_in_range || !DIRECTIONS.contains(&way) {
            return None;
        }
        let [level, landing] = self.cubes.plain_move(anchor, feet, way)?.map(f64::from);
        (landing == to[1]).then(|| Move::across(HalfMove { level, landing }))
    }

    /// Appends the stances of an anchor whose feet are in these cells, from the bottom up.
    /// Swimming stances count for every body; see [`Rules::stance`].
    pub(crate) fn stances(&mut self, anchor: [i32; 2], cells: Range<i32>, found: &mut Vec<Stance>) {
        if self.body.flies {
            return self.flight_stances(anchor, cells, found);
        }
        let world = self.blocks.heights();
        let end = cells.end.min(world.end + HEIGHT_MARGIN);
        let mut lowest = cells.start.max(world.start - HEIGHT_MARGIN);
        while lowest < end {
            let count = self.cubes.heights_at_once().min(end - lowest);
            self.work += self.footprint_work;
            if !self.cubes.stances(anchor, lowest, count as u32, found) {
                self.stances_by_rules(anchor, lowest.into()..(lowest + count).into(), found);
            }
            lowest += count;
        }
    }

    fn stances_by_rules(&mut self, anchor: [i32; 2], feet: Range<f64>, found: &mut Vec<Stance>) {
        let [x, z] = self.body.centre(anchor);
        let space = self.body.bounds([x, 0.0, z]).between(feet.start, feet.end + self.body.height);
        self.gather(&space);
        found.extend(Rules::new(self.body, &self.colliders).stances_within([x, z], feet));
    }

    pub(super) fn gather(&mut self, space: &Aabb) {
        gather(self.blocks, self.body, space, &mut self.colliders);
        self.work += 2 * self.footprint_work + 2 * self.colliders.len() as u64;
        self.asked_the_rules = true;
    }

    /// The stance of an anchor with its feet at a height.
    pub(crate) fn stance(&mut self, anchor: [i32; 2], feet: f64) -> Option<Stance> {
        let (y, mut found) = (round_down(feet + EPSILON), Vec::new());
        self.stances(anchor, y..y.saturating_add(1), &mut found);
        found.into_iter().find(|stance| stance.has_feet_at(feet))
    }

    /// The stance at a waypoint.
    pub(crate) fn stance_at(&mut self, position: [f64; 3]) -> Option<Stance> {
        self.stance(self.body.anchor(position), position[1])
    }

    /// What a move onto a waypoint costs beyond its length.
    pub(crate) fn penalty_at(&mut self, position: [f64; 3]) -> u32 {
        if self.body.flies { 0 } else { self.stance_at(position).map_or(0, |it| it.penalty) }
    }

    /// Replaces `edges` with every move from a stance, and with these of its jumps.
    pub(crate) fn moves(&mut self, from: &Stance, jumps: JumpChoice, edges: &mut Vec<Edge>) {
        edges.clear();
        if self.body.flies {
            return self.flights(from, edges);
        }
        self.moves_in(from, 0..8, true, edges);
        if self.body.jump > 0 {
            self.jumps(from, jumps, edges);
        }
    }

    /// Replaces `edges` with the moves from a stance to one anchor, which may be its own.
    pub(crate) fn moves_to(&mut self, from: &Stance, anchor: [i32; 2], edges: &mut Vec<Edge>) {
        edges.clear();
        if self.body.flies {
            self.flights(from, edges);
            return edges.retain(|edge| edge.to.anchor == anchor);
        }
        let way = [0, 1].map(|i| anchor[i].saturating_sub(from.anchor[i]));
        match DIRECTIONS.iter().position(|direction| *direction == way) {
            Some(direction) => self.moves_in(from, direction..direction + 1, false, edges),
            None if way == [0, 0] => self.moves_in(from, 0..0, true, edges),
            None => self.jump_to(from, way, edges),
        }
    }

    fn moves_in(
        &mut self,
        from: &Stance,
        directions: Range<usize>,
        with_climbs: bool,
        edges: &mut Vec<Edge>,
    ) {
        self.work += 2 * self.footprint_work;
        let on_cubes = from.whole_feet().filter(|_| self.cubes.applies);
        let on_cubes = on_cubes.map(|feet| (feet, self.cubes.around(from.anchor, feet)));
        let mut has_gathered = false;
        for direction in directions {
            let verdict = on_cubes.as_ref().map_or(CubeMove::AskTheRules, |(feet, around)| {
                self.cubes.cross(from, *feet, around, DIRECTIONS[direction])
            });
            match verdict {
                CubeMove::Lands(to) => {
                    let cost = MOVE_COSTS[direction] + to.penalty;
                    edges.push(Edge { to, cost, direction: Some(direction as u8) });
                }
                CubeMove::Blocked => {}
                CubeMove::AskTheRules => {
                    self.gather_around(from, &mut has_gathered);
                    self.moves_by_rules(from, direction, edges);
                }
            }
        }
        if with_climbs && on_cubes.is_none_or(|(_, around)| self.cubes.may_lead_up(&around)) {
            // A body that does not climb gets another answer than one of its class that does.
            self.asked_the_rules = true;
            if self.body.moves_vertically() {
                self.gather_around(from, &mut has_gathered);
                Rules::new(self.body, &self.colliders).climbs(from, edges);
            }
        }
    }

    /// Gathers all that any move from a stance could depend on, once for that stance.
    fn gather_around(&mut self, from: &Stance, has_gathered: &mut bool) {
        if !std::mem::replace(has_gathered, true) {
            let [x, y, z] = from.position(self.body);
            self.gather(&self.body.reach([x - 1.0, y, z - 1.0], [x + 1.0, z + 1.0]));
        }
    }

    fn moves_by_rules(&mut self, from: &Stance, direction: usize, edges: &mut Vec<Edge>) {
        let (body, [dx, dz]) = (self.body, DIRECTIONS[direction]);
        let start = from.position(body);
        let [x, z] = body.centre([from.anchor[0] + dx, from.anchor[1] + dz]);
        // The rules go through their colliders many times, so they get only those in the way.
        let sweep = body.reach(start, [x, z]);
        self.swept.clear();
        self.swept.extend(self.colliders.iter().filter(|it| it.bounds.overlaps_footprint(&sweep)));
        let (rules, first) = (Rules::new(body, &self.swept), edges.len());
        rules.moves(start, [x, z], |found| {
            self.work += 2 + self.swept.len() as u64 / 2;
            let Some(to) = rules.stance([x, found.landing(), z]) else { return };
            let edge = Edge {
                to,
                cost: MOVE_COSTS[direction] + to.penalty + found.door_cost,
                direction: (found.door_cost == 0).then_some(direction as u8),
            };
            match edges[first..].iter_mut().find(|known| known.to.is_at(&to)) {
                Some(known) if edge.cost < known.cost => *known = edge,
                Some(_) => {}
                None if body.swims || from.afloat || !to.afloat => edges.push(edge),
                None => {}
            }
        });
        self.work += 1 + self.swept.len() as u64 / 2;
    }

    /// The ends of the moves from a waypoint to a centre beside it, or straight up and down.
    pub(crate) fn ends_of_moves(&mut self, from: [f64; 3], [x, z]: [f64; 2]) -> Vec<Stance> {
        let mut edges = Vec::new();
        if let Some(from) = self.stance_at(from) {
            self.moves_to(&from, self.body.anchor([x, 0.0, z]), &mut edges);
        }
        edges.iter().map(|edge| edge.to).collect()
    }

    /// Whether a move leads from one waypoint to the other.
    pub(crate) fn has_move(&mut self, from: [f64; 3], [x, y, z]: [f64; 3]) -> bool {
        self.plain_move_between(from, [x, y, z]).is_some()
            || self.ends_of_moves(from, [x, z]).iter().any(|end| end.has_feet_at(y))
    }

    /// The corners of the unloaded chunks that a move from this anchor could lead into.
    pub(crate) fn unloaded_beside(&self, [x, z]: [i32; 2]) -> impl Iterator<Item = Cell> + use<'a> {
        let (blocks, back) = (self.blocks, self.body.longest_move());
        let ahead = self.body.cells() - 1 + back;
        let first = ChunkPos::of_column(x - back, z - back);
        let chunks = first.through(ChunkPos::of_column(x + ahead, z + ahead));
        chunks
            .filter(move |at| matches!(blocks.chunk(*at), Column::Unloaded))
            .map(|at| at.corner(0))
    }
}
