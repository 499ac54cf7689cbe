//! Items: their kinds, stacks of them, and inventories of slots.
//!
//! An [`Item`] is only a name, so a stack is read from a file without a registry, and an unknown one is kept. What is
//! known about an item is in [`Items`], which packs extend and the block registry holds.

mod facts;
mod inventory;
mod kind;
mod recipes;
mod registry;
mod stack;
pub mod tags;
#[cfg(test)]
mod tests;

pub use facts::{ItemBehaviour, ItemFacts, Shot, Song};
pub use inventory::Inventory;
pub use kind::Item;
pub use recipes::{Cooker, Cooking, Recipes};
pub use registry::Items;
pub use stack::Stack;
