//! Optimization passes over quads.
