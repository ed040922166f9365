//! Applies the files under `patches/`: whether each patch counts, and what becomes of it.

use serde::Deserialize;

use super::assets::{Asset, Assets};
use super::{Report, Severity, location_of, pointer, split_domain};
use crate::json::{self, Allowance, InputError, Node, Value};

/// For the files that patches touch, and all that they put there.
const MAX_MB: usize = 768;
/// What a file keeps about a patch that changed it, besides the path.
const NOTE_BYTES: usize = 256;

/// What decides whether a patch applies.
pub(super) struct Circumstances<'a> {
    pub(super) is_loaded: &'a dyn Fn(&str) -> bool,
    pub(super) settings: &'a [(String, String)],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Patch {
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

enum Fate {
    Applied,
    Skipped,
    /// With the location that is not there.
    Unchecked(String),
}

pub(super) fn apply_all(assets: &mut Assets, circumstances: &Circumstances, report: &mut Report) {
    let files = assets.category("patches").into_iter();
    let files: Vec<_> = files
        .map(|(location, asset)| {
            (split_domain(location).0.to_owned(), asset.owner, asset.file.clone())
        })
        .collect();
    let mut memory = Allowance::new(MAX_MB, "the patched files");
    for (domain, owner, file) in files {
        let (modid, root) = (report.mods[owner].modid.clone(), file.json());
        let patches =
            root.as_ref().map_err(Clone::clone).and_then(|root| root.items("a patch file"));
        let patches = patches.map_err(|error| {
            report.add(Severity::Error, &modid, error.followed_by("the file is skipped"))
        });
        for node in patches.unwrap_or_default() {
            let counts = &mut report.mods[owner].patches;
            match apply(node, &domain, assets, circumstances, &mut memory) {
                Ok(Fate::Applied) => counts.applied += 1,
                Ok(Fate::Skipped) => counts.skipped += 1,
                Ok(Fate::Unchecked(file)) => {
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
    node: &Node,
    domain: &str,
    assets: &mut Assets,
    circumstances: &Circumstances,
    memory: &mut Allowance,
) -> Result<Fate, InputError> {
    let patch: Patch = node.expect_object("a patch")?.read("")?;
    let for_client = patch
        .side
        .as_ref()
        .or(patch.side_type.as_ref())
        .is_some_and(|side| side.trim().eq_ignore_ascii_case("client"));
    if patch.enabled == Some(false) || for_client {
        return Ok(Fate::Skipped);
    }
    let mut value = node.get("value").cloned();
    if let Some(Condition { when, is_value, use_value }) = &patch.condition {
        match circumstances.settings.iter().rfind(|(name, _)| name == when) {
            Some((_, text)) if *use_value => {
                value = Some(
                    node.with_value(
                        json::parse(text, "")
                            .map_or(Value::String(text.clone()), |parsed| parsed.value),
                    ),
                );
            }
            Some((_, text)) if text.eq_ignore_ascii_case(is_value) => {}
            _ => return Ok(Fate::Skipped),
        }
    }
    if patch
        .depends_on
        .iter()
        .any(|needed| (circumstances.is_loaded)(&needed.modid) == needed.invert)
    {
        return Ok(Fate::Skipped);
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
    let mut fate = Ok(Fate::Unchecked(file.clone()));
    let operation = Operation { op: &op, path, from: patch.from_path.as_deref(), value };
    let failure =
        |cause| node.error(format!("the patch cannot {op} {path:.200} in {file:.200}: {cause}"));
    for target in assets.patch_targets(&file) {
        memory.spend(NOTE_BYTES + path.len()).map_err(failure)?;
        match operation.perform(target, memory) {
            Ok(()) => {
                target.patched_by.push(node.error(format!("{op} {path}")).to_string());
                fate = fate.map(|_| Fate::Applied);
            }
            Err(cause) => fate = Err(failure(cause)),
        }
    }
    fate
}

struct Operation<'a> {
    op: &'a str,
    path: &'a str,
    from: Option<&'a str>,
    value: Option<Node>,
}

impl Operation<'_> {
    fn perform(&self, target: &mut Asset, memory: &mut Allowance) -> Result<(), String> {
        // A file that is full is refused before its content is measured again.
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
