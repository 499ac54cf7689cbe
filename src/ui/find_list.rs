//! The finds as a list to narrow down and choose from.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::field::Field;
use super::finds::Finds;
use super::theme;
use super::tree::Tree;
use crate::block::short;
use crate::geom::{BlockPos, spaced};
use crate::world::holdings::Words;

const SIZE: Size = Size::new(100, 28);
const PAGE: isize = 10;

#[derive(Default)]
pub struct FindList {
    field: Field,
    /// Among those that are shown.
    selected: usize,
    /// The details of the selected find, while they are open.
    details: Option<Tree>,
}

/// What a key did.
pub enum Choice {
    Stay,
    Close,
    /// Go to the find with this index.
    Visit(usize),
}

impl FindList {
    pub fn at(selected: usize) -> Self {
        Self { selected, ..Self::default() }
    }

    /// The indices of the finds that mention what is typed.
    fn shown(&self, finds: &Finds) -> Vec<usize> {
        let words = Words::new(self.field.text().trim());
        let has_words = |entry: &crate::audit::answer::Entry| {
            std::iter::once(&entry.label).chain(&entry.details).any(|line| words.are_in(line))
        };
        finds.entries().iter().positions(has_words).collect()
    }

    pub fn key(&mut self, name: &str, finds: &Finds) -> Choice {
        if let Some(details) = &mut self.details {
            if matches!(name, "Esc" | "Tab") {
                self.details = None;
            } else {
                details.key(name);
            }
            return Choice::Stay;
        }
        let shown = self.shown(finds);
        let chosen = shown.get(self.selected).copied();
        let step = match name {
            "Esc" => return Choice::Close,
            "Enter" => return chosen.map_or(Choice::Stay, Choice::Visit),
            "Up" => -1,
            "Down" => 1,
            "PgUp" => -PAGE,
            "PgDn" => PAGE,
            "Tab" => {
                let entry = chosen.map(|index| &finds.entries()[index]).filter(|entry| !entry.details.is_empty());
                self.details = entry.map(|entry| Tree::new(&entry.label, entry.details.clone()));
                0
            }
            _ => {
                self.field.key(name);
                isize::MIN
            }
        };
        self.selected = self.selected.saturating_add_signed(step).min(shown.len().saturating_sub(1));
        Choice::Stay
    }

    pub fn draw(&self, finds: &Finds, from: BlockPos, area: Rect, frame: &mut Frame) {
        if let Some(details) = &self.details {
            return details.draw(area, frame.buffer_mut());
        }
        let (shown, entries) = (self.shown(finds), finds.entries());
        let most_details = entries.iter().map(|entry| entry.details.len()).max().unwrap_or(0).min(8) as u16;
        let note = finds.progress().or_else(|| finds.caveat());
        let wanted =
            entries.len().clamp(1, 40) as u16 + 3 + u16::from(note.is_some()) + most_details + most_details.min(1);
        let area = theme::centred(area, Size { height: SIZE.height.min(wanted), ..SIZE });
        let hints = [("Enter", "go there"), ("↑↓", "choose"), ("Tab", "details"), ("Esc", "close")];
        let hints = hints.into_iter().filter(|(key, _)| *key != "Tab" || most_details > 0);
        let (title, hints) =
            (format!("{}: {}", finds.title(), finds.count()), theme::fixed_hints(hints, theme::footer_width(area)));
        let inside = theme::panel(&title, hints, area, frame.buffer_mut());
        let preview_rows = (most_details + most_details.min(1))
            .min(inside.height * 2 / 3)
            .min(inside.height.saturating_sub(1 + entries.len().min(5) as u16));
        let rows = [
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(preview_rows),
            Constraint::Length(note.is_some().into()),
        ];
        let [search, list, preview, foot] = Layout::vertical(rows).areas(inside);

        let first = theme::first_shown(self.selected, shown.len(), list.height);
        let page = shown.iter().map(|index| &entries[*index]).enumerate().skip(first).take(list.height.into());
        let width = page.clone().map(|(_, entry)| spaced(entry.pos).to_string().len()).max().unwrap_or(0);
        let lines = page.map(|(row, entry)| {
            let distance = (entry.pos - from).as_dvec3().length();
            let away =
                if finds.is_here(entry) { format!("{distance:>5.0} m") } else { short(&entry.dimension).to_owned() };
            Line::from_iter([
                theme::text(format!("{:>width$} ", spaced(entry.pos).to_string()), theme::PLACE),
                theme::text(format!("{away} "), theme::DIM),
                theme::text(
                    format!(" {} ", entry.label),
                    if row == self.selected { theme::SELECTED } else { Style::new() },
                ),
            ])
        });
        let nothing = (shown.is_empty() && finds.progress().is_none()).then(|| theme::text("none", theme::DIM).into());
        frame.render_widget(Paragraph::new(lines.chain(nothing).collect_vec()), list);
        let details =
            shown.get(self.selected).into_iter().flat_map(|index| &entries[*index].details).take(preview.height.into());
        let details = details.flat_map(|line| theme::wrap(&theme::text(line, Style::new()).into(), preview.width));
        let rule = Line::from(theme::text("─".repeat(preview.width.into()), theme::DIM));
        frame.render_widget(Paragraph::new(std::iter::once(rule).chain(details).collect_vec()), preview);
        frame.render_widget(theme::text(note.unwrap_or_default(), theme::DIM), foot);
        self.field.draw("filter: ", search, frame);
    }
}
