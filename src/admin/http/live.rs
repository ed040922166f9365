//! What the map page polls, and what it needs to know at its start.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use super::HttpState;
use super::exchange::{HttpResult, as_json, on_work_thread};
use super::obstacles::ObstacleFinding;
use super::terrain::MapTilePos;
use super::thinning::{LeftOut, thin_out};
use crate::entity::{CreatureType, Entity};
use crate::server::Simulation;
use crate::world::{Cell, EntityId};

const MAX_IN_VIEW: usize = 2000;
const MAX_WAYPOINTS_SHOWN: usize = 96;
const MAX_CODES: usize = 20_000;

#[derive(Deserialize)]
pub(super) struct Viewport {
    x1: f64,
    z1: f64,
    x2: f64,
    z2: f64,
    #[serde(default)]
    since: u64,
    selected: Option<u64>,
}

#[derive(Serialize)]
pub(crate) struct EntitySummary {
    pub(super) id: u64,
    #[serde(rename = "code", serialize_with = "code_of")]
    kind: Arc<CreatureType>,
    position: [f64; 3],
    task: String,
}

#[derive(Serialize)]
struct EntityDetail {
    #[serde(flatten)]
    summary: EntitySummary,
    health: f64,
    waypoints: Vec<[f64; 3]>,
}

#[derive(Serialize)]
struct LiveFrame {
    tick: u64,
    entities: Vec<EntityDetail>,
    left_out: Vec<LeftOut>,
    /// What the selected entity is doing.
    why: Option<String>,
    /// The same without the task's name, the settings and its last failure.
    doing: Option<String>,
    /// Why it could not reach a goal.
    failure: Option<ObstacleFinding>,
    revision: u64,
    changed_tiles: Option<Vec<MapTilePos>>,
}

fn code_of<S: Serializer>(kind: &Arc<CreatureType>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&kind.code)
}

impl EntitySummary {
    pub(crate) fn of(entity: &Entity) -> Self {
        Self {
            id: entity.id.0,
            kind: entity.kind.clone(),
            position: entity.position().into(),
            task: entity.task().into(),
        }
    }
}

impl LiveFrame {
    fn of(
        simulation: &Simulation,
        tick: u64,
        view: &Viewport,
        failure: Option<ObstacleFinding>,
    ) -> Self {
        let Simulation { level, queue, clock, .. } = simulation;
        let selected = view.selected.and_then(|id| level.entities.get(EntityId(id)));
        let others = level.entities.iter().filter(|entity| {
            let at = entity.position();
            (view.x1..=view.x2).contains(&at.x)
                && (view.z1..=view.z2).contains(&at.z)
                && Some(entity.id.0) != view.selected
        });
        let (others, left_out) =
            thin_out(others.collect(), MAX_IN_VIEW - usize::from(selected.is_some()));
        let details = selected.into_iter().chain(others).map(|entity| EntityDetail {
            summary: EntitySummary::of(entity),
            health: entity.health,
            waypoints: entity.waypoints().iter().take(MAX_WAYPOINTS_SHOWN).copied().collect(),
        });
        let why = selected.map(|entity| level.entities.why(entity, queue, clock.now()));
        let doing = selected.map(|entity| level.entities.doing(entity, queue, clock.now()));
        Self {
            tick,
            entities: details.collect(),
            left_out,
            why,
            doing,
            failure,
            revision: 0,
            changed_tiles: None,
        }
    }
}

pub(super) async fn live(
    State(shared): State<Arc<HttpState>>,
    view: Result<Query<Viewport>, QueryRejection>,
) -> HttpResult {
    let Query(view) = view?;
    let (since, state) = (view.since, shared.clone());
    let (frame, blocks) = shared
        .ask(move |server| {
            let blocks = server.simulation.level.world.blocks().clone();
            let finding = |id| state.obstacles.lock().finding(EntityId(id), &mut server.simulation);
            let failure = view.selected.and_then(finding);
            (LiveFrame::of(&server.simulation, server.stats.ticks, &view, failure), blocks)
        })
        .await?;
    on_work_thread(move || {
        let (revision, changed_tiles) =
            shared.terrain_changes.lock().update(frame.tick, blocks, since);
        as_json(&LiveFrame { revision, changed_tiles, ..frame })
    })
    .await
}

pub(super) async fn world(State(shared): State<Arc<HttpState>>) -> HttpResult {
    let ((min, max), home) = shared
        .ask(|server| {
            (server.simulation.level.world.bounds(), server.simulation.level.map_centre())
        })
        .await?;
    on_work_thread(move || {
        let content = shared.server.content();
        let creatures = content.creature_types().iter().take(MAX_CODES).map(
            |kind| json!({"code": kind.code, "width": kind.body.width, "player": kind.is_player}),
        );
        let own = shared.server.own_blocks.codes();
        let own = own.iter().map(String::as_str);
        let mut blocks: Vec<_> = content.block_codes().chain(own).collect();
        blocks.sort_unstable();
        blocks.dedup();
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
