//! The items that a player must gather to build something.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{DimensionReader, Scope};
use crate::block::prop::{self, BedPart, DoubleHalf, SlabType};
use crate::block::{Behaviour, BlockState, Registry, StateId};
use crate::entity::{self, Entity};
use crate::geom::{BlockBox, ChunkPos, Direction};
use crate::item::{Item, Stack};
use crate::task;
use crate::text::Diagnostic;
use crate::world::Chunk;
use crate::world::holdings::{Totals, totals};

const MAX_CHUNKS: usize = 1 << 14;
/// How many chunks are read between two reports of progress.
const BATCH: usize = 64;

/// A list of what to gather.
pub struct Parts {
    /// The commonest first.
    pub rows: Vec<Part>,
    /// What the list leaves out.
    pub warnings: Vec<Diagnostic>,
}

/// How many of one item are needed.
pub struct Part {
    pub item: Item,
    pub count: u64,
    stack_size: u64,
}

/// What some chunks hold within the box.
#[derive(Default)]
struct Census {
    states: FxHashMap<StateId, u64>,
    /// From entities and from the contents of containers.
    items: Totals,
    creatures: u64,
    absent_chunks: u64,
    damage: Vec<String>,
}

impl Parts {
    /// Counts `area`, or else all of a structure or a scene.
    pub fn of(reader: &DimensionReader, area: Option<BlockBox>, with_contents: bool) -> Result<Self, Diagnostic> {
        let chunks = chunks_to_count(reader, area)?;
        task::claim_time()?;
        let mut census = Census::default();
        for (index, batch) in chunks.chunks(BATCH).enumerate() {
            task::advance("counting parts", index * BATCH, chunks.len())?;
            let read = |&pos: &ChunkPos| match reader.chunk(pos) {
                Ok(Some(chunk)) => Census::of(&chunk, pos, area, with_contents),
                Ok(None) => Census { absent_chunks: 1, ..Census::default() },
                Err(damage) => Census { damage: vec![damage.to_string()], ..Census::default() },
            };
            census = batch.par_iter().map(read).collect::<Vec<_>>().into_iter().fold(census, Census::joined);
        }
        Ok(census.into_parts(&reader.registry))
    }

    /// A table for people.
    pub fn lines(&self) -> Vec<String> {
        let width = self.rows.iter().map(|part| part.item.short().chars().count()).max().unwrap_or(0);
        let line = |part: &Part| {
            let stacks = match part.stacks_and_rest() {
                (0, _) => String::new(),
                _ if part.stack_size == 1 => String::new(),
                (stacks, 0) => format!("{stacks} x {}", part.stack_size),
                (stacks, rest) => format!("{stacks} x {} + {rest}", part.stack_size),
            };
            format!("{:>8}  {:width$}  {stacks}", part.count, part.item.short()).trim_end().to_owned()
        };
        let count: u64 = self.rows.iter().map(|part| part.count).fold(0, u64::saturating_add);
        let slots: u64 = self.rows.iter().map(|part| part.count.div_ceil(part.stack_size)).fold(0, u64::saturating_add);
        let total = format!("{count:>8}  in all, in {slots} {}", if slots == 1 { "slot" } else { "slots" });
        self.rows.iter().map(line).chain([total]).collect()
    }

    pub fn json(&self) -> serde_json::Value {
        let items = self.rows.iter().map(|part| (part.item.name().to_owned(), part.count.into()));
        json!({ "items": items.collect::<serde_json::Map<_, _>>() })
    }
}

impl Part {
    /// How many full stacks it makes, and how many items are left over.
    pub fn stacks_and_rest(&self) -> (u64, u64) {
        (self.count / self.stack_size, self.count % self.stack_size)
    }
}

fn chunks_to_count(reader: &DimensionReader, area: Option<BlockBox>) -> Result<Vec<ChunkPos>, Diagnostic> {
    match area {
        Some(area) if area.chunks().nth(MAX_CHUNKS).is_some() => {
            Err(Diagnostic::new(format!("the box reaches into more than {MAX_CHUNKS} chunks, which is the limit")))
        }
        Some(area) => Ok(area.chunks().collect()),
        None if reader.in_memory().is_void() => {
            let everywhere = Scope::default();
            Ok(reader.regions(everywhere).into_iter().flat_map(|pos| reader.open(pos).chunks(everywhere)).collect())
        }
        None => Err(Diagnostic::new("only a structure or a scene can be counted whole")
            .help("`--box X1,Y1,Z1,X2,Y2,Z2` chooses what to count, and in the console `select` does")),
    }
}

