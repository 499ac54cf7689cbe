//! Benchmarks of debug.
