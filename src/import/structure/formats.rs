//! The structure formats that are NBT: Sponge's, MCEdit's, Litematica's and the game's own.

use glam::{DVec3, I64Vec3, IVec3};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Block, Key, NOTHING, Structure, sections_round};
use crate::geom::{BlockPos, ChunkPos, cell_of};
use crate::import::chunk::{block_entity, pending_tick};
use crate::import::legacy::{self, ForgeIds, Number};
use crate::import::names::{Entry, FIRST_FLAT_VERSION};
use crate::import::packed::{Packed, nibble};
use crate::import::{Fault, entities};
use crate::nbt::Tag;
use crate::world::Biome;

/// Tells the format by its fields, since extensions are often wrong.
pub fn read(root: Tag) -> Result<Structure, Fault> {
    let root = root.get("Schematic").filter(|inner| inner.is_compound()).unwrap_or(root);
    let has = |name| root.get(name).is_some();
    let read = match root.get("Blocks").and_then(Tag::bytes) {
        _ if has("Regions") => litematic,
        Some(_) if has("Width") => mcedit,
        _ if has("Width") && (has("Version") || has("Palette")) => sponge,
        _ if has("size") && has("blocks") => vanilla,
        _ => return Err(Fault::NotAStructure),
    };
    let mut structure = read(root)?;
    structure.add_entities(BlockPos::ZERO, root);
    Ok(structure)
}

/// A structure with the size and the credits that `root` gives.
fn begin(root: Tag, format: &str, size: I64Vec3) -> Result<Structure, Fault> {
    let version = root.int_at("Version").map(|version| format!(" {version}")).unwrap_or_default();
    let credit = |names: &[&str]| {
        Some(root.get("Metadata").unwrap_or(root).any(names)?.text()?.into_owned()).filter(|text| !text.is_empty())
    };
    Ok(Structure {
        name: credit(&["Name"]),
        author: credit(&["Author", "author"]),
        data_version: root.any(&["DataVersion", "MinecraftDataVersion"]).and_then(Tag::int),
        ..Structure::new(format!("{format}{version}"), size)?
    })
}

/// The sides are unsigned shorts.
fn schematic_size(root: Tag) -> Result<I64Vec3, Fault> {
    let side = |name| {
        root.get(name)
            .and_then(Tag::long)
            .map(|side| if side < 0 { side & 0xffff } else { side })
            .ok_or(Fault::Missing(name))
    };
    Ok(I64Vec3::new(side("Width")?, side("Height")?, side("Length")?))
}

fn volume(size: IVec3) -> usize {
    size.as_usizevec3().element_product()
}

impl Structure {
    fn named_keys<'a>(&mut self, palette: impl Iterator<Item = Tag<'a>>) -> Result<Vec<Key>, Fault> {
        palette.map(|entry| self.key(Block::Named(Entry::read(entry)?))).collect()
    }

    /// A version can lie, so the names must be old too. Call this once the palette is whole.
    fn judge_age(&mut self) {
        let is_old = |block: &Block| !matches!(block, Block::Named(entry) if !legacy::is_old_name(entry));
        self.is_old =
            self.data_version.is_none_or(|version| version < FIRST_FLAT_VERSION) && self.palette.iter().all(is_old);
    }

    /// `id` is for the formats that keep a block entity's id apart from its data.
    fn add_block_entity(&mut self, pos: BlockPos, data: Tag, id: Option<Tag>) {
        let mut data = block_entity(data, self.is_old.then_some(&self.forge_ids));
        data.remove("Id");
        data.extend(id.map(|id| ("id".to_owned(), id.to_value())));
        if let Some(column) = self.column_at(pos) {
            column.block_entities.push((pos, data.into()));
        }
    }

    /// `WorldEdit` gives entities their places in the world that they were copied from, and says where the copy began.
    fn add_entities(&mut self, corner: BlockPos, holder: Tag) {
        let old_origin = ["WEOriginX", "WEOriginY", "WEOriginZ"].map(|name| holder.int_at(name).unwrap_or(0)).into();
        let origin = holder.get("Offset").and_then(Tag::position).unwrap_or(old_origin).as_dvec3();
        let size = self.size.as_dvec3();
        let outside_by = |pos: DVec3| pos.distance(pos.clamp(DVec3::ZERO, size));
        for mut listed in entities::listed(holder, self.is_old.then_some(&self.forge_ids)) {
            listed.pos += corner.as_dvec3();
            if outside_by(listed.pos) > outside_by(listed.pos - origin).max(1.0) {
                listed.pos -= origin;
            }
            // Editors leave entities behind far outside the box.
            if outside_by(listed.pos) < 16.0 {
                self.columns.entry(ChunkPos::of(cell_of(listed.pos))).or_default().entities.push(listed);
            }
        }
    }

    fn add_ticks(&mut self, corner: BlockPos, list: Option<Tag>, is_fluid: bool) {
        for (place, tag) in (0..).zip(list.into_iter().flat_map(Tag::children)) {
            let Some(pos) = tag.position().map(|at| at.saturating_add(corner)) else { continue };
            if let Some(column) = self.column_at(pos) {
                let order = tag.get("SubTick").and_then(Tag::long).unwrap_or(place);
                column.ticks.push((order, pending_tick(tag, pos, is_fluid)));
            }
        }
    }
}

