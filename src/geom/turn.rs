//! Rotating and mirroring about the vertical.

use glam::{DVec3, IVec3};

use super::{Axis, BlockPos, Direction};

/// A way to lay a build down otherwise, with its up still up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// By this many quarter turns clockwise, seen from above.
    Rotate(u8),
    /// East and west change places.
    MirrorX,
    /// North and south change places.
    MirrorZ,
}

impl Turn {
    pub fn is_mirror(self) -> bool {
        !matches!(self, Self::Rotate(_))
    }

    pub fn vector(self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        match self {
            Self::Rotate(quarters) => (0..quarters).fold(DVec3::new(x, y, z), |v, _| DVec3::new(-v.z, v.y, v.x)),
            Self::MirrorX => DVec3::new(-x, y, z),
            Self::MirrorZ => DVec3::new(x, y, -z),
        }
    }

    pub fn direction(self, direction: Direction) -> Direction {
        Direction::nearest(self.vector(direction.offset().as_dvec3()))
    }

    pub fn axis(self, axis: Axis) -> Axis {
        self.direction(axis.positive()).axis()
    }

    /// An angle as the game has a yaw: in degrees, clockwise from south.
    pub fn yaw(self, yaw: f32) -> f32 {
        let turned = match self {
            Self::Rotate(quarters) => yaw + 90.0 * f32::from(quarters),
            Self::MirrorX => -yaw,
            Self::MirrorZ => 180.0 - yaw,
        };
        turned.rem_euclid(360.0)
    }

    pub fn size(self, size: IVec3) -> IVec3 {
        self.vector(size.as_dvec3()).abs().as_ivec3()
    }

    /// Where a point in a box of `size` goes, when the box's lowest corner stays at the origin.
    pub fn point(self, point: DVec3, size: IVec3) -> DVec3 {
        self.vector(point) - self.vector(size.as_dvec3()).min(DVec3::ZERO)
    }

    /// The same for a cell.
    pub fn cell(self, pos: BlockPos, size: IVec3) -> BlockPos {
        super::cell_of(self.point(pos.as_dvec3() + 0.5, size))
    }
}
