//! The map: tiles of column summaries to pixels, north up.

mod chart;
mod export;
mod ink;
mod layer;
mod sheet;
#[cfg(test)]
mod tests;
mod values;

pub use chart::{BACKDROP, Chart, Share, Viewport};
pub use export::{Export, TooLarge};
pub use ink::Style;
pub use layer::Layer;
pub use sheet::{Grid, Spot};
pub use values::ChunkValues;
