//! Sky and block light.
