//! Reads JVM class paths and lifts bytecode to quads.
