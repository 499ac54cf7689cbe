//! Column summaries, for the map and far terrain.
