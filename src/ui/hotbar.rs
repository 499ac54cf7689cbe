//! The nine things within reach of the number keys.

use ratatui::text::{Line, Span};

use super::theme;
use crate::block::{Registry, StateId};
use crate::sim::hands::{Held, Mode};
use crate::store::Kit;

const SLOTS: usize = 9;
const FIRST_BLOCKS: [&str; SLOTS] =
    ["oak_planks", "stone_bricks", "glass", "torch", "sand", "water", "redstone_wire", "lever", "piston"];
/// Nothing is crafted here, so survival starts with tools.
const FIRST_TOOLS: [&str; SLOTS] = ["", "", "", "", "", "", "iron_pickaxe", "iron_axe", "iron_shovel"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Block(StateId),
    Tool(Held),
}

impl Item {
    fn parse(name: &str, registry: &Registry) -> Option<Self> {
        registry.parse(name).map(Self::Block).ok().or_else(|| name.parse().map(Self::Tool).ok())
    }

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hotbar {
    slots: [Option<Item>; SLOTS],
    current: usize,
}

impl Hotbar {
    pub fn new(mode: Mode, registry: &Registry) -> Self {
        let names = if matches!(mode, Mode::Instant | Mode::Spectator) { FIRST_BLOCKS } else { FIRST_TOOLS };
        Self { slots: names.map(|name| Item::parse(name, registry)), current: 0 }
    }

    /// A name that the definitions no longer have leaves its slot empty.
    pub fn of_kit(kit: &Kit, registry: &Registry) -> Self {
        let slots = std::array::from_fn(|slot| Item::parse(kit.hotbar.get(slot)?.as_ref()?, registry));
        Self { slots, current: kit.slot.min(SLOTS - 1) }
    }

    pub fn kit(&self, mode: Mode, registry: &Registry) -> Kit {
        let hotbar = self.slots.iter().map(|slot| slot.map(|item| item.name(registry))).collect();
        Kit { mode: mode.to_string(), hotbar, slot: self.current }
    }

    pub fn held(&self) -> Option<Item> {
        self.slots[self.current]
    }

    /// The slot that has the item, or else this one or the first if they are empty.
    fn slot_for(&self, item: Item) -> Option<usize> {
        let holding = |wanted| self.slots.iter().position(|slot| *slot == wanted);
        holding(Some(item)).or(self.held().is_none().then_some(self.current)).or(holding(None))
    }

    /// With no room for the item, it replaces the one in hand.
    pub fn hold(&mut self, item: Item) {
        self.current = self.slot_for(item).unwrap_or(self.current);
        self.slots[self.current] = Some(item);
    }

    /// Gives the item a slot if there is room. Only an empty hand takes it.
    pub fn stow(&mut self, item: Item) {
        match self.slot_for(item) {
            Some(slot) if self.held().is_some() => self.slots[slot] = Some(item),
            Some(_) => self.hold(item),
            None => {}
        }
    }

    pub fn retain(&mut self, is_kept: impl Fn(Item) -> bool) {
        self.slots = self.slots.map(|slot| slot.filter(|item| is_kept(*item)));
    }

    pub fn choose(&mut self, slot: usize) {
        self.current = slot;
    }

    pub fn turn(&mut self, step: isize) {
        self.current = (self.current + SLOTS).saturating_add_signed(step) % SLOTS;
    }

    pub fn line(&self, registry: &Registry, count_of: impl Fn(Item) -> Option<u32>) -> Line<'static> {
        let mut line = Line::default();
        for (index, slot) in self.slots.into_iter().enumerate() {
            let style = if index == self.current { theme::SELECTED } else { theme::DIM };
            let content = match slot {
                None => theme::text(" ·", theme::DIM),
                Some(Item::Tool(tool)) => {
                    Span::raw(format!(" {}", tool.to_string().rsplit('_').next().unwrap_or_default()))
                }
                Some(block) => block.icon(registry),
            };
            line.extend([" ".into(), Span::styled((index + 1).to_string(), style), content]);
            line.extend(slot.and_then(&count_of).map(|count| Span::raw(format!("x{count}"))));
            line.push_span(" ");
        }
        line
    }
}
