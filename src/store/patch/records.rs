//! A patch as a compressed run of records. Whatever the reader would turn down, the writer notices.

use std::io::{self, Read, Write};

use fastnbt::Value;
use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Blocks;
use crate::nbt::{self, Compound, RESERVED_KEYS, fits_nbt_string};

/// A patch of version 1 begins with its length, which is never 0.
pub const SIGNATURE: [u8; 4] = [0; 4];

const BLOCKS: u8 = 1;
const BLOCK_ENTITY: u8 = 2;
const NO_ENTITIES: u8 = 3;
const ENTITY: u8 = 4;
/// A record's kind, its number of cells and the length of its NBT.
const HEAD_BYTES: u64 = 9;

pub(super) enum Record {
    Blocks(Blocks),
    /// These cells have this block entity, or none.
    BlockEntity {
        cells: Vec<i32>,
        tags: Option<Compound>,
    },
    /// The source's entities are gone. The chunk has those that follow.
    NoEntities,
    Entity(Compound),
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// The most that a patch may unpack to.
    pub bytes: u64,
}

impl Limits {
    /// Every cell of the tallest chunk, each on its own, takes 12 MiB.
    pub const FILE: Self = Self { bytes: 256 << 20 };

    pub fn check(self, unpacked: u64) -> Result<(), String> {
        if unpacked > self.bytes { Err(format!("it unpacks to more than {} MiB", self.bytes >> 20)) } else { Ok(()) }
    }
}

pub struct Writer {
    packed: FrameEncoder<Vec<u8>>,
    limits: Limits,
    unpacked: u64,
    index: nbt::Index,
    fault: Option<String>,
}

impl Writer {
    pub fn new(limits: Limits) -> Self {
        Self {
            packed: FrameEncoder::new(SIGNATURE.into()),
            limits,
            unpacked: 0,
            index: nbt::Index::default(),
            fault: None,
        }
    }

    pub fn refuse(&mut self, fault: impl std::fmt::Display) {
        self.fault.get_or_insert_with(|| fault.to_string());
    }

    pub(super) fn write(&mut self, record: &Record) {
        let (kind, cells, nbt) = match record {
            Record::Blocks(blocks) => (BLOCKS, &[][..], self.nbt(Some(blocks))),
            Record::BlockEntity { cells, tags } => (BLOCK_ENTITY, &cells[..], self.nbt(tags.as_ref())),
            Record::NoEntities => (NO_ENTITIES, &[][..], Vec::new()),
            Record::Entity(tags) => (ENTITY, &[][..], self.nbt(Some(tags))),
        };
        let mut head = vec![kind];
        head.extend([cells.len() as i32, nbt.len() as i32].iter().chain(cells).flat_map(|number| number.to_le_bytes()));
        self.unpacked += (head.len() + nbt.len()) as u64;
        self.limits.check(self.unpacked).unwrap_or_else(|fault| self.refuse(fault));
        [head, nbt].iter().try_for_each(|bytes| self.packed.write_all(bytes)).expect("it writes to memory");
    }

    fn nbt(&mut self, tags: Option<&impl Serialize>) -> Vec<u8> {
        let Some(tags) = tags else { return Vec::new() };
        let bytes = fastnbt::to_bytes(tags).map_err(|fault| self.refuse(fault)).unwrap_or_default();
        self.index.parse(&bytes).map(drop).unwrap_or_else(|fault| self.refuse(fault));
        bytes
    }

    /// The patch, and why no file could give it back, if that is so.
    pub fn finish(self) -> (Vec<u8>, Option<String>) {
        (self.packed.finish().expect("it writes to memory"), self.fault)
    }
}

/// Gives `each` the records one at a time. `limits` is `None` for a patch that this process made.
pub(super) fn read(
    patch: &[u8],
    limits: Option<Limits>,
    each: &mut impl FnMut(Record) -> Result<(), String>,
) -> Result<(), String> {
    let mut stream = FrameDecoder::new(&patch[SIGNATURE.len()..]);
    let (mut index, mut unpacked) = (limits.map(|_| nbt::Index::default()), 0);
    let mut take = |count: u64| -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        (&mut stream).take(count).read_to_end(&mut bytes).map_err(|error: io::Error| error.to_string())?;
        if bytes.is_empty() || bytes.len() as u64 == count { Ok(bytes) } else { Err("it is cut short".into()) }
    };
    while let [kind, counts @ ..] = &take(HEAD_BYTES)?[..] {
        let [cells, length] = [0, 1].map(|place| u64::from(u32::from_le_bytes(counts.as_chunks().0[place])));
        unpacked += HEAD_BYTES + 4 * cells + length;
        limits.map_or(Ok(()), |limits| limits.check(unpacked))?;
        let body = take(4 * cells + length)?;
        let (cells, nbt) = body.split_at_checked(4 * cells as usize).ok_or("it is cut short")?;
        let cells = cells.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect();
        each(match *kind {
            BLOCKS => Record::Blocks(parse(nbt, index.as_mut())?),
            BLOCK_ENTITY => {
                Record::BlockEntity { cells, tags: (length > 0).then(|| parse(nbt, index.as_mut())).transpose()? }
            }
            NO_ENTITIES => Record::NoEntities,
            ENTITY => Record::Entity(parse(nbt, index.as_mut())?),
            _ => return Err(format!("it has a record of the unknown kind {kind}")),
        })?;
    }
    Ok(())
}

/// fastnbt recurses without a limit, so what comes from a file is first checked with `index`.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], index: Option<&mut nbt::Index>) -> Result<T, String> {
    index.map(|index| index.parse(bytes)).transpose().map_err(|error| error.to_string())?;
    fastnbt::from_bytes(bytes).map_err(|error| error.to_string())
}

/// The tags without what NBT cannot hold, which a damaged save can bring. One such field would spoil the whole patch.
pub fn storable(mut tags: Compound) -> Compound {
    fn mend(fields: &mut Compound) {
        fields.retain(|key, value| !key.starts_with(RESERVED_KEYS) && fits_nbt_string(key) && fits(value));
    }
    fn fits(value: &mut Value) -> bool {
        match value {
            Value::String(text) => return fits_nbt_string(text),
            Value::Compound(fields) => mend(fields),
            Value::List(items) => {
                items.retain_mut(fits);
                *value = crate::snbt::list(std::mem::take(items));
            }
            _ => {}
        }
        true
    }
    mend(&mut tags);
    tags
}
