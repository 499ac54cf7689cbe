//! One viewer's pictures: gathers what a frame shows, and paints the tiles in which that changed.

use std::sync::Arc;

use fearless_simd::Level;
use glam::{DVec3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::appearance::Appearances;
use super::atmosphere::{Atmosphere, Murk};
use super::camera::View;
use super::far::{Coloring, Far, Request};
use super::mesh::{Mesh, SectionMesh, tint_of};
use super::meshes::{Disc, Nearby};
use super::paint::{Frame, MAX_MESHES, Placed, cloud_offset};
use super::shadows::NearShadows;
use super::tile_cache::TileCache;
use super::{Camera, Drawn, Look, Meshes, Overlay, Scene, lettering, props};
use crate::geom::{BlockPos, cell_of};
use crate::picture::Picture;
use crate::survey::Survey;
use crate::world::{Light, Sky};

/// Chunks are meshed out to where a block is this many pixels wide, within these distances.
const MESHED_PIXELS: f32 = 1.08;
const MESHED_DISTANCES: (f32, f32) = (56.0, 192.0);
/// From a chunk's middle to its corner, rounded up.
const CHUNK_REACH: f32 = 12.0;

/// Bounds on the detail that a large picture would otherwise call for, and so on its time and memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// How far chunks are meshed in a landscape, in blocks.
    pub meshed_distance: f32,
    /// Far terrain is drawn as for a picture in which a block one block away is no more than this many pixels wide.
    pub far_focal: f32,
}

impl Detail {
    pub const FULL: Self = Self { meshed_distance: f32::INFINITY, far_focal: f32::INFINITY };

    /// How many chunks round the camera's focus a picture needs, with the border that their light and faces depend on.
    pub fn chunk_radius(self, scene: &Scene, camera: &Camera, look: &Look, size: UVec2, pixel_aspect: f32) -> i32 {
        let plan = Plan::new(scene, camera, look, &View::new(camera, size, pixel_aspect), self);
        (plan.meshed.radius / 16.0).ceil() as i32 + 1
    }
}

/// How a view divides into meshes and far terrain.
struct Plan<'a> {
    meshed: Disc,
    /// Where the picture fades out.
    edge: f32,
    survey: Option<&'a Survey>,
}

impl<'a> Plan<'a> {
    fn new(scene: &Scene<'a>, camera: &Camera, look: &Look, view: &View, detail: Detail) -> Self {
        let ((least, most), distance) = (MESHED_DISTANCES, look.view_distance as f32);
        // A height field has no room for a cave, a cut-away or a build that floats.
        let is_landscape = !scene.world.is_void() && scene.dimension.sky != Sky::Nether;
        let survey = scene.survey.filter(|_| is_landscape && !view.is_isometric() && look.hidden.is_none());
        let wanted = match (view.is_isometric(), scene.world.is_void()) {
            (true, _) => (view.standoff * (view.spread * Vec2::new(1.0, 1.8)).length() + CHUNK_REACH)
                .min(if scene.world.is_void() { 2.0 * most } else { most }),
            (false, true) => 2.0 * most,
            (false, false) => ((view.focal / MESHED_PIXELS).min(detail.meshed_distance)
                * if survey.is_some() { 1.0 } else { 1.3 })
            .clamp(least, most),
        };
        let radius = wanted.min(distance + CHUNK_REACH);
        let survey = survey.filter(|_| radius < distance + CHUNK_REACH);
        let edge = if survey.is_some() { distance } else { radius - CHUNK_REACH };
        Self { meshed: Disc { centre: camera.focus.xz(), radius: radius.into() }, edge, survey }
    }
}

/// The [`Detail::chunk_radius`] of a picture with all its detail.
pub fn full_chunk_radius(scene: &Scene, camera: &Camera, look: &Look, size: UVec2, pixel_aspect: f32) -> i32 {
    Detail::FULL.chunk_radius(scene, camera, look, size, pixel_aspect)
}