fn sponge(root: Tag) -> Result<Structure, Fault> {
    let mut structure = begin(root, "Sponge schematic", schematic_size(root)?)?;
    sections_round(BlockPos::ZERO, structure.size)?;
    let blocks = root.get("Blocks").unwrap_or(root);
    // Version 3 may have biomes or entities alone.
    if let Some(data) = blocks.any(&["BlockData", "Data"]) {
        let mut keys = FxHashMap::default();
        for entry in blocks.get("Palette").ok_or(Fault::Missing("Palette"))?.children() {
            keys.insert(
                entry.int().ok_or(Fault::Missing("Palette"))?,
                structure.key(Block::Named(Entry::parse(&entry.name())))?,
            );
        }
        let cells = varints(data.bytes().ok_or(Fault::Missing("BlockData"))?).take(volume(structure.size));
        let cells: Vec<Key> =
            cells.map(|index| keys.get(&index).copied().ok_or(Fault::OutsidePalette)).try_collect()?;
        if cells.len() < volume(structure.size) {
            return Err(Fault::WrongLength("BlockData"));
        }
        structure.fill(BlockPos::ZERO, structure.size, |index, _| Ok(cells[index]))?;
    } else if root.int_at("Version") < Some(3) || root.get("Blocks").is_some() {
        return Err(Fault::Missing("BlockData"));
    }
    // Version 1 has no `DataVersion`, and nearly all its files are from WorldEdit for 1.13.
    if structure.palette.iter().any(|block| matches!(block, Block::Named(entry) if legacy::has_old_properties(entry))) {
        structure.judge_age();
    }
    for entity in blocks.each(&["BlockEntities", "TileEntities"]) {
        let data = entity.get("Data").filter(|data| data.is_compound()).unwrap_or(entity);
        if let Some(pos) = entity.get("Pos").and_then(Tag::position) {
            structure.add_block_entity(pos, data, entity.get("Id"));
        }
    }
    structure.biomes = sponge_biomes(root, structure.size).unwrap_or_default();
    Ok(structure)
}

/// Version 2 has one for each column, and version 3 one for each cell, of which the top layer is kept.
fn sponge_biomes(root: Tag, size: IVec3) -> Option<Vec<Biome>> {
    let (palette, data, layers) = match root.get("Biomes") {
        Some(biomes) => (biomes.get("Palette")?, biomes.get("Data")?, size.y.max(1)),
        None => (root.get("BiomePalette")?, root.get("BiomeData")?, 1),
    };
    let biomes: FxHashMap<i32, Biome> =
        palette.children().filter_map(|entry| Some((entry.int()?, Biome::named(&entry.name())))).collect();
    let top = varints(data.bytes()?).skip(volume(size.with_y(layers - 1))).take(volume(size.with_y(1)));
    top.map(|index| biomes.get(&index).copied()).collect()
}

/// Seven bits a byte, lowest first; the top bit says that more follow.
fn varints(bytes: &[u8]) -> impl Iterator<Item = i32> {
    bytes
        .split_inclusive(|byte| *byte < 128)
        .map(|bytes| bytes.iter().rev().fold(0, |value, byte| value << 7 | i32::from(byte & 127)))
}

