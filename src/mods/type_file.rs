//! One file of `blocktypes` or `entities`, after patches: its parents merged in, and its variants.

use std::collections::HashMap;

use super::assets::Assets;
use super::variants::{self, Variant};
use super::{MAX_JSON_MB, location_of, split_domain, with_domain};
use crate::json::{Allowance, InputError, Node, Value};

const MAX_ANCESTORS: usize = 32;

pub(super) struct TypeFile {
    pub(super) root: Node,
    /// The domain of its code.
    pub(super) domain: String,
    /// None, if it is disabled.
    pub(super) variants: Vec<Variant>,
    /// The patches that changed it or its parents.
    pub(super) patched_by: Vec<String>,
}

impl TypeFile {
    /// What the game only logs, such as a missing parent, goes to `warnings`.
    pub(super) fn read(
        location: &str,
        assets: &Assets,
        warnings: &mut Vec<InputError>,
    ) -> Result<Self, InputError> {
        let mut lineage = Vec::new();
        let mut memory = Allowance::new(MAX_JSON_MB, "the type and its parents");
        let mut next = assets.get(location).map(|asset| (location.to_owned(), asset));
        while let Some((location, asset)) = next.take() {
            let root = asset.json()?;
            memory.spend(root.bytes()).map_err(|cause| root.error(cause))?;
            if let Some(reference) = root.expect_object("a type")?.given("inheritFrom") {
                let parent = location_of(
                    &reference.read::<String>("inheritFrom")?,
                    split_domain(&location).0,
                );
                if lineage.len() == MAX_ANCESTORS {
                    return Err(reference.error(format!(
                        "inheritFrom loops, or passes the limit of {MAX_ANCESTORS} parents"
                    )));
                }
                next = assets.get(&parent).map(|asset| (parent.clone(), asset));
                if next.is_none() {
                    warnings.push(reference.error(format!(
                        "its parent {parent}.json is not there, so it loads alone"
                    )));
                }
            }
            lineage.push((root, asset));
        }
        let patched_by =
            lineage.iter().rev().flat_map(|(_, asset)| asset.patched_by.clone()).collect();
        let root = lineage.into_iter().rev().map(|(root, _)| root).reduce(inherit);
        let root = root.ok_or_else(|| InputError::new(location, "no mod has this file"))?;

        if root.field("enabled")? == Some(false) {
            return Ok(Self { root, domain: String::new(), variants: Vec::new(), patched_by });
        }
        let code =
            with_domain(&root.require("code")?.read::<String>("code")?, split_domain(location).0);
        let (domain, path) = split_domain(&code);
        let variants = variants::expand(&root, domain, path, assets, warnings)?;
        Ok(Self { root, domain: domain.to_owned(), variants, patched_by })
    }

    pub(super) fn code(&self, variant: &Variant) -> String {
        format!("{}:{}", self.domain, variant.path)
    }
}

/// Objects merge key by key in any letter case. Arrays are replaced, and `null` changes nothing.
pub(super) fn inherit(parent: Node, child: Node) -> Node {
    let place = child.with_value(Value::Null);
    match (parent.value, child.value) {
        (Value::Object(mut members), Value::Object(own)) => {
            let keys = members.keys().enumerate().rev();
            let mut places: HashMap<_, _> =
                keys.map(|(index, key)| (key.to_ascii_lowercase(), index)).collect();
            for (key, value) in *own {
                let index = *places.entry(key.to_ascii_lowercase()).or_insert(members.len());
                match members.get_index_mut(index) {
                    Some(_) if value.is_null() => {}
                    Some((_, member)) => {
                        *member = inherit(std::mem::replace(member, place.clone()), value);
                    }
                    None => _ = members.insert(key, value),
                }
            }
            place.with_value(Value::Object(members))
        }
        (_, own) => place.with_value(own),
    }
}
