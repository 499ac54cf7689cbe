//! A line of text being typed.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use tui_input::{Input, InputRequest};

use super::theme;

/// In characters. The game's command blocks take 32,500, but nobody types those.
const LONGEST: usize = 4096;

#[derive(Default)]
pub struct Field(Input);

impl Field {
    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// The text before the cursor.
    pub fn head(&self) -> &str {
        let end = self.text().char_indices().nth(self.0.cursor()).map_or(self.text().len(), |(at, _)| at);
        &self.text()[..end]
    }

    /// Replaces the text, and puts the cursor between the two parts.
    pub fn set(&mut self, head: &str, tail: &str) {
        self.0 = Input::new(format!("{head}{tail}")).with_cursor(head.chars().count());
    }

    /// Acts on the key of this name, as a shell's prompt would.
    pub fn key(&mut self, name: &str) {
        let request = match name {
            "Space" => return self.insert(" "),
            _ if name.chars().count() == 1 => return self.insert(name),
            "Backspace" => InputRequest::DeletePrevChar,
            "Del" | "Ctrl-D" => InputRequest::DeleteNextChar,
            "Left" | "Ctrl-B" => InputRequest::GoToPrevChar,
            "Right" | "Ctrl-F" => InputRequest::GoToNextChar,
            "Home" | "Ctrl-A" => InputRequest::GoToStart,
            "End" | "Ctrl-E" => InputRequest::GoToEnd,
            "Ctrl-W" => InputRequest::DeletePrevWord,
            "Ctrl-U" => InputRequest::DeleteLine,
            "Ctrl-K" => InputRequest::DeleteTillEnd,
            _ => return,
        };
        self.0.handle(request);
    }

    pub fn insert(&mut self, text: &str) {
        let room = LONGEST.saturating_sub(self.text().chars().count());
        let (head, tail) = self.text().split_at(self.head().len());
        let head: String = head.chars().chain(crate::text::printable(text).chars().take(room)).collect();
        let tail = tail.to_owned();
        self.set(&head, &tail);
    }

    /// Draws `prompt` and the text on the first row of `area`, with the terminal's cursor in it.
    pub fn draw(&self, prompt: &str, area: Rect, frame: &mut Frame) {
        let prompt = Line::from(theme::text(prompt, theme::ACCENT));
        let indent = (prompt.width() as u16).min(area.width);
        let row = Rect { height: area.height.min(1), ..area };
        theme::plate(vec![prompt], row, frame.buffer_mut());
        let typed = Rect { x: row.x + indent, width: row.width - indent, ..row };
        if typed.is_empty() {
            return;
        }
        let scroll = self.0.visual_scroll(usize::from(typed.width) - 1);
        frame.render_widget(Paragraph::new(self.text()).scroll((0, scroll as u16)), typed);
        frame.set_cursor_position((typed.x + (self.0.visual_cursor() - scroll) as u16, typed.y));
    }
}
