//! From a snapshot to pixels.
//!
//! Chunks near the eye are meshed (`mesh`, kept by `meshes`) and rasterized (`paint`) in front of a panorama of far
//! terrain (`far`). `renderer` puts a frame together.
#![expect(
    clippy::inline_always,
    reason = "vector code gets its instruction set from the function that it is inlined in"
)]

mod appearance;
mod atlas;
mod atmosphere;
mod camera;
mod far;
mod figures;
mod lettering;
pub mod map;
mod mesh;
mod meshes;
mod paint;
mod props;
mod renderer;
mod scene;
mod shadows;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod tile_cache;

pub use camera::Camera;
pub use meshes::Meshes;
pub use renderer::{Detail, Renderer, full_chunk_radius};
pub use scene::{Drawn, Figure, Hidden, Look, LooseBlock, Outline, Overlay, Paint, Scene, Weather};
