//! Gives each sample its colour, once it is known what the sample shows.

use fearless_simd::i32x4;
use fearless_simd::prelude::*;
use glam::{UVec2, Vec3};

use super::canvas::{Canvas, Hit, Span};
use super::lanes::{Floats, Mask, SAMPLE_X, SAMPLE_Y, Triple, Words, bilinear, byte, gather, only, unit, whole};
use super::overlay::Tally;
use super::rays::{Rays, STRIP, Strip, ray};
use super::sky::backdrop;
use super::texture::{FaceLanes, fractions};
use super::{Frame, MAX_TILE, Tile, grey};
use crate::geom::Direction;
use crate::picture::Rgb;
use crate::render::Overlay;
use crate::render::atmosphere::{DEEP_WATER, LAMP_LIGHT, SHALLOW_WATER, WATER_DEPTH, soften, water_body, water_mirror};
use crate::render::mesh::FaceFlags;

/// Too small a share of a colour to change its byte.
const UNSEEN: f32 = 0.002;

/// A surface's share of each sample's colour, and how much of what lies behind it replaces.
struct Coat<S: Simd> {
    color: Triple<S>,
    cover: Floats<S>,
    is_water: Mask<S>,
}

#[inline]
pub fn shade<S: Simd>(simd: S, frame: &Frame, tile: Tile, canvas: &Canvas, pixels: &mut [Rgb], tally: &mut Tally) {
    vectorized!(simd, {
        let mut strips = [Strip::default(); (MAX_TILE.x / 2 / STRIP) as usize];
        let mut blocks = [[0; 4]; MAX_TILE.x as usize / 2];
        for (y, rows) in (0..).zip(pixels.chunks_mut(2 * tile.size.x as usize)) {
            for (strip, x) in strips.iter_mut().zip((0..canvas.size.x).step_by(STRIP as usize)) {
                let span = Span { first: UVec2::new(x, y), last: UVec2::new((x + STRIP).min(canvas.size.x) - 1, y) };
                strip.trace(simd, frame, tile.corner + span.first * 2, canvas.is_open(simd, span, 0.0));
            }
            for (block, x) in blocks.iter_mut().zip(0..canvas.size.x) {
                let corner = tile.corner + UVec2::new(x, y) * 2;
                let rays = Rays { simd, strip: &strips[(x / STRIP) as usize], index: (x % STRIP) as usize, corner };
                let color = compose(rays, frame, canvas, (y * canvas.size.x + x) as usize, tally);
                *block = (resolve(color.x) | resolve(color.y) << 8 | resolve(color.z) << 16).to_array();
            }
            for (half, row) in rows.chunks_mut(tile.size.x as usize).enumerate() {
                for (x, pixel) in row.iter_mut().enumerate() {
                    let [r, g, b, _] = blocks[x / 2][2 * (half % 2) + x % 2].to_le_bytes();
                    *pixel = Rgb { r, g, b };
                }
            }
        }
    });
}

/// The mean of each pixel's samples, out of 255.
#[inline]
fn resolve<S: Simd>(channel: Floats<S>) -> i32x4<S> {
    vectorized!(channel, {
        let (low, high) = unit(channel).split();
        let (low, high) = (low + high).split();
        ((low + high) * (255.0 / 4.0) + 0.5).to_int()
    })
}

/// Adds up the surfaces from the nearest on, for as long as anything shows through them, and then the backdrop.
#[inline]
fn compose<S: Simd>(rays: Rays<S>, frame: &Frame, canvas: &Canvas, block: usize, tally: &mut Tally) -> Triple<S> {
    vectorized!(rays, {
        let ground = canvas.opaque.nearness(rays.simd, block);
        let (mut color, mut through) = (Triple::splat(rays.simd, Vec3::ZERO), Floats::splat(rays.simd, 1.0));
        // Where the liquid that the eye is in ends.
        let mut murk_end = ground;
        let layers = [&canvas.translucent[0], &canvas.translucent[1], &canvas.opaque];
        for (index, layer) in layers.iter().enumerate().skip(if canvas.has_translucent { 0 } else { 2 }) {
            let shown = layer.nearness(rays.simd, block).simd_gt(0.0) & through.simd_gt(UNSEEN);
            if shown.any_true() {
                let hit = layer.load(rays.simd, block);
                let coat = coat(rays, frame, &hit, shown, (index < 2).then_some(ground), tally);
                color = color.or_where(shown, color + coat.color * through);
                through = shown.select(through * (1.0 - coat.cover), through);
                murk_end = (shown & coat.is_water).select(murk_end.max(hit.nearness), murk_end);
            }
        }
        if through.simd_gt(UNSEEN).any_true() {
            color = color + backdrop(rays, frame) * only(ground.simd_eq(0.0), through);
        }
        let Some(murk) = frame.atmosphere.murk else { return color };
        let distance = rays.stretch() / (murk_end.max(1e-4) * murk.reach);
        let depth = distance * (distance + 1.0) * 0.5 + 0.15;
        color.mix(Triple::even(rays.direction().y * 0.45 + 1.0) * murk.color, depth / (depth + 1.0))
    })
}

