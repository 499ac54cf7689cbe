//! One searchable list of every key and command, which starts with the keys that matter in the view.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::field::Field;
use super::keys::{Action, GROUPS, Row};
use super::theme;
use crate::command::{self, Command};

const SIZE: Size = Size::new(110, 40);
const KEY_WIDTH: usize = 12;
const PAGE: isize = 10;

/// The ten keys that matter most in a view, each with what it does there.
pub type Essentials = &'static [(&'static [Action], &'static str); 10];

const MOVE: &[Action] = &[Action::Forward, Action::Left, Action::Back, Action::Right];
const ARROWS: &[Action] = &[Action::LookLeft, Action::LookRight, Action::LookUp, Action::LookDown];

pub const IN_3D: Essentials = &[
    (MOVE, "move"),
    (ARROWS, "look around"),
    (&[Action::Fly], "fly or walk"),
    (&[Action::Map], "open the map"),
    (&[Action::Break, Action::Place], "break a block, or place one"),
    (&[Action::Picker], "choose a block to hold"),
    (&[Action::Use], "use a lever or door; open a chest"),
    (&[Action::Inspector, Action::Why], "inspect the aimed block, or ask why it changed"),
    (&[Action::Console], "type a command, such as `find chest`"),
    (&[Action::Quit], "quit"),
];
pub const ON_THE_MAP: Essentials = &[
    (MOVE, "pan"),
    (&[Action::ZoomIn, Action::ZoomOut], "zoom in or out"),
    (&[Action::Confirm], "go to the place under the cursor"),
    (&[Action::Variant], "change the palette"),
    (&[Action::NextOverlay], "colour by height, biome, time inhabited and more"),
    (&[Action::Sink], "lower the ceiling, to see caves"),
    (&[Action::Console], "type a command, such as `find chest`"),
    (&[Action::NextFound], "go to the next find"),
    (&[Action::NextDimension], "go to the next dimension"),
    (&[Action::Close], "go back to 3D"),
];
pub const IN_THE_SLICE: Essentials = &[
    (MOVE, "move the cursor"),
    (&[Action::Rise], "go up a layer"),
    (&[Action::Sink], "go down a layer"),
    (&[Action::Break, Action::Place], "break a block, or place one"),
    (&[Action::Picker], "choose a block to hold"),
    (&[Action::Use], "use a lever or button"),
    (&[Action::Freeze], "freeze or run time"),
    (&[Action::StepBack, Action::Step], "go a tick back or forward"),
    (&[Action::Inspector, Action::Why], "inspect the cell, or ask why it changed"),
    (&[Action::Close], "go back to 3D"),
];

/// What choosing an entry asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    Act(Action),
    /// The console, with the start of a command in it.
    Type(String),
}

struct Entry {
    heading: &'static str,
    /// Its keys, or a command's usage.
    term: String,
    meaning: &'static str,
    /// All that a search looks at, in lower case.
    words: String,
    choice: Choice,
    is_essential: bool,
}

impl Entry {
    fn of_keys(heading: &'static str, actions: &[Action], meaning: &'static str) -> Self {
        let term = Row::keys_of(actions.iter().copied());
        let names = actions.iter().map(|action| action.name().replace('_', " ")).join(" ");
        let words = format!("{term} {meaning} {names}").to_lowercase();
        Self { heading, term, meaning, words, choice: Choice::Act(actions[0]), is_essential: false }
    }

    fn of_command(command: &Command) -> Self {
        let is_keyword = |word: &&str| word.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
        let start = command.usage.split(' ').filter_map(|choices| choices.split('|').next()).take_while(is_keyword);
        Self {
            heading: "Console commands",
            term: format!("{}{}", Action::Console.key(), command.usage),
            meaning: command.summary,
            words: format!("{} {}", command.usage, command.summary).to_lowercase(),
            choice: Choice::Type(start.map(|word| format!("{word} ")).join("")),
            is_essential: false,
        }
    }

    /// A command's meaning goes under its usage, and a key's beside it.
    fn lines(&self, is_selected: bool, width: u16) -> Vec<Line<'static>> {
        let style = if is_selected { theme::SELECTED } else { theme::ACCENT };
        let (indent, room) = (" ".repeat(KEY_WIDTH), usize::from(width).saturating_sub(KEY_WIDTH).max(1));
        let meaning = textwrap::wrap(self.meaning, room);
        let mut lines = meaning
            .iter()
            .map(|text| Line::from_iter([indent.clone().into(), theme::text(text, Style::new())]))
            .collect_vec();
        let term = Line::from(theme::text(&self.term, style));
        match lines.first_mut().filter(|_| term.width() < KEY_WIDTH) {
            Some(first) => {
                first.spans[0] = " ".repeat(KEY_WIDTH - term.width()).into();
                first.spans.splice(0..0, term.spans);
            }
            None => drop(lines.splice(0..0, theme::wrap(&term, width))),
        }
        lines
    }
}

