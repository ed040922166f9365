//! `POST /api/straight`: whether a straight walk is clear, without a search.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;

use super::HttpState;
use super::exchange::{HttpResult, PostBody, Refusal, as_json, on_work_thread};
use super::land::LOAD_TIMEOUT;
use super::paths::{Asked, WithWarnings, read_batch};
use crate::nav::Iteration;
use crate::pathfinding::{Goal, Request};
use crate::query::{Query, columns_apart, groups_along};
use crate::world::Cell;

/// In blocks. The sum bounds how long a batch pins an iteration, which holds up edits.
const MAX_LENGTH: usize = 4096;
const MAX_TOTAL_LENGTH: usize = 1 << 18;

struct StraightWalk {
    request: Request,
    ends: [Cell; 2],
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Verdict {
    straight: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

pub(super) async fn straight(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let (content, default_body) = (shared.server.content(), shared.server.default_body);
    let (queries, is_batch) =
        body.read(move |root| read_batch(root, &content, default_body)).await?;
    let walks = walks_of(queries)?;
    let iteration = iteration_with(&shared, walks.iter().map(|walk| walk.ends).collect()).await?;
    on_work_thread(move || {
        let verdicts: Vec<_> = walks.iter().map(|walk| walk.verdict(&iteration)).collect();
        if is_batch { as_json(&verdicts) } else { as_json(&verdicts[0]) }
    })
    .await
}

fn walks_of(queries: Vec<Asked>) -> Result<Vec<StraightWalk>, Refusal> {
    let (mut walks, mut total) = (Vec::new(), 0);
    for Asked { query: Query { request, .. }, warnings } in queries {
        let (from, &Goal::Cell(to)) = (request.start.cell(), &request.goal) else {
            return Err(Refusal::bad("a straight walk needs from and to"));
        };
        let length = columns_apart(from, to) as usize;
        if length > MAX_LENGTH {
            return Err(Refusal::too_many("blocks in one walk", length, MAX_LENGTH));
        }
        total += length;
        walks.push(StraightWalk { request, ends: [from, to], warnings });
    }
    match total {
        ..=MAX_TOTAL_LENGTH => Ok(walks),
        _ => Err(Refusal::too_many("blocks in all walks", total, MAX_TOTAL_LENGTH)),
    }
}

/// Waits for an iteration that has the land along some lines, and every edit so far.
async fn iteration_with(
    shared: &HttpState,
    lines: Vec<[Cell; 2]>,
) -> Result<Arc<Iteration>, Refusal> {
    let asked = shared.ask_and_wait(move |server, answer| {
        let level = &mut server.simulation.level;
        let groups = lines.into_iter().flat_map(|[from, to]| groups_along(from, to));
        let land = match level.load_cells(groups.map(|group| group.corners().0)) {
            Ok(land) => land,
            Err(cause) => {
                _ = answer.send(Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, cause)));
                return;
            }
        };
        let edit = level.map.latest_edit();
        let late = || Refusal::busy(format!("the land did not load within {LOAD_TIMEOUT:?}"));
        server.when(
            LOAD_TIMEOUT,
            move |server| {
                let iteration = server.simulation.level.map.pin();
                (land.is_navigable() && iteration.holds(edit)).then_some(iteration)
            },
            move |_, iteration| _ = answer.send(iteration.ok_or_else(late)),
        );
    });
    asked.await?
}

impl StraightWalk {
    fn verdict(&self, iteration: &Iteration) -> WithWarnings<'_, Verdict> {
        let ([from, to], Request { body, layers, .. }) = (self.ends, &self.request);
        let outside = self.ends.into_iter().find(|end| !iteration.blocks.holds(*end));
        let answer = Verdict {
            straight: outside.is_none()
                && iteration.is_straight_walk(body, from, to, layers) == Ok(true),
            reason: outside.map(|end| format!("{end} is outside the loaded world")),
        };
        WithWarnings { answer, warnings: &self.warnings }
    }
}
