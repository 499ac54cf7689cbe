//! The map as a full view, and the minimap: what keys and the mouse do to it.

mod draw;
mod markers;
mod minimap;
mod status;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use itertools::iproduct;
use ratatui::layout::{Position, Rect};
use strum::IntoEnumIterator;

use self::draw::Drawn;
pub use self::minimap::Minimap;
use super::context::Context;
use super::keys::Action;
use super::overlay::Overlay;
use crate::geom::{BlockPos, WORLD_LIMIT};
use crate::render::map::{Layer, Spot, Viewport};
use crate::survey::Survey;
use crate::term::{Display, MouseEvent, MouseEventKind};
use crate::world::summary::{Lens, Sight, TILE_SIDE, TileKey};
use crate::world::{Marker, Sky};

/// Eight cells to a block.
const CLOSEST_ZOOM: i32 = -3;

/// Further out than this, an endless world is noise.
const FURTHEST_ENDLESS_ZOOM: i32 = 8;

/// The top of the nether's roof, and a height under it from which most of the floor shows.
const NETHER_ROOF: i32 = 127;
const UNDER_NETHER_ROOF: i32 = 72;

/// Presses that come closer together than this are a held key.
const REPEAT_GAP: Duration = Duration::from_millis(120);

/// What lies over the palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Film {
    Own(Layer),
    Debugger(Overlay),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Ceiling {
    y: i32,
    /// Raised above this, it is taken away.
    surface: i32,
}

/// Where the map looks and how closely.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Frame {
    centre: DVec2,
    /// A cell is `2^zoom` blocks wide, and twice that high.
    zoom: i32,
    area: Rect,
}

impl Frame {
    /// How many blocks a cell is wide and high.
    fn cell(self) -> DVec2 {
        DVec2::new(1.0, 2.0) * f64::from(self.zoom).exp2()
    }

    /// How many blocks one value of the map stands for, each way.
    fn scale(self) -> i32 {
        1 << self.zoom.max(0)
    }

    /// The x and z of the top left corner. It moves by whole pixels, so that panning does not shimmer.
    fn corner(self) -> DVec2 {
        let pixel = self.cell().x;
        ((self.centre / pixel).floor() - DVec2::new((self.area.width / 2).into(), (self.area.height / 2 * 2).into()))
            * pixel
    }

    fn viewport(self, display: Display) -> Viewport {
        Viewport {
            corner: self.corner(),
            pixel: self.cell() / display.cell_size().as_dvec2(),
            size: display.pixel_size(self.area),
        }
    }

    /// The cell, counted from the top left, that shows a point. It may be off the screen.
    fn cell_of(self, point: DVec2) -> IVec2 {
        ((point - self.corner()) / self.cell()).floor().as_ivec2()
    }

    fn position_of(self, point: DVec2) -> Option<Position> {
        let cell = self.cell_of(point);
        let at = Position::new(
            self.area.x.checked_add(cell.x.try_into().ok()?)?,
            self.area.y.checked_add(cell.y.try_into().ok()?)?,
        );
        self.area.contains(at).then_some(at)
    }

    /// The point in the middle of a cell's upper half.
    fn point_at(self, at: Position) -> DVec2 {
        let cell = DVec2::new(at.x.into(), at.y.into()) - DVec2::new(self.area.x.into(), self.area.y.into());
        self.corner() + (cell + DVec2::new(0.5, 0.25)) * self.cell()
    }

    fn pan(&mut self, by: DVec2) {
        let limit = DVec2::splat(f64::from(WORLD_LIMIT - 1));
        self.centre = (self.centre + by).clamp(-limit, limit);
    }
}

pub struct MapView {
    frame: Frame,
    /// Where the mouse put the cursor. Otherwise it is in the middle.
    pointer: Option<DVec2>,
    dragged_from: Option<Position>,
    /// When an arrow was last pressed, and how many came just before it.
    held: Option<(Instant, u32)>,
    palette: Sight,
    film: Film,
    ceiling: Option<Ceiling>,
    shows_legend: bool,
    shows_grid: bool,
    /// The world that the zoom and the ceiling were chosen for.
    epoch: Option<u64>,
    /// The spawn and the players, as they were when the map opened.
    landmarks: Vec<Marker>,
    drawn: Option<Drawn>,
}

impl Default for MapView {
    fn default() -> Self {
        Self {
            frame: Frame::default(),
            pointer: None,
            dragged_from: None,
            held: None,
            palette: Sight::Material,
            film: Film::Own(Layer::Terrain),
            ceiling: None,
            shows_legend: true,
            shows_grid: false,
            epoch: None,
            landmarks: Vec::new(),
            drawn: None,
        }
    }
}

