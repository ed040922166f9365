//! A chunk as bytes: one zstd frame around a line of JSON and the runs of its cells.

use std::io::{self, Read, Write};
use std::ptr;

use indexmap::IndexSet;
use prost::encoding::{decode_varint, encode_varint};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::world::{Block, BlockCatalog, Cell, Chunk, MAX_HEIGHT, Section};

const VOLUME: usize = 4096;
/// The limit for an unpacked chunk. One that is chiselled all over takes a few megabytes.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct ChunkHeader {
    bottom: i32,
    sections: u32,
    palette: Vec<String>,
}

pub(super) fn encode(chunk: &Chunk) -> io::Result<Vec<u8>> {
    let (mut palette, mut by_address) = (IndexSet::new(), FxHashMap::default());
    let mut runs = Vec::<(usize, usize)>::new();
    for section in &chunk.sections {
        for column in 0..256 {
            section.runs(column & 15, column >> 4, 0..16, |block, length| {
                let index = *by_address
                    .entry(ptr::from_ref(block.shape()))
                    .or_insert_with(|| palette.insert_full(block.recipe()).0);
                match runs.last_mut() {
                    Some((last, total)) if *last == index => *total += length,
                    _ => runs.push((index, length)),
                }
            });
        }
    }
    let (bottom, sections) = (chunk.bottom, chunk.sections.len() as u32);
    let header = ChunkHeader { bottom, sections, palette: palette.into_iter().collect() };
    let mut bytes = serde_json::to_vec(&header)?;
    bytes.push(b'\n');
    for (index, length) in runs {
        encode_varint(index as u64, &mut bytes);
        encode_varint(length as u64, &mut bytes);
    }
    if bytes.len() as u64 >= MAX_BYTES {
        return Err(io::Error::other(too_large()));
    }
    let mut encoder = zstd::Encoder::new(Vec::new(), zstd::DEFAULT_COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    encoder.set_pledged_src_size(Some(bytes.len() as u64))?;
    encoder.write_all(&bytes)?;
    encoder.finish()
}

fn too_large() -> String {
    format!("it is larger than the limit of {} MB", MAX_BYTES >> 20)
}

pub(super) fn decode(packed: &[u8], catalog: &dyn BlockCatalog) -> Result<Chunk, String> {
    let bytes = unpack(packed).map_err(|error| error.to_string())?;
    if bytes.len() as u64 >= MAX_BYTES {
        return Err(too_large());
    }
    let end = bytes.iter().position(|byte| *byte == b'\n').ok_or("it has no header")?;
    let ChunkHeader { bottom, sections, palette } =
        serde_json::from_slice(&bytes[..end]).map_err(|error| error.to_string())?;
    let top = i64::from(bottom) + i64::from(sections) * 16;
    if bottom % 16 != 0 || bottom < -MAX_HEIGHT || top > MAX_HEIGHT.into() {
        return Err(format!("it claims to run from y = {bottom} to {top}"));
    } else if palette.len() > sections as usize * VOLUME {
        return Err("it has more blocks than cells".into());
    }
    let palette: Vec<_> = palette.iter().map(|text| Block::from_recipe(text, catalog)).collect();

    let mut rest = &bytes[end + 1..];
    let (mut block, mut left) = (Block::air(), 0);
    let mut stack = Vec::new();
    for _ in 0..sections {
        let mut cells = Vec::with_capacity(VOLUME);
        while cells.len() < VOLUME {
            if left == 0 {
                let run = number(&mut rest).zip(number(&mut rest)).ok_or("its cells end early")?;
                block = palette.get(run.0).ok_or("a cell has no block")?;
                left = run.1;
            }
            let taken = left.min(VOLUME - cells.len());
            cells.resize(cells.len() + taken, block);
            left -= taken;
        }
        let at = |Cell { x, y, z }| cells[(z << 8 | x << 4 | y) as usize];
        stack.push(Section::from_fn(Cell::default(), at));
    }
    if left > 0 || !rest.is_empty() {
        return Err("it has too many cells".into());
    }
    Ok(Chunk { bottom, sections: stack })
}

/// It fails if the frame's own checksum is wrong.
pub(super) fn unpack(packed: &[u8]) -> io::Result<Vec<u8>> {
    let (mut decoder, mut bytes) = (zstd::Decoder::with_buffer(packed)?, Vec::new());
    decoder.window_log_max(MAX_BYTES.ilog2())?;
    decoder.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The next unsigned LEB128.
fn number(bytes: &mut &[u8]) -> Option<usize> {
    decode_varint(bytes).ok()?.try_into().ok()
}