fn mcedit(root: Tag) -> Result<Structure, Fault> {
    let mut structure = begin(root, "MCEdit schematic", schematic_size(root)?)?;
    structure.is_classic = root.text_at("Materials").is_some_and(|materials| materials == "Classic");
    structure.is_old = !structure.is_classic;
    structure.forge_ids = ForgeIds::of_schematic(root);
    let array = |name| root.get(name).and_then(Tag::bytes).unwrap_or_default();
    let (low, data, add_nibbles, add_bytes) = (array("Blocks"), array("Data"), array("AddBlocks"), array("Add"));
    if low.len() != volume(structure.size) {
        return Err(Fault::WrongLength("Blocks"));
    }
    if !data.is_empty() && data.len() < low.len() {
        return Err(Fault::WrongLength("Data"));
    }
    // WorldEdit puts the first of each pair in the low nibble; MCEdit and Schematica, in the high one.
    let swap = usize::from(root.any(&["WEOriginX", "WEOffsetX"]).is_none());
    let number = |index: usize| {
        let high = add_bytes.get(index).map_or_else(|| nibble(add_nibbles, index ^ swap), |byte| byte & 15);
        usize::from(high) << 12
            | usize::from(low[index]) << 4
            | usize::from(data.get(index).map_or(0, |meta| meta & 15))
    };
    let mut keys = vec![NOTHING; 1 << 16];
    for number in (0..low.len()).map(number) {
        if keys[number] == NOTHING {
            keys[number] =
                structure.key(Block::Numbered(Number { id: number as u32 >> 4, meta: number as u16 & 15 }))?;
        }
    }
    structure.fill(BlockPos::ZERO, structure.size, |index, _| Ok(keys[number(index)]))?;
    for (pos, entity) in root.each(&["TileEntities"]).filter_map(|entity| Some((entity.position()?, entity))) {
        structure.add_block_entity(pos, entity, None);
    }
    structure.add_ticks(BlockPos::ZERO, root.get("TileTicks"), false);
    Ok(structure)
}

fn litematic(root: Tag) -> Result<Structure, Fault> {
    let place = |region: Tag| {
        let vector = |name| region.get(name).and_then(Tag::position).map(IVec3::as_i64vec3).ok_or(Fault::Missing(name));
        // A negative size reaches back from the position, which is still a cell of the region.
        let (position, size) = (vector("Position")?, vector("Size")?);
        Ok::<_, Fault>((position + (size + 1).min(I64Vec3::ZERO), size.abs()))
    };
    let mut regions: Vec<_> =
        root.each(&["Regions"]).map(|region| place(region).map(|place| (region, place))).try_collect()?;
    regions.retain(|(_, (_, size))| size.min_element() > 0);
    let min = regions.iter().map(|(_, (corner, _))| *corner).reduce(I64Vec3::min).unwrap_or_default();
    let end = regions.iter().map(|(_, (corner, size))| corner + size).reduce(I64Vec3::max).unwrap_or_default();
    let mut structure = begin(root, "Litematica schematic", end - min)?;
    let air = structure.key(Block::Named(Entry::parse("minecraft:air")))?;
    for &(region, (corner, size)) in &regions {
        let keys = structure.named_keys(region.each(&["BlockStatePalette"]))?;
        let longs = region.get("BlockStates").and_then(Tag::longs).ok_or(Fault::Missing("BlockStates"))?;
        let indices = Packed::of_litematic(longs, volume(size.as_ivec3()), keys.len())?;
        structure.fill((corner - min).as_ivec3(), size.as_ivec3(), |index, held| {
            // Where regions overlap, one's air does not erase another's blocks.
            let key = *keys.get(indices.get(index)).ok_or(Fault::OutsidePalette)?;
            Ok(if key == air && held != NOTHING { held } else { key })
        })?;
    }
    if root.int_at("Version") < Some(5) || structure.data_version.is_some() {
        structure.judge_age();
    }
    for (region, (corner, _)) in regions {
        let corner = (corner - min).as_ivec3();
        for (at, entity) in region.each(&["TileEntities"]).filter_map(|entity| Some((entity.position()?, entity))) {
            structure.add_block_entity(at.saturating_add(corner), entity.get("TileNBT").unwrap_or(entity), None);
        }
        // Unlike all else in a region, entities are placed from its position.
        if let Some(position) = region.get("Position").and_then(Tag::position) {
            structure.add_entities((position.as_i64vec3() - min).as_ivec3(), region);
        }
        structure.add_ticks(corner, region.get("PendingBlockTicks"), false);
        structure.add_ticks(corner, region.get("PendingFluidTicks"), true);
    }
    Ok(structure)
}

fn vanilla(root: Tag) -> Result<Structure, Fault> {
    let size = root.get("size").and_then(Tag::position).ok_or(Fault::Missing("size"))?;
    let mut structure = begin(root, "Minecraft structure", size.as_i64vec3())?;
    // Of several palettes, as shipwrecks have, the game picks one by chance.
    let palette = root.get("palette").or_else(|| root.each(&["palettes"]).next()).ok_or(Fault::Missing("palette"))?;
    let keys = structure.named_keys(palette.children())?;
    structure.judge_age();
    for block in root.each(&["blocks"]) {
        let pos = block.get("pos").and_then(Tag::position).ok_or(Fault::Missing("pos"))?;
        let state = block.int_at("state").ok_or(Fault::Missing("state"))?;
        structure.set(pos, *keys.get(state as usize).ok_or(Fault::OutsidePalette)?)?;
        if let Some(data) = block.get("nbt").filter(|data| data.is_compound()) {
            structure.add_block_entity(pos, data, None);
        }
    }
    Ok(structure)
}
