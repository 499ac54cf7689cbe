//! The places of a dimension that have a name: structures, portals, beds and bookmarks.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::reader::OpenRegion;
use super::{DimensionReader, Scope};
use crate::block::{StateCache, StateId, short};
use crate::geom::{BlockPos, ChunkPos, cell_of};
use crate::text::{self, Diagnostic};
use crate::world::find::Report;
use crate::world::records::Records;
use crate::world::summary::Archive;
use crate::world::{Chunk, ChunkSource, DamagedChunk, MarkerKind, cell_offset};
use crate::{output, store};

const PORTALS: [&str; 3] = ["nether_portal", "end_portal", "end_gateway"];
/// Portal blocks this close together are one portal.
const PORTAL_WIDTH: i32 = 6;

const MAX_BOOKMARKS: usize = 1000;
const MAX_NAME: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PlaceKind {
    Bookmark,
    Spawn,
    Player,
    Bed,
    Structure,
    Portal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    #[serde(rename = "place")]
    pub kind: PlaceKind,
    /// Outside text: a structure's or a portal's id, a player's name or a bookmark's.
    pub name: String,
    pub pos: BlockPos,
}

impl Place {
    /// `village_plains` or `bed of Alex`. Not yet made printable.
    pub fn label(&self) -> String {
        match self.kind {
            PlaceKind::Spawn | PlaceKind::Structure | PlaceKind::Portal => short(&self.name).to_owned(),
            // A single-player save may not name its player.
            PlaceKind::Player if self.name == self.kind.to_string() => self.name.clone(),
            PlaceKind::Bed => format!("bed of {}", self.name),
            PlaceKind::Bookmark | PlaceKind::Player => format!("{} {}", self.kind, self.name),
        }
    }
}

