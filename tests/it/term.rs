//! Tests of term.
