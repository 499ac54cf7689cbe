//! Gives each sample its colour, once it is known what the sample shows.

use fearless_simd::i32x4;
use fearless_simd::prelude::*;
use glam::{UVec2, Vec3};

use super::canvas::{Canvas, Hit};
use super::lanes::{Floats, Mask, SAMPLE_X, SAMPLE_Y, Triple, Words, bilinear, byte, gather, lerp, only, unit, whole};
use super::overlay::Tally;
use super::sky::{backdrop, gradient};
use super::texture::{FaceLanes, fractions};
use super::{Frame, Tile, grey};
use crate::geom::Direction;
use crate::picture::Rgb;
use crate::render::Overlay;
use crate::render::atmosphere::{DEEP_WATER, LAMP_LIGHT, SHALLOW_WATER, water_body, water_mirror};
use crate::render::mesh::FaceFlags;

/// The lines of sight of a block's samples.
pub struct Rays<S: Simd> {
    pub direction: Triple<S>,
    /// How far they run for each block of depth.
    stretch: Floats<S>,
    /// The cosine of their slope.
    pub level: Floats<S>,
    /// The sky's own colour that way, or that way mirrored in level water. Haze has it too.
    pub sky: Triple<S>,
}

/// A surface's share of each sample's colour, and how much of what lies behind it replaces.
struct Coat<S: Simd> {
    color: Triple<S>,
    cover: Floats<S>,
    is_water: Mask<S>,
}

#[inline(always)]
pub fn shade<S: Simd>(simd: S, frame: &Frame, tile: Tile, canvas: &Canvas, pixels: &mut [Rgb], tally: &mut Tally) {
    for y in 0..canvas.size.y {
        for x in 0..canvas.size.x {
            let corner = UVec2::new(x, y) * 2;
            let rays = Rays::new(simd, frame, tile.corner + corner);
            let color = compose(frame, canvas, (y * canvas.size.x + x) as usize, &rays, tally);
            let [red, green, blue] = [resolve(color.x), resolve(color.y), resolve(color.z)];
            for pixel in 0..4 {
                let at = corner + UVec2::new(pixel as u32 & 1, pixel as u32 >> 1);
                if at.cmplt(tile.size).all() {
                    let color = Rgb::new(red[pixel] as u8, green[pixel] as u8, blue[pixel] as u8);
                    pixels[(at.y * tile.size.x + at.x) as usize] = color;
                }
            }
        }
    }
}

/// The mean of each pixel's samples, out of 255.
#[inline(always)]
fn resolve<S: Simd>(channel: Floats<S>) -> [i32; 4] {
    let (low, high) = unit(channel).split();
    let (low, high) = (low + high).split();
    ((low + high) * (255.0 / 4.0) + 0.5).to_int::<i32x4<S>>().to_array()
}

impl<S: Simd> Rays<S> {
    #[inline(always)]
    fn new(simd: S, frame: &Frame, pixel: UVec2) -> Self {
        let to_world = frame.view.to_world;
        let (x, y) = (Floats::load_array(simd, SAMPLE_X), Floats::load_array(simd, SAMPLE_Y));
        let corner = to_world * pixel.as_vec2().extend(1.0);
        let ray = Triple::even(x) * to_world.x_axis + Triple::even(y) * to_world.y_axis + corner;
        let stretch = ray.dot(ray).sqrt();
        let direction = ray * (1.0 / stretch);
        let level = (direction.x * direction.x + direction.z * direction.z).sqrt();
        Self { direction, stretch, level, sky: gradient(frame.atmosphere, direction) }
    }
}

/// Lays the surfaces over the backdrop, the furthest first.
#[inline(always)]
fn compose<S: Simd>(frame: &Frame, canvas: &Canvas, block: usize, rays: &Rays<S>, tally: &mut Tally) -> Triple<S> {
    let simd = rays.level.simd;
    let ground = canvas.opaque.nearness(simd, block);
    let mut color = if ground.simd_eq(0.0).any_true() { backdrop(frame, rays) } else { rays.sky };
    // Where the liquid that the eye is in ends.
    let mut murk_end = ground;
    let layers = [&canvas.opaque, &canvas.veils[1], &canvas.veils[0]];
    for (index, layer) in layers[..if canvas.has_veils { 3 } else { 1 }].iter().enumerate() {
        let shown = layer.nearness(simd, block).simd_gt(0.0);
        if shown.any_true() {
            let hit = layer.load(simd, block);
            let coat = coat(frame, rays, &hit, shown, (index > 0).then_some(ground), tally);
            color = color.or_where(shown, coat.color + color * (1.0 - coat.cover));
            murk_end = (shown & coat.is_water).select(hit.nearness, murk_end);
        }
    }
    let Some(murk) = frame.atmosphere.murk else { return color };
    let distance = rays.stretch / (murk_end.max(1e-4) * murk.reach);
    let depth = distance * (distance + 1.0) * 0.5 + 0.15;
    color.mix(Triple::even(rays.direction.y * 0.45 + 1.0) * murk.color, depth / (depth + 1.0))
}

