//! What one request pays beyond the costs that tiles hold: its body's preferences, and its own
//! costs for blocks and areas. They are never negative, so every cached bound stays true.

use rustc_hash::FxHashMap;

use super::request::Request;
use crate::nav::{ExtraCosts, MoveFinder, StanceKey, Zone, units};
use crate::world::{Area, Block, Cell, EPSILON, round_down};

/// A stance, as its anchor and the height of its feet.
pub(super) type StancePos = ([i32; 2], f64);

pub(super) struct Surcharges<'a> {
    costs: &'a ExtraCosts,
    areas: Vec<Zone<'a>>,
    /// Any move may cost more, not only those near an area.
    is_everywhere: bool,
    /// The stances that have been looked at for `edgeCost`, which takes the full rules.
    beside_danger: FxHashMap<StanceKey, bool>,
    /// By the address of a block's code, since matching the patterns is slow.
    block_costs: FxHashMap<*const u8, u32>,
}

impl<'a> Surcharges<'a> {
    /// `None` for a request that has none.
    #[inline]
    pub(super) fn of(request: &'a Request) -> Option<Self> {
        request.has_surcharges().then(|| Self {
            costs: &request.costs,
            areas: request.costs.zones().collect(),
            is_everywhere: request.body.has_preferences() || !request.costs.blocks().is_empty(),
            beside_danger: FxHashMap::default(),
            block_costs: FxHashMap::default(),
        })
    }

    /// Whether any move between some anchors may have one.
    pub(super) fn bear_on(&self, anchors: Area) -> bool {
        self.is_everywhere || self.areas.iter().any(|area| area.bears_on(anchors))
    }

    /// For a move of this length, in `COST_UNIT`s.
    pub(super) fn of_move(
        &mut self,
        finder: &mut MoveFinder,
        from: StancePos,
        to: StancePos,
        length: u32,
    ) -> u32 {
        let edge_cost = units(finder.body.edge_cost());
        let is_beside_danger = edge_cost > 0 && {
            let known = self.beside_danger.entry(StanceKey::new(to.0, to.1));
            *known.or_insert_with(|| finder.is_beside_danger(to.0, to.1))
        };
        let at_the_edge = if is_beside_danger { edge_cost } else { 0 };
        self.of_jump(finder, from, to, length).saturating_add(at_the_edge)
    }

    /// A jump pays all that a move does, but `edgeCost`.
    pub(super) fn of_jump(
        &mut self,
        finder: &MoveFinder,
        from: StancePos,
        to: StancePos,
        length: u32,
    ) -> u32 {
        let (body, rise) = (finder.body, to.1 - from.1);
        let by_height = if rise > 0.0 { rise * body.rise_cost() } else { -rise * body.drop_cost() };
        let in_areas = Zone::surcharge(&self.areas, body, from, to, length).unwrap_or(0);
        units(by_height).saturating_add(in_areas).saturating_add(self.of_blocks(finder, to))
    }

    /// A link pays only for entering an area, as it does for the map's regions.
    pub(super) fn of_link(&self, finder: &MoveFinder, from: StancePos, to: StancePos) -> u32 {
        Zone::surcharge(&self.areas, finder.body, from, to, 0).unwrap_or(0)
    }

    pub(super) fn of_block(&mut self, block: &Block) -> u32 {
        *self.block_costs.entry(block.code().as_ptr()).or_insert_with(|| self.costs.of_block(block))
    }

    /// The dearest of the blocks that a stance is on, or has its feet in.
    fn of_blocks(&mut self, finder: &MoveFinder, ([x, z], feet): StancePos) -> u32 {
        if self.costs.blocks().is_empty() {
            return 0;
        }
        let (y, far) = (round_down(feet + EPSILON), finder.body.cells() - 1);
        let lowest = y - 1 - finder.blocks.spill().up;
        let mut dearest = 0;
        for cell in Cell::new(x, lowest, z).through(Cell::new(x + far, y, z + far)) {
            let Some(block) = finder.blocks.get(cell).filter(|it| *it != Block::air()) else {
                continue;
            };
            let mut tops = block.shape().boxes.iter().map(|it| it.top() + f64::from(cell.y));
            if cell.y == y || tops.any(|top| (top - feet).abs() <= EPSILON) {
                dearest = dearest.max(self.of_block(block));
            }
        }
        dearest
    }
}
