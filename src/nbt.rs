//! Borrowed NBT. One pass checks a document and notes where each tag lies; nothing is copied or decoded until asked.
//!
//! Serde's readers decode every tag they pass, reject text that is not UTF-8 and recurse without limit.

use std::borrow::Cow;

use fastnbt::{ByteArray, IntArray, LongArray, Value};
use glam::{DVec3, IVec3};

/// An owned compound tag.
pub type Compound = std::collections::HashMap<String, Value>;

/// The game's own limit.
pub const MAX_DEPTH: usize = 512;
/// A structure file spends six values on a block.
pub const MAX_VALUES: usize = 16 << 20;

const END: u8 = 0;
const BYTE: u8 = 1;
const SHORT: u8 = 2;
const INT: u8 = 3;
const LONG: u8 = 4;
const FLOAT: u8 = 5;
const DOUBLE: u8 = 6;
const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;

/// Where one tag lies. Its name ends where its payload starts.
#[derive(Clone, Copy)]
struct Node {
    start: u32,
    end: u32,
    /// How many nodes it takes, with those of its descendants.
    span: u32,
    name_len: u16,
    kind: u8,
}

/// The places of a document's tags, in document order. Keep one to parse many documents without allocating.
#[derive(Default)]
pub struct Index(Vec<Node>);

impl Index {
    /// Checks `bytes` and returns the root compound.
    pub fn parse<'a>(&'a mut self, bytes: &'a [u8]) -> Result<Tag<'a>, Error> {
        self.0.clear();
        // One huge chunk must not cost its memory for ever.
        self.0.shrink_to(1 << 16);
        if bytes.first() != Some(&COMPOUND) {
            return Err(Error::NotNbt);
        }
        let mut scanner = Scanner { bytes, nodes: &mut self.0 };
        let name_len = scanner.u16_at(1).ok_or(Error::Truncated)?;
        scanner.tag(COMPOUND, name_len, 3 + usize::from(name_len), 0)?;
        Ok(Tag { bytes, nodes: &self.0 })
    }
}

struct Scanner<'a> {
    bytes: &'a [u8],
    nodes: &'a mut Vec<Node>,
}

/// Why bytes cannot be read as NBT. It is kept to a byte, since a larger one would slow every return of a scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("it is not valid NBT")]
    NotNbt,
    #[error("its NBT is cut short")]
    Truncated,
    #[error("its NBT is nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("its NBT has more than the limit of {MAX_VALUES} values")]
    TooMany,
}

impl Scanner<'_> {
    fn u16_at(&self, at: usize) -> Option<u16> {
        Some(u16::from_be_bytes(*self.bytes.get(at..)?.first_chunk()?))
    }

    /// A negative length counts as zero, as it does in the game's lists.
    fn length_at(&self, at: usize) -> Result<usize, Error> {
        let bytes = self.bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or(Error::Truncated)?;
        Ok(i32::from_be_bytes(*bytes).max(0) as usize)
    }

    /// Notes the tag whose payload begins at `start`, and returns where it ends.
    #[expect(clippy::inline_always, reason = "the recursion otherwise makes a call of every number and string")]
    #[inline(always)]
    fn tag(&mut self, kind: u8, name_len: u16, start: usize, depth: usize) -> Result<usize, Error> {
        let size = match kind {
            BYTE => 1,
            SHORT => 2,
            INT | FLOAT => 4,
            LONG | DOUBLE => 8,
            STRING => 2 + usize::from(self.u16_at(start).ok_or(Error::Truncated)?),
            BYTE_ARRAY => 4 + self.length_at(start)?,
            INT_ARRAY => 4 + 4 * self.length_at(start)?,
            LONG_ARRAY => 4 + 8 * self.length_at(start)?,
            LIST | COMPOUND => return self.container(kind, name_len, start, depth),
            _ => return Err(Error::NotNbt),
        };
        let end = start + size;
        if end > self.bytes.len() {
            return Err(Error::Truncated);
        }
        self.push(Node { start: start as u32, end: end as u32, span: 1, name_len, kind })?;
        Ok(end)
    }

    fn push(&mut self, node: Node) -> Result<(), Error> {
        if self.nodes.len() == MAX_VALUES {
            return Err(Error::TooMany);
        }
        self.nodes.push(node);
        Ok(())
    }

    #[inline(never)]
    fn container(&mut self, kind: u8, name_len: u16, start: usize, depth: usize) -> Result<usize, Error> {
        if depth == MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let own = self.nodes.len();
        self.push(Node { start: start as u32, end: 0, span: 0, name_len, kind })?;
        let mut at = start;
        if kind == LIST {
            let item = *self.bytes.get(at).ok_or(Error::Truncated)?;
            let count = self.length_at(at + 1)?;
            at += 5;
            for _ in 0..if item == END { 0 } else { count } {
                at = self.tag(item, 0, at, depth + 1)?;
            }
        } else {
            while let field @ 1.. = *self.bytes.get(at).ok_or(Error::Truncated)? {
                let name_len = self.u16_at(at + 1).ok_or(Error::Truncated)?;
                at = self.tag(field, name_len, at + 3 + usize::from(name_len), depth + 1)?;
            }
            at += 1;
        }
        self.nodes[own].end = at as u32;
        self.nodes[own].span = (self.nodes.len() - own) as u32;
        Ok(at)
    }
}

