//! Expands a type's `variantgroups` into its variants.

use super::assets::Assets;
use super::{pattern, split_domain, with_domain};
use crate::json::{InputError, Node};

const MAX_VARIANTS: usize = 100_000;

#[derive(Clone, Default)]
pub(super) struct Variant {
    /// The code without its domain.
    pub(super) path: String,
    /// Each group's name, and this variant's state in it.
    pub(super) states: Vec<(String, String)>,
}

impl Variant {
    fn with(&self, group: &str, state: &str) -> Self {
        let mut next = self.clone();
        if !state.is_empty() {
            next.path = format!("{}-{}", self.path, state.to_lowercase());
        }
        next.states.push((group.to_owned(), state.to_owned()));
        next
    }
}

/// The domain of a type's code, and its variants. A disabled type has none.
pub(super) fn expand(
    root: &Node,
    domain: &str,
    assets: &Assets,
) -> Result<(String, Vec<Variant>), InputError> {
    let code = with_domain(
        &root.expect_object("a type")?.require("code")?.read::<String>("code")?,
        domain,
    );
    let (domain, path) = split_domain(&code);
    if root.field("enabled")? == Some(false) {
        return Ok((domain.to_owned(), Vec::new()));
    }
    let bare = Variant { path: path.to_owned(), states: Vec::new() };
    let mut variants = vec![bare.clone()];
    for group in
        root.given("variantgroups").map_or(Ok(&[][..]), |groups| groups.items("variantgroups"))?
    {
        let (name, states) = states_of(group, assets)?;
        if variants.len().saturating_mul(states.len()) > MAX_VARIANTS {
            return Err(group
                .error(format!("the groups make more variants than the limit of {MAX_VARIANTS}")));
        } else if let Some(name) = name.filter(|_| !states.is_empty()) {
            let with_state = |state: &String| {
                variants.iter().map(|variant| variant.with(&name, state)).collect::<Vec<_>>()
            };
            variants = states.iter().flat_map(with_state).collect();
        }
    }

    let is_listed = |list: &[String], variant: &Variant| {
        list.iter().any(|entry| {
            let (own_domain, pattern) = entry
                .split_once(':')
                .filter(|_| !entry.starts_with('@'))
                .unwrap_or((domain, entry));
            (own_domain == "*" || own_domain.eq_ignore_ascii_case(domain))
                && pattern::matches(pattern, &variant.path)
        })
    };
    let skipped: Vec<String> = root.field("skipVariants")?.unwrap_or_default();
    let allowed: Option<Vec<String>> = root.field("allowedVariants")?;
    variants.retain(|variant| {
        !is_listed(&skipped, variant)
            && allowed.as_ref().is_none_or(|list| is_listed(list, variant))
    });
    Ok((domain.to_owned(), if variants.is_empty() { vec![bare] } else { variants }))
}

fn states_of(group: &Node, assets: &Assets) -> Result<(Option<String>, Vec<String>), InputError> {
    let mut name: Option<String> = group.field("code")?;
    let mut states: Vec<String> = group.field("states")?.unwrap_or_default();
    let mut lists: Vec<String> = group.field("loadFromPropertiesCombine")?.unwrap_or_default();
    lists.extend(group.field::<String>("loadFromProperties")?);
    for list in
        lists.iter().map(|list| with_domain(list, "game").replacen(':', ":worldproperties/", 1))
    {
        if !assets.contains(&list) {
            return Err(group.error(format!("no mod has the list {list}.json")));
        }
        let properties = assets.read(&list)?;
        name = name.or(properties.field("code")?);
        for entry in properties.require("variants")?.items("variants")? {
            states.push(entry.require("code")?.read("code")?);
        }
    }
    Ok((name, states))
}
