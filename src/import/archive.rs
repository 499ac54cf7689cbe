//! A save as the map reads it: region by region, unpacking only the sections that show from above.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::chunk::{Reader, Stored, block_entity, within};
use super::legacy::Omissions;
use super::names::Translator;
use super::source::SaveSource;
use super::{Fault, legacy};
use crate::block::{Behaviour, Registry, StateId};
use crate::geom::{BlockBox, BlockPos, ChunkPos};
use crate::world::contents::Sign;
use crate::world::summary::{Archive, ChunkFacts, ChunkStatus, ChunkSummary, Column, LazyChunk, RegionPos, Surveyor};
use crate::world::{Marker, MarkerKind, cell_index};

impl Archive for SaveSource {
    fn regions(&self) -> Vec<RegionPos> {
        self.store.regions()
    }

    fn regions_near(&self, area: BlockBox) -> Vec<RegionPos> {
        self.store.regions_near(area)
    }

    fn stamp(&self, region: RegionPos) -> u64 {
        let version = self.store.version(region);
        self.watch.lock().saw_version(region, version);
        version
    }

    fn known_regions(&self) -> Vec<RegionPos> {
        self.store.known_regions()
    }

    fn saved_stamp(&self) -> String {
        self.store.saved_version()
    }

    fn identity(&self) -> Option<String> {
        Some(self.store.identity())
    }

    fn summarize(
        &self,
        region: RegionPos,
        surveyor: &Surveyor,
        wanted: &mut dyn FnMut(ChunkPos) -> bool,
        found: &mut dyn FnMut(ChunkPos, ChunkSummary),
    ) {
        let open = self.store.open(region);
        if let Some((_, version)) = open.header() {
            self.watch.lock().saw_version(region, version);
        }
        let mut translator = self.translator(surveyor.registry());
        for pos in open.chunks() {
            if !wanted(pos) {
                continue;
            }
            let mut summary =
                match self.read(&open, pos, |stored| self.summarize_chunk(stored, pos, &mut translator, surveyor)) {
                    Ok(Some(summary)) => summary,
                    Ok(None) => continue,
                    Err(damage) => {
                        let facts = ChunkFacts { status: ChunkStatus::Damaged, ..ChunkFacts::default() };
                        ChunkSummary { facts, damage: Some(damage.to_string()), ..ChunkSummary::default() }
                    }
                };
            summary.facts.saved = open.saved_at(pos).unwrap_or(0);
            found(pos, summary);
        }
    }
}

impl SaveSource {
    fn summarize_chunk(
        &self,
        stored: &Stored,
        pos: ChunkPos,
        translator: &mut Translator,
        surveyor: &Surveyor,
    ) -> Result<ChunkSummary, Fault> {
        let mut reader = Reader::new(stored, translator);
        let mut columns = reader.has_terrain().then(|| surveyor.columns(&mut reader));
        reader.check()?;
        match (&mut columns, self.omissions(stored.era)) {
            (Some(columns), Some(Omissions::OldJava)) => correct_names(columns, &mut reader, pos, surveyor.registry())?,
            (Some(columns), Some(Omissions::Bedrock)) => correct_plants(columns, &mut reader, surveyor.registry()),
            _ => {}
        }
        let status = if stored.is_finished() { ChunkStatus::Finished } else { ChunkStatus::Unfinished };
        let facts = ChunkFacts { status, inhabited: stored.inhabited_ticks().try_into().unwrap_or(u32::MAX), saved: 0 };
        Ok(ChunkSummary {
            facts,
            columns,
            signs: signs(stored, pos),
            damage: None,
            is_doubtful: self.doubts(stored).next().is_some() || self.save().is_partly_lost(),
        })
    }
}

/// An old number does not say which plant or which colour of bed it is. A chunk that shows one is read whole.
fn correct_names(
    columns: &mut [Column; 256],
    reader: &mut Reader,
    pos: ChunkPos,
    registry: &Registry,
) -> Result<(), Fault> {
    let is_doubtful = |state: StateId| legacy::may_be_misnamed(&registry[state]);
    if columns.iter().map(|column| column.top).dedup().any(is_doubtful) {
        let mut chunk = reader.build(pos, 0..0)?;
        legacy::complete(&mut chunk, pos, Omissions::OldJava, registry, &|_| StateId::AIR);
        for (place, column) in (0..).zip(columns).filter(|(_, column)| is_doubtful(column.top)) {
            column.top = chunk.block(BlockPos::new(place % 16, column.y.into(), place / 16));
        }
    }
    Ok(())
}

/// Older versions of Bedrock call the upper half of any tall plant a sunflower.
fn correct_plants(columns: &mut [Column; 256], reader: &mut Reader, registry: &Registry) {
    let mut sections = FxHashMap::default();
    for (place, column) in (0..).zip(columns) {
        let top = &registry[column.top];
        if top.block.behaviour == Behaviour::TallPlant && top.get("half") == Some("upper") {
            let below = BlockPos::new(place % 16, i32::from(column.y) - 1, place / 16);
            let lower =
                sections.entry(below.y >> 4).or_insert_with(|| reader.blocks(below.y >> 4)).get(cell_index(below));
            if registry[lower].block.behaviour == Behaviour::TallPlant {
                column.top = registry.with(lower, "half", "upper");
            }
        }
    }
}

fn signs(stored: &Stored, pos: ChunkPos) -> Vec<Marker> {
    let signs =
        stored.block_entities().filter(|(_, entity)| entity.any(&["front_text", "back_text", "Text1"]).is_some());
    let with_text = signs.filter_map(|(at, entity)| {
        let label = Sign::of(&block_entity(entity, None))?.label();
        (!label.is_empty()).then(|| Marker { kind: MarkerKind::Sign, pos: within(pos, at), label })
    });
    with_text.collect()
}
