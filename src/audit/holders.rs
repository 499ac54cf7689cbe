//! Finds entities, and whoever or whatever holds an item.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use fastnbt::Value;
use glam::DVec3;
use itertools::Itertools;
use serde_json::{Value as Json, json};
use wildmatch::WildMatch;

use super::{DimensionReader, Scope};
use crate::block::{Registry, StateId, short};
use crate::entity::{Entity, EntityKind};
use crate::geom::{BlockPos, cell_of};
use crate::item::{Item, Stack};
use crate::nbt::Compound;
use crate::text::{Diagnostic, plain_text, printable};
use crate::world::contents::stacks_json;
use crate::world::find::Report;
use crate::world::holdings::{self, FoundStack, Words};
use crate::world::records::{Holders, Holdings, PlayerRecord};

/// How many kinds of item a line names.
const KINDS_SHOWN: usize = 4;

/// The kinds of item or of entity that a user is after.
#[derive(Clone, Debug, Default)]
pub struct Names(Vec<WildMatch>);

impl Names {
    pub fn of_items(typed: &[String], registry: &Registry) -> Result<Self, Diagnostic> {
        let known = registry.items().iter().map(Item::short).collect_vec();
        let meant = |word: &str| Some(registry.parse_item(Item::renamed(word)).ok()?.short().to_owned());
        Self::parse(typed, "item", &known, meant)
    }

    pub fn of_entities(typed: &[String]) -> Result<Self, Diagnostic> {
        let known = EntityKind::all().map(|kind| kind.short_name()).collect_vec();
        Self::parse(typed, "entity", &known, |word| Some(EntityKind::known(word)?.short_name().to_owned()))
    }

    /// A misspelling would otherwise cost a search of the whole world. Only the world knows a mod's names.
    fn parse(
        typed: &[String],
        what: &str,
        known: &[&str],
        meant: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, Diagnostic> {
        let mut patterns = Vec::new();
        for word in typed {
            let lower = word.trim().to_lowercase().replace(' ', "_");
            let name = short(&lower);
            let fits_any = |pattern: &WildMatch| known.iter().any(|known| pattern.matches(known));
            let (own, family) =
                (WildMatch::new(&meant(name).unwrap_or_else(|| name.to_owned())), WildMatch::new(&format!("*_{name}")));
            // `boat` stands for every boat. Shulker boxes are one kind to their owner, whatever their colour.
            if fits_any(&family) && (!fits_any(&own) || name == "shulker_box") {
                patterns.push(family);
            } else if !fits_any(&own) && !lower.contains(':') {
                let error = Diagnostic::new(format!("unknown {what} `{word}`"));
                return Err(error
                    .help(format!("a mod's {what} needs its namespace, as in `mod:{name}`"))
                    .suggest(name, known));
            }
            patterns.push(own);
        }
        Ok(Self(patterns))
    }

    pub fn matches(&self, name: &str) -> bool {
        let (name, bare) = (short(name), name.rsplit(':').next().unwrap_or(name));
        let is_wild = |pattern: &WildMatch| pattern.pattern_chars().contains(&'*');
        self.0
            .iter()
            .any(|pattern| pattern.matches(name) || (bare != name && is_wild(pattern) && pattern.matches(bare)))
    }
}

/// A block, an entity or a player, as an answer names it.
#[derive(Clone, Debug)]
pub struct Holder {
    pub kind: HolderKind,
    /// A player's name, or the one that a player gave it.
    pub name: Option<String>,
    pub dimension: Arc<str>,
    pub pos: BlockPos,
}

#[derive(Clone, Debug)]
pub enum HolderKind {
    Block(Arc<str>),
    Entity(Arc<EntityKind>),
    Player { uuid: Option<String> },
}

impl Holder {
    pub(super) fn block(pos: BlockPos, state: StateId, data: Option<&Compound>, reader: &DimensionReader) -> Self {
        let name = data.and_then(|data| data.get("CustomName")).map(plain_text).filter(|name| !name.is_empty());
        let kind = HolderKind::Block(Arc::clone(&reader.registry[state].block.name));
        Self { kind, name, dimension: Arc::clone(&reader.name), pos }
    }

    pub(super) fn entity(entity: &Entity, dimension: &Arc<str>) -> Self {
        let (kind, name) = (HolderKind::Entity(Arc::clone(&entity.kind)), entity.name().map(str::to_owned));
        Self { kind, name, dimension: Arc::clone(dimension), pos: entity.cell() }
    }

    pub(super) fn player(player: &PlayerRecord) -> Self {
        let (kind, name) = (HolderKind::Player { uuid: player.uuid.clone() }, Some(player.name.clone()));
        Self { kind, name, dimension: player.dimension.as_str().into(), pos: cell_of(player.pose.feet()) }
    }

