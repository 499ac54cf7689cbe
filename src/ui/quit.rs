//! The question that is asked before leaving with unsaved edits.

use std::path::PathBuf;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::theme;
use crate::session::NotKept;
use crate::store;

/// A reason is wrapped to this many columns.
const WIDTH: u16 = 64;

#[derive(Default)]
pub struct QuitQuestion {
    /// Why the recovery file could not be written, once that was tried.
    pub failure: Option<NotKept>,
}

impl QuitQuestion {
    /// The console line that saves the world called `title` in the place offered.
    pub fn save_line(&self, title: &str) -> String {
        match self.elsewhere() {
            Some(path) => format!("save \"{}\"", path.display()),
            None => format!("save {}", store::file_name_for(title)),
        }
    }

    fn elsewhere(&self) -> Option<&PathBuf> {
        self.failure.as_ref()?.elsewhere.as_ref()
    }

    pub fn draw(&self, area: Rect, buffer: &mut Buffer) {
        let (title, save, keep) = match (&self.failure, self.elsewhere().and_then(|path| path.parent())) {
            (None, _) => ("Quit with unsaved edits?", "save first".into(), "keep them in a recovery file and quit"),
            (_, Some(folder)) => ("Your edits are not saved", format!("save in {}", folder.display()), "try again"),
            (_, None) => ("Your edits are not saved", "save in another place".into(), "try again"),
        };
        let width = WIDTH.min(area.width.saturating_sub(4));
        let reason = self.failure.iter().map(|failure| Line::from(theme::text(failure.reason.message(), theme::BAD)));
        let choices = [("s", &*save), ("y", "lose them and quit"), ("q", keep), ("Esc", "stay")];
        let choices = choices.iter().map(|(key, does)| theme::hint(&format!("{key:>3}"), does).into_iter().collect());
        let lines: Vec<Line> = reason.flat_map(|reason| theme::wrap(&reason, width)).chain(choices).collect();
        let Size { width, height } = theme::size_of(&lines);
        let area = theme::centred(area, Size::new(width.saturating_add(4), height.saturating_add(2)));
        let inside = theme::panel(title, Line::default(), area, buffer);
        Paragraph::new(lines).render(inside, buffer);
    }
}
