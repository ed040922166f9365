//! From an entity's JSON to its body. An error points at the value that is wrong.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::entity_json::{behaviour, habitat, own_keys};
use crate::entity::Habitat;
use crate::input::{InputError, JsonNode};
use crate::nav::{Body, BodyError, MAX_JUMP};
use crate::world::CreatureKind;

const USUAL_STEP: f64 = 0.6;
const FEARLESS_FALL: f64 = 12.0;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Size {
    x: f64,
    y: f64,
}

pub(super) fn read(entity: &JsonNode) -> Result<Body, InputError> {
    let (own, physics) = (own_keys(entity), behaviour(entity, "controlledphysics")?);
    let mut body = usual_body(entity)?;
    set(&mut body, physics.as_ref(), "stepHeight", Body::with_step)?;
    set(&mut body, own, "fall", Body::with_fall)?;
    set(&mut body, own, "dive", Body::with_dive)?;
    set(&mut body, own, "riseCost", Body::with_rise_cost)?;
    set(&mut body, own, "dropCost", Body::with_drop_cost)?;
    set(&mut body, own, "edgeCost", Body::with_edge_cost)?;
    set(&mut body, own, "opensDoors", |body, opens| Ok(body.opens_doors(opens)))?;
    set(&mut body, own, "swims", |body, swims| Ok(body.swims(swims)))?;
    if let Some(value) = own.and_then(|own| own.given("swimsUp")) {
        let swims_up = value.read("swimsUp")?;
        if swims_up && !body.swims {
            return Err(value.error("swimsUp must be false for a body whose swims is false"));
        }
        body = body.swims_up(swims_up);
    }
    set(&mut body, own, "flies", Body::with_flight)?;
    if let Some(jump) = own.and_then(|own| own.given("jump")) {
        body = body.with_jump(jump_cells(jump)?).map_err(|error| jump.error(error))?;
    }
    Ok(body)
}

/// Changes the body by an object's key, if that is given.
fn set<T: DeserializeOwned>(
    body: &mut Body,
    object: Option<&JsonNode>,
    key: &str,
    change: impl FnOnce(Body, T) -> Result<Body, BodyError>,
) -> Result<(), InputError> {
    if let Some(value) = object.and_then(|object| object.given(key)) {
        *body = change(*body, value.read(key)?).map_err(|error| value.error(error))?;
    }
    Ok(())
}

fn jump_cells(jump: &JsonNode) -> Result<u32, InputError> {
    let cells: f64 = jump.read("jump")?;
    let whole = Some(cells as u32).filter(|whole| f64::from(*whole) == cells);
    let cause = || format!("jump must be a whole number from 0 to {MAX_JUMP}, not {cells}");
    whole.ok_or_else(|| jump.error(cause()))
}

/// The body that the game's own keys give, but for its step.
fn usual_body(entity: &JsonNode) -> Result<Body, InputError> {
    let size = entity.given("hitboxSize").or(entity.given("collisionBoxSize"));
    let Size { x, y } = size.map_or(Ok(Size { x: 0.5, y: 0.5 }), |size| size.read("hitboxSize"))?;
    // The game allows a box of no size, which nothing here could collide with.
    let [x, y] = [x, y].map(|side| if side >= 0.0 { side.max(0.01) } else { side });
    let body = Body::new(x, y).map_err(|error| size.unwrap_or(entity).error(error))?;
    let body = body.climbs(entity.field("canClimb")?.unwrap_or(false)).of_kind(kind(entity)?);

    let reckless = entity.given("attributes").map_or(Ok(None), |node| node.field("reckless"))?;
    let is_fearless = entity.field("fallDamageMultiplier")? == Some(0.0) || reckless == Some(true);
    let fall = if is_fearless { FEARLESS_FALL } else { body.fall };
    let flies = habitat(entity)? == Habitat::Air && !body.lives_in_water();
    body.with_step(USUAL_STEP)
        .and_then(|body| body.with_fall(fall))
        .and_then(|body| body.with_flight(flies))
        .map_err(|error| entity.error(error))
}

/// As in the game, a name in another letter case means nothing.
fn kind(entity: &JsonNode) -> Result<CreatureKind, InputError> {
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