/// All that every tile depends on.
#[derive(PartialEq)]
struct Setting {
    view: View,
    atmosphere: Atmosphere,
    coloring: Coloring,
    openness: f32,
    far_epoch: Option<u64>,
    shadow_epoch: u64,
    /// The address of the appearances. The next is made before this one is dropped, so they cannot share it.
    appearances: usize,
}

pub struct Renderer {
    pub detail: Detail,
    level: Level,
    nearby: Nearby,
    far: Far,
    near_shadows: NearShadows,
    setting: Option<Setting>,
    tiles: TileCache,
}

impl Renderer {
    pub fn new(meshes: Arc<Meshes>) -> Self {
        Self {
            detail: Detail::FULL,
            level: Level::new(),
            nearby: Nearby::new(meshes),
            far: Far::default(),
            near_shadows: NearShadows::default(),
            setting: None,
            tiles: TileCache::default(),
        }
    }

    /// One that uses no vector instructions: the reference for tests and benchmarks.
    pub fn scalar(meshes: Arc<Meshes>) -> Self {
        Self { level: Level::fallback(), ..Self::new(meshes) }
    }

    /// Draws with the meshes and far terrain that are ready, and asks for the rest. A pixel is `pixel_aspect` times as
    /// wide as it is high.
    pub fn draw(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        look: &Look,
        picture: &mut Picture,
        pixel_aspect: f32,
    ) -> Drawn {
        self.render(scene, camera, look, picture, pixel_aspect, false)
    }

    /// Makes all that the picture needs first, however long that takes.
    pub fn draw_complete(&mut self, scene: &Scene, camera: &Camera, look: &Look, picture: &mut Picture) -> Drawn {
        self.render(scene, camera, look, picture, 1.0, true)
    }

    fn render(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        look: &Look,
        picture: &mut Picture,
        pixel_aspect: f32,
        wait: bool,
    ) -> Drawn {
        let view = View::new(camera, picture.size(), pixel_aspect);
        let plan = Plan::new(scene, camera, look, &view, self.detail);
        let appearances = self.nearby.update(scene, look.hidden.as_ref(), plan.meshed, wait);
        let atmosphere = atmosphere(scene, look, &view, &appearances, plan.edge);
        let coloring = match look.overlay {
            Overlay::None => Coloring::Natural,
            Overlay::MapColors => Coloring::MapColors,
            Overlay::Custom(_) => Coloring::Grey,
        };
        if let Some(survey) = plan.survey {
            let (focal, distance) = (view.focal.min(self.detail.far_focal), plan.edge);
            let request =
                Request { scene, survey, view: &view, focal, atmosphere: &atmosphere, distance, coloring, wait };
            self.far.update(&request, self.nearby.chunks.iter().map(|(pos, _)| *pos).collect());
        }
        let far = plan.survey.map(|_| &self.far);
        self.near_shadows.update(&self.nearby.chunks, &atmosphere, far);
        let setting = Setting {
            view,
            atmosphere,
            coloring,
            openness: openness(scene, look, &view, &atmosphere),
            far_epoch: far.map(|far| far.epoch),
            shadow_epoch: self.near_shadows.epoch,
            appearances: Arc::as_ptr(&appearances).addr(),
        };
        let mut props = props::build(scene, &appearances, &view, plan.meshed.radius);
        props.extend(lettering::build(scene, &appearances, look.hidden.as_deref(), &view));
        let shadows = &self.near_shadows.shadows;
        let frame = Frame {
            view: &view,
            placed: &place(&self.nearby, &props, &view),
            texels: &appearances.texels(),
            registry: scene.registry,
            overlay: look.overlay,
            atmosphere: &atmosphere,
            panorama: far.map(|far| &far.panorama),
            shadows,
            eye_in_shadows: (view.eye - DVec3::new(shadows.origin.x.into(), 0.0, shadows.origin.y.into())).as_vec3(),
            cloud_offset: cloud_offset(view.eye, &atmosphere),
            openness: setting.openness,
        };
        // There is no telling when a function's answers change.
        if self.setting.as_ref() != Some(&setting) || matches!(look.overlay, Overlay::Custom(_)) {
            self.tiles.invalidate();
        }
        self.setting = Some(setting);
        let changed = self.tiles.paint(&frame, self.level);
        self.tiles.copy_to(picture);
        Drawn {
            changed,
            complete: self.nearby.is_complete && far.is_none_or(Far::is_complete),
            legend: self.tiles.legend(),
        }
    }
}

