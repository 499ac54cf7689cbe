//! A cube of 16 cells a side as Bedrock stores it. Its cells run x, z, y, with y changing fastest.

use itertools::Itertools;
use smallvec::SmallVec;

use super::blocks::{Block, is_water};
use super::nbt;
use crate::block::{Registry, StateId};
use crate::import::Fault;
use crate::import::legacy::Number;
use crate::import::names::{Translator, with_water};
use crate::import::packed::nibble;
use crate::world::{Biome, CELL_COUNT, Cells};

const CUT_SHORT: Fault = Fault::Malformed("a sub-chunk is cut short");

/// Where Bedrock keeps the cell that has this index in ours. It is its own inverse.
const fn transposed(index: usize) -> usize {
    (index & 15) << 8 | index & 0xf0 | index >> 8
}

/// Indices into a palette, in little-endian words from the lowest bits up. None lies across two words.
#[derive(Clone, Copy)]
struct Indices<'a> {
    bits: usize,
    words: &'a [[u8; 4]],
}

impl<'a> Indices<'a> {
    /// Takes them from the front of `bytes`, with the length of the palette that follows.
    fn take(bytes: &mut &'a [u8]) -> Result<(Self, usize), Fault> {
        let bits = usize::from(*bytes.split_off_first().ok_or(CUT_SHORT)? >> 1);
        match bits {
            0 => return Ok((Self { bits, words: &[] }, 1)),
            1..=6 | 8 | 16 => {}
            _ => return Err(Fault::Malformed("a sub-chunk's indices have an impossible width")),
        }
        let words = bytes.split_off(..4 * (CELL_COUNT.div_ceil(32 / bits) + 1)).ok_or(CUT_SHORT)?.as_chunks().0;
        match words.split_last() {
            Some((len, words)) if (1..=CELL_COUNT).contains(&(u32::from_le_bytes(*len) as usize)) => {
                Ok((Self { bits, words }, u32::from_le_bytes(*len) as usize))
            }
            _ => Err(Fault::WrongLength("a sub-chunk's palette")),
        }
    }

    fn get(self, index: usize) -> usize {
        let Some(per_word) = 32_usize.checked_div(self.bits) else { return 0 };
        let place = transposed(index);
        (u32::from_le_bytes(self.words[place / per_word]) >> (place % per_word * self.bits)) as usize
            & ((1 << self.bits) - 1)
    }

    /// The palette's entry for each cell, in our order.
    fn unpack<T: Copy + PartialEq>(self, palette: &[T]) -> Result<Cells<T>, Fault> {
        if palette.len() == 1 {
            return Ok(Cells::filled(palette[0]));
        }
        // The last word may hold more than are needed.
        let mut indices = [0; CELL_COUNT + 32];
        match self.bits {
            1 => self.spread::<1, 32>(&mut indices),
            2 => self.spread::<2, 16>(&mut indices),
            3 => self.spread::<3, 10>(&mut indices),
            4 => self.spread::<4, 8>(&mut indices),
            5 => self.spread::<5, 6>(&mut indices),
            6 => self.spread::<6, 5>(&mut indices),
            8 => self.spread::<8, 4>(&mut indices),
            _ => self.spread::<16, 2>(&mut indices),
        }
        let indices = &indices[..CELL_COUNT];
        if usize::from(indices.iter().copied().fold(0, u16::max)) >= palette.len() {
            return Err(Fault::OutsidePalette);
        }
        let mut cells = [palette[0]; CELL_COUNT];
        for (column, indices) in indices.as_chunks::<16>().0.iter().enumerate() {
            let place = column >> 4 & 15 | (column & 15) << 4;
            for (y, index) in indices.iter().enumerate() {
                cells[y << 8 | place] = palette[usize::from(*index)];
            }
        }
        Ok(Cells::from_array(&cells))
    }

    fn spread<const BITS: usize, const PER_WORD: usize>(self, out: &mut [u16]) {
        for (word, out) in self.words.iter().zip(out.as_chunks_mut::<PER_WORD>().0) {
            *out = std::array::from_fn(|at| (u32::from_le_bytes(*word) >> (at * BITS) & ((1 << BITS) - 1)) as u16);
        }
    }
}

/// One layer of blocks. The second of a sub-chunk holds the water of waterlogged cells.
pub(super) struct Layer<'a> {
    indices: Indices<'a>,
    /// Each entry's NBT.
    palette: SmallVec<[&'a [u8]; 16]>,
}

impl<'a> Layer<'a> {
    fn take(bytes: &mut &'a [u8]) -> Result<Self, Fault> {
        let (indices, len) = Indices::take(bytes)?;
        Ok(Self { indices, palette: (0..len).map(|_| nbt::take(bytes)).try_collect()? })
    }

    fn block(&self, index: usize) -> Result<Block, Fault> {
        Block::parse(self.palette.get(self.indices.get(index)).ok_or(Fault::OutsidePalette)?)
    }
}

pub(super) enum Stored<'a> {
    Numbers { ids: &'a [u8], metadata: &'a [u8] },
    Layers(Vec<Layer<'a>>),
}

