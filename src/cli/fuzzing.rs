//! The fuzz target `queries`.

use std::fs;
use std::path::Path;

use super::queries;
use crate::mods::Content;
use crate::query::{AnswerLine, LazyMap, Query};
use crate::world::Cell;

const MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n......\n.@@.@@\n...@..\n......\n";
const REQUESTS_ANSWERED: usize = 3;

/// Reads a file of requests, and answers the first few as `path` does. Half the inputs are read
/// as for `--check`.
pub(crate) fn answer(input: &[u8], scratch: &Path, content: &Content) {
    let (map, file) = (scratch.join("map"), scratch.join("queries"));
    fs::write(&map, MAP).and(fs::write(&file, input)).expect("the scratch folder is writable");
    let queries = match queries::read(
        &file,
        &Query::new(Default::default()),
        &Default::default(),
        content,
        Cell::new(5, 15, 3),
        Some(&mut Vec::new()).filter(|_| input.len() % 2 == 1),
    ) {
        Ok(queries) if queries.is_empty() => return,
        Ok(queries) => queries,
        Err(error) => return assert!(error.line().is_some(), "{error}"),
    };
    let mut world = LazyMap::open(&map, content).expect("the map is sound");
    world.expect(queries.iter().map(|query| &query.request));
    for query in queries.iter().take(REQUESTS_ANSWERED) {
        let answer = world.answer(&query.request).expect("the whole map is in memory");
        serde_json::to_string(&AnswerLine::of(query, &answer)).expect("an answer is JSON");
    }
}
