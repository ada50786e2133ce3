//! Lift, analyze, optimize and run JVM bytecode.

fn main() {}
