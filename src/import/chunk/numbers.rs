//! The sections of chunks from before 1.13, which hold numbers and metadata.

use crate::block::StateId;
use crate::import::Fault;
use crate::import::legacy::Number;
use crate::import::names::Translator;
use crate::import::packed::nibble;
use crate::nbt::Tag;
use crate::world::CELL_COUNT;

/// Block numbers and metadata, with the extensions that mods made to hold more of them.
#[derive(Clone, Copy, Default)]
pub struct Numbers<'a> {
    low: &'a [u8],
    add: &'a [u8],
    data: &'a [u8],
    /// Sixteen bits a number, from the `NotEnoughIDs` mod.
    wide: &'a [[u8; 2]],
    wide_data: &'a [[u8; 2]],
    /// From the `EndlessIDs` mod: bits 12 to 15 and 16 to 23 of a number, and bits 4 to 7 and 8 to 15 of its metadata.
    endless: [&'a [u8]; 4],
    /// From the `JustEnoughIDs` mod: `low` and `data` together then index this.
    palette: &'a [[u8; 4]],
    /// Where the arrays run up whole columns: their height, and that of this section's floor.
    columns: Option<(usize, usize)>,
}

impl<'a> Numbers<'a> {
    /// A section of 1.2 to 1.12.
    pub fn of_section(section: Tag<'a>) -> Result<Self, Fault> {
        let numbers = Self {
            low: array(section, "Blocks"),
            add: nibbles(section, "Add", CELL_COUNT)?,
            data: nibbles(section, "Data", CELL_COUNT)?,
            wide: sized(section, "Blocks16", 2 * CELL_COUNT)?.as_chunks().0,
            wide_data: sized(section, "Data16", 2 * CELL_COUNT)?.as_chunks().0,
            endless: [
                nibbles(section, "BlocksB2Hi", CELL_COUNT)?,
                sized(section, "BlocksB3", CELL_COUNT)?,
                nibbles(section, "Data1High", CELL_COUNT)?,
                sized(section, "Data2", CELL_COUNT)?,
            ],
            palette: section.get("Palette").and_then(Tag::ints).unwrap_or_default(),
            columns: None,
        };
        let is_whole = numbers.low.len() == CELL_COUNT || numbers.wide.len() == CELL_COUNT;
        is_whole.then_some(numbers).ok_or(Fault::WrongLength("Blocks"))
    }

    /// Each section of a chunk whose arrays run up whole columns, from the bottom.
    pub fn of_columns(level: Tag<'a>) -> Result<impl Iterator<Item = Self>, Fault> {
        let low = array(level, "Blocks");
        let count = low.len() / CELL_COUNT;
        if !low.len().is_multiple_of(CELL_COUNT) || !(1..128).contains(&count) {
            return Err(Fault::WrongLength("Blocks"));
        }
        let data = nibbles(level, "Data", low.len())?;
        Ok((0..count).map(move |section| Self {
            low,
            data,
            columns: Some((count * 16, section * 16)),
            ..Self::default()
        }))
    }

    pub fn unpack(&self, translator: &mut Translator, cells: &mut [StateId; CELL_COUNT]) {
        if self.is_extended() || self.data.is_empty() {
            cells.iter_mut().enumerate().for_each(|(index, cell)| *cell = translator.numbered(self.get(index)));
            return;
        }
        let mut pair = |ids: [u8; 2], metas: u8| {
            [(ids[0], metas & 15), (ids[1], metas >> 4)]
                .map(|(id, meta)| translator.numbered(Number { id: id.into(), meta: meta.into() }))
        };
        let Some((height, floor)) = self.columns else {
            for ((cells, ids), metas) in cells.as_chunks_mut().0.iter_mut().zip(self.low.as_chunks().0).zip(self.data) {
                *cells = pair(*ids, *metas);
            }
            return;
        };
        for column in 0..256 {
            let start = floor / 2 + height / 2 * (column >> 4 | (column & 15) << 4);
            for (y, (ids, metas)) in self.low.as_chunks().0[start..][..8].iter().zip(&self.data[start..]).enumerate() {
                [cells[512 * y + column], cells[512 * y + 256 + column]] = pair(*ids, *metas);
            }
        }
    }

    fn is_extended(&self) -> bool {
        let lengths = [self.add.len(), self.wide.len(), self.wide_data.len(), self.palette.len()];
        lengths.into_iter().chain(self.endless.map(<[u8]>::len)).any(|len| len > 0)
    }

    /// Where the arrays keep the cell at this [`cell_index`].
    #[inline]
    pub fn place(&self, index: usize) -> usize {
        match self.columns {
            Some((height, floor)) => floor + (index >> 8) + height * (index >> 4 & 15 | (index & 15) << 4),
            None => index,
        }
    }

    /// May be false of a section that holds nothing.
    pub fn is_all_air(&self) -> bool {
        let is_zero = |bytes: &[u8]| bytes.iter().fold(0, |any, byte| any | byte) == 0;
        match self.columns {
            Some((height, floor)) => self.low.chunks_exact(height).all(|column| is_zero(&column[floor..floor + 16])),
            None => !self.is_extended() && is_zero(self.low),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Number {
        let at = self.place(index);
        let wide = |array: &[[u8; 2]]| array.get(at).map(|bytes| u16::from_be_bytes(*bytes));
        let narrow = || u16::from(self.low.get(at).copied().unwrap_or(0)) | u16::from(nibble(self.add, at)) << 8;
        let ([id_12, id_16, meta_4, meta_8], byte) = (self.endless, |array: &[u8]| array.get(at).copied().unwrap_or(0));
        let id = u32::from(wide(self.wide).unwrap_or_else(narrow))
            | u32::from(nibble(id_12, at)) << 12
            | u32::from(byte(id_16)) << 16;
        let meta = wide(self.wide_data).unwrap_or_else(|| nibble(self.data, at).into())
            | u16::from(nibble(meta_4, at)) << 4
            | u16::from(byte(meta_8)) << 8;
        match self.palette.get((id << 4 | u32::from(meta)) as usize).map(|bytes| u32::from_be_bytes(*bytes)) {
            Some(state) => Number { id: state >> 4, meta: state as u16 & 15 },
            None => Number { id, meta },
        }
    }
}

pub fn array<'a>(compound: Tag<'a>, name: &str) -> &'a [u8] {
    compound.get(name).and_then(Tag::bytes).unwrap_or_default()
}

/// An array of `count` nibbles, or an empty one if it was left out.
fn nibbles<'a>(compound: Tag<'a>, name: &'static str, count: usize) -> Result<&'a [u8], Fault> {
    sized(compound, name, count / 2)
}

fn sized<'a>(compound: Tag<'a>, name: &'static str, len: usize) -> Result<&'a [u8], Fault> {
    let bytes = array(compound, name);
    (bytes.is_empty() || bytes.len() == len).then_some(bytes).ok_or(Fault::WrongLength(name))
}
