//! One row of the `chunk` table: 32³ cells in two layers, and their block entities.

use prost::Message;
use rustc_hash::FxHashMap;

use crate::formats::block_entity;
use crate::world::{Cell, Placement};

const LAYOUT: i32 = 2;
const CELLS: usize = 32 * 32 * 32;
const PLANE_BYTES: usize = CELLS / 8;
const MAX_PLANES: usize = 16;

#[derive(Message)]
struct ChunkRow {
    #[prost(bytes = "vec", tag = "1")]
    blocks: Vec<u8>,
    #[prost(bytes = "vec", repeated, tag = "8")]
    block_entities: Vec<Vec<u8>>,
    #[prost(int32, tag = "15")]
    layout: i32,
    #[prost(bytes = "vec", tag = "16")]
    fluids: Vec<u8>,
}

pub(super) struct Cube {
    pub(super) blocks: Layer,
    pub(super) fluids: Layer,
    /// `None` for one that cannot be read, which matters only if its block's shape needs it.
    pub(super) placements: FxHashMap<Cell, Option<Placement>>,
}

/// The block ids of one layer. If `cells` is empty, every cell has id 0, which is air.
#[derive(Default)]
pub(super) struct Layer {
    ids: Vec<i32>,
    cells: Vec<u16>,
}

impl Cube {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, String> {
        let row = ChunkRow::decode(bytes).map_err(|error| format!("it is damaged ({error})"))?;
        if row.layout == 0 {
            return Err(
                "it has no layout version: it is damaged, or of an old, unsupported version".into(),
            );
        } else if row.layout != LAYOUT {
            return Err(format!(
                "its layout version {} is unsupported; only version {LAYOUT} is read",
                row.layout
            ));
        }
        let layer = |bytes, name| {
            Layer::read(bytes).map_err(|cause| format!("its {name} layer is damaged: {cause}"))
        };
        let placements = row.block_entities.iter().map(|bytes| block_entity::read_saved(bytes));
        Ok(Self {
            blocks: layer(&row.blocks, "block")?,
            fluids: layer(&row.fluids, "fluid")?,
            placements: placements
                .collect::<Option<_>>()
                .ok_or("one of its block entities is damaged")?,
        })
    }
}

/// Refuses a frame that claims more than `limit` bytes before anything is allocated for it.
fn unpack(frame: &[u8], limit: usize) -> Result<Vec<u8>, String> {
    match zstd::zstd_safe::get_frame_content_size(frame) {
        Ok(Some(size)) if size > limit as u64 => {
            Err(format!("it claims {size} bytes, more than the limit of {limit}"))
        }
        _ => zstd::bulk::decompress(frame, limit).map_err(|error| error.to_string()),
    }
}

impl Layer {
    fn read(mut bytes: &[u8]) -> Result<Self, String> {
        let length = match bytes.split_off(..4).and_then(|head| head.try_into().ok()) {
            Some(head) => i32::from_le_bytes(head),
            None if bytes.is_empty() => 0,
            None => return Err("it is cut off".into()),
        };
        let (size, held) = (length.unsigned_abs() as usize, bytes.len());
        let palette = bytes.split_off(..size).ok_or_else(|| {
            format!("its palette claims {size} bytes, of the {held} that are left")
        })?;
        let palette = if length > 0 { &unpack(palette, 4 << MAX_PLANES)? } else { palette };
        let (ids, []) = palette.as_chunks() else { return Err("its palette is cut off".into()) };
        if ids.len() <= 1 {
            return Ok(Self::default());
        }

        let planes = unpack(bytes, MAX_PLANES * PLANE_BYTES)?;
        let expected = ids.len().next_power_of_two().ilog2() as usize * PLANE_BYTES;
        if planes.len() < expected || !planes.len().is_multiple_of(PLANE_BYTES) {
            return Err(format!("it has {} bytes of cells, not {expected}", planes.len()));
        }
        let mut cells = vec![0_u16; CELLS];
        for (bit, plane) in planes.chunks(PLANE_BYTES).enumerate() {
            for (eight, byte) in cells.as_chunks_mut::<8>().0.iter_mut().zip(plane) {
                for (i, cell) in eight.iter_mut().enumerate() {
                    *cell |= u16::from(byte >> i & 1) << bit;
                }
            }
        }
        match cells.iter().max().filter(|index| usize::from(**index) >= ids.len()) {
            Some(index) => Err(format!("it uses entry {index} of a palette of {}", ids.len())),
            None => Ok(Self { ids: ids.iter().copied().map(i32::from_le_bytes).collect(), cells }),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The palette index of a cell, whose coordinates count modulo 32.
    pub(super) fn index(&self, Cell { x, y, z }: Cell) -> u16 {
        self.cells.get(((y & 31) << 10 | (z & 31) << 5 | x & 31) as usize).copied().unwrap_or(0)
    }

    pub(super) fn id(&self, index: u16) -> i32 {
        self.ids.get(usize::from(index)).copied().unwrap_or(0)
    }
}