pub struct Help {
    field: Field,
    entries: Vec<Entry>,
    /// Indices into `entries`.
    matches: Vec<usize>,
    selected: usize,
}

impl Help {
    pub fn new(essentials: Essentials) -> Self {
        let essential =
            |&(actions, meaning)| Entry { is_essential: true, ..Entry::of_keys("In this view", actions, meaning) };
        let keys = GROUPS.iter().flat_map(|group| {
            group.rows.iter().map(|row| Entry::of_keys(group.title, &row.actions().collect_vec(), row.does))
        });
        let entries = essentials.iter().map(essential).chain(keys).chain(command::help().iter().map(Entry::of_command));
        let mut help = Self { field: Field::default(), entries: entries.collect(), matches: Vec::new(), selected: 0 };
        help.search();
        help
    }

    /// Acts on a key, and returns what it chose, if anything.
    pub fn key(&mut self, name: &str) -> Option<Choice> {
        let step = match (name, Action::of_key(name)) {
            ("Enter", _) => return self.matches.get(self.selected).map(|&index| self.entries[index].choice.clone()),
            ("Up" | "BackTab", _) => -1,
            ("Down" | "Tab", _) => 1,
            ("PgUp", _) => -PAGE,
            ("PgDn", _) => PAGE,
            // No search starts with these.
            (_, Some(action @ (Action::Quit | Action::Console))) if self.field.text().is_empty() => {
                return Some(Choice::Act(action));
            }
            (_, Some(Action::Help)) if self.field.text().is_empty() => return Some(Choice::Act(Action::Help)),
            _ => {
                self.field.key(name);
                self.search();
                0
            }
        };
        self.selected = self.selected.saturating_add_signed(step).min(self.matches.len().saturating_sub(1));
        None
    }

    pub fn paste(&mut self, text: &str) {
        self.field.insert(text.trim());
        self.search();
    }

    /// Keeps the entries that have every word. One whose key or name is just what was typed is selected.
    fn search(&mut self) {
        let (typed, query) = (self.field.text().trim(), self.field.text().to_lowercase());
        let has_all = |entry: &Entry| query.split_whitespace().all(|word| entry.words.contains(word));
        let is_shown = |entry: &Entry| typed.is_empty() || !entry.is_essential && has_all(entry);
        self.matches = self.entries.iter().positions(is_shown).collect();
        let is_named = |&index: &usize| match &self.entries[index].choice {
            Choice::Act(action) => action.name() == typed || self.entries[index].term.split(' ').contains(&typed),
            Choice::Type(start) => start.trim() == typed,
        };
        self.selected = self.matches.iter().position(is_named).filter(|_| !typed.is_empty()).unwrap_or(0);
    }

    pub fn draw(&self, area: Rect, frame: &mut Frame) {
        let area = theme::centred(area, SIZE);
        let hints = [("type", "to search"), ("↑↓", "choose"), ("Enter", "do it"), ("Esc", "close")];
        let hints = theme::fixed_hints(hints, theme::footer_width(area));
        let inside = theme::panel("Keys and commands", hints, area, frame.buffer_mut());
        let [search, list] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inside);
        let (mut lines, mut selected_line, mut heading) = (Vec::new(), 0, "");
        for (place, entry) in self.matches.iter().map(|&index| &self.entries[index]).enumerate() {
            if std::mem::replace(&mut heading, entry.heading) != entry.heading {
                lines.extend([Line::default(), theme::text(heading, theme::PLACE).bold().into()]);
            }
            if place == self.selected {
                selected_line = lines.len();
            }
            lines.extend(entry.lines(place == self.selected, list.width));
        }
        lines.extend(lines.is_empty().then(|| theme::text("no key or command has those words", theme::DIM).into()));
        let first = theme::first_shown(selected_line, lines.len(), list.height);
        frame.render_widget(Paragraph::new(lines).scroll((first as u16, 0)), list);
        self.field.draw("search: ", search, frame);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(typed: &str) -> Option<Choice> {
        let mut help = Help::new(&[(&[Action::Fly], "fly"); 10]);
        help.paste(typed);
        help.key("Enter")
    }

    #[test]
    fn a_search_finds_a_key_by_its_meaning_and_a_command_by_its_name() {
        assert_eq!(chosen("SCREENSHOT"), Some(Choice::Act(Action::Screenshot)));
        assert_eq!(chosen("map"), Some(Choice::Act(Action::Map)));
        assert_eq!(chosen("tick step"), Some(Choice::Type("tick step ".into())));
        assert_eq!([chosen(""), chosen("xyzzy")], [Some(Choice::Act(Action::Fly)), None]);
    }

    #[test]
    fn every_action_and_command_is_listed() {
        let help = Help::new(&[(&[Action::Fly], "fly"); 10]);
        let is_listed = |term: &str| help.entries.iter().any(|entry| entry.words.contains(&term.to_lowercase()));
        assert!(Action::all().all(|action| is_listed(&action.name().replace('_', " "))));
        assert!(command::help().iter().all(|command| is_listed(command.usage)));
    }
}
