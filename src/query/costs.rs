//! A request's own costs for blocks and areas, as JSON.

use crate::input::{self, InputError, JsonNode};
use crate::mods::RegionOptions;
use crate::nav::ExtraCosts;
use crate::world::Cell;

/// `{"blocks": [{"block", "cost"}], "areas": [{"from", "to", "enterCost", "travelCost"}]}`
pub(crate) fn read_costs(node: &JsonNode) -> Result<ExtraCosts, InputError> {
    with_keys(node, "costs", &["blocks", "areas"])?;
    let list = |key| node.given(key).map_or(Ok(&[][..]), |items| items.items(key));
    let mut costs = ExtraCosts::default();
    for item in list("blocks")? {
        with_keys(item, "a block's cost", &["block", "cost"])?;
        let pattern: String = item.require("block")?.read("block")?;
        let cost = item.require("cost")?.read("cost")?;
        costs = costs.with_block(&pattern, cost).map_err(|cause| item.error(cause))?;
    }
    for item in list("areas")? {
        with_keys(item, "an area", &["from", "to", "enterCost", "travelCost"])?;
        let corner = |key| Cell::read(item.require(key)?, key);
        let options = RegionOptions {
            enter_cost: item.field("enterCost")?,
            travel_cost: item.field("travelCost")?,
            layers: Vec::new(),
        };
        let area = options.between(corner("from")?, corner("to")?);
        let added = area.and_then(|area| costs.with_area(area).map_err(|cause| cause.to_string()));
        costs = added.map_err(|cause| item.error(cause))?;
    }
    Ok(costs)
}

/// The value of `--costs`.
pub(super) fn parse_costs(text: &str) -> Result<ExtraCosts, InputError> {
    read_costs(&input::parse(text, "--costs")?)
}

/// A mistyped key is refused, since the path would silently cross what it was to avoid.
fn with_keys(node: &JsonNode, what: &str, keys: &[&str]) -> Result<(), InputError> {
    let mut members = node.expect_object(what)?.members();
    match members.find(|(name, _)| !keys.iter().any(|key| key.eq_ignore_ascii_case(name))) {
        Some((name, value)) => Err(value
            .error(format!("{name:.40} is not a key of {what}; there are {}", keys.join(", ")))),
        None => Ok(()),
    }
}
