//! The inside of the `halfblock` program, built as a library for its tests and benchmarks.
//!
//! Nothing here is a stable interface: the command line, JSON, console language and file formats are.
//! `docs/architecture.md` maps the modules.
#![doc(hidden)]

pub mod audit;
pub mod background;
pub mod block;
pub mod cli;
pub mod command;
pub mod debug;
pub mod engine;
pub mod entity;
pub mod export;
pub mod geom;
pub mod import;
pub mod item;
pub mod light;
pub mod material;
pub mod model;
pub mod nbt;
pub mod output;
pub mod picture;
pub mod render;
pub mod session;
pub mod sim;
pub mod snbt;
pub mod ssh;
pub mod store;
pub mod survey;
pub mod task;
pub mod term;
pub mod terrain;
#[cfg(test)]
mod testing;
pub mod text;
pub mod ui;
pub mod world;