/// `ground` is the nearness of what is opaque, if this surface blends with it.
#[inline(always)]
fn coat<S: Simd>(
    frame: &Frame,
    rays: &Rays<S>,
    hit: &Hit<S>,
    shown: Mask<S>,
    ground: Option<Floats<S>>,
    tally: &mut Tally,
) -> Coat<S> {
    let (simd, atmosphere) = (hit.nearness.simd, frame.atmosphere);
    let faces = FaceLanes::gather(frame, hit.faces, shown);
    let normal = normal(faces.direction());
    let cosine = normal.dot(rays.direction).abs();
    let distance = only(shown, rays.stretch / hit.nearness);
    // A slanted face is narrow one way only, so its mip level lies halfway.
    let texel = faces.texel(frame, hit.points, hit.nearness * frame.view.focal * cosine.sqrt());
    let (alpha, white) = (byte(texel, 3) * (1.0 / 255.0), Triple::splat(simd, Vec3::ONE));
    let tint = Triple::color(faces.tint);
    let mut albedo = Triple::color(texel) * tint.or_where(faces.has(FaceFlags::TINT_MASK), white.mix(tint, alpha));
    let mut cover = if ground.is_some() { alpha } else { white.x };
    let (mut mirror, is_water) = (Floats::splat(simd, 0.0), faces.has(FaceFlags::WATER));
    if !matches!(frame.overlay, Overlay::None) {
        let paint = Words::load_array(simd, tally.paint(frame, hit.faces.to_array(), shown.to_bitmask() as u16));
        let (is_block, is_painted) = ((paint >> 24).simd_ne(0), (paint >> 24).simd_eq(255));
        let plain = albedo.or_where(is_block, Triple::even(grey(albedo.x + albedo.y + albedo.z)));
        albedo = plain.or_where(is_painted, Triple::color(paint));
        cover = is_painted.select(white.x, cover);
    } else if let (Some(ground), None) = (ground, atmosphere.murk) {
        let body = water_body((rays.stretch / ground.max(1e-4) - distance) * cosine);
        let color = Triple::splat(simd, SHALLOW_WATER).mix(Triple::splat(simd, DEEP_WATER), body);
        albedo = albedo.or_where(is_water, albedo * color);
        cover = is_water.select(body, cover);
        mirror = only(is_water, water_mirror(cosine) * (normal.y * 0.6 + 0.4));
    }
    let (light, sky) = light(frame, &faces, hit.points, rays.direction * distance, normal);
    // The sky shows in a surface twice, mirrored and as haze, but not in a cave.
    let (haze, sky_color) = (atmosphere.haze.at(distance * rays.level), rays.sky * unit(sky * 4.0 + frame.openness));
    let (color, cover) = ((albedo * light * cover).mix(sky_color, mirror), lerp(cover, white.x, mirror));
    Coat { color: color.mix(sky_color * cover, haze), cover, is_water }
}

/// The light at `points` of the faces, which lie at `place` from the eye, and how much sky light there is.
#[inline(always)]
fn light<S: Simd>(
    frame: &Frame,
    faces: &FaceLanes<S>,
    points: Words<S>,
    place: Triple<S>,
    normal: Triple<S>,
) -> (Triple<S>, Floats<S>) {
    let (atmosphere, (a, b)) = (frame.atmosphere, fractions(points));
    let sky = bilinear(faces.sky, a, b);
    let sunlit = unit(sky * 4.0 - 3.0) * sunlit(frame, place + normal * Vec3::splat(0.03));
    let daylight =
        Triple::even(sunlit * atmosphere.exposure(normal.x)) * atmosphere.palette.direct + atmosphere.palette.fill;
    let light = daylight * sky * (1.0 - atmosphere.ambient) + atmosphere.ambient;
    let light = light + Triple::even(bilinear(faces.block, a, b) * (1.0 - light.y).max(0.0)) * LAMP_LIGHT;
    let light = light.or_where(faces.has(FaceFlags::GLOW), Triple::splat(a.simd, Vec3::ONE));
    (light * bilinear(faces.shade, a, b), sky)
}

#[inline(always)]
fn normal<S: Simd>(direction: Words<S>) -> Triple<S> {
    let sign = 1.0 - byte(direction & 1, 0) * 2.0;
    let axis = direction & 6;
    Triple {
        x: only(axis.simd_eq(Direction::East as u32), sign),
        y: only(axis.simd_eq(Direction::Up as u32), sign),
        z: only(axis.simd_eq(Direction::South as u32), sign),
    }
}

/// How far out of the shadows each point is, from 0 to 1. Points are relative to the eye.
#[inline(always)]
fn sunlit<S: Simd>(frame: &Frame, point: Triple<S>) -> Floats<S> {
    let (simd, shadows, atmosphere) = (point.x.simd, frame.shadows, frame.atmosphere);
    if shadows.heights.is_empty() {
        return Floats::splat(simd, 1.0);
    }
    let point = point + frame.eye_in_shadows;
    let last = shadows.side as f32 - 1.0;
    let (column, row) = (point.x.floor(), point.z.floor().max(0.0).min(last));
    let index = whole(row * shadows.side as f32 + column.max(0.0).min(last));
    let run = if atmosphere.lean > 0.0 { column + 1.0 - point.x } else { point.x - column };
    let shadow = Floats::load_array(simd, gather(&shadows.heights, index)) - run * atmosphere.shadow_slope;
    1.0 - unit((shadow - point.y) * (3.0 / atmosphere.shadow_slope.max(0.5))) * atmosphere.lean.abs()
}
