//! A stored chunk's biomes: none in Alpha, a number a column to 1.14, a number a cube to 1.17, and palettes since.
//! A palette covers cubes of four cells a side, or from 26.4 single cells.

use std::sync::Arc;

use itertools::Itertools;

use super::Stored;
use crate::geom::BlockPos;
use crate::import::bedrock;
use crate::import::names::Translator;
use crate::import::packed::Packed;
use crate::nbt::Tag;
use crate::world::{Biome, Biomes, CELL_COUNT, Cells, cell_index, cell_offset};

/// The biomes of one section.
pub enum SectionBiomes {
    /// Four layers of four by four cubes.
    Cubes([[Biome; 16]; 4]),
    Cells(Cells<Biome>),
}

impl SectionBiomes {
    fn at(&self, pos: BlockPos) -> Biome {
        match self {
            Self::Cubes(layers) => layers[(pos.y >> 2 & 3) as usize][(pos.z / 4 * 4 + pos.x / 4) as usize],
            Self::Cells(cells) => cells.get(cell_index(pos)),
        }
    }

    fn into_cells(self) -> Cells<Biome> {
        match self {
            Self::Cells(cells) => cells,
            Self::Cubes(layers) if layers.as_flattened().iter().all_equal() => Cells::filled(layers[0][0]),
            Self::Cubes(_) => Cells::from_array(&std::array::from_fn(|index| self.at(cell_offset(index)))),
        }
    }
}

