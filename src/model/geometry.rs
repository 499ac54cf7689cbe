//! What a model comes to for one state.

use glam::{DVec3, Vec2, Vec3};
use serde::Serialize;

use crate::geom::{Aabb, Direction};
use crate::picture::Rgb;

/// Far less than the sixteenth that models are drawn in, and far more than turning them adds.
const EPSILON: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[expect(clippy::struct_excessive_bools, reason = "these are the four render flags of the format")]
pub struct Flags {
    /// Its neighbours' faces show behind it.
    pub transparent: bool,
    /// It has one quad for each side of the cell, in the order of [`Direction`].
    pub cube: bool,
    /// A face against the same block is left out.
    pub glass: bool,
    /// It is blended over what lies behind it.
    pub translucent: bool,
}

impl Flags {
    pub const CUBE: Self = Self { transparent: false, cube: true, glass: false, translucent: false };
}

/// A set of a cell's sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faces(u8);

impl Faces {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0b11_1111);

    pub const fn only(side: Direction) -> Self {
        Self(1 << side as u8)
    }

    pub const fn with(self, side: Direction) -> Self {
        Self(self.0 | 1 << side as u8)
    }

    pub const fn without(self, side: Direction) -> Self {
        Self(self.0 & !(1 << side as u8))
    }

    /// One bit for each side, in the order of [`Direction::ALL`].
    pub const fn bits(self) -> u8 {
        self.0
    }

    pub const fn contains(self, side: Direction) -> bool {
        self.0 & (1 << side as u8) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |side| self.contains(*side))
    }
}

impl FromIterator<Direction> for Faces {
    fn from_iter<I: IntoIterator<Item = Direction>>(sides: I) -> Self {
        Self(sides.into_iter().fold(0, |bits, side| bits | 1 << side as u8))
    }
}

/// Where a surface gets its texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// The block's texture for this face.
    Face(Direction),
    /// The same, multiplied by a colour.
    Dyed(Direction, Rgb),
    /// A texture that comes with the model, as a repeater's torches do.
    Named(&'static str),
}

/// A parallelogram of a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// Counter-clockwise from outside.
    pub corners: [Vec3; 4],
    pub uv: [Vec2; 4],
    pub paint: Paint,
    /// The paint of a sheet's other side, if it has its own.
    pub back: Option<Paint>,
    /// A sheet with no thickness, which is lit alike from every side.
    pub two_sided: bool,
}

impl Surface {
    pub fn normal(&self) -> Vec3 {
        normal(self.corners)
    }

    pub(super) fn side(&self) -> Direction {
        Direction::nearest(self.normal().as_dvec3())
    }

    /// The side of the cell that it lies on.
    pub fn cull(&self) -> Option<Direction> {
        side_lain_on(self.corners).filter(|_| !self.two_sided)
    }

    pub fn shade(&self) -> f32 {
        if self.two_sided { 1.0 } else { shade_of(self.corners) }
    }
}

fn normal(corners: [Vec3; 4]) -> Vec3 {
    (corners[1] - corners[0]).cross(corners[3] - corners[0]).normalize_or_zero()
}

fn side_lain_on(corners: [Vec3; 4]) -> Option<Direction> {
    let side = Direction::nearest(normal(corners).as_dvec3());
    let edge = f32::from(side.is_positive());
    corners.iter().all(|corner| (corner[side.axis() as usize] - edge).abs() < EPSILON).then_some(side)
}

/// The side of the cell that a face lies on, if it reaches no further than the cell.
pub fn side_touched(corners: [Vec3; 4]) -> Option<Direction> {
    let is_within = |corner: &Vec3| corner.min_element() > -EPSILON && corner.max_element() < 1.0 + EPSILON;
    side_lain_on(corners).filter(|_| corners.iter().all(is_within))
}

/// 0.6 to the east and west, 1.0 up, 0.4 down, 0.8 to the north and south, and a blend of those on a slope.
pub fn shade_of(corners: [Vec3; 4]) -> f32 {
    let normal = normal(corners);
    (normal * normal).dot(Vec3::new(0.6, if normal.y < 0.0 { 0.4 } else { 1.0 }, 0.8))
}

#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub flags: Flags,
    pub surfaces: Vec<Surface>,
    pub colliders: Vec<Aabb>,
    pub outline: Vec<Aabb>,
    /// What holds other blocks up, if that is not the colliders.
    pub(super) frame: Option<Aabb>,
}

impl Geometry {
    /// What bodies meet of a model that is made of these boxes. Many small ones count as the box round them all.
    pub fn of_solids(solids: &[Aabb]) -> Self {
        const MOST_BOXES: usize = 12;
        let is_cube = solids.contains(&Aabb::UNIT);
        let whole = solids.iter().copied().reduce(Aabb::union);
        let colliders = if is_cube || solids.len() > MOST_BOXES { Vec::from_iter(whole) } else { solids.to_vec() };
        Self {
            flags: if is_cube { Flags::CUBE } else { Flags { transparent: true, ..Flags::default() } },
            outline: if colliders.is_empty() { vec![Aabb::UNIT.grown(-0.125)] } else { colliders.clone() },
            colliders,
            ..Self::default()
        }
    }

    /// The sides that are firm all over.
    pub fn sturdy(&self) -> Faces {
        self.firm_at(&[0.5, 4.5, 7.5, 8.5, 11.5, 15.5])
    }

    /// The sides whose middle is firm.
    pub fn sturdy_centre(&self) -> Faces {
        self.firm_at(&[7.5, 8.5])
    }

    /// The sides on which a grid of points, in sixteenths, has something solid just behind each.
    fn firm_at(&self, grid: &[f64]) -> Faces {
        let boxes = || self.colliders.iter().chain(&self.frame);
        let is_solid = |point: DVec3| boxes().any(|solid| solid.min.cmple(point).all() && point.cmple(solid.max).all());
        let is_firm = |side: &Direction| {
            let axis = side.axis() as usize;
            itertools::iproduct!(grid, grid).all(|(&across, &along)| {
                let mut point = DVec3::ZERO;
                point[axis] = if side.is_positive() { 15.9 } else { 0.1 };
                (point[(axis + 1) % 3], point[(axis + 2) % 3]) = (across, along);
                is_solid(point / 16.0)
            })
        };
        Direction::ALL.into_iter().filter(is_firm).collect()
    }
}
