//! Writes the NBT that stands for another edition's chunk. Its large arrays are copied in as they are.

use super::Fault;
use crate::nbt::Compound;

/// In a chunk: what to call the form that it is stored in.
pub const FORMAT_TAG: &str = "halfblock:format";

const END: u8 = 0;
const INT: u8 = 3;
const BYTE_ARRAY: u8 = 7;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;

/// A compound that is being written.
pub struct Document<'a>(&'a mut Vec<u8>);

impl<'a> Document<'a> {
    /// Replaces `out` with a root that has these fields so far.
    pub fn new(out: &'a mut Vec<u8>, fields: &Compound) -> Result<Self, Fault> {
        out.clear();
        // One huge chunk must not cost its memory for ever.
        out.shrink_to(1 << 20);
        fastnbt::to_writer(&mut *out, fields)
            .map_err(|error| Fault::Io(format!("its NBT cannot be converted: {error}")))?;
        out.pop();
        Ok(Self(out))
    }

    fn begin(&mut self, kind: u8, name: &str) {
        self.0.push(kind);
        self.0.extend((name.len() as u16).to_be_bytes());
        self.0.extend(name.as_bytes());
    }

    pub fn int(&mut self, name: &str, value: i32) {
        self.begin(INT, name);
        self.0.extend(value.to_be_bytes());
    }

    pub fn bytes(&mut self, name: &str, bytes: &[u8]) {
        self.begin(BYTE_ARRAY, name);
        self.0.extend((bytes.len() as u32).to_be_bytes());
        self.0.extend(bytes);
    }

    /// A list with a compound for each item, which `write` fills.
    pub fn list<T>(
        &mut self,
        name: &str,
        items: impl ExactSizeIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.begin(LIST, name);
        self.0.push(COMPOUND);
        self.0.extend((items.len() as u32).to_be_bytes());
        for item in items {
            write(self, item);
            self.0.push(END);
        }
    }

    pub fn finish(self) {
        self.0.push(END);
    }
}
