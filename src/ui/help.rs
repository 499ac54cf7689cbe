//! Every key and command.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::keys::{GROUPS, Group};
use super::theme;
use crate::command;

const KEY_WIDTH: usize = 12;
/// With less room than this for a meaning, it runs on from its term.
const LEAST_MEANING: usize = 18;
const COLUMN: u16 = 50;
const MOST_COLUMNS: u16 = 3;

#[derive(Default)]
pub struct Help {
    scroll: u16,
    page: u16,
}

impl Help {
    /// Scrolls, and says whether the key is one that does.
    pub fn key(&mut self, name: &str) -> bool {
        let page = self.page.cast_signed();
        let step = match name {
            "Up" | "w" | "k" => -1,
            "Down" | "s" | "j" => 1,
            "PgUp" => -page,
            "PgDn" | "Space" => page,
            "Home" => i16::MIN,
            "End" => i16::MAX,
            _ => return false,
        };
        self.scroll = self.scroll.saturating_add_signed(step);
        true
    }

    pub fn draw(&mut self, area: Rect, buffer: &mut Buffer) {
        let columns = (area.width.saturating_sub(4) / COLUMN).clamp(1, MOST_COLUMNS);
        let width = if columns == 1 { area.width.min(2 * COLUMN) } else { columns * COLUMN + 4 };
        let inner_width = width.saturating_sub(4);
        let mut lines = key_lines(columns, inner_width);
        lines.extend(command_lines(inner_width));
        let area = theme::centred(area, Size::new(width, lines.len() as u16 + 2));
        let hints =
            theme::fixed_hints([("↑↓", "scroll"), ("PgDn", "a page"), ("Esc", "close")], theme::footer_width(area));
        let inside = theme::panel("Keys and commands", hints, area, buffer);
        self.page = inside.height.saturating_sub(1).max(1);
        self.scroll = self.scroll.min((lines.len() as u16).saturating_sub(inside.height));
        Paragraph::new(lines).scroll((self.scroll, 0)).render(inside, buffer);
    }
}

/// The groups side by side, each in the column that is shortest so far.
fn key_lines(columns: u16, width: u16) -> Vec<Line<'static>> {
    let column_width = width / columns;
    let mut stacks = vec![Vec::new(); usize::from(columns)];
    for group in GROUPS {
        if let Some(shortest) = stacks.iter_mut().min_by_key(|stack| stack.len()) {
            shortest.extend(group_lines(group, column_width));
        }
    }
    let height = stacks.iter().map(Vec::len).max().unwrap_or(0);
    let joined = (0..height).map(|row| {
        let cells = stacks.iter().map(|stack| stack.get(row).cloned().unwrap_or_default());
        let padded = cells.flat_map(|cell| {
            let padding = " ".repeat(usize::from(column_width).saturating_sub(cell.width()));
            cell.spans.into_iter().chain([padding.into()])
        });
        padded.collect()
    });
    joined.collect()
}

fn group_lines(group: &Group, width: u16) -> Vec<Line<'static>> {
    let rows = group.rows.iter().flat_map(|row| entry(&row.keys(), KEY_WIDTH, row.does, width));
    std::iter::once(heading(group.title)).chain(rows).chain([Line::default()]).collect()
}

fn command_lines(width: u16) -> Vec<Line<'static>> {
    let usage_width = usize::from(width / 2).min(60);
    let commands = command::help().iter().flat_map(|command| entry(command.usage, usage_width, command.summary, width));
    std::iter::once(heading("Console commands")).chain(commands).collect()
}

fn heading(title: &str) -> Line<'static> {
    theme::text(title, theme::PLACE).bold().into()
}

/// A term and its meaning in two columns, each wrapped in its own.
fn entry(term: &str, term_width: usize, meaning: &str, width: u16) -> Vec<Line<'static>> {
    let room = usize::from(width).saturating_sub(term_width + 1);
    if room < LEAST_MEANING {
        let spans = [theme::text(term, theme::ACCENT), " ".into(), theme::text(meaning, Style::new())];
        return theme::wrap(&Line::from_iter(spans), width);
    }
    let terms = textwrap::wrap(term, textwrap::Options::new(term_width - 1).subsequent_indent("  "));
    let meanings = textwrap::wrap(meaning, room);
    let rows = (0..terms.len().max(meanings.len())).map(|row| {
        let [term, meaning] = [&terms, &meanings].map(|rows| rows.get(row).map_or("", |text| text));
        Line::from_iter([theme::text(format!("{term:term_width$}"), theme::ACCENT), theme::text(meaning, Style::new())])
    });
    rows.collect()
}
