//! The server's figures as JSON. The tick only hands them over, and they are added up here.

use std::sync::Arc;

use axum::extract::State;
use serde::Serialize;
use serde_json::json;

use super::HttpState;
use super::exchange::{HttpResult, as_json, on_work_thread};
use crate::pathfinding::PLACE_SIZE;

const MAX_PLACES: usize = 4096;

#[derive(Serialize)]
struct PlaceFigures {
    x: i32,
    z: i32,
    submitted: u64,
    searched: u64,
    found: u64,
    dropped: u64,
    seconds: f64,
}

pub(super) async fn status(State(shared): State<Arc<HttpState>>) -> HttpResult {
    let status = shared.ask(|server| server.status()).await?;
    on_work_thread(move || as_json(&status)).await
}

pub(super) async fn doctor(State(shared): State<Arc<HttpState>>) -> HttpResult {
    Ok(as_json(&shared.ask(|server| server.doctor_report()).await?))
}

pub(super) async fn places(State(shared): State<Arc<HttpState>>) -> HttpResult {
    let recent = shared.ask(|server| server.last_minute()).await?;
    on_work_thread(move || {
        let places = recent.top.places(MAX_PLACES).into_iter().map(|row| {
            let tally = row.tasks.tally;
            PlaceFigures {
                x: row.key.x,
                z: row.key.z,
                submitted: tally.submitted,
                searched: tally.searched(),
                found: tally.outcomes().found,
                dropped: tally.drops().total(),
                seconds: tally.seconds(),
            }
        });
        let places: Vec<_> = places.collect();
        as_json(&json!({"seconds": recent.seconds, "size": PLACE_SIZE, "places": places}))
    })
    .await
}
