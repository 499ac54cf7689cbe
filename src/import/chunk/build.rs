//! From a stored chunk to one of ours.

use std::ops::Range;

use super::{Era, Reader};
use crate::geom::{BlockPos, ChunkPos};
use crate::import::legacy::ForgeIds;
use crate::import::{Fault, entities, legacy};
use crate::nbt::Tag;
use crate::world::summary::LazyChunk;
use crate::world::{Chunk, Compound, PendingTick};

impl Reader<'_, '_> {
    /// The chunk at `pos`, at least as tall as `usual`.
    pub fn build(&mut self, pos: ChunkPos, usual: Range<i32>) -> Result<Chunk, Fault> {
        let (stored, held) = (self.stored, self.sections());
        let mut chunk = Chunk::new(usual.start.min(held.start)..usual.end.max(held.end));
        for y in held {
            chunk.section_mut(y).expect("the chunk was made tall enough").blocks = self.blocks(y);
        }
        self.check()?;
        chunk.biomes = self.biomes.all(self.translator);
        chunk.is_unfinished = !stored.is_finished();

        let old_ids = (stored.era != Era::Palettes).then(|| self.translator.forge_ids());
        let heights = chunk.height_range();
        let moved = |at: BlockPos| heights.contains(&at.y).then(|| within(pos, at));
        for (at, entity) in stored.block_entities().filter_map(|(at, entity)| Some((moved(at)?, entity))) {
            chunk.read_block_entity(at, block_entity(entity, old_ids), self.translator.registry());
        }
        chunk.entities.extend(entities::of_chunk(stored.level, pos, old_ids, self.translator.registry()));
        for (lists, is_fluid) in [(["block_ticks", "TileTicks"], false), (["fluid_ticks", "LiquidTicks"], true)] {
            for tag in stored.level.each(&lists) {
                let Some(at) = tag.position().and_then(moved) else { continue };
                let mut tick = pending_tick(tag, at, is_fluid);
                // Old saves name the block in their own terms, and keep the ticks of liquids with the rest.
                if stored.era != Era::Palettes {
                    let state = &self.translator.registry()[chunk.block(at)];
                    (tick.target, tick.is_fluid) = (state.name().to_owned(), state.fluid.is_some());
                }
                chunk.pending_ticks.push(tick);
            }
        }
        Ok(chunk)
    }
}

/// A block entity's data without its place. One from before 1.13 comes with `old_ids`, and its items get today's names.
pub fn block_entity(tag: Tag, old_ids: Option<&ForgeIds>) -> Compound {
    let fields =
        tag.children().filter(|field| !matches!(field.raw_name(), b"x" | b"y" | b"z" | b"Pos" | b"keepPacked"));
    let mut data: Compound = fields.map(|field| (field.name().into_owned(), field.to_value())).collect();
    if let Some(ids) = old_ids {
        legacy::rename_items(&mut data, ids);
    }
    data
}

/// A tick as a chunk or a litematic has it.
pub fn pending_tick(tag: Tag, pos: BlockPos, is_fluid: bool) -> PendingTick {
    let number = |names: &[&str]| tag.any(names).and_then(Tag::int).unwrap_or(0);
    PendingTick {
        pos,
        target: tag.any(&["i", "Block", "Fluid"]).and_then(Tag::text).unwrap_or_default().into_owned(),
        is_fluid,
        delay: number(&["t", "Time"]),
        priority: number(&["p", "Priority"]),
    }
}

/// Moves a stored position into its chunk: x and z are wrong in a region file that was copied to another place.
pub fn within(chunk: ChunkPos, at: BlockPos) -> BlockPos {
    chunk.origin() + BlockPos::new(at.x & 15, at.y, at.z & 15)
}
