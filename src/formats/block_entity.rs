//! A Vintage Story block entity: a tree of typed attributes. Schematics write it as Ascii85.

use crate::world::Placement;

const MAX_DEPTH: usize = 16;

// The types of attribute.
const END: u8 = 0;
const INT: u8 = 1;
const LONG: u8 = 2;
const DOUBLE: u8 = 3;
const FLOAT: u8 = 4;
const STRING: u8 = 5;
const TREE: u8 = 6;
const ITEM_STACK: u8 = 7;
const BYTES: u8 = 8;
const BOOL: u8 = 9;
const STRING_ARRAY: u8 = 10;
const INT_ARRAY: u8 = 11;
const TREE_ARRAY: u8 = 14;
const BOOL_ARRAY: u8 = 16;
/// The element type of each array type, from `STRING_ARRAY` to `BOOL_ARRAY`.
const ELEMENTS: [u8; 7] = [STRING, INT, FLOAT, DOUBLE, TREE, LONG, BOOL];

/// What the data says of its block's shape, or `None` if it is damaged.
pub(super) fn read(text: &str) -> Option<Placement> {
    read_tree(AttributeReader(&ascii85(text)?), &mut [None; 3])
}

/// A save's block entity, which begins with its class: its cell, and what [`read`] would give.
/// `None` if not even the cell can be read.
#[cfg(feature = "server")]
pub(super) fn read_saved(bytes: &[u8]) -> Option<(crate::world::Cell, Option<Placement>)> {
    let (mut reader, mut position) = (AttributeReader(bytes), [None; 3]);
    reader.string()?;
    let placement = read_tree(reader, &mut position);
    match position {
        [Some(x), Some(y), Some(z)] => Some(([x, y, z].into(), placement)),
        // A mod's block entity may begin with an item stack, which hides its position. No shape
        // depends on such an entity, so it is filed under a cell outside the world.
        _ => placement.map(|_| ([-1; 3].into(), None)),
    }
}

fn read_tree(mut reader: AttributeReader, position: &mut [Option<i32>; 3]) -> Option<Placement> {
    let mut placement = Placement::default();
    loop {
        let kind = reader.take::<1>()?[0];
        // An item stack has no stated length, so it cannot be skipped. The game writes the keys
        // that decide a shape before any item stack.
        if kind == END || kind == ITEM_STACK {
            return Some(placement);
        }
        match (reader.string()?, kind) {
            ([b'p', b'o', b's', axis @ b'x'..=b'z'], INT) => {
                position[usize::from(axis - b'x')] = Some(reader.integer()?);
            }
            (b"opened", BOOL) => placement.opened = reader.take()? != [0],
            (b"invertHandles", BOOL) => placement.inverted = reader.take()? != [0],
            (b"rotateYRad", FLOAT) => {
                let radians = f32::from_le_bytes(reader.take()?);
                placement.turns = (radians / std::f32::consts::FRAC_PI_2).round() as i32 % 4;
            }
            (b"attachedFace", INT) => placement.face = reader.integer()?,
            (b"rotDeg", INT) => placement.degrees = reader.integer()? % 360,
            (b"cuboids", INT_ARRAY) => {
                let cuboids = (0..reader.integer()?).map(|_| reader.take().map(u32::from_le_bytes));
                placement.cuboids = cuboids.collect::<Option<_>>()?;
            }
            (_, TREE | TREE_ARRAY) if reader.skip(kind, 0).is_none() => return Some(placement),
            (_, TREE | TREE_ARRAY) => {}
            _ => reader.skip(kind, 0)?,
        }
    }
}

fn ascii85(text: &str) -> Option<Vec<u8>> {
    let digits: Vec<u8> =
        text.replace('z', "!!!!!").bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let mut bytes = Vec::new();
    for group in digits.chunks(5) {
        let mut padded = group.iter().chain(&[b'u'; 4]).take(5);
        let value = padded.try_fold(0_u64, |value, digit| {
            (b'!'..=b'u').contains(digit).then(|| value * 85 + u64::from(digit - b'!'))
        })?;
        bytes.extend(&(value as u32).to_be_bytes()[..group.len() - 1]);
    }
    Some(bytes)
}

struct AttributeReader<'a>(&'a [u8]);

impl<'a> AttributeReader<'a> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn integer(&mut self) -> Option<i32> {
        self.take().map(i32::from_le_bytes)
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        let mut length = 0;
        for shift in (0..28).step_by(7) {
            let [byte] = self.take()?;
            length |= usize::from(byte & 127) << shift;
            if byte < 128 {
                return self.0.split_off(..length);
            }
        }
        None
    }

    fn skip(&mut self, kind: u8, depth: usize) -> Option<()> {
        let length = match kind {
            INT | FLOAT => 4,
            LONG | DOUBLE => 8,
            BOOL => 1,
            BYTES => u16::from_le_bytes(self.take()?).into(),
            STRING => return self.string().map(drop),
            TREE if depth < MAX_DEPTH => {
                while let [inner @ 1..=255] = self.take()? {
                    self.string()?;
                    self.skip(inner, depth + 1)?;
                }
                0
            }
            STRING_ARRAY..=BOOL_ARRAY => {
                let element = ELEMENTS[usize::from(kind - STRING_ARRAY)];
                return (0..self.integer()?).try_for_each(|_| self.skip(element, depth));
            }
            _ => return None,
        };
        self.0.split_off(..length).map(drop)
    }
}
