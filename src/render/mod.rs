//! From a snapshot to pixels.

pub mod map;
