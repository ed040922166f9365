//! A Vintage Story block entity: a tree of typed attributes. Schematics write it as Ascii85.

use crate::world::Placement;

const MAX_DEPTH: usize = 16;

/// What the data says of its block's shape, or `None` if it is damaged.
pub(super) fn read(text: &str) -> Option<Placement> {
    read_tree(Reader(&ascii85(text)?), &mut [None; 3])
}

/// A save's block entity, which begins with its class: its cell, and what [`read`] would give.
/// `None` if not even the cell can be read.
#[cfg(feature = "server")]
pub(super) fn read_saved(bytes: &[u8]) -> Option<(crate::world::Cell, Option<Placement>)> {
    let (mut reader, mut position) = (Reader(bytes), [None; 3]);
    reader.string()?;
    let placement = read_tree(reader, &mut position);
    match position {
        [Some(x), Some(y), Some(z)] => Some(([x, y, z].into(), placement)),
        // A mod's entity may put an item stack first. It belongs to no cell whose shape needs it.
        _ => placement.map(|_| ([-1; 3].into(), None)),
    }
}

fn read_tree(mut reader: Reader, position: &mut [Option<i32>; 3]) -> Option<Placement> {
    let mut placement = Placement::default();
    loop {
        let kind = reader.take::<1>()?[0];
        // An item stack has no stated length. What bears on the shape comes before any.
        if kind == 0 || kind == 7 {
            return Some(placement);
        }
        match (reader.string()?, kind) {
            ([b'p', b'o', b's', axis @ b'x'..=b'z'], 1) => {
                position[usize::from(axis - b'x')] = Some(reader.integer()?);
            }
            (b"opened", 9) => placement.opened = reader.take()? != [0],
            (b"invertHandles", 9) => placement.inverted = reader.take()? != [0],
            (b"rotateYRad", 4) => {
                placement.turns = (f32::from_le_bytes(reader.take()?) / std::f32::consts::FRAC_PI_2)
                    .round() as i32
                    % 4;
            }
            (b"attachedFace", 1) => placement.face = reader.integer()?,
            (b"rotDeg", 1) => placement.degrees = reader.integer()? % 360,
            (b"cuboids", 11) => {
                let cuboids = (0..reader.integer()?).map(|_| reader.take().map(u32::from_le_bytes));
                placement.cuboids = cuboids.collect::<Option<_>>()?;
            }
            (_, 6 | 14) if reader.skip(kind, 0).is_none() => return Some(placement),
            (_, 6 | 14) => {}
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

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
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
            1 | 4 => 4,
            2 | 3 => 8,
            9 => 1,
            8 => u16::from_le_bytes(self.take()?).into(),
            5 => return self.string().map(drop),
            6 if depth < MAX_DEPTH => {
                while let [inner @ 1..=255] = self.take()? {
                    self.string()?;
                    self.skip(inner, depth + 1)?;
                }
                0
            }
            10..=16 => {
                let element = [5, 1, 4, 3, 6, 2, 9][usize::from(kind - 10)];
                return (0..self.integer()?).try_for_each(|_| self.skip(element, depth));
            }
            _ => return None,
        };
        self.0.split_off(..length).map(drop)
    }
}
