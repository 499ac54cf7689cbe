//! Things that move between cells.
