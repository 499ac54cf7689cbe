//! Meshes for what is not part of a chunk: figures, loose blocks, outlines, cracks, rain and snow.

use glam::{DVec3, IVec3, Vec2, Vec3};
use itertools::iproduct;
use xxhash_rust::xxh3::xxh3_64;

use super::appearance::{Appearances, Surface};
use super::atlas::{CRACK_STAGES, Slot};
use super::camera::View;
use super::mesh::{Builder, Corners, Face, FaceFlags, Mesh, Pass, Patch, Sides, tint_of};
use super::{LooseBlock, Outline, Scene, Weather, figures};
use crate::block::{StateId, Tint};
use crate::geom::{Aabb, BlockPos, Direction, cell_of};
use crate::picture::Rgb;
use crate::world::{Biome, Light, Sky};

/// In pixels: the least, and what a picture of 800 rows has.
const LINE_WIDTHS: (f32, f32) = (0.42, 1.5);
/// How many columns away rain and snow are drawn.
const WEATHER_REACH: i32 = 8;
/// They move every so many ticks: each move costs a frame.
const WEATHER_STEP: u64 = 2;

/// Each mesh comes with the cell at its origin.
pub fn build(scene: &Scene, appearances: &Appearances, view: &View, reach: f64) -> Vec<(BlockPos, Mesh)> {
    let is_seen = |point: DVec3, radius: f32| {
        let point = view.relative(point);
        let is_near = view.is_isometric() || f64::from(point.length()) < reach;
        is_near && view.may_see(point, Vec3::splat(radius))
    };
    let figures = scene.figures.iter().filter(|figure| is_seen(figure.feet, figure.size.element_sum()));
    let blocks = scene.loose_blocks.iter().filter(|block| is_seen(block.at, 2.0 * block.size));
    let outlines =
        scene.outlines.iter().filter(|outline| is_seen(outline.bounds.center(), outline.bounds.size().length() as f32));
    let mut props: Vec<Prop> = blocks.map(|block| Prop::at(block.at).block(block, scene, appearances)).collect();
    props.extend(outlines.map(|outline| Prop::at(outline.bounds.min).outline(outline, view)));
    props.extend(scene.aimed.and_then(|aimed| Prop::at(aimed.as_dvec3()).aim(scene, view)));
    if scene.weather != Weather::Clear && scene.dimension.sky == Sky::Overworld && !view.is_isometric() {
        props.push(Prop::at(view.eye).weather(scene, view));
    }
    props.into_iter().map(|prop| (prop.origin, prop.out.finish())).chain(figures::build(figures, scene, view)).collect()
}

struct Prop {
    origin: BlockPos,
    out: Builder,
}

impl Prop {
    fn at(point: DVec3) -> Self {
        Self { origin: cell_of(point), out: Builder::default() }
    }

    fn local(&self, point: DVec3) -> Vec3 {
        (point - self.origin.as_dvec3()).as_vec3()
    }

    fn block(mut self, block: &LooseBlock, scene: &Scene, appearances: &Appearances) -> Self {
        let light = light_near(scene, block.at + f64::from(block.size) / 2.0);
        let biome = scene.world.biome(self.origin).unwrap_or(Biome::PLAINS);
        for piece in &appearances.appearance(block.state).pieces {
            let face = if block.flashing {
                plain(Slot::WHITE, Rgb::WHITE, FaceFlags::GLOW, piece.surface.shade, light)
            } else {
                Face::new(&piece.surface, tint_of(piece.surface.tint, biome), light, 0, block.state)
            };
            self.out.add(Patch::of(piece, self.local(block.at), block.size), [face]);
        }
        self
    }

    fn aim(mut self, scene: &Scene, view: &View) -> Option<Self> {
        let state = &scene.registry[scene.world.block(self.origin)?];
        let bounds = state.shape.outline.iter().copied().reduce(Aabb::union).unwrap_or(Aabb::UNIT);
        if scene.breaking > 0.0 {
            let cracks = Slot::cracks(((scene.breaking * CRACK_STAGES as f32) as usize).min(CRACK_STAGES - 1));
            for (part, side) in iproduct!(&state.shape.outline, Direction::ALL) {
                let (unit, part) = (Patch::side(Vec3::ZERO, side, Pass::Blended), part.grown(0.004));
                let size = part.size().as_vec3();
                let patch = Patch {
                    origin: part.min.as_vec3() + unit.origin * size,
                    edges: unit.edges.map(|edge| edge * size),
                    ..unit
                };
                self.out
                    .add(patch, [plain(cracks, Rgb::WHITE, FaceFlags::turned(side), 1.0, Corners::even(Light::DARK))]);
            }
        }
        let is_pale = state.tint == Tint::None && state.colors.natural.luma() > 190;
        let outline = Outline {
            bounds: bounds.moved(self.origin.as_dvec3()),
            color: Rgb::hex(if is_pale { 0x10_1018 } else { 0xf0_f0f0 }),
        };
        Some(self.outline(&outline, view))
    }

