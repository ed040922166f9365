//! The graph that a flier's search walks, read from the blocks a brick of 8³ places at a time.
//!
//! Only the masks outlive the search, and only while the iteration is the same.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::directions::{OFFSETS, direction_of, moved, moves_past};
use super::guides::{place_of, stance_at};
use super::masks::{BrickMasks, Columns, Places, SIDE, around};
use super::prices::{BrickPrices, Prices};
use crate::nav::{BodyClass, BodyView, Edge, Hop, IterationIdentity, MoveFinder, TilePos};
use crate::pathfinding::request::Request;
use crate::world::Cell;

pub(super) const PLACES: usize = (SIDE * SIDE * SIDE) as usize;
pub(super) const MAX_UNLOADED: usize = 4096;
const UNKNOWN: u32 = u32::MAX;

/// For each side, the corners of the chunks that it would have gone on into.
pub(super) type UnloadedChunks = [IndexSet<Cell, FxBuildHasher>; 2];

/// Which end a search or a flood spreads from. From the goal it follows moves backward.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Start,
    Goal,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Start, Self::Goal];

    pub(super) fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// A brick's number, and a place in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node(pub(super) u32);

impl Node {
    #[inline(always)]
    pub(super) fn new(brick: usize, [x, y, z]: [usize; 3]) -> Self {
        Self((brick * PLACES + (z << 6 | x << 3 | y)) as u32)
    }

    #[inline(always)]
    pub(super) fn brick(self) -> usize {
        self.0 as usize / PLACES
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize % PLACES
    }

    /// Its x, y and z within the brick.
    #[inline(always)]
    pub(super) fn within(self) -> [usize; 3] {
        [self.index() >> 3 & 7, self.index() & 7, self.index() >> 6]
    }
}

pub(super) struct Brick {
    pub(super) origin: [i32; 3],
    /// An index into the masks. 0 is open air.
    masks: u32,
    /// Its moves follow from the blocked places alone, and none has a price of its own.
    pub(super) is_plain: bool,
    pub(super) is_beside_unloaded: bool,
    pub(super) prices: BrickPrices,
    link_ends: Range<u32>,
    /// By direction.
    neighbours: [u32; 29],
}

/// A stance at one end of a link, and the side whose search takes the link from there.
#[derive(Clone, Copy)]
pub(super) struct LinkEnd<'a> {
    pub(super) node: Node,
    side: Side,
    pub(super) hop: &'a Hop,
}

#[derive(Default)]
pub(super) struct AirspaceBuffers {
    bricks: Vec<Brick>,
    by_origin: FxHashMap<[i32; 3], u32>,
    masks: Vec<BrickMasks>,
    /// By a brick's origin: the index of its masks, and whether an unloaded chunk is near.
    read: FxHashMap<[i32; 3], (u32, bool)>,
    /// The iteration and the body's class that the masks are of. `None` if regions bear on them.
    read_for: Option<(IterationIdentity, BodyClass)>,
    columns: Box<Columns>,
    edges: Vec<Edge>,
}

impl AirspaceBuffers {
    pub(super) fn bytes(&self) -> usize {
        self.bricks.capacity() * size_of::<Brick>()
            + self.by_origin.capacity() * 20
            + self.read.capacity() * 24
            + self.masks.capacity() * size_of::<BrickMasks>()
    }
}

pub(super) struct Airspace<'a, 'f> {
    pub(super) view: BodyView<'a>,
    request: &'a Request,
    pub(super) finder: &'f mut MoveFinder<'a>,
    pub(super) buffers: &'f mut AirspaceBuffers,
    pub(super) prices: Prices<'a>,
    link_ends: Vec<LinkEnd<'a>>,
    pub(super) unloaded: UnloadedChunks,
}

