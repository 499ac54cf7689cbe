//! A structure as chunks, with the void all round it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{DVec3, IVec3};
use itertools::Itertools;

use super::{Block, Structure};
use crate::block::{Registry, StateId};
use crate::geom::{BlockBox, BlockPos, ChunkPos, Pose};
use crate::import::bedrock;
use crate::import::legacy::{self, Number, Omissions};
use crate::import::names::{Numbering, Translator};
use crate::import::warnings::Warnings;
use crate::picture::Rgb;
use crate::world::framing::frame;
use crate::world::{Biome, Biomes, Cells, Chunk, ChunkSource, DamagedChunk, Dimension, World};

impl Structure {
    /// The state of each key.
    pub(super) fn states(&self, registry: &Registry) -> Vec<StateId> {
        let numbering = if self.is_classic { Numbering::Definitions } else { Numbering::Java(&self.forge_ids) };
        let mut translator = Translator::new(registry, numbering, Biome::PLAINS);
        translator.set_data_version(self.data_version);
        let state = |block: &Block| match block {
            Block::Nothing => StateId::AIR,
            Block::Named(entry) if self.is_old => legacy::from_old_entry(entry).intern(registry),
            Block::Named(entry) => translator.named(entry.clone()),
            Block::Numbered(number) => translator.numbered(*number),
            Block::Bedrock { layers, decided } => {
                let is_wet = layers.get(1).is_some_and(|second| bedrock::is_water(&second.to_java()));
                decided.clone().unwrap_or_else(|| layers[0].to_java()).intern_with_water(is_wet, registry)
            }
            Block::Voxel { color, is_glass } => nearest_in_color(*color, *is_glass, registry),
        };
        self.palette.iter().map(state).collect()
    }

    fn sections(&self) -> Range<i32> {
        let usual = Dimension::overworld().sections;
        usual.start..usual.end.max(self.size.y / 16 + 1)
    }

    pub(super) fn chunk(&self, pos: ChunkPos, states: &[StateId], registry: &Registry) -> Chunk {
        let mut chunk = Chunk::new(self.sections());
        let Some(column) = self.columns.get(&pos) else { return chunk };
        for (y, keys) in &column.sections {
            let state = |key| states[usize::from(key)];
            chunk.section_mut(*y).expect("the chunk is as tall as the structure").blocks =
                keys.dense().map_or_else(|| Cells::filled(state(keys.get(0))), |keys| Cells::compact(&keys.map(state)));
        }
        for (at, data) in &column.block_entities {
            chunk.read_block_entity(*at, (**data).clone(), registry);
        }
        chunk.entities.extend(column.entities.iter().filter_map(|listed| listed.entity(registry)));
        chunk.pending_ticks =
            column.ticks.iter().sorted_by_key(|(order, _)| *order).map(|(_, tick)| tick.clone()).collect();
        if let Some(omissions) =
            self.is_old.then_some(Omissions::OldJava).or(self.is_bedrock.then_some(Omissions::Bedrock))
        {
            legacy::complete(&mut chunk, pos, omissions, registry, &|at| states[usize::from(self.key_at(at))]);
        }
        if !self.biomes.is_empty() {
            chunk.biomes = Biomes::Columns(Arc::new(std::array::from_fn(|index| {
                let at = (pos.origin() + IVec3::new(index as i32 % 16, 0, index as i32 / 16))
                    .min(self.size - 1)
                    .as_usizevec3();
                self.biomes.get(at.z * self.size.x as usize + at.x).copied().unwrap_or_default()
            })));
        }
        chunk
    }
}

/// The plain building block that looks most like a voxel.
fn nearest_in_color(color: Rgb, is_glass: bool, registry: &Registry) -> StateId {
    let is_plain = |name: &str| match name.rsplit('_').next() {
        Some("glass") => is_glass && name.contains("stained"),
        Some("concrete" | "wool" | "terracotta") => !is_glass && !name.contains("glazed"),
        _ => false,
    };
    let distance = |state: &StateId| {
        let [ours, theirs] =
            [color, registry[*state].colors.natural].map(|color| IVec3::from(color.to_array().map(i32::from)));
        // The eye minds green most.
        ((ours - theirs) * (ours - theirs)).dot(IVec3::new(3, 4, 2))
    };
    let states = registry.blocks().filter(|block| is_plain(&block.name)).map(|block| block.default_state);
    states.min_by_key(distance).unwrap_or_else(|| registry.named("minecraft:stone"))
}

pub struct StructureSource {
    structure: Structure,
    dimension: Dimension,
    /// Ids keep their meaning when packs are reloaded, so the palette is translated once.
    states: OnceLock<Vec<StateId>>,
    warnings: Warnings,
}

impl StructureSource {
    pub fn new(structure: Structure) -> Self {
        let dimension = Dimension { sections: structure.sections(), ..Dimension::overworld() };
        let warnings = Warnings::default();
        structure.warnings().into_iter().for_each(|warning| warnings.add(warning));
        Self { warnings, structure, dimension, states: OnceLock::new() }
    }

    fn states(&self, registry: &Registry) -> &[StateId] {
        self.states.get_or_init(|| self.structure.states(registry))
    }
}

impl ChunkSource for StructureSource {
    fn dimension(&self) -> &Dimension {
        &self.dimension
    }

    fn load(&self, pos: ChunkPos, registry: &Registry) -> Result<Option<Chunk>, DamagedChunk> {
        Ok(Some(self.structure.chunk(pos, self.states(registry), registry)))
    }

    /// The regions of a litematic may lie far apart, so a large area is not gone through.
    fn chunks_in(&self, area: BlockBox) -> Vec<ChunkPos> {
        let columns = &self.structure.columns;
        let area = BlockBox::new((area.min >> 4u8).with_y(0), (area.max >> 4u8).with_y(0));
        if area.volume() < columns.len() as u64 {
            return area.cells().map(|at| ChunkPos::new(at.x, at.z)).filter(|pos| columns.contains_key(pos)).collect();
        }
        self.structure.chunks().into_iter().filter(|pos| area.contains(pos.section(0).0)).collect()
    }

    fn start(&self, registry: &Registry) -> Pose {
        let is_built: Vec<bool> = self.states(registry).iter().map(|state| !registry[*state].is_air()).collect();
        let columns = self.structure.columns.iter();
        let sections =
            columns.flat_map(|(pos, column)| column.sections.iter().map(|(y, keys)| (pos.section(*y), keys)));
        frame(sections, |key| is_built[usize::from(key)]).unwrap_or_else(|| Pose::standing(DVec3::ZERO, 0.0, 0.0))
    }

    fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    fn note_time_has_run(&self) {
        if self.structure.is_bedrock {
            self.warnings.add(bedrock::CAVEAT.to_owned());
        }
    }

    fn empty_world(&self) -> World {
        World::void(self.dimension.sections.clone())
    }

    fn stored(&self, pos: BlockPos) -> Option<String> {
        match &self.structure.palette[usize::from(self.structure.key_at(pos))] {
            Block::Nothing => None,
            Block::Named(entry) => Some(entry.to_string()),
            Block::Numbered(number) => Some(Number::to_string(number)),
            Block::Bedrock { layers, .. } => Some(bedrock::describe(layers)),
            Block::Voxel { color, .. } => Some(color.to_string()),
        }
    }

    fn data_version(&self, _pos: ChunkPos) -> Option<i32> {
        self.structure.data_version.filter(|_| !self.structure.is_old)
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(BlockBox::new(BlockPos::ZERO, (self.structure.size - 1).max(IVec3::ZERO)))
    }
}
