//! The six faces of a cell and its three axes. Both parse from and print as the game's words.

use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

/// `axis as usize` indexes a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// The direction in which this coordinate grows.
    pub const fn positive(self) -> Direction {
        Direction::ALL[self as usize * 2]
    }

    pub const fn negative(self) -> Direction {
        self.positive().opposite()
    }
}

/// In the order of a model's faces, so that `direction as usize` indexes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    East,
    West,
    Up,
    Down,
    South,
    North,
}

impl Direction {
    pub const ALL: [Self; 6] = [Self::East, Self::West, Self::Up, Self::Down, Self::South, Self::North];
    /// Clockwise, seen from above.
    pub const HORIZONTAL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The step to the neighbour on this side.
    #[inline]
    pub const fn offset(self) -> IVec3 {
        const OFFSETS: &[IVec3; 6] = &[IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];
        OFFSETS[self as usize]
    }

    #[inline]
    pub const fn opposite(self) -> Self {
        match self {
            Self::East => Self::West,
            Self::West => Self::East,
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::South => Self::North,
            Self::North => Self::South,
        }
    }

    #[inline]
    pub const fn axis(self) -> Axis {
        Axis::ALL[self as usize / 2]
    }

    pub const fn is_positive(self) -> bool {
        self as usize & 1 == 0
    }

    pub const fn is_horizontal(self) -> bool {
        !matches!(self, Self::Up | Self::Down)
    }

    /// A quarter turn to the right, seen from above. Up and down stay.
    #[inline]
    pub const fn clockwise(self) -> Self {
        match self {
            Self::North => Self::East,
            Self::East => Self::South,
            Self::South => Self::West,
            Self::West => Self::North,
            vertical => vertical,
        }
    }

    #[inline]
    pub const fn counter_clockwise(self) -> Self {
        self.clockwise().clockwise().clockwise()
    }

    /// The direction that `vector` points most nearly in.
    pub fn nearest(vector: DVec3) -> Self {
        let axis = Axis::ALL[vector.abs().max_position()];
        if vector[axis as usize] < 0.0 { axis.negative() } else { axis.positive() }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// `pos + direction` is the neighbour on that side.
impl std::ops::Add<Direction> for IVec3 {
    type Output = Self;

    #[inline]
    fn add(self, direction: Direction) -> Self {
        self + direction.offset()
    }
}

impl std::ops::Sub<Direction> for IVec3 {
    type Output = Self;

    #[inline]
    fn sub(self, direction: Direction) -> Self {
        self - direction.offset()
    }
}
