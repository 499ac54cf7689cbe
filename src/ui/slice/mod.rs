//! One layer of the world, in characters, with a cursor for editing.

mod glyph;
mod grid;

use glam::IVec2;
use indexmap::IndexMap;
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use rustc_hash::FxHashMap;
use strum::VariantArray;

use self::glyph::Glyph;
use self::grid::Grid;
use super::compare::Mark;
use super::context::Context;
use super::keys::Action;
use super::overlay::{Overlay, Painter};
use super::{entities, theme};
use crate::block::{BlockState, Tint};
use crate::debug::Quantity;
use crate::entity::Entity;
use crate::geom::{Axis, BlockBox, BlockPos, Direction, WORLD_LIMIT, cell_of};
use crate::picture::Rgb;
use crate::term::ColorMode;

/// The view scrolls when the cursor comes this near its edge.
const MARGIN: i32 = 3;
/// Under this width the legend gets twice the rows.
const NARROW: u16 = 60;
const GROUND: Rgb = Rgb::hex(0x161921);
const SELECTION: Rgb = Rgb::hex(0x7dc8ff);

/// How a layer lies on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Plane {
    right: Direction,
    down: Direction,
    /// Out of the screen.
    toward: Direction,
}

impl Plane {
    /// Seen from above with north up, or from the south, or from the west.
    fn across(axis: Axis) -> Self {
        match axis {
            Axis::Y => Self { right: Direction::East, down: Direction::South, toward: Direction::Up },
            Axis::Z => Self { right: Direction::East, down: Direction::Down, toward: Direction::South },
            Axis::X => Self { right: Direction::South, down: Direction::Down, toward: Direction::West },
        }
    }

    fn arrow(self, direction: Direction) -> char {
        let pairs = [(self.right, '→', '←'), (self.down, '↓', '↑'), (self.toward, '⊙', '⊗')];
        let along = pairs.into_iter().find(|(side, ..)| side.axis() == direction.axis());
        along.map_or(' ', |(side, with, against)| if side == direction { with } else { against })
    }

    fn flatten(self, pos: BlockPos) -> IVec2 {
        IVec2::new(pos.dot(self.right.offset()), pos.dot(self.down.offset()))
    }

    /// The cell at `place` in the layer that holds `layer`.
    fn raise(self, place: IVec2, layer: BlockPos) -> BlockPos {
        let shift = place - self.flatten(layer);
        layer + self.right.offset() * shift.x + self.down.offset() * shift.y
    }
}

pub struct Slice {
    plane: Plane,
    cursor: BlockPos,
    heading: Direction,
    /// The place at the top left of the grid, unless the next frame is to centre on the cursor.
    corner: Option<IVec2>,
    grid: Grid,
    shows_legend: bool,
}

impl Default for Slice {
    fn default() -> Self {
        Self {
            plane: Plane::across(Axis::Y),
            cursor: BlockPos::ZERO,
            heading: Direction::North,
            corner: None,
            grid: Grid::default(),
            shows_legend: true,
        }
    }
}

impl Slice {
    pub const HINTS: &[(&[Action], &str)] = &[
        (&[Action::Forward, Action::Left, Action::Back, Action::Right], "cursor"),
        (&[Action::Rise, Action::Sink], "layer"),
        (&[Action::Close], "3D"),
        (&[Action::Variant], "axis"),
        (&[Action::Use], "use"),
        (&[Action::Why], "why"),
        (&[Action::Inspector], "inspect"),
        (&[Action::Step], "step"),
        (&[Action::Break], "break"),
        (&[Action::Place], "place"),
        (&[Action::Picker], "blocks"),
        (&[Action::Turn], "turn"),
        (&[Action::Select], "select"),
        (&[Action::ZoomIn, Action::ZoomOut], "zoom"),
        (&[Action::NextOverlay], "overlay"),
        (&[Action::Split], "beside 3D"),
    ];

    pub fn cursor(&self) -> BlockPos {
        self.cursor
    }

    pub fn centre_on(&mut self, pos: BlockPos) {
        (self.cursor, self.corner) = (pos, None);
    }

    /// Scrolls no more than it must.
    pub fn point_at(&mut self, pos: BlockPos) {
        self.cursor = pos.clamp(BlockPos::splat(-WORLD_LIMIT), BlockPos::splat(WORLD_LIMIT));
    }

    /// The way that the cursor last went within its layer.
    pub fn heading(&self) -> Direction {
        self.heading
    }

