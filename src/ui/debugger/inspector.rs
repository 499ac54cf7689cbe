//! The panel that describes one cell, and the entity that is pointed at.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::Handled;
use crate::debug::{Details, entity_rows, entity_title};
use crate::engine::Snapshot;
use crate::entity::Entity;
use crate::geom::{BlockPos, spaced};
use crate::ui::keys::Action;
use crate::ui::theme;
use crate::world::contents::Contents;

const LABEL_WIDTH: usize = 10;
/// With less room than this beside its label, an answer runs on from it.
const LEAST_ANSWER: u16 = 16;

#[derive(Default)]
pub struct Inspector {
    scroll: u16,
    /// How far it scrolls at a time. 0 if everything fits, which leaves the keys to the view.
    page: u16,
}

impl Inspector {
    pub fn key(&mut self, key: &str) -> Handled {
        match key {
            "PgUp" if self.page > 0 => self.scroll = self.scroll.saturating_sub(self.page),
            "PgDn" if self.page > 0 => self.scroll = self.scroll.saturating_add(self.page),
            _ => return Handled::No,
        }
        Handled::Yes
    }

    pub fn draw(
        &mut self,
        snapshot: &Snapshot,
        subject: Option<BlockPos>,
        entity: Option<&Entity>,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        let width = area.width.saturating_sub(4);
        let parts = [
            entity.map(|entity| entity_lines(snapshot, entity, width)),
            subject.and_then(|pos| lines(snapshot, pos, width)),
        ];
        let lines = parts.into_iter().flatten().reduce(|first, second| [first, vec![Line::default()], second].concat());
        let absent = if subject.is_some() { "no chunk is loaded here" } else { "point at a block" };
        let lines = lines.unwrap_or_else(|| vec![theme::text(absent, theme::DIM).into()]);
        let hidden = (lines.len() as u16).saturating_sub(area.height.saturating_sub(2));
        (self.scroll, self.page) = (self.scroll.min(hidden), hidden.min(area.height.saturating_sub(3).max(1)));
        let hints = (hidden > 0).then_some(("PgUp PgDn", "more")).into_iter().chain([(Action::Close.key(), "close")]);
        let footer = theme::fixed_hints(hints, theme::footer_width(area));
        let title = subject.map_or("Inspector".to_owned(), |pos| format!("Inspector {}", spaced(pos)));
        let inside = theme::panel(&title, footer, area, buffer);
        Paragraph::new(lines).scroll((self.scroll, 0)).render(inside, buffer);
    }
}

fn lines(snapshot: &Snapshot, pos: BlockPos, width: u16) -> Option<Vec<Line<'static>>> {
    let state = snapshot.state(pos)?;
    let properties = state.properties().map(|(key, value)| theme::text(format!(" {key}={value}"), theme::PLACE));
    let name = [theme::text(state.block.short_name(), Style::new()).bold()].into_iter().chain(properties).collect();
    let contents = snapshot.world.block_entity(pos).into_iter().flat_map(|data| Contents::of(&data.to_nbt()).lines());
    let rows = contents.map(|line| ("holds", line)).chain(Details::of(&snapshot.sim, pos).rows());
    Some(theme::wrap(&name, width).into_iter().chain(table(rows, width)).collect())
}

fn entity_lines(snapshot: &Snapshot, entity: &Entity, width: u16) -> Vec<Line<'static>> {
    let name = theme::text(entity_title(entity, snapshot.registry()), theme::ACCENT).bold();
    let rows = entity_rows(entity, snapshot.registry());
    theme::wrap(&name.into(), width).into_iter().chain(table(rows.into_iter(), width)).collect()
}

fn table<'a>(rows: impl Iterator<Item = (&'a str, String)>, width: u16) -> impl Iterator<Item = Line<'static>> {
    rows.flat_map(move |(label, text)| {
        let mut answer = answer(label, &text);
        let Some(room) = width.checked_sub(LABEL_WIDTH as u16).filter(|room| *room >= LEAST_ANSWER) else {
            answer.spans.insert(0, theme::text(format!("{label} "), theme::DIM));
            return theme::wrap(&answer, width);
        };
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        let labelled = labels.zip(theme::wrap(&answer, room)).map(|(label, row)| {
            [theme::text(format!("{label:LABEL_WIDTH$}"), theme::DIM)].into_iter().chain(row).collect()
        });
        labelled.collect()
    })
}

/// Picks out a prediction's yes or no.
fn answer(label: &str, text: &str) -> Line<'static> {
    match text.split_once(':') {
        Some((word, rest)) if label.ends_with('?') => {
            let style = if word == "yes" { theme::GOOD } else { theme::BAD };
            Line::from_iter([theme::text(word, style), theme::text(format!(":{rest}"), Style::new())])
        }
        _ => theme::text(text, if label == "override" { theme::ACCENT } else { Style::new() }).into(),
    }
}
