//! The quads of every block that is not a cube.

use glam::{IVec3, Vec2};

use super::volume::{Volume, index};
use super::{Builder, Corners, Face, Patch, Sides, face_axes};
use crate::geom::Direction;
use crate::render::appearance::{Piece, Traits};
use crate::world::{Light, cell_index};

pub fn add(volume: &Volume, out: &mut Builder) {
    volume.for_each(Traits::MODEL, |cell| {
        let here = index(cell);
        for piece in volume.variant(cell).loose_pieces().iter().filter(|piece| !is_hidden(volume, cell, piece)) {
            let (tint, light) = (volume.tint(piece.surface.tint, cell), light(volume, cell, piece));
            let face = Face::new(&piece.surface, tint, light, cell_index(cell), volume.state(here));
            out.add(Patch::of(piece, cell.as_vec3(), 1.0), [face]);
        }
    });
}

impl Patch {
    /// A piece of a block that is `size` long, with its lowest corner at `at`.
    pub fn of(piece: &Piece, at: glam::Vec3, size: f32) -> Self {
        Self {
            sides: if piece.two_sided { Sides::Both } else { Sides::Front },
            facing: piece.facing,
            ..Self::new(at + piece.origin * size, piece.edges.map(|edge| edge * size), piece.surface.pass)
        }
    }
}

fn is_hidden(volume: &Volume, cell: IVec3, piece: &Piece) -> bool {
    piece.cull.is_some_and(|side| {
        let beside = index(cell + side);
        volume.has(beside, Traits::OPAQUE)
            || piece.meets_twin && volume.state(beside) == volume.state(index(cell))
            || volume.appearance(beside).covers >> side.opposite() as u8 & 1 == 1
    })
}

fn light(volume: &Volume, cell: IVec3, piece: &Piece) -> Corners {
    let is_lit = |cell: &IVec3| !volume.has(index(*cell), Traits::LIGHTLESS);
    let Some(facing) = piece.facing else {
        return Corners::even(if is_lit(&cell) { volume.light(index(cell)) } else { brightest_beside(volume, cell) });
    };
    let choices = if piece.cull.is_some() { [cell + facing, cell] } else { [cell, cell + facing] };
    let Some(front) = choices.into_iter().find(is_lit) else {
        return Corners::even(brightest_beside(volume, cell));
    };
    let ([a, b], [first, second]) = (face_axes(facing).1.map(IVec3::as_vec3), piece.edges);
    let corners = [piece.origin, piece.origin + first, piece.origin + second, piece.origin + first + second];
    let points = corners.map(|corner| Vec2::new(corner.dot(a), corner.dot(b)).clamp(Vec2::ZERO, Vec2::ONE));
    Corners::smooth(volume, index(front), facing).at(points)
}

/// The light that reaches into a cell that holds none, such as a slab's.
pub fn brightest_beside(volume: &Volume, cell: IVec3) -> Light {
    let beside = Direction::ALL.map(|side| volume.light(index((cell + side).clamp(IVec3::NEG_ONE, IVec3::splat(16)))));
    let brightest = |level: fn(Light) -> u8| beside.into_iter().map(level).max().unwrap_or(0);
    Light::new(brightest(Light::sky), brightest(Light::block))
}
