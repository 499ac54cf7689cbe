//! The nine things within reach of the number keys.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::theme;
use crate::block::{Registry, StateId};
use crate::entity::Look;
use crate::item::Stack;
use crate::sim::hands::{Held, Mode};
use crate::snbt;
use crate::store::Kit;

const SLOTS: usize = 9;
const FIRST_BLOCKS: [&str; SLOTS] =
    ["oak_planks", "stone_bricks", "glass", "torch", "sand", "water", "redstone_wire", "lever", "piston"];
/// Nothing is crafted here, so survival starts with tools.
const FIRST_TOOLS: [&str; SLOTS] = ["", "", "", "", "", "", "iron_pickaxe", "iron_axe", "iron_shovel"];

/// What a place in the hotbar has, and so what a hand can hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Holding {
    /// A block to place in this state, whether or not the game has an item for it.
    Block(StateId),
    /// A tool to break blocks with. Everyone has every one.
    Tool(Held),
    /// One of any other item.
    Item(Stack),
}

impl Holding {
    pub fn of(stack: &Stack, registry: &Registry) -> Self {
        let plain =
            || Held::of(&stack.item).map(Self::Tool).or_else(|| registry.block_of(&stack.item).map(Self::Block));
        stack.is_plain().then(plain).flatten().unwrap_or_else(|| Self::Item(stack.with_count(1)))
    }

    /// The item that it is. `None` for a bare hand, and for a block that has no item.
    pub fn stack(&self, registry: &Registry) -> Option<Stack> {
        match self {
            Self::Block(state) => registry.item_of(*state).map(|item| Stack::new(item, 1)),
            Self::Tool(tool) => tool.stack(),
            Self::Item(stack) => Some(stack.clone()),
        }
    }

    fn from_saved(text: &str, registry: &Registry) -> Option<Self> {
        let item = || Stack::from_nbt(&snbt::parse(text).ok()?).map(Self::Item);
        item().or_else(|| registry.parse(text).map(Self::Block).ok()).or_else(|| text.parse().map(Self::Tool).ok())
    }

    fn saved(&self, registry: &Registry) -> String {
        if let Self::Item(stack) = self { snbt::write(&stack.to_nbt()) } else { self.name(registry) }
    }

    /// A block has only the properties that are not the default.
    pub fn name(&self, registry: &Registry) -> String {
        match self {
            Self::Block(state) => brief(*state, registry),
            Self::Tool(tool) => tool.to_string(),
            Self::Item(stack) => stack.label(),
        }
    }

    /// A block's material, or else `tool` or `item`.
    pub fn kind<'a>(&self, registry: &'a Registry) -> &'a str {
        match self {
            Self::Block(state) => &registry[*state].material.name,
            Self::Tool(_) => "tool",
            Self::Item(_) => "item",
        }
    }

    /// Two columns wide.
    pub fn icon(&self, registry: &Registry) -> Span<'static> {
        match self {
            Self::Block(state) => theme::swatch(registry[*state].colors.side),
            Self::Tool(_) => Span::styled("─┤", theme::DIM),
            Self::Item(stack) => match registry.block_of(&stack.item) {
                Some(block) => Self::Block(block).icon(registry),
                None => Span::styled(" ◆", Style::new().fg(theme::color(Look::of_item(&stack.item).colors[0]))),
            },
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

#[derive(Clone, Debug, PartialEq)]
pub struct Hotbar {
    slots: [Option<Holding>; SLOTS],
    current: usize,
}

impl Hotbar {
    pub fn new(mode: Mode, registry: &Registry) -> Self {
        let names = if matches!(mode, Mode::Instant | Mode::Spectator) { FIRST_BLOCKS } else { FIRST_TOOLS };
        Self { slots: names.map(|name| Holding::from_saved(name, registry)), current: 0 }
    }

    /// A name that the definitions no longer have leaves its slot empty.
    pub fn of_kit(kit: &Kit, registry: &Registry) -> Self {
        let slots = std::array::from_fn(|slot| Holding::from_saved(kit.hotbar.get(slot)?.as_ref()?, registry));
        Self { slots, current: kit.slot.min(SLOTS - 1) }
    }

    pub fn kit(&self, mode: Mode, registry: &Registry) -> Kit {
        let hotbar = self.slots.iter().map(|slot| slot.as_ref().map(|item| item.saved(registry))).collect();
        Kit { mode: mode.to_string(), hotbar, slot: self.current }
    }

    pub fn held(&self) -> Option<&Holding> {
        self.slots[self.current].as_ref()
    }

    /// The slot that has the item, or else this one or the first if they are empty.
    fn slot_for(&self, item: &Holding) -> Option<usize> {
        let holding = |wanted| self.slots.iter().position(|slot| slot.as_ref() == wanted);
        holding(Some(item)).or(self.held().is_none().then_some(self.current)).or(holding(None))
    }

    /// With no room for the item, it replaces the one in hand.
    pub fn hold(&mut self, item: Holding) {
        self.current = self.slot_for(&item).unwrap_or(self.current);
        self.slots[self.current] = Some(item);
    }

    /// Gives the item a slot if there is room. Only an empty hand takes it.
    pub fn stow(&mut self, item: Holding) {
        match self.slot_for(&item) {
            Some(slot) if self.held().is_some() => self.slots[slot] = Some(item),
            Some(_) => self.hold(item),
            None => {}
        }
    }

    pub fn retain(&mut self, is_kept: impl Fn(&Holding) -> bool) {
        for slot in &mut self.slots {
            slot.take_if(|item| !is_kept(item));
        }
    }

    pub fn choose(&mut self, slot: usize) {
        self.current = slot;
    }

    pub fn turn(&mut self, step: isize) {
        self.current = (self.current + SLOTS).saturating_add_signed(step) % SLOTS;
    }

    pub fn line(&self, registry: &Registry, count_of: impl Fn(&Holding) -> Option<u32>) -> Line<'static> {
        let last_word = |name: &str| theme::text(format!(" {}", name.rsplit('_').next().unwrap_or(name)), Style::new());
        let mut line = Line::default();
        for (index, slot) in self.slots.iter().enumerate() {
            let style = if index == self.current { theme::SELECTED } else { theme::DIM };
            let content = match slot {
                None => theme::text(" ·", theme::DIM),
                Some(block @ Holding::Block(_)) => block.icon(registry),
                Some(Holding::Tool(tool)) => last_word(&tool.to_string()),
                Some(Holding::Item(stack)) => last_word(stack.item.short()),
            };
            line.extend([" ".into(), Span::styled((index + 1).to_string(), style), content]);
            line.extend(slot.as_ref().and_then(&count_of).map(|count| Span::raw(format!("x{count}"))));
            line.push_span(" ");
        }
        line
    }
}
