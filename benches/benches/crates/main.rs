//! Each crate's main calls, in process, on a small input, a large one and one ten times larger.

mod bodies;
mod imp;
mod programs;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};

/// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    targets = bodies::measure, imp::measure, programs::call_graphs, programs::runs
}
criterion_main!(benches);
