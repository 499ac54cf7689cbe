//! The nine things within reach of the number keys.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::theme;
use crate::block::{Registry, StateId};
use crate::sim::hands::Held;

const FIRST_BLOCKS: [&str; 9] =
    ["oak_planks", "stone_bricks", "glass", "torch", "sand", "water", "redstone_wire", "lever", "piston"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Block(StateId),
    Tool(Held),
}

impl Item {
    /// As the console takes it, with only the properties that are not the default.
    pub fn name(self, registry: &Registry) -> String {
        match self {
            Self::Block(state) => brief(state, registry),
            Self::Tool(tool) => tool.to_string(),
        }
    }

    pub fn material(self, registry: &Registry) -> Option<&str> {
        match self {
            Self::Block(state) => Some(&registry[state].material.name),
            Self::Tool(_) => None,
        }
    }

    /// Two columns wide.
    pub fn icon(self, registry: &Registry) -> Span<'static> {
        match self {
            Self::Block(state) => theme::swatch(registry[state].colors.side),
            Self::Tool(_) => Span::styled("─┤", theme::DIM),
        }
    }
}

/// A state's name, with only the properties that are not the default.
pub fn brief(state: StateId, registry: &Registry) -> String {
    let state = &registry[state];
    let default = &registry[state.block.default_state];
    let own = state.properties().filter(|(key, value)| default.get(key) != Some(value));
    let own: Vec<_> = own.map(|(key, value)| format!("{key}={value}")).collect();
    let name = state.block.short_name();
    if own.is_empty() { name.to_owned() } else { format!("{name}[{}]", own.join(",")) }
}

pub struct Hotbar {
    slots: [Item; 9],
    current: usize,
}

impl Hotbar {
    pub fn new(registry: &Registry) -> Self {
        Self { slots: FIRST_BLOCKS.map(|name| Item::Block(registry.named(name))), current: 0 }
    }

    pub fn held(&self) -> Item {
        self.slots[self.current]
    }

    /// Goes to the slot that has the item, or else puts it in this one.
    pub fn hold(&mut self, item: Item) {
        self.current = self.slots.iter().position(|slot| *slot == item).unwrap_or(self.current);
        self.slots[self.current] = item;
    }

    pub fn choose(&mut self, slot: usize) {
        self.current = slot;
    }

    pub fn turn(&mut self, step: isize) {
        self.current = (self.current as isize + step).rem_euclid(self.slots.len() as isize) as usize;
    }

    /// Draws the slots in the middle of the last row of `area`, if they fit.
    pub fn draw(&self, registry: &Registry, area: Rect, buffer: &mut Buffer) {
        let slots = self.slots.iter().enumerate().flat_map(|(index, item)| {
            let style = if index == self.current { theme::SELECTED } else { theme::DIM };
            [" ".into(), Span::styled((index + 1).to_string(), style), item.icon(registry)]
        });
        let line: Line = slots.chain([" ".into()]).collect();
        let width = line.width() as u16;
        if let Some(row) = area.rows().next_back().filter(|row| row.width >= width) {
            theme::plate(vec![line], Rect { x: row.x + (row.width - width) / 2, width, ..row }, buffer);
        }
    }
}
