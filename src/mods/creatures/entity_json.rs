//! The parts of an entity's JSON that its body, its type and its tasks are all read from.

use crate::entity::Habitat;
use crate::input::{InputError, JsonNode, Value};
use crate::mods::assets::merge::merge;

/// Of one code. Later ones are ignored.
const MAX_BEHAVIOURS: usize = 16;

/// As in the game, only `false` or `"false"` turns a task or a behaviour off.
pub(crate) fn is_enabled(entry: &JsonNode) -> bool {
    match entry.get("enabled").map(|node| &node.value) {
        Some(Value::Bool(enabled)) => *enabled,
        Some(Value::String(text)) => !text.trim().eq_ignore_ascii_case("false"),
        _ => true,
    }
}

/// The enabled server behaviours with this code, each merged over its `behaviorConfigs` entry.
pub(crate) fn behaviours<'a>(
    entity: &'a JsonNode,
    code: &'a str,
) -> Result<impl Iterator<Item = JsonNode>, InputError> {
    let listed = entity.given("server").and_then(|server| server.given("behaviors"));
    let listed = listed.map_or(Ok(&[][..]), |list| list.items("behaviors"))?;
    let shared = entity.given("behaviorConfigs").and_then(|configs| configs.given(code));
    let own = listed
        .iter()
        .filter(move |entry| entry.given("code").and_then(JsonNode::as_str) == Some(code));
    let merged = own.take(MAX_BEHAVIOURS).map(move |own| match shared.cloned() {
        Some(mut merged) => {
            merge(&mut merged, own);
            merged
        }
        None => own.clone(),
    });
    Ok(merged.filter(is_enabled))
}

pub(crate) fn behaviour(entity: &JsonNode, code: &str) -> Result<Option<JsonNode>, InputError> {
    Ok(behaviours(entity, code)?.next())
}

/// `attributes.pathfinding`, which holds this project's own keys.
pub(crate) fn own_keys(entity: &JsonNode) -> Option<&JsonNode> {
    entity.given("attributes")?.given("pathfinding")
}

pub(super) fn habitat(entity: &JsonNode) -> Result<Habitat, InputError> {
    match entity.keyword("habitat")?.as_deref() {
        None | Some("land") => Ok(Habitat::Land),
        Some("sea") => Ok(Habitat::Sea),
        Some("air") => Ok(Habitat::Air),
        Some("underwater") => Ok(Habitat::Underwater),
        Some(other) => Err(entity
            .require("habitat")?
            .error(format!("habitat must be Land, Sea, Air or Underwater, not {other:?}"))),
    }
}
