//! The view from above.