    pub fn is_player(&self) -> bool {
        matches!(self.kind, HolderKind::Player { .. })
    }

    pub fn json(&self) -> Json {
        let (key, what) = match &self.kind {
            HolderKind::Block(block) => ("block", &**block),
            HolderKind::Entity(kind) => ("entity", kind.name()),
            HolderKind::Player { .. } => ("player", self.name.as_deref().unwrap_or_default()),
        };
        let mut json = json!({ "holder": key, key: what, "dimension": self.dimension, "pos": self.pos });
        if let Some(name) = &self.name {
            json["name"] = json!(name);
        }
        if let HolderKind::Player { uuid } = &self.kind {
            json["uuid"] = json!(uuid);
        }
        json
    }
}

/// `chest "Loot"` or `player Alex`, safe to show on a terminal.
impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.name.as_deref().map(printable);
        let kind = match &self.kind {
            HolderKind::Block(block) => short(block),
            HolderKind::Entity(kind) => kind.short_name(),
            // A single-player save may not name its player.
            HolderKind::Player { .. } if name.as_deref() == Some("player") => return f.write_str("player"),
            HolderKind::Player { .. } => return write!(f, "player {}", name.unwrap_or_default()),
        };
        write!(f, "{}", printable(kind))?;
        name.map_or(Ok(()), |name| write!(f, " \"{name}\""))
    }
}

/// What one holder has of the items that were looked for.
pub struct Hoard {
    pub holder: Holder,
    pub stacks: Vec<FoundStack>,
}

impl Hoard {
    pub fn count(&self) -> u64 {
        self.stacks.iter().fold(0, |sum, stack| sum.saturating_add(stack.total))
    }

    pub fn json(&self) -> Json {
        let mut json = self.holder.json();
        json["count"] = self.count().into();
        json["items"] = json!(holdings::totals_of(&self.stacks));
        json
    }

    pub fn items(&self) -> String {
        holdings::describe(&self.stacks, KINDS_SHOWN)
    }
}

/// An entity that was looked for.
pub struct Sighting {
    pub holder: Holder,
    pub kind: Arc<EntityKind>,
    pub point: DVec3,
    pub uuid: Option<u128>,
    pub is_tamed: bool,
    /// What it rides, or the player that it left the world with.
    pub carrier: Option<String>,
    pub stacks: Vec<Stack>,
}

impl Sighting {
    pub fn json(&self) -> Json {
        let Holder { name, dimension, pos, .. } = &self.holder;
        let mut json = json!({ "entity": self.kind.name(), "pos": pos, "point": self.point, "dimension": dimension });
        let items = (!self.stacks.is_empty()).then(|| stacks_json(self.stacks.iter().enumerate()));
        let more = [
            ("name", name.as_deref().map(Json::from)),
            ("uuid", self.uuid.map(|uuid| hyphenated(uuid).into())),
            ("tamed", self.is_tamed.then_some(true.into())),
            ("on", self.carrier.as_deref().map(Json::from)),
            ("items", items),
        ];
        for (key, value) in more {
            if let Some(value) = value {
                json[key] = value;
            }
        }
        json
    }

    /// `tamed, on oak_boat, 1 saddle`.
    pub fn details(&self) -> String {
        let items = holdings::describe(&holdings::search(&self.stacks, &|_| true, None), KINDS_SHOWN);
        let carrier = self.carrier.as_ref().map(|carrier| format!("on {}", printable(short(carrier))));
        let facts = [self.is_tamed.then(|| "tamed".to_owned()), carrier, Some(items).filter(|items| !items.is_empty())];
        facts.into_iter().flatten().join(", ")
    }
}

pub(super) fn uuid(entity: &Entity) -> Option<u128> {
    let tags = entity.tags();
    if let Some(Value::IntArray(parts)) = tags.get("UUID") {
        return Some(parts.iter().fold(0, |high, part| high << 32 | u128::from(*part as u32)));
    }
    let [most, least] = ["UUIDMost", "UUIDLeast"].map(|name| tags.get(name).and_then(Value::as_i64));
    Some(u128::from(most? as u64) << 64 | u128::from(least? as u64))
}

