//! Expands a type's `variantgroups` into its variants.

use super::assets::Assets;
use super::{location_of, pattern};
use crate::json::{InputError, Node};

const MAX_VARIANTS: usize = 100_000;

#[derive(Clone, Default)]
pub(super) struct Variant {
    /// The code without its domain.
    pub(super) path: String,
    /// Each group's name, and this variant's state in it.
    pub(super) states: Vec<(String, String)>,
}

struct Group {
    name: String,
    states: Vec<String>,
    /// In lower case: `multiply`, `add` or `selectivemultiply`.
    combine: String,
    on_variant: String,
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

pub(super) fn expand(
    root: &Node,
    domain: &str,
    path: &str,
    assets: &Assets,
    warnings: &mut Vec<InputError>,
) -> Result<Vec<Variant>, InputError> {
    let bare = Variant { path: path.to_owned(), states: Vec::new() };
    let Some(listed) = root.given("variantgroups") else { return Ok(vec![bare]) };
    let groups =
        listed.items("variantgroups")?.iter().map(|group| read_group(group, assets, warnings));
    let groups: Vec<Group> = groups.filter_map(Result::transpose).collect::<Result<_, _>>()?;
    let too_many =
        || listed.error(format!("the groups make more variants than the limit of {MAX_VARIANTS}"));
    let mut variants = combine(&bare, &groups).ok_or_else(too_many)?;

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
    Ok(if variants.is_empty() { vec![bare] } else { variants })
}

/// `None` beyond the limit, which is known before any variant is made.
fn combine(bare: &Variant, groups: &[Group]) -> Option<Vec<Variant>> {
    let combined_by = |mode: &'static str| groups.iter().filter(move |group| group.combine == mode);
    let mut axes: Vec<(&str, Vec<String>)> = Vec::new();
    for group in combined_by("multiply") {
        match axes.iter_mut().find(|(name, _)| *name == group.name) {
            Some((_, pooled)) => pooled.extend_from_slice(&group.states),
            None => axes.push((&group.name, group.states.clone())),
        }
    }
    for group in combined_by("selectivemultiply") {
        for (_, states) in axes.iter_mut().filter(|(name, _)| *name == group.on_variant) {
            if let Some(at) = states.iter().position(|state| *state == group.name) {
                states.splice(
                    at..=at,
                    group.states.iter().map(|sub| format!("{}-{sub}", group.name)),
                );
            }
        }
    }
    let added: Vec<_> = combined_by("add")
        .flat_map(|group| group.states.iter().map(|state| bare.with(&group.name, state)))
        .collect();
    let product =
        axes.iter().try_fold(1_usize, |count, (_, states)| count.checked_mul(states.len()))?;
    if product.checked_add(added.len())? > MAX_VARIANTS {
        return None;
    }
    let first = if axes.is_empty() { Vec::new() } else { vec![bare.clone()] };
    let multiplied = axes.iter().fold(first, |variants, (name, states)| {
        states
            .iter()
            .flat_map(|state| variants.iter().map(move |variant| variant.with(name, state)))
            .collect()
    });
    Some([added, multiplied].concat())
}

/// `None` for a group that adds nothing.
fn read_group(
    group: &Node,
    assets: &Assets,
    warnings: &mut Vec<InputError>,
) -> Result<Option<Group>, InputError> {
    let mut name: Option<String> = group.expect_object("a variant group")?.field("code")?;
    let mut states: Vec<String> = group.field("states")?.unwrap_or_default();
    if name.is_none() && !std::mem::take(&mut states).is_empty() {
        warnings.push(group.error("this group has states but no code, so they are ignored"));
    }
    let mut lists: Vec<String> = group.field::<String>("loadFromProperties")?.into_iter().collect();
    lists.extend(group.field::<Vec<String>>("loadFromPropertiesCombine")?.unwrap_or_default());
    for list in
        lists.iter().map(|list| location_of(list, "game").replacen(':', ":worldproperties/", 1))
    {
        let Some(asset) = assets.get(&list) else {
            warnings.push(
                group.error(format!("the list {list}.json is not there, so it adds no states")),
            );
            continue;
        };
        let properties = asset.json()?;
        name = name.or(properties.field("code")?);
        for entry in properties.require("variants")?.items("variants")? {
            states.push(entry.require("code")?.read("code")?);
        }
    }
    let combine =
        group.field::<String>("combine")?.map_or("multiply".into(), |mode| mode.to_lowercase());
    if !["multiply", "add", "selectivemultiply"].contains(&combine.as_str()) {
        return Err(group.error(format!(
            "combine must be Multiply, Add or SelectiveMultiply, not {combine:?}"
        )));
    }
    let on_variant = group.field("onVariant")?.unwrap_or_default();
    Ok(name.filter(|_| !states.is_empty()).map(|name| Group { name, states, combine, on_variant }))
}
