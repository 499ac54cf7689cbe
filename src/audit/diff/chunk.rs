//! Compares the blocks and block entities of one chunk in two worlds.

use std::cell::LazyCell;
use std::sync::Arc;

use fastnbt::Value;
use itertools::Itertools;

use super::natural::{NaturalChanges, differing};
use super::{BlockChange, Change};
use crate::audit::holders::Holder;
use crate::audit::{DimensionReader, Scope};
use crate::block::{NamedState, Registry, StateCache, StateId};
use crate::geom::{BlockPos, ChunkPos};
use crate::nbt::Compound;
use crate::world::contents::Sign;
use crate::world::holdings::{self, Totals};
use crate::world::{CELL_COUNT, Cells, Chunk, cell_offset};

/// The properties that a player chooses. An upgrade adds others, and works them out anew.
const CHOSEN_PROPERTIES: [&str; 5] = ["facing", "axis", "open", "delay", "mode"];

/// The top of the bedrock that the upgrade to 1.18 replaces as it digs out the depths below.
const OLD_FLOOR: i32 = 4;

/// The tags of block entities that change as time passes.
const CLOCKS: &str = "id keepPacked Delay TransferCooldown BurnTime CookTime CookTimeTotal lit_time_remaining \
    lit_total_time cooking_time_spent cooking_total_time RecipesUsed BrewTime Fuel CookingTimes CookingTotalTimes \
    OutputSignal Age Bees bees FlowerPos flower_pos listener last_vibration_frequency cursors LastOutput LastExecution \
    SuccessCount conditionMet powered triggered crafting_ticks_remaining IsPlaying TickCount RecordStartTick \
    ticks_since_song_started Levels Target Page LootTable LootTableSeed last_interacted_slot progress server_data \
    shared_data cooldown_ends_at next_mob_spawns_at total_mobs_spawned current_mobs registered_players spawn_data";

pub struct ChunkComparer<'a> {
    pub old: &'a DimensionReader,
    pub new: &'a DimensionReader,
    pub scope: Scope,
    /// The older world's states in the newer one's registry.
    translated: StateCache<StateId>,
    natural: NaturalChanges,
}

impl<'a> ChunkComparer<'a> {
    pub fn new(old: &'a DimensionReader, new: &'a DimensionReader, scope: Scope) -> Self {
        Self { old, new, scope, translated: StateCache::new(), natural: NaturalChanges::default() }
    }

    pub fn compare(&self, pos: ChunkPos, before: &Chunk, after: &Chunk) -> Vec<Change> {
        // Asking reads both chunks again, and most have nothing to ask about.
        let is_upgraded = LazyCell::new(|| {
            let [old, new] =
                [self.old, self.new].map(|reader| (reader.source.data_version(pos), reader.source.converted_from(pos)));
            // A scene has no version, since it is always in today's terms.
            old != new && self.old.source.bounds().is_some() && self.new.source.bounds().is_some()
        });
        let cells = self.blocks(pos, before, after, &|| *is_upgraded);
        let blocks =
            (!cells.is_empty()).then(|| Change::Blocks { dimension: Arc::clone(&self.new.name), chunk: pos, cells });
        let places = before.block_entities(pos).chain(after.block_entities(pos)).map(|(at, _)| at);
        let places = places.filter(|at| self.scope.contains(*at)).unique();
        let data = places.flat_map(|at| self.block_entity(at, before, after, &|| *is_upgraded));
        blocks.into_iter().chain(data).collect()
    }

    fn translate(&self, state: StateId) -> StateId {
        if Arc::ptr_eq(&self.old.registry, &self.new.registry) {
            return state;
        }
        *self.translated.get(state, || NamedState::of(&self.old.registry[state]).intern(&self.new.registry))
    }

    fn blocks(&self, pos: ChunkPos, before: &Chunk, after: &Chunk, is_upgraded: &dyn Fn() -> bool) -> Vec<BlockChange> {
        let (registry, air) = (&*self.new.registry, Cells::filled(StateId::AIR));
        let (was, is) = (before.section_range(), after.section_range());
        let [old_floor, new_floor] =
            [(before, &*self.old.registry), (after, registry)].map(|(chunk, registry)| floor(chunk, registry));
        let mut changes = Vec::new();
        for y in was.start.min(is.start)..was.end.max(is.end) {
            let [old, new] = [before, after].map(|chunk| chunk.section(y).map_or(&air, |section| &section.blocks));
            if Arc::ptr_eq(&self.old.registry, &self.new.registry) && old == new {
                continue;
            }
            for index in 0..CELL_COUNT {
                let (from, to) = (self.translate(old.get(index)), new.get(index));
                let at = pos.section(y).origin() + cell_offset(index);
                if from == to || !self.scope.contains(at) || (registry[from].is_air() && registry[to].is_air()) {
                    continue;
                }
                let is_deepening = old_floor != new_floor
                    && (y < old_floor.max(new_floor)
                        || (at.y <= OLD_FLOOR && registry[from].block.short_name() == "bedrock"));
                let is_restated = registry[from].name() == registry[to].name()
                    && !differing(&registry[from], &registry[to]).any(|key| CHOSEN_PROPERTIES.contains(&key));
                if !((is_deepening || is_restated) && is_upgraded()) {
                    changes.push(BlockChange {
                        pos: at,
                        from,
                        to,
                        natural: self.natural.cause(from, at, after, registry),
                    });
                }
            }
        }
        changes
    }

