//! Proves a goal unreachable without searching, by a bounded walk over the graph of the tiles'
//! strong components: forward from the start and backward from the goal. If either side runs
//! out before they meet, it is shut in.

use rustc_hash::FxHashMap;

use crate::nav::{ClassView, DIRECTIONS, Layers, NodeId, Piece, Tile, TilePos};

/// A component of at least this many stances is open country, not a pen or a pillar.
const ROOMY: u32 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Unreachable,
    /// The sides have met, so no later walk can prove anything.
    Connected,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Start,
    Goal,
}

type ComponentId = (TilePos, u32);

#[derive(Default)]
pub(super) struct Connectivity {
    seen: FxHashMap<ComponentId, End>,
    sides: [Side; 2],
    last_reached: Option<(End, ComponentId)>,
    met: bool,
    /// Of the request that is being answered. Regions only take moves away, so they are ignored.
    pub(super) layers: Layers,
    pieces: Vec<Piece>,
}

#[derive(Default)]
struct Side {
    found: Vec<ComponentId>,
    visited: usize,
    work: u32,
    /// It borders on chunks that are not loaded, so running out proves nothing.
    leaks: bool,
}

impl Connectivity {
    /// Looks only at a goal in a small place. For any other it costs next to nothing.
    pub(super) fn glance(
        &mut self,
        class: ClassView,
        starts: &[NodeId],
        goals: &[NodeId],
    ) -> Verdict {
        let is_roomy = |(tile, component): ComponentId| {
            class.tile(tile).is_some_and(|tile| tile.components().get(component).size >= ROOMY)
        };
        if goals.iter().filter_map(|goal| component_of(class, *goal)).any(is_roomy) {
            return Verdict::Unknown;
        }
        self.begin(class, starts, goals);
        while !self.met && self.sides[End::Goal as usize].work < 1000 {
            match self.sides[End::Goal as usize].next() {
                None => return self.sides[End::Goal as usize].verdict(),
                Some(component) if is_roomy(component) => break,
                Some(component) => self.visit(class, End::Goal, component),
            }
        }
        if self.met { Verdict::Connected } else { Verdict::Unknown }
    }

    /// Walks from both ends. A unit of `budget` is one move between components looked at.
    pub(super) fn walk(
        &mut self,
        class: ClassView,
        starts: &[NodeId],
        goals: &[NodeId],
        budget: u32,
    ) -> Verdict {
        self.begin(class, starts, goals);
        while !self.met {
            let [start, goal] = &self.sides;
            let (start_done, goal_done) = (start.is_done(), goal.is_done());
            if start_done && !start.leaks || goal_done && !goal.leaks {
                return Verdict::Unreachable;
            }
            let end = if start_done || !goal_done && goal.work <= start.work {
                End::Goal
            } else {
                End::Start
            };
            let spent = start.work.saturating_add(goal.work) >= budget;
            match self.sides[end as usize].next() {
                Some(component) if !spent => self.visit(class, end, component),
                _ => return Verdict::Unknown,
            }
        }
        Verdict::Connected
    }

    fn begin(&mut self, class: ClassView, starts: &[NodeId], goals: &[NodeId]) {
        // Clearing costs as much as the table is large, and most walks are tiny.
        self.seen.clear();
        self.seen.shrink_to(1024);
        (self.last_reached, self.met) = (None, false);
        for (end, nodes) in [(End::Start, starts), (End::Goal, goals)] {
            let side = &mut self.sides[end as usize];
            side.found.clear();
            (side.visited, side.work, side.leaks) = (0, 0, false);
            nodes
                .iter()
                .filter_map(|node| component_of(class, *node))
                .for_each(|found| self.reach(end, found));
        }
    }

    fn reach(&mut self, end: End, component: ComponentId) {
        let side = &mut self.sides[end as usize];
        side.work += 1;
        // The exits of a tile mostly lead, one after another, to the same component.
        if self.last_reached.replace((end, component)) != Some((end, component)) {
            let first_by = *self.seen.entry(component).or_insert_with(|| {
                side.found.push(component);
                end
            });
            self.met |= first_by != end;
        }
    }

    fn visit(&mut self, class: ClassView, end: End, (at, component): ComponentId) {
        let Some(tile) = class.tile(at) else { return };
        self.sides[end as usize].leaks |= tile.components().get(component).frontier;
        match end {
            End::Start => self.follow_forward(class, tile, (at, component)),
            End::Goal => self.follow_backward(class, tile, (at, component)),
        }
        if !class.overlays.hops().is_empty() {
            self.follow_links(class, end, (at, component));
        }
    }

    fn follow_links(&mut self, class: ClassView, end: End, own: ComponentId) {
        let forward =
            class.overlays.hops_from(own.0).map(|hop| (hop, End::Start, hop.from, hop.to));
        let backward =
            class.overlays.hops_into(own.0).map(|hop| (hop, End::Goal, hop.to, hop.from));
        for (hop, _, near, far) in forward.chain(backward).filter(|way| way.1 == end) {
            self.sides[end as usize].work += 1;
            let near = class.link_stances(near, &mut self.pieces).unwrap_or_default();
            if self.layers.admits(&hop.link.layers)
                && near.into_iter().any(|node| component_of(class, node) == Some(own))
            {
                let far = class.link_stances(far, &mut self.pieces);
                self.sides[end as usize].leaks |= far.is_none();
                let found = far.into_iter().flatten().filter_map(|node| component_of(class, node));
                found.for_each(|component| self.reach(end, component));
            }
        }
    }

    fn follow_forward(&mut self, class: ClassView, tile: &Tile, (at, component): ComponentId) {
        tile.components().successors(component).for_each(|next| self.reach(End::Start, (at, next)));
        for exits in tile.components().exits_of(component).chunk_by(|a, b| a.1.side == b.1.side) {
            let beyond = at.offset(exits[0].1.side.map(i32::from));
            let Some(next) = class.tile(beyond) else { continue };
            for &(_, crossing) in exits {
                self.reach(
                    End::Start,
                    (beyond, next.components().of(next.graph.arrival(crossing))),
                );
            }
        }
    }

    fn follow_backward(&mut self, class: ClassView, tile: &Tile, (at, component): ComponentId) {
        tile.components()
            .predecessors(component)
            .for_each(|earlier| self.reach(End::Goal, (at, earlier)));
        for side in
            DIRECTIONS.into_iter().filter(|side| tile.components().get(component).borders(*side))
        {
            let Some(beyond) = class.tile(at.offset(side)) else { continue };
            let toward_us = side.map(|offset| -offset as i8);
            self.sides[End::Goal as usize].work += beyond.components().exits().len() as u32 / 8;
            for &(from, crossing) in beyond.components().exits() {
                if crossing.side == toward_us
                    && tile.components().of(tile.graph.arrival(crossing)) == component
                {
                    self.reach(End::Goal, (at.offset(side), from));
                }
            }
        }
    }
}

impl Side {
    fn is_done(&self) -> bool {
        self.visited == self.found.len()
    }

    fn next(&mut self) -> Option<ComponentId> {
        let next = *self.found.get(self.visited)?;
        self.visited += 1;
        Some(next)
    }

    fn verdict(&self) -> Verdict {
        if self.leaks { Verdict::Unknown } else { Verdict::Unreachable }
    }
}

fn component_of(class: ClassView, node: NodeId) -> Option<ComponentId> {
    Some((node.tile, class.tile(node.tile)?.components().of(node.index)))
}
