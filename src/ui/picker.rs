//! The searchable list of blocks, tools and items.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use rustc_hash::FxHashMap;

use super::field::Field;
use super::hands::Hands;
use super::hotbar::Holding;
use super::theme;
use crate::block::Registry;
use crate::item::Stack;
use crate::sim::hands::Held;

const SIZE: Size = Size::new(76, 24);
const PAGE: isize = 10;

/// Where the choice is to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Hand,
    /// A container's, which takes only items. A number in the search is then a count.
    Slot,
}

pub struct Picker {
    target: Target,
    field: Field,
    all: Vec<Entry>,
    matches: Vec<Entry>,
    selected: usize,
}

#[derive(Clone)]
struct Entry {
    holding: Holding,
    name: String,
    /// What the game calls its item, if that is more than its name in capitals.
    title: Option<String>,
    /// Its name, its item's and its title, as [`words`].
    names: Vec<String>,
    is_placed: bool,
}

fn words(text: &str) -> String {
    let lower = text.trim().to_lowercase();
    crate::block::short(&lower).replace('_', " ").replace(['(', ')', '"'], "")
}

impl Entry {
    fn new(holding: Holding, item: Option<&Stack>, registry: &Registry) -> Self {
        let name = holding.name(registry);
        let title = item.map(|stack| match stack.potion() {
            Some("water") if stack.item.is("potion") => "Water Bottle".to_owned(),
            _ => registry.items().title(&stack.item),
        });
        let names = [Some(name.clone()), item.map(Stack::label), title.clone()];
        Self {
            is_placed: matches!(holding, Holding::Block(_))
                || item.is_some_and(|stack| registry.block_of(&stack.item).is_some()),
            title: title.filter(|title| !words(&name).starts_with(&words(title))),
            names: names.iter().flatten().map(|name| words(name)).unique().collect(),
            holding,
            name,
        }
    }

    /// The lower the better: a whole name, then whole words with blocks first, then parts of words, then the material.
    fn rank(&self, query: &str, registry: &Registry) -> Option<(u8, usize)> {
        let has_all = |has: &dyn Fn(&str, &str) -> bool| {
            query.split_whitespace().all(|word| self.names.iter().any(|name| has(name, word)))
        };
        let rank = if self.names.iter().any(|name| name == query) {
            0
        } else if has_all(&|name, word| name.split(' ').any(|own| own == word)) {
            2 - u8::from(self.is_placed)
        } else if has_all(&|name, word| name.contains(word)) {
            3
        } else {
            let kind = self.holding.kind(registry);
            query.split_whitespace().all(|word| kind.contains(word)).then_some(4)?
        };
        Some((rank, self.name.len()))
    }
}

/// One of every item, and of every potion.
fn every_item(registry: &Registry) -> Vec<Stack> {
    let items = registry.items();
    let unlisted = registry.blocks().filter(|block| items.find(&block.name).is_none());
    let all = items.iter().cloned().chain(unlisted.filter_map(|block| registry.item_of(block.default_state)));
    let plain = all.unique().filter(|item| !item.is("air")).sorted().map(|item| Stack::new(item, 1));
    plain.chain(items.recipes().potions()).collect()
}

impl Picker {
    /// For the hand it lists the numbered blocks, the other blocks, the tools and then the items. In survival, only
    /// what is carried and the tools.
    pub fn new(target: Target, hands: &Hands, registry: &Registry) -> Self {
        let stacks = if hands.is_creative() { every_item(registry) } else { hands.carried.stacks().to_vec() };
        let entry = |stack: &Stack| {
            let one = stack.with_count(1);
            let holding = if target == Target::Hand { Holding::of(&one, registry) } else { Holding::Item(one) };
            Entry::new(holding, Some(stack), registry)
        };
        let mut all = stacks.iter().map(entry).collect_vec();
        if target == Target::Hand {
            let numbered = registry.numbers().map(|(.., state)| registry[state].block.default_state);
            let named = registry.blocks().sorted_by_key(|block| block.short_name()).map(|block| block.default_state);
            let blocks = numbered.chain(named).filter(|state| hands.is_creative() && !registry[*state].is_air());
            let of_items: FxHashMap<_, _> = all.iter().map(|entry| (&*entry.name, entry)).collect();
            let first = blocks.unique().map(Holding::Block).chain(Held::all().map(Holding::Tool)).map(|holding| {
                let of_item = of_items.get(&*holding.name(registry)).filter(|entry| entry.holding == holding);
                of_item.map_or_else(|| Entry::new(holding, None, registry), |entry| (*entry).clone())
            });
            let mut first = first.collect_vec();
            if hands.is_creative() {
                all.retain(|entry| matches!(entry.holding, Holding::Item(_)));
                first.append(&mut all);
            } else {
                all.retain(|entry| !matches!(entry.holding, Holding::Tool(_)));
            }
            all.append(&mut first);
        }
        let mut picker = Self { target, field: Field::default(), all, matches: Vec::new(), selected: 0 };
        picker.search(registry);
        picker
    }