    pub fn right(&self) -> Direction {
        self.plane.right
    }

    /// The side that the layer is seen from.
    pub fn toward(&self) -> Direction {
        self.plane.toward
    }

    fn go(&mut self, direction: Direction) {
        self.heading = direction;
        self.point_at(self.cursor + direction);
    }

    pub fn act(&mut self, action: Action) {
        let Plane { right, down, toward } = self.plane;
        match action {
            Action::Right | Action::LookRight => self.go(right),
            Action::Left | Action::LookLeft => self.go(right.opposite()),
            Action::Back | Action::LookDown => self.go(down),
            Action::Forward | Action::LookUp => self.go(down.opposite()),
            Action::Rise => self.point_at(self.cursor + toward),
            Action::Sink => self.point_at(self.cursor - toward),
            Action::ZoomIn => (self.grid.zoom, self.corner) = (self.grid.zoom.nearer(), None),
            Action::ZoomOut => (self.grid.zoom, self.corner) = (self.grid.zoom.further(), None),
            Action::Variant => {
                (self.plane, self.corner) = (Plane::across(Axis::ALL[(toward.axis() as usize + 1) % 3]), None);
            }
            Action::Inset => self.shows_legend = !self.shows_legend,
            _ => {}
        }
    }

    /// The row below the last of the grid, where the legend starts.
    pub fn grid_bottom(&self) -> u16 {
        self.grid.area.bottom()
    }

    /// The cell under a place on the screen, if the last frame drew one there.
    pub fn cell_at(&self, at: Position) -> Option<BlockPos> {
        Some(self.plane.raise(self.corner? + self.grid.offset_at(at)?, self.cursor))
    }

    pub fn draw(
        &mut self,
        cx: &Context,
        overlay: Overlay,
        selection: Option<BlockBox>,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        let legend_rows = if self.shows_legend { area.height / if area.width < NARROW { 5 } else { 10 } } else { 0 };
        let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(legend_rows)];
        let [title, grid, legend] = Layout::vertical(rows).areas(area);
        theme::plate(Vec::new(), area, buffer);
        theme::plate(vec![self.title(overlay)], title, buffer);
        // Wide enough for any coordinate that can be in view, so that scrolling does not shift the grid.
        let furthest = self.cursor[self.plane.down.axis() as usize].abs() + 100;
        let gutter = furthest.to_string().len() as u16 + 2;
        let [_, grid] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(grid);
        let [_, grid] = Layout::horizontal([Constraint::Length(gutter), Constraint::Fill(1)]).areas(grid);
        // A panel that opens would otherwise push the cursor's surroundings out of view.
        self.corner.take_if(|_| self.grid.area.width != grid.width);
        self.grid.area = grid;
        let size = self.grid.size();
        let corner = self.scroll(size);
        if size.min_element() > 0 {
            self.grid.draw_rulers(self.plane, self.plane.raise(corner, self.cursor), self.cursor, gutter, buffer);
        }

        let mut look = Look::new(cx, overlay, selection, self.plane);
        let [first, last] = [corner, corner + size].map(|place| self.plane.raise(place, self.cursor));
        look.entities = entities::by_cell(&cx.snapshot.world, BlockBox::new(first, last));
        for (y, x) in (0..size.y).cartesian_product(0..size.x) {
            let pos = self.plane.raise(corner + IVec2::new(x, y), self.cursor);
            let (mut text, mut style) = look.cell(pos);
            if pos == self.cursor {
                (text, style) = (text.map(|glyph| if glyph == '█' { '▒' } else { glyph }), theme::SELECTED);
            }
            let at = self.grid.place(IVec2::new(x, y));
            for (row, text) in (at.y..).zip(self.grid.zoom.rows(text, || look.details(pos))) {
                buffer.set_string(at.x, row, text, style);
            }
        }
        theme::plate(look.legend(legend.width), legend, buffer);
    }

    fn scroll(&mut self, size: IVec2) -> IVec2 {
        let cursor = self.plane.flatten(self.cursor);
        let margin = ((size - 1) / 2).clamp(IVec2::ZERO, IVec2::splat(MARGIN));
        let corner = self.corner.unwrap_or(cursor - size / 2).max(cursor + margin + 1 - size).min(cursor - margin);
        *self.corner.insert(corner)
    }

    fn title(&self, overlay: Overlay) -> Line<'static> {
        let Plane { right, down, toward } = self.plane;
        let layer = format!(" slice {}={} ", toward.axis(), self.cursor[toward.axis() as usize]);
        let compass = format!(" → {right}  ↑ {}  ⊙ {toward}  ⊗ {}", down.opposite(), toward.opposite());
        let overlay = (overlay != Overlay::None).then(|| theme::text(format!(" {overlay} "), theme::PLACE));
        [theme::text(layer, theme::ACCENT)]
            .into_iter()
            .chain(overlay)
            .chain([theme::text(compass, theme::DIM)])
            .collect()
    }
}

