//! Block entities: the data that a block keeps beside its state.

mod kinds;
mod sign_style;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Arc;

use fastnbt::Value;

pub use self::kinds::{
    Beacon, BlockData, Bookshelf, BrewingStand, Campfire, Comparator, Crafter, DataKind, Furnace, Hopper, Jukebox,
    Lectern, Moving,
};
pub use self::sign_style::SignFinish;
use super::contents::Sign;
use crate::block::BlockState;
use crate::item::tags::{Mode, Tags, compound};
use crate::item::{Inventory, Stack};
use crate::nbt::Compound;
use crate::text::plain_text;

/// The components that a block and its item pass to each other, each with its tag in the block entity.
const COMPONENTS: [(&str, &str); 6] = [
    ("custom_name", "CustomName"),
    ("lock", "lock"),
    ("banner_patterns", "patterns"),
    ("pot_decorations", "sherds"),
    ("profile", "profile"),
    ("bees", "bees"),
];

/// What a block keeps beside its state: a chest's items, a furnace's progress, a sign's text.
///
/// Its block decides which kind it is. Tags that we do not model ride along, so one that is read and written back is
/// equal. A block that has none yet counts as having a [`blank`](Self::blank) one.
#[derive(Clone, Debug, Default)]
pub struct BlockEntity {
    /// It has no slots if the block holds no items.
    pub items: Inventory,
    pub data: BlockData,
    rest: Option<Arc<Compound>>,
}

impl BlockEntity {
    /// That of a block which has just been placed.
    pub fn blank(state: &BlockState) -> Self {
        let data = BlockData::blank(&state.block);
        Self { items: Inventory::new(data.slots(&state.block)), data, rest: None }
    }

    /// The block entity that a block has, given what its cell holds.
    pub fn of<'a>(held: Option<&'a Self>, state: &BlockState) -> Cow<'a, Self> {
        match held {
            Some(held) if held.suits(state) => Cow::Borrowed(held),
            Some(held) => Cow::Owned(Self::from_nbt(held.to_nbt(), state)),
            None => Cow::Owned(Self::blank(state)),
        }
    }

    /// Reads the game's NBT, of any era, as the data of this block.
    pub fn from_nbt(mut tags: Compound, state: &BlockState) -> Self {
        let mut entity = Self::blank(state);
        if matches!(entity.data, BlockData::Plain | BlockData::Sign(_))
            && let Some(sign) = Sign::of(&tags)
        {
            entity.data = BlockData::Sign(Box::new(sign));
        }
        entity.fields(&mut Tags::new(&mut tags, Mode::Read));
        tags.shrink_to_fit();
        entity.rest = (!tags.is_empty()).then(|| Arc::new(tags));
        entity
    }

    /// The tags that were read, with whatever has changed since.
    pub fn to_nbt(&self) -> Compound {
        self.write(Mode::Write)
    }

    /// As [`Self::to_nbt`], and also the tags that go without saying, such as an empty `Items`. The game shows these.
    pub fn to_full_nbt(&self) -> Compound {
        let mut tags = self.write(Mode::WriteAll);
        if matches!(self.data, BlockData::Sign(_)) {
            sign_style::add_defaults(&mut tags);
        }
        tags
    }

    fn write(&self, mode: Mode) -> Compound {
        let mut tags = self.rest.as_deref().cloned().unwrap_or_default();
        self.clone().fields(&mut Tags::new(&mut tags, mode));
        tags
    }

    fn fields(&mut self, tags: &mut Tags) {
        if let Some(key) = self.data.lone_stack_key() {
            let mut stack = self.items.get(0).cloned();
            tags.field(&[key], &mut stack);
            self.items.set(0, stack);
        } else if self.items.size() > 0 {
            tags.field(&["Items"], &mut self.items);
        }
        self.data.fields(tags);
    }

    /// Whether it is of the kind that the block has. A pack that is read again may change that.
    pub(super) fn suits(&self, state: &BlockState) -> bool {
        let blank = BlockData::blank(&state.block);
        let is_alike = matches!((&blank, &self.data), (BlockData::Plain, BlockData::Sign(_)))
            || std::mem::discriminant(&blank) == std::mem::discriminant(&self.data);
        is_alike && blank.slots(&state.block) == self.items.size()
    }

    /// A tag that we do not model.
    pub fn tag(&self, key: &str) -> Option<&Value> {
        self.rest.as_ref()?.get(key)
    }

    /// The words of the name that a player gave it. They may hold control codes.
    pub fn name(&self) -> Option<String> {
        self.tag("CustomName").map(plain_text).filter(|name| !name.is_empty())
    }

    /// What the game will fill it from when it is first opened.
    pub fn loot_table(&self) -> Option<&str> {
        self.tag("LootTable")?.as_str()
    }

    /// Every stack that it holds, with its slot. That takes in a mod's block, whose slots are not known.
    pub fn stacks(&self) -> Vec<(usize, Stack)> {
        if self.items.size() > 0 {
            return self.items.clone().into_stacks().collect();
        }
        let listed = self.tag("Items").into_iter().flat_map(|items| Inventory::from_nbt(items, 0).into_stacks());
        let lone = ["RecordItem", "Book", "item"].map(|key| Stack::from_nbt(compound(self.tag(key)?)?));
        listed.chain(lone.into_iter().flatten().map(|stack| (0, stack))).collect()
    }

    /// The block's item, with the name, patterns and such that the block had. Its contents are not among them.
    pub fn copy_to(&self, stack: Stack) -> Stack {
        let own = COMPONENTS.iter().filter_map(|(component, key)| Some((component, self.tag(key)?)));
        own.fold(stack, |stack, (component, value)| stack.with_component(component, value.clone()))
    }

    /// What a block takes from the item that places it: its name, its contents and such. `None` if there is nothing.
    pub fn from_stack(stack: &Stack, state: &BlockState) -> Option<Self> {
        if stack.is_plain() || !state.block.has_block_entity {
            return None;
        }
        let mut tags = stack.block_entity_tags().cloned().unwrap_or_default();
        let given = COMPONENTS.iter().filter_map(|(component, key)| Some((*key, stack.component(component)?)));
        let given = given.chain(stack.name_tag().map(|name| ("CustomName", name)));
        tags.extend(given.map(|(key, value)| (key.to_owned(), value.clone())));
        let mut entity = Self::from_nbt(tags, state);
        for (slot, held) in stack.contents() {
            entity.items.set(slot, Some(held));
        }
        Some(entity)
    }
}

/// Two are equal if they would be written alike, whatever form their tags were read in.
impl PartialEq for BlockEntity {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
            && self.data == other.data
            && (self.rest == other.rest || self.to_full_nbt() == other.to_full_nbt())
    }
}
