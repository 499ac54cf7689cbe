//! The one look that all views share: colours, panels, legends and key hints.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Widget};

use super::keys::Action;
use crate::picture::{Picture, Rgb};
use crate::term::Display;
use crate::text::printable;

pub const BACKGROUND: Color = Color::Rgb(22, 25, 33);
pub const TEXT: Style = Style::new().fg(Color::Rgb(222, 226, 232)).bg(BACKGROUND);
pub const DIM: Style = Style::new().fg(Color::Rgb(140, 149, 166));
pub const ACCENT: Style = Style::new().fg(Color::Rgb(255, 204, 102));
pub const GOOD: Style = Style::new().fg(Color::Rgb(135, 215, 135));
pub const BAD: Style = Style::new().fg(Color::Rgb(255, 125, 115));
pub const PLACE: Style = Style::new().fg(Color::Rgb(125, 200, 255));
/// Reversed, so that it shows without colour too.
pub const SELECTED: Style = ACCENT.bg(BACKGROUND).reversed();

pub const fn color(rgb: Rgb) -> Color {
    Color::Rgb(rgb.r, rgb.g, rgb.b)
}

/// Text that may have come from a world, a pack or another viewer.
pub fn text(text: impl AsRef<str>, style: Style) -> Span<'static> {
    Span::styled(printable(text.as_ref()).into_owned(), style)
}

pub fn swatch(rgb: Rgb) -> Span<'static> {
    Span::styled("██", Style::new().fg(color(rgb)))
}

/// Clears `area`, frames it and returns what is inside the frame.
pub fn panel(title: &str, footer: Line<'_>, area: Rect, buffer: &mut Buffer) -> Rect {
    let frame = Block::bordered()
        .border_type(BorderType::Rounded)
        .style(TEXT)
        .border_style(DIM)
        .padding(Padding::horizontal(1))
        .title(text(format!(" {title} "), ACCENT).bold())
        .title_bottom(footer.right_aligned());
    let inside = frame.inner(area);
    Clear.render(area, buffer);
    frame.render(area, buffer);
    inside
}

/// The room for the footer of a panel in `area`.
pub fn footer_width(area: Rect) -> u16 {
    area.width.saturating_sub(2)
}

/// Clears `area` and writes `lines` there, with no frame.
pub fn plate(lines: Vec<Line<'_>>, area: Rect, buffer: &mut Buffer) {
    Clear.render(area, buffer);
    Paragraph::new(lines).style(TEXT).render(area, buffer);
}

/// The room that `lines` take.
pub fn size_of(lines: &[Line<'_>]) -> Size {
    let width = lines.iter().map(Line::width).max().unwrap_or(0);
    Size::new(width.try_into().unwrap_or(u16::MAX), lines.len().try_into().unwrap_or(u16::MAX))
}

/// A box of `size`, or as much of it as fits, in the middle of `area`.
pub fn centred(area: Rect, size: Size) -> Rect {
    let (width, height) = (size.width.min(area.width), size.height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// A titled list of colours in the top left corner of `area`, cut to fit.
pub fn legend(title: &str, entries: &[(Rgb, String)], display: Display, area: Rect, buffer: &mut Buffer) {
    let labels = entries.iter().map(|(_, label)| text(format!("    {label} "), Style::new()));
    let lines: Vec<_> = std::iter::once(text(format!(" {title} "), ACCENT)).chain(labels).map(Line::from).collect();
    let area = Rect::from((area.as_position(), size_of(&lines))).intersection(area);
    plate(lines, area, buffer);
    // Drawn as the picture is, so that they match it in few colours or none.
    for (row, (color, _)) in area.rows().skip(1).zip(entries) {
        let sample = Rect { x: row.x + 1, width: 2, ..row }.intersection(row);
        display.picture(&Picture::from_fn(display.pixel_size(sample), |_| *color)).render(sample, buffer);
    }
}

pub fn hint(keys: &str, does: &str) -> [Span<'static>; 2] {
    [text(format!(" {keys}"), ACCENT), text(format!(" {does} "), DIM)]
}

/// `key does  key does`, with as many of the first hints as fit in `width`.
pub fn hints(hints: &[(&[Action], &str)], width: u16) -> Line<'static> {
    let keys = |actions: &[Action]| {
        let mut keys = actions.iter().map(|action| action.key());
        let gap = if keys.clone().any(|key| key.chars().count() > 1) { " " } else { "" };
        keys.join(gap)
    };
    fixed_hints(hints.iter().map(|(actions, does)| (keys(actions), *does)), width)
}

/// The same for keys that no config file rebinds.
pub fn fixed_hints<'a>(hints: impl IntoIterator<Item = (impl AsRef<str>, &'a str)>, width: u16) -> Line<'static> {
    let mut used = 0;
    let fitting = hints.into_iter().map(|(keys, does)| hint(keys.as_ref(), does)).take_while(|hint| {
        used += hint.iter().map(Span::width).sum::<usize>();
        used <= usize::from(width)
    });
    fitting.flatten().collect()
}

/// Breaks a line into rows of `width`, between words where it can but not inside `1 -2 3`, keeping its styles.
pub fn wrap(line: &Line<'_>, width: u16) -> Vec<Line<'static>> {
    let whole: String = line.spans.iter().map(|span| &*span.content).collect();
    let mut tied = whole.clone();
    for (at, _) in whole.match_indices(' ') {
        let is_digit = |next: char| next.is_ascii_digit();
        if whole[..at].ends_with(is_digit) && whole[at + 1..].trim_start_matches('-').starts_with(is_digit) {
            tied.replace_range(at..=at, "_");
        }
    }
    let mut searched = 0;
    let rows = textwrap::wrap(&tied, usize::from(width.max(1))).into_iter().map(|row| {
        let start = searched + tied[searched..].find(&*row).unwrap_or(0);
        searched = start + row.len();
        let mut end = 0;
        let pieces = line.spans.iter().filter_map(|span| {
            end += span.content.len();
            let piece = whole.get(start.max(end - span.content.len())..searched.min(end))?;
            Some(Span::styled(piece.to_owned(), line.style.patch(span.style)))
        });
        pieces.collect()
    });
    rows.collect()
}

/// The first row to show so that `selected` is among the `height` shown, near their middle.
pub fn first_shown(selected: usize, count: usize, height: u16) -> usize {
    selected.saturating_sub(usize::from(height) / 2).min(count.saturating_sub(usize::from(height)))
}
