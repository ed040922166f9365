//! What the routes share: reading a body, asking the tick, and answering in JSON.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Bytes, HttpBody};
use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tokio::sync::oneshot;

use super::HttpState;
use super::incidents::Incident;
use crate::input::{self, InputError, JsonNode};
use crate::server::Server;

const MAX_BODY_MB: usize = 8;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) type HttpResult = Result<Response, Refusal>;

/// An error response: a status, and a cause that is sent as `{"error": …}`.
pub(super) struct Refusal(pub(super) StatusCode, pub(super) String);

impl Refusal {
    pub(super) fn bad(cause: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, cause.to_string())
    }

    pub(super) fn too_many(what: &str, count: impl std::fmt::Display, limit: usize) -> Self {
        Self(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("{count} {what} are more than the limit of {limit}"),
        )
    }

    pub(super) fn busy(cause: impl ToString) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, cause.to_string())
    }
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Self {
        Self::bad(error)
    }
}

impl From<QueryRejection> for Refusal {
    fn from(error: QueryRejection) -> Self {
        Self::bad(error.body_text())
    }
}

impl From<oneshot::error::RecvError> for Refusal {
    fn from(_: oneshot::error::RecvError) -> Self {
        Self::busy("the server is too busy, or is stopping")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry =
            (self.0 == StatusCode::SERVICE_UNAVAILABLE).then_some([(header::RETRY_AFTER, "1")]);
        (self.0, retry, as_json(&serde_json::json!({"error": self.1}))).into_response()
    }
}

pub(super) fn as_json(value: &impl Serialize) -> Response {
    axum::Json(value).into_response()
}

/// A request's body, whatever type it claims to have.
pub(super) struct PostBody(Bytes);

impl FromRequest<Arc<HttpState>> for PostBody {
    type Rejection = Refusal;

    async fn from_request(request: Request, shared: &Arc<HttpState>) -> Result<Self, Refusal> {
        let (body, limit) = (request.into_body(), MAX_BODY_MB << 20);
        let too_large = |or_else| {
            let cause = format!("the body is larger than the limit of {MAX_BODY_MB} MB{or_else}");
            Refusal(StatusCode::PAYLOAD_TOO_LARGE, cause)
        };
        if body.size_hint().lower() > limit as u64 {
            return Err(too_large(""));
        }
        match tokio::time::timeout(BODY_TIMEOUT, axum::body::to_bytes(body, limit)).await {
            Ok(bytes) => bytes.map(Self).map_err(|_| too_large(", or it broke off")),
            Err(_) => {
                let cause = format!(
                    "An HTTP client stalled: its body did not arrive within {BODY_TIMEOUT:?}"
                );
                shared.incidents.note(Incident::Stalled, &cause);
                Err(Refusal(StatusCode::REQUEST_TIMEOUT, cause))
            }
        }
    }
}

impl PostBody {
    /// Parses the body as JSON and runs `read` on it, on an `http-work` thread.
    pub(super) async fn read<T: Send + 'static>(
        self,
        read: impl FnOnce(&JsonNode) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        on_work_thread(move || read(&input::parse(&input::decode(&self.0), "body")?)).await?
    }
}

/// Runs work that is long enough to hold up other clients.
pub(super) async fn on_work_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Refusal> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
}

impl HttpState {
    /// Runs `work` at the start of a tick.
    pub(super) async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Server) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        self.ask_and_wait(|server, answer| _ = answer.send(work(server))).await
    }

    /// Like [`ask`](Self::ask), for work that answers in a later tick. It is skipped if the client
    /// has gone before it begins.
    pub(super) async fn ask_and_wait<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Server, oneshot::Sender<T>) + Send + 'static,
    ) -> Result<T, Refusal> {
        let (answer, answered) = oneshot::channel();
        self.server.try_on_tick(move |server| {
            if !answer.is_closed() {
                work(server, answer);
            }
        });
        Ok(answered.await?)
    }
}
