//! One difference between two worlds.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::Natural;
use crate::audit::holders::Holder;
use crate::block::{Registry, StateId};
use crate::geom::{BlockPos, ChunkPos};
use crate::item::Item;
use crate::world::holdings::{Totals, list_counts};

pub enum Change {
    /// All those of one chunk, from the bottom up.
    Blocks {
        dimension: Arc<str>,
        chunk: ChunkPos,
        cells: Vec<BlockChange>,
    },
    Items {
        holder: Holder,
        lost: Totals,
        gained: Totals,
    },
    /// The tags of a block that differ in anything but the number of its items.
    Data {
        holder: Holder,
        tags: Vec<String>,
    },
    Entity {
        holder: Holder,
        is_tamed: bool,
        fate: Fate,
    },
    Chunk {
        dimension: Arc<str>,
        chunk: ChunkPos,
        is_deleted: bool,
    },
}

/// Both states belong to the newer world's registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockChange {
    pub pos: BlockPos,
    pub from: StateId,
    pub to: StateId,
    pub natural: Option<Natural>,
}

impl BlockChange {
    /// `was stone`, or `was delay=2` if the block is the same.
    pub fn was(&self, registry: &Registry) -> String {
        let (from, to) = (&registry[self.from], &registry[self.to]);
        if from.name() != to.name() {
            return format!("was {}", from.block.short_name());
        }
        let changed = from.properties().filter(|(key, value)| to.get(key) != Some(value));
        format!("was {}", changed.map(|(key, value)| format!("{key}={value}")).join(", "))
    }
}

/// What became of an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fate {
    /// It is nowhere in the newer world.
    Gone,
    New,
    Moved,
    /// It is no longer in its chunk. Ordinary mobs are not followed further.
    Left,
    Arrived,
}

impl Change {
    /// What a holder lost and gained, if anything.
    pub(super) fn of_items(before: &Totals, after: &Totals, holder: impl FnOnce() -> Holder) -> Option<Self> {
        let beyond = |more: &Totals, less: &Totals| -> Totals {
            let extra =
                |(item, count): (&Item, &u64)| (item.clone(), count.saturating_sub(*less.get(item).unwrap_or(&0)));
            more.iter().map(extra).filter(|(_, count)| *count > 0).collect()
        };
        (before != after).then(|| Self::Items {
            holder: holder(),
            lost: beyond(before, after),
            gained: beyond(after, before),
        })
    }

    /// Why it happened by itself, if it did. Blocks each have a cause of their own.
    pub fn natural(&self) -> Option<Natural> {
        match self {
            Self::Entity { fate: Fate::Moved | Fate::Left | Fate::Arrived, .. } => Some(Natural::Wandering),
            Self::Chunk { is_deleted: false, .. } => Some(Natural::Generation),
            _ => None,
        }
    }

    /// Calls `line` with the JSON of each change, or with `all` of each natural one too.
    pub fn for_each_json<E>(
        &self,
        all: bool,
        registry: &Registry,
        mut line: impl FnMut(Json) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut finish = |change: &str, fields: Json, natural: Option<Natural>| {
            let mut json = json!({ "change": change });
            fields.as_object().into_iter().flatten().for_each(|(key, value)| json[key] = value.clone());
            if let Some(natural) = natural {
                json["natural"] = json!(natural);
            }
            line(json)
        };
        let about = |holder: &Holder, more: Json| {
            let mut json = holder.json();
            more.as_object().into_iter().flatten().for_each(|(key, value)| json[key] = value.clone());
            json
        };
        match self {
            _ if !all && self.natural().is_some() => Ok(()),
            Self::Blocks { dimension, cells, .. } => {
                cells.iter().filter(|cell| all || cell.natural.is_none()).try_for_each(|cell| {
                    let [from, to] = [cell.from, cell.to].map(|state| registry[state].to_string());
                    finish(
                        "block",
                        json!({ "dimension": dimension, "pos": cell.pos, "from": from, "to": to }),
                        cell.natural,
                    )
                })
            }
            Self::Items { holder, lost, gained } => {
                let mut json = about(holder, json!({ "lost": lost, "gained": gained }));
                // A player is known by name, and nothing happened where they stand.
                if let Some(fields) = json.as_object_mut().filter(|_| holder.is_player()) {
                    fields.retain(|key, _| !matches!(key.as_str(), "pos" | "dimension" | "name"));
                }
                finish("items", json, None)
            }
            Self::Data { holder, tags } => finish("data", about(holder, json!({ "tags": tags })), None),
            Self::Entity { holder, is_tamed, fate } => {
                finish("entity", about(holder, json!({ "fate": fate, "tamed": is_tamed })), self.natural())
            }
            Self::Chunk { dimension, chunk, is_deleted } => {
                let fate = if *is_deleted { Fate::Gone } else { Fate::New };
                finish(
                    "chunk",
                    json!({ "dimension": dimension, "chunk": [chunk.x, chunk.z], "fate": fate }),
                    self.natural(),
                )
            }
        }
    }

    /// Whom it happened to, and what: `lost 28 elytra; gained 1 dirt`. Blocks and chunks are only counted.
    pub fn described(&self) -> Option<(&Holder, String)> {
        const KINDS_SHOWN: usize = 8;
        match self {
            Self::Blocks { .. } | Self::Chunk { .. } => None,
            Self::Items { holder, lost, gained } => {
                let parts = [("lost", lost), ("gained", gained)].into_iter().filter(|(_, items)| !items.is_empty());
                let parts = parts.map(|(verb, items)| {
                    let counts = items.iter().map(|(item, count)| (item, *count));
                    format!("{verb} {}", list_counts(counts, KINDS_SHOWN, |item, count| format!("{count} {item}")))
                });
                Some((holder, parts.collect::<Vec<_>>().join("; ")))
            }
            Self::Data { holder, tags } => {
                Some((holder, format!("has other data in {}", crate::text::printable(&tags.join(", ")))))
            }
            Self::Entity { holder, is_tamed, fate } => {
                let verb = if matches!(fate, Fate::Gone | Fate::New) { "is " } else { "" };
                Some((holder, format!("{}{verb}{fate}", if *is_tamed { "(tamed) " } else { "" })))
            }
        }
    }
}

#[cfg(test)]
#[test]
fn a_block_that_stayed_is_told_by_the_properties_that_changed() {
    let registry = Registry::builtin();
    let was = |from, to| {
        let [from, to] = [from, to].map(|state| registry.parse(state).unwrap());
        BlockChange { pos: BlockPos::ZERO, from, to, natural: None }.was(&registry)
    };
    assert_eq!(
        [was("repeater[delay=2]", "repeater[delay=4]"), was("repeater", "air")],
        ["was delay=2", "was repeater"]
    );
}
