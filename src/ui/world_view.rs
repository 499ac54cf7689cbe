//! The 3D view: the rendered picture, with a crosshair, names, a legend and the minimap on it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec3, IVec2, UVec2};
use itertools::iproduct;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::actors::{self, Actors};
use super::context::Context;
use super::cut_away::CutAway;
use super::map::Minimap;
use super::overlay::{Overlay, Painter};
use super::sharp::{Outcome, Pane, Request, SharpPicture};
use super::{entities, theme};
use crate::debug::Connections;
use crate::engine::Snapshot;
use crate::geom::{BlockBox, BlockPos, ChunkPos, Direction, cell_of};
use crate::picture::{Picture, Rgb};
use crate::render::{self, Camera, Detail, Drawn, Hidden, Look, Meshes, Outline, Renderer, Scene};
use crate::term::{ColorMode, Graphics};
use crate::world::World;

/// Changes this near the camera are drawn as they happen.
const LIVELY_CHUNKS: i32 = 3;
const LIVELY_FIGURES: f64 = 24.0;
/// Further ones, and the sky, are drawn this often while the camera is still.
const QUIET_INTERVAL: Duration = Duration::from_millis(500);
/// While terrain is still arriving, so that the cores go to fetching it.
const LOADING_INTERVAL: Duration = Duration::from_millis(80);
/// A sharp picture follows what moves nearby no more often than the world ticks.
const LIVELY_SHARP_INTERVAL: Duration = Duration::from_millis(45);
/// Its sun and clouds move only this often, since each move changes all of it.
const SHARP_SKY_TICKS: i64 = 200;
/// A sharp picture reaches as far as a server loads chunks. A moving one has to be quick.
const SHARP_DETAIL: Detail = Detail { meshed_distance: 144.0, far_focal: 640.0 };
const MOVING_DETAIL: Detail = Detail { meshed_distance: 88.0, far_focal: 180.0 };
const COLLIDER_RANGE: i32 = 6;

/// What a frame shows besides the world.
#[derive(Clone, PartialEq)]
pub struct Framing {
    pub camera: Camera,
    pub overlay: Overlay,
    pub aimed: Option<BlockPos>,
    pub breaking: f32,
    pub outlines: Vec<Outline>,
}

/// All that a picture of the view is drawn from, besides a snapshot. It can go to another thread.
struct Shot {
    framing: Framing,
    actors: Actors,
    view_distance: u32,
    full_bright: bool,
    hidden: Option<Arc<Hidden>>,
    circuit: Option<Arc<Connections>>,
}

/// A picture, and the renderer that keeps it up to date.
#[derive(Default)]
struct Canvas {
    renderer: Option<(Arc<Meshes>, Renderer)>,
    picture: Picture,
    time_of_day: i64,
}

/// What changes the whole of a sharp picture at once.
#[derive(PartialEq)]
struct SharpView {
    camera: Camera,
    overlay: Overlay,
    epoch: u64,
    full_bright: bool,
    /// The addresses of the cut-away and of the lit circuit.
    hidden: Option<usize>,
    circuit: Option<usize>,
}

pub struct WorldView {
    canvas: Canvas,
    /// The canvas with a crosshair, while the terminal is sent that in place of cells.
    moving: Option<Arc<Picture>>,
    sharp: SharpPicture<SharpView, Canvas>,
    drawn: Drawn,
    drawn_at: Instant,
    /// What the last frame showed, for telling whether anything near has changed since.
    shown: (World, Vec<DVec3>),
    radius: i32,
    minimap: Minimap,
    pub view_distance: u32,
    pub shows_minimap: bool,
    pub is_bright: bool,
    pub cut_away: CutAway,
}

impl WorldView {
    pub fn new(view_distance: u32) -> Self {
        Self {
            canvas: Canvas::default(),
            moving: None,
            sharp: SharpPicture::default(),
            drawn: Drawn::default(),
            drawn_at: Instant::now(),
            shown: Default::default(),
            radius: 0,
            minimap: Minimap::default(),
            view_distance,
            shows_minimap: true,
            is_bright: false,
            cut_away: CutAway::default(),
        }
    }

    /// How many chunks round the camera the last frame wanted.
    pub fn radius(&self) -> i32 {
        self.radius
    }

    /// The best picture of the last frame, without text.
    pub fn picture(&self) -> &Picture {
        self.sharp.picture().unwrap_or(&self.canvas.picture)
    }

