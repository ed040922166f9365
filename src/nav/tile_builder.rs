//! Works out the stances and moves of a tile. After an edit it redoes only the columns
//! around it, and copies the rest.

use std::ops::Range;

use super::columns::Columns;
use super::gaps::{self, Gap, Verdict};
use super::rules::Stance;
use super::survey::{Survey, is_plain};
use super::tile::{ExtraMove, GRID, Graph, MAX_STANCES_IN_COLUMN, neighbour};
use super::{Body, COST_UNIT, DIRECTIONS, MOVE_COSTS, Node, Piece, Rules, TilePos};
use crate::world::{Blocks, EPSILON};

/// What the body finds at one centre.
#[derive(Clone, Default)]
struct Profile {
    stances: Range<usize>,
    /// Only where the ground is plain.
    gaps: Option<Range<usize>>,
}

/// Buffers that are kept from tile to tile.
#[derive(Default)]
pub(super) struct TileBuilder {
    tile: TilePos,
    survey: Survey,
    pieces: Vec<Piece>,
    profiles: Vec<Profile>,
    stances: Vec<Stance>,
    gaps: Vec<Gap>,
    graph: Graph,
}

impl TileBuilder {
    pub(super) fn start_tile(&mut self, blocks: &Blocks, tile: TilePos) {
        self.tile = tile;
        self.survey.start(blocks, tile);
    }

    /// The tile's graph for one body. Given the old graph, only `stale` columns are redone, and
    /// the result is `None` if that changes nothing.
    pub(super) fn build(
        &mut self,
        blocks: &Blocks,
        body: &Body,
        old: Option<(&Graph, Columns)>,
    ) -> Option<Graph> {
        let stale = old.map_or(Columns::ALL, |(_, stale)| stale);
        let (old, around) = (old.map(|(graph, _)| graph), stale.with_neighbours());
        self.profile(blocks, body, around);

        let mut starts = Vec::with_capacity(GRID * GRID + 1);
        let mut count = 0;
        for (column, profile) in self.profiles.iter().enumerate() {
            starts.push(count);
            let kept = old.filter(|_| !stale.contains(column));
            count += kept.map_or(profile.stances.len(), |old| old.column(column).len()) as u32;
        }
        starts.push(count);
        self.graph = Graph::with_room(starts);

        // A step spans just the rows beside its own, so only rows near a stale one change at all.
        for (z, row) in around.0.into_iter().enumerate() {
            let columns = z * GRID..(z + 1) * GRID;
            match old {
                Some(old) if row == 0 => self.graph.copy_columns(old, columns),
                _ => columns.for_each(|column| match old.filter(|_| !stale.contains(column)) {
                    Some(old) => self.graph.copy_and_relink_column(old, column),
                    None => self.make_column(blocks, body, column),
                }),
            }
        }
        let graph = std::mem::take(&mut self.graph);
        old.is_none_or(|old| graph.differs_within(old, stale)).then_some(graph)
    }

    fn anchor(&self, column: usize) -> [i32; 2] {
        let [x, z] = self.tile.grid_corner();
        [x + (column % GRID) as i32, z + (column / GRID) as i32]
    }

    fn profile(&mut self, blocks: &Blocks, body: &Body, wanted: Columns) {
        self.stances.clear();
        self.gaps.clear();
        // Those that are not wanted are left over from earlier, and never read.
        self.profiles.resize(GRID * GRID, Profile::default());
        for column in wanted.iter() {
            let anchor = self.anchor(column);
            self.survey.collect(
                blocks,
                body.kind,
                anchor,
                anchor.map(|value| value + body.cells() - 1),
                &mut self.pieces,
            );
            let (first_stance, first_gap) = (self.stances.len(), self.gaps.len());
            let rules = Rules::new(body, &self.pieces);
            self.stances.extend(rules.stances(body.centre(anchor)).take(MAX_STANCES_IN_COLUMN));
            let plain = self.pieces.iter().all(|piece| is_plain(body, piece))
                && gaps::find(body, &self.pieces, &mut self.gaps);
            self.profiles[column] = Profile {
                stances: first_stance..self.stances.len(),
                gaps: plain.then_some(first_gap..self.gaps.len()),
            };
        }
    }

    fn make_column(&mut self, blocks: &Blocks, body: &Body, column: usize) {
        let (x, z) = (column % GRID, column / GRID);
        let ghost = Node::is_ghost_at([x as u8, z as u8]);
        let frontier = !ghost && self.survey.borders_unloaded(blocks, body, self.anchor(column));
        for index in self.profiles[column].stances.clone() {
            let stance = self.stances[index];
            let flags = (u8::from(ghost) * Node::GHOST)
                | (u8::from(frontier) * Node::FRONTIER)
                | (u8::from(stance.afloat) * Node::AFLOAT);
            let mut node = Node { steps: [0; 8], x: x as u8, z: z as u8, flags };
            self.add_moves(blocks, body, &stance, &mut node);
            self.graph.nodes.push(node);
            self.graph.feet.push(stance.feet);
            self.graph.tolls.push(stance.toll);
        }
    }

    fn gaps_of(&self, column: usize) -> Option<&[Gap]> {
        self.profiles[column].gaps.clone().map(|range| &self.gaps[range])
    }

    fn stances_of(&self, column: usize) -> &[Stance] {
        &self.stances[self.profiles[column].stances.clone()]
    }

    /// The node and the stance at a height in a column.
    fn target(&self, column: usize, feet: f64) -> Option<(u32, Stance)> {
        let stances = self.stances_of(column).iter().copied();
        (self.graph.starts[column]..)
            .zip(stances)
            .find(|(_, stance)| (stance.feet - feet).abs() <= EPSILON)
    }