pub enum StoredBiomes<'a> {
    Absent,
    ByteColumns(&'a [u8]),
    /// Little-endian, from the `EndlessIDs` mod.
    ShortColumns(&'a [[u8; 2]]),
    IntColumns(&'a [[u8; 4]]),
    IntCubes {
        bottom: i32,
        numbers: &'a [[u8; 4]],
    },
    /// The sections are unpacked as they are asked for.
    Palettes {
        stored: &'a Stored<'a>,
        unpacked: Vec<(i32, SectionBiomes)>,
    },
}

impl<'a> StoredBiomes<'a> {
    pub fn new(stored: &'a Stored<'a>) -> Self {
        if stored.layers.iter().any(|layer| layer.biomes.is_some()) {
            return Self::Palettes { stored, unpacked: Vec::new() };
        }
        let array = stored.level.any(&["Biomes16v2", "Biomes"]);
        match (array.and_then(Tag::bytes), array.and_then(Tag::ints)) {
            (Some(bytes), _) if bytes.len() == 512 && stored.level.get("Biomes16v2").is_some() => {
                Self::ShortColumns(bytes.as_chunks().0)
            }
            (Some(bytes), _) if bytes.len() == 256 => Self::ByteColumns(bytes),
            (_, Some(numbers)) if numbers.len() == 256 => Self::IntColumns(numbers),
            (_, Some(numbers)) if !numbers.is_empty() && numbers.len() % 64 == 0 && numbers.len() <= 64 * 256 => {
                // The chunk does not say where its dimension starts. A height of 384 is that of the Caves and Cliffs
                // preview; any other starts at 0 or at the lowest blocks.
                let bottom = if numbers.len() == 64 * 24 { -4 } else { 0 };
                Self::IntCubes { bottom: 16 * stored.sections().start.min(bottom), numbers }
            }
            _ => {
                // An array of no elements has only its length.
                array.filter(|array| array.raw().len() > 5).inspect(|array| stored.note_unknown(&array.name()));
                Self::Absent
            }
        }
    }

    /// `x` and `z` are within the chunk.
    #[inline]
    pub fn at(&mut self, x: usize, y: i32, z: usize, translator: &mut Translator) -> Biome {
        let cube = z / 4 * 4 + x / 4;
        match self {
            Self::Absent => translator.default_biome(),
            Self::ByteColumns(numbers) => translator.numbered_biome(numbers[16 * z + x].into()),
            Self::ShortColumns(numbers) => translator.numbered_biome(u16::from_le_bytes(numbers[16 * z + x]).into()),
            Self::IntColumns(numbers) => translator.numbered_biome(i32::from_be_bytes(numbers[16 * z + x])),
            Self::IntCubes { bottom, numbers } => {
                let layer = ((y - *bottom).max(0) as usize / 4).min(numbers.len() / 16 - 1);
                translator.numbered_biome(i32::from_be_bytes(numbers[16 * layer + cube]))
            }
            Self::Palettes { stored, unpacked } => {
                let known = unpacked.iter().rposition(|(section, _)| *section == y >> 4).unwrap_or_else(|| {
                    unpacked.push((y >> 4, unpack(stored, y >> 4, translator)));
                    unpacked.len() - 1
                });
                unpacked[known].1.at(BlockPos::new(x as i32, y, z as i32))
            }
        }
    }

    pub fn all(&mut self, translator: &mut Translator) -> Biomes {
        let (bottom, layers): (i32, Vec<[Biome; 16]>) = match *self {
            Self::Absent => return Biomes::Uniform(translator.default_biome()),
            Self::ByteColumns(_) | Self::ShortColumns(_) | Self::IntColumns(_) => {
                return Biomes::Columns(Arc::new(std::array::from_fn(|at| self.at(at % 16, 0, at / 16, translator))));
            }
            Self::IntCubes { bottom, numbers } => {
                let mut biome = |number| translator.numbered_biome(i32::from_be_bytes(number));
                (bottom, numbers.as_chunks().0.iter().map(|layer| layer.map(&mut biome)).collect())
            }
            Self::Palettes { stored, .. } => {
                let bottom = 16 * stored.sections().start;
                let sections = stored.sections().map(|section| unpack(stored, section, translator)).collect_vec();
                let cubes = sections.iter().map(|section| match section {
                    SectionBiomes::Cubes(layers) => Some(*layers),
                    SectionBiomes::Cells(_) => None,
                });
                let Some(cubes) = cubes.collect::<Option<Vec<_>>>() else {
                    return Biomes::Cells {
                        bottom,
                        sections: sections.into_iter().map(SectionBiomes::into_cells).collect(),
                    };
                };
                (bottom, cubes.concat())
            }
        };
        match layers.as_flattened().iter().all_equal_value() {
            Ok(only) => Biomes::Uniform(*only),
            Err(_) => Biomes::Layers { bottom, layers: layers.into() },
        }
    }
}

/// A section whose biomes are missing or unreadable is not worth losing its blocks over.
fn unpack(stored: &Stored, section: i32, translator: &mut Translator) -> SectionBiomes {
    let container = stored.layer(section).and_then(|layer| layer.biomes);
    if let Some(packed) = container.and_then(Tag::bytes) {
        let cells = bedrock::biomes(packed, translator).inspect_err(|_| stored.note_unknown("biomes"));
        return SectionBiomes::Cells(cells.unwrap_or_else(|_| Cells::filled(translator.default_biome())));
    }
    let names = container.into_iter().flat_map(|container| container.each(&["palette"]));
    let palette: smallvec::SmallVec<[Biome; 8]> = names.map(|name| translator.named_biome(name)).collect();
    let first = palette.first().copied().unwrap_or_else(|| translator.default_biome());
    let longs = container.and_then(|container| container.get("data")?.longs()).unwrap_or_default();
    let unpack_into = |out: &mut [Biome]| {
        let indices = Packed::of_section(longs, out.len(), palette.len(), 1);
        if palette.len() > 1 && !indices.is_ok_and(|indices| indices.unpack(&palette, out)) {
            stored.note_unknown("biomes");
        }
    };
    // One bit for each cell already takes more longs than any array of cubes.
    if longs.len() >= CELL_COUNT / 64 {
        let mut cells = [first; CELL_COUNT];
        unpack_into(&mut cells);
        return SectionBiomes::Cells(Cells::from_array(&cells));
    }
    let mut cubes = [[first; 16]; 4];
    unpack_into(cubes.as_flattened_mut());
    SectionBiomes::Cubes(cubes)
}
