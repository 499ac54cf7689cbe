//! Everything that moves freely among the blocks.

mod motion;
mod player;
mod space;

pub use player::{Intent, Player};
pub use space::{Space, colliders};
