//! Where on the screen each mesh may show.

use glam::{Mat3A, Vec2, Vec3, Vec3A};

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
    /// Of points that are all in front of the near plane, if there are any.
    fn of_points(points: impl Iterator<Item = Vec3A>) -> Option<Self> {
        let projected = points.map(|point| point.with_z(1.0) / point.z);
        let (low, high) =
            projected.fold((Vec3A::MAX, Vec3A::MIN), |(low, high), point| (low.min(point), high.max(point)));
        (high.z > 0.0).then(|| Self { min: low.truncate(), max: high.truncate(), nearness: high.z })
    }

    /// Of the convex thing with these edges, as far as it lies in front of the near plane.
    pub fn of_edges(edges: impl Iterator<Item = (Vec3A, Vec3A)>) -> Option<Self> {
        Self::of_points(edges.filter(|(from, to)| from.z >= NEAR || to.z >= NEAR).flat_map(|(from, to)| {
            let cut = || from.lerp(to, (NEAR - from.z) / (to.z - from.z)).with_z(NEAR);
            [from, to].map(|end| if end.z < NEAR { cut() } else { end })
        }))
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
        if !view.may_see(middle, half) {
            return None;
        }
        let (to_screen, size) = (Mat3A::from(view.to_screen), half * 2.0);
        let first = to_screen * Vec3A::from(middle - half);
        let [x, y, z] = [to_screen.x_axis * size.x, to_screen.y_axis * size.y, to_screen.z_axis * size.z];
        let corners = [Vec3A::ZERO, x, y, x + y, z, x + z, y + z, x + y + z].map(|corner| first + corner);
        let footprint = if corners.iter().all(|corner| corner.z >= NEAR) {
            Footprint::of_points(corners.into_iter())?
        } else {
            let edges = itertools::iproduct!(0..8, [1, 2, 4]).filter(|(from, axis)| from & axis == 0);
            Footprint::of_edges(edges.map(|(from, axis): (usize, usize)| (corners[from], corners[from | axis])))?
        };
        Some(Self { mesh, origin, offset, footprint, distance: Vec3::ZERO.clamp(low, high).length_squared() })
    }
}
