//! A script's config: the mod's `config.json`, with the operator's file laid over it, and checked
//! against the mod's `config.schema.json`.

use serde_json::json;

use super::assets::merge::inherit;
use super::config_schema::{Schema, SchemaProblems};
use super::packages::package::{ModFile, Package};
use super::report::{LoadReport, Severity};
use crate::input::{InputError, JsonNode};

/// The first error is returned. Any others, and the warnings, go to the report.
pub(super) fn read(
    package: &Package,
    overrides: impl Iterator<Item = ModFile>,
    modid: &str,
    report: &mut LoadReport,
) -> Result<serde_json::Value, InputError> {
    let mut config: Option<JsonNode> = None;
    for file in package.files.get("config.json").cloned().into_iter().chain(overrides) {
        let layer = file.json()?.expect_object("a script's config")?.clone();
        config = Some(match config {
            Some(base) => inherit(base, layer),
            None => layer,
        });
    }
    let Some(file) = package.files.get("config.schema.json") else {
        return Ok(config.map_or(json!({}), |config| config.to_json()));
    };

    let (root, mut problems) = (file.json()?, SchemaProblems::default());
    let schema = Schema::read(&root, &mut problems.warnings)?;
    let empty = || root.with_value(crate::input::Value::Object(Box::default()));
    let checked = schema.check(&config.unwrap_or_else(empty), "", &mut problems);
    let mut errors = problems.errors.into_iter();
    let first = errors.next();
    errors.for_each(|error| report.add(Severity::Error, modid, error));
    problems.warnings.into_iter().for_each(|it| report.add(Severity::Warning, modid, it));
    first.map_or(Ok(checked), Err)
}
