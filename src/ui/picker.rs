//! The searchable list of blocks and tools.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::field::Field;
use super::hands::Hands;
use super::hotbar::Item;
use super::theme;
use crate::block::Registry;
use crate::sim::hands::Held;

const SIZE: Size = Size::new(64, 24);
const PAGE: isize = 10;

pub struct Picker {
    field: Field,
    /// Each with the words that find it.
    all: Vec<(Item, String)>,
    matches: Vec<Item>,
    selected: usize,
}

impl Picker {
    /// Lists the numbered blocks, then the rest by name, then the tools. In survival, only the blocks carried.
    pub fn new(hands: &Hands, registry: &Registry) -> Self {
        let numbered = registry.numbers().map(|(.., state)| registry[state].block.default_state);
        let named = registry.blocks().sorted_by_key(|block| block.short_name()).map(|block| block.default_state);
        let blocks = numbered.chain(named).filter(|state| !registry[*state].is_air()).map(Item::Block);
        let blocks = if hands.is_creative() { blocks.collect_vec() } else { hands.inventory.items().collect() };
        let all = blocks.into_iter().chain(Held::all().map(Item::Tool)).unique_by(|item| item.name(registry));
        let all = all.map(|item| (item, item.name(registry).replace('_', " "))).collect();
        let mut picker = Self { field: Field::default(), all, matches: Vec::new(), selected: 0 };
        picker.search(registry);
        picker
    }

    /// Acts on a key, and returns the item if that chose one.
    pub fn key(&mut self, name: &str, registry: &Registry) -> Option<Item> {
        let step = match name {
            "Enter" => return self.matches.get(self.selected).copied(),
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

    /// A whole state or a number comes first, then names that hold every word, shortest first, then materials that do.
    fn search(&mut self, registry: &Registry) {
        let typed = self.field.text().trim();
        let query = typed.to_lowercase().replace('_', " ");
        let holds_all = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        let by_name = self.all.iter().filter(|(_, words)| holds_all(words));
        let by_name = by_name.sorted_by_key(|(_, words)| if query.is_empty() { 0 } else { words.len() });
        let by_material = self.all.iter().filter(|(item, words)| {
            !holds_all(words) && item.material(registry).is_some_and(|name| holds_all(&name.replace('_', " ")))
        });
        let exact = registry.parse(typed).ok().map(Item::Block);
        let others = by_name.chain(by_material).map(|(item, _)| *item).filter(|item| Some(*item) != exact);
        self.matches = exact.into_iter().chain(others).collect();
        self.selected = 0;
    }

    pub fn draw(&self, hands: &Hands, registry: &Registry, area: Rect, frame: &mut Frame) {
        let area = theme::centred(area, SIZE);
        let hints =
            theme::fixed_hints([("Enter", "hold"), ("↑↓", "choose"), ("Esc", "close")], theme::footer_width(area));
        let title = if hands.is_creative() { "Blocks and tools" } else { "Your blocks, and any tool" };
        let inside = theme::panel(&format!("{title}: {}", self.matches.len()), hints, area, frame.buffer_mut());
        let goods = Some(hands.inventory.goods()).filter(|goods| !goods.is_empty());
        let goods = goods.map(|goods| theme::text(format!("also carried: {goods}"), theme::DIM).into());
        let goods = goods.map(|goods| theme::wrap(&goods, inside.width)).unwrap_or_default();
        let rows = [
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(theme::size_of(&goods).height.min(inside.height / 3)),
        ];
        let [search, list, rest] = Layout::vertical(rows).areas(inside);
        frame.render_widget(Paragraph::new(goods), rest);
        let first = theme::first_shown(self.selected, self.matches.len(), list.height);
        let rows = self.matches.iter().enumerate().skip(first).take(list.height.into()).map(|(index, item)| {
            let count = hands.count_of(*item, registry).map(|count| format!(" x{count}")).unwrap_or_default();
            let name = format!(" {:36} ", item.name(registry) + &count);
            Line::from_iter([
                item.icon(registry),
                theme::text(name, if index == self.selected { theme::SELECTED } else { Style::new() }),
                theme::text(format!(" {}", item.material(registry).unwrap_or("tool")), theme::DIM),
            ])
        });
        frame.render_widget(Paragraph::new(rows.collect_vec()), list);
        self.field.draw("search: ", search, frame);
    }
}
