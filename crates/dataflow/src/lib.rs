//! One dataflow solver for quads, and the classic analyses on it.
