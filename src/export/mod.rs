//! Writes a box of a world as a file that WorldEdit, Litematica or the game can paste.

mod formats;
mod stacks;
mod version;

use std::path::Path;
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::version::{Target, WrittenState};
use crate::audit::DimensionReader;
use crate::block::{Registry, StateId};
use crate::entity::Entity;
use crate::geom::{BlockBox, BlockPos, ChunkPos};
use crate::nbt::Compound;
use crate::output;
use crate::session::{Session, has_extension};
use crate::text::Diagnostic;
use crate::world::{Cells, Chunk, PendingTick, cell_index};

/// A box of 512 blocks a side, which takes 256 MB to hold.
const MAX_CELLS: u64 = 1 << 27;
/// A structure file lists each cell, and halfblock could not open a larger one again.
const MAX_LISTED_CELLS: u64 = 1 << 21;
const MAX_HEIGHT: i32 = 4064;
const MAX_WIDTH: i32 = 65_535;
const MAX_CHUNKS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Sponge,
    Litematica,
    Structure,
}

impl Format {
    /// The one that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        let formats = [("schem", Self::Sponge), ("litematic", Self::Litematica), ("nbt", Self::Structure)];
        formats.into_iter().find_map(|(extension, format)| has_extension(path, extension).then_some(format))
    }
}

/// What was written.
#[derive(Debug)]
pub struct Exported {
    pub area: BlockBox,
    pub data_version: i32,
    pub blocks: u64,
    pub block_entities: usize,
    pub entities: usize,
    pub warnings: Vec<Diagnostic>,
}

/// A box of a world, in the terms of one version of the game.
struct Clipboard<'a> {
    area: BlockBox,
    name: String,
    target: Target,
    registry: &'a Registry,
    /// Only their blocks.
    chunks: FxHashMap<ChunkPos, Chunk>,
    /// Air comes first, as Litematica needs.
    palette: IndexSet<WrittenState>,
    /// By state, its place in the palette.
    indices: Vec<u32>,
    block_entities: Vec<(BlockPos, Compound)>,
    entities: Vec<Entity>,
    ticks: Vec<PendingTick>,
    /// How many cells are not air.
    blocks: u64,
}

/// The box round all of a structure or a scene. A save or a generated world has none.
pub fn whole_build(session: &Session) -> Option<BlockBox> {
    let world = session.cells();
    let entities =
        world.chunks().flat_map(|(_, chunk)| chunk.entities.iter()).map(|entity| BlockBox::cell(entity.cell()));
    let own = session.source().bounds().map_or_else(|| entities.reduce(BlockBox::union), Some);
    own.into_iter().chain(session.built()).reduce(BlockBox::union).filter(|_| world.is_void())
}

/// Writes `area` of the open dimension to `path`. A file of that name is replaced only if `may_replace`.
pub fn write(
    session: &Session,
    area: BlockBox,
    (path, format): (&Path, Format),
    may_replace: bool,
) -> Result<Exported, Diagnostic> {
    check_size(area, format)?;
    crate::task::claim_time()?;
    let (reader, mut warnings) = (DimensionReader::of(session), Vec::new());
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let clipboard = Clipboard::copy(session, &reader, area, name, &mut warnings)?;
    crate::task::advance("exporting", 1, 2)?;
    if format != Format::Litematica && !clipboard.ticks.is_empty() {
        let message = format!("this format has no place for pending ticks, so {} are left out", clipboard.ticks.len());
        warnings.push(Diagnostic::warning(message).help("a .litematic keeps them"));
    }
    let fill = |out: &mut dyn std::io::Write| {
        let mut packed = std::io::BufWriter::new(GzEncoder::new(out, Compression::default()));
        clipboard.write(format, &mut packed).map_err(std::io::Error::other)?;
        packed.into_inner().map_err(std::io::IntoInnerError::into_error)?.finish().map(drop)
    };
    if may_replace { output::write(path, fill) } else { output::create(path, fill) }.map_err(Diagnostic::new)?;
    warnings.extend(clipboard.target.caveat());
    Ok(Exported {
        area,
        data_version: clipboard.target.version,
        blocks: clipboard.blocks,
        block_entities: clipboard.block_entities.len(),
        entities: clipboard.entities.iter().flat_map(Entity::with_riders).count(),
        warnings,
    })
}

