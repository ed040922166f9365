//! Links that lead nowhere, and layers that only one side knows.

use std::collections::{BTreeSet, HashMap};

use super::findings::Findings;
use crate::input::{FilePosition, JsonNode};
use crate::mods::Content;
use crate::mods::creatures::entity_json::own_keys;
use crate::mods::hints::likely_name;
use crate::mods::report::Severity;
use crate::nav::{Link, NavMap};
use crate::world::MAX_HEIGHT;

/// A link whose ends only a world can judge.
pub(crate) struct DeclaredLink {
    pub(crate) modid: String,
    pub(crate) name: String,
    pub(crate) link: Link,
    pub(crate) position: FilePosition,
}

/// `entities` has the JSON of each creature type, and `tables` are the mods' navigation files.
pub(super) fn check(
    content: &Content,
    entities: &[JsonNode],
    tables: &[JsonNode],
    findings: &mut Findings,
) -> Vec<DeclaredLink> {
    let mut map = NavMap::default();
    content.apply_overlays(None, &mut map);
    let (links, regions) = (entries(tables, "links"), entries(tables, "regions"));
    let of_links = map.links().filter_map(|(name, it)| Some((*links.get(name)?, it.layers())));
    let of_regions =
        map.regions().filter_map(|(name, it)| Some((*regions.get(name)?, it.layers())));
    check_layers(content, entities, &Vec::from_iter(of_links.chain(of_regions)), findings);

    let mut declared = Vec::new();
    for (name, link) in map.links() {
        let Some(position) = links.get(name).map(|node| node.position()) else { continue };
        if let Some(why) = why_nowhere(link) {
            findings.warn(position, format!("the link {name} leads nowhere: {why}"));
        } else if let Some(modid) = findings.modid(&position) {
            let (modid, name, link) = (modid.into(), name.into(), link.clone());
            declared.push(DeclaredLink { modid, name, link, position });
        }
    }
    declared
}

/// The last entry of each name.
fn entries<'a>(tables: &'a [JsonNode], list: &str) -> HashMap<&'a str, &'a JsonNode> {
    tables.iter().filter_map(|table| table.given(list)).flat_map(JsonNode::members).collect()
}

fn why_nowhere(link: &Link) -> Option<String> {
    let (from, to) = link.ends();
    if from == to {
        return Some(format!("both its ends are {from}"));
    }
    let outside = [from, to].into_iter().find(|end| end.y.abs() > MAX_HEIGHT)?;
    Some(format!("its end {outside} is outside every world"))
}

/// `overlays` has each link's and region's entry, and its layers.
fn check_layers(
    content: &Content,
    entities: &[JsonNode],
    overlays: &[(&JsonNode, &[String])],
    findings: &mut Findings,
) {
    let declared = BTreeSet::from_iter(overlays.iter().flat_map(|it| it.1).map(String::as_str));
    let mut heeded = BTreeSet::new();
    for (kind, entity) in content.creature_types().iter().zip(entities) {
        let lists = [("include", kind.layers.included()), ("exclude", kind.layers.excluded())];
        for (key, layers) in lists {
            heeded.extend(layers.iter().map(String::as_str));
            let Some(list) = own_keys(entity).and_then(|own| own.given(key)) else { continue };
            let unknown = strangers(layers, &declared, findings);
            if !unknown.is_empty() {
                let cause = format!("no link, region or script has the layer {}", named(&unknown));
                findings
                    .warn(list.position(), cause + &hint(&unknown, &declared).unwrap_or_default());
            }
        }
    }
    for (entry, layers) in overlays {
        let unheeded = strangers(layers, &heeded, findings);
        let Some(list) = entry.given("layers").filter(|_| !unheeded.is_empty()) else { continue };
        // A request can name a layer too, so this is surely a mistake only if it is a near miss.
        let hint = hint(&unheeded, &heeded);
        let severity = if hint.is_some() { Severity::Warning } else { Severity::Note };
        let cause = format!("no creature or script names the layer {}", named(&unheeded));
        findings.add(severity, list.position(), cause + &hint.unwrap_or_default());
    }
}

/// The layers that are neither among `known` nor in a script.
fn strangers<'a>(
    layers: &'a [String],
    known: &BTreeSet<&str>,
    findings: &Findings,
) -> Vec<&'a str> {
    let layers = layers.iter().map(String::as_str);
    layers.filter(|layer| !known.contains(layer) && !findings.is_in_a_script(layer)).collect()
}

fn named(layers: &[&str]) -> String {
    format!("{:.200}", layers.join(" or "))
}

fn hint(layers: &[&str], known: &BTreeSet<&str>) -> Option<String> {
    let likely = layers.iter().find_map(|layer| likely_name(layer, known.iter().copied()))?;
    Some(format!("; did you mean {likely}?"))
}
