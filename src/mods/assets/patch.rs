//! Applies the files under `patches/`: whether each patch counts, and what becomes of it.

use serde::Deserialize;

use super::pointer;
use super::store::{Asset, Assets};
use crate::input::{self, InputError, JsonNode, MemoryBudget, Value};
use crate::mods::codes::{location_of, split_domain};
use crate::mods::report::{LoadReport, Severity};

/// For the files that patches touch, and all that they put there.
const MAX_MB: usize = 768;
/// The memory charged for recording that a patch changed a file, besides its path.
const NOTE_BYTES: usize = 256;

/// What decides whether a patch applies.
pub(crate) struct PatchContext<'a> {
    pub(crate) is_loaded: &'a dyn Fn(&str) -> bool,
    pub(crate) settings: &'a [(String, String)],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonPatch {
    file: Option<String>,
    op: Option<String>,
    path: Option<String>,
    from_path: Option<String>,
    enabled: Option<bool>,
    side: Option<String>,
    side_type: Option<String>,
    #[serde(default)]
    depends_on: Vec<Requirement>,
    condition: Option<Condition>,
}

#[derive(Deserialize)]
struct Requirement {
    modid: String,
    #[serde(default)]
    invert: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Condition {
    when: String,
    is_value: String,
    use_value: bool,
}

enum PatchOutcome {
    Applied,
    Skipped,
    /// Its target, at this location, is not loaded.
    Unchecked(String),
}

pub(crate) fn apply_all(assets: &mut Assets, context: &PatchContext, report: &mut LoadReport) {
    let files = assets.category("patches").into_iter();
    let files: Vec<_> = files
        .map(|(location, asset)| {
            (split_domain(location).0.to_owned(), asset.owner, asset.file.clone())
        })
        .collect();
    let mut memory = MemoryBudget::new(MAX_MB, "the patched files");
    for (domain, owner, file) in files {
        let (modid, root) = (report.mods[owner].modid.clone(), file.json());
        let patches =
            root.as_ref().map_err(Clone::clone).and_then(|root| root.items("a patch file"));
        let patches = patches.map_err(|error| {
            report.add(Severity::Error, &modid, error.followed_by("the file is skipped"))
        });
        for node in patches.unwrap_or_default() {
            let counts = &mut report.mods[owner].patches;
            match apply(node, &domain, assets, context, &mut memory) {
                Ok(PatchOutcome::Applied) => counts.applied += 1,
                Ok(PatchOutcome::Skipped) => counts.skipped += 1,
                Ok(PatchOutcome::Unchecked(file)) => {
                    counts.unchecked += 1;
                    report.mods[owner].missing_files.insert(file);
                }
                Err(error) => {
                    counts.failed += 1;
                    report.add(Severity::Error, &modid, error);
                }
            }
        }
    }
}

fn apply(
    node: &JsonNode,
    domain: &str,
    assets: &mut Assets,
    context: &PatchContext,
    memory: &mut MemoryBudget,
) -> Result<PatchOutcome, InputError> {
    let patch: JsonPatch = node.expect_object("a patch")?.read("")?;
    let for_client = patch
        .side
        .as_ref()
        .or(patch.side_type.as_ref())
        .is_some_and(|side| side.trim().eq_ignore_ascii_case("client"));
    if patch.enabled == Some(false) || for_client {
        return Ok(PatchOutcome::Skipped);
    }
    let mut value = node.get("value").cloned();
    if let Some(Condition { when, is_value, use_value }) = &patch.condition {
        match context.settings.iter().rfind(|(name, _)| name == when) {
            Some((_, text)) if *use_value => {
                value = Some(
                    node.with_value(
                        input::parse(text, "")
                            .map_or(Value::String(text.clone()), |parsed| parsed.value),
                    ),
                );
            }
            Some((_, text)) if text.eq_ignore_ascii_case(is_value) => {}
            _ => return Ok(PatchOutcome::Skipped),
        }
    }
    if patch.depends_on.iter().any(|needed| (context.is_loaded)(&needed.modid) == needed.invert) {
        return Ok(PatchOutcome::Skipped);
    }

    let file = location_of(
        patch.file.as_deref().ok_or_else(|| node.error("the patch has no file"))?,
        domain,
    );
    let op = patch.op.as_deref().unwrap_or("add").trim().to_lowercase();
    if !["add", "addmerge", "addeach", "replace", "remove", "copy", "move"].contains(&op.as_str()) {
        return Err(node.error(format!(
            "op must be add, addmerge, addeach, replace, remove, copy or move, not {op:?}"
        )));
    }
    let path = patch.path.as_deref().ok_or_else(|| node.error("the patch has no path"))?;
    let mut outcome = Ok(PatchOutcome::Unchecked(file.clone()));
    let operation = Operation { op: &op, path, from: patch.from_path.as_deref(), value };
    let failure =
        |cause| node.error(format!("the patch cannot {op} {path:.200} in {file:.200}: {cause}"));
    for target in assets.patch_targets(&file) {
        memory.spend(NOTE_BYTES + path.len()).map_err(failure)?;
        match operation.perform(target, memory) {
            Ok(()) => {
                target.patched_by.push(node.error(format!("{op} {path}")).to_string());
                outcome = outcome.map(|_| PatchOutcome::Applied);
            }
            Err(cause) => outcome = Err(failure(cause)),
        }
    }
    outcome
}

struct Operation<'a> {
    op: &'a str,
    path: &'a str,
    from: Option<&'a str>,
    value: Option<JsonNode>,
}

impl Operation<'_> {
    fn perform(&self, target: &mut Asset, memory: &mut MemoryBudget) -> Result<(), String> {
        // Refuse a file that has used up its allowance before spending time on measuring the value.
        target.growth.spend(0)?;
        let (op, path, from) = (self.op, self.path, self.from.ok_or("it has no fromPath"));
        let root = target.json_mut(memory)?;
        let value = match op {
            "remove" => return pointer::remove(root, path),
            "move" if path.starts_with(from?) => {
                let cause =
                    "the game refuses a move whose path begins with the text of its fromPath";
                return Err(cause.into());
            }
            "copy" | "move" => pointer::get(root, from?)?,
            _ => self.value.as_ref().ok_or("it has no value")?,
        };
        let (bytes, value) = (value.bytes(), value.clone());
        target.growth.spend(bytes).and_then(|()| memory.spend(bytes))?;
        let root = target.json_mut(memory)?;
        pointer::check_depth(path, &value)?;
        match op {
            "add" => pointer::add(root, path, value),
            "addeach" => pointer::add_each(root, path, value),
            "replace" => pointer::replace(root, path, value),
            "move" => {
                pointer::add_merge(root, path, value).and_then(|()| pointer::remove(root, from?))
            }
            _ => pointer::add_merge(root, path, value),
        }
    }
}
