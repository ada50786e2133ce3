//! Call graphs of JVM programs, updated after each edit.

pub mod resolution;
