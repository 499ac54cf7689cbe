//! Ticks and rules.

pub mod bodies;
pub mod hands;
pub mod nature;
