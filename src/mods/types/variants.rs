//! Expands a type's `variantgroups` into its variants.

use crate::input::{InputError, JsonNode, MemoryBudget};
use crate::mods::assets::store::Assets;
use crate::mods::codes::{MAX_CODE_BYTES, location_of};
use crate::mods::pattern;

const MAX_VARIANTS: usize = 100_000;
const MAX_GROUPS: usize = 256;
/// For one type's lists of states, and its variants' names.
const MAX_MB: usize = 256;
/// The memory that a variant takes for each of its states, besides the text.
const STATE_BYTES: usize = 112;
/// The most JSON that resolving all variants of one type may go through: a few seconds of work.
const MAX_EFFORT_GB: u64 = 8;

#[derive(Clone, Default)]
pub(crate) struct Variant {
    /// The code without its domain.
    pub(crate) path: String,
    /// Each group's name, and this variant's state in it.
    pub(crate) states: Vec<(String, String)>,
}

struct VariantGroup {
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

pub(crate) fn expand(
    root: &JsonNode,
    domain: &str,
    path: &str,
    assets: &Assets,
    warnings: &mut Vec<InputError>,
) -> Result<Vec<Variant>, InputError> {
    let bare = Variant { path: path.to_owned(), states: Vec::new() };
    check_length(path.len()).map_err(|cause| root.error(cause))?;
    let Some(listed) = root.given("variantgroups") else { return Ok(vec![bare]) };
    let groups = listed.items("variantgroups")?;
    if groups.len() > MAX_GROUPS {
        return Err(listed.error(format!("there are more groups than the limit of {MAX_GROUPS}")));
    }
    let mut memory = MemoryBudget::new(MAX_MB, "the variants");
    let groups = groups.iter().map(|group| read_group(group, assets, &mut memory, warnings));
    let groups: Vec<VariantGroup> =
        groups.filter_map(Result::transpose).collect::<Result<_, _>>()?;
    let mut variants = combine(&bare, &groups, &mut memory).map_err(|cause| listed.error(cause))?;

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
    let patterns = skipped.iter().chain(allowed.iter().flatten());
    check_effort(root, variants.len(), patterns.map(|entry| pattern::effort(entry)).sum())?;
    variants.retain(|variant| {
        !is_listed(&skipped, variant)
            && allowed.as_ref().is_none_or(|list| is_listed(list, variant))
    });
    Ok(if variants.is_empty() { vec![bare] } else { variants })
}

/// Refuses work of `each` bytes for each of `variants`, if that is too much in all.
pub(crate) fn check_effort(
    root: &JsonNode,
    variants: usize,
    each: usize,
) -> Result<(), InputError> {
    if (variants as u64).saturating_mul(each as u64) <= MAX_EFFORT_GB << 30 {
        return Ok(());
    }
    Err(root.error(format!(
        "its {variants} variants would together go through more JSON than the limit of {MAX_EFFORT_GB} GB"
    )))
}

fn check_length(bytes: usize) -> Result<(), String> {
    let too_long = || format!("a code would be longer than the limit of {MAX_CODE_BYTES} bytes");
    (bytes <= MAX_CODE_BYTES).then_some(()).ok_or_else(too_long)
}

/// The limits are checked before any variant is made.
fn combine(
    bare: &Variant,
    groups: &[VariantGroup],
    memory: &mut MemoryBudget,
) -> Result<Vec<Variant>, String> {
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
    let added = || {
        combined_by("add").flat_map(|group| group.states.iter().map(move |state| (group, state)))
    };
    let product =
        axes.iter().fold(1_usize, |count, (_, states)| count.saturating_mul(states.len()));
    let count = product.saturating_add(added().count());
    if count > MAX_VARIANTS {
        return Err(format!("the groups make more variants than the limit of {MAX_VARIANTS}"));
    }
    let longest = |states: &[String]| states.iter().map(|state| state.len() + 1).max().unwrap_or(0);
    let suffix: usize = axes.iter().map(|(_, states)| longest(states)).sum();
    let suffix = combined_by("add").map(|group| longest(&group.states)).fold(suffix, usize::max);
    check_length(bare.path.len() + suffix)?;
    let names: usize = axes.iter().map(|(name, _)| STATE_BYTES + name.len()).sum();
    memory.spend(count.saturating_mul(names + 2 * suffix))?;

    let first = if axes.is_empty() { Vec::new() } else { vec![bare.clone()] };
    let multiplied = axes.iter().fold(first, |variants, (name, states)| {
        states
            .iter()
            .flat_map(|state| variants.iter().map(move |variant| variant.with(name, state)))
            .collect()
    });
    Ok(added().map(|(group, state)| bare.with(&group.name, state)).chain(multiplied).collect())
}

/// `None` for a group that adds nothing.
fn read_group(
    group: &JsonNode,
    assets: &Assets,
    memory: &mut MemoryBudget,
    warnings: &mut Vec<InputError>,
) -> Result<Option<VariantGroup>, InputError> {
    let mut name: Option<String> = group.expect_object("a variant group")?.field("code")?;
    let mut states: Vec<String> = group.field("states")?.unwrap_or_default();
    if name.is_none() && !states.is_empty() {
        states.clear();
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
        memory.spend(properties.bytes()).map_err(|cause| group.error(cause))?;
        name = name.or(properties.field("code")?);
        for entry in properties.require("variants")?.items("variants")? {
            states.push(entry.require("code")?.read("code")?);
        }
    }
    let combine = group.keyword("combine")?.unwrap_or("multiply".into());
    if !["multiply", "add", "selectivemultiply"].contains(&combine.as_str()) {
        return Err(group.error(format!(
            "combine must be Multiply, Add or SelectiveMultiply, not {combine:?}"
        )));
    }
    // Charge for the group's name once per state, since each variant stores a copy.
    let names = name.as_ref().map_or(0, String::len).saturating_mul(states.len());
    memory.spend(names).map_err(|cause| group.error(cause))?;
    let on_variant = group.field("onVariant")?.unwrap_or_default();
    Ok(name.filter(|_| !states.is_empty()).map(|name| VariantGroup {
        name,
        states,
        combine,
        on_variant,
    }))
}
