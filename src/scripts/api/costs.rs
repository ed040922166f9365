//! The `costs` of one search or one walk, and the regions that those share with a map.

use mlua::{Error, Table};

use crate::mods::RegionOptions;
use crate::nav::{ExtraCosts, Region};
use crate::scripts::values::Fields;

/// Of blocks, and of areas.
const MAX_ENTRIES: usize = 256;
pub(super) const AREA_KEYS: &[&str] = &["from", "to", "enter_cost", "travel_cost"];

pub(super) fn region(fields: &Fields) -> mlua::Result<Region> {
    let options = RegionOptions {
        enter_cost: fields.get("enter_cost")?,
        travel_cost: fields.get("travel_cost")?,
        layers: fields.names("layers")?.unwrap_or_default(),
    };
    options.between(fields.cell("from")?, fields.cell("to")?).map_err(Error::runtime)
}

pub(super) fn extra_costs(table: Table) -> mlua::Result<ExtraCosts> {
    let fields = Fields::of(table, "costs", &[&["blocks", "areas"]])?;
    let mut costs = ExtraCosts::default();
    for entry in fields.list("blocks", MAX_ENTRIES)?.unwrap_or_default() {
        let entry = Fields::of(entry, "a block's cost", &[&["block", "cost"]])?;
        let pattern: mlua::LuaString = entry.get("block")?;
        costs = costs.with_block(&pattern.to_str()?, entry.get("cost")?).map_err(Error::runtime)?;
    }
    for entry in fields.list("areas", MAX_ENTRIES)?.unwrap_or_default() {
        let area = region(&Fields::of(entry, "an area", &[AREA_KEYS])?)?;
        costs = costs.with_area(area).map_err(Error::runtime)?;
    }
    Ok(costs)
}
