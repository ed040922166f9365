//! Changing blocks: a list of edits, or a whole box. Either applies within one tick, or not at all.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use serde_json::json;

use super::Shared;
use super::exchange::{Answered, Posted, Refusal, as_json};
use crate::json::{InputError, Node};
use crate::mods::Content;
use crate::server::{Hold, Stage};
use crate::world::{Block, Cell, Placement};

const MAX_EDITS: usize = 65_536;
const MAX_VOLUME: usize = 1 << 18;
const LOAD_PATIENCE: Duration = Duration::from_secs(30);

type Edits = Vec<(Cell, Block)>;

/// `POST /api/blocks`
pub(super) async fn blocks(State(shared): State<Arc<Shared>>, body: Posted) -> Answered {
    let content = shared.server.content();
    apply(&shared, body.read(move |root| read_edits(root, &content)).await?).await
}

/// `POST /api/volume`
pub(super) async fn volume(State(shared): State<Arc<Shared>>, body: Posted) -> Answered {
    let content = shared.server.content();
    apply(&shared, body.read(move |root| read_volume(root, &content)).await?).await
}

/// `POST /api/load`
pub(super) async fn load(State(shared): State<Arc<Shared>>, body: Posted) -> Answered {
    let (min, max) = body.read(|root| Ok(read_box(root)?)).await?;
    with_land(&shared, move |stage| stage.load_area(min, max), |_| Ok(())).await?;
    Ok(as_json(&json!({"ok": true})))
}

fn read_cell(object: &Node, key: &str) -> Result<Cell, InputError> {
    Cell::read(object.require(key)?, key)
}

fn read_box(root: &Node) -> Result<(Cell, Cell), InputError> {
    Ok(read_cell(root.expect_object("the body")?, "from")?.span(read_cell(root, "to")?))
}

fn read_block(code: &Node, content: &Content) -> Result<Block, InputError> {
    let text =
        code.as_str().ok_or_else(|| code.error(format!("a block must be a code, not {code}")))?;
    content.known_block(&format!("{text:.200}")).map_err(|cause| code.error(cause))
}

/// A door comes with its other parts, as with `/setblock`.
fn read_edits(root: &Node, content: &Content) -> Result<Edits, Refusal> {
    let items = root.items("the body")?;
    if items.len() > MAX_EDITS {
        return Err(Refusal::too_many("edits", items.len(), MAX_EDITS));
    }
    let (mut edits, mut known) = (Vec::with_capacity(items.len()), HashMap::new());
    for item in items {
        let cell = read_cell(item.expect_object("an edit")?, "at")?;
        let code = item.require("block")?;
        let block = match known.entry(code.as_str()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(read_block(code, content)?),
        };
        // Parts lie a few cells away, which would overflow at the very end of the numbers.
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
    Ok(edits)
}

fn read_volume(root: &Node, content: &Content) -> Result<Edits, Refusal> {
    let (min, max) = read_box(root)?;
    let sides = [max.x.abs_diff(min.x), max.y.abs_diff(min.y), max.z.abs_diff(min.z)];
    let volume: u128 = sides.map(|side| u128::from(side) + 1).iter().product();
    if volume > MAX_VOLUME as u128 {
        return Err(Refusal::too_many("cells", volume, MAX_VOLUME));
    }
    let palette =
        root.require("palette")?.items("palette")?.iter().map(|code| match code.is_null() {
            true => Ok(None),
            false => {
                read_block(code, content).map(|block| Some(Placement::default().apply(&block)))
            }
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
    Ok(min
        .through(max)
        .zip(blocks)
        .filter_map(|(cell, block)| Some((cell, block.clone()?)))
        .collect())
}

async fn apply(shared: &Shared, edits: Edits) -> Answered {
    let chunks: BTreeSet<_> =
        edits.iter().map(|(cell, _)| Cell::new(cell.x & !15, 0, cell.z & !15)).collect();
    let change =
        move |stage: &mut Stage| match edits.iter().find_map(|(cell, _)| stage.missing(*cell)) {
            Some(cause) => Err(cause),
            None => Ok(stage.set_blocks(edits)),
        };
    let changed = with_land(shared, |stage| stage.load_cells(chunks), change).await?;
    Ok(as_json(&json!({"changed": changed})))
}

/// Runs `work` on the tick, once the land that `ask` holds is loaded.
async fn with_land<T: Send + 'static>(
    shared: &Shared,
    ask: impl FnOnce(&mut Stage) -> Result<Hold, String> + Send + 'static,
    work: impl FnOnce(&mut Stage) -> Result<T, String> + Send + 'static,
) -> Result<T, Refusal> {
    let asked = shared.ask_and_wait(|server, answer| match ask(&mut server.simulation.stage) {
        Err(cause) => _ = answer.send(Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, cause))),
        Ok(land) => server.when(
            LOAD_PATIENCE,
            move |_| land.has_blocks().then_some(()),
            |server, loaded| {
                _ = answer.send(match loaded {
                    Some(()) => work(&mut server.simulation.stage).map_err(Refusal::bad),
                    None => Err(Refusal::busy(format!(
                        "the land did not load within {LOAD_PATIENCE:?}"
                    ))),
                });
            },
        ),
    });
    asked.await?
}
