//! The strip below the view: the watched cells as waveforms, and the history as a bar to scrub.

use std::ops::RangeInclusive;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use super::{Handled, Visit, waves};
use crate::debug::LEVELS;
use crate::engine::Snapshot;
use crate::ui::keys::Action;
use crate::ui::theme;

const SECOND: u64 = 20;

#[derive(Default)]
pub struct Timeline {
    /// While it is, the bar shows and takes the arrow keys.
    pub is_scrubbing: bool,
    bar: Rect,
    /// Where the last key sent the world, which the snapshot may not show yet.
    sought: Option<(u64, u64)>,
}

impl Timeline {
    pub fn height(&self, snapshot: &Snapshot) -> u16 {
        waves::height(snapshot).min(usize::from(u8::MAX)) as u16 + 2 * u16::from(self.is_scrubbing)
    }

    pub fn act(&mut self, action: Action, snapshot: &Snapshot) -> Handled {
        let (shown, span) = (snapshot.sim.tick(), &snapshot.span);
        let from = self.sought.filter(|(seen, _)| *seen == shown).map_or(shown, |(_, sought)| sought);
        let stride = (span.end() - span.start()).div_ceil(self.bar.width.max(1).into()).max(1);
        let tick = match action {
            _ if !self.is_scrubbing => return Handled::No,
            Action::LookLeft => from.saturating_sub(stride),
            Action::LookRight => from + stride,
            Action::LookDown => from.saturating_sub(SECOND),
            Action::LookUp => from + SECOND,
            _ => return Handled::No,
        };
        let tick = tick.clamp(*span.start(), *span.end());
        self.sought = Some((shown, tick));
        Handled::Show(Visit { tick, pos: None, event: None })
    }

    pub fn tick_at(&self, at: Position, snapshot: &Snapshot) -> Option<u64> {
        (self.is_scrubbing && self.bar.contains(at)).then(|| *self.ticks_of(at.x - self.bar.x, &snapshot.span).start())
    }

    /// The ticks that one column of the bar stands for.
    fn ticks_of(&self, column: u16, span: &RangeInclusive<u64>) -> RangeInclusive<u64> {
        let edge = |column: u16| {
            span.start() + (span.end() - span.start() + 1) * u64::from(column) / u64::from(self.bar.width)
        };
        edge(column)..=edge(column + 1).saturating_sub(1).max(edge(column))
    }

    pub fn draw(&mut self, snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
        let room = area.height.saturating_sub(2 * u16::from(self.is_scrubbing));
        let mut lines = waves::lines(snapshot, area.width, room.into());
        if self.is_scrubbing {
            self.bar = Rect::new(area.x + 1, area.y + room, area.width.saturating_sub(2), 1);
            lines.extend([self.bar_line(snapshot), caption(snapshot, area.width)]);
        }
        theme::plate(lines, area, buffer);
    }

    /// How much happened in each stretch of the past, the present, and a plain line for the recorded future.
    fn bar_line(&self, snapshot: &Snapshot) -> Line<'static> {
        let now = snapshot.sim.tick();
        let columns = (0..self.bar.width).map(|column| {
            let ticks = self.ticks_of(column, &snapshot.span);
            let rate = snapshot.log.between(ticks.clone()).len().div_ceil(ticks.clone().count());
            match rate.checked_ilog2() {
                _ if ticks.contains(&now) => Span::styled("┃", theme::SELECTED),
                _ if now < *ticks.start() => Span::styled("┄", theme::DIM),
                Some(level) => Span::styled(LEVELS[(level as usize + 1).min(7)].to_string(), theme::PLACE),
                None => Span::styled("▁", theme::DIM),
            }
        });
        std::iter::once(" ".into()).chain(columns).collect()
    }
}

fn caption(snapshot: &Snapshot, width: u16) -> Line<'static> {
    let span = &snapshot.span;
    let mut line = Line::from(format!(" tick {} (history {} to {}) ", snapshot.sim.tick(), span.start(), span.end()));
    let hints: [(&[Action], &str); 4] = [
        (&[Action::LookLeft, Action::LookRight], "scrub"),
        (&[Action::LookDown, Action::LookUp], "a second"),
        (&[Action::StepBack, Action::Step], "a tick"),
        (&[Action::Close], "close"),
    ];
    line.extend(theme::hints(&hints, width.saturating_sub(line.width() as u16)));
    line
}
