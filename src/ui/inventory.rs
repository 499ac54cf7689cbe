//! What the simulation says that the viewer carries.

use itertools::Itertools;

use super::hotbar::Item;
use crate::block::{Registry, short};
use crate::engine::Snapshot;

#[derive(Default)]
pub struct Inventory(Vec<Pile>);

pub struct Pile {
    name: String,
    pub count: u32,
    /// `None` for what cannot be placed, such as coal.
    pub item: Option<Item>,
}

impl Inventory {
    /// Returns what was gained, unless nothing has changed.
    pub fn update(&mut self, snapshot: &Snapshot, player: &str) -> Option<Vec<Pile>> {
        let stacks = snapshot.sim.players().carried(player);
        // Stacks that differ only in their components are counted together.
        let kinds = || stacks.chunk_by(|a, b| a.item == b.item);
        let carried =
            || kinds().map(|kind| (kind[0].item.name(), kind.iter().map(|it| it.count).fold(0, u32::saturating_add)));
        if carried().eq(self.0.iter().map(|pile| (&*pile.name, pile.count))) {
            return None;
        }
        let pile = |(name, count): (&str, u32)| Pile {
            name: name.to_owned(),
            count,
            item: snapshot.registry().block_of(&crate::item::Item::named(name)).map(Item::Block),
        };
        let had = |name| self.0.iter().find(|pile| pile.name == name).map_or(0, |pile| pile.count);
        let gains = carried().map(|(name, count)| (name, count.saturating_sub(had(name))));
        let gained = gains.filter(|(_, count)| *count > 0).map(pile).collect();
        self.0 = carried().map(pile).collect();
        Some(gained)
    }

    pub fn items(&self) -> impl Iterator<Item = Item> {
        self.0.iter().filter_map(|pile| pile.item)
    }

    /// The piles that no slot can hold.
    pub fn goods(&self) -> String {
        listed(self.0.iter().filter(|pile| pile.item.is_none()))
    }

    /// In whatever state the block is held. Tools are not counted.
    pub fn count_of(&self, item: Item, registry: &Registry) -> Option<u32> {
        let Item::Block(state) = item else { return None };
        let block = Some(Item::Block(registry[state].block.default_state));
        Some(self.0.iter().filter(|pile| pile.item == block).map(|pile| pile.count).fold(0, u32::saturating_add))
    }
}

/// `2 dirt, 1 coal`.
pub fn listed<'a>(piles: impl Iterator<Item = &'a Pile>) -> String {
    piles.map(|pile| format!("{} {}", pile.count, short(&pile.name))).join(", ")
}
