//! One file of `blocktypes` or `entities`, after patches: its parents merged in, and its variants.

use super::variants::{self, Variant};
use crate::input::{InputError, JsonNode, MemoryBudget};
use crate::mods::assets::merge::inherit;
use crate::mods::assets::store::Assets;
use crate::mods::codes::{location_of, split_domain, with_domain};
use crate::mods::packages::package::MAX_JSON_MB;

const MAX_ANCESTORS: usize = 32;

pub(crate) struct TypeFile {
    pub(crate) root: JsonNode,
    /// The domain of its code.
    pub(crate) domain: String,
    /// Empty if the type is disabled.
    pub(crate) variants: Vec<Variant>,
    /// The patches that changed it or its parents.
    pub(crate) patched_by: Vec<String>,
}

impl TypeFile {
    /// What the game only logs, such as a missing parent, goes to `warnings`.
    pub(crate) fn read(
        location: &str,
        assets: &Assets,
        warnings: &mut Vec<InputError>,
    ) -> Result<Self, InputError> {
        let mut lineage = Vec::new();
        let mut memory = MemoryBudget::new(MAX_JSON_MB, "the type and its parents");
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

    pub(crate) fn code(&self, variant: &Variant) -> String {
        format!("{}:{}", self.domain, variant.path)
    }
}
