//! The console language, scenes and their runner.
