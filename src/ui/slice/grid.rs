//! How large the slice's cells are drawn, and the rulers along its edges.

use glam::IVec2;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::Plane;
use crate::geom::BlockPos;
use crate::ui::theme;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Zoom {
    /// One character: the kind of block.
    Far,
    /// Three: kind, direction and state.
    #[default]
    Normal,
    /// The same between the block's name and its power.
    Near,
}

impl Zoom {
    pub fn nearer(self) -> Self {
        if self == Self::Far { Self::Normal } else { Self::Near }
    }

    pub fn further(self) -> Self {
        if self == Self::Near { Self::Normal } else { Self::Far }
    }

    /// In columns and rows.
    pub fn cell_size(self) -> IVec2 {
        match self {
            Self::Far => IVec2::ONE,
            Self::Normal => IVec2::new(3, 1),
            Self::Near => IVec2::new(9, 3),
        }
    }

    /// The rows of one cell. `details` gives what is written above and below the glyph when there is room.
    pub fn rows(self, glyph: [char; 3], details: impl FnOnce() -> [String; 2]) -> Vec<String> {
        match self {
            Self::Far => vec![glyph.into_iter().find(|sign| !" ([{╞".contains(*sign)).unwrap_or('o').to_string()],
            Self::Normal => vec![String::from_iter(glyph)],
            Self::Near => {
                let [above, below] = details();
                let middle =
                    if glyph == [glyph[0]; 3] { String::from(glyph[0]).repeat(7) } else { String::from_iter(glyph) };
                [above, middle, below].map(|row| format!("{row:^8.8} ")).into()
            }
        }
    }
}

/// Where the cells lie on the screen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grid {
    pub area: Rect,
    pub zoom: Zoom,
}

impl Grid {
    /// In cells.
    pub fn size(self) -> IVec2 {
        IVec2::new(self.area.width.into(), self.area.height.into()) / self.zoom.cell_size()
    }

    /// The top left of the cell that is `offset` cells from the first.
    pub fn place(self, offset: IVec2) -> Position {
        let shift = (offset * self.zoom.cell_size()).as_u16vec2();
        Position::new(self.area.x + shift.x, self.area.y + shift.y)
    }

    pub fn offset_at(self, at: Position) -> Option<IVec2> {
        let shift = || IVec2::new((at.x - self.area.x).into(), (at.y - self.area.y).into());
        self.area.contains(at).then(|| shift() / self.zoom.cell_size())
    }

    /// Writes coordinates in the row above it and the `gutter` columns to its left. `first` is the top left cell.
    pub fn draw_rulers(self, plane: Plane, first: BlockPos, cursor: BlockPos, gutter: u16, buffer: &mut Buffer) {
        let (across, down) = (plane.right.axis() as usize, plane.down.axis() as usize);
        let (size, cell) = (self.size(), self.zoom.cell_size());
        let style = |is_cursor: bool| -> Style { if is_cursor { theme::ACCENT } else { theme::DIM } };
        for row in 0..size.y {
            let number = (first + plane.down.offset() * row)[down];
            let at = self.place(IVec2::Y * row);
            let text = format!("{number:>width$}", width = usize::from(gutter) - 1);
            buffer.set_stringn(
                at.x - gutter,
                at.y + cell.y as u16 / 2,
                text,
                gutter.into(),
                style(number == cursor[down]),
            );
        }
        let widest = [first[across], first[across] + size.x].map(|number| number.to_string().len() as i32);
        let room = widest[0].max(widest[1]) + 1;
        let step = [1, 2, 5, 10, 20].into_iter().find(|step| step * cell.x >= room).unwrap_or(20);
        for column in 0..size.x {
            let number = first[across] + column;
            let is_clear_of_cursor = (number - cursor[across]).abs() * cell.x >= room;
            if number == cursor[across] || (number % step == 0 && is_clear_of_cursor) {
                let (text, at) = (number.to_string(), self.place(IVec2::X * column));
                let x = at.x + (cell.x as u16).saturating_sub(text.len() as u16) / 2;
                if usize::from(self.area.right() - x) >= text.len() {
                    buffer.set_string(x, at.y - 1, text, style(number == cursor[across]));
                }
            }
        }
    }
}
