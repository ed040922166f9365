//! From an entity's JSON to its creature type.

use std::time::Duration;

use serde::Deserialize;

use super::overlays::layer_list;
use super::report::TaskReport;
use super::task_aliases::TaskAliases;
use super::{Support, by_type};
use crate::entity::{CreatureType, Despawn, Emotion, Habitat, TaskConfig};
use crate::json::{InputError, Node};
use crate::nav::{Body, BodyError, Layers};
use crate::world::CreatureKind;

const FEARLESS_FALL: f64 = 12.0;
/// The members that the server uses. The rest of an entity's JSON is never resolved.
pub(super) const KEYS: &[&str] = &[
    "class",
    "hitboxSize",
    "collisionBoxSize",
    "canClimb",
    "habitat",
    "fallDamageMultiplier",
    "attributes",
    "behaviorConfigs",
    "server",
];

#[derive(Default, Deserialize)]
#[serde(default)]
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
    // The game allows a box of no size, which nothing here could collide with.
    let [x, y] = [x, y].map(|side| if side >= 0.0 { side.max(0.01) } else { side });
    let attribute =
        |key| entity.given("attributes").map_or(Ok(None), |attributes| attributes.field(key));
    let fearless =
        entity.field("fallDamageMultiplier")? == Some(0.0) || attribute("reckless")? == Some(true);
    let sized = Body::new(x, y).map_err(|error| size.unwrap_or(entity).error(error))?;
    let able = || -> Result<Body, BodyError> {
        sized.with_step(step)?.with_fall(abilities.fall.unwrap_or(if fearless {
            FEARLESS_FALL
        } else {
            sized.fall
        }))
    };
    let body = able().map_err(|error| entity.error(error))?;
    let climbs = entity.field("canClimb")?.unwrap_or(false);
    Ok(body
        .swims(abilities.swims.unwrap_or(true))
        .climbs(climbs)
        .opens_doors(abilities.opens_doors)
        .of_kind(kind(entity)?))
}

/// As in the game, a name in another letter case means nothing.
fn kind(entity: &Node) -> Result<CreatureKind, InputError> {
    let ai = behaviour(entity, "taskai")?;
    Ok(match ai.as_ref().and_then(|ai| ai.given("aiCreatureType")?.as_str()) {
        Some("SeaCreature") => CreatureKind::Sea,
        Some("LandCreature") => CreatureKind::Land,
        Some("Humanoid") => CreatureKind::Humanoid,
        Some("HeatProofCreature") => CreatureKind::HeatProof,
        _ if habitat(entity)? == Habitat::Underwater => CreatureKind::Sea,
        _ => CreatureKind::Land,
    })
}

fn layers(entity: &Node) -> Result<Layers, InputError> {
    let own = entity.given("attributes").and_then(|attributes| attributes.given("pathfinding"));
    let list =
        |key| own.map_or(Ok(None), |own| layer_list(own, key)).map(Option::unwrap_or_default);
    Ok(Layers::new(&list("include")?, &list("exclude")?))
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
        layers: layers(entity)?,
        habitat: habitat(entity)?,
        emotions: behaviour(entity, "emotionstates")?
            .map_or(Ok(None), |node| node.field::<Vec<Emotion>>("states"))?
            .unwrap_or_default(),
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

fn habitat(entity: &Node) -> Result<Habitat, InputError> {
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

#[derive(Default)]
pub(super) struct Tasks {
    pub(super) runnable: Vec<TaskConfig>,
    pub(super) reports: Vec<TaskReport>,
    pub(super) errors: Vec<InputError>,
}

pub(super) fn task_entries(entity: &Node) -> Result<Vec<Node>, InputError> {
    match behaviour(entity, "taskai")?.as_ref().and_then(|ai| ai.given("aitasks")) {
        Some(list) => list.items("aitasks").map(<[Node]>::to_vec),
        None => Ok(Vec::new()),
    }
}

pub(super) fn tasks(
    entity: &Node,
    kind: &CreatureType,
    creatures: &[&str],
    aliases: &TaskAliases,
) -> Tasks {
    let mut tasks = Tasks::default();
    let has_paths = kind.habitat == Habitat::Land || kind.body.lives_in_water();
    let has_diet = entity
        .given("attributes")
        .is_some_and(|attributes| attributes.given("creatureDiet").is_some());
    for entry in task_entries(entity).map_err(|error| tasks.errors.push(error)).unwrap_or_default()
    {
        if entry.field("enabled") == Ok(Some(false)) {
            continue;
        }
        let code = entry.given("code").and_then(Node::as_str).unwrap_or_default().to_owned();
        let (status, note) = match read_task(&code, &entry, creatures, aliases) {
            Ok(None) => (Support::Skipped, None),
            Ok(Some((task, _))) if task.travels() && !has_paths => {
                (Support::Skipped, Some("paths lead over land or through water only".into()))
            }
            Ok(Some(_)) if code == "seekfoodandeat" && !has_diet => {
                (Support::Skipped, Some("no creatureDiet".into()))
            }
            Ok(Some((task, note))) => {
                tasks.runnable.push(task);
                (if note.is_some() { Support::Approximated } else { Support::Run }, note)
            }
            Err(error) => {
                tasks.errors.push(error.followed_by("the task is skipped"));
                (Support::Skipped, Some("its JSON is wrong".into()))
            }
        };
        tasks.reports.push(TaskReport { code, status, note });
    }
    tasks
}

/// The task, and how it differs from the game's if it does.
fn read_task(
    code: &str,
    entry: &Node,
    creatures: &[&str],
    aliases: &TaskAliases,
) -> Result<Option<(TaskConfig, Option<String>)>, InputError> {
    if let Some(task) = TaskConfig::read(code, entry, creatures)? {
        let ignored = ["temperatureRange", "entityLightLevels"]
            .into_iter()
            .find(|key| entry.given(key).is_some());
        let food = (code == "seekfoodandeat")
            .then(|| "eats at food blocks, without using them up".to_owned());
        return Ok(Some((task, food.or(ignored.map(|key| format!("without {key}"))))));
    }
    let Some((stand_in, entry)) = aliases.resolve(code, entry) else { return Ok(None) };
    let task = TaskConfig::read(stand_in, &entry, creatures)?;
    let unknown = || {
        entry.error(format!(
            "stratum-tasks.json maps {code} to {stand_in}, which is not a built-in task"
        ))
    };
    Ok(Some((task.ok_or_else(unknown)?, (stand_in != "script").then(|| format!("as {stand_in}")))))
}