    fn add_moves(&mut self, blocks: &Blocks, body: &Body, stance: &Stance, node: &mut Node) {
        let column = node.column();
        let ceiling = self.gaps_of(column).map(|gaps| gaps::ceiling(gaps, stance));
        for (direction, offset) in DIRECTIONS.into_iter().enumerate() {
            let target = [i32::from(node.x) + offset[0], i32::from(node.z) + offset[1]];
            if node.is_ghost() && target.iter().any(|&value| value as usize >= GRID) {
                continue;
            }
            match ceiling.and_then(|ceiling| self.cross(body, stance, ceiling, column, offset)) {
                Some(Verdict::Lands(feet)) => self.add_step(body, stance, node, direction, feet),
                Some(Verdict::Blocked) => {}
                Some(Verdict::AskTheRules) | None => {
                    self.ask_the_rules(blocks, body, stance, node, direction)
                }
            }
        }
        if body.climbs && ceiling.is_none() || body.lives_in_water() {
            self.add_climbs(blocks, body, stance, node);
        }
    }

    fn cross(
        &self,
        body: &Body,
        from: &Stance,
        ceiling: f64,
        column: usize,
        [x, z]: [i32; 2],
    ) -> Option<Verdict> {
        let gaps = |offset| self.gaps_of(neighbour(column, offset));
        Some(if body.lives_in_water() {
            let has_room = |offset| {
                gaps(offset).map(|_| self.target(neighbour(column, offset), from.feet).is_some())
            };
            let open = has_room([x, z])? && has_room([x, 0])? && has_room([0, z])?;
            if open { Verdict::Lands(from.feet) } else { Verdict::Blocked }
        } else if x == 0 || z == 0 {
            gaps::cross(body, from, ceiling, &[gaps([x, z])?])
        } else {
            gaps::cross(body, from, ceiling, &[gaps([x, z])?, gaps([x, 0])?, gaps([0, z])?])
        })
    }

    fn add_step(&self, body: &Body, from: &Stance, node: &mut Node, direction: usize, feet: f64) {
        if let Some((to, target)) =
            self.target(neighbour(node.column(), DIRECTIONS[direction]), feet)
            && (body.swims || from.afloat || !target.afloat)
        {
            node.steps[direction] = to.wrapping_sub(self.graph.nodes.len() as u32) as i16;
            node.flags |= u8::from(target.toll > 0) * Node::TOLLS;
        }
    }

    fn add_extra(&mut self, node: &mut Node, to: u32, cost: u32) {
        if node.is_ghost() {
            return;
        }
        let from = self.graph.nodes.len() as u32;
        let mut own = self.graph.extras.iter_mut().rev().take_while(|extra| extra.from == from);
        match own.find(|extra| extra.to == to) {
            Some(known) => known.cost = known.cost.min(cost),
            None => self.graph.extras.push(ExtraMove { from, to, cost }),
        }
        node.flags |= Node::EXTRAS;
    }

    /// Collects the pieces for a move by `offset`, and returns its start and its target's centre.
    fn surround(
        &mut self,
        blocks: &Blocks,
        body: &Body,
        stance: &Stance,
        node: &Node,
        offset: [i32; 2],
    ) -> ([f64; 3], [f64; 2]) {
        let anchor = self.anchor(node.column());
        let min = [0, 1].map(|i| anchor[i] + offset[i].min(0));
        let max = [0, 1].map(|i| anchor[i] + offset[i].max(0) + body.cells() - 1);
        self.survey.collect(blocks, body.kind, min, max, &mut self.pieces);
        let [x, z] = body.centre(anchor);
        ([x, stance.feet, z], body.centre([0, 1].map(|i| anchor[i] + offset[i])))
    }

    fn ask_the_rules(
        &mut self,
        blocks: &Blocks,
        body: &Body,
        stance: &Stance,
        node: &mut Node,
        direction: usize,
    ) {
        let column = neighbour(node.column(), DIRECTIONS[direction]);
        if self.stances_of(column).is_empty() {
            return;
        }
        let (from, to) = self.surround(blocks, body, stance, node, DIRECTIONS[direction]);
        let pieces = std::mem::take(&mut self.pieces);
        let mut free_landing = None;
        Rules::new(body, &pieces).moves(from, to, |found| {
            if found.door_cost == 0 {
                free_landing = Some(found.landing());
                self.add_step(body, stance, node, direction, found.landing());
            } else if free_landing != Some(found.landing())
                && let Some((to, target)) = self.target(column, found.landing())
            {
                self.add_extra(node, to, MOVE_COSTS[direction] + target.toll + found.door_cost);
            }
        });
        self.pieces = pieces;
    }

    fn add_climbs(&mut self, blocks: &Blocks, body: &Body, stance: &Stance, node: &mut Node) {
        let (from, _) = self.surround(blocks, body, stance, node, [0, 0]);
        let column = node.column();
        for (to, index) in (self.graph.starts[column]..).zip(self.profiles[column].stances.clone())
        {
            let target = self.stances[index];
            if (EPSILON..=1.0 + EPSILON).contains(&(target.feet - stance.feet).abs())
                && (body.swims || !target.afloat)
                && let Some(climb) = Rules::new(body, &self.pieces).climb(from, target.feet)
            {
                let toll = if body.lives_in_water() { target.toll } else { 0 };
                self.add_extra(node, to, COST_UNIT + toll + climb.door_cost);
            }
        }
    }
}
