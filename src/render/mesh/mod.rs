//! From the cells of a section to the quads that can be seen.
//!
//! Geometry and looks are kept apart. A quad is a rectangle of unit faces in one plane, merged whatever their blocks
//! and light, and each face has its own record, which is read only if a sample shows it.

mod builder;
mod chunk;
mod cubes;
mod light;
mod liquids;
mod models;
#[cfg(test)]
mod tests;
mod volume;

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3};

pub use builder::{Builder, Patch};
pub use chunk::{ChunkMesh, NO_GROUND, Neighborhood, SectionMesh};
pub use light::{Corners, sky_brightness};
pub use volume::{bits, tint_of};

use super::appearance::Surface;
use super::atlas::Slot;
use crate::block::StateId;
use crate::geom::{Axis, Direction};
use crate::picture::Rgb;

/// Quads are set up for drawing this many at a time.
pub const BATCH: usize = 16;
/// The bits of a sample's id that number a face within its mesh.
pub const FACE_BITS: u32 = 18;

#[derive(Default)]
pub struct Mesh {
    pub batches: Vec<Batch>,
    /// One for each batch.
    pub geometry: Vec<Geometry>,
    pub faces: Vec<Face>,
    /// The lowest and highest corner of all its quads.
    pub bounds: [Vec3; 2],
    /// The same for meshes that look the same.
    pub digest: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    Solid,
    /// Opaque with holes, which thin it at a distance.
    CutOut,
    /// Opaque with holes, which close at a distance.
    Foliage,
    Blended,
}

/// What lets up to [`BATCH`] quads be passed over together.
#[derive(Clone, Copy, Debug)]
pub struct Batch {
    pub pass: Pass,
    /// Faces between leaves, which show only from close by.
    pub is_inner: bool,
    /// A plane that the eye must be in front of to see any of them: a normal, and its product with a point on it.
    pub front: (Vec3, f32),
    /// A bit for each quad that is there.
    pub present: u16,
}

/// The quads of a batch, one in each lane: the points `origin + a * edges[0] + b * edges[1]` for `a` and `b` up to `size`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Geometry {
    pub origin: [[f32; BATCH]; 3],
    pub edges: [[[f32; BATCH]; 3]; 2],
    /// Four bytes: the size along each edge, 1 for a triangle, and which sides show.
    pub form: [u32; BATCH],
    /// Where its faces start. They run along the first edge, row by row.
    pub first_face: [u32; BATCH],
}

/// Which side of a quad shows, as the cross product of its edges points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Back,
    Both,
    Front,
}

/// How one face of one cell looks. Corners run (0, 0), (1, 0), (0, 1), (1, 1) along its quad's edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Face {
    pub texture: Slot,
    pub tint: Rgb,
    pub flags: FaceFlags,
    /// The texture's u and v at the first corner and at the last, in 128ths.
    pub uv: [u8; 4],
    pub light: Corners,
    /// The index of its cell in the section.
    pub cell: u16,
    /// A [`StateId`]; air for what is not a block.
    pub state: u16,
}

/// The low three bits are the direction that the face is turned in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct FaceFlags(u8);

bitflags::bitflags! {
    impl FaceFlags: u8 {
        const DIRECTION = 7;
        /// u runs along the second edge.
        const SWAP_UV = 8;
        const GLOW = 16;
        const WATER = 32;
        /// Alpha is how much of the tint applies.
        const TINT_MASK = 64;
    }
}

impl FaceFlags {
    pub const fn turned(direction: Direction) -> Self {
        Self(direction as u8)
    }

    pub fn direction(self) -> Direction {
        Direction::ALL[usize::from(self.0 & 7)]
    }
}

impl Face {
    /// `light` has the ambient occlusion in it, and gains the surface's shade.
    pub fn new(surface: &Surface, tint: Rgb, light: Corners, cell: usize, state: StateId) -> Self {
        let light = if surface.flags.contains(FaceFlags::GLOW) {
            Corners { shade: [255; 4], ..light }.shaded(0.6 + 0.4 * surface.shade)
        } else {
            light.shaded(surface.shade)
        };
        let Surface { texture, flags, uv, .. } = *surface;
        Self { texture, tint, flags, uv, light, cell: cell as u16, state: state.0 }
    }

    /// The same face, counted from the opposite corner.
    fn reversed(mut self) -> Self {
        self.uv.rotate_left(2);
        for corners in [&mut self.light.sky, &mut self.light.block, &mut self.light.shade] {
            corners.reverse();
        }
        self
    }
}

/// The lowest corner and the two edges of a cell's side. Opposite sides have the same edges.
pub const fn face_axes(direction: Direction) -> (IVec3, [IVec3; 2]) {
    let edges = match direction.axis() {
        Axis::X => [IVec3::Z, IVec3::Y],
        Axis::Y => [IVec3::X, IVec3::Z],
        Axis::Z => [IVec3::X, IVec3::Y],
    };
    (if direction.is_positive() { direction.offset() } else { IVec3::ZERO }, edges)
}
