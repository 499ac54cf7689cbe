//! The world generator.
