//! A list of events to walk through: the causes of a change, or the log. Selecting one shows its cell at its tick.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::{Handled, Visit};
use crate::debug::{self, Filter, Link};
use crate::engine::Snapshot;
use crate::geom::{BlockPos, spaced};
use crate::ui::keys::Action;
use crate::ui::theme;

/// The log lists this many of the latest events, from among no more than `SEARCHED`.
const LISTED: usize = 500;
const SEARCHED: usize = 200_000;

enum Subject {
    /// Its links are so many refusals, then so many edits to its circuit, then the causes.
    Cell {
        pos: BlockPos,
        refusals: usize,
        edits: usize,
        remark: Option<&'static str>,
    },
    Log(Filter),
}

pub struct Chain {
    subject: Subject,
    /// Newest first. They stay as they are while one is selected, though that rewinds the world.
    links: Vec<Link>,
    selected: Option<usize>,
    /// The tick to go back to on stepping off the top of the list.
    asked_at: u64,
}

impl Chain {
    pub fn why(pos: BlockPos, snapshot: &Snapshot) -> Self {
        let explanation = debug::why(&snapshot.log, &snapshot.sim, pos);
        let (refusals, edits) = (explanation.why_not.len(), explanation.circuit_edits.len());
        let subject = Subject::Cell { pos, refusals, edits, remark: explanation.remark() };
        let links = [explanation.why_not, explanation.circuit_edits, explanation.causes].concat();
        Self { subject, links, selected: None, asked_at: snapshot.sim.tick() }
    }

    pub fn log(filter: Filter) -> Self {
        Self { subject: Subject::Log(filter), links: Vec::new(), selected: None, asked_at: 0 }
    }

    /// Whether asking about `pos` would be the same question.
    pub fn is_about(&self, pos: BlockPos) -> bool {
        self.selected.is_none() && matches!(self.subject, Subject::Cell { pos: asked, .. } if asked == pos)
    }

    pub fn act(&mut self, action: Action, snapshot: &Snapshot) -> Handled {
        let selected = match (action, &mut self.subject) {
            (Action::LookDown, _) => self.selected.map_or(0, |index| index + 1).into(),
            (Action::LookUp, _) => self.selected.and_then(|index| index.checked_sub(1)),
            (Action::LookLeft | Action::LookRight, Subject::Log(filter)) => {
                let rule =
                    self.selected.take().or(Some(0)).and_then(|index| self.links.get(index)).map(|link| link.rule);
                filter.rule = rule.filter(|_| action == Action::LookRight);
                return Handled::Yes;
            }
            _ => return Handled::No,
        };
        if selected == self.selected || selected.is_some_and(|index| index >= self.links.len()) {
            return Handled::Yes;
        }
        if self.selected.is_none() {
            self.asked_at = snapshot.sim.tick();
        }
        self.selected = selected;
        Handled::Show(match (selected.map(|index| &self.links[index]), &self.subject) {
            (Some(link), _) => Visit { tick: link.tick, pos: Some(link.pos), event: link.id },
            (None, Subject::Cell { pos, .. }) => Visit { tick: self.asked_at, pos: Some(*pos), event: None },
            (None, Subject::Log(_)) => Visit { tick: self.asked_at, pos: None, event: None },
        })
    }

    pub fn draw(&mut self, snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
        if let (Subject::Log(filter), None) = (&self.subject, self.selected) {
            let latest = snapshot.log.iter().rev().take(SEARCHED).filter(|event| filter.admits(event));
            self.links = latest.take(LISTED).map(|event| Link::of(event, snapshot.registry())).collect();
        }
        let inside = theme::panel(&self.title(), self.footer(theme::footer_width(area)), area, buffer);
        let first = self.selected.map_or(0, |index| index.saturating_sub(usize::from(inside.height / 8)));
        let shown = (first..=self.links.len()).flat_map(|index| self.lines(index, inside.width));
        Paragraph::new(shown.take(inside.height.into()).collect::<Vec<_>>()).render(inside, buffer);
    }

    fn title(&self) -> String {
        match self.subject {
            Subject::Cell { pos, .. } => format!("Why {}", spaced(pos)),
            Subject::Log(Filter { area, rule }) => {
                let rule = rule.map(|rule| format!(": {rule}")).unwrap_or_default();
                format!("Events{}{rule}", if area.is_some() { " in the selection" } else { "" })
            }
        }
    }

    fn footer(&self, width: u16) -> Line<'static> {
        let (select, close) = ((&[Action::LookUp, Action::LookDown][..], "show"), (&[Action::Close][..], "close"));
        match self.subject {
            Subject::Cell { .. } => theme::hints(&[select, (&[Action::Why], "ask why"), close], width),
            Subject::Log(Filter { rule: None, .. }) => {
                theme::hints(&[select, (&[Action::LookRight], "its rule"), close], width)
            }
            Subject::Log(_) => theme::hints(&[select, (&[Action::LookLeft], "all rules"), close], width),
        }
    }

    /// The link at `index` with any heading above it. Past the last link, what is left to say.
    fn lines(&self, index: usize, width: u16) -> Vec<Line<'static>> {
        let (heading, remark) = match self.subject {
            Subject::Cell { refusals: 0, edits: 0, remark, .. } => (None, remark),
            Subject::Cell { refusals, edits, remark, .. } => {
                let starts =
                    [(refusals + edits, "Its last change"), (refusals, "Taken out of its circuit"), (0, "Why not")];
                (starts.into_iter().find(|(start, _)| *start == index).map(|(_, heading)| heading), remark)
            }
            Subject::Log(_) => (None, self.links.is_empty().then_some("nothing has happened yet")),
        };
        let mut lines = Vec::from_iter(heading.map(|heading| Line::from(theme::text(heading, theme::ACCENT).bold())));
        let Some(link) = self.links.get(index) else {
            lines.extend(remark.iter().flat_map(|remark| theme::wrap(&theme::text(remark, theme::DIM).into(), width)));
            return lines;
        };
        let place = format!("tick {} at {}", link.tick, spaced(link.pos));
        let style = if self.selected == Some(index) { theme::SELECTED } else { theme::PLACE };
        lines.push(Line::from_iter([theme::text(place, style), theme::text(format!("  {}", link.rule), theme::DIM)]));
        let words = theme::text(&link.text, if link.refused { theme::BAD } else { Style::new() }).into();
        let indented = theme::wrap(&words, width.saturating_sub(2)).into_iter();
        lines.extend(indented.map(|row| ["  ".into()].into_iter().chain(row).collect()));
        lines
    }
}
