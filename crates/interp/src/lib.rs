//! An interpreter for quads that counts exactly what it runs.
