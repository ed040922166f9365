//! The values that a case lays over its mod's config. They take the way of an operator's file.

use std::sync::Arc;

use mlua::{Error, Table, Value};
use parking_lot::Mutex;

use crate::mods::{Content, Loader, ModSources, Severity};
use crate::scripts::json::SizeLimit;

const LIMIT: SizeLimit = SizeLimit { what: "a config", kb: 64 };

/// A call of `test.set_config`, which the runner answers between two ticks. Clones share it.
#[derive(Clone, Default)]
pub(super) struct ConfigChange {
    pub(super) wanted: Arc<Mutex<Option<String>>>,
    pub(super) refusal: Arc<Mutex<Option<String>>>,
}

pub(super) fn to_text(values: Table) -> mlua::Result<String> {
    if values.is_empty() {
        return Ok("{}".into());
    }
    match LIMIT.to_json(&Value::Table(values), 0)? {
        object if object.is_object() => LIMIT.to_text(&object),
        _ => Err(Error::runtime("a config is a table of keys and values, not a list")),
    }
}

/// The mods with `text` laid over the config of one, and the warnings that `usual` does not have.
pub(super) fn load(
    sources: &ModSources,
    usual: &Content,
    modid: &str,
    text: &str,
) -> Result<(Arc<Content>, Vec<String>), String> {
    if usual.scripts.iter().all(|script| script.modid != modid) {
        return Err(format!("{modid} has no script, so it has no config"));
    }
    let sources = ModSources { case_config: Some((modid.into(), text.into())), ..sources.clone() };
    let content = Loader::open(&sources).map_err(|error| error.to_string())?.finish();
    let causes = |severity| {
        let problems = content.report.problems.iter().filter(|it| it.severity == severity);
        let new = problems.filter(|problem| !usual.report.problems.contains(problem));
        Vec::from_iter(new.map(|it| it.error.clone().without_consequence().cause().to_owned()))
    };
    let (errors, warnings) = (causes(Severity::Error), causes(Severity::Warning));
    if !errors.is_empty() {
        return Err(format!("the config is refused: {}", errors.join("; ")));
    }
    Ok((Arc::new(content), warnings))
}
