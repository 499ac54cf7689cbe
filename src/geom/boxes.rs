//! Boxes of whole cells, and boxes in continuous space.

use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

use super::{Axis, BlockPos, ChunkPos, Direction, cell_of};

/// The cells from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlockBox {
    pub min: BlockPos,
    pub max: BlockPos,
}

impl BlockBox {
    /// From any two opposite corners.
    pub fn new(a: BlockPos, b: BlockPos) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub const fn cell(pos: BlockPos) -> Self {
        Self { min: pos, max: pos }
    }

    pub fn size(self) -> IVec3 {
        self.max - self.min + 1
    }

    /// The number of cells, or `u64::MAX` if there are more.
    pub fn volume(self) -> u64 {
        let size = (self.max.as_i64vec3() - self.min.as_i64vec3() + 1).as_u64vec3();
        size.x.saturating_mul(size.y).saturating_mul(size.z)
    }

    pub fn contains(self, pos: BlockPos) -> bool {
        pos.cmpge(self.min).all() && pos.cmple(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Every cell: x changes fastest, then z, then y.
    pub fn cells(self) -> impl Iterator<Item = BlockPos> + Clone {
        let Self { min, max } = self;
        (min.y..=max.y)
            .flat_map(move |y| (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| BlockPos::new(x, y, z))))
    }

    /// Every chunk that holds part of the box.
    pub fn chunks(self) -> impl Iterator<Item = ChunkPos> + Clone {
        let (min, max) = (ChunkPos::of(self.min), ChunkPos::of(self.max));
        (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| ChunkPos::new(x, z)))
    }

    pub fn aabb(self) -> Aabb {
        Aabb::new(self.min.as_dvec3(), self.max.as_dvec3() + 1.0)
    }
}

/// A box with its sides along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    /// The cell at the origin.
    pub const UNIT: Self = Self { min: DVec3::ZERO, max: DVec3::ONE };

    /// From any two opposite corners.
    pub fn new(a: DVec3, b: DVec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn center(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    pub fn moved(self, by: DVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Boxes that only touch do not overlap.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// The cells that the box overlaps.
    pub fn cells(self) -> BlockBox {
        let min = cell_of(self.min);
        BlockBox { min, max: (self.max.ceil().as_ivec3() - 1).max(min) }
    }

    /// How far along `direction` a ray from outside enters the box, and through which face.
    pub fn ray_entry(self, origin: DVec3, direction: DVec3) -> Option<(f64, Direction)> {
        let (mut entry, mut exit) = ((f64::NEG_INFINITY, Direction::Up), f64::INFINITY);
        for axis in Axis::ALL {
            let index = axis as usize;
            let (low, high, pace) =
                (self.min[index] - origin[index], self.max[index] - origin[index], direction[index]);
            if pace == 0.0 {
                if low > 0.0 || high < 0.0 {
                    return None;
                }
                continue;
            }
            let (near, far, face) =
                if pace > 0.0 { (low, high, axis.negative()) } else { (high, low, axis.positive()) };
            if near / pace > entry.0 {
                entry = (near / pace, face);
            }
            exit = exit.min(far / pace);
        }
        (0.0 <= entry.0 && entry.0 <= exit).then_some(entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_as_wide_as_the_numbers_has_a_volume() {
        assert_eq!(BlockBox::new(IVec3::MIN, IVec3::MAX).volume(), u64::MAX);
        assert_eq!(BlockBox::new(IVec3::new(2, 0, -1), IVec3::ZERO).volume(), 6);
    }

    #[test]
    fn a_box_does_not_overlap_the_cells_it_touches() {
        assert_eq!(Aabb::UNIT.cells(), BlockBox::cell(IVec3::ZERO));
        assert_eq!(Aabb::UNIT.grown(0.1).cells(), BlockBox::cell(IVec3::ZERO).grown(1));
    }

    #[test]
    fn a_ray_enters_by_the_face_turned_to_it() {
        for face in Direction::ALL {
            let outward = face.offset().as_dvec3();
            assert_eq!(Aabb::UNIT.ray_entry(Aabb::UNIT.center() + 2.0 * outward, -outward), Some((1.5, face)));
            assert_eq!(Aabb::UNIT.ray_entry(Aabb::UNIT.center() + 2.0 * outward, outward), None);
        }
    }
}
