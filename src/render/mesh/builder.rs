//! Gathers quads, and sorts them into batches that tend to be hidden together.

use bytemuck::Zeroable;
use glam::Vec3;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{BATCH, Batch, FACE_BITS, Face, Geometry, Mesh, Pass, Sides, face_axes};
use crate::geom::Direction;

/// A quad before it has joined a batch.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub origin: Vec3,
    pub edges: [Vec3; 2],
    pub size: [u8; 2],
    pub sides: Sides,
    pub pass: Pass,
    /// The only direction that it shows in, if that is along an axis.
    pub facing: Option<Direction>,
    pub is_inner: bool,
    pub is_triangle: bool,
}

impl Patch {
    /// A single face that shows from the front.
    pub fn new(origin: Vec3, edges: [Vec3; 2], pass: Pass) -> Self {
        Self {
            origin,
            edges,
            size: [1, 1],
            sides: Sides::Front,
            pass,
            facing: None,
            is_inner: false,
            is_triangle: false,
        }
    }

    /// One side of the cell whose lowest corner is `cell`.
    pub fn side(cell: Vec3, direction: Direction, pass: Pass) -> Self {
        let (corner, [a, b]) = face_axes(direction);
        Self {
            sides: if a.cross(b) == direction.offset() { Sides::Front } else { Sides::Back },
            facing: Some(direction),
            ..Self::new(cell + corner.as_vec3(), [a.as_vec3(), b.as_vec3()], pass)
        }
    }

    fn corners(&self) -> [Vec3; 4] {
        let [a, b] = [0, 1].map(|edge| self.edges[edge] * f32::from(self.size[edge]));
        [Vec3::ZERO, a, b, a + b].map(|corner| self.origin + corner)
    }
}

struct Entry {
    patch: Patch,
    first_face: u32,
    /// Quads share a batch only within a group.
    group: u8,
}

#[derive(Default)]
pub struct Builder {
    entries: Vec<Entry>,
    faces: Vec<Face>,
}

impl Builder {
    /// `faces` holds one for each unit of the patch's size.
    pub fn add(&mut self, patch: Patch, faces: impl IntoIterator<Item = Face>) {
        let first_face = self.faces.len();
        self.faces.extend(faces);
        if self.faces.len() > 1 << FACE_BITS {
            return self.faces.truncate(first_face);
        }
        // Caves are kept apart from the ground above them, so that it hides them by the batch.
        let is_sunless = self.faces[first_face].light.sky == [0; 4];
        let facing = patch.facing.map_or(6, |facing| facing as u8);
        let group = (patch.pass as u8) << 5 | u8::from(patch.is_inner) << 4 | u8::from(is_sunless) << 3 | facing;
        self.entries.push(Entry { patch, first_face: first_face as u32, group });
    }

    /// Adds one face whose last corner is at `last`, which need not be where `patch` would put it.
    pub fn add_warped(&mut self, patch: Patch, last: Vec3, face: Face) {
        let [_, second, third, flat] = patch.corners();
        if flat.abs_diff_eq(last, 1e-5) {
            return self.add(patch, [face]);
        }
        let half = Patch { is_triangle: true, ..patch };
        self.add(half, [face]);
        self.add(Patch { origin: last, edges: [third - last, second - last], ..half }, [face.reversed()]);
    }

    pub fn finish(mut self) -> Mesh {
        let mut order: Vec<&Entry> = self.entries.iter().collect();
        order.sort_by_key(|entry| entry.group);
        let runs = order.chunk_by(|a, b| a.group == b.group).flat_map(|group| group.chunks(BATCH));
        let (batches, mut geometry): (Vec<Batch>, Vec<Geometry>) = runs.map(|run| (batch(run), geometry(run))).unzip();
        geometry.shrink_to_fit();
        self.faces.shrink_to_fit();
        let corners = self.entries.iter().flat_map(|entry| entry.patch.corners());
        let bounds = corners.fold([Vec3::MAX, Vec3::MIN], |[low, high], corner| [low.min(corner), high.max(corner)]);
        let digest = xxh3_64_with_seed(bytemuck::cast_slice(&self.faces), xxh3_64(bytemuck::cast_slice(&geometry)));
        Mesh { batches, geometry, faces: self.faces, bounds, digest }
    }
}

fn batch(run: &[&Entry]) -> Batch {
    let Patch { pass, is_inner, facing, .. } = run[0].patch;
    let front = facing.map_or((Vec3::ZERO, -1.0), |facing| {
        let normal = facing.offset().as_vec3();
        (normal, run.iter().map(|entry| normal.dot(entry.patch.origin)).fold(f32::MAX, f32::min))
    });
    Batch { pass, is_inner, front, present: u16::MAX >> (BATCH - run.len()) }
}

fn geometry(run: &[&Entry]) -> Geometry {
    let mut geometry = Geometry::zeroed();
    for (lane, Entry { patch, first_face, .. }) in run.iter().enumerate() {
        for axis in 0..3 {
            geometry.origin[axis][lane] = patch.origin[axis];
            geometry.edges[0][axis][lane] = patch.edges[0][axis];
            geometry.edges[1][axis][lane] = patch.edges[1][axis];
        }
        let [width, height] = patch.size;
        geometry.form[lane] = u32::from_le_bytes([width, height, patch.is_triangle.into(), patch.sides as u8]);
        geometry.first_face[lane] = *first_face;
    }
    geometry
}