fn check_size(area: BlockBox, format: Format) -> Result<(), Diagnostic> {
    let (size, most) = (area.size(), if format == Format::Structure { MAX_LISTED_CELLS } else { MAX_CELLS });
    if area.volume() > most {
        let error =
            Diagnostic::new(format!("the box has {} cells, and the limit for this format is {most}", area.volume()));
        return Err(error.help(format!("a .schem or a .litematic takes {MAX_CELLS}")));
    }
    if size.y > MAX_HEIGHT || size.max_element() > MAX_WIDTH || area.chunks().nth(MAX_CHUNKS).is_some() {
        let limits = format!("{MAX_HEIGHT} blocks high, {MAX_WIDTH} wide and {MAX_CHUNKS} chunks");
        return Err(Diagnostic::new(format!("the box is too large: the limits are {limits}")));
    }
    Ok(())
}

impl<'a> Clipboard<'a> {
    fn copy(
        session: &Session,
        reader: &'a DimensionReader,
        area: BlockBox,
        name: String,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let registry = &*reader.registry;
        let read = |pos: ChunkPos| reader.chunk(pos).map(|chunk| chunk.map(|chunk| (pos, cropped(&chunk, pos, area))));
        let results: Vec<_> = area.chunks().collect_vec().into_par_iter().map(read).collect();
        let (chunks, damage): (Vec<_>, Vec<_>) = results.into_iter().partition_result();
        let absent = chunks.iter().filter(|chunk| chunk.is_none()).count();
        let chunks = chunks.into_iter().flatten().collect_vec();
        if chunks.is_empty() {
            return Err(damage
                .first()
                .map_or_else(|| Diagnostic::new("the world has no chunk in that box"), Diagnostic::new));
        }
        warnings.extend(damage.iter().map(|damage| Diagnostic::warning(damage).help("it is exported as air")));
        warnings.extend(chunks.iter().filter_map(|(_, chunk)| chunk.entities.damage.as_ref()).map(Diagnostic::warning));
        if absent > 0 {
            warnings.push(Diagnostic::warning(format!(
                "{absent} of the box's chunks do not exist, and are exported as air"
            )));
        }

        let with_data = chunks
            .iter()
            .flat_map(|(pos, chunk)| chunk.block_entities(*pos).map(move |(at, data)| (at, chunk.block(at), data)));
        let with_data = with_data.map(|(at, state, data)| (at, state, data.to_full_nbt())).collect_vec();
        let entities = chunks.iter().flat_map(|(_, chunk)| chunk.entities.iter().cloned()).collect_vec();
        let entity_data = entities.iter().map(|entity| entity.to_nbt(registry)).collect_vec();
        let versions: FxHashMap<_, _> =
            chunks.par_iter().map(|(pos, _)| (*pos, reader.source.data_version(*pos))).collect();
        let finished = chunks.iter().filter(|(_, chunk)| !chunk.is_unfinished).collect_vec();
        let deciding = if finished.is_empty() { chunks.iter().collect() } else { finished };
        // A build may have been added to, or be in a format that states no version.
        let is_dated = |version: &Option<i32>| version.is_some() || reader.source.records().is_some();
        let target = Target::choose(
            deciding.iter().map(|(pos, _)| versions[pos]).filter(is_dated),
            with_data.iter().map(|(.., data)| data).chain(&entity_data),
            warnings,
        );

        let is_converted = chunks.par_iter().any(|(pos, _)| reader.source.converted_from(*pos).is_some());
        if is_converted && (!with_data.is_empty() || !entities.is_empty()) {
            let message = "this is converted from another edition, so details such as banners' patterns may be lost";
            warnings.push(Diagnostic::warning(message));
        }

        let (mut palette, mut indices, mut blocks) = (IndexSet::new(), vec![u32::MAX; 1 << 16], 0);
        palette.insert(target.state(&registry[StateId::AIR]));
        indices[StateId::AIR.index()] = 0;
        for (pos, chunk) in &chunks {
            let part = BlockBox::new(pos.origin().with_y(area.min.y), (pos.origin() + 15).with_y(area.max.y));
            for at in part.intersection(area).into_iter().flat_map(BlockBox::cells) {
                let state = &registry[chunk.block(at)];
                blocks += u64::from(!state.is_air());
                if indices[state.id.index()] == u32::MAX {
                    // Nothing is truer to the version than what the game itself wrote.
                    let is_own_version = !is_converted && versions[pos] == Some(target.version);
                    let stored = reader.source.stored(at).filter(|_| is_own_version);
                    let stored = stored.and_then(|text| WrittenState::meaning(&text, state.id, registry));
                    indices[state.id.index()] =
                        palette.insert_full(stored.unwrap_or_else(|| target.state(state))).0 as u32;
                }
            }
        }
        let block_entity =
            |(at, state, data): (_, StateId, _)| (at, target.block_entity(data, &registry[state], registry));
        let block_entities = with_data.into_iter().map(block_entity).collect();
        let ticks = pending_ticks(session, reader, area, &chunks);
        let chunks = chunks.into_iter().collect();
        Ok(Self { area, name, target, registry, chunks, palette, indices, block_entities, entities, ticks, blocks })
    }

