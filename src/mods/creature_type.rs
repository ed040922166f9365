//! From an entity's JSON to its creature type.

use std::time::Duration;

use serde::Deserialize;

use super::by_type;
use crate::entity::{CreatureType, Despawn, TaskConfig};
use crate::json::{InputError, Node};
use crate::nav::{Body, BodyError};

/// The members that the server uses. The rest of an entity's JSON is never resolved.
pub(super) const KEYS: &[&str] = &[
    "class",
    "hitboxSize",
    "collisionBoxSize",
    "canClimb",
    "fallDamageMultiplier",
    "attributes",
    "behaviorConfigs",
    "server",
];

#[derive(Deserialize)]
struct Size {
    x: f64,
    y: f64,
}

/// This project's own keys, under `attributes.pathfinding`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Abilities {
    fall: Option<f64>,
    swims: Option<bool>,
    opens_doors: bool,
    exempt_from_far_rule: bool,
}

/// A server behaviour, with its keys merged over those in `behaviorConfigs`.
fn behaviour(entity: &Node, code: &str) -> Result<Option<Node>, InputError> {
    let Some(listed) = entity.given("server").and_then(|server| server.given("behaviors")) else {
        return Ok(None);
    };
    let has_code = |entry: &&Node| entry.given("code").and_then(Node::as_str) == Some(code);
    let Some(own) = listed.items("behaviors")?.iter().find(has_code) else { return Ok(None) };
    let mut merged = own.clone();
    if let Some(shared) = entity.given("behaviorConfigs").and_then(|configs| configs.given(code)) {
        merged = shared.clone();
        by_type::merge(&mut merged, own);
    }
    Ok((merged.field("enabled")? != Some(false)).then_some(merged))
}

fn behaviour_key(entity: &Node, code: &str, key: &str) -> Result<Option<f64>, InputError> {
    behaviour(entity, code)?.map_or(Ok(None), |behaviour| behaviour.field(key))
}

fn body(entity: &Node, abilities: &Abilities) -> Result<Body, InputError> {
    let size = entity.given("hitboxSize").or(entity.given("collisionBoxSize"));
    let Size { x, y } = size.map_or(Ok(Size { x: 0.5, y: 0.5 }), |size| size.read("hitboxSize"))?;
    let step = behaviour_key(entity, "controlledphysics", "stepHeight")?.unwrap_or(0.6);
    let sized = Body::new(x, y).map_err(|error| size.unwrap_or(entity).error(error))?;
    let able = || -> Result<Body, BodyError> {
        sized.with_step(step)?.with_fall(abilities.fall.unwrap_or(sized.fall))
    };
    let body = able().map_err(|error| entity.error(error))?;
    let climbs = entity.field("canClimb")?.unwrap_or(false);
    Ok(body
        .swims(abilities.swims.unwrap_or(true))
        .climbs(climbs)
        .opens_doors(abilities.opens_doors))
}

/// Everything but the index and the tasks, which need to know all the types first.
pub(super) fn read(entity: &Node, code: String) -> Result<CreatureType, InputError> {
    let attributes = entity.given("attributes");
    let abilities: Abilities =
        attributes.map_or(Ok(None), |node| node.field("pathfinding"))?.unwrap_or_default();
    let seconds = behaviour_key(entity, "despawn", "minSeconds")?.unwrap_or(30.0);
    let despawn =
        behaviour_key(entity, "despawn", "minPlayerDistance")?.filter(|distance| *distance > 0.0);
    Ok(CreatureType {
        code,
        index: 0,
        body: body(entity, &abilities)?,
        max_health: behaviour_key(entity, "health", "maxhealth")?.unwrap_or(20.0),
        fall_damage_multiplier: entity.field("fallDamageMultiplier")?.unwrap_or(1.0),
        is_player: entity.given("class").and_then(Node::as_str) == Some("EntityPlayer"),
        exempt_from_far_rule: abilities.exempt_from_far_rule,
        despawn: despawn.map(|distance| Despawn {
            distance,
            after: Duration::from_secs_f64(seconds.clamp(0.0, 1e9)),
        }),
        tasks: Vec::new(),
    })
}

/// The tasks that the server can run. Each of the others is added to `problems`.
pub(super) fn tasks(
    entity: &Node,
    creatures: &[&str],
    problems: &mut Vec<InputError>,
) -> Result<Vec<TaskConfig>, InputError> {
    let Some(ai) = behaviour(entity, "taskai")? else { return Ok(Vec::new()) };
    let mut tasks = Vec::new();
    for entry in ai.given("aitasks").map_or(Ok(&[][..]), |list| list.items("aitasks"))? {
        if entry.field("enabled")? == Some(false) {
            continue;
        }
        match TaskConfig::read(entry, creatures) {
            Ok(Some(task)) => tasks.push(task),
            Ok(None) => problems.push(entry.error(format!(
                "the AI task {} is not built in, and is skipped",
                entry.require("code")?
            ))),
            Err(error) => problems.push(error.followed_by("the task is skipped")),
        }
    }
    Ok(tasks)
}
