//! Every route, and the handlers that are too small for a file of their own.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{Method, StatusCode, Uri, header};
use axum::routing::{get, post};
use axum::{Router, middleware};
use serde_json::json;

use super::exchange::{HttpResult, PostBody, Refusal, as_json, on_work_thread};
use super::{HttpState, blocks, figures, guard, land, live, metrics, page_files};
use super::{paths, shapes, straight, strokes, terrain};

const DESCRIPTION: &str = include_str!("openapi.json");

pub(super) fn router(shared: &Arc<HttpState>) -> Router {
    let description = async || ([(header::CONTENT_TYPE, "application/json")], DESCRIPTION);
    page_files::router()
        .route("/api/openapi.json", get(description))
        .route("/metrics", get(metrics::metrics))
        .route("/api/status", get(figures::status))
        .route("/api/doctor", get(figures::doctor))
        .route("/api/places", get(figures::places))
        .route("/api/entities", get(entities))
        .route("/api/config-schema", get(async || as_json(&crate::config::schema())))
        .route("/api/world", get(live::world))
        .route("/api/live", get(live::live))
        .route("/api/terrain", get(terrain::tile))
        .route("/api/path", post(paths::path))
        .route("/api/reach", post(paths::reach))
        .route("/api/straight", post(straight::straight))
        .route("/api/blocks", post(blocks::blocks))
        .route("/api/volume", post(blocks::volume))
        .route("/api/stroke", post(strokes::stroke))
        .route("/api/undo", post(strokes::undo))
        .route("/api/load", post(land::load))
        .route("/api/forget", post(land::forget))
        .route("/api/shapes", post(shapes::define))
        .route("/api/command", post(command))
        // The guard has checked the token by now, as for every POST.
        .route("/api/token", post(async |_: PostBody| as_json(&json!({"ok": true}))))
        .fallback(async |uri: Uri| {
            let cause =
                format!("there is no route {:.80}; /api/openapi.json lists them", uri.path());
            Refusal(StatusCode::NOT_FOUND, cause)
        })
        .method_not_allowed_fallback(async |method: Method| {
            Refusal(StatusCode::METHOD_NOT_ALLOWED, format!("this route does not take {method}"))
        })
        .layer(middleware::from_fn_with_state(shared.clone(), guard::guard))
        .with_state(shared.clone())
}

async fn entities(State(shared): State<Arc<HttpState>>) -> HttpResult {
    let mut seen: Vec<_> = shared
        .ask(|server| {
            server.simulation.level.entities.iter().map(live::EntitySummary::of).collect()
        })
        .await?;
    on_work_thread(move || {
        seen.sort_unstable_by_key(|entity| entity.id);
        as_json(&seen)
    })
    .await
}

async fn command(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let line: String = body
        .read(|root| Ok(root.expect_object("the body")?.require("line")?.read("line")?))
        .await?;
    let output = shared
        .ask_and_wait(move |server, answer| {
            server.command(&line, Box::new(|output| _ = answer.send(output)))
        })
        .await?;
    Ok(as_json(&json!({"ok": output.is_ok(), "output": output.unwrap_or_else(|error| error)})))
}
