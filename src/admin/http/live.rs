//! What the map page polls, and what it needs to know at its start.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use super::Shared;
use super::exchange::{Answered, as_json, aside};
use crate::entity::{CreatureType, Entity};
use crate::server::Simulation;
use crate::world::{Cell, EntityId};

const MAX_IN_VIEW: usize = 2000;
const MAX_WAYPOINTS_SHOWN: usize = 96;
const MAX_CODES: usize = 20_000;

#[derive(Deserialize)]
pub(super) struct View {
    x1: f64,
    z1: f64,
    x2: f64,
    z2: f64,
    #[serde(default)]
    since: u64,
    selected: Option<u64>,
}

#[derive(Serialize)]
pub(super) struct Sighting {
    pub(super) id: u64,
    #[serde(rename = "code", serialize_with = "code_of")]
    kind: Arc<CreatureType>,
    position: [f64; 3],
    task: String,
}

#[derive(Serialize)]
struct Walker {
    #[serde(flatten)]
    sighting: Sighting,
    health: f64,
    waypoints: Vec<[f64; 3]>,
}

#[derive(Serialize)]
struct Frame {
    tick: u64,
    entities: Vec<Walker>,
    /// What the selected entity is doing.
    why: Option<String>,
    revision: u64,
    changed_tiles: Option<Vec<[i32; 2]>>,
}

fn code_of<S: Serializer>(kind: &Arc<CreatureType>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&kind.code)
}

impl Sighting {
    pub(super) fn of(entity: &Entity) -> Self {
        Self {
            id: entity.id.0,
            kind: entity.kind.clone(),
            position: entity.position().into(),
            task: entity.task().into(),
        }
    }
}

impl Frame {
    fn of(simulation: &Simulation, tick: u64, view: &View) -> Self {
        let Simulation { stage, queue, clock, .. } = simulation;
        let selected = view.selected.and_then(|id| stage.entities.get(EntityId(id)));
        let others = stage.entities.iter().filter(|entity| {
            let at = entity.position();
            (view.x1..=view.x2).contains(&at.x)
                && (view.z1..=view.z2).contains(&at.z)
                && Some(entity.id.0) != view.selected
        });
        let walkers = selected.into_iter().chain(others).take(MAX_IN_VIEW).map(|entity| Walker {
            sighting: Sighting::of(entity),
            health: entity.health,
            waypoints: entity.waypoints().iter().take(MAX_WAYPOINTS_SHOWN).copied().collect(),
        });
        let why = selected.map(|entity| stage.entities.why(entity, queue, clock.now()));
        Self { tick, entities: walkers.collect(), why, revision: 0, changed_tiles: None }
    }
}

pub(super) async fn live(
    State(shared): State<Arc<Shared>>,
    view: Result<Query<View>, QueryRejection>,
) -> Answered {
    let Query(view) = view?;
    let since = view.since;
    let (frame, blocks) = shared
        .ask(move |server| {
            let blocks = server.simulation.stage.world.blocks().clone();
            (Frame::of(&server.simulation, server.ticks, &view), blocks)
        })
        .await?;
    aside(move || {
        let (revision, changed_tiles) =
            shared.terrain_changes.lock().update(frame.tick, blocks, since);
        as_json(&Frame { revision, changed_tiles, ..frame })
    })
    .await
}

pub(super) async fn world(State(shared): State<Arc<Shared>>) -> Answered {
    let ((min, max), home) = shared
        .ask(|server| (server.simulation.stage.world.bounds(), server.simulation.stage.home))
        .await?;
    aside(move || {
        let content = shared.server.content();
        let creatures = content.creature_types().iter().take(MAX_CODES).map(
            |kind| json!({"code": kind.code, "width": kind.body.width, "player": kind.is_player}),
        );
        let mut blocks: Vec<_> = content.block_codes().collect();
        blocks.sort_unstable();
        blocks.truncate(MAX_CODES);
        let Cell { x, y, z } = home;
        as_json(&json!({
            "version": env!("CARGO_PKG_VERSION"),
            "bounds": [min.x, min.y, min.z, max.x, max.y, max.z],
            "home": [x, y, z],
            "creatures": creatures.collect::<Vec<_>>(),
            "blocks": blocks,
            "mods": content.report.mods.iter().map(ToString::to_string).collect::<Vec<_>>(),
        }))
    })
    .await
}