    /// How long until a frame is worth drawing, if the viewer does nothing.
    pub fn next_frame(&self, cx: &Context, camera: &Camera, is_stale: bool) -> Option<Duration> {
        let interval = match (self.drawn.complete, is_stale) {
            (_, true) if self.is_lively(cx, camera) => Duration::ZERO,
            (false, _) => LOADING_INTERVAL,
            (true, true) => QUIET_INTERVAL,
            (true, false) => return None,
        };
        Some(interval.saturating_sub(self.drawn_at.elapsed()))
    }

    fn is_lively(&self, cx: &Context, camera: &Camera) -> bool {
        let (Snapshot { world, sim, .. }, (shown, places)) = (cx.snapshot, &self.shown);
        let is_written = |pos| match (world.chunk(pos), shown.chunk(pos)) {
            (Some(new), Some(old)) => !Arc::ptr_eq(new, old) && new.stamp() != old.stamp(),
            (new, old) => new.is_some() != old.is_some(),
        };
        let actors = Actors::of(world, sim, camera.focus).with_visitors(cx, camera.pose.eye);
        ChunkPos::of(cell_of(camera.focus)).square(LIVELY_CHUNKS).any(is_written)
            || actors::weather(sim) != render::Weather::Clear
            || lively_places(&actors, camera) != *places
    }

    pub fn draw(&mut self, cx: &Context, framing: &Framing, area: Rect, buffer: &mut Buffer) {
        let is_lively = self.is_lively(cx, &framing.camera);
        let hidden = self.cut_away.hidden();
        let shot = Shot {
            actors: Actors::of(&cx.snapshot.world, &cx.snapshot.sim, framing.camera.focus)
                .with_visitors(cx, framing.camera.pose.eye),
            framing: framing.clone(),
            view_distance: self.view_distance,
            // No light reaches the faces that a cut-away lays bare.
            full_bright: self.is_bright || hidden.is_some(),
            hidden,
            circuit: cx.circuit.cloned(),
        };
        self.draw_cells(cx, &shot, area, buffer);
        let request = Request {
            pane: Pane::World,
            area,
            view: SharpView {
                camera: framing.camera,
                overlay: framing.overlay,
                epoch: cx.snapshot.epoch,
                full_bright: shot.full_bright,
                hidden: shot.hidden.as_ref().map(|hidden| Arc::as_ptr(hidden).addr()),
                circuit: cx.circuit.map(|circuit| Arc::as_ptr(circuit).addr()),
            },
            content: cx.layers.revision,
            interval: Some(if is_lively || cx.snapshot.clock.frozen { LIVELY_SHARP_INTERVAL } else { QUIET_INTERVAL }),
            moving: self.moving.clone(),
        };
        self.sharp.show(request, cx.layers, buffer, |graphics| shot.sharp_job(cx.snapshot.clone(), graphics, area));
        if cx.display.color == ColorMode::None
            && let Some(centre) = buffer.cell_mut((area.x + area.width / 2, area.y + area.height / 2))
        {
            centre.set_char('+').set_style(Style::new().reversed());
        }
        draw_names(cx, &framing.camera, area, buffer);
        if self.shows_minimap {
            self.minimap.draw(cx, self.sharp.is_at_rest(), area, buffer);
        }
        if framing.overlay != Overlay::None {
            let legend = Painter::new(framing.overlay, cx.snapshot, cx.circuit).legend(&self.drawn.legend);
            theme::legend(&framing.overlay.to_string(), &legend, cx.display, area, buffer);
        }
    }

