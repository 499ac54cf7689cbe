//! Liquids, alone or soaking another block, with their surfaces sloped by level.

use glam::{IVec3, Vec3};

use super::cubes::Sheets;
use super::volume::{Volume, index};
use super::{Builder, Corners, Face, FaceFlags, Pass, Patch, Sides};
use crate::geom::Direction;
use crate::render::appearance::{Liquid, SOURCE_HEIGHT, Surface, Traits, face_shade};
use crate::world::cell_index;

/// How far a side stands inside its cell, to stay clear of the faces of a block that it soaks.
const INSET: f32 = 0.004;

pub fn add(volume: &Volume, out: &mut Builder) {
    let mut level_tops = [Pass::Solid, Pass::Blended].map(|pass| (pass, Sheets::new(Direction::Up)));
    volume.for_each(Traits::LIQUID, |cell| {
        let Some(liquid) = liquid_at(volume, cell) else { return };
        let is_open = |side: Direction| {
            let is_walled = side != Direction::Up && volume.has(index(cell + side), Traits::OPAQUE);
            !is_walled && !holds(volume, cell + side, liquid)
        };
        let open = Direction::ALL.map(is_open);
        if open == [false; 6] {
            return;
        }
        let heights = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| height(volume, cell + IVec3::new(x, 0, z), liquid));
        for side in Direction::ALL.into_iter().filter(|side| open[*side as usize]) {
            if side == Direction::Up && heights.iter().all(|height| (height - SOURCE_HEIGHT).abs() < 1e-4) {
                level_tops[usize::from(liquid.surface.pass == Pass::Blended)].1.mark(cell);
            } else {
                add_side(out, cell, side, heights, liquid.surface.pass, face(volume, cell, side));
            }
        }
    });
    for (pass, sheets) in level_tops {
        let patch = |cell: IVec3| {
            let lowered = Patch::side(cell.as_vec3() - Vec3::Y * (1.0 - SOURCE_HEIGHT), Direction::Up, pass);
            Patch { sides: Sides::Both, facing: None, ..lowered }
        };
        sheets.merge(out, patch, |cell| face(volume, cell, Direction::Up));
    }
}

fn liquid_at<'a>(volume: &Volume<'a>, cell: IVec3) -> Option<&'a Liquid> {
    volume.has(index(cell), Traits::LIQUID).then(|| volume.appearance(index(cell)).liquid.as_ref())?
}

fn holds(volume: &Volume, cell: IVec3, liquid: &Liquid) -> bool {
    liquid_at(volume, cell).is_some_and(|other| other.kind == liquid.kind)
}

/// The surface's height at the north-west corner of `cell`. All four cells that meet there get the same answer.
fn height(volume: &Volume, cell: IVec3, liquid: &Liquid) -> f32 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for cell in [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|(x, z)| cell + IVec3::new(x, 0, z)) {
        let (height, weight) = match liquid_at(volume, cell).filter(|other| other.kind == liquid.kind) {
            Some(_) if holds(volume, cell + IVec3::Y, liquid) => return 1.0,
            // Full cells outweigh the rest, so that a lake stays level up to where it spills.
            Some(other) => (other.height, if other.height >= SOURCE_HEIGHT { 10.0 } else { 1.0 }),
            None if volume.has(index(cell), Traits::CUBE | Traits::MODEL) => continue,
            None => (0.0, 1.0),
        };
        sum += height * weight;
        weights += weight;
    }
    sum / weights
}

/// `heights` are those of the surface's corners, in the order of an upper face's.
fn add_side(out: &mut Builder, cell: IVec3, side: Direction, heights: [f32; 4], pass: Pass, face: Face) {
    let whole = Patch::side(Vec3::ZERO, side, pass);
    let inset = if side == Direction::Up { Vec3::ZERO } else { side.offset().as_vec3() * INSET };
    let [a, b] = whole.edges;
    let [first, second, third, last] = [Vec3::ZERO, a, b, a + b].map(|corner| {
        let corner = whole.origin + corner;
        cell.as_vec3() + corner.with_y(corner.y * heights[corner.x as usize + 2 * corner.z as usize]) - inset
    });
    let mut patch = Patch { origin: first, edges: [second - first, third - first], ..whole };
    if side == Direction::Up {
        (patch.sides, patch.facing) = (Sides::Both, None);
    }
    out.add_warped(patch, last, face);
}

fn face(volume: &Volume, cell: IVec3, side: Direction) -> Face {
    let liquid = liquid_at(volume, cell).expect("only liquid cells have liquid faces");
    let flags = liquid.surface.flags | FaceFlags::turned(side);
    let surface = Surface { flags, shade: face_shade(side), ..liquid.surface };
    let front = index(if volume.has(index(cell + side), Traits::LIGHTLESS) { cell } else { cell + side });
    let light = Corners { shade: [255; 4], ..Corners::smooth(volume, front, side) };
    let is_soaking = volume.has(index(cell), Traits::CUBE | Traits::MODEL);
    let state = if is_soaking { liquid.kind } else { volume.state(index(cell)) };
    Face::new(&surface, volume.tint(surface.tint, cell), light, cell_index(cell), state)
}