/// Reports the spawn, the players and their beds at once, and then the structures and portals as it reads the chunks.
pub fn list<B>(
    reader: &DimensionReader,
    scope: Scope,
    mut report: impl FnMut(Report<Place>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (players, damage) = reader.players();
    damage.into_iter().map(Report::Damaged).try_for_each(&mut report)?;
    let spawn = reader.source.markers().into_iter().filter(|marker| marker.kind == MarkerKind::Spawn);
    let spawn = spawn.map(|marker| Place { kind: PlaceKind::Spawn, name: marker.label, pos: marker.pos });
    let of_players = players.iter().flat_map(|player| {
        let here = (PlaceKind::Player, cell_of(player.pose.feet()), &player.dimension);
        let bed = player.bed.as_ref().map(|(pos, dimension)| (PlaceKind::Bed, *pos, dimension));
        let places = [here].into_iter().chain(bed).filter(|(.., dimension)| **dimension == *reader.name);
        places.map(|(kind, pos, _)| Place { kind, name: player.name.clone(), pos })
    });
    spawn.chain(of_players).filter(|place| scope.contains(place.pos)).map(Report::Found).try_for_each(&mut report)?;

    let verdicts = StateCache::new();
    let is_portal = |id| *verdicts.get(id, || PORTALS.contains(&reader.registry[id].block.short_name()));
    let places = |region: &OpenRegion, pos| -> Result<Vec<_>, DamagedChunk> {
        let structures = region.record(pos)?.into_iter().flat_map(|record| record.structures);
        let structures = structures.map(|(name, pos)| Place { kind: PlaceKind::Structure, name, pos });
        let portals = reader.chunk_holding(pos, &is_portal)?.map(|chunk| portals(&chunk, pos, is_portal));
        let portals = portals.into_iter().flatten().map(|(pos, state)| Place {
            kind: PlaceKind::Portal,
            name: reader.registry[state].name().to_owned(),
            pos,
        });
        Ok(structures
            .chain(portals)
            .filter(|place| scope.contains(place.pos))
            .map(|place| (place.pos, place))
            .collect())
    };
    let read = |region: &OpenRegion, pos| match places(region, pos) {
        Ok(places) => (places, Vec::new()),
        Err(damage) => (Vec::new(), vec![damage.to_string()]),
    };
    // A portal that stands across a chunk's border is found on both sides.
    let mut seen = rustc_hash::FxHashMap::<ChunkPos, Vec<BlockPos>>::default();
    let listed = reader.source.records().map(Records::structures).into_iter().flatten();
    let listed = listed.filter(|(_, pos)| scope.contains(*pos));
    let listed = listed.map(|(name, pos)| (pos, Place { kind: PlaceKind::Structure, name, pos }));
    reader.search(scope, listed.collect(), read, |found| {
        if let Report::Found(Place { kind: PlaceKind::Portal, pos, .. }) = found {
            let mut near = ChunkPos::of(pos).square(1).filter_map(|chunk| seen.get(&chunk)).flatten();
            if near.any(|other| is_one_portal(pos, *other)) {
                return ControlFlow::Continue(());
            }
            seen.entry(ChunkPos::of(pos)).or_default().push(pos);
        }
        report(found)
    })
}

fn is_one_portal(a: BlockPos, b: BlockPos) -> bool {
    (a - b).abs().max_element() <= PORTAL_WIDTH
}

/// The lowest north-west cell of each portal in a chunk.
fn portals(chunk: &Chunk, pos: ChunkPos, is_portal: impl Fn(StateId) -> bool) -> Vec<(BlockPos, StateId)> {
    let mut corners = Vec::new();
    for (y, _) in chunk.sections().filter(|(_, section)| section.blocks.runs().any(|(state, _)| is_portal(state))) {
        for at in (0..crate::world::CELL_COUNT).map(|index| pos.section(y).origin() + cell_offset(index)) {
            let state = chunk.block(at);
            let continues = |step: &BlockPos| ChunkPos::of(at - step) == pos && chunk.block(at - step) == state;
            if is_portal(state) && !BlockPos::AXES.iter().any(continues) {
                corners.push((at, state));
            }
        }
    }
    corners
}

/// The places that one viewer has named in one dimension. They are kept in the data folder, and never in the world.
#[derive(Debug, Default)]
pub struct Bookmarks {
    /// Without one, they last as long as the visit.
    file: Option<PathBuf>,
    places: BTreeMap<String, BlockPos>,
}

impl Bookmarks {
    /// Those of `owner` in the world called `title`. A save is known by its path.
    pub fn open(source: &dyn ChunkSource, title: &str, owner: &str) -> Result<Self, Diagnostic> {
        let world = source.archive().and_then(Archive::identity).unwrap_or_else(|| title.to_owned());
        let key = xxh3_64([&*world, &source.dimension().name, owner].join("\0").as_bytes());
        let file = store::data_folder("bookmarks").map(|folder| folder.join(format!("{key:016x}.json")));
        let read = |path: &PathBuf| {
            serde_json::from_str(&text::read(path)?).map_err(|error| Diagnostic::new(error).in_file(path.display()))
        };
        Ok(Self { places: file.as_ref().filter(|path| path.exists()).map(read).transpose()?.unwrap_or_default(), file })
    }

    pub fn places(&self) -> Vec<Place> {
        let limit = BlockPos::splat(crate::geom::WORLD_LIMIT);
        let place = |(name, pos): (&String, &BlockPos)| Place {
            kind: PlaceKind::Bookmark,
            name: name.clone(),
            pos: pos.clamp(-limit, limit),
        };
        self.places.iter().map(place).collect()
    }

    /// Adds a bookmark, moves it or, with no place, removes it.
    pub fn set(&mut self, name: &str, pos: Option<BlockPos>) -> Result<(), Diagnostic> {
        let known = self.places.keys().find(|known| known.to_lowercase() == name.to_lowercase()).cloned();
        if pos.is_none() && known.is_none() {
            return Err(
                Diagnostic::new(format!("you have no bookmark `{name}` here")).suggest(name, self.places.keys())
            );
        }
        if known.is_none() && (self.places.len() >= MAX_BOOKMARKS || name.chars().count() > MAX_NAME) {
            return Err(Diagnostic::new(format!(
                "the limits are {MAX_BOOKMARKS} bookmarks, and {MAX_NAME} letters in a name"
            )));
        }
        self.places.retain(|name, _| Some(name) != known.as_ref());
        self.places.extend(pos.map(|pos| (name.to_owned(), pos)));
        let Some(file) = &self.file else { return Ok(()) };
        // If the folder cannot be made, writing says why.
        let _ = file.parent().map(std::fs::create_dir_all);
        output::write(file, |out| Ok(serde_json::to_writer_pretty(out, &self.places)?)).map_err(Diagnostic::new)
    }
}
