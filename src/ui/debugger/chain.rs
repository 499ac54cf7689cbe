//! A list of events to walk through: the causes of a change, or the log. Selecting one shows its cell at its tick.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::{Handled, Visit};
use crate::debug::{Explanation, Filter, Link, Parting, Section};
use crate::engine::Snapshot;
use crate::geom::{BlockPos, spaced};
use crate::ui::keys::Action;
use crate::ui::theme;

/// The log lists this many of the latest events, from among no more than `SEARCHED`.
const LISTED: usize = 500;
const SEARCHED: usize = 200_000;

enum Subject {
    /// The answer to `why` about a cell.
    Cell(BlockPos),
    /// Where the world parted from the copy beside it.
    Parting,
    Log(Filter),
}

/// What is said between two links.
struct Caption {
    /// The index of the link that follows.
    before: usize,
    text: String,
    is_heading: bool,
}

pub struct Chain {
    subject: Subject,
    /// Newest first. They stay as they are while one is selected, though that rewinds the world.
    links: Vec<Link>,
    captions: Vec<Caption>,
    selected: Option<usize>,
    /// The tick to go back to on stepping off the top of the list.
    asked_at: u64,
}

impl Chain {
    pub fn why(explanation: &Explanation, tick: u64) -> Self {
        let mut chain = Self::of_sections(Subject::Cell(explanation.pos), explanation.sections(), tick);
        // A cell that did answer a lever may still have ended wrongly.
        if explanation.trace.is_none() && matches!(&explanation.causes[..], [_, .., root] if root.rule.is_use()) {
            let text = format!("if this is wrong, try {}why not {}", Action::Console.key(), spaced(explanation.pos));
            chain.captions.insert(0, Caption { before: 0, text, is_heading: false });
        }
        chain
    }

    pub fn parting(parting: &Parting) -> Self {
        Self::of_sections(Subject::Parting, parting.sections(), parting.tick)
    }

    pub fn log(filter: Filter) -> Self {
        Self::of_sections(Subject::Log(filter), Vec::new(), 0)
    }

    fn of_sections(subject: Subject, sections: Vec<Section>, asked_at: u64) -> Self {
        let (mut links, mut captions, has_headings) = (Vec::new(), Vec::new(), sections.len() > 1);
        for section in sections {
            let heading = Caption { before: links.len(), text: section.title, is_heading: true };
            links.extend(section.links);
            let remark = section.remark.map(|text| Caption { before: links.len(), text, is_heading: false });
            captions.extend(has_headings.then_some(heading).into_iter().chain(remark));
        }
        Self { subject, links, captions, selected: None, asked_at }
    }

    /// Whether asking about `pos` would be the same question.
    pub fn is_about(&self, pos: BlockPos) -> bool {
        self.selected.is_none() && matches!(self.subject, Subject::Cell(asked) if asked == pos)
    }

    /// Whether the viewer has gone on to a link of the answer about `pos`.
    pub fn is_being_followed(&self, pos: BlockPos) -> bool {
        self.selected.is_some() && matches!(self.subject, Subject::Cell(asked) if asked == pos)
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
            (None, Subject::Cell(pos)) => Visit { tick: self.asked_at, pos: Some(*pos), event: None },
            (None, _) => Visit { tick: self.asked_at, pos: None, event: None },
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
            Subject::Cell(pos) => format!("Why {}", spaced(pos)),
            Subject::Parting => "Where the two copies part".to_owned(),
            Subject::Log(Filter { area, rule }) => {
                let rule = rule.map(|rule| format!(": {rule}")).unwrap_or_default();
                format!("Events{}{rule}", if area.is_some() { " in the selection" } else { "" })
            }
        }
    }

    fn footer(&self, width: u16) -> Line<'static> {
        let (select, close) = ((&[Action::LookUp, Action::LookDown][..], "show"), (&[Action::Close][..], "close"));
        match self.subject {
            Subject::Cell(_) | Subject::Parting => theme::hints(&[select, (&[Action::Why], "ask why"), close], width),
            Subject::Log(Filter { rule: None, .. }) => {
                theme::hints(&[select, (&[Action::LookRight], "its rule"), close], width)
            }
            Subject::Log(_) => theme::hints(&[select, (&[Action::LookLeft], "all rules"), close], width),
        }
    }

    /// The link at `index`, with what is said above it. Past the last link, what is left to say.
    fn lines(&self, index: usize, width: u16) -> Vec<Line<'static>> {
        let captions = self.captions.iter().filter(|caption| caption.before == index).map(|caption| {
            let (text, is_heading) = (&caption.text, caption.is_heading);
            if is_heading { theme::text(text, theme::ACCENT).bold() } else { theme::text(text, theme::DIM) }
        });
        let is_blank = self.links.is_empty() && self.captions.is_empty();
        let captions = captions.chain(is_blank.then(|| theme::text("nothing has happened yet", theme::DIM)));
        let mut lines: Vec<_> = captions.flat_map(|caption| theme::wrap(&caption.into(), width)).collect();
        let Some(link) = self.links.get(index) else { return lines };
        let (place, rule) = if link.is_about_circuit() {
            (format!("at {}", spaced(link.pos)), String::new())
        } else {
            (format!("tick {} at {}", link.tick, spaced(link.pos)), format!("  {}", link.rule))
        };
        let style = if self.selected == Some(index) { theme::SELECTED } else { theme::PLACE };
        lines.push(Line::from_iter([theme::text(place, style), theme::text(rule, theme::DIM)]));
        let words = theme::text(&link.text, if link.refused { theme::BAD } else { Style::new() }).into();
        let indented = theme::wrap(&words, width.saturating_sub(2)).into_iter();
        lines.extend(indented.map(|row| ["  ".into()].into_iter().chain(row).collect()));
        lines
    }
}
