//! One viewer's screens.

pub mod map;
