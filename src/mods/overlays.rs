//! Links and regions as users write them: in a mod's `config/stratum-navigation.json`, in a
//! script, or at the console.

use std::collections::BTreeMap;

use crate::input::{InputError, JsonNode};
use crate::nav::{Link, LinkKind, NavMap, Region};
use crate::world::{Aabb, Blocks, Cell};

pub(super) const FILE: &str = "config/stratum-navigation";
const LINK_KINDS: [(&str, LinkKind); 3] =
    [("teleport", LinkKind::Teleport), ("rope", LinkKind::Rope), ("jump", LinkKind::Jump)];

/// What a link says besides its ends.
#[derive(Default)]
pub(crate) struct LinkOptions {
    pub(crate) cost: Option<f64>,
    pub(crate) one_way: bool,
    pub(crate) kind: Option<String>,
    pub(crate) layers: Vec<String>,
}

/// What a region says besides its corners.
#[derive(Default)]
pub(crate) struct RegionOptions {
    pub(crate) enter_cost: Option<f64>,
    pub(crate) travel_cost: Option<f64>,
    pub(crate) layers: Vec<String>,
}

pub(crate) fn link_kind_name(link: &Link) -> &'static str {
    LINK_KINDS.iter().find(|(_, kind)| *kind == link.kind()).map_or("", |(name, _)| name)
}

/// A warning if an end of the link is inside a full block, as when a user gives the floor in place
/// of the cell above it.
pub(crate) fn buried_end(link: &Link, blocks: &Blocks) -> Option<String> {
    <[Cell; 2]>::from(link.ends()).into_iter().find_map(|end| {
        let block = blocks.get(end).filter(|block| !block.is_outside())?;
        let is_full = block.shape().boxes.contains(&Aabb::CUBE) && block.shape().opens_to.is_none();
        is_full.then(|| format!("its end {end} is inside {:.80}, so nobody takes it", block.code()))
    })
}

impl LinkOptions {
    /// Unless it has a cost, a teleport costs 1, and another link its length.
    pub(crate) fn between(self, from: Cell, to: Cell) -> Result<Link, String> {
        let name = self.kind.as_deref().unwrap_or("teleport").trim();
        let known = LINK_KINDS.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        let (_, kind) =
            known.ok_or_else(|| format!("kind must be teleport, rope or jump, not {name:.40}"))?;
        let length = glam::DVec3::from(from.corner()).distance(to.corner().into());
        let usual = if *kind == LinkKind::Teleport { 1.0 } else { length };
        let link = Link::new(from, to, self.cost.unwrap_or(usual));
        let link = link.map_err(|error| error.to_string())?.of_kind(*kind).with_layers(self.layers);
        Ok(if self.one_way { link.one_way() } else { link })
    }
}

impl RegionOptions {
    pub(crate) fn between(self, from: Cell, to: Cell) -> Result<Region, String> {
        Region::new(from, to)
            .with_layers(self.layers)
            .with_enter_cost(self.enter_cost.unwrap_or(0.0))
            .and_then(|region| region.with_travel_cost(self.travel_cost.unwrap_or(1.0)))
            .map_err(|error| error.to_string())
    }
}

/// A list of names, or one text with commas between them.
pub(crate) fn layer_list(object: &JsonNode, key: &str) -> Result<Option<Vec<String>>, InputError> {
    match object.given(key).and_then(JsonNode::as_str) {
        Some(text) => Ok(Some(text.split(',').map(str::to_owned).collect())),
        None => object.field(key),
    }
}

/// Refuses an object with any key but these, because a mistyped key would silently leave a way
/// open.
fn with_keys<'a>(
    node: &'a JsonNode,
    what: &str,
    keys: &[&str],
) -> Result<&'a JsonNode, InputError> {
    let mut members = node.expect_object(what)?.members();
    match members.find(|(name, _)| !keys.iter().any(|key| key.eq_ignore_ascii_case(name))) {
        Some((name, value)) => Err(value
            .error(format!("{name:.40} is not a key of {what}; there are {}", keys.join(", ")))),
        None => Ok(node),
    }
}

