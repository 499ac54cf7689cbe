//! Benchmarks of nature.
