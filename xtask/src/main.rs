//! Developer tasks: the demo, benchmarks and corpus runs.

fn main() {}
