//! `POST /api/path` and `POST /api/reach`.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde::Serialize;
use serde_json::json;
use tokio::sync::oneshot;

use super::HttpState;
use super::blocks::MAX_WARNINGS;
use super::exchange::{HttpResult, PostBody, Refusal, as_json, on_work_thread};
use crate::input::{InputError, JsonNode, Value};
use crate::mods::Content;
use crate::nav::Body;
use crate::pathfinding::{Answer, Ending, Goal, PathfinderTask, Request};
use crate::query::{AnswerLine, Query, is_provisional};
use crate::server::{MAX_POINTS, PathBatch};

const MAX_BATCH: usize = 10_000;
/// The most unanswered requests in all batches together.
pub(super) const MAX_OPEN: usize = 100_000;
const DEFAULT_SEARCH_DEPTH: u32 = 1_000_000;
const DEFAULT_REACH: u32 = 20_000;
const MAX_REACH: u32 = 1_000_000;

/// A request, and what its answer has to say about keys that had no effect.
pub(super) struct Asked {
    pub(super) query: Query,
    pub(super) warnings: Vec<String>,
}

/// An answer with its request's warnings.
#[derive(Serialize)]
pub(super) struct WithWarnings<'a, T> {
    #[serde(flatten)]
    pub(super) answer: T,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub(super) warnings: &'a [String],
}

#[derive(Serialize)]
#[serde(untagged)]
enum PathReply<'a> {
    Searched {
        #[serde(flatten)]
        answer: Box<AnswerLine<'a>>,
        /// A cheaper path may lead through land that could not be loaded.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        provisional: bool,
        /// Why that land was not loaded.
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    Unanswered(serde_json::Value),
}

pub(super) async fn path(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let (content, default_body) = (shared.server.content(), shared.server.default_body);
    let (queries, is_batch) =
        body.read(move |root| read_batch(root, &content, default_body)).await?;
    let requests = queries.iter().map(|asked| asked.query.request.clone()).collect();
    search(&shared, requests, move |tasks, mut refusals| {
        let lines = queries.iter().enumerate().map(|(index, Asked { query, warnings })| {
            let answer = match answer(tasks.get(index)) {
                Ok(answer) => PathReply::Searched {
                    answer: Box::new(AnswerLine::of(query, answer)),
                    provisional: is_provisional(answer),
                    reason: refusals.remove(&index),
                },
                Err(fields) => PathReply::Unanswered(fields),
            };
            WithWarnings { answer, warnings }
        });
        let lines: Vec<_> = lines.collect();
        if is_batch { as_json(&lines) } else { as_json(&lines[0]) }
    })
    .await
}

pub(super) async fn reach(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let (content, default_body) = (shared.server.content(), shared.server.default_body);
    let (request, warnings) =
        body.read(move |root| read_reach(root, &content, default_body)).await?;
    search(&shared, vec![request], move |tasks, refusals| match answer(tasks.first()) {
        Ok(answer) => {
            let mut fields =
                json!({"outcome": answer.outcome.to_string(), "stances": answer.reach()});
            if let Some(cause) = refusals.get(&0) {
                fields["reason"] = json!(cause);
            }
            as_json(&WithWarnings { answer: fields, warnings: &warnings })
        }
        Err(fields) => as_json(&WithWarnings { answer: fields, warnings: &warnings }),
    })
    .await
}

fn with_budget(body: Body, nodes: u32) -> Query {
    let mut template = Query::new(body);
    template.request.search_depth = Some(nodes);
    template
}

fn read_one(template: &Query, node: &JsonNode, content: &Content) -> Result<Asked, InputError> {
    let mut warnings = Vec::new();
    let query = template.read(node, content, &mut |_, warning| {
        if warnings.len() < MAX_WARNINGS {
            warnings.push(warning.to_string());
        }
    })?;
    Ok(Asked { query, warnings })
}

/// The requests, and whether they came as a list.
pub(super) fn read_batch(
    root: &JsonNode,
    content: &Content,
    body: Body,
) -> Result<(Vec<Asked>, bool), Refusal> {
    let (nodes, is_batch) = match &root.value {
        Value::Array(items) => (&items[..], true),
        _ => (std::slice::from_ref(root), false),
    };
    if nodes.len() > MAX_BATCH {
        return Err(Refusal::too_many("requests", nodes.len(), MAX_BATCH));
    }
    let template = with_budget(body, DEFAULT_SEARCH_DEPTH);
    let queries = nodes.iter().enumerate().map(|(index, node)| {
        read_one(&template, node, content).map_err(|error| match is_batch {
            true => error.followed_by(format!("that is request {index}, counted from 0")),
            false => error,
        })
    });
    Ok((queries.collect::<Result<_, _>>()?, is_batch))
}

/// A reach request has the keys of a path request but for `to`. So it is read as a path to its own
/// start, and the goal is then replaced.
fn read_reach(
    root: &JsonNode,
    content: &Content,
    body: Body,
) -> Result<(Request, Vec<String>), Refusal> {
    let from = root.expect_object("the body")?.require("from")?;
    let mut node = root.clone();
    if let Value::Object(members) = &mut node.value {
        members.insert("to".into(), from.clone());
    }
    let Asked { query, warnings } = read_one(&with_budget(body, DEFAULT_REACH), &node, content)?;
    let request = query.request;
    match request.search_depth {
        Some(nodes) if nodes > MAX_REACH => {
            Err(Refusal::too_many("stances", nodes, MAX_REACH as usize))
        }
        _ => Ok((Request { goal: Goal::Everywhere, ..request }, warnings)),
    }
}

/// If the client leaves, this future is dropped, and that cancels what is left.
async fn search(
    shared: &HttpState,
    requests: Vec<Request>,
    write: impl FnOnce(&[PathfinderTask], HashMap<usize, String>) -> Response + Send + 'static,
) -> HttpResult {
    let _places = shared.open_paths.try_acquire_many(requests.len() as u32).map_err(|_| {
        Refusal::busy(format!("more path requests would be open than the limit of {MAX_OPEN}"))
    })?;
    let (sender, ended) = oneshot::channel();
    let asker = Arc::new(());
    let reply = Box::new(|tasks, refusals| _ = sender.send((tasks, refusals)));
    shared.server.find_paths(PathBatch { requests, reply, asker: Arc::downgrade(&asker) });
    let (tasks, refusals) = ended.await?;
    on_work_thread(move || write(&tasks, refusals)).await
}

/// The answer, or else the fields that say why there is none.
fn answer(task: Option<&PathfinderTask>) -> Result<&Answer, serde_json::Value> {
    let (outcome, reason) = match task.and_then(PathfinderTask::ending) {
        Some(Ending::Searched(answer)) => return Ok(answer),
        Some(Ending::Dropped(reason)) => ("dropped", reason.to_string()),
        Some(Ending::Cancelled) => ("dropped", "it was cancelled".into()),
        Some(Ending::Failed) => ("failed", "the search panicked".into()),
        None => ("dropped", format!("the batch's answers hold {MAX_POINTS} waypoints already")),
    };
    Err(json!({"outcome": outcome, "cost": null, "waypoints": [], "expanded": 0, "reason": reason}))
}