impl Census {
    fn of(chunk: &Chunk, pos: ChunkPos, area: Option<BlockBox>, with_contents: bool) -> Self {
        let mut census = Self::default();
        for (y, section) in chunk.sections() {
            let origin = pos.section(y).origin();
            let whole = BlockBox::new(origin, origin + 15);
            let mut add = |state, count: usize| *census.states.entry(state).or_default() += count as u64;
            match area.map_or(Some(whole), |area| area.intersection(whole)) {
                Some(part) if part == whole => section.blocks.runs().for_each(|(state, count)| add(state, count)),
                part => part.into_iter().flat_map(BlockBox::cells).for_each(|cell| add(chunk.block(cell), 1)),
            }
        }
        let scope = Scope { area, nearest_to: None };
        let entities = chunk.entities.iter().filter(|entity| scope.contains(entity.cell()));
        let (placed, others): (Vec<_>, Vec<_>) = entities.flat_map(Entity::with_riders).partition(|it| is_placed(it));
        let mut stacks = placed.iter().map(|entity| Stack::of(entity.kind.name(), 1)).collect_vec();
        if with_contents {
            let blocks = chunk.block_entities(pos).filter(|(cell, _)| scope.contains(*cell));
            let carried = placed
                .iter()
                .filter_map(|entity| entity.inventory.clone())
                .flat_map(crate::item::Inventory::into_stacks);
            stacks.extend(blocks.flat_map(|(_, data)| data.stacks()).chain(carried).map(|(_, stack)| stack));
            stacks.extend(placed.iter().filter_map(|entity| entity.stack().cloned()));
        }
        census.items = totals(&stacks);
        census.creatures = others.iter().filter(|it| it.kind.behaviour == entity::Behaviour::Mob).count() as u64;
        census.damage.extend(chunk.entities.damage.iter().map(ToString::to_string));
        census
    }

    fn joined(mut self, other: Self) -> Self {
        for (state, count) in other.states {
            *self.states.entry(state).or_default() += count;
        }
        for (item, count) in other.items {
            self.add(item, count);
        }
        self.creatures += other.creatures;
        self.absent_chunks += other.absent_chunks;
        self.damage.extend(other.damage);
        self
    }

    fn add(&mut self, item: Item, count: u64) {
        let total = self.items.entry(item).or_default();
        *total = total.saturating_add(count);
    }

    fn into_parts(mut self, registry: &Registry) -> Parts {
        let (mut waterlogged, mut moving) = (0, 0);
        for (state, cells) in std::mem::take(&mut self.states) {
            let state = &registry[state];
            let eye = state.value(prop::EYE).then(|| Item::named("ender_eye"));
            for item in registry.items().made_of(state.name()).into_iter().chain(eye) {
                self.add(item, cells * items_in_cell(state));
            }
            waterlogged += if state.value(prop::WATERLOGGED) { cells } else { 0 };
            moving += if state.block.behaviour == Behaviour::MovingPiston { cells } else { 0 };
        }
        let left_out = [
            (waterlogged, "the water in waterlogged blocks"),
            (moving, "blocks that a piston is moving"),
            (self.creatures, "creatures"),
            (self.absent_chunks, "chunks that do not exist"),
        ];
        let left_out = left_out.into_iter().filter(|(count, _)| *count > 0);
        let warnings =
            left_out.map(|(count, what)| Diagnostic::warning(format!("the list leaves out {what}: {count}")));
        let damage = self.damage.iter().map(|damage| Diagnostic::warning(damage).help("it is not counted"));
        let rows = self.items.into_iter().filter(|(_, count)| *count > 0).map(|(item, count)| {
            let stack_size = registry.items().stack_size(&Stack::new(item.clone(), 1)).max(1).into();
            Part { item, count, stack_size }
        });
        Parts {
            rows: rows.sorted_by_key(|part| Reverse(part.count)).collect(),
            warnings: damage.chain(warnings).collect(),
        }
    }
}

/// Whether a player sets it down from an item of the same name.
fn is_placed(entity: &Entity) -> bool {
    use entity::Behaviour::{ArmorStand, Boat, ItemFrame, Painting};
    let behaviour = entity.kind.behaviour;
    behaviour.is_minecart() || matches!(behaviour, ArmorStand | Boat | ItemFrame | Painting)
}

/// How many of its item a cell takes. The second cell of a door or a bed takes none, and nor does a flowing liquid.
fn items_in_cell(state: &BlockState) -> u64 {
    let is_flowing = state.material.liquid && state.value(prop::LEVEL) > 0;
    // Vines and lichen take one for each face that they cover.
    let clings = state.has(prop::UP) && state.has(prop::NORTH) && state.shape.colliders.is_empty();
    if is_flowing || state.value(prop::DOUBLE_HALF) == DoubleHalf::Upper || state.value(prop::PART) == BedPart::Head {
        0
    } else if state.value(prop::SLAB_TYPE) == SlabType::Double {
        2
    } else if clings {
        Direction::ALL.into_iter().filter(|side| state.value(prop::joined(*side))).count().max(1) as u64
    } else {
        let amounts =
            [prop::CANDLES, prop::PICKLES, prop::EGGS, prop::LAYERS, prop::FLOWER_AMOUNT, prop::SEGMENT_AMOUNT];
        amounts.into_iter().find_map(|key| state.try_value(key)).map_or(1, u64::from)
    }
}
