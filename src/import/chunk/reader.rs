//! Reads single cells straight from a stored chunk's arrays, translating a section's palette when it is first touched.

use std::ops::Range;

use super::biomes::StoredBiomes;
use super::{Blocks, Stored};
use crate::block::StateId;
use crate::geom::BlockPos;
use crate::import::Fault;
use crate::import::bedrock::{DECIDED_TAG, SubChunk};
use crate::import::names::{Entry, Translator};
use crate::import::packed::{Packed, nibble};
use crate::world::summary::LazyChunk;
use crate::world::{Biome, CELL_COUNT, Cells, cell_index};

pub struct Reader<'a, 'r> {
    pub(super) stored: &'a Stored<'a>,
    pub(super) translator: &'a mut Translator<'r>,
    pub(super) biomes: StoredBiomes<'a>,
    sections: Range<i32>,
    /// For each layer.
    views: Vec<View<'a>>,
    /// The translated palettes, end to end.
    states: Vec<StateId>,
    sub_chunks: Vec<SubChunk<'a>>,
    /// The first thing found wrong. Cells that cannot be read count as air meanwhile.
    fault: Option<Fault>,
}

#[derive(Clone, Copy)]
enum View<'a> {
    Untouched,
    Uniform(StateId),
    Indexed {
        indices: Packed<'a>,
        first: u32,
        len: u32,
    },
    Numbered(&'a super::Numbers<'a>),
    /// An index into the sub-chunks.
    Bedrock(usize),
}

impl<'a, 'r> Reader<'a, 'r> {
    pub fn new(stored: &'a Stored<'a>, translator: &'a mut Translator<'r>) -> Self {
        translator.set_data_version(stored.data_version);
        Self {
            stored,
            translator,
            biomes: StoredBiomes::new(stored),
            sections: stored.sections(),
            views: vec![View::Untouched; stored.layers.len()],
            states: Vec::new(),
            sub_chunks: Vec::new(),
            fault: None,
        }
    }

    /// Whether all that was read was sound.
    pub fn check(&mut self) -> Result<(), Fault> {
        self.fault.take().map_or(Ok(()), Err)
    }

    /// Reads the biomes, so that any in an unknown form are noted.
    pub fn check_biomes(&mut self) {
        self.biomes.all(self.translator);
    }

    /// False for the chunks that the game has only planned, and for the void.
    pub fn has_terrain(&mut self) -> bool {
        let registry = self.translator.registry();
        self.sections().any(|section| self.may_hold(section, |state| !registry[state].is_air()))
    }

    #[inline]
    fn view(&mut self, section: i32) -> View<'a> {
        let layer = section.wrapping_sub(self.stored.bottom) as usize;
        match self.views.get(layer) {
            Some(View::Untouched) => self.touch(layer),
            Some(view) => *view,
            None => View::Uniform(StateId::AIR),
        }
    }

    #[inline(never)]
    fn touch(&mut self, layer: usize) -> View<'a> {
        self.views[layer] = match &self.stored.layers[layer].blocks {
            Blocks::Air => View::Uniform(StateId::AIR),
            Blocks::Numbered(numbers) => View::Numbered(numbers),
            Blocks::Bedrock(bytes) => self.touch_sub_chunk(bytes, self.stored.bottom + layer as i32),
            Blocks::Named { palette, indices } => {
                let first = self.states.len();
                for entry in palette.children() {
                    self.states.push(self.translator.entry(entry).unwrap_or_else(|fault| {
                        self.fault.get_or_insert(fault);
                        StateId::AIR
                    }));
                }
                let len = (self.states.len() - first) as u32;
                indices.map_or(View::Uniform(self.states[first]), |indices| View::Indexed {
                    indices,
                    first: first as u32,
                    len,
                })
            }
        };
        self.views[layer]
    }

    fn touch_sub_chunk(&mut self, bytes: &'a [u8], section: i32) -> View<'a> {
        let decided = self.stored.level.each(&[DECIDED_TAG]).filter_map(|cell| {
            let pos = cell.position().filter(|pos| pos.y >> 4 == section)?;
            Some((cell_index(pos), Entry::parse(&cell.text_at("state")?).intern(self.translator.registry())))
        });
        match SubChunk::read(bytes, decided.collect(), self.translator) {
            Ok(sub_chunk) => {
                self.sub_chunks.push(sub_chunk);
                View::Bedrock(self.sub_chunks.len() - 1)
            }
            Err(fault) => {
                self.fault.get_or_insert(fault);
                View::Uniform(StateId::AIR)
            }
        }
    }
}

impl LazyChunk for Reader<'_, '_> {
    fn sections(&self) -> Range<i32> {
        self.sections.clone()
    }

    fn may_hold(&mut self, section: i32, wanted: impl Fn(StateId) -> bool) -> bool {
        match self.view(section) {
            View::Untouched => false,
            View::Uniform(state) => wanted(state),
            View::Indexed { first, len, .. } => {
                self.states[first as usize..][..len as usize].iter().copied().any(wanted)
            }
            View::Bedrock(index) => self.sub_chunks[index].may_hold(wanted),
            View::Numbered(numbers) => !numbers.is_all_air() || wanted(StateId::AIR),
        }
    }

    fn blocks(&mut self, section: i32) -> Cells<StateId> {
        let mut cells = [StateId::AIR; CELL_COUNT];
        match self.view(section) {
            View::Untouched => return Cells::filled(StateId::AIR),
            View::Uniform(state) => return Cells::filled(state),
            View::Indexed { indices, first, len } => {
                if !indices.unpack(&self.states[first as usize..][..len as usize], &mut cells) {
                    self.fault.get_or_insert(Fault::OutsidePalette);
                }
            }
            View::Bedrock(index) => match self.sub_chunks[index].cells(self.translator.registry()) {
                Ok(cells) => return cells,
                Err(fault) => _ = self.fault.get_or_insert(fault),
            },
            View::Numbered(numbers) => numbers.unpack(self.translator, &mut cells),
        }
        Cells::from_array(&cells)
    }

    #[inline]
    fn biome(&mut self, x: usize, y: i32, z: usize) -> Biome {
        self.biomes.at(x, y, z, self.translator)
    }

    #[inline]
    fn block_light(&mut self, x: usize, y: i32, z: usize) -> u8 {
        let Some(layer) = self.stored.layer(y >> 4) else { return 0 };
        let index = cell_index(BlockPos::new(x as i32, y, z as i32));
        nibble(layer.light, if let Blocks::Numbered(numbers) = &layer.blocks { numbers.place(index) } else { index })
    }
}
