//! Pixels to cells to bytes, pacing and input.
