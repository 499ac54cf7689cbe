//! Benchmarks of command.