impl MapView {
    pub const HINTS: &[(&[Action], &str)] = &[
        (&[Action::Forward, Action::Left, Action::Back, Action::Right], "pan"),
        (&[Action::ZoomIn, Action::ZoomOut], "zoom"),
        (&[Action::Confirm], "go there"),
        (&[Action::Variant], "palette"),
        (&[Action::NextOverlay], "overlay"),
        (&[Action::Sink], "ceiling"),
        (&[Action::Grid], "grid"),
        (&[Action::Inset], "legend"),
    ];

    pub fn centre_on(&mut self, feet: DVec3, cx: &Context) {
        let source = &cx.snapshot.source;
        (self.frame.centre, self.pointer) = (feet.xz(), None);
        self.landmarks = source.markers();
        if self.epoch.replace(cx.snapshot.epoch) != Some(cx.snapshot.epoch) {
            self.frame.zoom = first_zoom(&cx.snapshot.survey);
            let y = (feet.y as i32 + 2).clamp(UNDER_NETHER_ROOF, NETHER_ROOF - 8);
            self.ceiling = (source.dimension().sky == Sky::Nether).then_some(Ceiling { y, surface: NETHER_ROOF });
        }
    }

    /// Returns where the viewer's feet are to go, if the action is to go there.
    pub fn act(&mut self, action: Action, cx: &Context) -> Option<DVec3> {
        match action {
            Action::Forward => self.stride(DVec2::NEG_Y),
            Action::Back => self.stride(DVec2::Y),
            Action::Left => self.stride(DVec2::NEG_X),
            Action::Right => self.stride(DVec2::X),
            Action::LookUp => self.nudge(DVec2::NEG_Y),
            Action::LookDown => self.nudge(DVec2::Y),
            Action::LookLeft => self.nudge(DVec2::NEG_X),
            Action::LookRight => self.nudge(DVec2::X),
            Action::ZoomIn => self.zoom(-1, cx),
            Action::ZoomOut => self.zoom(1, cx),
            Action::Rise => self.move_ceiling(1, cx),
            Action::Sink => self.move_ceiling(-1, cx),
            Action::Variant => self.palette = after(self.palette, Sight::iter()),
            Action::NextOverlay => self.film = after(self.film, films()),
            Action::PreviousOverlay => self.film = after(self.film, films().rev()),
            Action::Inset => self.shows_legend ^= true,
            Action::Grid => self.shows_grid ^= true,
            Action::Confirm => return Some(self.landing(cx)),
            _ => {}
        }
        None
    }

    pub fn mouse(&mut self, event: MouseEvent, cx: &Context) {
        let at = Position::new(event.column, event.row);
        if let (MouseEventKind::Drag(_), Some(from)) = (event.kind, self.dragged_from) {
            self.frame.pan(self.frame.point_at(from) - self.frame.point_at(at));
        }
        if self.frame.area.contains(at) {
            self.pointer = Some(self.frame.point_at(at));
        }
        self.dragged_from = matches!(event.kind, MouseEventKind::Down(_) | MouseEventKind::Drag(_)).then_some(at);
        match event.kind {
            MouseEventKind::ScrollUp => self.zoom(-1, cx),
            MouseEventKind::ScrollDown => self.zoom(1, cx),
            _ => {}
        }
    }

    /// The top block under the cursor.
    pub fn cursor(&self, cx: &Context) -> Option<BlockPos> {
        let spot = self.spot(cx).filter(|spot| spot.column.exists())?;
        Some(BlockPos::new(spot.block.x, spot.column.y.into(), spot.block.y))
    }

    fn cursor_point(&self) -> DVec2 {
        self.pointer.unwrap_or(self.frame.centre)
    }

    fn cursor_block(&self) -> IVec2 {
        self.cursor_point().floor().as_ivec2().clamp(IVec2::splat(-WORLD_LIMIT), IVec2::splat(WORLD_LIMIT - 1))
    }

    fn lens(&self) -> Lens {
        Lens { sight: self.palette, ceiling: self.ceiling.map(|ceiling| ceiling.y) }
    }

    /// The very column under the cursor once that is known, and until then the one that is drawn there.
    fn spot(&self, cx: &Context) -> Option<Spot> {
        let block = self.cursor_block();
        let exact = cx.snapshot.survey.tile_through(self.lens(), TileKey::containing(0, block), block);
        let drawn = || Some(Spot { block, ..self.drawn.as_ref()?.chart.spot(block)? });
        exact.map(|tile| Spot::of(&tile, block)).or_else(drawn)
    }