    fn outline(mut self, outline: &Outline, view: &View) -> Self {
        let (low, size) = (self.local(outline.bounds.min), outline.bounds.size().as_vec3());
        let face = plain(Slot::WHITE, outline.color, FaceFlags::GLOW, 1.0, Corners::default());
        let width = LINE_WIDTHS.0.max(LINE_WIDTHS.1 * view.size.y as f32 / 800.0);
        for (axis, first, second) in iproduct!(0..3, [0.0, 1.0], [0.0, 1.0]) {
            let start = low + size * (Vec3::AXES[(axis + 1) % 3] * first + Vec3::AXES[(axis + 2) % 3] * second);
            self.line([start, start + size * Vec3::AXES[axis]], width, Pass::Solid, face, view);
        }
        self
    }

    /// A strip that faces the eye and is `width` pixels wide all along.
    fn line(&mut self, ends: [Vec3; 2], width: f32, pass: Pass, face: Face, view: &View) {
        let eye = self.local(view.eye);
        let across = (ends[0] - eye).cross(ends[1] - ends[0]).normalize_or_zero();
        let [(start, start_half), (end, end_half)] = ends.map(|end| {
            let half = width / 2.0 * view.forward().dot(end - eye).max(0.0) / view.focal;
            // Brought forward, so that the faces that meet there do not swallow half of it.
            (end.move_towards(eye, 0.004 + 1.6 * half), across * half)
        });
        let patch = Patch::new(start - start_half, [start_half * 2.0, end - end_half - start + start_half], pass);
        self.out.add_warped(Patch { sides: Sides::Both, ..patch }, end + end_half, face);
    }

    /// One drop or flake for each column near the eye, wherever the sky is open above it.
    fn weather(mut self, scene: &Scene, view: &View) -> Self {
        const DROP_HEIGHT: f64 = 12.0;
        const FLAKE: f32 = 0.1;
        let is_cold_snap = scene.weather == Weather::Snow;
        let time = (scene.tick / WEATHER_STEP * WEATHER_STEP % (1 << 24)) as f64;
        for (dx, dz) in iproduct!(-WEATHER_REACH..=WEATHER_REACH, -WEATHER_REACH..=WEATHER_REACH) {
            let column = self.origin + IVec3::new(dx, 0, dz);
            let Some(biome) = scene.world.biome(column).filter(|biome| is_cold_snap || biome.downfall() > 0.0) else {
                continue;
            };
            let [x, y, z, ..] =
                xxh3_64(bytemuck::bytes_of(&[column.x, column.z])).to_le_bytes().map(|byte| f64::from(byte) / 256.0);
            let is_snow = is_cold_snap || biome.is_cold_at(column.y);
            let fallen = y * DROP_HEIGHT - time * if is_snow { 0.07 } else { 0.65 };
            let above_eye = (fallen - view.eye.y).rem_euclid(DROP_HEIGHT) - DROP_HEIGHT / 2.0;
            let at = (column.as_dvec3() + DVec3::new(x, 0.0, z)).with_y(view.eye.y + above_eye);
            if scene.world.light(cell_of(at)).is_none_or(|light| light.sky() < 15) || at.distance(view.eye) < 1.5 {
                continue;
            }
            let size = if is_snow {
                Vec2::new(FLAKE * view.focal / view.relative(at).length(), FLAKE)
            } else {
                Vec2::new(0.6, 0.6)
            };
            let (texture, color, pass) = if is_snow {
                (Slot::WHITE, 0xff_ffff, Pass::Solid)
            } else {
                (Slot::TRANSLUCENT, 0xc8_dcff, Pass::Blended)
            };
            let face =
                plain(texture, Rgb::hex(color), FaceFlags::turned(Direction::Up), 1.0, Corners::even(Light::OPEN_SKY));
            self.line([self.local(at), self.local(at) + Vec3::Y * size.y], size.x, pass, face, view);
        }
        self
    }
}

pub(super) fn plain(texture: Slot, color: Rgb, flags: FaceFlags, shade: f32, light: Corners) -> Face {
    let surface = Surface { texture, uv: [0, 0, 128, 128], flags, tint: Tint::None, shade, pass: Pass::Solid };
    Face::new(&surface, color, light, 0, StateId::AIR)
}

/// A moving block may be inside a cell that holds no light, so this takes the brightest round about.
pub(super) fn light_near(scene: &Scene, point: DVec3) -> Corners {
    let cell = cell_of(point);
    let lights = Direction::ALL
        .map(|side| cell + side)
        .into_iter()
        .chain([cell])
        .map(|cell| scene.world.light(cell).unwrap_or(Light::OPEN_SKY));
    Corners::even(lights.fold(Light::DARK, |a, b| Light::new(a.sky().max(b.sky()), a.block().max(b.block()))))
}
