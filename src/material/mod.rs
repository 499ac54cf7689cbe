//! Behaviour profiles and map colours.