    /// Draws the picture as cells and, where the terminal can scale one up, as a moving picture too.
    fn draw_cells(&mut self, cx: &Context, shot: &Shot, area: Rect, buffer: &mut Buffer) {
        let (cells, cell) = (UVec2::new(area.width.into(), area.height.into()), cx.display.cell_size());
        let (own_cell, time) = (cx.layers.moving_cell.unwrap_or(cell), cx.snapshot.sim.time().cast_signed());
        let detail = if cx.layers.moving_cell.is_some() { MOVING_DETAIL } else { Detail::FULL };
        self.drawn = self.canvas.draw(shot, cx.snapshot, time, (cells * own_cell, pixel_aspect(cx, own_cell)), detail);
        let picture = &self.canvas.picture;
        let mut marked = if own_cell == cell {
            picture.clone()
        } else {
            Picture::from_fn(cells * cell, |at| picture[at * own_cell / cell])
        };
        draw_crosshair(&mut marked, cell);
        cx.display.picture(&marked).render(area, buffer);
        self.moving.take_if(|_| self.drawn.changed || cx.layers.moving_cell.is_none());
        if cx.layers.moving_cell.is_some() && self.moving.is_none() {
            self.moving = Some(Arc::new(with_crosshair(picture, own_cell)));
        }
        // What the sharp picture needs stays loaded, so that coming to rest does not wait for it.
        let (detail, cell) = cx.layers.graphics.map_or((detail, own_cell), |graphics| (SHARP_DETAIL, graphics.cell));
        self.radius = shot.with_scene(cx.snapshot, time, |scene, look| {
            detail.chunk_radius(scene, &shot.framing.camera, look, cells * cell, pixel_aspect(cx, cell))
        });
        let places = lively_places(&shot.actors, &shot.framing.camera);
        (self.drawn_at, self.shown) = (Instant::now(), (cx.snapshot.world.clone(), places));
    }
}

/// The width over the height of a pixel, in a picture with `cell` pixels to a cell.
fn pixel_aspect(cx: &Context, cell: UVec2) -> f32 {
    cx.layers.graphics.map_or(0.5, |graphics| graphics.cell_aspect) * cell.y as f32 / cell.x as f32
}

impl Shot {
    fn with_scene<T>(&self, snapshot: &Snapshot, time_of_day: i64, use_it: impl FnOnce(&Scene, &Look) -> T) -> T {
        let (Snapshot { world, sim, source, survey, .. }, Self { framing, actors, .. }) = (snapshot, self);
        let mut outlines = framing.outlines.clone();
        if framing.overlay == Overlay::Colliders {
            outlines.extend(collider_outlines(snapshot, framing.aimed.unwrap_or(cell_of(framing.camera.focus))));
        }
        let scene = Scene {
            survey: Some(survey),
            time_of_day,
            tick: sim.tick(),
            weather: actors::weather(sim),
            figures: &actors.figures,
            loose_blocks: &actors.loose_blocks,
            outlines: &outlines,
            aimed: framing.aimed,
            breaking: framing.breaking,
            ..Scene::new(world, sim.registry(), source.dimension())
        };
        let painter = Painter::new(framing.overlay, snapshot, self.circuit.as_ref());
        let paint = |pos, state, face: Direction| painter.color(pos, state, pos + face);
        let overlay = match framing.overlay {
            Overlay::None => render::Overlay::None,
            Overlay::MapColors => render::Overlay::MapColors,
            _ => render::Overlay::Custom(&paint),
        };
        let Self { view_distance, full_bright, .. } = *self;
        use_it(&scene, &Look { view_distance, overlay, full_bright, hidden: self.hidden.clone() })
    }

    fn sharp_job(
        self,
        snapshot: Snapshot,
        graphics: Graphics,
        area: Rect,
    ) -> impl FnOnce(&mut Canvas, bool) -> Outcome + Send {
        move |canvas, is_new| {
            let now = snapshot.sim.time().cast_signed();
            let is_held =
                !is_new && !snapshot.clock.frozen && (0..SHARP_SKY_TICKS).contains(&(now - canvas.time_of_day));
            let aspect = graphics.cell_aspect * graphics.cell.y as f32 / graphics.cell.x as f32;
            let time = if is_held { canvas.time_of_day } else { now };
            let drawn = canvas.draw(&self, &snapshot, time, (graphics.pixel_size(area), aspect), SHARP_DETAIL);
            let picture = (drawn.changed || is_new).then(|| with_crosshair(&canvas.picture, graphics.cell));
            Outcome { picture, is_complete: drawn.complete }
        }
    }
}

impl Canvas {
    /// `shape` is the picture's size and the aspect of its pixels.
    fn draw(
        &mut self,
        shot: &Shot,
        snapshot: &Snapshot,
        time_of_day: i64,
        shape: (UVec2, f32),
        detail: Detail,
    ) -> Drawn {
        let ((size, aspect), meshes) = (shape, &snapshot.meshes);
        if self.picture.size() != size {
            self.picture = Picture::new(size);
        }
        self.renderer.take_if(|(used, _)| !Arc::ptr_eq(used, meshes));
        let (_, renderer) =
            self.renderer.get_or_insert_with(|| (Arc::clone(meshes), Renderer::new(Arc::clone(meshes))));
        (renderer.detail, self.time_of_day) = (detail, time_of_day);
        shot.with_scene(snapshot, time_of_day, |scene, look| {
            renderer.draw(scene, &shot.framing.camera, look, &mut self.picture, aspect)
        })
    }
}

