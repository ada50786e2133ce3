//! Dependences and program slices over quads.
