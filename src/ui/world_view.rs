//! The 3D view: the rendered picture, with a crosshair, names, a legend and the minimap on it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec3, IVec2, UVec2};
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
use super::{entities, theme};
use crate::engine::Snapshot;
use crate::geom::{BlockBox, BlockPos, ChunkPos, Direction, cell_of};
use crate::picture::{Picture, Rgb};
use crate::render::{self, Camera, Drawn, Look, Meshes, Outline, Renderer, Scene};
use crate::term::ColorMode;
use crate::world::World;

/// Changes this near the camera are drawn as they happen.
const LIVELY_CHUNKS: i32 = 3;
const LIVELY_FIGURES: f64 = 24.0;
/// Further ones, and the sky, are drawn this often while the camera is still.
const QUIET_INTERVAL: Duration = Duration::from_millis(500);
/// While terrain is still arriving, so that the cores go to fetching it.
const LOADING_INTERVAL: Duration = Duration::from_millis(80);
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

pub struct WorldView {
    renderer: Option<(Arc<Meshes>, Renderer)>,
    picture: Picture,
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
            renderer: None,
            picture: Picture::default(),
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

    /// The last frame, without crosshair or text.
    pub fn picture(&self) -> &Picture {
        &self.picture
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
            (Some(new), Some(old)) => !Arc::ptr_eq(new, old),
            (new, old) => new.is_some() != old.is_some(),
        };
        let actors = Actors::of(world, sim, camera.focus).with_visitors(cx, camera.pose.eye);
        ChunkPos::of(cell_of(camera.focus)).square(LIVELY_CHUNKS).any(is_written)
            || actors::weather(sim) != render::Weather::Clear
            || lively_places(&actors, camera) != *places
    }

    pub fn draw(&mut self, cx: &Context, framing: &Framing, area: Rect, buffer: &mut Buffer) {
        let size = cx.display.pixel_size(area);
        if self.picture.size() != size {
            self.picture = Picture::new(size);
        }
        let painter = Painter::new(framing.overlay, cx);
        self.render(cx, framing, &painter);
        let mut marked = self.picture.clone();
        draw_crosshair(&mut marked, cx.display.cell_size());
        cx.display.picture(&marked).render(area, buffer);
        if cx.display.color == ColorMode::None
            && let Some(centre) = buffer.cell_mut((area.x + area.width / 2, area.y + area.height / 2))
        {
            centre.set_char('+').set_style(Style::new().reversed());
        }
        draw_names(cx, &framing.camera, area, buffer);
        if self.shows_minimap {
            self.minimap.draw(cx, area, buffer);
        }
        if framing.overlay != Overlay::None {
            theme::legend(&framing.overlay.to_string(), &painter.legend(&self.drawn.legend), cx.display, area, buffer);
        }
    }

    fn render(&mut self, cx: &Context, framing: &Framing, painter: &Painter) {
        let Snapshot { world, sim, source, survey, meshes, .. } = cx.snapshot;
        let (camera, aspect) = (&framing.camera, cx.display.pixel_aspect());
        let actors = Actors::of(world, sim, camera.focus).with_visitors(cx, camera.pose.eye);
        let mut outlines = framing.outlines.clone();
        if framing.overlay == Overlay::Colliders {
            outlines.extend(collider_outlines(cx.snapshot, framing.aimed.unwrap_or(cell_of(camera.focus))));
        }
        let scene = Scene {
            survey: Some(survey),
            time_of_day: sim.time().cast_signed(),
            tick: sim.tick(),
            weather: actors::weather(sim),
            figures: &actors.figures,
            loose_blocks: &actors.loose_blocks,
            outlines: &outlines,
            aimed: framing.aimed,
            breaking: framing.breaking,
            ..Scene::new(world, sim.registry(), source.dimension())
        };
        let paint = |pos, state, face: Direction| painter.color(pos, state, pos + face);
        let overlay = match framing.overlay {
            Overlay::None => render::Overlay::None,
            Overlay::MapColors => render::Overlay::MapColors,
            _ => render::Overlay::Custom(&paint),
        };
        let hidden = self.cut_away.hidden();
        // No light reaches the faces that a cut-away lays bare.
        let look = Look {
            view_distance: self.view_distance,
            overlay,
            full_bright: self.is_bright || hidden.is_some(),
            hidden,
        };
        self.renderer.take_if(|(used, _)| !Arc::ptr_eq(used, meshes));
        let (_, renderer) =
            self.renderer.get_or_insert_with(|| (Arc::clone(meshes), Renderer::new(Arc::clone(meshes))));
        self.drawn = renderer.draw(&scene, camera, &look, &mut self.picture, aspect);
        self.radius = render::full_chunk_radius(&scene, camera, &look, self.picture.size(), aspect);
        (self.drawn_at, self.shown) = (Instant::now(), (world.clone(), lively_places(&actors, camera)));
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

fn draw_names(cx: &Context, camera: &Camera, area: Rect, buffer: &mut Buffer) {
    let size = cx.display.pixel_size(area);
    let named = entities::names(&cx.snapshot.world, cx.snapshot.registry(), camera.pose.eye);
    let named = named.into_iter().map(|(top, name)| (top, theme::text(name, theme::TEXT)));
    let others = cx.others().filter(|other| other.pose.eye.distance(camera.pose.eye) > 1.0);
    let others = others.map(|other| (other.pose.eye + DVec3::Y * 0.5, theme::text(&other.name, theme::PLACE)));
    for (top, name) in named.chain(others) {
        let Some(pixel) = camera.project(top, size, cx.display.pixel_aspect()) else { continue };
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