/// Where the entities are that are near and ahead.
fn lively_places(actors: &Actors, camera: &Camera) -> Vec<DVec3> {
    let is_ahead = |place: DVec3| (place - camera.pose.eye).normalize_or_zero().dot(camera.pose.forward()) > 0.4;
    let loose = actors.loose_blocks.iter().map(|block| block.at);
    let figures =
        actors.figures.iter().map(|figure| figure.feet).filter(|feet| feet.distance(camera.focus) < LIVELY_FIGURES);
    loose.chain(figures).filter(|place| is_ahead(*place)).collect()
}

fn collider_outlines(snapshot: &Snapshot, centre: BlockPos) -> impl Iterator<Item = Outline> {
    let cells = BlockBox::cell(centre).grown(COLLIDER_RANGE).cells();
    let partial =
        cells.filter_map(|pos| Some((pos, &snapshot.state(pos).filter(|state| !state.shape.is_full())?.shape)));
    partial.flat_map(|(pos, shape)| {
        shape
            .colliders
            .iter()
            .map(move |collider| Outline { bounds: collider.moved(pos.as_dvec3()), color: Rgb::WHITE })
    })
}

/// Four dots round the middle, each darker or lighter than what it covers.
fn draw_crosshair(picture: &mut Picture, cell_size: UVec2) {
    let centre = (picture.size() / 2).as_ivec2();
    let reach = if picture.size().y < 60 { 1 } else { 2 };
    for arm in [IVec2::X * cell_size.x.cast_signed(), IVec2::Y].into_iter().flat_map(|arm| [arm, -arm]) {
        if let Some(pixel) = picture.get_mut(centre + arm * reach) {
            *pixel = pixel.mix(if pixel.luma() > 190 { Rgb::BLACK } else { Rgb::WHITE }, 0.8);
        }
    }
}

/// A thin cross about as wide as two cells, open in the middle.
fn with_crosshair(picture: &Picture, cell: UVec2) -> Picture {
    let mut marked = picture.clone();
    if cell.x < 3 {
        draw_crosshair(&mut marked, UVec2::new(cell.x, 2));
        return marked;
    }
    let (centre, length, width) =
        ((picture.size() / 2).as_ivec2(), cell.x.cast_signed(), (cell.x / 6).max(1).cast_signed());
    for (arm, along, across) in
        iproduct!([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y], length / 3..=length, 0..width)
    {
        if let Some(pixel) = marked.get_mut(centre + arm * along + arm.perp().abs() * (across - width / 2)) {
            *pixel = pixel.mix(if pixel.luma() > 190 { Rgb::BLACK } else { Rgb::WHITE }, 0.85);
        }
    }
    marked
}

fn draw_names(cx: &Context, camera: &Camera, area: Rect, buffer: &mut Buffer) {
    let size = cx.display.pixel_size(area);
    let named = entities::names(&cx.snapshot.world, cx.snapshot.registry(), camera.pose.eye);
    let named = named.into_iter().map(|(top, name)| (top, theme::text(name, theme::TEXT)));
    let others = cx.others().filter(|other| other.pose.eye.distance(camera.pose.eye) > 1.0);
    let others = others.map(|other| (other.pose.eye + DVec3::Y * 0.5, theme::text(&other.name, theme::PLACE)));
    for (top, name) in named.chain(others) {
        let Some(pixel) = camera.project(top, size, pixel_aspect(cx, cx.display.cell_size())) else { continue };
        let name = Line::from(name);
        let cell = (pixel / cx.display.cell_size().as_vec2()).as_ivec2() - IVec2::new(name.width() as i32 / 2, 1);
        if let (Ok(x), Ok(y)) = (u16::try_from(cell.x), u16::try_from(cell.y)) {
            let corner = Position::new(area.x.saturating_add(x), area.y.saturating_add(y));
            let lines = vec![name];
            let label = Rect::from((corner, theme::size_of(&lines)));
            if area.contains(corner) {
                theme::plate(lines, label.intersection(area), buffer);
            }
        }
    }
}
