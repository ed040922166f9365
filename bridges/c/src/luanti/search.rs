//! A* by the engine's rule and costs, with a flood back from the goal that soon proves a walled-in
//! goal unreachable.
//!
//! A stance is expanded one direction at a time, those towards the goal first, so a path with no
//! detour tries little more than its own steps.
//!
//! Each step reads all that it needs before it changes anything. So a step that lacks a mapblock
//! is simply done again once that has been supplied.

use super::mapblocks::{Map, Position, Stop};
use super::rule::{DIRECTIONS, Rule};
use crate::land::StratumCell;

/// The engine gives no longer path.
const MAX_WAYPOINTS: usize = 699;
const LEVEL_COST: u32 = 1;
const JUMP_OR_DROP_COST: u32 = 2;
const MAX_COST: u32 = (MAX_WAYPOINTS as u32 - 1) * JUMP_OR_DROP_COST;

/// The least by which a step away from the goal raises the estimated total: once for the step, and
/// once for the way back.
const DETOUR_COST: usize = 2 * LEVEL_COST as usize;
const ALL_DIRECTIONS: u8 = 0b1111;

/// Most searches end within this many tried steps, and so never pay for the flood.
const STEPS_BEFORE_FLOOD: u32 = 128;
const STEPS_PER_FLOOD_STEP: u32 = 16;

/// A node's mark holds its cost plus one, or 0 while A* has not reached it, and this bit.
const FLOODED: u16 = 1 << 15;
const NONE: u32 = u32::MAX;

/// A stance, as A* reached it.
#[derive(Clone, Copy)]
struct Visit {
    at: Position,
    cost: u32,
    mark: u32,
    parent: u32,
    /// The next visit in the same bucket.
    next: u32,
    /// A bit for each of `DIRECTIONS` that has not been tried from here.
    untried: u8,
}

impl Visit {
    fn new(at: Position, mark: u32, cost: u32, parent: u32) -> Self {
        Self { at, cost, mark, parent, next: NONE, untried: ALL_DIRECTIONS }
    }

    /// A bit for each of `DIRECTIONS` that leads nearer to a position.
    fn directions_towards(&self, goal: Position) -> u8 {
        let [dx, dz] = [goal[0] - self.at[0], goal[2] - self.at[2]];
        u8::from(dx > 0) | u8::from(dx < 0) << 1 | u8::from(dz > 0) << 2 | u8::from(dz < 0) << 3
    }
}

#[derive(Default)]
pub(super) struct Search {
    pub(super) map: Map,
    rule: Rule,
    /// The start and the goal as they were given, which may be in the air.
    ends: [Position; 2],
    /// The goal's stance, once both ends have one.
    goal: Option<Position>,
    marks: Vec<u16>,
    visits: Vec<Visit>,
    /// The open list: by estimated total cost, the latest visit. None is below `lowest_bucket`.
    buckets: Vec<u32>,
    lowest_bucket: usize,
    steps_until_flood_step: u32,
    /// Stances from which the goal can be reached. Those before `flooded` have been expanded.
    flood: Vec<(Position, u32)>,
    flooded: usize,
    origins: Vec<Position>,
    path: Vec<StratumCell>,
}

impl Search {
    pub(super) fn begin(&mut self, rule: Rule, ends: [Position; 2]) {
        let visited = self.visits.drain(..).map(|visit| visit.mark);
        for mark in visited.chain(self.flood.drain(..).map(|(_, mark)| mark)) {
            self.marks[mark as usize] = 0;
        }
        self.map.begin_search();
        self.buckets.clear();
        self.path.clear();
        (self.rule, self.ends, self.goal) = (rule, ends, None);
        (self.lowest_bucket, self.flooded) = (usize::MAX, 0);
        self.steps_until_flood_step = STEPS_BEFORE_FLOOD;
    }

    /// The path, which is empty if there is none.
    pub(super) fn run(&mut self) -> Result<&[StratumCell], Stop> {
        let Some(goal) = self.locate_ends()? else { return Ok(&[]) };
        while let Some(&index) = self.buckets.get(self.lowest_bucket) {
            if index == NONE {
                self.lowest_bucket += 1;
            } else if self.visits[index as usize].at == goal {
                self.trace(index);
                break;
            } else if self.steps_until_flood_step > 0 {
                self.expand(index, goal)?;
            } else if self.flooded < self.flood.len() {
                self.flood_step()?;
            } else {
                break;
            }
        }
        Ok(&self.path)
    }

    fn locate_ends(&mut self) -> Result<Option<Position>, Stop> {
        if self.goal.is_none()
            && let Some(goal) = self.rule.sink(&mut self.map, self.ends[1], self.rule.max_jump)?
            && let Some(start) = self.rule.sink(&mut self.map, self.ends[0], self.rule.max_drop)?
        {
            let (start_mark, goal_mark) = (self.mark_of(start)?, self.mark_of(goal)?);
            self.reach(Visit::new(start, start_mark, 0, NONE), goal);
            self.marks[goal_mark as usize] |= FLOODED;
            self.flood.push((goal, goal_mark));
            self.goal = Some(goal);
        }
        Ok(self.goal)
    }

