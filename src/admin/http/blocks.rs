//! Changing blocks: a list of edits, or a whole box. Either applies within one tick, or not at all.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use serde_json::json;

use super::HttpState;
use super::exchange::{HttpResult, PostBody, Refusal, as_json};
use super::land::{read_box, with_land};
use crate::input::{InputError, JsonNode};
use crate::server::{Level, ServerHandle};
use crate::world::{Block, Cell, Placement};

const MAX_EDITS: usize = 65_536;
pub(super) const MAX_VOLUME: usize = 1 << 18;
pub(super) const MAX_WARNINGS: usize = 20;

/// What a body asks for.
pub(super) struct Edits {
    pub(super) blocks: Vec<(Cell, Block)>,
    pub(super) warnings: BTreeSet<String>,
}

/// `POST /api/blocks`
pub(super) async fn blocks(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let server = shared.server.clone();
    apply(&shared, body.read(move |root| read_edits(root, &server)).await?).await
}

/// `POST /api/volume`
pub(super) async fn volume(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let server = shared.server.clone();
    apply(&shared, body.read(move |root| read_volume(root, &server)).await?).await
}

fn read_block(
    code: &JsonNode,
    server: &ServerHandle,
    warnings: &mut BTreeSet<String>,
) -> Result<Block, InputError> {
    let text =
        code.as_str().ok_or_else(|| code.error(format!("a block must be a code, not {code}")))?;
    let (block, warning) = server
        .typed_block(&format!("{text:.200}"))
        .map_err(|cause| code.error(cause).followed_by("/api/shapes defines blocks of your own"))?;
    if warnings.len() < MAX_WARNINGS {
        warnings.extend(warning);
    }
    Ok(block)
}

/// A door comes with its other parts, as with `/setblock`.
pub(super) fn read_edits(root: &JsonNode, server: &ServerHandle) -> Result<Edits, Refusal> {
    let items = root.items("the body")?;
    if items.len() > MAX_EDITS {
        return Err(Refusal::too_many("edits", items.len(), MAX_EDITS));
    }
    let (mut edits, mut known) = (Vec::with_capacity(items.len()), HashMap::new());
    let mut warnings = BTreeSet::new();
    for item in items {
        let cell = Cell::read(item.expect_object("an edit")?.require("at")?, "at")?;
        let code = item.require("block")?;
        let block = match known.entry(code.as_str()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(read_block(code, server, &mut warnings)?),
        };
        // A door's other parts lie a few cells away, and adding that offset must not overflow.
        if [cell.x, cell.y, cell.z].iter().any(|at| at.unsigned_abs() > 1 << 30) {
            return Err(item.error(format!("{cell} is outside the world")).into());
        }
        edits.extend(Placement::default().assemble(cell, block));
        if edits.len() > MAX_VOLUME {
            return Err(Refusal::too_many(
                "cells, with the blocks' parts,",
                edits.len(),
                MAX_VOLUME,
            ));
        }
    }
    Ok(Edits { blocks: edits, warnings })
}

fn read_volume(root: &JsonNode, server: &ServerHandle) -> Result<Edits, Refusal> {
    let (min, max) = read_box(root)?;
    let sides = [max.x.abs_diff(min.x), max.y.abs_diff(min.y), max.z.abs_diff(min.z)];
    let volume: u128 = sides.map(|side| u128::from(side) + 1).iter().product();
    if volume > MAX_VOLUME as u128 {
        return Err(Refusal::too_many("cells", volume, MAX_VOLUME));
    }
    let mut warnings = BTreeSet::new();
    let palette =
        root.require("palette")?.items("palette")?.iter().map(|code| match code.is_null() {
            true => Ok(None),
            false => read_block(code, server, &mut warnings)
                .map(|block| Some(Placement::default().apply(&block))),
        });
    let palette = palette.collect::<Result<Vec<_>, _>>()?;

    let node = root.require("runs")?;
    let runs: Vec<(u32, usize)> =
        node.read::<Vec<[u32; 2]>>("runs")?.iter().map(|run| (run[0], run[1] as usize)).collect();
    let covered: u128 = runs.iter().map(|(count, _)| u128::from(*count)).sum();
    if covered != volume {
        return Err(node
            .error(format!("the runs cover {covered} cells, but the box has {volume}"))
            .into());
    } else if let Some((_, index)) = runs.iter().find(|(_, index)| *index >= palette.len()) {
        return Err(node.error(format!("the palette has no entry {index}")).into());
    }
    let blocks = runs
        .iter()
        .flat_map(|&(count, index)| std::iter::repeat_n(&palette[index], count as usize));
    let blocks =
        min.through(max).zip(blocks).filter_map(|(cell, block)| Some((cell, block.clone()?)));
    Ok(Edits { blocks: blocks.collect(), warnings })
}

/// One cell of each chunk that holds any of these.
pub(super) fn chunks_of(cells: impl Iterator<Item = Cell>) -> BTreeSet<Cell> {
    cells.map(|cell| Cell::new(cell.x & !15, 0, cell.z & !15)).collect()
}

/// A refusal unless every cell can take its block.
pub(super) fn check_cells(level: &Level, edits: &[(Cell, Block)]) -> Result<(), Refusal> {
    let cells = || edits.iter().map(|(cell, _)| *cell);
    level.check_room(cells()).map_err(|cause| Refusal(StatusCode::PAYLOAD_TOO_LARGE, cause))?;
    cells().find_map(|cell| level.missing(cell)).map_or(Ok(()), |cause| Err(Refusal::bad(cause)))
}

async fn apply(shared: &HttpState, Edits { blocks: edits, warnings }: Edits) -> HttpResult {
    let chunks = chunks_of(edits.iter().map(|(cell, _)| *cell));
    let change = move |level: &mut Level| {
        check_cells(level, &edits)?;
        Ok(level.set_blocks(edits))
    };
    let changed = with_land(shared, |level| level.load_cells(chunks), change).await?;
    let mut answer = json!({"changed": changed});
    if !warnings.is_empty() {
        answer["warnings"] = json!(warnings);
    }
    Ok(as_json(&answer))
}
