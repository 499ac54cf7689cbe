//! Benchmarks of term.
