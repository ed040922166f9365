//! Proves a goal unreachable without searching, by a bounded walk over the graph of the tiles'
//! strong components: forward from the start and backward from the goal. If either side runs
//! out before they meet, it is shut in.

use rustc_hash::FxHashMap;

use crate::nav::{BodyView, DIRECTIONS, Layers, MoveFinder, Stance, Tile, TilePos};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reachability {
    Unreachable,
    /// The sides have met, so no later walk can prove anything.
    Connected,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PathEnd {
    Start,
    Goal,
}

type ComponentId = (TilePos, u32);

#[derive(Default)]
pub(super) struct Connectivity {
    seen: FxHashMap<ComponentId, PathEnd>,
    sides: [WalkSide; 2],
    last_reached: Option<(PathEnd, ComponentId)>,
    met: bool,
    /// The walk back from the goal came to loaded land that has no tile.
    lacked_tiles: bool,
}

#[derive(Default)]
struct WalkSide {
    found: Vec<ComponentId>,
    visited: usize,
    work: u32,
    /// It borders on land that is not loaded or has no tile, so running out proves nothing.
    leaks: bool,
}

impl Connectivity {
    /// Looks only at a goal in a small place. For any other it costs next to nothing.
    pub(super) fn glance(
        &mut self,
        view: BodyView,
        layers: &Layers,
        finder: &mut MoveFinder,
        starts: &[Stance],
        goals: &[Stance],
    ) -> Reachability {
        let is_roomy = |(tile, component): ComponentId| {
            view.tiles.get(tile).is_some_and(|tile| tile.components.get(component).is_roomy())
        };
        let is_hopeless = |goal| component_of(view, goal).is_none_or(is_roomy);
        if let Some(goal) = goals.iter().find(|goal| is_hopeless(goal)) {
            self.lacked_tiles = view.tiles.node(goal).is_none();
            return Reachability::Unknown;
        }
        self.begin(view, starts, goals);
        while !self.met && self.sides[PathEnd::Goal as usize].work < 1000 {
            match self.sides[PathEnd::Goal as usize].next() {
                None => return self.sides[PathEnd::Goal as usize].verdict(),
                Some(component) if is_roomy(component) => break,
                Some(component) => self.visit(view, layers, finder, PathEnd::Goal, component),
            }
        }
        if self.met { Reachability::Connected } else { Reachability::Unknown }
    }

    /// Walks from both ends. A unit of `budget` is one move between components looked at.
    pub(super) fn walk(
        &mut self,
        view: BodyView,
        layers: &Layers,
        finder: &mut MoveFinder,
        starts: &[Stance],
        goals: &[Stance],
        budget: u32,
    ) -> Reachability {
        self.begin(view, starts, goals);
        while !self.met {
            let [start, goal] = &self.sides;
            let (start_done, goal_done) = (start.is_done(), goal.is_done());
            if start_done && !start.leaks || goal_done && !goal.leaks {
                return Reachability::Unreachable;
            }
            let end = if start_done || !goal_done && goal.work <= start.work {
                PathEnd::Goal
            } else {
                PathEnd::Start
            };
            let spent = start.work.saturating_add(goal.work) >= budget;
            match self.sides[end as usize].next() {
                Some(component) if !spent => self.visit(view, layers, finder, end, component),
                _ => return Reachability::Unknown,
            }
        }
        Reachability::Connected
    }

    /// Whether the last verdict may have been `Unknown` only for want of tiles around the goal.
    pub(super) fn lacked_tiles(&self) -> bool {
        self.lacked_tiles
    }

    fn begin(&mut self, view: BodyView, starts: &[Stance], goals: &[Stance]) {
        // Clearing costs as much as the table is large, and most walks are tiny.
        self.seen.clear();
        self.seen.shrink_to(1024);
        (self.last_reached, self.met, self.lacked_tiles) = (None, false, false);
        for (end, stances) in [(PathEnd::Start, starts), (PathEnd::Goal, goals)] {
            let side = &mut self.sides[end as usize];
            side.found.clear();
            (side.visited, side.work, side.leaks) = (0, 0, false);
            stances.iter().for_each(|stance| self.reach_stance(view, end, stance));
        }
    }

    fn reach_stance(&mut self, view: BodyView, end: PathEnd, stance: &Stance) {
        match component_of(view, stance) {
            Some(component) => self.reach(end, component),
            None => self.miss_tile(view, end, TilePos::of(stance.anchor)),
        }
    }

    fn miss_tile(&mut self, view: BodyView, end: PathEnd, at: TilePos) {
        if at.is_loaded(&view.iteration.blocks) {
            self.sides[end as usize].leaks = true;
            self.lacked_tiles |= end == PathEnd::Goal;
        }
    }

    fn reach(&mut self, end: PathEnd, component: ComponentId) {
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

    fn visit(
        &mut self,
        view: BodyView,
        layers: &Layers,
        finder: &mut MoveFinder,
        end: PathEnd,
        (at, component): ComponentId,
    ) {
        let Some(tile) = view.tiles.get(at) else { return };
        self.sides[end as usize].leaks |= tile.components.get(component).frontier;
        match end {
            PathEnd::Start => self.follow_forward(view, tile, (at, component)),
            PathEnd::Goal => self.follow_backward(view, tile, (at, component)),
        }
        if !view.overlays.hops().is_empty() {
            self.follow_links(view, layers, finder, end, (at, component));
        }
    }

    /// Regions only take moves away, so they are ignored.
    fn follow_links(
        &mut self,
        view: BodyView,
        layers: &Layers,
        finder: &mut MoveFinder,
        end: PathEnd,
        own: ComponentId,
    ) {
        let forward =
            view.overlays.hops_from(own.0).map(|hop| (hop, PathEnd::Start, hop.from, hop.to));
        let backward =
            view.overlays.hops_into(own.0).map(|hop| (hop, PathEnd::Goal, hop.to, hop.from));
        for (hop, _, near, far) in forward.chain(backward).filter(|way| way.1 == end) {
            self.sides[end as usize].work += 1;
            let near = finder.link_stances(near).unwrap_or_default();
            if layers.admits(&hop.link.layers)
                && near.iter().any(|stance| component_of(view, stance) == Some(own))
            {
                let far = finder.link_stances(far);
                self.sides[end as usize].leaks |= far.is_none();
                far.iter().flatten().for_each(|stance| self.reach_stance(view, end, stance));
            }
        }
    }

    fn follow_forward(&mut self, view: BodyView, tile: &Tile, (at, component): ComponentId) {
        tile.components
            .successors(component)
            .for_each(|next| self.reach(PathEnd::Start, (at, next)));
        for exits in tile.components.exits_of(component).chunk_by(|a, b| a.1.side == b.1.side) {
            let beyond = at.offset(exits[0].1.side.map(i32::from));
            let Some(next) = view.tiles.get(beyond) else {
                self.miss_tile(view, PathEnd::Start, beyond);
                continue;
            };
            for &(_, crossing) in exits {
                self.reach(
                    PathEnd::Start,
                    (beyond, next.components.of(next.graph.arrival(crossing))),
                );
            }
        }
    }

    fn follow_backward(&mut self, view: BodyView, tile: &Tile, (at, component): ComponentId) {
        tile.components
            .predecessors(component)
            .for_each(|earlier| self.reach(PathEnd::Goal, (at, earlier)));
        for side in
            DIRECTIONS.into_iter().filter(|side| tile.components.get(component).borders(*side))
        {
            let Some(beyond) = view.tiles.get(at.offset(side)) else {
                self.miss_tile(view, PathEnd::Goal, at.offset(side));
                continue;
            };
            let toward_us = side.map(|offset| -offset as i8);
            self.sides[PathEnd::Goal as usize].work += beyond.components.exits().len() as u32 / 8;
            for &(from, crossing) in beyond.components.exits() {
                if crossing.side == toward_us
                    && tile.components.of(tile.graph.arrival(crossing)) == component
                {
                    self.reach(PathEnd::Goal, (at.offset(side), from));
                }
            }
        }
    }
}

impl WalkSide {
    fn is_done(&self) -> bool {
        self.visited == self.found.len()
    }

    fn next(&mut self) -> Option<ComponentId> {
        let next = *self.found.get(self.visited)?;
        self.visited += 1;
        Some(next)
    }

    fn verdict(&self) -> Reachability {
        if self.leaks { Reachability::Unknown } else { Reachability::Unreachable }
    }
}

fn component_of(view: BodyView, stance: &Stance) -> Option<ComponentId> {
    let node = view.tiles.node(stance)?;
    Some((node.tile, view.tiles.get(node.tile)?.components.of(node.index)))
}
