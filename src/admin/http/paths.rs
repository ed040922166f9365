//! `POST /api/path` and `POST /api/reach`.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde::Serialize;
use serde_json::json;
use tokio::sync::oneshot;

use super::Shared;
use super::exchange::{Answered, Posted, Refusal, as_json, aside};
use crate::json::{Node, Value};
use crate::mods::{AnswerLine, Content, Query};
use crate::pathfinding::{Answer, Ending, Goal, PathfinderTask, Request};
use crate::server::{MAX_POINTS, PathBatch};

const MAX_BATCH: usize = 10_000;
/// In all batches together.
pub(super) const MAX_OPEN: usize = 100_000;
const DEFAULT_SEARCH_DEPTH: u32 = 1_000_000;
const DEFAULT_REACH: u32 = 20_000;
const MAX_REACH: u32 = 1_000_000;

#[derive(Serialize)]
#[serde(untagged)]
enum Line<'a> {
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

pub(super) async fn path(State(shared): State<Arc<Shared>>, body: Posted) -> Answered {
    let content = shared.server.content();
    let (queries, is_batch) = body.read(move |root| read_batch(root, &content)).await?;
    let requests = queries.iter().map(|query| query.request.clone()).collect();
    search(&shared, requests, move |tasks, mut refusals| {
        let lines =
            queries.iter().enumerate().map(|(index, query)| match answer(tasks.get(index)) {
                Ok(answer) => Line::Searched {
                    answer: Box::new(AnswerLine::of(query, answer)),
                    provisional: answer.path.is_some() && !answer.unloaded().is_empty(),
                    reason: refusals.remove(&index),
                },
                Err(fields) => Line::Unanswered(fields),
            });
        let lines: Vec<_> = lines.collect();
        if is_batch { as_json(&lines) } else { as_json(&lines[0]) }
    })
    .await
}

pub(super) async fn reach(State(shared): State<Arc<Shared>>, body: Posted) -> Answered {
    let content = shared.server.content();
    let request = body.read(move |root| read_reach(root, &content)).await?;
    search(&shared, vec![request], |tasks, refusals| match answer(tasks.first()) {
        Ok(answer) => {
            let mut fields =
                json!({"outcome": answer.outcome.to_string(), "stances": answer.reach()});
            if let Some(cause) = refusals.get(&0) {
                fields["reason"] = json!(cause);
            }
            as_json(&fields)
        }
        Err(fields) => as_json(&fields),
    })
    .await
}

fn with_budget(nodes: u32) -> Query {
    let mut template = Query::default();
    template.request.search_depth = Some(nodes);
    template
}

fn read_batch(root: &Node, content: &Content) -> Result<(Vec<Query>, bool), Refusal> {
    let (nodes, is_batch) = match &root.value {
        Value::Array(items) => (&items[..], true),
        _ => (std::slice::from_ref(root), false),
    };
    if nodes.len() > MAX_BATCH {
        return Err(Refusal::too_many("requests", nodes.len(), MAX_BATCH));
    }
    let template = with_budget(DEFAULT_SEARCH_DEPTH);
    let queries = nodes.iter().enumerate().map(|(index, node)| {
        template.read(node, content, &mut |_, _| {}).map_err(|error| match is_batch {
            true => error.followed_by(format!("that is request {index}, counted from 0")),
            false => error,
        })
    });
    Ok((queries.collect::<Result<_, _>>()?, is_batch))
}

/// It is read as a request for a path to its own start.
fn read_reach(root: &Node, content: &Content) -> Result<Request, Refusal> {
    let (from, mut node) = (root.expect_object("the body")?.require("from")?, root.clone());
    if let Value::Object(members) = &mut node.value {
        members.insert("to".into(), from.clone());
    }
    let request = with_budget(DEFAULT_REACH).read(&node, content, &mut |_, _| {})?.request;
    match request.search_depth {
        Some(nodes) if nodes > MAX_REACH => {
            Err(Refusal::too_many("stances", nodes, MAX_REACH as usize))
        }
        _ => Ok(Request { goal: Goal::Everywhere, ..request }),
    }
}

/// If the client leaves, this future is dropped, and that cancels what is left.
async fn search(
    shared: &Shared,
    requests: Vec<Request>,
    write: impl FnOnce(&[PathfinderTask], HashMap<usize, String>) -> Response + Send + 'static,
) -> Answered {
    let _places = shared.open_paths.try_acquire_many(requests.len() as u32).map_err(|_| {
        Refusal::busy(format!("more path requests would be open than the limit of {MAX_OPEN}"))
    })?;
    let ((sender, ended), asker) = (oneshot::channel(), Arc::new(()));
    let reply = Box::new(|tasks, refusals| _ = sender.send((tasks, refusals)));
    shared.server.find_paths(PathBatch { requests, reply, asker: Arc::downgrade(&asker) });
    let (tasks, refusals) = ended.await?;
    aside(move || write(&tasks, refusals)).await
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