impl<'a, 'f> Airspace<'a, 'f> {
    pub(super) fn new(
        view: BodyView<'a>,
        request: &'a Request,
        finder: &'f mut MoveFinder<'a>,
        buffers: &'f mut AirspaceBuffers,
    ) -> Self {
        buffers.bricks.clear();
        buffers.by_origin.clear();
        let read_for = (view.iteration.identity.clone(), view.body.class());
        let read_for = view.overlays.is_empty().then_some(read_for);
        if read_for.is_none() || read_for != buffers.read_for {
            buffers.read.clear();
            buffers.masks.clear();
            buffers.masks.push(BrickMasks::default());
            buffers.read_for = read_for;
        }
        let (prices, link_ends) = (Prices::new(view, request), Vec::new());
        Self { view, request, finder, buffers, prices, link_ends, unloaded: Default::default() }
    }

    #[inline(always)]
    pub(super) fn brick(&self, number: usize) -> &Brick {
        &self.buffers.bricks[number]
    }

    /// `None` in open air.
    #[inline(always)]
    pub(super) fn masks(&self, brick: usize) -> Option<&BrickMasks> {
        let index = self.brick(brick).masks as usize;
        (index != 0).then(|| &self.buffers.masks[index])
    }

    #[inline(always)]
    pub(super) fn place(&self, node: Node) -> [i32; 3] {
        let (origin, within) = (self.brick(node.brick()).origin, node.within());
        [0, 1, 2].map(|i| origin[i] + within[i] as i32)
    }

    pub(super) fn node(&mut self, place: [i32; 3]) -> Node {
        let brick = self.brick_at(place.map(|value| value & -SIDE));
        Node::new(brick, place.map(|value| (value & (SIDE - 1)) as usize))
    }

    #[inline(always)]
    pub(super) fn step(&mut self, from: Node, direction: usize) -> Node {
        let to = moved(from.within().map(|value| value as i32), direction);
        let brick = match (to[0] | to[1] | to[2]) & -SIDE {
            0 => from.brick(),
            _ => self.neighbour(from.brick(), direction_of(to.map(|value| value >> SIDE.ilog2()))),
        };
        Node::new(brick, to.map(|value| (value & (SIDE - 1)) as usize))
    }

    #[inline(always)]
    pub(super) fn neighbour(&mut self, brick: usize, direction: usize) -> usize {
        let Brick { origin, ref neighbours, .. } = *self.brick(brick);
        if neighbours[direction] == UNKNOWN {
            let found = self.brick_at([0, 1, 2].map(|i| origin[i] + SIDE * OFFSETS[direction][i]));
            self.buffers.bricks[brick].neighbours[direction] = found as u32;
        }
        self.brick(brick).neighbours[direction] as usize
    }

    #[inline(never)]
    fn brick_at(&mut self, origin: [i32; 3]) -> usize {
        let AirspaceBuffers { bricks, by_origin, masks, read, columns, .. } = &mut *self.buffers;
        let number = *by_origin.entry(origin).or_insert(bricks.len() as u32) as usize;
        if number < bricks.len() {
            return number;
        }
        let (prices, rims) = self.prices.of_brick(origin);
        let (index, has_unloaded) = *read.entry(origin).or_insert_with(|| {
            let (mut own, has_unloaded) = columns.masks(self.finder.blocks, self.view.body, origin);
            if let Some(rims) = rims {
                own.get_or_insert_default().doubt(&rims);
            }
            let index = if own.is_some() { masks.len() as u32 } else { 0 };
            masks.extend(own);
            (index, has_unloaded)
        });
        let has_doubts = index != 0 && masks[index as usize].doubtful != Places::default();
        let link_ends = self.find_link_ends(number, origin);
        self.finder.work += 4;
        self.buffers.bricks.push(Brick {
            origin,
            masks: index,
            is_plain: !has_doubts && !has_unloaded && prices.is_free() && link_ends.is_empty(),
            is_beside_unloaded: has_unloaded,
            prices,
            link_ends,
            neighbours: [UNKNOWN; 29],
        });
        number
    }

