//! Tests of debug.
