//! Bedrock's NBT, which is little-endian. It is turned round, and then read as Java's is, within the same limits.

use crate::nbt::{Error, Index, MAX_DEPTH, Tag};

const STRING: u8 = 8;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;

/// Takes one document from the front of `bytes`, without decoding it.
pub fn take<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], Error> {
    let whole = *bytes;
    Walker::<false> { rest: bytes, out: &mut Vec::new() }.document()?;
    Ok(&whole[..whole.len() - bytes.len()])
}

/// Gives `read` the root of the first document in `bytes`.
pub fn read<T>(mut bytes: &[u8], read: impl FnOnce(Tag) -> T) -> Result<T, Error> {
    let mut turned = Vec::with_capacity(bytes.len().min(1 << 16));
    Walker::<true> { rest: &mut bytes, out: &mut turned }.document()?;
    Ok(read(Index::default().parse(&turned)?))
}

/// Gives `read` the root of each of the documents that lie end to end in `bytes`.
pub fn read_each(mut bytes: &[u8], mut read: impl FnMut(Tag)) -> Result<(), Error> {
    let (mut turned, mut index) = (Vec::new(), Index::default());
    while !bytes.is_empty() {
        turned.clear();
        Walker::<true> { rest: &mut bytes, out: &mut turned }.document()?;
        read(index.parse(&turned)?);
    }
    Ok(())
}

/// Passes over a document, and if it `WRITES`, copies it with its numbers turned round.
struct Walker<'a, 'b, const WRITES: bool> {
    rest: &'b mut &'a [u8],
    out: &'b mut Vec<u8>,
}

impl<const WRITES: bool> Walker<'_, '_, WRITES> {
    fn document(&mut self) -> Result<(), Error> {
        if self.length(1)? != usize::from(COMPOUND) {
            return Err(Error::NotNbt);
        }
        self.payload(STRING, 0)?;
        self.payload(COMPOUND, 0)
    }

    #[inline]
    fn numbers(&mut self, count: usize, width: usize) -> Result<(), Error> {
        let bytes = self.rest.split_off(..count * width).ok_or(Error::Truncated)?;
        match width {
            _ if !WRITES => {}
            1 => self.out.extend(bytes),
            _ => self.out.extend(bytes.chunks_exact(width).flat_map(|number| number.iter().rev())),
        }
        Ok(())
    }

    /// A negative length counts as zero.
    #[inline]
    fn length(&mut self, width: usize) -> Result<usize, Error> {
        let bytes = self.rest.get(..width).ok_or(Error::Truncated)?;
        let length = bytes.iter().rev().fold(0, |number, byte| number << 8 | i32::from(*byte));
        self.numbers(1, width)?;
        Ok(length.max(0) as usize)
    }

    #[inline]
    fn array(&mut self, length_width: usize, width: usize) -> Result<(), Error> {
        let count = self.length(length_width)?;
        self.numbers(count, width)
    }

    fn payload(&mut self, kind: u8, depth: usize) -> Result<(), Error> {
        match kind {
            1 => self.numbers(1, 1),
            2 => self.numbers(1, 2),
            3 | 5 => self.numbers(1, 4),
            4 | 6 => self.numbers(1, 8),
            7 => self.array(4, 1),
            STRING => self.array(2, 1),
            11 => self.array(4, 4),
            12 => self.array(4, 8),
            LIST | COMPOUND if depth == MAX_DEPTH => Err(Error::TooDeep),
            LIST => match (self.length(1)? as u8, self.length(4)?) {
                (0, _) => Ok(()),
                (item, count) => (0..count).try_for_each(|_| self.payload(item, depth + 1)),
            },
            COMPOUND => {
                while let field @ 1.. = self.length(1)? {
                    self.array(2, 1)?;
                    self.payload(field as u8, depth + 1)?;
                }
                Ok(())
            }
            _ => Err(Error::NotNbt),
        }
    }
}