    fn block_entity(&self, at: BlockPos, before: &Chunk, after: &Chunk, is_upgraded: &dyn Fn() -> bool) -> Vec<Change> {
        if before.block_entity(at) == after.block_entity(at) {
            return Vec::new();
        }
        let old = before.block_entity(at).map(|data| data.to_nbt());
        let new = after.block_entity(at).map(|data| data.to_nbt());
        let holder = || match &new {
            Some(data) => Holder::block(at, after.block(at), Some(data), self.new),
            None => Holder::block(at, before.block(at), old.as_ref(), self.old),
        };
        let [had, has] = [&old, &new]
            .map(|data| data.as_ref().map_or_else(Totals::new, |data| holdings::totals(&holdings::stacks_in(data))));
        let items = Change::of_items(&had, &has, holder);
        let is_same_block = self.old.registry[before.block(at)].name() == self.new.registry[after.block(at)].name();
        let tags = match (&old, &new) {
            (Some(old), Some(new)) if is_same_block && is_upgraded() => differing_in_meaning(old, new),
            (Some(old), Some(new)) if is_same_block => differing_tags(old, new, items.is_some()),
            // A block that came or went is a change of its own.
            _ => Vec::new(),
        };
        items.into_iter().chain((!tags.is_empty()).then(|| Change::Data { holder: holder(), tags })).collect()
    }
}

/// The lowest section. An upgraded world can have room below a chunk that it has not yet dug out, which ends at 0.
fn floor(chunk: &Chunk, registry: &Registry) -> i32 {
    let at = |y| &registry[chunk.block(BlockPos::Y * y)];
    let ends_at_zero = at(0).block.short_name() == "bedrock" && at(-1).is_air();
    if ends_at_zero { 0 } else { chunk.section_range().start }
}

/// Stacks that were only moved between slots are no change, but one that was swapped for a plainer one is.
fn differing_tags(old: &Compound, new: &Compound, are_items_told: bool) -> Vec<String> {
    let special_stacks = |key: &String, value: Option<&Value>| {
        let stacks = holdings::stacks_in(&value.map(|value| (key.clone(), value.clone())).into_iter().collect());
        let special = stacks.iter().filter(|stack| !stack.is_plain());
        let special = special.map(|stack| (crate::snbt::write(&stack.with_count(1).to_nbt()), u64::from(stack.count)));
        (stacks.is_empty(), special.into_grouping_map().sum())
    };
    let is_blank = |value: Option<&Value>| match value {
        Some(Value::List(values)) => values.is_empty(),
        Some(Value::Compound(tags)) => tags.is_empty(),
        value => value.is_none(),
    };
    let differs = |key: &&String| {
        let (was, is) = (old.get(*key), new.get(*key));
        if was == is || (is_blank(was) && is_blank(is)) || CLOCKS.split_ascii_whitespace().any(|clock| clock == *key) {
            return false;
        }
        let [(was_empty, before), (is_empty, after)] = [was, is].map(|value| special_stacks(key, value));
        (was_empty && is_empty) || (!are_items_told && before != after)
    };
    old.keys().chain(new.keys()).sorted().dedup().filter(differs).cloned().collect()
}

/// An upgrade rewrites nearly every tag, so only what a player would read is compared.
fn differing_in_meaning(old: &Compound, new: &Compound) -> Vec<String> {
    let meaning = |data: &Compound| {
        let name = data.get("CustomName").map(crate::text::plain_text).filter(|name| name != "@");
        let command = data.get("Command").and_then(Value::as_str).map(str::to_owned);
        [("CustomName", name), ("front_text", Sign::of(data).map(|sign| sign.label())), ("Command", command)]
            .map(|(key, text)| (key, text.unwrap_or_default()))
    };
    meaning(old)
        .into_iter()
        .zip(meaning(new))
        .filter(|(was, is)| was != is)
        .map(|((key, _), _)| key.to_owned())
        .collect()
}
