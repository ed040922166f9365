//! Floods the air from both ends, a brick at a time, to prove that they are apart.
//!
//! In open air a diagonal move can always be made as straight ones, so the flood spreads along the
//! axes, by shifts of whole masks. Only beside a doubtful place does it take single moves. Each
//! side heads for the other end, so where there is a way they soon meet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::airspace::{Airspace, Node, Side};
use super::directions::{direction_of, each};
use super::masks::SIDE;
use super::paged::{Page, Paged};

const LAYERS: usize = SIDE as usize;
/// What a step along x shifts a layer by. A step along y shifts it by 1.
const ROW: usize = LAYERS + 2;
/// The places of a layer that have the x, or the y, of its border.
const FIRST_X: u128 = 0xFF << 1;
const FIRST_Y: u128 = {
    let (mut places, mut x) = (0, 1);
    while x <= LAYERS {
        places |= 1 << (ROW * x);
        x += 1;
    }
    places
};
/// A layer without its border.
const INNER: u128 = FIRST_Y * FIRST_X;

/// Some of a brick's own places, laid out as in its masks.
type BrickLayers = [u128; LAYERS];

struct Flooded {
    reached: BrickLayers,
    /// Those that it has spread from. The brick waits in the queue while there are others.
    spread: BrickLayers,
}

impl Page for Flooded {
    const EMPTY: Self = Self { reached: [0; LAYERS], spread: [0; LAYERS] };
}

#[derive(Default)]
struct FloodSide {
    bricks: Paged<Flooded>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
}

#[derive(Default)]
pub(super) struct Flood {
    sides: [FloodSide; 2],
    /// Some place has been reached from both ends.
    pub(super) has_met: bool,
}

/// How far a brick, given by its lowest place, is from where a side is heading.
pub(super) type Distance<'d> = &'d dyn Fn(Side, [i32; 3]) -> u64;

fn only(node: Node) -> BrickLayers {
    let ([x, y, z], mut layers) = (node.within(), [0; LAYERS]);
    layers[z] = 1 << (ROW * (x + 1) + y + 1);
    layers
}

fn nodes(brick: usize, layers: BrickLayers) -> impl Iterator<Item = Node> {
    (0..LAYERS * LAYERS).flat_map(move |column| {
        let (z, x) = (column / LAYERS, column % LAYERS);
        let heights = (layers[z] >> (ROW * (x + 1) + 1)) as u8;
        each(heights.into()).map(move |y| Node::new(brick, [x, y, z]))
    })
}

fn share_any(a: &BrickLayers, b: &BrickLayers) -> bool {
    a.iter().zip(b).any(|(a, b)| a & b != 0)
}

/// Adds the open places that straight moves lead to from open ones. `open` has the border.
fn fill(reached: &mut BrickLayers, open: &[u128; ROW]) {
    let mut is_growing = true;
    while std::mem::take(&mut is_growing) {
        for z in (0..LAYERS).chain((0..LAYERS).rev()) {
            let from = |z: usize| reached.get(z).map_or(0, |layer| layer & open[z + 1]);
            let mut layer = from(z) | (from(z.wrapping_sub(1)) | from(z + 1)) & open[z + 1];
            let mut before = 0;
            while layer != before {
                before = layer;
                layer |=
                    (layer << 1 | layer >> 1 | layer << ROW | layer >> ROW) & open[z + 1] & INNER;
            }
            is_growing |= layer & !reached[z] != 0;
            reached[z] |= layer;
        }
    }
}

impl Flood {
    pub(super) fn clear(&mut self) {
        for side in &mut self.sides {
            side.bricks.clear();
            side.queue.clear();
        }
        self.has_met = false;
    }

    pub(super) fn bytes(&self) -> usize {
        self.sides.iter().map(|side| side.bricks.bytes() + side.queue.capacity() * 16).sum()
    }

    pub(super) fn is_exhausted(&self, side: Side) -> bool {
        self.sides[side as usize].queue.is_empty()
    }

    /// The bricks that the start's side has entered.
    pub(super) fn bricks(&self) -> impl Iterator<Item = usize> + Clone {
        self.sides[0].bricks.bricks()
    }

    pub(super) fn reached_in(&self, brick: usize) -> impl Iterator<Item = Node> + use<> {
        nodes(brick, self.sides[0].bricks.get(brick).map_or([0; LAYERS], |it| it.reached))
    }

    pub(super) fn add_node(&mut self, air: &Airspace, side: Side, node: Node, distance: Distance) {
        self.add(air, side, node.brick(), only(node), distance);
    }

