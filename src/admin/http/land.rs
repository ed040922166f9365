//! Loading land ahead of its use, and forgetting it.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use serde_json::json;

use super::HttpState;
use super::exchange::{HttpResult, PostBody, Refusal, as_json};
use crate::input::{InputError, JsonNode, Value};
use crate::server::{ChunkTicket, Level};
use crate::world::{Area, Cell};

pub(super) const LOAD_TIMEOUT: Duration = Duration::from_secs(30);

/// `POST /api/load`
pub(super) async fn load(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let (min, max) = body.read(|root| Ok(read_columns(root)?)).await?;
    let count = move |level: &mut Level| {
        let (area, (first, last)) = (Area::between(min, max), level.world.bounds());
        match level.world.blocks().loaded_chunks_in(area).len() {
            0 if area.within(Area::between(first, last)).is_none() => Err(Refusal::bad(format!(
                "{min} to {max} is outside the world, which runs from {first} to {last}"
            ))),
            0 => Err(Refusal::bad(format!("the world has no readable chunk from {min} to {max}"))),
            chunks => Ok(chunks),
        }
    };
    let chunks = with_land(&shared, move |level| level.load_area(min, max), count).await?;
    Ok(as_json(&json!({"ok": true, "chunks": chunks})))
}

/// `POST /api/forget`
pub(super) async fn forget(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let (min, max) = body.read(|root| Ok(read_columns(root)?)).await?;
    let chunks = shared.ask(move |server| server.simulation.forget(Area::between(min, max)));
    Ok(as_json(&json!({"chunks": chunks.await?.map_err(Refusal::bad)?})))
}

/// As [`read_box`], but a corner may also be `[x, z]`.
fn read_columns(root: &JsonNode) -> Result<(Cell, Cell), InputError> {
    let corner = |key| {
        let node = root.expect_object("the body")?.require(key)?;
        match &node.value {
            Value::Array(items) if items.len() == 2 => {
                node.read(key).map(|[x, z]: [i32; 2]| Cell::new(x, 0, z))
            }
            _ => Cell::read(node, key),
        }
    };
    Ok(corner("from")?.span(corner("to")?))
}

/// The lowest and the highest corner.
pub(super) fn read_box(root: &JsonNode) -> Result<(Cell, Cell), InputError> {
    let from = Cell::read(root.expect_object("the body")?.require("from")?, "from")?;
    Ok(from.span(Cell::read(root.require("to")?, "to")?))
}

/// Runs `work` on the tick, once the land that `ask` holds is loaded.
pub(super) async fn with_land<T: Send + 'static>(
    shared: &HttpState,
    ask: impl FnOnce(&mut Level) -> Result<ChunkTicket, String> + Send + 'static,
    work: impl FnOnce(&mut Level) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let asked = shared.ask_and_wait(|server, answer| match ask(&mut server.simulation.level) {
        Err(cause) => _ = answer.send(Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, cause))),
        Ok(land) => server.when(
            LOAD_TIMEOUT,
            move |_| land.has_blocks().then_some(()),
            |server, loaded| {
                _ = answer.send(match loaded {
                    Some(()) => work(&mut server.simulation.level),
                    None => {
                        Err(Refusal::busy(format!("the land did not load within {LOAD_TIMEOUT:?}")))
                    }
                });
            },
        ),
    });
    asked.await?
}
