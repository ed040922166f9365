//! `POST /api/shapes`: blocks of a client's own.

use std::sync::Arc;

use axum::extract::State;
use serde_json::json;

use super::HttpState;
use super::exchange::{HttpResult, PostBody, Refusal, as_json};
use crate::input::{InputError, JsonNode};
use crate::server::OwnBlocks;
use crate::world::{Block, Corners, OwnShape};

const KEYS: [&str; 6] = ["boxes", "openBoxes", "steppable", "climbable", "liquid", "cost"];
const MAX_CODE_BYTES: usize = 200;
const MAX_BOXES: usize = 64;
/// How far a box may reach beyond its cell, which runs from 0 to 1.
const REACH: std::ops::RangeInclusive<f64> = -2.0..=3.0;

pub(super) async fn define(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let own_blocks = shared.server.own_blocks.clone();
    let defined = body.read(move |root| {
        let members = root.expect_object("the body")?.members();
        let blocks = members.map(|(code, shape)| read_block(code, shape));
        own_blocks.define(blocks.collect::<Result<_, _>>()?).map_err(Refusal::bad)
    });
    Ok(as_json(&json!({"defined": defined.await?})))
}

fn read_block(code: &str, node: &JsonNode) -> Result<Block, InputError> {
    let code = OwnBlocks::normalised(code);
    let is_reserved = |letter: char| letter.is_control() || "{~".contains(letter);
    if !(1..=MAX_CODE_BYTES).contains(&code.len()) || code.contains(is_reserved) {
        return Err(node.error(format!(
            "a code must have 1 to {MAX_CODE_BYTES} bytes, without {{, ~ or control characters"
        )));
    } else if ["air", Block::air().code()].contains(&code.as_str()) {
        return Err(node.error(format!("{code} is built in, and clears a cell")));
    }
    let shape = read_shape(node).map_err(|error| error.followed_by(format!("that is {code}")))?;
    Ok(shape.block(&code))
}

fn read_shape(node: &JsonNode) -> Result<OwnShape, InputError> {
    for (name, value) in node.expect_object("a shape")?.members() {
        if !KEYS.iter().any(|key| key.eq_ignore_ascii_case(name)) {
            let keys = KEYS.join(", ");
            return Err(value.error(format!("{name:.40} is not a key of a shape; it has {keys}")));
        }
    }
    let (water, hazard) = match node.keyword("liquid")?.as_deref() {
        None | Some("none") => (false, false),
        Some("water") => (true, false),
        Some("hazard") => (false, true),
        Some(other) => {
            let cause = format!("liquid must be none, water or hazard, not {other:.40}");
            return Err(node.require("liquid")?.error(cause));
        }
    };
    let cost = node.field::<f64>("cost")?;
    if let Some(cost) = cost.filter(|cost| *cost < 0.0) {
        return Err(node.require("cost")?.error(format!("cost must be at least 0, not {cost}")));
    }
    let climbable = node.field("climbable")?.unwrap_or(false);
    let is_cube_by_default = !(water || hazard || climbable);
    let default_boxes = is_cube_by_default.then_some([0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
    Ok(OwnShape {
        boxes: read_boxes(node, "boxes")?.unwrap_or_else(|| Vec::from_iter(default_boxes)),
        open_boxes: read_boxes(node, "openBoxes")?,
        unsteppable: !node.field("steppable")?.unwrap_or(true),
        climbable,
        water,
        hazard,
        cost,
    })
}

fn read_boxes(shape: &JsonNode, key: &str) -> Result<Option<Vec<Corners>>, InputError> {
    let Some(node) = shape.given(key) else { return Ok(None) };
    let boxes: Vec<Corners> = node.read(key)?;
    if boxes.len() > MAX_BOXES {
        let count = boxes.len();
        return Err(node.error(format!("{key} takes at most {MAX_BOXES} boxes, not {count}")));
    } else if let Some(value) = boxes.as_flattened().iter().find(|value| !REACH.contains(value)) {
        return Err(node.error(format!(
            "{key} must lie from {} to {}, where the cell runs from 0 to 1, not at {value}",
            REACH.start(),
            REACH.end()
        )));
    }
    Ok(Some(boxes))
}
