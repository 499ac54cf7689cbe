//! Arrays of small numbers as saves pack them: into longs, and into nibbles.

use super::Fault;

/// Palette indices in big-endian longs, lowest bits first.
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    longs: &'a [[u8; 8]],
    bits: usize,
    /// Whether a value may lie across two longs. Otherwise each long's spare bits are unused.
    straddles: bool,
    /// 2³² over the values in a long, rounded up: it turns the division of each look-up into a product.
    reciprocal: u64,
}

impl<'a> Packed<'a> {
    /// A section's array. Its length tells the packing and the width, so a wrong `DataVersion` does no harm.
    pub fn of_section(longs: &'a [[u8; 8]], count: usize, palette_len: usize, min_bits: usize) -> Result<Self, Fault> {
        (bits_for(palette_len).max(min_bits)..=16)
            .find_map(|bits| {
                let padded = longs.len() == count.div_ceil(64 / bits);
                (padded || longs.len() * 64 == count * bits).then(|| Self::new(longs, bits, !padded))
            })
            .ok_or(Fault::WrongLength("packed palette indices"))
    }

    /// Litematica's array, which always straddles and has at least two bits a value.
    pub fn of_litematic(longs: &'a [[u8; 8]], count: usize, palette_len: usize) -> Result<Self, Fault> {
        let bits = bits_for(palette_len).max(2);
        if longs.len() * 64 < count * bits {
            return Err(Fault::WrongLength("BlockStates"));
        }
        Ok(Self::new(longs, bits, true))
    }

    fn new(longs: &'a [[u8; 8]], bits: usize, straddles: bool) -> Self {
        Self { longs, bits, straddles, reciprocal: (1_u64 << 32).div_ceil(64 / bits as u64) }
    }

    #[inline]
    pub fn get(&self, index: usize) -> usize {
        let long = |at: usize| u64::from_be_bytes(self.longs[at]);
        let value = if self.straddles {
            let (at, shift) = (index * self.bits / 64, index * self.bits % 64);
            long(at) >> shift | if shift + self.bits > 64 { long(at + 1) << (64 - shift) } else { 0 }
        } else {
            let product = index as u64 * self.reciprocal;
            let place = (u64::from(product as u32) * u64::from(PER_LONG[self.bits])) >> 32;
            long((product >> 32) as usize) >> (place as usize * self.bits)
        };
        value as usize & ((1 << self.bits) - 1)
    }

    /// Fills `out` with the entries that the values index, and says whether the palette had them all.
    pub fn unpack<T: Copy>(&self, palette: &[T], out: &mut [T]) -> bool {
        match self.bits {
            4 => self.unpack_narrow::<T, 4, 16, 16>(palette, out),
            5 if !self.straddles => self.unpack_narrow::<T, 5, 12, 32>(palette, out),
            6 if !self.straddles => self.unpack_narrow::<T, 6, 10, 64>(palette, out),
            _ => self.unpack_from(0, palette, out),
        }
    }

    /// Nearly all sections are this narrow. With the widths constant and the palette padded, no cell takes a branch.
    fn unpack_narrow<T: Copy, const BITS: usize, const PER_LONG: usize, const ENTRIES: usize>(
        &self,
        palette: &[T],
        out: &mut [T],
    ) -> bool {
        let Some(&first) = palette.first() else { return false };
        let padded: [T; ENTRIES] = std::array::from_fn(|entry| palette.get(entry).copied().unwrap_or(first));
        let (mut used, whole) = (1_u64, out.len() / PER_LONG * PER_LONG);
        for (long, slots) in self.longs.iter().zip(out.as_chunks_mut::<PER_LONG>().0) {
            match u64::from_be_bytes(*long) {
                0 => slots.fill(first),
                long => {
                    for (place, slot) in slots.iter_mut().enumerate() {
                        let entry = (long >> (place * BITS)) as usize % ENTRIES;
                        (*slot, used) = (padded[entry], used | 1 << entry);
                    }
                }
            }
        }
        (used.ilog2() as usize) < palette.len() && self.unpack_from(whole, palette, out)
    }

    fn unpack_from<T: Copy>(&self, start: usize, palette: &[T], out: &mut [T]) -> bool {
        (start..out.len()).all(|index| palette.get(self.get(index)).map(|entry| out[index] = *entry).is_some())
    }
}

/// How many values of each width fit a long.
const PER_LONG: [u8; 17] = [0, 64, 32, 21, 16, 12, 10, 9, 8, 7, 6, 5, 5, 4, 4, 4, 4];

fn bits_for(palette_len: usize) -> usize {
    palette_len.next_power_of_two().trailing_zeros() as usize
}

/// The low nibble comes first. Past the end, as in an array that was left out, all are zero.
#[inline]
pub fn nibble(bytes: &[u8], index: usize) -> u8 {
    bytes.get(index / 2).map_or(0, |byte| byte >> (index % 2 * 4) & 15)
}
