//! Answers the console's questions as one kind of list, which the explorer maps and visits and a script prints.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::chunks::{self, Column, Row};
use super::diff::Summary;
use super::holders::{Holder, HolderSearch, Names};
use super::places::{self, Place};
use super::{DimensionReader, Scope, players};
use crate::block::Registry;
use crate::entity::Entity;
use crate::geom::{BlockPos, ChunkPos, cell_of};
use crate::session::Query;
use crate::text::{Diagnostic, printable};
use crate::world::World;
use crate::world::find::{Match, Report, Search, Wanted};
use crate::world::holdings::Words;
use crate::world::records::PlayerRecord;

/// A search stops at this many, which are the nearest.
pub const MOST_FOUND: usize = 2000;
/// How many chunks the answer to `chunks` has.
const CHUNKS_LISTED: usize = 100;
/// Of the edited chunks that have left memory, this many of the nearest are searched for blocks with their edits.
const MOST_RELOADED: usize = 1200;

/// One line of an answer, with a place to go to. Its texts are safe to show on a terminal.
#[derive(Clone, Debug)]
pub struct Entry {
    pub dimension: Arc<str>,
    pub pos: BlockPos,
    /// How many blocks across the thing at `pos` is.
    pub width: i32,
    pub label: String,
    /// Further lines, indented as a tree.
    pub details: Vec<String>,
    pub json: Json,
}

impl Entry {
    fn of_holder(holder: &Holder, what: &str, json: Json) -> Self {
        let label = if what.is_empty() { holder.to_string() } else { format!("{holder}: {what}") };
        Self { dimension: Arc::clone(&holder.dimension), pos: holder.pos, width: 1, label, details: Vec::new(), json }
    }

    pub fn of_place(place: &Place, dimension: &Arc<str>) -> Self {
        let label = printable(&place.label()).into_owned();
        Self {
            dimension: Arc::clone(dimension),
            pos: place.pos,
            width: 1,
            label,
            details: Vec::new(),
            json: json!(place),
        }
    }

    fn of_player(player: &PlayerRecord) -> Self {
        Self {
            dimension: player.dimension.as_str().into(),
            pos: cell_of(player.pose.feet()),
            width: 1,
            label: format!("{}, last seen {}", printable(&player.name), players::last_seen(player)),
            details: players::lines(player),
            json: players::json(player),
        }
    }

    fn of_block(found: &Match, words: Option<&Words>, reader: &DimensionReader) -> Self {
        let (state, contents) = (&reader.registry[found.state], found.contents());
        let label = format!("{}  {}", printable(&state.to_string()), contents.summary(words)).trim_end().to_owned();
        let json = json!(found.line(words, &reader.registry));
        Self { dimension: Arc::clone(&reader.name), pos: found.pos, width: 1, label, details: contents.lines(), json }
    }

    fn of_chunk(row: &Row, column: Column, reader: &DimensionReader) -> Self {
        let (pos, record) = (row.pos, &row.record);
        let value = match column {
            Column::Inhabited => format!("inhabited {}", row.time_inhabited()),
            Column::Saved => {
                format!("saved {}", record.saved.map_or_else(|| "unknown".into(), |time| players::date(time.into())))
            }
            _ => format!("{} {}", row.value(column).unwrap_or(0), column.to_string().replace('_', " ")),
        };
        let mostly =
            Some(row.commonest()).filter(|mostly| !mostly.is_empty()).map(|mostly| format!(", mostly {mostly}"));
        let details = vec![
            format!("{} entities and {} block entities", record.entities.total, record.block_entities.total),
            format!("{} bytes, inhabited for {}", record.bytes, row.time_inhabited()),
        ];
        let label = format!("chunk {} {}: {value}{}", pos.x, pos.z, mostly.unwrap_or_default());
        Self {
            dimension: Arc::clone(&reader.name),
            pos: busiest_cell(pos, column, reader),
            width: 1,
            label,
            details,
            json: row.json(),
        }
    }

    /// The sites of a comparison, and then the players whose belongings changed.
    pub fn of_changes(summary: &Summary, registry: &Registry) -> Vec<Self> {
        let sites = summary.sites.iter().map(|site| {
            let details = site.details(registry);
            let label = format!("{}: {}", site.size(), details.first().map_or("", String::as_str));
            let details = std::iter::once(site.headline()).chain(details).collect();
            let label = label.trim_end_matches([':', ' ']).to_owned();
            Self {
                dimension: Arc::clone(&site.dimension),
                pos: site.landmark,
                width: site.bounds.size().max_element(),
                label,
                details,
                json: Json::Null,
            }
        });
        let players = summary.players.iter().map(|(player, what)| Self {
            details: what.split("; ").map_into().collect(),
            ..Self::of_holder(player, what, Json::Null)
        });
        sites.chain(players).collect()
    }
}

/// The middle one of a chunk's entities or block entities by height, or else the ground in its middle.
fn busiest_cell(pos: ChunkPos, column: Column, reader: &DimensionReader) -> BlockPos {
    let middle = pos.origin() + 8;
    let Ok(Some(chunk)) = reader.chunk(pos) else { return middle };
    let entities = chunk.entities.iter().flat_map(Entity::with_riders).map(Entity::cell);
    let entities = entities.filter(|_| column != Column::BlockEntities);
    let blocks = chunk.block_entities(pos).map(|(at, _)| at).filter(|_| column != Column::Entities);
    let cells = entities.chain(blocks).sorted_by_key(|at| (at.y, at.z, at.x)).collect_vec();
    let ground =
        || middle.with_y(chunk.highest(middle.x, middle.z, |state| !reader.registry[state].is_air()).unwrap_or(64));
    cells.get(cells.len() / 2).copied().unwrap_or_else(ground)
}