/// Styles the cells of one frame, and gathers what its legend must explain.
struct Look<'a> {
    cx: &'a Context<'a>,
    painter: Option<Painter<'a>>,
    selection: Option<BlockBox>,
    plane: Plane,
    entities: FxHashMap<BlockPos, &'a Entity>,
    /// A sample of each kind of block and entity drawn.
    blocks: IndexMap<&'a str, (Glyph, Style)>,
    /// The overlay's colours, in the order that gives each its letter.
    painted: Vec<Rgb>,
}

impl<'a> Look<'a> {
    fn new(cx: &'a Context<'a>, overlay: Overlay, selection: Option<BlockBox>, plane: Plane) -> Self {
        let painter = (overlay != Overlay::None).then(|| Painter::new(overlay, cx.snapshot, cx.circuit));
        let colors = painter.iter().flat_map(|painter| painter.legend(&[])).map(|(color, _)| color).collect();
        Self { cx, painter, selection, plane, entities: FxHashMap::default(), blocks: IndexMap::new(), painted: colors }
    }

    fn cell(&mut self, pos: BlockPos) -> ([char; 3], Style) {
        let Some(state) = self.cx.snapshot.state(pos) else { return ([' '; 3], Style::new()) };
        let mut glyph = Glyph::of(state, pos, &self.cx.snapshot.sim, self.plane);
        let mut style = self.style(state, glyph, pos);
        if !state.is_air() {
            self.blocks.entry(state.block.short_name()).or_insert((glyph, style));
        } else if cell_of(self.cx.pose.feet()) == pos {
            (glyph.text[1], style) = ('@', style.patch(theme::PLACE));
        } else if let Some(behind) = self.behind(pos) {
            glyph.text = behind;
        }
        if let Some(&entity) = self.entities.get(&pos) {
            let letter = entities::letter(entity).chars().next().unwrap_or('?');
            (glyph.text, glyph.is_solid, style) = (['(', letter, ')'], false, entities::style(entity));
            self.blocks.entry(entity.kind.short_name()).or_insert((glyph, style));
        }
        if let Some(painter) = &self.painter {
            let color = painter.color(pos, state.id, pos);
            let grey = theme::DIM.fg(theme::color(GROUND.mix(Rgb::WHITE, if glyph.is_solid { 0.2 } else { 0.45 })));
            style = color.map_or(grey, |color| self.paint(color, &mut glyph));
        }
        if let Some((mark, _)) = self.cx.comparison.and_then(|comparison| comparison.mark(pos)) {
            glyph.text = [mark.sign(), if glyph.is_solid { '▒' } else { glyph.text[1] }, mark.sign()];
            style = Self::marked(*mark);
        }
        if self.selection.is_some_and(|selection| selection.contains(pos)) {
            style = style.underlined();
            if self.painter.is_none() {
                let tint = SELECTION.mix(GROUND, 0.7);
                style = if glyph.is_solid {
                    style.fg(theme::color(state.colors.side.mix(SELECTION, 0.45)))
                } else {
                    style.bg(theme::color(tint))
                };
            }
        }
        (glyph.text, style)
    }

    /// What to draw faintly in an empty cell for the block behind it. Without colour, its glyph would pass for the cell's own.
    fn behind(&self, pos: BlockPos) -> Option<[char; 3]> {
        let behind = pos - self.plane.toward;
        let state = self.cx.snapshot.state(behind).filter(|state| !state.is_air())?;
        let glyph = Glyph::of(state, behind, &self.cx.snapshot.sim, self.plane);
        let is_faint = !matches!(self.cx.display.color, ColorMode::None | ColorMode::Linux | ColorMode::Ansi16)
            && self.painter.is_none();
        Some(if is_faint && !glyph.is_solid { glyph.text } else { [' ', '░', ' '] })
    }

