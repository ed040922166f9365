//! Decompression that stops at a limit, whatever the data claims.

use std::io::{ErrorKind, Read};

use flate2::bufread::{GzDecoder, ZlibDecoder};

pub(super) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const LZ4_MAGIC: &[u8] = b"LZ4Block";
const LZ4_SEED: u32 = 0x9747_b28c;

pub(super) fn too_large(limit: usize) -> String {
    format!("it unpacks to more than the limit of {} MB", limit >> 20)
}

/// All that a reader gives, up to `limit` bytes.
pub(super) fn bounded(reader: impl Read, limit: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match reader.take(limit as u64 + 1).read_to_end(&mut bytes) {
        Ok(length) if length > limit => Err(too_large(limit)),
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
            Err("its compressed data is cut off".into())
        }
        Err(error) => Err(format!("its data is damaged ({error})")),
    }
}

pub(super) fn gzip(packed: impl std::io::BufRead, limit: usize) -> Result<Vec<u8>, String> {
    bounded(GzDecoder::new(packed), limit)
}

pub(super) fn zlib(packed: &[u8], limit: usize) -> Result<Vec<u8>, String> {
    bounded(ZlibDecoder::new(packed), limit)
}

/// The block stream of lz4-java, which is not the standard LZ4 frame.
pub(super) fn lz4_blocks(mut packed: &[u8], limit: usize) -> Result<Vec<u8>, String> {
    let damaged = || "its LZ4 data is damaged or cut off".to_owned();
    let mut bytes = Vec::new();
    while !packed.is_empty() {
        let header = packed.split_off(..21).and_then(|header| header.strip_prefix(LZ4_MAGIC));
        let (method, numbers) = header.and_then(<[u8]>::split_first).ok_or_else(damaged)?;
        let [stored, length, checksum] =
            [0, 1, 2].map(|i| u32::from_le_bytes(numbers.as_chunks().0[i]) as usize);
        if length == 0 {
            break;
        } else if length > limit - bytes.len() {
            return Err(too_large(limit));
        }
        let (block, start) = (packed.split_off(..stored).ok_or_else(damaged)?, bytes.len());
        match method >> 4 {
            1 => bytes.extend(block),
            2 => bytes.extend(lz4_flex::block::decompress(block, length).map_err(|_| damaged())?),
            _ => return Err(damaged()),
        }
        let is_as_written = checksum == 0 || checksum == lz4_checksum(&bytes[start..]) as usize;
        if bytes.len() - start != length || !is_as_written {
            return Err(damaged());
        }
    }
    Ok(bytes)
}

/// The low 28 bits of xxHash32.
pub(super) fn lz4_checksum(bytes: &[u8]) -> u32 {
    twox_hash::XxHash32::oneshot(LZ4_SEED, bytes) & 0x0fff_ffff
}
