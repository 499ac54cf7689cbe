//! Legacy Console Edition. A save is one packed file that holds a Java-like world's files. It is unpacked into memory, and
//! its chunks are turned into those of Java 1.12 as they are read.

mod chunk;
mod container;

pub use chunk::{convert, stored_len};
pub use container::{is_save_name, is_split, open, wrapping};

use lzxd::{Lzxd, WindowSize};

use super::Fault;
use super::legacy::{self, ForgeIds, Number};
use super::names::Entry;

/// Added to the metadata of a block that is under water.
const WATERLOGGED: u16 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Platform {
    Windows,
    #[strum(to_string = "PS Vita")]
    Vita,
    #[strum(to_string = "Wii U")]
    WiiU,
    #[strum(to_string = "Xbox 360")]
    Xbox360,
    #[strum(to_string = "PS3")]
    Ps3,
}

impl Platform {
    fn is_big_endian(self) -> bool {
        !matches!(self, Self::Windows | Self::Vita)
    }

    /// The number at an offset, in the platform's order of bytes.
    pub fn word(self, bytes: &[u8], at: usize) -> Option<usize> {
        let word = *bytes.get(at..)?.first_chunk()?;
        Some(if self.is_big_endian() { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) } as usize)
    }
}

/// Today's name and state for a number, and whether the block is under water.
pub fn block(Number { id, meta }: Number) -> (Entry, bool) {
    let dry = Number { id, meta: meta & !WATERLOGGED };
    (legacy::console_block(id, dry.meta).unwrap_or_else(|| legacy::block(dry, ForgeIds::none())), dry.meta != meta)
}

/// A number as the file has it.
pub fn stored(Number { id, meta }: Number) -> String {
    format!("{id}:{}{}", meta & !WATERLOGGED, if meta & WATERLOGGED == 0 { "" } else { " waterlogged" })
}

/// The Xbox's compression. Each frame starts with its packed size, or with `FF` and both its sizes.
fn unpack_lzx(mut packed: &[u8], limit: usize) -> Result<Vec<u8>, Fault> {
    let (mut decoder, mut out) = (Lzxd::new(WindowSize::KB128), Vec::new());
    let size = |high: u8, low: u8| usize::from(u16::from_be_bytes([high, low]));
    loop {
        let (unpacked_len, packed_len, rest) = match *packed {
            [0xff, a, b, c, d, ref rest @ ..] => (size(a, b), size(c, d), rest),
            [a, b, ref rest @ ..] => (1 << 15, size(a, b), rest),
            _ => return Ok(out),
        };
        if packed_len == 0 || unpacked_len == 0 {
            return Ok(out);
        }
        if out.len() + unpacked_len > limit {
            return Err(Fault::TooLarge(limit));
        }
        let (frame, rest) = rest.split_at_checked(packed_len).ok_or(Fault::BadCompression)?;
        out.extend(decoder.decompress_next(frame, unpacked_len).map_err(|_| Fault::BadCompression)?);
        packed = rest;
    }
}
