//! The map's edits. Unlike `/api/blocks`, they leave no half of a door, and they can be undone.

use std::collections::VecDeque;
use std::sync::Arc;

use axum::extract::State;
use indexmap::IndexMap;
use serde_json::json;

use super::HttpState;
use super::blocks::{Edits, MAX_VOLUME, check_cells, chunks_of, read_edits};
use super::exchange::{HttpResult, PostBody, Refusal, as_json};
use super::land::with_land;
use crate::server::Level;
use crate::world::{Block, BlockSource, Cell};

const STROKES_KEPT: usize = 100;

struct Change {
    cell: Cell,
    old: Block,
    new: Block,
}

/// The latest strokes by their numbers, the oldest first.
#[derive(Default)]
pub(super) struct Strokes {
    kept: VecDeque<(u64, Arc<[Change]>)>,
    last_number: u64,
}

impl Strokes {
    fn add(&mut self, changes: Vec<Change>) -> u64 {
        self.last_number += 1;
        self.kept.push_back((self.last_number, changes.into()));
        while self.kept.len() > STROKES_KEPT || self.kept.len() > 1 && self.cells() > MAX_VOLUME {
            self.kept.pop_front();
        }
        self.last_number
    }

    fn cells(&self) -> usize {
        self.kept.iter().map(|(_, changes)| changes.len()).sum()
    }

    fn get(&self, number: u64) -> Option<Arc<[Change]>> {
        self.kept.iter().find(|(kept, _)| *kept == number).map(|(_, changes)| changes.clone())
    }
}

/// `POST /api/stroke`
pub(super) async fn stroke(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let server = shared.server.clone();
    let Edits { blocks, warnings } = body.read(move |root| read_edits(root, &server)).await?;
    let chunks = chunks_of(blocks.iter().map(|(cell, _)| *cell));
    let apply = move |level: &mut Level| {
        check_cells(level, &blocks)?;
        let changes = changes_of(level, blocks);
        level.set_blocks(changes.iter().map(|change| (change.cell, change.new.clone())));
        Ok(changes)
    };
    let changes = with_land(&shared, |level| level.load_cells(chunks), apply).await?;
    let changed = changes.len();
    let number = shared.strokes.lock().add(changes);
    Ok(as_json(&json!({"changed": changed, "stroke": number, "warnings": warnings})))
}

/// What the edits change, with air for the other parts of the blocks that they replace.
fn changes_of(level: &Level, edits: Vec<(Cell, Block)>) -> Vec<Change> {
    let mut wanted = IndexMap::new();
    for (cell, block) in edits {
        if level.world.block(cell) != Some(&block) {
            for part in level.world.blocks().whole_block(cell) {
                wanted.entry(part).or_insert_with(|| Block::air().clone());
            }
        }
        wanted.insert(cell, block);
    }
    // A door that a creature is holding open comes back closed.
    let closed = level.entities.with_doors_closed(&level.world);
    let changes = wanted.into_iter().map(|(cell, new)| {
        let old = match level.world.block(cell) {
            Some(old) if old.passage().is_none() => old.clone(),
            Some(_) => closed.section(cell.section_origin()).get(cell).clone(),
            None => Block::air().clone(),
        };
        Change { cell, old, new }
    });
    changes.filter(|change| change.old != change.new).collect()
}

/// `POST /api/undo`. A cell that has been changed again since the stroke stays as it is.
pub(super) async fn undo(State(shared): State<Arc<HttpState>>, body: PostBody) -> HttpResult {
    let number: u64 = body
        .read(|root| Ok(root.expect_object("the body")?.require("stroke")?.read("stroke")?))
        .await?;
    let changes = shared.strokes.lock().get(number);
    let changes = changes.ok_or_else(|| {
        Refusal::bad(format!("stroke {number} is not among the latest, which alone can be undone"))
    })?;
    let chunks = chunks_of(changes.iter().map(|change| change.cell));
    let restore = move |level: &mut Level| {
        let intact = changes.iter().filter(|it| level.world.block(it.cell) == Some(&it.new));
        let blocks: Vec<_> = intact.map(|change| (change.cell, change.old.clone())).collect();
        Ok(level.set_blocks(blocks))
    };
    let changed = with_land(&shared, |level| level.load_cells(chunks), restore).await?;
    Ok(as_json(&json!({"changed": changed})))
}