/// `ground` is the nearness of what is opaque, if this surface blends with it.
#[inline]
fn coat<S: Simd>(
    rays: Rays<S>,
    frame: &Frame,
    hit: &Hit<S>,
    shown: Mask<S>,
    ground: Option<Floats<S>>,
    tally: &mut Tally,
) -> Coat<S> {
    vectorized!(rays, {
        let (simd, atmosphere) = (hit.nearness.simd, frame.atmosphere);
        let faces = FaceLanes::gather(hit.faces, frame, shown);
        let normal = normal(faces.direction());
        let cosine = normal.dot(rays.direction()).abs();
        let depth = only(shown, 1.0 / hit.nearness);
        // A slanted face is narrow one way only, so its mip level goes by about the square root of the cosine.
        let pixels = hit.nearness * frame.view.focal * (cosine * 1.5 + 0.15).min(cosine * 0.55 + 0.45);
        let texel = faces.texel(hit.points, frame, pixels);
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
            // Only the ground is known to lie behind it, which says little of how thick a waterfall is.
            let thickest = normal.y.abs() * (WATER_DEPTH - 3.0) + 3.0;
            let body = water_body(((1.0 / ground.max(1e-4) - depth) * rays.stretch() * cosine).min(thickest));
            let color = Triple::splat(simd, SHALLOW_WATER).mix(Triple::splat(simd, DEEP_WATER), body);
            albedo = albedo.or_where(is_water, albedo * color);
            cover = is_water.select(body, cover);
            mirror = only(is_water, water_mirror(cosine) * (normal.y * 0.6 + 0.4));
        }
        let sunlit = sunlit(rays, frame, depth, normal) * atmosphere.exposure(normal.x);
        let (light, sky) = light(hit.points, frame, &faces, pixels, sunlit);
        // The sky shows in a surface twice, mirrored and as haze, but not in a cave.
        let sky_color = rays.sky() * unit(sky * 4.0 + frame.openness);
        let haze = atmosphere.haze.at(depth * rays.stretch() * rays.level());
        let kept = (1.0 - mirror) * cover;
        let (own, cover) = (kept * (1.0 - haze), kept + mirror);
        Coat { color: albedo * light * own + sky_color * (cover - own), cover, is_water }
    })
}

/// The light at `points` of faces that are `pixels` wide and take `sunlit` of the direct light, and the sky's part in it.
#[inline]
fn light<S: Simd>(
    points: Words<S>,
    frame: &Frame,
    faces: &FaceLanes<S>,
    pixels: Floats<S>,
    sunlit: Floats<S>,
) -> (Triple<S>, Floats<S>) {
    vectorized!(points, {
        let (atmosphere, (a, b)) = (frame.atmosphere, fractions(points));
        // Light has its mip levels too: a small face is lit as its middle is, or terraces would shimmer.
        let detail = unit(pixels * 0.22 - 0.3);
        let (a, b) = ((a - 0.5) * detail + 0.5, (b - 0.5) * detail + 0.5);
        // Most faces have all of the sky's light and none from a lamp.
        let is_open = faces.sky.simd_eq(u32::MAX).all_true();
        let sky = if is_open { Floats::splat(a.simd, 1.0) } else { bilinear(faces.sky, a, b) };
        let (unlit, palette) = (1.0 - atmosphere.ambient, &atmosphere.palette);
        let daylight = Triple::even(sunlit * unit(sky * 4.0 - 3.0)) * (palette.direct * unlit) + palette.fill * unlit;
        let mut light = daylight * sky + atmosphere.ambient;
        if faces.block.simd_ne(0).any_true() {
            light = light + Triple::even(bilinear(faces.block, a, b) * (1.0 - light.y).max(0.0)) * LAMP_LIGHT;
        }
        let light = light.or_where(faces.has(FaceFlags::GLOW), Triple::splat(a.simd, Vec3::ONE));
        (light * soften(bilinear(faces.shade, a, b), 1.0 - detail), sky)
    })
}

#[inline]
fn normal<S: Simd>(direction: Words<S>) -> Triple<S> {
    vectorized!(direction, {
        let sign = 1.0 - byte(direction & 1, 0) * 2.0;
        let axis = direction & 6;
        Triple {
            x: only(axis.simd_eq(Direction::East as u32), sign),
            y: only(axis.simd_eq(Direction::Up as u32), sign),
            z: only(axis.simd_eq(Direction::South as u32), sign),
        }
    })
}

/// How far out of the shadows the point at `depth` along each sample's ray is, from 0 to 1.
#[inline]
fn sunlit<S: Simd>(rays: Rays<S>, frame: &Frame, depth: Floats<S>, normal: Triple<S>) -> Floats<S> {
    vectorized!(rays, {
        let (simd, shadows, atmosphere) = (rays.simd, frame.shadows, frame.atmosphere);
        if shadows.heights.is_empty() {
            return Floats::splat(simd, 1.0);
        }
        let ray = ray(Floats::load_array(simd, SAMPLE_X), frame, rays.corner, Floats::load_array(simd, SAMPLE_Y));
        let point = ray * depth + normal * Vec3::splat(0.03) + frame.eye_in_shadows;
        let last = shadows.side as f32 - 1.0;
        let (column, row) = (point.x.floor(), point.z.floor().max(0.0).min(last));
        let index = whole(row * shadows.side as f32 + column.max(0.0).min(last));
        let run = if atmosphere.lean > 0.0 { column + 1.0 - point.x } else { point.x - column };
        let entering = Floats::load_array(simd, gather(index, &shadows.heights));
        let shadow = entering - run * atmosphere.shadow_slope;
        1.0 - unit((shadow - point.y) * (3.0 / atmosphere.shadow_slope.max(0.5))) * atmosphere.lean.abs()
    })
}
