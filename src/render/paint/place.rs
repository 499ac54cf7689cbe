//! Where on the screen each mesh may show.

use glam::{BVec3, Vec2, Vec3};

use crate::geom::BlockPos;
use crate::render::camera::View;
use crate::render::mesh::Mesh;

/// Nothing nearer than this is drawn.
pub const NEAR: f32 = 0.04;

/// The pixels that something may cover, and one over the depth of its nearest point.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub min: Vec2,
    pub max: Vec2,
    pub nearness: f32,
}

impl Footprint {
    const EMPTY: Self = Self { min: Vec2::MAX, max: Vec2::MIN, nearness: 0.0 };

    fn with(self, point: Vec3) -> Self {
        let nearness = point.z.recip();
        let pixel = point.truncate() * nearness;
        Self { min: self.min.min(pixel), max: self.max.max(pixel), nearness: self.nearness.max(nearness) }
    }

    /// Of the convex thing with these edges, as far as it lies in front of the near plane.
    pub fn of_edges(edges: impl Iterator<Item = (Vec3, Vec3)>) -> Option<Self> {
        let mut footprint = Self::EMPTY;
        for (from, to) in edges.filter(|(from, to)| from.z >= NEAR || to.z >= NEAR) {
            let cut = || from.lerp(to, (NEAR - from.z) / (to.z - from.z)).with_z(NEAR);
            footprint =
                [from, to].into_iter().fold(footprint, |all, end| all.with(if end.z < NEAR { cut() } else { end }));
        }
        (footprint.nearness > 0.0).then_some(footprint)
    }

    pub fn overlaps(&self, min: Vec2, max: Vec2) -> bool {
        self.min.cmplt(max).all() && self.max.cmpgt(min).all()
    }
}

pub struct Placed<'a> {
    pub mesh: &'a Mesh,
    /// The cell at the mesh's origin.
    pub origin: BlockPos,
    /// From the eye to that.
    pub offset: Vec3,
    pub footprint: Footprint,
    /// Of its nearest point, squared.
    pub distance: f32,
}

impl<'a> Placed<'a> {
    /// `None` if the mesh is out of view.
    pub fn new(mesh: &'a Mesh, origin: BlockPos, view: &View) -> Option<Self> {
        let offset = view.relative(origin.as_dvec3());
        let [low, high] = (!mesh.batches.is_empty()).then(|| mesh.bounds.map(|corner| corner + offset))?;
        let (middle, half) = (low.midpoint(high), (high - low) / 2.0 + 0.01);
        if view.sides.iter().any(|inward| inward.dot(middle) + inward.abs().dot(half) < 0.0) {
            return None;
        }
        let corners: [Vec3; 8] = std::array::from_fn(|index| {
            let is_high = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            view.to_screen * (middle + Vec3::select(is_high, half, -half))
        });
        let footprint = if corners.iter().all(|corner| corner.z >= NEAR) {
            corners.into_iter().fold(Footprint::EMPTY, Footprint::with)
        } else {
            let edges = itertools::iproduct!(0..8, [1, 2, 4]).filter(|(from, axis)| from & axis == 0);
            Footprint::of_edges(edges.map(|(from, axis): (usize, usize)| (corners[from], corners[from | axis])))?
        };
        Some(Self { mesh, origin, offset, footprint, distance: Vec3::ZERO.clamp(low, high).length_squared() })
    }
}
