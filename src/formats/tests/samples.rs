//! Writes small files of each binary format. It shares no code with the readers.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use fastnbt::{ByteArray, LongArray, Value, nbt};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use prost::encoding::encode_varint;
use rusqlite::Connection;

/// The block at x, y and z.
pub type Scene<'a> = &'a dyn Fn(i32, i32, i32) -> String;

/// The distinct blocks of a box after `first`, and each cell's index, by y, then z, then x.
fn survey(
    corner: [i32; 3],
    size: [i32; 3],
    first: &[&str],
    scene: Scene,
) -> (Vec<String>, Vec<u64>) {
    let mut palette: Vec<String> = first.iter().map(|code| code.to_string()).collect();
    let cells = (0..size.iter().product()).map(|i: i32| {
        let [x, y, z] = [i % size[0], i / size[0] / size[2], i / size[0] % size[2]];
        let block = scene(corner[0] + x, corner[1] + y, corner[2] + z);
        palette.iter().position(|known| *known == block).unwrap_or_else(|| {
            palette.push(block);
            palette.len() - 1
        }) as u64
    });
    let cells = cells.collect();
    (palette, cells)
}

fn bits_for(count: usize) -> usize {
    (0..).find(|bits| 1 << bits >= count).unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn palette_entry(state: &str) -> Value {
    let (name, pairs) = state.trim_end_matches(']').split_once('[').unwrap_or((state, ""));
    let properties: HashMap<_, _> =
        pairs.split(',').filter_map(|pair| pair.split_once('=')).collect();
    nbt!({"Name": name, "Properties": properties})
}

/// A chunk in the layout of a data version, with sections for y from 0 to 31.
pub fn chunk_nbt([x, z]: [i32; 2], version: i32, status: &str, scene: Scene) -> Vec<u8> {
    let section = |y: i8| {
        let (palette, cells) = survey([x * 16, i32::from(y) * 16, z * 16], [16; 3], &[], scene);
        let bits = bits_for(palette.len()).max(4);
        let mut longs = Vec::new();
        for (i, index) in cells.iter().enumerate() {
            let per_long = 64 / bits;
            let start =
                if version < 2529 { i * bits } else { i / per_long * 64 + i % per_long * bits };
            longs.resize((start + bits).div_ceil(64), 0_i64);
            for bit in 0..bits {
                longs[(start + bit) / 64] |= ((index >> bit & 1) << ((start + bit) % 64)) as i64;
            }
        }
        let palette: Vec<_> = palette.iter().map(|state| palette_entry(state)).collect();
        let data = LongArray::new(longs);
        match (version, palette.len()) {
            (..2844, _) => nbt!({"Y": y, "Palette": palette, "BlockStates": data}),
            (_, 1) => nbt!({"Y": y, "block_states": {"palette": palette}}),
            _ => nbt!({"Y": y, "block_states": {"palette": palette, "data": data}}),
        }
    };
    let sections = vec![section(1), nbt!({"Y": (-5_i8)}), section(0)];
    let root = match version {
        ..2844 => nbt!({
            "DataVersion": version,
            "Level": {"xPos": x, "zPos": z, "Status": status, "Sections": sections}
        }),
        _ => nbt!({
            "DataVersion": version, "xPos": x, "yPos": (-4), "zPos": z, "Status": status,
            "sections": sections
        }),
    };
    fastnbt::to_bytes(&root).unwrap()
}

/// From each chunk's address, compression type and packed data. The last sector has no padding.
pub fn region(chunks: &[([i32; 2], u8, Vec<u8>)]) -> Vec<u8> {
    let mut file = vec![0; 8192];
    for ([x, z], compression, packed) in chunks {
        file.resize(file.len().next_multiple_of(4096), 0);
        let entry = ((file.len() / 4096) << 8 | (packed.len() + 5).div_ceil(4096)) as u32;
        file[4 * ((x & 31) + 32 * (z & 31)) as usize..][..4].copy_from_slice(&entry.to_be_bytes());
        file.extend((packed.len() as u32 + 1).to_be_bytes());
        file.push(*compression);
        file.extend(packed);
    }
    file
}

/// The region files of a square of chunks, `side` a side.
pub fn write_regions(folder: &Path, first: [i32; 2], side: i32, scene: Scene) {
    let mut regions = HashMap::<_, Vec<_>>::new();
    for at in (0..side * side).map(|i| [first[0] + i % side, first[1] + i / side]) {
        let packed = zlib(&chunk_nbt(at, 3465, "minecraft:full", scene));
        regions.entry(at.map(|value| value >> 5)).or_default().push((at, 2, packed));
    }
    std::fs::create_dir_all(folder).unwrap();
    for ([x, z], chunks) in regions {
        std::fs::write(folder.join(format!("r.{x}.{z}.mca")), region(&chunks)).unwrap();
    }
}

/// A structure file before its compression. Cells whose block is empty text are left out.
pub fn structure_nbt(size: [i32; 3], scene: Scene) -> Vec<u8> {
    let (palette, cells) = survey([0; 3], size, &["minecraft:air", ""], scene);
    let entries = cells.iter().zip(0..).filter(|(state, _)| **state != 1).map(|(state, i)| {
        let position = vec![i % size[0], i / size[0] / size[2], i / size[0] % size[2]];
        nbt!({"pos": position, "state": (*state as i32)})
    });
    let mut entries: Vec<_> = entries.collect();
    entries.reverse();
    let palette: Vec<_> = palette.iter().map(|state| palette_entry(state)).collect();
    let root = nbt!({"size": (size.to_vec()), "palettes": (vec![palette]), "blocks": entries});
    fastnbt::to_bytes(&root).unwrap()
}

/// A Litematica file before its compression, from the position and the size of each region.
pub fn litematic_nbt(regions: &[([i32; 3], [i32; 3])], scene: Scene) -> Vec<u8> {
    let compound = |[x, y, z]: [i32; 3]| nbt!({"x": x, "y": y, "z": z});
    let regions = regions.iter().map(|&(position, size)| {
        let corner =
            [0, 1, 2].map(|i| if size[i] < 0 { position[i] + size[i] + 1 } else { position[i] });
        let (palette, cells) = survey(corner, size.map(i32::abs), &["minecraft:air"], scene);
        let bits = bits_for(palette.len()).max(2);
        let mut longs = vec![0_i64; (cells.len() * bits).div_ceil(64)];
        for bit in 0..cells.len() * bits {
            longs[bit / 64] |= ((cells[bit / bits] >> (bit % bits) & 1) << (bit % 64)) as i64;
        }
        let palette: Vec<_> = palette.iter().map(|state| palette_entry(state)).collect();
        let region = nbt!({
            "Position": (compound(position)), "Size": (compound(size)),
            "BlockStatePalette": palette, "BlockStates": (LongArray::new(longs))
        });
        (format!("{position:?}"), region)
    });
    let regions: HashMap<_, _> = regions.collect();
    fastnbt::to_bytes(&nbt!({"Version": 6, "Regions": regions})).unwrap()
}

/// A Sponge schematic before its compression.
pub fn schematic_nbt(version: i32, size: [i32; 3], scene: Scene) -> Vec<u8> {
    let (palette, cells) = survey([0; 3], size, &[], scene);
    let mut data = Vec::new();
    cells.iter().for_each(|index| encode_varint(*index, &mut data));
    let data = ByteArray::new(data.into_iter().map(u8::cast_signed).collect());
    let palette: HashMap<String, i32> = palette.into_iter().zip(0..).collect();
    let [width, height, length] = size.map(|side| side as i16);
    let root = match version {
        3 => nbt!({"Schematic": {
            "Version": 3, "Width": width, "Height": height, "Length": length,
            "Blocks": {"Palette": palette, "Data": data}
        }}),
        _ => nbt!({
            "Version": version, "Width": width, "Height": height, "Length": length,
            "Palette": palette, "BlockData": data
        }),
    };
    fastnbt::to_bytes(&root).unwrap()
}

/// A protobuf field of bytes.
pub fn field(tag: u64, bytes: &[u8]) -> Vec<u8> {
    let mut head = Vec::new();
    encode_varint(tag << 3 | 2, &mut head);
    encode_varint(bytes.len() as u64, &mut head);
    [&head, bytes].concat()
}

pub fn number(tag: u64, value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    [tag << 3, value].into_iter().for_each(|value| encode_varint(value, &mut bytes));
    bytes
}

/// A Vintage Story save, 32 blocks high, that stays open as a running game's does.
pub struct SampleSave {
    pub connection: Connection,
    codes: Vec<String>,
}

impl SampleSave {
    pub fn create(path: &Path) -> Self {
        let connection = Connection::open(path).unwrap();
        let tables = "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
            CREATE TABLE gamedata (savegameid integer PRIMARY KEY, data BLOB);
            CREATE TABLE chunk (position integer PRIMARY KEY, data BLOB);";
        connection.execute_batch(tables).unwrap();
        Self { connection, codes: vec!["air".into()] }
    }

    fn layer(&mut self, at: [i32; 3], scene: Scene) -> Vec<u8> {
        let (palette, cells) = survey(at.map(|value| value * 32), [32; 3], &["air"], scene);
        let mut ids = Vec::new();
        for code in &palette {
            if !self.codes.contains(code) {
                self.codes.push(code.clone());
            }
            ids.extend(
                (self.codes.iter().position(|own| own == code).unwrap() as i32).to_le_bytes(),
            );
        }
        let mut planes = vec![0_u8; bits_for(palette.len()) * 4096];
        for (i, index) in cells.iter().enumerate() {
            for (bit, plane) in planes.chunks_mut(4096).enumerate() {
                plane[i >> 3] |= ((index >> bit & 1) as u8) << (i & 7);
            }
        }
        let pack = |bytes: &[u8]| zstd::bulk::compress(bytes, 1).unwrap();
        let (ids, sign) = if palette.len() > 18 { (pack(&ids), 1) } else { (ids, -1) };
        [&(sign * ids.len() as i32).to_le_bytes()[..], &ids, &pack(&planes)].concat()
    }

    /// A row of the table `chunk`, without block entities.
    pub fn row(&mut self, at: [i32; 3], blocks: Scene, fluids: Scene) -> Vec<u8> {
        [field(1, &self.layer(at, blocks)), number(15, 2), field(16, &self.layer(at, fluids))]
            .concat()
    }

    /// Writes a row, and the ids of all blocks so far.
    pub fn put(&self, [x, y, z]: [i32; 3], row: &[u8]) {
        let key = i64::from(y) << 54 | i64::from(z) << 27 | i64::from(x);
        let entry = |(code, id): (&String, u64)| {
            field(1, &[number(1, id), field(2, code.as_bytes())].concat())
        };
        let ids: Vec<u8> = self.codes.iter().zip(0..).flat_map(entry).collect();
        let ids = field(11, &[field(1, b"BlockIDs"), field(2, &ids)].concat());
        let settings = [number(1, 1_024_000), number(2, 32), number(3, 1_024_000), ids].concat();
        self.connection.execute("REPLACE INTO gamedata VALUES (1, ?1)", [settings]).unwrap();
        self.connection.execute("REPLACE INTO chunk VALUES (?1, ?2)", (key, row)).unwrap();
    }
}

/// The field of a row that holds a block entity, from each attribute's type, key and value.
pub fn block_entity(cell: [i32; 3], attributes: &[(u8, &str, &[u8])]) -> Vec<u8> {
    let [x, y, z] = cell.map(i32::to_le_bytes);
    let position: [(u8, &str, &[u8]); 3] = [(1, "posx", &x), (1, "posy", &y), (1, "posz", &z)];
    let mut bytes = b"\x07Generic".to_vec();
    for (kind, key, value) in position.iter().chain(attributes) {
        bytes.extend([&[*kind, key.len() as u8], key.as_bytes(), value].concat());
    }
    bytes.push(0);
    field(8, &bytes)
}
