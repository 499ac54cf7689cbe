//! Benchmarks of sim.
