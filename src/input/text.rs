//! Turns a user's text file into a string. It is UTF-8, or UTF-16 if a byte order mark says so.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::InputError;

pub(crate) const MAX_FILE_MB: u64 = 128;

/// Reads a text file, with `\n` for every line end. Bytes that are not text draw a warning in the log.
pub(crate) fn read_text(path: &Path) -> Result<String, InputError> {
    let (text, warning) = decode_file(&read_bytes(path, MAX_FILE_MB)?, path.display());
    if let Some(warning) = warning {
        log::warn!("{warning}");
    }
    Ok(text)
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

/// Like [`decode_file`], for text that needs no warning.
pub(crate) fn decode(bytes: &[u8]) -> String {
    decode_file(bytes, "").0
}

/// The text, with `\n` for every line end and U+FFFD for bytes that cannot be decoded. If there
/// are such bytes, a warning names the first line that has any.
pub(crate) fn decode_file(bytes: &[u8], file: impl Display) -> (String, Option<InputError>) {
    let (text, encoding, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
    let text = match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.into_owned(),
    };
    let warning = has_bad_bytes.then(|| {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let cause = format!(
            "has bytes that are not {} text, which are read as U+FFFD; save the file as UTF-8",
            encoding.name()
        );
        InputError::new(file, cause).on_line(before.matches('\n').count() as u32 + 1)
    });
    (text, warning)
}
