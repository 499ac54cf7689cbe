//! Other programs' files.
