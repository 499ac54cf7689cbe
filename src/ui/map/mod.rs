//! The map as a full view, and the minimap: what keys and the mouse do to it.

mod draw;
mod frame;
mod markers;
mod measures;
mod minimap;
mod selection;
mod sharp;
mod status;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use itertools::iproduct;
use ratatui::layout::Position;
use strum::IntoEnumIterator;

use self::draw::Drawn;
use self::frame::{CLOSEST_ZOOM, Frame};
use self::measures::Measures;
pub use self::minimap::Minimap;
use super::context::Context;
use super::keys::Action;
use super::overlay::Overlay;
use crate::entity::Entity;
use crate::geom::{BlockBox, BlockPos, WORLD_LIMIT, cell_of};
use crate::render::map::{ChunkValues, Layer, Spot};
use crate::term::{MouseEvent, MouseEventKind};
use crate::ui::sharp::SharpPicture;
use crate::world::summary::{TILE_SIDE, TileKey, TopBlocks, TopView};
use crate::world::{Marker, Sky};

/// Even the smallest world can be seen from this far.
const FURTHEST_SMALL_ZOOM: i32 = 2;

/// An endless world opens wide enough to show its landforms. Further out than the second, it is noise.
const FIRST_ENDLESS_ZOOM: i32 = 2;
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

pub struct MapView {
    frame: Frame,
    /// What to frame once the area is known.
    to_fit: Option<BlockBox>,
    /// Where the mouse put the cursor. Otherwise it is in the middle.
    pointer: Option<DVec2>,
    /// Whether the viewer has moved the cursor since the map was last centred.
    is_steered: bool,
    dragged_from: Option<Position>,
    /// When an arrow was last pressed, and how many came just before it.
    held: Option<(Instant, u32)>,
    palette: TopBlocks,
    film: Film,
    ceiling: Option<Ceiling>,
    shows_legend: bool,
    shows_grid: bool,
    /// The world that the zoom and the ceiling were chosen for.
    epoch: Option<u64>,
    /// The spawn and the players, as they were when the picture was last painted.
    landmarks: Vec<Marker>,
    sharp: SharpPicture<draw::Basis>,
    drawn: Option<Drawn>,
    /// From when an overlay first needs them.
    measures: Option<Measures>,
}

impl MapView {
    pub fn new(palette: TopBlocks) -> Self {
        Self {
            frame: Frame::default(),
            to_fit: None,
            pointer: None,
            is_steered: false,
            dragged_from: None,
            held: None,
            palette,
            film: Film::Own(Layer::Terrain),
            ceiling: None,
            shows_legend: true,
            shows_grid: false,
            epoch: None,
            landmarks: Vec::new(),
            sharp: SharpPicture::default(),
            drawn: None,
            measures: None,
        }
    }

    pub fn palette(&self) -> TopBlocks {
        self.palette
    }

    pub const HINTS: &[(&[Action], &str)] = &[
        (&[Action::Forward, Action::Left, Action::Back, Action::Right], "pan"),
        (&[Action::ZoomIn, Action::ZoomOut], "zoom"),
        (&[Action::Confirm], "go there"),
        (&[Action::Close], "3D"),
        (&[Action::Variant], "palette"),
        (&[Action::NextOverlay], "overlay"),
        (&[Action::Sink], "ceiling"),
        (&[Action::Grid], "grid"),
        (&[Action::Inset], "legend"),
    ];

    pub fn centre_on(&mut self, feet: DVec3, cx: &Context) {
        let source = &cx.snapshot.source;
        (self.frame.centre, self.pointer, self.is_steered) = (feet.xz(), None, false);
        let is_new = self.epoch.replace(cx.snapshot.epoch) != Some(cx.snapshot.epoch);
        // A build is looked at from outside it, where there is nothing to map.
        let is_outside = |build: &BlockBox| !build.contains(cell_of(feet).with_y(build.min.y));
        let is_unframed = is_new || self.drawn.is_none();
        self.to_fit = cx.snapshot.build_near(cell_of(feet)).filter(|build| is_unframed || is_outside(build));
        if is_new {
            self.frame.zoom = if source.archive().is_some() { 0 } else { FIRST_ENDLESS_ZOOM };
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
            Action::Variant => self.palette = after(self.palette, TopBlocks::iter()),
            Action::NextOverlay => self.film = after(self.film, films(cx.comparison.is_some())),
            Action::PreviousOverlay => self.film = after(self.film, films(cx.comparison.is_some()).rev()),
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
            (self.pointer, self.is_steered) = (Some(self.frame.point_at(at)), true);
        }
        self.dragged_from = matches!(event.kind, MouseEventKind::Down(_) | MouseEventKind::Drag(_)).then_some(at);
        match event.kind {
            MouseEventKind::ScrollUp => self.zoom(-1, cx),
            MouseEventKind::ScrollDown => self.zoom(1, cx),
            _ => {}
        }
    }

