//! Loads, optimizes, runs and compares JVM programs.
