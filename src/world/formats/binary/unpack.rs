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
    const PRIMES: [u32; 5] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d, 0x27d4_eb2f, 0x1656_67b1];
    let mix = |hash: u32, input: u32, [before, after]: [usize; 2], turn| {
        hash.wrapping_add(input.wrapping_mul(PRIMES[before]))
            .rotate_left(turn)
            .wrapping_mul(PRIMES[after])
    };
    let (stripes, rest) = bytes.as_chunks::<16>();
    let mut lanes = [PRIMES[0].wrapping_add(PRIMES[1]), PRIMES[1], 0, PRIMES[0].wrapping_neg()]
        .map(|start| start.wrapping_add(LZ4_SEED));
    for stripe in stripes {
        for (lane, word) in lanes.iter_mut().zip(stripe.as_chunks().0) {
            *lane = mix(*lane, u32::from_le_bytes(*word), [1, 0], 13);
        }
    }
    let turned = lanes.iter().zip([1, 7, 12, 18]).map(|(lane, turn)| lane.rotate_left(turn));
    let mut hash = match stripes {
        [] => LZ4_SEED.wrapping_add(PRIMES[4]),
        _ => turned.fold(0, u32::wrapping_add),
    };
    hash = hash.wrapping_add(bytes.len() as u32);
    let (words, tail) = rest.as_chunks();
    hash = words.iter().fold(hash, |hash, word| mix(hash, u32::from_le_bytes(*word), [2, 3], 17));
    hash = tail.iter().fold(hash, |hash, byte| mix(hash, (*byte).into(), [4, 0], 11));
    hash = (hash ^ hash >> 15).wrapping_mul(PRIMES[1]);
    hash = (hash ^ hash >> 13).wrapping_mul(PRIMES[2]);
    (hash ^ hash >> 16) & 0x0fff_ffff
}
