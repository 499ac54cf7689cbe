//! One block's slots, or a double chest's, read from their block entities and written back.

use std::ops::Range;

use fastnbt::Value;
use smallvec::{SmallVec, smallvec};

use super::items;
use crate::block::Behaviour;
use crate::geom::{BlockPos, Direction};
use crate::sim::{EventId, Reason, Simulation};
use crate::world::Compound;

#[derive(Clone, Debug, PartialEq)]
pub struct Stack {
    /// `minecraft:oak_log`.
    pub name: String,
    pub count: u32,
    /// Its custom name, enchantments and the like. Stacks merge only if these are equal.
    pub(super) extra: Compound,
}

impl Stack {
    pub(super) fn new(name: &str, count: u32) -> Self {
        let name = if name.contains(':') { name.to_owned() } else { format!("minecraft:{name}") };
        Self { name, count, extra: Compound::new() }
    }

    pub(super) fn limit(&self) -> u32 {
        items::stack_size(&self.name)
    }

    /// The `Items` of the block that a shulker box becomes.
    pub(super) fn packed_items(&self) -> Option<Value> {
        let inside = |value: &Value, key: &str| match value {
            Value::Compound(entries) => entries.get(key).cloned(),
            _ => None,
        };
        if let Some(tag) = self.extra.get("tag") {
            return inside(&inside(tag, "BlockEntityTag")?, "Items");
        }
        let Value::List(slots) = inside(self.extra.get("components")?, "minecraft:container")? else { return None };
        let unpack = |slot: &Value| {
            let (_, stack) = Self::read(&inside(slot, "item")?)?;
            Some(stack.entry(inside(slot, "slot")?.as_i64()?.try_into().ok()?))
        };
        Some(Value::List(slots.iter().filter_map(unpack).collect()))
    }

    fn read(entry: &Value) -> Option<(usize, Self)> {
        let Value::Compound(entry) = entry else { return None };
        let number = |key| entry.get(key).and_then(Value::as_i64);
        let count = number("count").or_else(|| number("Count")).unwrap_or(1).clamp(0, i8::MAX.into()) as u32;
        let mut stack = match entry.get("id")? {
            Value::String(name) => Self::new(name, count),
            numbered => Self::new(&format!("legacy:{}", numbered.as_i64()?), count),
        };
        let extra = entry.iter().filter(|(key, _)| !["Slot", "id", "count", "Count"].contains(&key.as_str()));
        stack.extra = extra.map(|(key, value)| (key.clone(), value.clone())).collect();
        Some((usize::try_from(number("Slot").unwrap_or(0)).ok()?, stack)).filter(|_| count > 0)
    }

    fn entry(&self, slot: usize) -> Value {
        let mut entry = self.extra.clone();
        entry.insert("Slot".to_owned(), Value::Byte(slot as i8));
        entry.insert("id".to_owned(), Value::String(self.name.clone()));
        entry.insert("count".to_owned(), Value::Int(self.count as i32));
        Value::Compound(entry)
    }
}

/// The stacks in a block entity, each with its slot.
pub fn stacks(data: &Compound) -> impl Iterator<Item = (usize, Stack)> {
    let entries = if let Some(Value::List(entries)) = data.get("Items") { &entries[..] } else { &[] };
    entries.iter().filter_map(Stack::read)
}

pub struct Store {
    pub cells: SmallVec<[BlockPos; 2]>,
    pub slots: Vec<Option<Stack>>,
    /// The slots of a crafter that take nothing.
    pub disabled: Vec<usize>,
    is_furnace: bool,
    is_box: bool,
}

impl Store {
    pub fn at(sim: &Simulation, pos: BlockPos) -> Option<Self> {
        let block = &sim.state(pos).block;
        let size = Some(usize::from(block.slots)).filter(|&size| size > 0)?;
        let cells = halves(sim, pos);
        let mut slots = vec![None; size * cells.len()];
        for (&cell, slots) in cells.iter().zip(slots.chunks_mut(size)) {
            for (slot, stack) in sim.world.block_entity(cell).into_iter().flat_map(|data| stacks(data)) {
                if let Some(slot) = slots.get_mut(slot) {
                    *slot = Some(stack);
                }
            }
        }
        let disabled = match sim.world.block_entity(pos).and_then(|data| data.get("disabled_slots")) {
            Some(Value::IntArray(slots)) => slots.iter().filter_map(|&slot| slot.try_into().ok()).collect(),
            _ => Vec::new(),
        };
        let is_furnace = block.behaviour == Behaviour::Furnace && size == 3;
        Some(Self { cells, slots, disabled, is_furnace, is_box: items::is_box(&block.name) })
    }

    pub fn is_empty(&self) -> bool {
        self.slots.iter().all(Option::is_none)
    }

    /// The slots that can be reached from a side. A furnace takes ore on top and fuel at the sides, and gives below.
    pub fn reachable(&self, side: Direction) -> Range<usize> {
        match side {
            _ if !self.is_furnace => 0..self.slots.len(),
            Direction::Up => 0..1,
            Direction::Down => 2..3,
            _ => 1..2,
        }
    }

    /// Fills the first slots that have room, and returns how many items went in.
    pub fn add(&mut self, stack: &Stack, side: Direction) -> u32 {
        if self.is_furnace && side == Direction::Down || self.is_box && items::is_box(&stack.name) {
            return 0;
        }
        let (mut left, limit) = (stack.count, stack.limit());
        for slot in self.reachable(side).filter(|slot| !self.disabled.contains(slot)) {
            if left == 0 {
                break;
            }
            let held = self.slots[slot].get_or_insert_with(|| Stack { count: 0, ..stack.clone() });
            if held.name == stack.name && held.extra == stack.extra {
                let added = left.min(limit.saturating_sub(held.count));
                (held.count, left) = (held.count + added, left - added);
            }
        }
        stack.count - left
    }

    pub fn remove_one(&mut self, slot: usize) {
        self.slots[slot] = self.slots[slot].take().filter(|stack| stack.count > 1);
        if let Some(stack) = &mut self.slots[slot] {
            stack.count -= 1;
        }
    }

    /// Stores the slots, records why, and tells whatever reads them.
    pub fn write(&self, sim: &mut Simulation, reason: Reason) -> EventId {
        for (&cell, slots) in self.cells.iter().zip(self.slots.chunks(self.slots.len() / self.cells.len())) {
            let entries = slots.iter().enumerate().filter_map(|(slot, stack)| Some(stack.as_ref()?.entry(slot)));
            sim.set_block_data(cell, "Items", Value::List(entries.collect()));
        }
        let event = sim.note(self.cells[0], reason);
        sim.caused_by(Some(event), |sim| self.cells.iter().for_each(|&cell| super::announce(sim, cell)));
        event
    }
}

/// The cells that share one inventory, in the order of their slots.
fn halves(sim: &Simulation, pos: BlockPos) -> SmallVec<[BlockPos; 2]> {
    let part = sim.part_at(pos);
    let side = part.facing.clockwise();
    let (right, left) = match sim.state(pos).get("type") {
        Some("left") if part.behaviour == Behaviour::Chest => (pos + side, pos),
        Some("right") if part.behaviour == Behaviour::Chest => (pos, pos - side),
        _ => return smallvec![pos],
    };
    let is_half = |cell, half| {
        let other = sim.part_at(cell);
        (other.block, other.facing) == (part.block, part.facing) && sim.state(cell).get("type") == Some(half)
    };
    if is_half(right, "right") && is_half(left, "left") { smallvec![right, left] } else { smallvec![pos] }
}
