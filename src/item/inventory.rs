//! Numbered slots that hold stacks.

use fastnbt::Value;

use super::tags::{compound, list};
use super::{Item, Items, Stack};

/// The slots of a chest, a machine, a cart or a player.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    slots: Box<[Option<Stack>]>,
    /// What a file put in slots that do not exist here, as a mod's larger chest does. It is listed and written back,
    /// but nothing moves it.
    beyond: Vec<(usize, Stack)>,
    /// Nothing has moved since it was read. Once something has, every stack is written in today's layout.
    is_as_read: bool,
}

impl PartialEq for Inventory {
    fn eq(&self, other: &Self) -> bool {
        self.slots == other.slots && self.beyond == other.beyond
    }
}

impl Inventory {
    pub fn new(size: usize) -> Self {
        Self { slots: vec![None; size].into(), beyond: Vec::new(), is_as_read: false }
    }

    pub fn size(&self) -> usize {
        self.slots.len()
    }

    pub fn slots(&self) -> &[Option<Stack>] {
        &self.slots
    }

    pub fn get(&self, slot: usize) -> Option<&Stack> {
        self.slots.get(slot)?.as_ref()
    }

    /// Replaces what a slot holds, and returns what was there. A slot that does not exist is left alone.
    pub fn set(&mut self, slot: usize, stack: Option<Stack>) -> Option<Stack> {
        self.is_as_read = false;
        std::mem::replace(self.slots.get_mut(slot)?, stack.filter(|stack| stack.count > 0))
    }

    /// Takes up to `count` items out of a slot.
    pub fn take(&mut self, slot: usize, count: u32) -> Option<Stack> {
        let held = self.slots.get_mut(slot).filter(|_| count > 0)?;
        self.is_as_read = false;
        match held {
            Some(stack) if stack.count > count => {
                stack.count -= count;
                Some(stack.with_count(count))
            }
            _ => held.take(),
        }
    }

    /// How many more such items a slot takes.
    pub fn room(&self, slot: usize, stack: &Stack, items: &Items) -> u32 {
        match self.slots.get(slot) {
            Some(None) => items.stack_size(stack),
            Some(Some(held)) if held.stacks_with(stack) => items.stack_size(held).saturating_sub(held.count),
            _ => 0,
        }
    }

    /// Puts as much of a stack into a slot as fits, and returns how many items that was.
    pub fn add_at(&mut self, slot: usize, stack: &Stack, items: &Items) -> u32 {
        let moved = self.room(slot, stack, items).min(stack.count);
        if moved > 0 {
            self.is_as_read = false;
            self.slots[slot].get_or_insert_with(|| stack.with_count(0)).count += moved;
        }
        moved
    }

    /// Fills the first slots that have room, as a hopper does, and returns how many items went in.
    pub fn add(&mut self, stack: &Stack, items: &Items) -> u32 {
        self.add_among(0..self.size(), stack, items)
    }

    /// Tops up the stacks that it has before it starts another, as a player's inventory does.
    pub fn collect(&mut self, stack: &Stack, items: &Items) -> u32 {
        let (started, empty): (Vec<_>, Vec<_>) = (0..self.size()).partition(|&slot| self.slots[slot].is_some());
        self.add_among(started.into_iter().chain(empty), stack, items)
    }

    /// [`Self::add`] for these slots, in their order.
    pub fn add_among(&mut self, slots: impl IntoIterator<Item = usize>, stack: &Stack, items: &Items) -> u32 {
        let mut left = stack.clone();
        for slot in slots {
            left.count -= self.add_at(slot, &left, items);
            if left.count == 0 {
                break;
            }
        }
        stack.count - left.count
    }

    /// Every stack with its slot, in order.
    pub fn stacks(&self) -> impl Iterator<Item = (usize, &Stack)> {
        let own = self.slots.iter().enumerate().filter_map(|(slot, stack)| Some((slot, stack.as_ref()?)));
        own.chain(self.beyond.iter().map(|(slot, stack)| (*slot, stack)))
    }

    pub fn into_stacks(self) -> impl Iterator<Item = (usize, Stack)> {
        self.slots.into_iter().enumerate().filter_map(|(slot, stack)| Some((slot, stack?))).chain(self.beyond)
    }

    /// How many items of a kind it holds, not counting those inside others.
    pub fn count(&self, item: &Item) -> u64 {
        self.stacks().filter(|(_, stack)| stack.item == *item).map(|(_, stack)| u64::from(stack.count)).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.slots.iter().all(Option::is_none)
    }

    pub fn is_full(&self, items: &Items) -> bool {
        self.slots.iter().all(|slot| slot.as_ref().is_some_and(|stack| stack.count >= items.stack_size(stack)))
    }

    /// What a comparator reads: 0 if it is empty, and otherwise 1 to 15 by how full it is.
    pub fn signal(&self, items: &Items) -> u8 {
        Self::joint_signal(&[self], items)
    }

    /// What a comparator reads from inventories that count as one, as the halves of a chest do.
    pub fn joint_signal(parts: &[&Self], items: &Items) -> u8 {
        let stacks = parts.iter().flat_map(|part| part.slots.iter().flatten());
        let filled: f32 = stacks.map(|stack| stack.count as f32 / items.stack_size(stack) as f32).sum();
        let size: usize = parts.iter().map(|part| part.size()).sum();
        if filled > 0.0 { ((filled / size as f32 * 14.0) as u8).saturating_add(1) } else { 0 }
    }

    /// Reads a list of stacks. Each has a `Slot`, or is wrapped as `{slot, item}`, or else takes its place in the list.
    pub fn from_nbt(entries: &Value, size: usize) -> Self {
        let mut inventory = Self { is_as_read: true, ..Self::new(size) };
        for (place, entry) in list(entries).unwrap_or_default().iter().enumerate() {
            let Some(entry) = compound(entry) else { continue };
            let wrapped = entry.get("item").and_then(compound).filter(|_| !entry.contains_key("id"));
            let Some(stack) = Stack::from_nbt(wrapped.unwrap_or(entry)) else { continue };
            let slot = match entry.get("Slot").or_else(|| entry.get("slot")) {
                Some(Value::Byte(slot)) => usize::from(*slot as u8),
                slot => slot.and_then(Value::as_i64).and_then(|slot| slot.try_into().ok()).unwrap_or(place),
            };
            match inventory.slots.get_mut(slot) {
                Some(held) => *held = Some(stack),
                None => inventory.beyond.push((slot, stack)),
            }
        }
        inventory.beyond.sort_by_key(|(slot, _)| *slot);
        inventory
    }

    /// The game's `Items` list.
    pub fn to_nbt(&self) -> Value {
        let entry = |(slot, stack): (usize, &Stack)| {
            let mut tags = if self.is_as_read { stack.to_nbt() } else { stack.in_todays_layout().to_nbt() };
            let slot = u8::try_from(slot).map_or(Value::Int(slot as i32), |slot| Value::Byte(slot as i8));
            tags.insert("Slot".to_owned(), slot);
            Value::Compound(tags)
        };
        Value::List(self.stacks().map(entry).collect())
    }
}
