//! How blocks and items stand for each other.

use super::pack::Pack;
use super::{Registry, StateId};
use crate::item::{Item, Items};
use crate::text::Diagnostic;

impl Registry {
    /// The item registry.
    pub fn items(&self) -> &Items {
        self.pack_items.as_ref().unwrap_or_else(|| Items::builtin())
    }

    /// Every block is an item too, unless it is built from others, so that a pack's blocks can be held and crafted.
    pub(super) fn read_items(&self, packs: &[Pack]) -> Result<Items, Diagnostic> {
        let mut items = Items::builtin().clone();
        for name in self.catalog.definitions.iter().map(|definition| &definition.name) {
            if items.find(name).is_none() && items.made_of(name) == [Item::named(name)] {
                items.define(Item::named(name));
            }
        }
        packs.iter().flat_map(Pack::items).try_for_each(|(file, text)| items.read(file, text))?;
        items.read_recipes(&packs.iter().flat_map(Pack::recipes).collect::<Vec<_>>())?;
        Ok(items)
    }

    /// The item that a user names. A block's name stands for its item: `redstone_wire` is `redstone`.
    pub fn parse_item(&self, typed: &str) -> Result<Item, Diagnostic> {
        let name = typed.to_lowercase();
        let of_block = || self.item_of(self.parse(&name).ok()?);
        self.items().find(&name).or_else(of_block).ok_or_else(|| {
            self.advise(Diagnostic::new(format!("unknown item `{typed}`")), &name, self.items().iter().map(Item::short))
        })
    }

    /// The item that picking a block gives: `redstone` for dust, and nothing for a piston's head.
    pub fn item_of(&self, state: StateId) -> Option<Item> {
        self.items().made_of(self[state].name()).into_iter().next()
    }

    /// The default state of the block that an item places.
    pub fn block_of(&self, item: &Item) -> Option<StateId> {
        let name = self.items().facts(item).places.as_deref().unwrap_or(item.name());
        let known = self.block(name).map(|block| block.default_state);
        known.or_else(|| self.met_unknown(name).map(|name| self.named(&name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_and_items_stand_for_each_other() {
        let registry = Registry::builtin();
        let item = |block| registry.item_of(registry.named(block)).map(|item| item.to_string());
        let expected = [Some("redstone"), Some("soul_torch"), Some("wheat_seeds"), Some("stone"), None];
        let found = ["redstone_wire", "soul_wall_torch", "wheat", "stone", "piston_head"].map(item);
        assert_eq!(found.each_ref().map(Option::as_deref), expected);
        let block = |item| registry.block_of(&Item::named(item));
        assert_eq!(["string", "wheat", "diamond"].map(block), [Some(registry.named("tripwire")), None, None]);
        assert_eq!(registry.parse_item("Minecraft:Diamond"), Ok(Item::named("diamond")));
        assert_eq!(registry.parse_item("dimond").unwrap_err().advice(), Some("did you mean `diamond`?"));
    }
}