impl<'a> Stored<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        let (count, mut rest) = match bytes {
            [0 | 2..=7, rest @ ..] => {
                let (ids, metadata) = rest.get(..CELL_COUNT * 3 / 2).ok_or(CUT_SHORT)?.split_at(CELL_COUNT);
                return Ok(Self::Numbers { ids, metadata });
            }
            [1, rest @ ..] => (1, rest),
            [8, count, rest @ ..] | [9, count, _, rest @ ..] => (*count, rest),
            [10..=255, ..] => return Err(Fault::Malformed("a sub-chunk has a newer format than halfblock knows")),
            _ => return Err(CUT_SHORT),
        };
        Ok(Self::Layers((0..count.min(2)).map(|_| Layer::take(&mut rest)).try_collect()?))
    }

    /// What each layer holds for the cell at `index`.
    pub fn blocks_at(&self, index: usize) -> Result<Vec<Block>, Fault> {
        match self {
            Self::Numbers { ids, metadata } => Ok(vec![Block::Numbered(number(ids, metadata, index))]),
            Self::Layers(layers) => layers.iter().map(|layer| layer.block(index)).collect(),
        }
    }
}

fn number(ids: &[u8], metadata: &[u8], index: usize) -> Number {
    Number { id: ids[transposed(index)].into(), meta: nibble(metadata, transposed(index)).into() }
}

/// A cell in the file's own terms.
pub fn stored(bytes: &[u8], index: usize) -> Result<String, Fault> {
    Ok(describe(&Stored::parse(bytes)?.blocks_at(index)?))
}

/// A cell's layers as text. A second one that holds anything follows a `+`.
pub fn describe(layers: &[Block]) -> String {
    let Some((first, rest)) = layers.split_first() else { return "minecraft:air".to_owned() };
    std::iter::once(first).chain(rest.iter().filter(|block| block.to_java().short_name() != "air")).join(" + ")
}

/// A sub-chunk whose palette has been translated.
pub struct SubChunk<'a> {
    states: Vec<StateId>,
    cells: Unpacking<'a>,
    /// The cells whose states a block entity decides.
    decided: Vec<(usize, StateId)>,
}

enum Unpacking<'a> {
    Done(Cells<StateId>),
    Dry(Indices<'a>),
    /// The second half of `states` is the first half under water. The flags say which of the second layer's entries are.
    Wet(Indices<'a>, Indices<'a>, Vec<bool>),
}

impl<'a> SubChunk<'a> {
    pub fn read(bytes: &'a [u8], decided: Vec<(usize, StateId)>, translator: &mut Translator) -> Result<Self, Fault> {
        let done =
            |cells: Cells<StateId>| (cells.runs().map(|(state, _)| state).unique().collect(), Unpacking::Done(cells));
        let (states, cells) = match Stored::parse(bytes)? {
            Stored::Numbers { ids, metadata } => {
                done(Cells::from_array(&std::array::from_fn(|index| translator.numbered(number(ids, metadata, index)))))
            }
            Stored::Layers(layers) if layers.is_empty() => done(Cells::filled(StateId::AIR)),
            Stored::Layers(layers) => Self::translate(&layers[0], layers.get(1), translator)?,
        };
        Ok(Self { states, cells, decided })
    }

    fn translate(
        first: &Layer<'a>,
        second: Option<&Layer<'a>>,
        translator: &mut Translator,
    ) -> Result<(Vec<StateId>, Unpacking<'a>), Fault> {
        let mut states: Vec<_> = first.palette.iter().map(|entry| translator.bedrock_entry(entry)).try_collect()?;
        let Some(second) = second else { return Ok((states, Unpacking::Dry(first.indices))) };
        let water =
            second.palette.iter().map(|entry| Block::translate(entry).map(|block| is_water(&block))).try_collect()?;
        states.extend(states.clone().into_iter().map(|state| with_water(state, true, translator.registry())));
        Ok((states, Unpacking::Wet(first.indices, second.indices, water)))
    }

    pub fn may_hold(&self, wanted: impl Fn(StateId) -> bool) -> bool {
        self.states.iter().copied().chain(self.decided.iter().map(|(_, state)| *state)).any(wanted)
    }

    pub fn cells(&self, registry: &Registry) -> Result<Cells<StateId>, Fault> {
        let mut cells = match &self.cells {
            Unpacking::Done(cells) => cells.clone(),
            Unpacking::Dry(indices) => indices.unpack(&self.states)?,
            Unpacking::Wet(indices, second, water) => {
                let (dry, wet) = self.states.split_at(self.states.len() / 2);
                let (mut cells, water) = (indices.unpack(dry)?, second.unpack(water)?.to_array());
                for index in (0..CELL_COUNT).filter(|index| water[*index]) {
                    cells.set(index, wet[indices.get(index).min(wet.len() - 1)]);
                }
                cells
            }
        };
        for &(index, state) in &self.decided {
            cells.set(index, with_water(state, registry[cells.get(index)].is("waterlogged"), registry));
        }
        Ok(cells)
    }
}

/// Takes the biomes of one sub-chunk from the front of `bytes`, still packed. `None` repeats those below.
pub fn take_biomes<'a>(bytes: &mut &'a [u8]) -> Result<Option<&'a [u8]>, Fault> {
    let whole = *bytes;
    if let Some(rest) = bytes.strip_prefix(&[u8::MAX]) {
        *bytes = rest;
        return Ok(None);
    }
    let (_, len) = Indices::take(bytes)?;
    bytes.split_off(..4 * len).ok_or(CUT_SHORT)?;
    Ok(Some(&whole[..whole.len() - bytes.len()]))
}

/// Unpacks what [`take_biomes`] gave.
pub fn biomes(mut bytes: &[u8], translator: &mut Translator) -> Result<Cells<Biome>, Fault> {
    let (indices, len) = Indices::take(&mut bytes)?;
    let numbers = bytes.as_chunks().0.get(..len).ok_or(CUT_SHORT)?;
    indices.unpack(&numbers.iter().map(|number| translator.numbered_biome(i32::from_le_bytes(*number))).collect_vec())
}
