//! Turns a user's text file into a string, whatever editor saved it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::InputError;

const MAX_FILE_MB: u64 = 128;

/// Reads a text file, with `\n` for every line end.
pub(crate) fn read_text(path: &Path) -> Result<String, InputError> {
    read_bytes(path, MAX_FILE_MB).map(|bytes| decode(&bytes))
}

pub(crate) fn read_bytes(path: &Path, limit_mb: u64) -> Result<Vec<u8>, InputError> {
    let limit = limit_mb << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| InputError::new(path.display(), format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > limit {
        let cause = format!("is larger than the limit of {limit_mb} MB");
        return Err(InputError::new(path.display(), cause));
    }
    Ok(bytes)
}

/// Decodes text in any [`Encoding`], with `\n` for every line end.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let text = Encoding::of(bytes).decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// UTF-8 or UTF-16, with or without a byte order mark; anything else is Latin-1.
#[derive(Clone, Copy)]
pub(super) struct Encoding {
    mark: &'static [u8],
    units: Units,
}

#[derive(Clone, Copy)]
enum Units {
    Utf8,
    Utf16Little,
    Utf16Big,
    Latin1,
}

impl Encoding {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let (mark, units): (&[u8], _) = match bytes {
            [0xFF, 0xFE, ..] => (&[0xFF, 0xFE], Units::Utf16Little),
            [0xFE, 0xFF, ..] => (&[0xFE, 0xFF], Units::Utf16Big),
            [1..=0x7F, 0, ..] => (&[], Units::Utf16Little),
            [0, 1..=0x7F, ..] => (&[], Units::Utf16Big),
            [0xEF, 0xBB, 0xBF, ..] => (&[0xEF, 0xBB, 0xBF], Units::Utf8),
            _ if str::from_utf8(bytes).is_ok() => (&[], Units::Utf8),
            _ => (&[], Units::Latin1),
        };
        Self { mark, units }
    }

    /// Takes the bytes that it was made from.
    pub(super) fn decode(self, bytes: &[u8]) -> String {
        let bytes = &bytes[self.mark.len()..];
        match self.units {
            Units::Utf8 => String::from_utf8_lossy(bytes).into_owned(),
            Units::Utf16Little => utf16(bytes, u16::from_le_bytes),
            Units::Utf16Big => utf16(bytes, u16::from_be_bytes),
            Units::Latin1 => bytes.iter().copied().map(char::from).collect(),
        }
    }

    pub(super) fn encode(self, text: &str) -> Vec<u8> {
        let mut bytes = self.mark.to_vec();
        match self.units {
            Units::Utf8 => bytes.extend(text.as_bytes()),
            Units::Utf16Little => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            Units::Utf16Big => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            Units::Latin1 => bytes.extend(text.chars().map(|character| character as u8)),
        }
        bytes
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}