    /// A block's name, and its power or how many items it holds.
    fn details(&self, pos: BlockPos) -> [String; 2] {
        let Some(state) = self.cx.snapshot.state(pos).filter(|state| !state.is_air()) else {
            return Default::default();
        };
        let name = state.block.short_name().trim_end_matches("_block").rsplit(['_', ':']).next().unwrap_or_default();
        let quantity = if state.block.slots > 0 { Quantity::Items } else { Quantity::Power };
        let reading = match quantity.read(&self.cx.snapshot.sim, pos) {
            0 => String::new(),
            count if quantity == Quantity::Items => format!("×{count}"),
            power => format!("power {power}"),
        };
        [name.chars().filter(char::is_ascii_graphic).collect(), reading]
    }

    fn style(&self, state: &BlockState, glyph: Glyph, pos: BlockPos) -> Style {
        let color = |state: &BlockState| {
            let is_green_from_above = self.plane.toward == Direction::Up && state.tint != Tint::None;
            if is_green_from_above { state.colors.game.rgb } else { state.colors.side }
        };
        let own = color(state);
        if glyph.is_solid {
            // A chequer, so that neighbours of one kind can be counted.
            return Style::new().fg(theme::color(own.mix(GROUND, if pos.element_sum() % 2 == 0 { 0.2 } else { 0.3 })));
        }
        // What lies behind shows faintly, so that a floor or a wall has its shape.
        let behind = self.cx.snapshot.state(pos - self.plane.toward).filter(|behind| !behind.is_air());
        let ground = behind.map_or(GROUND, |behind| GROUND.mix(color(behind), 0.16));
        let style = Style::new().bg(theme::color(ground));
        match (state.is_air(), glyph.is_active) {
            (true, _) => style.fg(theme::color(ground.mix(Rgb::WHITE, 0.2))),
            (_, true) => style.fg(theme::color(Rgb::hex(0xff6450))).bold(),
            _ if state.material.liquid => {
                style.fg(theme::color(own.mix(Rgb::WHITE, 0.5))).bg(theme::color(own.mix(GROUND, 0.5)))
            }
            _ => style.fg(theme::color(own.mix(Rgb::WHITE, 0.55))),
        }
    }

    fn marked(mark: Mark) -> Style {
        Style::new().fg(theme::color(Rgb::BLACK)).bg(theme::color(mark.color()))
    }

    /// Without colour, a letter stands for each class.
    fn paint(&mut self, color: Rgb, glyph: &mut Glyph) -> Style {
        if !self.painted.contains(&color) {
            self.painted.push(color);
        }
        if self.cx.display.color == ColorMode::None {
            glyph.text[2] = self.letter(color);
        }
        let ink = if color.luma() > 110 { Rgb::BLACK } else { Rgb::WHITE };
        Style::new().fg(theme::color(if glyph.is_solid { color } else { ink })).bg(theme::color(color))
    }

    fn letter(&self, color: Rgb) -> char {
        let index = self.painted.iter().position(|painted| *painted == color);
        index.and_then(|index| ('A'..='Z').chain('a'..='z').nth(index)).unwrap_or('?')
    }

    fn legend(&self, width: u16) -> Vec<Line<'static>> {
        let entries: Vec<(Span, String)> = if let Some(painter) = &self.painter {
            let is_plain = self.cx.display.color == ColorMode::None;
            let sign = |color| if is_plain { Span::raw(self.letter(color).to_string()) } else { theme::swatch(color) };
            painter.legend(&self.painted).into_iter().map(|(color, label)| (sign(color), label)).collect()
        } else {
            let coded_first = self.blocks.iter().sorted_by_key(|(name, (glyph, _))| (glyph.is_solid, **name));
            let sign = |glyph: &Glyph, style| Span::styled(String::from_iter(glyph.text).trim().to_owned(), style);
            coded_first.map(|(name, (glyph, style))| (sign(glyph, *style), (*name).to_owned())).collect()
        };
        let mut lines = vec![Line::default()];
        let marks = Mark::VARIANTS.iter().filter(|_| self.cx.comparison.is_some());
        let marks = marks.map(|mark| (Span::styled(mark.sign().to_string(), Self::marked(*mark)), mark.to_string()));
        for (sign, label) in marks.chain(entries) {
            let entry = Line::from_iter([" ".into(), sign, theme::text(format!(" {label} "), theme::DIM)]);
            match lines.last_mut().filter(|line| line.width() + entry.width() <= usize::from(width)) {
                Some(line) => line.extend(entry),
                None => lines.push(entry),
            }
        }
        lines
    }
}
