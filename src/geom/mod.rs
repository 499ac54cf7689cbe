//! Positions, directions and boxes. East is +x, up is +y and south is +z, as in the game.

mod angle;
mod boxes;
mod direction;
mod pose;
mod position;
mod turn;

pub use angle::sin_cos;
pub use boxes::{Aabb, BlockBox};
pub use direction::{Axis, Direction};
pub use pose::Pose;
pub use position::{BlockPos, ChunkPos, SectionPos, WORLD_LIMIT, cell_of, spaced};
pub use turn::Turn;