/// A [`Query`] whose names have been checked.
pub enum Question {
    Blocks(Vec<Wanted>, Option<Words>),
    Entities(Names, Option<Words>),
    Items(Names, Option<Words>),
    Players(Option<String>),
    Chunks(Column),
    Places,
}

impl Question {
    pub fn new(query: &Query, reader: &DimensionReader) -> Result<Self, Diagnostic> {
        let registry = &reader.registry;
        let words = |with: &Option<String>| with.as_deref().map(Words::new);
        Ok(match query {
            Query::Blocks { block, with } => Self::Blocks(
                vec![Wanted::parse_in(&*reader.source, block, registry).map_err(|error| error.at(block, 0))?],
                words(with),
            ),
            Query::Entities { kind, with } => {
                Self::Entities(Names::of_entities(std::slice::from_ref(kind))?, words(with))
            }
            Query::Items { item, with } => {
                Self::Items(Names::of_items(std::slice::from_ref(item), registry)?, words(with))
            }
            Query::Players(name) => Self::Players(name.clone()),
            Query::Chunks(column) => Self::Chunks(Column::parse(column)?),
            Query::Places => Self::Places,
        })
    }

    /// Reports the entries until `report` breaks: nearest to `from` first, or players by name and chunks largest first.
    /// Only items are looked for in more than the first of the dimensions.
    pub fn answer<B>(
        self,
        readers: &[DimensionReader],
        from: BlockPos,
        mut report: impl FnMut(Report<Entry>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (reader, scope) = (&readers[0], Scope { area: None, nearest_to: Some(from) });
        let needs_players = matches!(self, Self::Entities(..) | Self::Items(..) | Self::Players(_));
        let (players, damage) = if needs_players { reader.players() } else { Default::default() };
        damage.into_iter().map(Report::Damaged).try_for_each(&mut report)?;
        match self {
            Self::Blocks(wanted, words) => {
                let edited = &with_unloaded_edits(reader, ChunkPos::of(from), &mut report)?;
                let search = Search {
                    source: &*reader.source,
                    registry: &reader.registry,
                    wanted: &wanted,
                    edited,
                    from,
                    area: None,
                };
                search.run_nearest(MOST_FOUND, words.as_ref(), |found| {
                    report(found.map(|found| Entry::of_block(&found, words.as_ref(), reader)))
                })
            }
            Self::Entities(names, words) => HolderSearch { names, words, scope }.entities(reader, &players, |found| {
                report(found.map(|found| Entry::of_holder(&found.holder, &found.details(), found.json())))
            }),
            Self::Items(names, words) => HolderSearch { names, words, scope }.items(readers, players, |found| {
                report(found.map(|found| Entry::of_holder(&found.holder, &found.items(), found.json())))
            }),
            Self::Players(name) => {
                let players =
                    if let Some(name) = name { players::named(players, &name).unwrap_or_default() } else { players };
                players.iter().map(Entry::of_player).map(Report::Found).try_for_each(report)
            }
            Self::Places => {
                places::list(reader, scope, |found| report(found.map(|place| Entry::of_place(&place, &reader.name))))
            }
            Self::Chunks(column) => {
                let mut rows = Vec::new();
                chunks::list(reader, Scope::default(), &[], |found| match found {
                    Report::Found(row) => {
                        rows.extend((row.value(column) != Some(0)).then_some(row));
                        ControlFlow::Continue(())
                    }
                    Report::Damaged(damage) => report(Report::Damaged(damage)),
                    Report::Progress { done, total } => {
                        chunks::sort(&mut rows, Some(column), CHUNKS_LISTED);
                        report(Report::Progress { done, total })
                    }
                })?;
                rows.iter().map(|row| Report::Found(Entry::of_chunk(row, column, reader))).try_for_each(report)
            }
        }
    }
}

/// The chunks in memory, and the nearest of the edited ones that have left it.
fn with_unloaded_edits<B>(
    reader: &DimensionReader,
    near: ChunkPos,
    report: &mut impl FnMut(Report<Entry>) -> ControlFlow<B>,
) -> ControlFlow<B, World> {
    use rayon::prelude::*;
    let mut world = reader.in_memory().clone();
    let unloaded = reader.own_chunks().filter(|pos| !world.holds(*pos)).collect_vec();
    if unloaded.len() > MOST_RELOADED {
        let left_out = unloaded.len() - MOST_RELOADED;
        report(Report::Damaged(format!("the {left_out} furthest edited chunks were searched without their edits")))?;
    }
    let nearest = unloaded.into_iter().k_smallest_by_key(MOST_RELOADED, |pos| (near.distance_squared(*pos), *pos));
    for batch in nearest.collect_vec().chunks(64) {
        let chunks: Vec<_> = batch.par_iter().filter_map(|pos| Some((*pos, reader.chunk(*pos).ok()??))).collect();
        for (pos, chunk) in chunks {
            world.insert(pos, chunk);
        }
        report(Report::Progress { done: 0, total: 1 })?;
    }
    ControlFlow::Continue(world)
}