fn hyphenated(uuid: u128) -> String {
    let hex = format!("{uuid:032x}");
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

/// A wandering trader's llamas count as tame to the game, but are nobody's. An arrow's `Owner` is who shot it.
pub(super) fn is_tamed(entity: &Entity) -> bool {
    let is_set = |key: &&str| {
        entity.tags().get(*key).is_some_and(|value| value.as_str() != Some("") && value.as_i64() != Some(0))
    };
    entity.living().is_some()
        && entity.kind.short_name() != "trader_llama"
        && ["Owner", "OwnerUUID", "Tame"].iter().any(is_set)
}

/// All that an entity holds or trades, without what its riders do.
fn stacks_of(entity: &Entity, registry: &Registry) -> Vec<Stack> {
    holdings::stacks_in(&entity.to_nbt(registry))
}

/// A search for entities or items.
#[derive(Clone, Debug)]
pub struct HolderSearch {
    pub names: Names,
    pub words: Option<Words>,
    pub scope: Scope,
}

impl HolderSearch {
    /// Reports the entities of one dimension, and those that left it with any of `players`.
    pub fn entities<B>(
        &self,
        reader: &DimensionReader,
        players: &[PlayerRecord],
        report: impl FnMut(Report<Sighting>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut with_players = Vec::new();
        for player in players.iter().filter(|player| player.dimension == *reader.name) {
            self.sight(&player.companions, Some(&format!("player {}", player.name)), reader, &mut with_players);
        }
        let read = |region: &super::reader::OpenRegion, pos| {
            let (Holdings { entities, damage, .. }, mut found) = (region.holdings(pos, Holders::Entities), Vec::new());
            self.sight(&entities, None, reader, &mut found);
            (found, damage)
        };
        reader.search(self.scope, with_players, read, report)
    }

    fn sight(
        &self,
        entities: &[Entity],
        carrier: Option<&str>,
        reader: &DimensionReader,
        found: &mut Vec<(BlockPos, Sighting)>,
    ) {
        for entity in entities {
            if self.names.matches(entity.kind.name())
                && self.scope.contains(entity.cell())
                && self.words.as_ref().is_none_or(|words| words.are_in_data(&entity.to_nbt(&reader.registry)))
            {
                let sighting = Sighting {
                    holder: Holder::entity(entity, &reader.name),
                    kind: Arc::clone(&entity.kind),
                    point: entity.pos,
                    uuid: uuid(entity),
                    is_tamed: is_tamed(entity),
                    carrier: carrier.map(str::to_owned),
                    stacks: entity.stacks(),
                };
                found.push((entity.cell(), sighting));
            }
            self.sight(&entity.riders, Some(entity.kind.name()), reader, found);
        }
    }

    /// Reports the holders in each of the dimensions in turn, with the `players` who stand there. Those who stand in
    /// none of them come with the last.
    pub fn items<B>(
        &self,
        readers: &[DimensionReader],
        mut players: Vec<PlayerRecord>,
        mut report: impl FnMut(Report<Hoard>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (mut passed, total) =
            (0, readers.iter().map(|reader| reader.regions(self.scope).len().max(1) as u64).sum());
        for (reader, number) in readers.iter().zip(1..) {
            let is_here = |player: &mut PlayerRecord| player.dimension == *reader.name || number == readers.len();
            let (here, before) = (players.extract_if(.., is_here).collect_vec(), passed);
            self.items_in(reader, &here, |found| match found {
                Report::Progress { done, .. } => {
                    passed = before + done;
                    report(Report::Progress { done: passed, total })
                }
                found => report(found),
            })?;
        }
        ControlFlow::Continue(())
    }

    fn items_in<B>(
        &self,
        reader: &DimensionReader,
        players: &[PlayerRecord],
        report: impl FnMut(Report<Hoard>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let registry = &reader.registry;
        let of_entities = |entities: &[Entity], dimension: &Arc<str>| {
            let all = entities.iter().flat_map(Entity::with_riders);
            all.filter_map(|entity| self.hoard(&stacks_of(entity, registry), || Holder::entity(entity, dimension)))
                .collect_vec()
        };
        let of_player = |player: &PlayerRecord| {
            let own = self.hoard(&super::players::stacks(player), || Holder::player(player));
            own.into_iter().chain(of_entities(&player.companions, &player.dimension.as_str().into()))
        };
        let is_wanted = |id: &str| self.names.matches(Item::renamed(id));
        let read = |region: &super::reader::OpenRegion, pos| {
            let Holdings { blocks, entities, damage } = region.holdings(pos, Holders::Naming(&is_wanted));
            let blocks = blocks.iter().filter_map(|(at, state, data)| {
                self.hoard(&holdings::stacks_in(data), || Holder::block(*at, *state, Some(data), reader))
            });
            (blocks.chain(of_entities(&entities, &reader.name)).collect(), damage)
        };
        reader.search(self.scope, players.iter().flat_map(of_player).collect(), read, report)
    }

    fn hoard(&self, stacks: &[Stack], holder: impl FnOnce() -> Holder) -> Option<(BlockPos, Hoard)> {
        let stacks = holdings::search(stacks, &|item| self.names.matches(item.name()), self.words.as_ref());
        let holder = (!stacks.is_empty()).then(holder).filter(|holder| self.scope.contains(holder.pos))?;
        Some((holder.pos, Hoard { holder, stacks }))
    }
}
