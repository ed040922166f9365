//! Turns a user's text file into a string, whatever editor saved it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::InputError;

const MAX_FILE_MB: u64 = 128;

/// Reads a text file, with `\n` for every line end.
pub(crate) fn read_text(path: &Path) -> Result<String, InputError> {
    let limit = MAX_FILE_MB << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| InputError::new(path.display(), format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > limit {
        let cause = format!("is larger than the limit of {MAX_FILE_MB} MB");
        return Err(InputError::new(path.display(), cause));
    }
    Ok(decode(&bytes))
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark; anything else is Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        },
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}