fn ends(node: &JsonNode) -> Result<(Cell, Cell), InputError> {
    Ok((Cell::read(node.require("from")?, "from")?, Cell::read(node.require("to")?, "to")?))
}

fn link(node: &JsonNode) -> Result<Link, InputError> {
    let keys = ["from", "to", "cost", "oneWay", "kind", "layers"];
    let (from, to) = ends(with_keys(node, "a link", &keys)?)?;
    let options = LinkOptions {
        cost: node.field("cost")?,
        one_way: node.field("oneWay")?.unwrap_or(false),
        kind: node.field("kind")?,
        layers: layer_list(node, "layers")?.unwrap_or_default(),
    };
    options.between(from, to).map_err(|cause| node.error(cause))
}

fn region(node: &JsonNode) -> Result<Region, InputError> {
    let keys = ["from", "to", "enterCost", "travelCost", "layers"];
    let (from, to) = ends(with_keys(node, "a region", &keys)?)?;
    let options = RegionOptions {
        enter_cost: node.field("enterCost")?,
        travel_cost: node.field("travelCost")?,
        layers: layer_list(node, "layers")?.unwrap_or_default(),
    };
    options.between(from, to).map_err(|cause| node.error(cause))
}

/// Puts a file's entries into a map, which checks their names and their number. A broken one is
/// skipped alone.
pub(super) fn read(table: &JsonNode, map: &mut NavMap) -> Vec<InputError> {
    let mut errors = Vec::from_iter(with_keys(table, "this file", &["links", "regions"]).err());
    for list in ["links", "regions"] {
        let Some(entries) = table.given(list) else { continue };
        errors.extend(entries.expect_object(list).err());
        for (name, node) in entries.members() {
            let added = match list {
                "links" => link(node).map(|link| map.set_link(name, link)),
                _ => region(node).map(|region| map.set_region(name, region)),
            };
            let fault = added.and_then(|added| added.map_err(|error| node.error(error))).err();
            errors.extend(fault.map(|error| error.followed_by(format!("{name:.60} is skipped"))));
        }
    }
    errors
}

/// The links and regions that the mods declare.
#[derive(Default)]
pub(super) struct DeclaredOverlays {
    links: BTreeMap<String, Link>,
    regions: BTreeMap<String, Region>,
}

impl DeclaredOverlays {
    pub(super) fn of(map: &NavMap) -> Self {
        Self {
            links: map.links().map(|(name, link)| (name.into(), link.clone())).collect(),
            regions: map.regions().map(|(name, region)| (name.into(), region.clone())).collect(),
        }
    }
}

/// The entries that are new, or differ from the old ones.
fn changed<'a, T: PartialEq>(
    new: &'a BTreeMap<String, T>,
    old: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    new.iter().filter(|(name, entry)| old.get(*name) != Some(entry))
}

impl DeclaredOverlays {
    /// Brings a map from the links and regions of the `previous` mods to those of these.
    pub(super) fn apply(&self, previous: Option<&Self>, map: &mut NavMap) {
        let none = DeclaredOverlays::default();
        let (old, new) = (previous.unwrap_or(&none), self);
        changed(&old.links, &new.links).for_each(|(name, _)| _ = map.remove_link(name));
        changed(&old.regions, &new.regions).for_each(|(name, _)| _ = map.remove_region(name));
        let mut refused = Vec::new();
        for (name, link) in changed(&new.links, &old.links) {
            refused.extend(map.set_link(name, link.clone()).err());
        }
        for (name, region) in changed(&new.regions, &old.regions) {
            refused.extend(map.set_region(name, region.clone()).err());
        }
        if let Some(error) = refused.first() {
            log::warn!("{} of the mods' links and regions are left out: {error}", refused.len());
        }
    }

    /// Whether a mod declares a link or a region of this name.
    pub(super) fn contains(&self, name: &str) -> bool {
        self.links.contains_key(name) || self.regions.contains_key(name)
    }
}
