//! `modinfo.json`, and the order of versions.

use crate::input::{InputError, JsonNode};

pub(crate) struct ModInfo {
    pub(crate) modid: String,
    pub(crate) version: String,
    pub(crate) has_code: bool,
    pub(crate) client_only: bool,
    pub(crate) dependencies: Vec<Dependency>,
    /// The file's content, for errors to point at.
    pub(crate) root: JsonNode,
}

pub(crate) struct Dependency {
    pub(crate) modid: String,
    /// Empty if any version will do, as when the file gives none that can be read.
    pub(crate) minimum: String,
    pub(crate) place: JsonNode,
}

impl ModInfo {
    pub(crate) fn read(root: JsonNode) -> Result<Self, InputError> {
        let kind = root.expect_object("modinfo.json")?.require("type")?;
        let has_code = match root.keyword("type")?.unwrap_or_default().as_str() {
            // The game also takes the numbers of its enum.
            "code" | "2" => true,
            "content" | "1" | "theme" | "0" => false,
            _ => return Err(kind.error(format!("type must be code, content or theme, not {kind}"))),
        };
        let name = root.require("name")?;
        let from_name = modid_from(&name.read::<String>("name")?);
        let modid = root.field("modid")?.unwrap_or(from_name);
        let is_valid = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        if !modid.starts_with(|c: char| c.is_ascii_lowercase()) || !modid.chars().all(is_valid) {
            let cause = format!(
                "the modid {modid:?} must be lower-case letters and digits, and begin with a letter"
            );
            return Err(root.given("modid").unwrap_or(name).error(cause));
        }
        let listed = root
            .given("dependencies")
            .map(|node| node.expect_object("dependencies"))
            .transpose()?;
        let dependencies = listed.into_iter().flat_map(JsonNode::members).map(|(modid, node)| {
            let minimum =
                node.read::<String>("").ok().filter(|text| is_version(text)).unwrap_or_default();
            Ok(Dependency { modid: modid.to_lowercase(), minimum, place: node.clone() })
        });
        Ok(Self {
            modid,
            version: root.field("version")?.unwrap_or_default(),
            has_code,
            client_only: root.keyword("side")?.is_some_and(|side| side == "client"),
            dependencies: dependencies.collect::<Result<_, InputError>>()?,
            root,
        })
    }
}

/// The modid of a mod that has only a name.
pub(crate) fn modid_from(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "")
}

/// Whether the text begins with one to three numbers, such as `1.2` or `1.2.0-rc.1`.
fn is_version(text: &str) -> bool {
    let numbers = text.trim().split('-').next().unwrap_or_default();
    numbers.split('.').take(3).all(|part| part.parse::<u64>().is_ok())
}

/// What versions compare by: three numbers, the rank of the tag, and the tag's number.
/// Vintage Story's order is not semver's, and any text is a version.
pub(crate) fn version_key(version: &str) -> [u64; 5] {
    let (numbers, tag) = version.trim().split_once('-').unwrap_or((version.trim(), ""));
    let number = |text: &str, index| {
        text.split('.').nth(index).and_then(|part| part.parse().ok()).unwrap_or(0)
    };
    let rank = match tag.split('.').next() {
        Some("") => 3,
        Some("rc") => 2,
        Some("pre") => 1,
        _ => 0,
    };
    [number(numbers, 0), number(numbers, 1), number(numbers, 2), rank, number(tag, 1)]
}