    /// Each cell's place in the palette: x changes fastest, then z, then y.
    fn cells(&self) -> impl Iterator<Item = u32> + '_ {
        let BlockBox { min, max } = self.area;
        let rows = itertools::iproduct!(min.y..=max.y, min.z..=max.z, min.x >> 4..=max.x >> 4);
        rows.flat_map(move |(y, z, chunk_x)| {
            let section = self.chunks.get(&ChunkPos::new(chunk_x, z >> 4)).and_then(|chunk| chunk.section(y >> 4));
            let state =
                move |x| section.map_or(StateId::AIR, |section| section.blocks.get(cell_index(BlockPos::new(x, y, z))));
            (min.x.max(chunk_x * 16)..=max.x.min(chunk_x * 16 + 15)).map(move |x| self.indices[state(x).index()])
        })
    }
}

/// As much of a chunk as reaches into `area`, without its light.
fn cropped(chunk: &Arc<Chunk>, pos: ChunkPos, area: BlockBox) -> Chunk {
    let held = chunk.section_range();
    let mut part = Chunk::new(held.start.max(area.min.y >> 4)..held.end.min((area.max.y >> 4) + 1));
    for y in part.section_range() {
        let blocks = chunk.section(y).map_or_else(|| Cells::filled(StateId::AIR), |section| section.blocks.clone());
        part.section_mut(y).expect("it is in the range").blocks = blocks;
    }
    for (at, data) in chunk.block_entities(pos).filter(|(at, _)| area.contains(*at)) {
        part.set_block_entity(at, Some(Arc::clone(data)));
    }
    part.entities.extend(chunk.entities.iter().filter(|entity| area.contains(entity.cell())).cloned());
    part.entities.damage.clone_from(&chunk.entities.damage);
    part.pending_ticks.extend(chunk.pending_ticks.iter().filter(|tick| area.contains(tick.pos)).cloned());
    part.is_unfinished = chunk.is_unfinished;
    part
}

/// In the order in which they will run. The simulation has taken over those of the chunks that it has met.
fn pending_ticks(
    session: &Session,
    reader: &DimensionReader,
    area: BlockBox,
    chunks: &[(ChunkPos, Chunk)],
) -> Vec<PendingTick> {
    let running = session.sim().scheduled(|pos| area.contains(pos)).into_iter().map(|tick| PendingTick {
        pos: tick.pos,
        target: reader.registry[tick.target].name().to_owned(),
        is_fluid: tick.is_fluid,
        delay: tick.delay.try_into().unwrap_or(i32::MAX),
        priority: tick.priority.into(),
    });
    let stored =
        chunks.iter().filter(|(pos, _)| !reader.is_own(*pos)).flat_map(|(_, chunk)| chunk.pending_ticks.clone());
    running.chain(stored).unique_by(|tick| (tick.pos, tick.is_fluid)).collect()
}

/// `31 by 21 by 31, with 4120 blocks and 3 entities, for 1.20.4`.
impl std::fmt::Display for Exported {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (size, Self { blocks, entities, .. }) = (self.area.size(), self);
        let entities = format!("{entities} {}", if *entities == 1 { "entity" } else { "entities" });
        let version = version::name(self.data_version);
        write!(f, "{} by {} by {}, with {blocks} blocks and {entities}, for {version}", size.x, size.y, size.z)
    }
}
