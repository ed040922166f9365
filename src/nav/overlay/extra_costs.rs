//! Costs that one request adds to blocks and to areas. The map knows nothing of them.

use std::sync::Arc;

use super::index::Zone;
use super::limits::{MAX_COST, MAX_NAME_BYTES, OverlayError, within};
use super::region::Region;
use crate::nav::rules::units;
use crate::world::{Block, code_matches};

/// For blocks, and again for areas.
const MAX_ENTRIES: usize = 256;

/// What a [request](crate::pathfinding::Request::with_costs) pays on top of the map's own costs:
/// for a danger zone, say, or for all ground but a road. It is a shared handle: make it once, and
/// clone it.
///
/// ```
/// # use stratum_host::nav::{ExtraCosts, Region};
/// # use stratum_host::world::Cell;
/// let camp = Region::new(Cell::new(10, 0, 10), Cell::new(20, 9, 20)).with_travel_cost(8.0)?;
/// let costs = ExtraCosts::default().with_block("road-*", 0.0)?.with_block("*", 1.0)?;
/// let costs = costs.with_area(camp)?;
/// # Ok::<(), stratum_host::nav::OverlayError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExtraCosts(Option<Arc<CostLists>>);

#[derive(Clone, Debug, Default, PartialEq)]
struct CostLists {
    blocks: Vec<(String, f64)>,
    /// The smallest first.
    areas: Vec<Region>,
}

fn check_room(count: usize, sort: &str) -> Result<(), OverlayError> {
    let error = || OverlayError(format!("a request has costs for at most {MAX_ENTRIES} {sort}"));
    (count < MAX_ENTRIES).then_some(()).ok_or_else(error)
}

impl ExtraCosts {
    /// Adds a cost to each move or jump that ends on a block whose code matches, or with the feet
    /// in one. `*` stands for any text, and a pattern without a domain matches in every domain.
    /// The first pattern that matches a block sets its cost, and a move pays for its dearest block.
    ///
    /// # Errors
    /// The cost is not from 0 to 10,000, the pattern is empty or longer than 200 bytes, or there
    /// are 256 already.
    pub fn with_block(mut self, pattern: &str, cost: f64) -> Result<Self, OverlayError> {
        let (pattern, cost) = (pattern.trim(), within("a block's cost", cost, 0.0..=MAX_COST)?);
        if !(1..=MAX_NAME_BYTES).contains(&pattern.len()) {
            let cause = format!("a block's pattern must be from 1 to {MAX_NAME_BYTES} bytes long");
            return Err(OverlayError(cause));
        }
        check_room(self.blocks().len(), "blocks")?;
        self.lists_mut().blocks.push((pattern.into(), cost));
        Ok(self)
    }

    /// Adds a region's enter and travel costs, whatever its layers. Where these areas overlap, the
    /// smallest sets the travel cost.
    ///
    /// # Errors
    /// There are 256 already.
    pub fn with_area(mut self, area: Region) -> Result<Self, OverlayError> {
        check_room(self.areas().len(), "areas")?;
        let areas = &mut self.lists_mut().areas;
        areas.insert(areas.partition_point(|known| known.volume() <= area.volume()), area);
        Ok(self)
    }

    /// The patterns and their costs, in the order in which they were added.
    pub fn blocks(&self) -> &[(String, f64)] {
        self.0.as_ref().map_or(&[], |lists| &lists.blocks)
    }

    /// The areas, the smallest first.
    pub fn areas(&self) -> &[Region] {
        self.0.as_ref().map_or(&[], |lists| &lists.areas)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn of_block(&self, block: &Block) -> u32 {
        let first = self.blocks().iter().find(|(pattern, _)| code_matches(pattern, block.code()));
        first.map_or(0, |(_, cost)| units(*cost))
    }

    pub(crate) fn zones(&self) -> impl Iterator<Item = Zone<'_>> {
        self.areas().iter().map(Zone::open)
    }

    fn lists_mut(&mut self) -> &mut CostLists {
        Arc::make_mut(self.0.get_or_insert_default())
    }
}
