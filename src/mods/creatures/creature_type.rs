//! From an entity's JSON to its creature type.

use std::time::Duration;

use serde::Deserialize;

use super::body;
use super::entity_json::{behaviour, behaviours, habitat, own_keys};
use crate::entity::{CreatureType, Despawn, Emotion, SECONDS_PER_HOUR, read_tags};
use crate::input::{InputError, JsonNode};
use crate::mods::overlays::layer_list;
use crate::nav::Layers;

/// The members that the server uses. The rest of an entity's JSON is never resolved.
pub(crate) const KEYS: &[&str] = &[
    "class",
    "hitboxSize",
    "collisionBoxSize",
    "canClimb",
    "habitat",
    "tags",
    "weight",
    "fallDamageMultiplier",
    "attributes",
    "behaviorConfigs",
    "server",
];

/// This project's own keys, under `attributes.pathfinding`, other than those of the body.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    exempt_from_far_rule: bool,
    needs_own_code: bool,
}

fn despawn(behaviour: &JsonNode) -> Result<Despawn, InputError> {
    let positive =
        |key| behaviour.field::<f64>(key).map(|value| value.filter(|value| *value > 0.0));
    let duration =
        |seconds: f64| Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
    Ok(Despawn {
        player_distance: positive("minPlayerDistance")?,
        light_level: behaviour.field("belowLightLevel")?.filter(|level: &f64| *level >= 0.0),
        after: duration(behaviour.field("minSeconds")?.unwrap_or(30.0)),
        max_age: positive("afterDays")?.map(|days| duration(days * 24.0 * SECONDS_PER_HOUR)),
    })
}

fn behaviour_key(entity: &JsonNode, code: &str, key: &str) -> Result<Option<f64>, InputError> {
    behaviour(entity, code)?.map_or(Ok(None), |behaviour| behaviour.field(key))
}

fn layers(entity: &JsonNode) -> Result<Layers, InputError> {
    let own = own_keys(entity);
    let list =
        |key| own.map_or(Ok(None), |own| layer_list(own, key)).map(Option::unwrap_or_default);
    Ok(Layers::new(&list("include")?, &list("exclude")?))
}

/// Everything but the mod, the index and the tasks, which need to know all the types first.
pub(crate) fn read(entity: &JsonNode, code: String) -> Result<CreatureType, InputError> {
    let options = own_keys(entity).map(|own| own.read::<Options>("pathfinding"));
    let options = options.transpose()?.unwrap_or_default();
    Ok(CreatureType {
        code,
        modid: String::new(),
        index: 0,
        layers: layers(entity)?,
        habitat: habitat(entity)?,
        emotions: behaviour(entity, "emotionstates")?
            .map_or(Ok(None), |node| node.field::<Vec<Emotion>>("states"))?
            .unwrap_or_default(),
        body: body::read(entity)?,
        max_health: behaviour_key(entity, "health", "maxhealth")?.unwrap_or(20.0),
        fall_damage_multiplier: entity.field("fallDamageMultiplier")?.unwrap_or(1.0),
        is_player: entity.given("class").and_then(JsonNode::as_str) == Some("EntityPlayer"),
        needs_own_code: options.needs_own_code,
        exempt_from_far_rule: options.exempt_from_far_rule,
        despawn: behaviours(entity, "despawn")?
            .map(|behaviour| despawn(&behaviour))
            .collect::<Result<_, _>>()?,
        tags: read_tags(entity)?,
        weight: entity.field("weight")?.unwrap_or(25.0),
        tasks: Vec::new(),
    })
}