    /// Pans by a share of the screen.
    fn stride(&mut self, way: DVec2) {
        let pixels = f64::from((self.frame.area.width / 32).max(2) * 2);
        self.frame.pan(way * (pixels * self.frame.cell().x).max(1.0));
        self.pointer = None;
    }

    /// Pans by one pixel or block, and faster while the key is held.
    fn nudge(&mut self, way: DVec2) {
        let repeats = self.held.filter(|(when, _)| when.elapsed() < REPEAT_GAP).map_or(0, |(_, repeats)| repeats + 1);
        self.held = Some((Instant::now(), repeats));
        self.frame.pan(way * f64::from(self.frame.scale()) * f64::from((1 + repeats / 10).min(3)));
        self.pointer = None;
    }

    /// The cursor stays over the same ground.
    fn zoom(&mut self, by: i32, cx: &Context) {
        let furthest = if by > 0 { self.furthest_zoom(&cx.snapshot.survey) } else { i32::MAX };
        let zoom = (self.frame.zoom + by).clamp(CLOSEST_ZOOM, furthest.max(self.frame.zoom));
        let growth = f64::from(zoom - self.frame.zoom).exp2();
        self.frame.pan((self.frame.centre - self.cursor_point()) * (growth - 1.0));
        self.frame.zoom = zoom;
    }

    /// The first at which the whole world shows, wherever in it the middle is.
    fn furthest_zoom(&self, survey: &Survey) -> i32 {
        let Some(bounds) = survey.bounds() else { return FURTHEST_ENDLESS_ZOOM };
        let pixels = DVec2::new(self.frame.area.width.into(), 2.0 * f64::from(self.frame.area.height)).max(DVec2::ONE);
        let fitting = (2.0 * bounds.size().xz().as_dvec2() / pixels).max_element().log2().ceil();
        (fitting as i32).clamp(2, TileKey::MAX_LEVEL.into())
    }

    /// A ceiling starts just under the ground at the cursor, and moves in finer steps when zoomed in.
    fn move_ceiling(&mut self, way: i32, cx: &Context) {
        let surface = || self.cursor(cx).map_or(cx.pose.eye.y as i32, |top| top.y);
        let Ceiling { y, surface } = self.ceiling.unwrap_or_else(|| Ceiling { y: surface(), surface: surface() });
        let bottom = cx.snapshot.source.dimension().sections.start * 16;
        let y = (y + way * (1 << (self.frame.zoom + 1).clamp(0, 2))).max(bottom);
        self.ceiling = (y < surface).then_some(Ceiling { y, surface });
    }

    /// On the ground at the cursor. Where the ceiling cuts through rock: in the nearest cave, or else on the surface.
    fn landing(&self, cx: &Context) -> DVec3 {
        let block = self.cursor_block();
        let key = TileKey::containing(0, block);
        let floor_under = |ceiling: Option<i32>| {
            let tile = cx.snapshot.survey.tiles_now(Lens { sight: Sight::Natural, ceiling }, 0, key).pop()?;
            let spots =
                iproduct!(0..TILE_SIDE, 0..TILE_SIDE).map(|(z, x)| Spot::of(&tile, key.origin() + IVec2::new(x, z)));
            let has_headroom = |spot: &Spot| ceiling.is_none_or(|ceiling| i32::from(spot.column.y) + 2 <= ceiling);
            spots
                .filter(|spot| spot.column.exists() && has_headroom(spot))
                .min_by_key(|spot| spot.block.distance_squared(block))
        };
        let floor = floor_under(self.lens().ceiling).or_else(|| floor_under(None));
        let (block, y) =
            floor.map_or((block, cx.pose.feet().y), |floor| (floor.block, f64::from(floor.column.y) + 1.0));
        DVec3::new(f64::from(block.x) + 0.5, y, f64::from(block.y) + 0.5)
    }
}

/// A save opens at a block to a pixel, an endless world wide enough to show its landforms, and a build close up.
fn first_zoom(survey: &Survey) -> i32 {
    if survey.source().archive().is_some() {
        return 0;
    }
    survey.bounds().map_or(2, |bounds| (bounds.size().xz().max_element().ilog2() as i32 - 5).clamp(CLOSEST_ZOOM + 1, 0))
}

fn films() -> impl DoubleEndedIterator<Item = Film> + Clone {
    Layer::iter().map(Film::Own).chain(Overlay::ON_MAP.iter().copied().map(Film::Debugger))
}

/// The next of `all`, going round.
fn after<T: Copy + PartialEq>(current: T, all: impl Iterator<Item = T> + Clone) -> T {
    all.clone().chain(all).skip_while(|item| *item != current).nth(1).unwrap_or(current)
}
