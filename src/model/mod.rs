//! Geometry, colliders and render flags.