    fn find_link_ends(&mut self, brick: usize, origin: [i32; 3]) -> Range<u32> {
        let (overlays, first) = (self.view.overlays, self.link_ends.len() as u32);
        if overlays.hops().is_empty() {
            return first..first;
        }
        let tile = TilePos::of([origin[0], origin[2]]);
        let starts = overlays.hops_from(tile).map(|hop| (Side::Start, hop, hop.from));
        let ends = overlays.hops_into(tile).map(|hop| (Side::Goal, hop, hop.to));
        let reach = SIDE + self.view.body.cells();
        for (side, hop, Cell { x, y, z }) in starts.chain(ends) {
            let is_near = (0..3).all(|i| (-1..reach).contains(&([x, y, z][i] - origin[i])));
            if !is_near || !self.request.layers.admits(&hop.link.layers) {
                continue;
            }
            for stance in self.finder.link_stances(Cell::new(x, y, z)).unwrap_or_default() {
                let within = [0, 1, 2].map(|i| (place_of(&stance)[i] - origin[i]) as usize);
                if within.iter().all(|value| *value < SIDE as usize) {
                    self.link_ends.push(LinkEnd { node: Node::new(brick, within), side, hop });
                }
            }
        }
        first..self.link_ends.len() as u32
    }

    /// The places around a node that have no stance, and those that the full rules have to judge.
    #[inline(always)]
    pub(super) fn surroundings(&self, node: Node) -> [u32; 2] {
        let around = |masks: &BrickMasks| {
            [around(&masks.blocked, node.within()), around(&masks.doubtful, node.within())]
        };
        self.masks(node.brick()).map_or([0; 2], around)
    }

    /// The directions of the moves from a stance, each of which also leads back.
    pub(super) fn moves(&mut self, node: Node, [blocked, doubtful]: [u32; 2]) -> u32 {
        let sure = moves_past(blocked | doubtful);
        if sure == moves_past(blocked) {
            return sure;
        }
        let place = self.place(node);
        self.buffers.edges.clear();
        self.finder.flights(&stance_at(place), &mut self.buffers.edges);
        let offset = |edge: &Edge| [0, 1, 2].map(|i| place_of(&edge.to)[i] - place[i]);
        self.buffers.edges.iter().fold(0, |all, edge| all | 1 << direction_of(offset(edge)))
    }

    /// Notes the unloaded chunks that a move from a stance could lead into.
    pub(super) fn note_unloaded(&mut self, side: Side, node: Node, blocked: u32) {
        if blocked != 0 && self.brick(node.brick()).is_beside_unloaded {
            let [x, _, z] = self.place(node);
            self.note_chunks(side, self.finder.unloaded_beside([x, z]));
        }
    }

    pub(super) fn note_chunks(&mut self, side: Side, corners: impl Iterator<Item = Cell>) {
        let noted = &mut self.unloaded[side as usize];
        noted.extend(corners.take(MAX_UNLOADED - noted.len()));
    }

    /// What a side pays for a move from a node. `None` if it may not be made.
    pub(super) fn price(&mut self, side: Side, node: Node, direction: usize) -> Option<u32> {
        let (here, prices) = (self.place(node), &self.buffers.bricks[node.brick()].prices);
        let there = moved(here, direction);
        let [from, to] = if side == Side::Start { [here, there] } else { [there, here] };
        self.prices.of_move(self.finder, prices, from, to)
    }

    /// The ends of links in a brick that a side takes.
    pub(super) fn link_ends(&self, side: Side, brick: usize) -> impl Iterator<Item = LinkEnd<'a>> {
        let Range { start, end } = self.brick(brick).link_ends;
        self.link_ends[start as usize..end as usize]
            .iter()
            .copied()
            .filter(move |it| it.side == side)
    }

    /// The stances at the far end of a link, each with what it costs to get there.
    pub(super) fn across(&mut self, end: LinkEnd) -> Vec<(Node, u32)> {
        let LinkEnd { node, side, hop } = end;
        let far = if side == Side::Start { hop.to } else { hop.from };
        let Some(stances) = self.finder.link_stances(far) else {
            self.note_chunks(side, self.finder.unloaded_around(far));
            return Vec::new();
        };
        let priced = stances.iter().filter_map(|stance| {
            let other = self.node(place_of(stance));
            let [from, to] = if side == Side::Start { [node, other] } else { [other, node] };
            let (prices, ends) = (&self.buffers.bricks[to.brick()].prices, [from, to]);
            let [from, to] = ends.map(|end| self.place(end));
            let more = self.prices.of_link(self.finder, prices, from, to)?;
            Some((other, hop.cost.saturating_add(more)))
        });
        priced.collect()
    }
}
