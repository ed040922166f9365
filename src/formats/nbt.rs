//! Minecraft's NBT, read in place.
//!
//! Nothing is allocated, so no count in a file can claim memory, and nesting is limited. The
//! NBT crates promise neither. [`Tag::root`] checks every byte, so the rest cannot fail.

/// Minecraft's own limit.
const MAX_DEPTH: usize = 512;

const BYTES: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;
const INTS: u8 = 11;
const LONGS: u8 = 12;

#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    kind: u8,
    payload: &'a [u8],
}

#[derive(Debug, thiserror::Error)]
pub(super) enum NbtError {
    #[error("the NBT is cut off, or claims more than it holds")]
    CutOff,
    #[error("the NBT is nested deeper than the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("the NBT has a tag of the unknown type {0}")]
    UnknownType(u8),
    #[error("it is not NBT")]
    NoRoot,
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8], NbtError> {
    bytes.split_off(..count).ok_or(NbtError::CutOff)
}

fn unsigned(bytes: &mut &[u8], width: usize) -> Result<usize, NbtError> {
    Ok(take(bytes, width)?.iter().fold(0, |value, byte| value << 8 | usize::from(*byte)))
}

fn name<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], NbtError> {
    let length = unsigned(bytes, 2)?;
    take(bytes, length)
}

impl<'a> Tag<'a> {
    pub(super) fn root(mut bytes: &'a [u8]) -> Result<Self, NbtError> {
        if bytes.split_off_first() != Some(&COMPOUND) {
            return Err(NbtError::NoRoot);
        }
        name(&mut bytes)?;
        Self::split_off(COMPOUND, &mut bytes, 0)
    }

    fn split_off(kind: u8, bytes: &mut &'a [u8], depth: usize) -> Result<Self, NbtError> {
        let start = *bytes;
        let length = match kind {
            1..=6 => [1, 2, 4, 8, 4, 8][usize::from(kind) - 1],
            BYTES => unsigned(bytes, 4)?,
            INTS => unsigned(bytes, 4)?.saturating_mul(4),
            LONGS => unsigned(bytes, 4)?.saturating_mul(8),
            STRING => unsigned(bytes, 2)?,
            LIST | COMPOUND if depth == MAX_DEPTH => return Err(NbtError::TooDeep),
            LIST => {
                let element = take(bytes, 1)?[0];
                for _ in 0..unsigned(bytes, 4)? {
                    Self::split_off(element, bytes, depth + 1)?;
                }
                0
            }
            COMPOUND => {
                while let member @ 1.. = take(bytes, 1)?[0] {
                    name(bytes)?;
                    Self::split_off(member, bytes, depth + 1)?;
                }
                0
            }
            _ => return Err(NbtError::UnknownType(kind)),
        };
        take(bytes, length)?;
        Ok(Self { kind, payload: &start[..start.len() - bytes.len()] })
    }

    /// The payload after a header, if the tag is of this kind.
    fn body(self, kind: u8, header: usize) -> Option<&'a [u8]> {
        self.payload.get(header..).filter(|_| self.kind == kind)
    }

    /// The members of a compound; nothing for any other tag.
    pub(super) fn members(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let mut bytes = self.body(COMPOUND, 0).unwrap_or_default();
        std::iter::from_fn(move || {
            let kind = *bytes.split_off_first()?;
            Some((name(&mut bytes).ok()?, Self::split_off(kind, &mut bytes, 0).ok()?))
        })
    }

    /// Several members of a compound, in one pass over it.
    pub(super) fn pick<const N: usize>(self, keys: [&str; N]) -> [Option<Self>; N] {
        let mut found = [None; N];
        for (name, tag) in self.members() {
            if let Some(index) = keys.iter().position(|key| key.as_bytes() == name) {
                found[index] = Some(tag);
            }
        }
        found
    }

    pub(super) fn get(self, key: &str) -> Option<Self> {
        self.members().find(|(name, _)| *name == key.as_bytes()).map(|(_, tag)| tag)
    }

    pub(super) fn items(self) -> Option<impl Iterator<Item = Self>> {
        let mut bytes = self.body(LIST, 5)?;
        Some(std::iter::from_fn(move || Self::split_off(self.payload[0], &mut bytes, 0).ok()))
    }

    /// A byte, a short or an int.
    pub(super) fn integer(self) -> Option<i32> {
        match (self.kind, self.payload) {
            (1, &[byte]) => Some(byte.cast_signed().into()),
            (2, &[high, low]) => Some(i16::from_be_bytes([high, low]).into()),
            (3, bytes) => bytes.try_into().ok().map(i32::from_be_bytes),
            _ => None,
        }
    }

    pub(super) fn text(self) -> Option<&'a str> {
        str::from_utf8(self.body(STRING, 2)?).ok()
    }

    pub(super) fn bytes(self) -> Option<&'a [u8]> {
        self.body(BYTES, 4)
    }

    pub(super) fn ints(self) -> Option<&'a [[u8; 4]]> {
        Some(self.body(INTS, 4)?.as_chunks().0)
    }

    pub(super) fn longs(self) -> Option<&'a [[u8; 8]]> {
        Some(self.body(LONGS, 4)?.as_chunks().0)
    }
}
