//! `modinfo.json`, and the order of versions.

use crate::json::{InputError, Node};

pub(super) struct ModInfo {
    pub(super) modid: String,
    pub(super) version: String,
    pub(super) has_code: bool,
    pub(super) client_only: bool,
    pub(super) dependencies: Vec<Dependency>,
    /// The file's content, for errors to point at.
    pub(super) root: Node,
}

pub(super) struct Dependency {
    pub(super) modid: String,
    pub(super) minimum: String,
    pub(super) place: Node,
}

impl ModInfo {
    pub(super) fn read(root: Node) -> Result<Self, InputError> {
        let kind = root.expect_object("modinfo.json")?.require("type")?;
        let has_code = match root.keyword("type")?.unwrap_or_default().as_str() {
            "code" => true,
            "content" | "theme" => false,
            _ => return Err(kind.error(format!("type must be code, content or theme, not {kind}"))),
        };
        let name = root.require("name")?;
        let from_name = name
            .read::<String>("name")?
            .to_lowercase()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "");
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
        let dependencies = listed.into_iter().flat_map(Node::members).map(|(modid, node)| {
            let minimum =
                node.read::<Option<String>>("a dependency's version")?.unwrap_or_default();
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

/// What versions compare by: three numbers, the rank of the tag, and the tag's number.
/// Vintage Story's order is not semver's, and any text is a version.
pub(super) fn version_key(version: &str) -> [u64; 5] {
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
