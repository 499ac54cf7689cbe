//! Questions about a whole world: who has it, what lags, where things are and what changed.
//!
//! Each reads region by region on all cores, and reports as it goes, so that memory does not follow the world's size.

pub mod answer;
pub mod chunks;
pub mod diff;
pub mod holders;
pub mod parts;
pub mod places;
pub mod players;
pub mod raw;
mod reader;

pub use reader::{DimensionReader, Scope};
