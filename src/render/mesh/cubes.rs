//! The faces of cubes: found a row at a time with bit masks, then merged into rectangles.

use glam::IVec3;
use itertools::iproduct;

use super::volume::{Volume, bits, index, stride};
use super::{Builder, Corners, Face, Pass, Patch, face_axes};
use crate::block::Tint;
use crate::geom::{Axis, Direction};
use crate::render::appearance::Traits;
use crate::world::cell_index;

/// The faces of a section that are turned one way: for each layer, rows along the second edge of bits along the first.
pub struct Sheets {
    direction: Direction,
    layers: [[u16; 16]; 16],
    used: u16,
}

impl Sheets {
    pub fn new(direction: Direction) -> Self {
        Self { direction, layers: [[0; 16]; 16], used: 0 }
    }

    pub fn mark(&mut self, cell: IVec3) {
        let (layer, a, b) = match self.direction.axis() {
            Axis::X => (cell.x, cell.z, cell.y),
            Axis::Y => (cell.y, cell.x, cell.z),
            Axis::Z => (cell.z, cell.x, cell.y),
        };
        self.layers[layer as usize][b as usize] |= 1 << a;
        self.used |= 1 << layer;
    }

    /// Covers the marks with rectangles. `patch` makes the quad for a rectangle's first cell, and `face` each cell's face.
    pub fn merge(mut self, out: &mut Builder, patch: impl Fn(IVec3) -> Patch, face: impl Fn(IVec3) -> Face) {
        let ([edge_a, edge_b], across) = (face_axes(self.direction).1, self.direction.offset().abs());
        for layer in bits(self.used) {
            let rows = &mut self.layers[layer];
            for b in 0..16 {
                while rows[b] != 0 {
                    let a = rows[b].trailing_zeros();
                    let width = (rows[b] >> a).trailing_ones();
                    let run = (u16::MAX >> (16 - width)) << a;
                    let height = rows[b..].iter().take_while(|row| **row & run == run).count();
                    rows[b..b + height].iter_mut().for_each(|row| *row &= !run);
                    let first = across * layer as i32 + edge_a * a as i32 + edge_b * b as i32;
                    let cells = (0..height as i32)
                        .flat_map(|b| (0..width as i32).map(move |a| first + edge_a * a + edge_b * b));
                    out.add(Patch { size: [width as u8, height as u8], ..patch(first) }, cells.map(&face));
                }
            }
        }
    }
}

/// The kinds of face that merge only among themselves: a pass, and whether they lie between leaves.
const KINDS: [(Pass, bool); 5] = [
    (Pass::Solid, false),
    (Pass::CutOut, false),
    (Pass::Foliage, false),
    (Pass::Blended, false),
    (Pass::Foliage, true),
];
const INNER: usize = 4;

pub fn add(volume: &Volume, out: &mut Builder) {
    let (cubes, opaque) = (volume.rows(Traits::CUBE), volume.rows(Traits::OPAQUE));
    for direction in Direction::ALL {
        let beside = (direction.offset() + 1).as_usizevec3();
        let mut sheets = KINDS.map(|_| Sheets::new(direction));
        for (y, z) in iproduct!(0..16, 0..16) {
            let exposed = cubes[y + 1][z + 1] >> 1 & !(opaque[y + beside.y][z + beside.z] >> beside.x);
            for x in bits(exposed as u16) {
                let cell = IVec3::new(x as i32, y as i32, z as i32);
                if let Some(kind) = kind(volume, index(cell), direction) {
                    sheets[kind].mark(cell);
                }
            }
        }
        for (sheets, (pass, is_inner)) in sheets.into_iter().zip(KINDS) {
            let patch = |cell: IVec3| Patch { is_inner, ..Patch::side(cell.as_vec3(), direction, pass) };
            sheets.merge(out, patch, |cell| face(volume, cell, direction));
        }
    }
}

/// The index in [`KINDS`] of a face whose neighbour is not opaque, unless that hides it all the same.
fn kind(volume: &Volume, here: usize, direction: Direction) -> Option<usize> {
    let front = here.wrapping_add_signed(stride(direction.offset()));
    if volume.has(here, Traits::OPAQUE) && !volume.has(front, Traits::CUBE | Traits::MODEL) {
        return Some(Pass::Solid as usize);
    }
    let (own, other) = (volume.appearance(here), volume.appearance(front));
    if other.covers >> direction.opposite() as u8 & 1 == 1 || own.joins.is_some() && own.joins == other.joins {
        return None;
    }
    Some(if own.is_foliage && other.is_foliage { INNER } else { own.sides[direction as usize].pass as usize })
}

fn face(volume: &Volume, cell: IVec3, direction: Direction) -> Face {
    let (here, front) = (index(cell), index(cell + direction));
    let surface = &volume.variant(cell).sides[direction as usize];
    let light = if volume.has(front, Traits::LIGHTLESS) {
        Corners::even(super::models::brightest_beside(volume, cell + direction))
    } else if direction == Direction::Up && surface.tint == Tint::Grass {
        Corners::smooth(volume, front, direction).with_rim(volume, here)
    } else {
        Corners::smooth(volume, front, direction)
    };
    Face::new(surface, volume.tint(surface.tint, cell), light, cell_index(cell), volume.state(here))
}
