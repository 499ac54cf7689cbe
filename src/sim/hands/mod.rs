//! What a player does to blocks.