    pub fn shows_entities(&self) -> bool {
        self.frame.is_close()
    }

    /// The entity whose letter is under the cursor.
    pub fn entity<'a>(&self, cx: &'a Context) -> Option<&'a Entity> {
        let is_under = |point: DVec3| self.frame.cell_of(point.xz()) == self.frame.cell_of(self.cursor_point());
        markers::shown_entities(self.frame, cx).into_iter().find(|entity| is_under(entity.pos))
    }

    /// The top block under the cursor.
    pub fn cursor(&self, cx: &Context) -> Option<BlockPos> {
        let spot = self.spot(cx).filter(|spot| spot.column.exists())?;
        Some(BlockPos::new(spot.block.x, spot.column.y.into(), spot.block.y))
    }

    /// The same, if it was the viewer who put the cursor there.
    pub fn chosen(&self, cx: &Context) -> Option<BlockPos> {
        self.cursor(cx).filter(|_| self.is_steered)
    }

    /// The debugger's overlay on show, which the other views share.
    pub fn overlay(&self) -> Overlay {
        if let Film::Debugger(overlay) = self.film { overlay } else { Overlay::None }
    }

    pub fn set_overlay(&mut self, overlay: Overlay) {
        if Overlay::ON_MAP.contains(&overlay) {
            self.film = Film::Debugger(overlay);
        } else if self.overlay() != Overlay::None {
            self.film = Film::Own(Layer::Terrain);
        }
    }

    pub fn show_changes(&mut self) {
        self.film = Film::Own(Layer::Changes);
    }

    /// Whether an overlay's numbers are still being read.
    pub fn is_measuring(&self) -> bool {
        self.measures.as_ref().is_some_and(|measures| measures.percent().is_some())
    }

    /// The numbers of the overlay on show, if it has any, and how often they have grown.
    fn values<'a>(&'a self, cx: &Context<'a>) -> Option<(&'a ChunkValues, u64)> {
        match self.film {
            Film::Own(Layer::Changes) => {
                Some((cx.comparison?.heat(&cx.snapshot.source.dimension().name)?, cx.comparison?.revision))
            }
            Film::Own(layer) => {
                self.measures.as_ref().and_then(|measures| Some((measures.of(layer)?, measures.revision)))
            }
            Film::Debugger(_) => None,
        }
    }

    fn cursor_point(&self) -> DVec2 {
        self.pointer.unwrap_or(self.frame.centre)
    }

    fn cursor_block(&self) -> IVec2 {
        self.cursor_point().floor().as_ivec2().clamp(IVec2::splat(-WORLD_LIMIT), IVec2::splat(WORLD_LIMIT - 1))
    }

    fn top_view(&self) -> TopView {
        TopView { top_blocks: self.palette, ceiling: self.ceiling.map(|ceiling| ceiling.y) }
    }

    /// The very column under the cursor once that is known, and until then the one that is drawn there.
    fn spot(&self, cx: &Context) -> Option<Spot> {
        let block = self.cursor_block();
        let exact = cx.snapshot.survey.tile_through(self.top_view(), TileKey::containing(0, block), block);
        let drawn = || Some(Spot { block, ..self.drawn.as_ref()?.chart.spot(block)? });
        exact.map(|tile| Spot::of(&tile, block)).or_else(drawn)
    }

    /// Pans by a share of the screen.
    fn stride(&mut self, way: DVec2) {
        let pixels = f64::from((self.frame.area.width / 32).max(2) * 2);
        self.frame.pan(way * (pixels * self.frame.cell().x).max(1.0));
        (self.pointer, self.is_steered) = (None, true);
    }

    /// Pans by one pixel or block, and faster while the key is held.
    fn nudge(&mut self, way: DVec2) {
        let repeats = self.held.filter(|(when, _)| when.elapsed() < REPEAT_GAP).map_or(0, |(_, repeats)| repeats + 1);
        self.held = Some((Instant::now(), repeats));
        self.frame.pan(way * f64::from(self.frame.scale()) * f64::from((1 + repeats / 10).min(3)));
        (self.pointer, self.is_steered) = (None, true);
    }

    /// The cursor stays over the same ground. The last step out shows the whole world.
    fn zoom(&mut self, by: i32, cx: &Context) {
        let (zoom, cursor) = (self.frame.zoom + by, self.cursor_point());
        match (by > 0).then(|| cx.snapshot.survey.bounds()) {
            Some(Some(bounds)) if zoom >= self.frame.fitting_zoom(bounds).max(FURTHEST_SMALL_ZOOM) => {
                self.frame.fit(bounds);
                (self.frame.zoom, self.pointer) = (self.frame.zoom.max(FURTHEST_SMALL_ZOOM), Some(cursor));
            }
            Some(None) if zoom > FURTHEST_ENDLESS_ZOOM => {}
            _ if zoom < CLOSEST_ZOOM => {}
            _ => {
                self.frame.pan((self.frame.centre - cursor) * (f64::from(by).exp2() - 1.0));
                self.frame.zoom = zoom;
            }
        }
    }

    /// A ceiling starts just under the ground at the cursor, and moves in finer steps when zoomed in.
    fn move_ceiling(&mut self, way: i32, cx: &Context) {
        let surface = || self.cursor(cx).map_or(cx.pose.eye.y as i32, |top| top.y);
        let Ceiling { y, surface } = self.ceiling.unwrap_or_else(|| Ceiling { y: surface(), surface: surface() });
        let bottom = cx.snapshot.source.dimension().sections.start * 16;
        let y = (y + way * (1 << (self.frame.zoom + 1).clamp(0, 2))).max(bottom);
        self.ceiling = (y < surface).then_some(Ceiling { y, surface });
    }

    /// On the ground at the cursor. Under a ceiling: on the nearest dry floor with headroom, or else on the surface.
    fn landing(&self, cx: &Context) -> DVec3 {
        let block = self.cursor_block();
        let key = TileKey::containing(0, block);
        let floor_under = |ceiling: Option<i32>| {
            let tile =
                cx.snapshot.survey.tiles_now(TopView { top_blocks: TopBlocks::Natural, ceiling }, 0, key).pop()?;
            let spots =
                iproduct!(0..TILE_SIDE, 0..TILE_SIDE).map(|(z, x)| Spot::of(&tile, key.origin() + IVec2::new(x, z)));
            let is_dry = |spot: &Spot| cx.snapshot.registry()[spot.column.top].fluid.is_none();
            let is_open =
                |spot: &Spot| ceiling.is_none_or(|ceiling| i32::from(spot.column.y) + 2 <= ceiling && is_dry(spot));
            spots
                .filter(|spot| spot.column.exists() && is_open(spot))
                .min_by_key(|spot| spot.block.distance_squared(block))
        };
        let floor = floor_under(self.top_view().ceiling).or_else(|| floor_under(None));
        let (block, y) =
            floor.map_or((block, cx.pose.feet().y), |floor| (floor.block, f64::from(floor.column.y) + 1.0));
        DVec3::new(f64::from(block.x) + 0.5, y, f64::from(block.y) + 0.5)
    }
}

fn films(is_comparing: bool) -> impl DoubleEndedIterator<Item = Film> + Clone {
    Layer::iter()
        .filter(move |layer| *layer != Layer::Changes || is_comparing)
        .map(Film::Own)
        .chain(Overlay::ON_MAP.iter().copied().map(Film::Debugger))
}

/// The next of `all`, going round.
fn after<T: Copy + PartialEq>(current: T, all: impl Iterator<Item = T> + Clone) -> T {
    all.clone().chain(all).skip_while(|item| *item != current).nth(1).unwrap_or(current)
}