/// One tag of a parsed document. Asking it for the wrong type gives `None`, or nothing to iterate.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    bytes: &'a [u8],
    /// Its own node, then those of its descendants.
    nodes: &'a [Node],
}

impl<'a> Tag<'a> {
    fn kind(self) -> u8 {
        self.nodes[0].kind
    }

    /// The payload as stored: equal tags of one writer have equal bytes, which makes it a cheap key.
    pub fn raw(self) -> &'a [u8] {
        &self.bytes[self.nodes[0].start as usize..self.nodes[0].end as usize]
    }

    pub fn raw_name(self) -> &'a [u8] {
        let Node { start, name_len, .. } = self.nodes[0];
        &self.bytes[start as usize - usize::from(name_len)..start as usize]
    }

    pub fn name(self) -> Cow<'a, str> {
        decode_text(self.raw_name())
    }

    pub fn is_compound(self) -> bool {
        self.kind() == COMPOUND
    }

    pub fn is_list(self) -> bool {
        self.kind() == LIST
    }

    /// The fields of a compound, or the items of a list.
    pub fn children(self) -> impl Iterator<Item = Tag<'a>> + Clone + use<'a> {
        let mut rest = &self.nodes[1..];
        std::iter::from_fn(move || {
            let (nodes, after) = rest.split_at(rest.first()?.span as usize);
            rest = after;
            Some(Tag { bytes: self.bytes, nodes })
        })
    }

    /// Inlined, the comparison with a constant name needs no call.
    #[inline]
    pub fn get(self, name: &str) -> Option<Tag<'a>> {
        if !self.is_compound() {
            return None;
        }
        self.children()
            .find(|field| usize::from(field.nodes[0].name_len) == name.len() && field.raw_name() == name.as_bytes())
    }

    /// The first of these fields that exists: most were renamed at some time.
    pub fn any(self, names: &[&str]) -> Option<Tag<'a>> {
        names.iter().find_map(|name| self.get(name))
    }

    /// The children of the first of these fields that exists.
    pub fn each(self, names: &[&str]) -> impl Iterator<Item = Tag<'a>> + use<'a> {
        self.any(names).into_iter().flat_map(Tag::children)
    }

    /// An integer of any width.
    pub fn long(self) -> Option<i64> {
        let raw = self.raw();
        Some(match self.kind() {
            BYTE => i64::from(raw[0] as i8),
            SHORT => i64::from(i16::from_be_bytes(*raw.first_chunk()?)),
            INT => i64::from(i32::from_be_bytes(*raw.first_chunk()?)),
            LONG => i64::from_be_bytes(*raw.first_chunk()?),
            _ => return None,
        })
    }

    pub fn int(self) -> Option<i32> {
        self.long()?.try_into().ok()
    }

    /// The integer in a field.
    pub fn int_at(self, name: &str) -> Option<i32> {
        self.get(name)?.int()
    }

    /// A finite number of any type.
    pub fn float(self) -> Option<f64> {
        let number = match self.kind() {
            FLOAT => f64::from(f32::from_be_bytes(*self.raw().first_chunk()?)),
            DOUBLE => f64::from_be_bytes(*self.raw().first_chunk()?),
            _ => self.long()? as f64,
        };
        number.is_finite().then_some(number)
    }

    pub fn raw_text(self) -> Option<&'a [u8]> {
        (self.kind() == STRING).then(|| &self.raw()[2..])
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        self.raw_text().map(decode_text)
    }

    /// The string in a field.
    pub fn text_at(self, name: &str) -> Option<Cow<'a, str>> {
        self.get(name)?.text()
    }

    pub fn bytes(self) -> Option<&'a [u8]> {
        (self.kind() == BYTE_ARRAY).then(|| &self.raw()[4..])
    }

    /// The big-endian elements of an int array.
    pub fn ints(self) -> Option<&'a [[u8; 4]]> {
        (self.kind() == INT_ARRAY).then(|| self.raw()[4..].as_chunks().0)
    }

    /// The big-endian elements of a long array.
    pub fn longs(self) -> Option<&'a [[u8; 8]]> {
        (self.kind() == LONG_ARRAY).then(|| self.raw()[4..].as_chunks().0)
    }

    /// Three integers: an int array, a list, or the fields `x`, `y` and `z`.
    pub fn position(self) -> Option<IVec3> {
        let xyz = match self.kind() {
            INT_ARRAY => self.ints()?.first_chunk()?.map(i32::from_be_bytes),
            LIST => {
                let mut items = self.children();
                [items.next()?.int()?, items.next()?.int()?, items.next()?.int()?]
            }
            _ => [self.int_at("x")?, self.int_at("y")?, self.int_at("z")?],
        };
        Some(xyz.into())
    }

    /// A list of three numbers.
    pub fn point(self) -> Option<DVec3> {
        let mut items = self.children();
        Some(DVec3::new(items.next()?.float()?, items.next()?.float()?, items.next()?.float()?))
    }

    /// An owned copy.
    pub fn to_value(self) -> Value {
        let (long, raw) = (self.long().unwrap_or(0), self.raw());
        match self.kind() {
            BYTE => Value::Byte(long as i8),
            SHORT => Value::Short(long as i16),
            INT => Value::Int(long as i32),
            LONG => Value::Long(long),
            FLOAT => Value::Float(raw.first_chunk().copied().map_or(0.0, f32::from_be_bytes)),
            DOUBLE => Value::Double(raw.first_chunk().copied().map_or(0.0, f64::from_be_bytes)),
            STRING => Value::String(decode_text(&raw[2..]).into_owned()),
            BYTE_ARRAY => Value::ByteArray(ByteArray::new(bytemuck::cast_slice(&raw[4..]).to_vec())),
            INT_ARRAY => {
                Value::IntArray(IntArray::new(raw[4..].as_chunks().0.iter().copied().map(i32::from_be_bytes).collect()))
            }
            LONG_ARRAY => Value::LongArray(LongArray::new(
                raw[4..].as_chunks().0.iter().copied().map(i64::from_be_bytes).collect(),
            )),
            LIST => Value::List(self.children().map(Tag::to_value).collect()),
            _ => Value::Compound(self.children().map(|field| (field.name().into_owned(), field.to_value())).collect()),
        }
    }
}

/// fastnbt marks its arrays with keys that begin so, and would misread a compound that has one.
pub const RESERVED_KEYS: &str = "__fastnbt_";

/// NBT counts a string's bytes in 16 bits.
pub fn fits_nbt_string(text: &str) -> bool {
    u16::try_from(cesu8::to_java_cesu8(text).len()).is_ok()
}

/// Java's modified UTF-8. Bytes that are no text at all become U+FFFD.
fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    cesu8::from_java_cesu8(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes))
}
