//! Unpacks chunks and NBT files into a reused buffer, up to a limit.

use std::cell::RefCell;
use std::io::Read;

use flate2::bufread::GzDecoder;
use libdeflater::{DecompressionError, Decompressor};

use super::Fault;

/// The largest chunk seen in the wild unpacks to 24 MB.
pub const MAX_CHUNK_BYTES: usize = 128 << 20;
/// For a structure, and for a region file inside a zip.
pub const MAX_FILE_BYTES: usize = 512 << 20;

/// The most that follows the data in any of these formats: gzip's checksum and length.
pub const CHECKSUM_BYTES: usize = 8;

/// The room that a buffer starts with and goes back to. Nearly every chunk fits.
const USUAL_BYTES: usize = 1 << 20;

const LZ4_MAGIC: &[u8] = b"LZ4Block";
const LZ4_STORED: u8 = 0x10;
const LZ4_MAX_RATIO: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zlib,
    None,
    Lz4,
    /// With no header and no checksum.
    Deflate,
    Snappy,
}

impl Compression {
    /// From the byte that precedes a chunk in a region file.
    pub fn numbered(number: u8) -> Result<Self, Fault> {
        match number {
            1 => Ok(Self::Gzip),
            2 => Ok(Self::Zlib),
            3 => Ok(Self::None),
            4 => Ok(Self::Lz4),
            _ => Err(Fault::UnknownCompression(number)),
        }
    }

    /// From the first bytes of an NBT file.
    pub fn of_file(bytes: &[u8]) -> Self {
        match bytes {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0x78, ..] => Self::Zlib,
            _ => Self::None,
        }
    }

    /// The unpacked bytes, which lie in `buffer` unless they were never packed.
    pub fn unpack<'a>(self, packed: &'a [u8], buffer: &'a mut Vec<u8>, limit: usize) -> Result<&'a [u8], Fault> {
        // The buffer keeps its length between calls, so that it is not zeroed for each chunk.
        if buffer.len() != USUAL_BYTES {
            *buffer = vec![0; USUAL_BYTES];
        }
        let len = match self {
            Self::None => return Ok(packed),
            Self::Gzip => gunzip(packed, buffer, limit)?,
            Self::Zlib => inflate(Decompressor::zlib_decompress, packed, buffer, limit)?,
            Self::Deflate => inflate(Decompressor::deflate_decompress, packed, buffer, limit)?,
            Self::Snappy => unpack_snappy(packed, buffer, limit)?,
            Self::Lz4 => unpack_lz4(packed, buffer, limit)?,
        };
        Ok(&buffer[..len])
    }
}

/// A gzip file may have several members, as parallel packers write them. Anything else after the last is ignored.
fn gunzip(mut packed: &[u8], buffer: &mut Vec<u8>, limit: usize) -> Result<usize, Fault> {
    let mut len = 0;
    loop {
        let mut member = GzDecoder::new(&mut packed);
        loop {
            if len > limit {
                return Err(Fault::TooLarge(limit));
            }
            if len == buffer.len() {
                buffer.resize(len + USUAL_BYTES, 0);
            }
            match member.read(&mut buffer[len..]).map_err(|_| Fault::BadCompression)? {
                0 => break,
                more => len += more,
            }
        }
        if !packed.starts_with(&[0x1f, 0x8b, 8]) {
            return Ok(len);
        }
    }
}

type Inflate = fn(&mut Decompressor, &[u8], &mut [u8]) -> Result<usize, DecompressionError>;

fn inflate(method: Inflate, packed: &[u8], buffer: &mut Vec<u8>, limit: usize) -> Result<usize, Fault> {
    thread_local!(static DECOMPRESSOR: RefCell<Decompressor> = RefCell::default());
    loop {
        match DECOMPRESSOR.with_borrow_mut(|decompressor| method(decompressor, packed, buffer)) {
            Ok(len) => return Ok(len),
            Err(DecompressionError::BadData) => return Err(Fault::BadCompression),
            Err(DecompressionError::InsufficientSpace) if buffer.len() >= limit => return Err(Fault::TooLarge(limit)),
            Err(DecompressionError::InsufficientSpace) => *buffer = vec![0; (buffer.len() * 4).min(limit)],
        }
    }
}

fn unpack_snappy(packed: &[u8], buffer: &mut Vec<u8>, limit: usize) -> Result<usize, Fault> {
    match snap::raw::decompress_len(packed).map_err(|_| Fault::BadCompression)? {
        len if len > limit => return Err(Fault::TooLarge(limit)),
        len => buffer.resize(buffer.len().max(len), 0),
    }
    snap::raw::Decoder::new().decompress(packed, buffer).map_err(|_| Fault::BadCompression)
}

/// lz4-java's block stream: each block has the magic, a method, two little-endian lengths and a checksum.
fn unpack_lz4(mut packed: &[u8], buffer: &mut Vec<u8>, limit: usize) -> Result<usize, Fault> {
    let mut len = 0;
    while packed.len() > CHECKSUM_BYTES {
        let (header, rest) =
            packed.strip_prefix(LZ4_MAGIC).and_then(<[u8]>::split_first_chunk::<13>).ok_or(Fault::BadCompression)?;
        let word = |index: usize| u32::from_le_bytes(header[1..].as_chunks().0[index]) as usize;
        let (block, rest) = rest.split_at_checked(word(0)).ok_or(Fault::BadCompression)?;
        let end = len + word(1);
        if end == len {
            break;
        }
        if end > limit {
            return Err(Fault::TooLarge(limit));
        }
        if end - len > LZ4_MAX_RATIO * block.len() {
            return Err(Fault::BadCompression);
        }
        buffer.resize(buffer.len().max(end), 0);
        let out = &mut buffer[len..end];
        if header[0] & 0xf0 == LZ4_STORED && block.len() == out.len() {
            out.copy_from_slice(block);
        } else if lz4_flex::block::decompress_into(block, out).ok() != Some(out.len()) {
            return Err(Fault::BadCompression);
        }
        (len, packed) = (end, rest);
    }
    Ok(len)
}
