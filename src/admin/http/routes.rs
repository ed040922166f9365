//! Every route, and the handlers that are too small for a file of their own.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{Method, StatusCode, Uri, header};
use axum::routing::{get, post};
use axum::{Router, middleware};
use serde_json::json;

use super::exchange::{Answered, Posted, Refusal, as_json, aside};
use super::{Shared, blocks, guard, live, metrics, paths, terrain};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/page/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/page/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/page/api.js", SCRIPT, include_str!("page/api.js")),
    ("/page/charts.js", SCRIPT, include_str!("page/charts.js")),
    ("/page/colours.js", SCRIPT, include_str!("page/colours.js")),
    ("/page/creatures.js", SCRIPT, include_str!("page/creatures.js")),
    ("/page/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/page/main.js", SCRIPT, include_str!("page/main.js")),
    ("/page/probe.js", SCRIPT, include_str!("page/probe.js")),
    ("/page/settings.js", SCRIPT, include_str!("page/settings.js")),
    ("/page/terrain.js", SCRIPT, include_str!("page/terrain.js")),
    ("/page/tools.js", SCRIPT, include_str!("page/tools.js")),
    ("/page/view.js", SCRIPT, include_str!("page/view.js")),
    ("/api/openapi.json", "application/json", include_str!("openapi.json")),
];

pub(super) fn router(shared: &Arc<Shared>) -> Router {
    let files = FILES.iter().fold(Router::new(), |router, &(path, kind, text)| {
        router.route(path, get(move || async move { ([(header::CONTENT_TYPE, kind)], text) }))
    });
    files
        .route("/metrics", get(metrics::metrics))
        .route("/api/status", get(status))
        .route("/api/entities", get(entities))
        .route("/api/config-schema", get(async || as_json(&crate::config::schema())))
        .route("/api/world", get(live::world))
        .route("/api/live", get(live::live))
        .route("/api/terrain", get(terrain::tile))
        .route("/api/path", post(paths::path))
        .route("/api/reach", post(paths::reach))
        .route("/api/blocks", post(blocks::blocks))
        .route("/api/volume", post(blocks::volume))
        .route("/api/load", post(blocks::load))
        .route("/api/command", post(command))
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

async fn status(State(shared): State<Arc<Shared>>) -> Answered {
    Ok(as_json(&shared.ask(|server| server.status()).await?))
}

async fn entities(State(shared): State<Arc<Shared>>) -> Answered {
    let mut seen: Vec<_> = shared
        .ask(|server| server.simulation.stage.entities.iter().map(live::Sighting::of).collect())
        .await?;
    aside(move || {
        seen.sort_unstable_by_key(|entity| entity.id);
        as_json(&seen)
    })
    .await
}

async fn command(State(shared): State<Arc<Shared>>, body: Posted) -> Answered {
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