    /// Acts on a key, and returns what that chose, if anything.
    pub fn key(&mut self, name: &str, registry: &Registry) -> Option<Holding> {
        let step = match name {
            "Enter" => return self.matches.get(self.selected).map(|entry| entry.holding.clone()),
            "Up" | "BackTab" => -1,
            "Down" | "Tab" => 1,
            "PgUp" => -PAGE,
            "PgDn" => PAGE,
            _ => {
                self.field.key(name);
                self.search(registry);
                0
            }
        };
        self.selected = self.selected.saturating_add_signed(step).min(self.matches.len().saturating_sub(1));
        None
    }

    pub fn paste(&mut self, text: &str, registry: &Registry) {
        self.field.insert(text.trim());
        self.search(registry);
    }

    /// The number that was typed before the name, and the rest.
    pub fn count_and_query(&self) -> (Option<u32>, &str) {
        let typed = self.field.text().trim();
        let (first, rest) = typed.split_once(' ').unwrap_or((typed, ""));
        first.parse().ok().filter(|_| self.target == Target::Slot).map_or((None, typed), |count| (Some(count), rest))
    }

    /// A whole state or a block's number comes first.
    fn search(&mut self, registry: &Registry) {
        let typed = self.count_and_query().1;
        let exact = registry.parse(typed).ok().and_then(|state| match self.target {
            Target::Hand => Some(Holding::Block(state)),
            Target::Slot if self.all.iter().any(|entry| entry.name == typed) => None,
            Target::Slot => Holding::Block(state).stack(registry).map(Holding::Item),
        });
        let query = words(typed);
        let rank = |entry: &Entry| if query.is_empty() { Some((0, 0)) } else { entry.rank(&query, registry) };
        let others = self.all.iter().filter(|entry| Some(&entry.holding) != exact.as_ref());
        let others = others.filter_map(|entry| Some((rank(entry)?, entry))).sorted_by_key(|(rank, _)| *rank);
        let exact = exact.map(|holding| {
            let listed = self.all.iter().find(|entry| entry.holding == holding).cloned();
            listed.unwrap_or_else(|| Entry::new(holding, None, registry))
        });
        self.matches = exact.into_iter().chain(others.map(|(_, entry)| entry.clone())).collect();
        self.selected = 0;
    }

    pub fn draw(&self, hands: &Hands, registry: &Registry, area: Rect, frame: &mut Frame) {
        let area = theme::centred(area, SIZE);
        let (title, does) = match (self.target, hands.is_creative()) {
            (Target::Hand, true) => ("Blocks, tools and items", "hold"),
            (Target::Hand, false) => ("What you carry, and any tool", "hold"),
            (Target::Slot, true) => ("Items", "put in"),
            (Target::Slot, false) => ("What you carry", "put in"),
        };
        let count = (self.target == Target::Slot).then_some(("41 iron", "gives a count"));
        let hints = [("Enter", does), ("↑↓", "choose"), ("Esc", "close")].into_iter().chain(count);
        let hints = theme::fixed_hints(hints, theme::footer_width(area));
        let inside = theme::panel(&format!("{title}: {}", self.matches.len()), hints, area, frame.buffer_mut());
        let [search, list] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inside);
        let first = theme::first_shown(self.selected, self.matches.len(), list.height);
        let rows = self.matches.iter().enumerate().skip(first).take(list.height.into()).map(|(index, entry)| {
            let Entry { holding, name, title, .. } = entry;
            let count = hands.count_of(holding, registry).map(|count| format!(" x{count}")).unwrap_or_default();
            let name = format!(" {:36} ", format!("{name}{count}"));
            let kind = (self.target == Target::Hand).then(|| holding.kind(registry));
            Line::from_iter([
                holding.icon(registry),
                theme::text(name, if index == self.selected { theme::SELECTED } else { Style::new() }),
                theme::text(format!(" {}", title.as_deref().into_iter().chain(kind).join(", ")), theme::DIM),
            ])
        });
        frame.render_widget(Paragraph::new(rows.collect_vec()), list);
        self.field.draw("search: ", search, frame);
    }
}