/// The meshes in view, nearest first.
fn place<'a>(nearby: &'a Nearby, props: &'a [(BlockPos, Mesh)], view: &View) -> Vec<Placed<'a>> {
    // A model may reach a little out of its section.
    let is_in_view =
        |section: &&SectionMesh| view.may_see(view.relative(section.origin.as_dvec3() + 8.0), Vec3::splat(9.0));
    let sections = nearby.chunks.iter().flat_map(|(_, chunk)| &chunk.sections).filter(is_in_view);
    let sections = sections.map(|section| (section.origin, &*section.mesh));
    let meshes = sections.chain(props.iter().map(|(origin, mesh)| (*origin, mesh)));
    let mut placed: Vec<Placed> = meshes.filter_map(|(origin, mesh)| Placed::new(mesh, origin, view)).collect();
    placed.sort_by_key(|placed| placed.distance.to_bits());
    placed.truncate(MAX_MESHES);
    placed
}

fn atmosphere(scene: &Scene, look: &Look, view: &View, appearances: &Appearances, edge: f32) -> Atmosphere {
    let mut atmosphere = Atmosphere::new(scene, edge);
    if view.is_isometric() {
        atmosphere = atmosphere.flattened();
    }
    if !matches!(look.overlay, Overlay::None) {
        return atmosphere.brightened();
    }
    if look.full_bright {
        atmosphere = atmosphere.brightened();
    }
    atmosphere.murk = murk(scene, view.eye, appearances, &atmosphere).filter(|_| look.hidden.is_none());
    if atmosphere.murk.is_some() {
        // Water swallows light within five blocks, which would leave a diver blind.
        atmosphere.ambient = atmosphere.ambient.max(atmosphere.daylight(1.0) * Vec3::new(0.45, 0.6, 0.66));
    }
    atmosphere
}

fn murk(scene: &Scene, eye: DVec3, appearances: &Appearances, atmosphere: &Atmosphere) -> Option<Murk> {
    let cell = cell_of(eye);
    let liquid_at = |cell| appearances.appearance(scene.world.block(cell)?).liquid;
    let liquid = liquid_at(cell)?;
    if eye.y - f64::from(cell.y) > f64::from(liquid.height) && liquid_at(cell + BlockPos::Y).is_none() {
        return None;
    }
    let source = &scene.registry[liquid.kind];
    let color = source.colors.natural.to_vec3() * tint_of(source.tint, scene.world.biome(cell)?).to_vec3();
    Some(match source.emission {
        0 => Murk { color: color * Vec3::new(0.5, 0.95, 0.85) * atmosphere.daylight(1.0), reach: 13.0 },
        _ => Murk { color, reach: 0.6 },
    })
}

fn openness(scene: &Scene, look: &Look, view: &View, atmosphere: &Atmosphere) -> f32 {
    let light = scene.world.light(cell_of(view.eye)).unwrap_or(Light::OPEN_SKY);
    let has_caves = scene.dimension.has_sky_light() && !scene.world.is_void() && look.hidden.is_none();
    // Even a little sky light means that the sky may be in view.
    if has_caves && atmosphere.murk.is_none() { (f32::from(light.sky()) / 3.0).min(1.0) } else { 1.0 }
}
