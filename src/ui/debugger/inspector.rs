//! The panel that describes one cell.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::Handled;
use crate::debug::Details;
use crate::engine::Snapshot;
use crate::geom::{BlockPos, spaced};
use crate::import::Contents;
use crate::ui::theme;

const LABEL_WIDTH: usize = 10;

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
            "PgDn" if self.page > 0 => self.scroll += self.page,
            _ => return Handled::No,
        }
        Handled::Yes
    }

    pub fn draw(&mut self, snapshot: &Snapshot, subject: Option<BlockPos>, area: Rect, buffer: &mut Buffer) {
        let lines = subject.and_then(|pos| lines(snapshot, pos, area.width.saturating_sub(4)));
        let lines = lines.unwrap_or_else(|| vec![theme::text("Point at a block.", theme::DIM).into()]);
        let hidden = (lines.len() as u16).saturating_sub(area.height.saturating_sub(2));
        (self.scroll, self.page) = (self.scroll.min(hidden), hidden.min(area.height.saturating_sub(3)));
        let footer = if hidden > 0 { theme::hint("PgUp PgDn", "more").into_iter().collect() } else { Line::default() };
        let title = subject.map_or("Inspector".to_owned(), |pos| format!("Inspector {}", spaced(pos)));
        let inside = theme::panel(&title, footer, area, buffer);
        Paragraph::new(lines).scroll((self.scroll, 0)).render(inside, buffer);
    }
}

fn lines(snapshot: &Snapshot, pos: BlockPos, width: u16) -> Option<Vec<Line<'static>>> {
    let state = snapshot.state(pos)?;
    let properties = state.properties().map(|(key, value)| theme::text(format!(" {key}={value}"), theme::PLACE));
    let name = [theme::text(state.block.short_name(), Style::new()).bold()].into_iter().chain(properties).collect();
    let contents = snapshot.world.block_entity(pos).into_iter().flat_map(|data| Contents::of(data).lines());
    let rows = contents.map(|line| ("holds", line)).chain(Details::of(&snapshot.sim, pos).rows());
    let rows = rows.flat_map(|(label, text)| {
        let wrapped = theme::wrap(&answer(label, &text), width.saturating_sub(LABEL_WIDTH as u16));
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        labels.zip(wrapped).map(|(label, row)| {
            [theme::text(format!("{label:LABEL_WIDTH$}"), theme::DIM)].into_iter().chain(row).collect()
        })
    });
    Some(theme::wrap(&name, width).into_iter().chain(rows).collect())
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