    fn add(
        &mut self,
        air: &Airspace,
        side: Side,
        brick: usize,
        places: BrickLayers,
        distance: Distance,
    ) {
        let FloodSide { bricks, queue } = &mut self.sides[side as usize];
        let own = bricks.entry(brick);
        let is_queued = own.reached != own.spread;
        own.reached = std::array::from_fn(|z| own.reached[z] | places[z]);
        if !is_queued && own.reached != own.spread {
            queue.push(Reverse((distance(side, air.brick(brick).origin), brick as u32)));
        }
    }

    /// Spreads through a side's most promising brick, and returns that brick.
    pub(super) fn spread(
        &mut self,
        air: &mut Airspace,
        side: Side,
        distance: Distance,
    ) -> Option<usize> {
        let brick = self.sides[side as usize].queue.pop()?.0.1 as usize;
        let own = self.sides[side as usize].bricks.entry(brick);
        let mut open = [u128::MAX; ROW];
        match air.masks(brick) {
            Some(masks) => {
                open = std::array::from_fn(|z| !(masks.blocked[z] | masks.doubtful[z]));
                fill(&mut own.reached, &open);
            }
            None => own.reached = [INNER; LAYERS],
        }
        let fresh: BrickLayers = std::array::from_fn(|z| own.reached[z] & !own.spread[z]);
        own.spread = own.reached;
        let other = self.sides[side.other() as usize].bricks.get(brick);
        self.has_met |= other.is_some_and(|other| share_any(&other.reached, &fresh));

        for (offset, places) in
            across_faces(&std::array::from_fn(|z| fresh[z] & open[z + 1]), &open)
        {
            if places != [0; LAYERS] {
                let neighbour = air.neighbour(brick, direction_of(offset));
                self.add(air, side, neighbour, places, distance);
            }
        }
        if !air.brick(brick).is_plain {
            self.spread_slowly(air, side, brick, fresh, distance);
        }
        Some(brick)
    }

    fn spread_slowly(
        &mut self,
        air: &mut Airspace,
        side: Side,
        brick: usize,
        fresh: BrickLayers,
        distance: Distance,
    ) {
        let mut ends = Vec::new();
        for node in nodes(brick, if air.masks(brick).is_some() { fresh } else { [0; LAYERS] }) {
            let around @ [blocked, doubtful] = air.surroundings(node);
            air.note_unloaded(side, node, blocked);
            if doubtful == 0 {
                continue;
            }
            for direction in each(air.moves(node, around)) {
                let next = air.step(node, direction);
                if !self.has_reached(side, next) && air.price(side, node, direction).is_some() {
                    self.add_node(air, side, next, distance);
                }
            }
        }
        ends.extend(air.link_ends(side, brick).filter(|end| share_any(&only(end.node), &fresh)));
        for end in ends {
            for (far, _) in air.across(end) {
                self.add_node(air, side, far, distance);
            }
        }
    }

    fn has_reached(&self, side: Side, node: Node) -> bool {
        let ([x, y, z], own) = (node.within(), self.sides[side as usize].bricks.get(node.brick()));
        own.is_some_and(|own| own.reached[z] >> (ROW * (x + 1) + y + 1) & 1 == 1)
    }
}

/// For each of the six neighbours of a brick, its open places that lie beside any of these.
fn across_faces(places: &BrickLayers, open: &[u128; ROW]) -> [([i32; 3], BrickLayers); 6] {
    let each_layer =
        |cross: &dyn Fn(u128, u128) -> u128| std::array::from_fn(|z| cross(places[z], open[z + 1]));
    let one_layer =
        |z: usize, layer: u128| std::array::from_fn(|at| if at == z { layer } else { 0 });
    let (last_x, last_y) = (FIRST_X << (ROW * (LAYERS + 1)), FIRST_Y << (LAYERS + 1));
    [
        ([-1, 0, 0], each_layer(&|own, open| (own >> ROW & open & FIRST_X) << (ROW * LAYERS))),
        ([1, 0, 0], each_layer(&|own, open| (own << ROW & open & last_x) >> (ROW * LAYERS))),
        ([0, -1, 0], each_layer(&|own, open| (own >> 1 & open & FIRST_Y) << LAYERS)),
        ([0, 1, 0], each_layer(&|own, open| (own << 1 & open & last_y) >> LAYERS)),
        ([0, 0, -1], one_layer(LAYERS - 1, places[0] & open[0])),
        ([0, 0, 1], one_layer(0, places[LAYERS - 1] & open[LAYERS + 1])),
    ]
}
