//! Builds maps and assets.
