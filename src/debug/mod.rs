//! History, causes and breakpoints.
