//! Benchmarks of render.
