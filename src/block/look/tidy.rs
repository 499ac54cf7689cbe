//! Puts the quads of a pack's model into the form that is drawn well and quickly.

use glam::{IVec4, Vec3};
use rustc_hash::FxHashMap;

use super::Quad;
use crate::geom::Direction;

/// How far a quad is raised off one that it lies on. The game draws the later on top; depth alone would flicker.
const LIFT: f32 = 1.0 / 256.0;
/// A quad is compared with this many of the latest in its plane, which keeps the work in proportion.
const COMPARED: usize = 24;

/// `is_tint_mask` tells the quads whose texture has its overlay in it already.
pub fn tidied(quads: Vec<Quad>, is_tint_mask: impl Fn(&Quad) -> bool) -> Vec<Quad> {
    let mut kept: Vec<Quad> = Vec::new();
    // The index of each kept quad, where it first lay, and how often it was raised.
    let mut planes = FxHashMap::<IVec4, Vec<(usize, [Vec3; 2], u8)>>::default();
    for mut quad in quads {
        let (normal, own) = (quad.area().normalize_or_zero(), bounds(&quad));
        let plane = (normal.extend(normal.dot(quad.corners[0])) * 1024.0).round().as_ivec4();
        let latest = |plane| planes.get(&plane).into_iter().flatten().rev().take(COMPARED);
        let is_same_sheet = |index: usize| {
            let other = &kept[index];
            (other.texture, other.tint, other.cull, other.shade, quad.shade)
                == (quad.texture, quad.tint, None, 1.0, 1.0)
        };
        if let Some(&(front, ..)) = latest(-plane).find(|(index, at, _)| *at == own && is_same_sheet(*index)) {
            kept[front].two_sided = true;
            continue;
        }
        if latest(plane).any(|(index, at, _)| *at == own && is_tint_mask(&kept[*index])) {
            continue;
        }
        let under = latest(plane).filter(|(_, at, _)| share_area(*at, own));
        let layer = under.map(|(.., layer)| layer + 1).max().unwrap_or(0).min(8);
        quad.corners = quad.corners.map(|corner| corner + normal * LIFT * f32::from(layer));
        planes.entry(plane).or_default().push((kept.len(), own, layer));
        kept.push(quad);
    }
    kept
}

fn bounds(quad: &Quad) -> [Vec3; 2] {
    quad.corners.iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], corner| [low.min(*corner), high.max(*corner)])
}

/// Whether two quads of one plane, given by their bounds, share more than an edge.
fn share_area([low, high]: [Vec3; 2], [other_low, other_high]: [Vec3; 2]) -> bool {
    let shared = high.min(other_high) - low.max(other_low);
    let has_length = |length: Vec3| length.cmpgt(Vec3::splat(1e-3));
    has_length(shared) == has_length(high - low) && has_length(shared).bitmask().count_ones() >= 2
}

/// If a quad covers each side of the cell, moves those to the front in the order of [`Direction`].
pub fn put_sides_first(quads: &mut Vec<Quad>) -> bool {
    let sides = Direction::ALL.map(|side| quads.iter().position(|quad| quad.whole_side() == Some(side)));
    let Some(sides) = sides.into_iter().collect::<Option<Vec<usize>>>() else { return false };
    let others = (0..quads.len()).filter(|index| !sides.contains(index));
    *quads = sides.iter().copied().chain(others).map(|index| quads[index].clone()).collect();
    true
}
