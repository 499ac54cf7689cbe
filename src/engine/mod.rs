//! The thread that owns a running world and loads its chunks.
