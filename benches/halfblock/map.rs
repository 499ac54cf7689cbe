//! Benchmarks of map.
