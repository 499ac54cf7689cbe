//! The built-in SSH server.