    #[inline]
    fn mark_of(&mut self, at: Position) -> Result<u32, Stop> {
        let mark = self.map.column(at)?.mark(at[1]);
        if mark >= self.marks.len() {
            self.marks.resize(self.map.mark_count(), 0);
        }
        Ok(mark as u32)
    }

    /// The least that the rest can cost: a step for each column, and the extra for as many jumps
    /// or drops as the difference in height needs. `None` if the body can make none.
    #[inline]
    fn estimate(&self, at: Position, goal: Position) -> Option<u32> {
        let columns = at[0].abs_diff(goal[0]) + at[2].abs_diff(goal[2]);
        let height = at[1].abs_diff(goal[1]);
        let reach = if at[1] < goal[1] { self.rule.max_jump } else { self.rule.max_drop } as u32;
        let changes = match height {
            0 => 0,
            _ if reach == 0 => return None,
            _ if height <= reach => 1,
            _ => height.div_ceil(reach),
        };
        Some(columns * LEVEL_COST + changes * (JUMP_OR_DROP_COST - LEVEL_COST))
    }

    /// Opens a stance, unless it has been reached as cheaply.
    #[inline]
    fn reach(&mut self, visit: Visit, goal: Position) {
        let mark = self.marks[visit.mark as usize];
        let known = u32::from(mark & !FLOODED);
        if known != 0 && known <= visit.cost + 1 {
            return;
        }
        let total = self.estimate(visit.at, goal).map(|rest| visit.cost + rest);
        let Some(bucket) = total.filter(|total| *total <= MAX_COST).map(|total| total as usize)
        else {
            return;
        };
        if mark & FLOODED != 0 {
            self.end_flood();
        }
        self.marks[visit.mark as usize] = mark & FLOODED | (visit.cost + 1) as u16;
        self.visits.push(visit);
        self.enqueue(self.visits.len() - 1, bucket);
    }

    #[inline]
    fn enqueue(&mut self, index: usize, bucket: usize) {
        if bucket >= self.buckets.len() {
            self.buckets.resize(bucket + 16, NONE);
        }
        self.visits[index].next = std::mem::replace(&mut self.buckets[bucket], index as u32);
        self.lowest_bucket = self.lowest_bucket.min(bucket);
    }

    /// Tries one step from the first visit of the lowest bucket. The visit leaves that bucket with
    /// its last step towards the goal, and its other steps wait in a later one.
    #[inline]
    fn expand(&mut self, index: u32, goal: Position) -> Result<(), Stop> {
        let from = self.visits[index as usize];
        let is_outdated = u32::from(self.marks[from.mark as usize] & !FLOODED) <= from.cost;
        if is_outdated {
            self.buckets[self.lowest_bucket] = from.next;
            return Ok(());
        }
        let towards = from.untried & from.directions_towards(goal);
        let due = if towards == 0 { from.untried } else { towards };
        let direction = due.trailing_zeros() as usize;
        let step = self.rule.step(&mut self.map, from.at, DIRECTIONS[direction])?;
        let step = step.map(|at| Ok((at, self.mark_of(at)?))).transpose()?;

        self.steps_until_flood_step -= 1;
        let untried = from.untried & !(1 << direction);
        self.visits[index as usize].untried = untried;
        if due & untried == 0 {
            self.buckets[self.lowest_bucket] = from.next;
            if untried != 0 {
                self.enqueue(index as usize, self.lowest_bucket + DETOUR_COST);
            }
        }
        if let Some((at, mark)) = step {
            let cost = from.cost + if at[1] == from.at[1] { LEVEL_COST } else { JUMP_OR_DROP_COST };
            self.reach(Visit::new(at, mark, cost, index), goal);
        }
        Ok(())
    }

    fn flood_step(&mut self) -> Result<(), Stop> {
        self.origins.clear();
        self.rule.origins(&mut self.map, self.flood[self.flooded].0, &mut self.origins)?;
        self.flooded += 1;
        self.steps_until_flood_step = STEPS_PER_FLOOD_STEP;
        while let Some(at) = self.origins.pop() {
            // An origin has just been read, so its mapblock is there.
            let mark = self.mark_of(at)?;
            match self.marks[mark as usize] {
                0 => {
                    self.marks[mark as usize] = FLOODED;
                    self.flood.push((at, mark));
                }
                FLOODED => {}
                _ => self.end_flood(),
            }
        }
        Ok(())
    }

    /// The flood has met A*, so the goal is not walled in.
    fn end_flood(&mut self) {
        self.steps_until_flood_step = u32::MAX;
    }

    fn trace(&mut self, mut index: u32) {
        let cell = |[x, y, z]: Position| StratumCell { x, y, z };
        self.path.push(cell(self.ends[1]));
        let mut stances = 0;
        while let Some(visit) = self.visits.get(index as usize) {
            self.path.push(cell(visit.at));
            (index, stances) = (visit.parent, stances + 1);
        }
        self.path.push(cell(self.ends[0]));
        // An end that was not in the air is its own stance.
        self.path.dedup();
        self.path.reverse();
        if stances > MAX_WAYPOINTS {
            self.path.clear();
        }
    }
}
