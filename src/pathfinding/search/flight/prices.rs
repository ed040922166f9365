//! What a flier's moves cost beyond their length and their change of height: regions, and the
//! request's own costs. Each brick notes which of them bear on it, so that the others stay quick.

use std::ops::Range;

use super::directions::LENGTHS;
use super::masks::{Places, SIDE, places_within};
use crate::nav::{Body, BodyView, MoveFinder, Zone, units};
use crate::pathfinding::request::Request;
use crate::pathfinding::surcharges::{StancePos, Surcharges};
use crate::world::{Area, Block, Cell, Section};

/// What a move by this much along x, y and z costs where nothing has a price.
pub(super) fn open_air_cost(body: &Body, offset: [i32; 3]) -> u32 {
    let for_height = match offset[1] {
        0 => 0.0,
        1.. => body.rise_cost(),
        _ => body.drop_cost(),
    };
    length(offset) + units(for_height)
}

fn length(offset: [i32; 3]) -> u32 {
    LENGTHS[offset.iter().filter(|value| **value != 0).count()]
}

fn position([x, y, z]: [i32; 3]) -> StancePos {
    ([x, z], y.into())
}

/// What bears on the moves to and from a brick's places.
pub(super) struct BrickPrices {
    zones: Range<u32>,
    has_extra_costs: bool,
    /// Moves of the same length and change of height cost the same all over it.
    pub(super) is_even: bool,
}

impl BrickPrices {
    pub(super) fn is_free(&self) -> bool {
        self.zones.is_empty() && !self.has_extra_costs
    }
}

pub(super) struct Prices<'a> {
    view: BodyView<'a>,
    request: &'a Request,
    surcharges: Option<Surcharges<'a>>,
    zones: Vec<Zone<'a>>,
}

impl<'a> Prices<'a> {
    pub(super) fn new(view: BodyView<'a>, request: &'a Request) -> Self {
        Self { view, request, surcharges: Surcharges::of(request), zones: Vec::new() }
    }

    /// Also gives the outermost places of the excluded regions, where a flood takes single moves.
    pub(super) fn of_brick(&mut self, origin: [i32; 3]) -> (BrickPrices, Option<Places>) {
        let mut rims: Option<Places> = None;
        let first = self.zones.len() as u32;
        let mut prices = BrickPrices { zones: first..first, has_extra_costs: false, is_even: true };
        if self.view.overlays.is_empty() && self.request.costs.is_empty() {
            return (prices, rims);
        }
        let back = self.view.body.cells() - 1;
        // The first and the last place of a region, counted from the brick's border.
        let extent = |(min, max): (Cell, Cell)| {
            let relative = |place: [i32; 3], back: [i32; 3]| {
                [0, 1, 2]
                    .map(|i| place[i].saturating_sub(origin[i] - 1 + back[i]).clamp(-2, SIDE + 3))
            };
            (
                relative([min.x, min.y, min.z], [back, 0, back]),
                relative([max.x, max.y, max.z], [0; 3]),
            )
        };
        let mut is_near = |(min, max): ([i32; 3], [i32; 3])| {
            let is_near = (0..3).all(|i| min[i] <= SIDE + 1 && max[i] >= 0);
            prices.is_even &= !is_near || (0..3).all(|i| min[i] <= 0 && max[i] > SIDE);
            is_near
        };
        let anchors = Area { min: [origin[0], origin[2]], max: [origin[0], origin[2]] }.grown(SIDE);
        for zone in self.view.overlays.zones_at(anchors, &self.request.layers) {
            let (min, max) = extent(zone.bounds());
            if !is_near((min, max)) {
                continue;
            }
            self.zones.push(zone);
            if zone.is_shut() {
                let inner = places_within(min.map(|value| value + 1), max.map(|value| value - 1));
                let whole = places_within(min, max);
                for (z, rim) in rims.get_or_insert_default().iter_mut().enumerate() {
                    *rim |= whole[z] & !inner[z];
                }
            }
        }
        let areas = self.request.costs.areas().iter();
        let areas_near = areas.filter(|area| is_near(extent(area.bounds()))).count();
        let has_dear_blocks = self.has_dear_blocks(origin);
        prices.zones.end = self.zones.len() as u32;
        prices.has_extra_costs = areas_near > 0 || has_dear_blocks;
        prices.is_even &= !has_dear_blocks;
        (prices, rims)
    }

    /// Whether the request has a cost for any block of the sections around a brick.
    fn has_dear_blocks(&mut self, [x, y, z]: [i32; 3]) -> bool {
        let has_any = !self.request.costs.blocks().is_empty();
        let Some(surcharges) = self.surcharges.as_mut().filter(|_| has_any) else { return false };
        let (blocks, far) = (&self.view.iteration.blocks, SIDE + self.view.body.cells() - 1);
        let first = Cell::from([x - 1, y - 2 - blocks.spill().up, z - 1].map(|value| value >> 4));
        let last = Cell::from([x + far, y + SIDE, z + far].map(|value| value >> 4));
        let section = |at: Cell| blocks.section(Cell::new(at.x << 4, at.y << 4, at.z << 4));
        let mut palettes = first.through(last).filter_map(section).flat_map(Section::palette);
        palettes.any(|block| block != Block::air() && surcharges.of_block(block) > 0)
    }

    fn zones(&self, brick: &BrickPrices) -> &[Zone<'a>] {
        &self.zones[brick.zones.start as usize..brick.zones.end as usize]
    }

    /// All that a move costs, either end of which is in the brick. `None` if it may not be made.
    pub(super) fn of_move(
        &mut self,
        finder: &MoveFinder,
        brick: &BrickPrices,
        from: [i32; 3],
        to: [i32; 3],
    ) -> Option<u32> {
        let offset = [0, 1, 2].map(|i| to[i] - from[i]);
        let (from, to, length) = (position(from), position(to), length(offset));
        let in_regions = Zone::surcharge(self.zones(brick), finder.body, from, to, length)?;
        // Like a jump, a flier's move pays no `edgeCost`.
        let cost = match self.surcharges.as_mut().filter(|_| brick.has_extra_costs) {
            Some(surcharges) => length.saturating_add(surcharges.of_jump(finder, from, to, length)),
            None => open_air_cost(finder.body, offset),
        };
        Some(cost.saturating_add(in_regions))
    }

    /// What a link into the brick costs on top of its own cost. `None` if it may not be taken.
    pub(super) fn of_link(
        &self,
        finder: &MoveFinder,
        brick: &BrickPrices,
        from: [i32; 3],
        to: [i32; 3],
    ) -> Option<u32> {
        let (from, to) = (position(from), position(to));
        let in_regions = Zone::surcharge(self.zones(brick), finder.body, from, to, 0)?;
        let in_areas = self.surcharges.as_ref().map_or(0, |it| it.of_link(finder, from, to));
        Some(in_regions.saturating_add(in_areas))
    }
}
