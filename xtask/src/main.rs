//! Developer tasks: the demo, benchmarks, corpus runs and differential tests.
#![allow(clippy::print_stdout, clippy::print_stderr, reason = "the tasks' results are printed")]

mod applications;
mod bench;
mod corpus;
mod demo;
mod differential;
mod filter;
mod job;
mod measure;
mod quadra;
mod table;

use anyhow::Result;
use cap::Cap;
use clap::Parser;
use mimalloc::MiMalloc;

/// The command's allocator, counting the bytes in use.
#[global_allocator]
static ALLOCATOR: Cap<MiMalloc> = Cap::new(MiMalloc, usize::MAX);

/// Developer tasks. Those that run `quadra` build it first, unless QUADRA names a binary.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run a Java program at each optimization level, and show the counts
    Demo(demo::Args),
    /// Measure counts, time and memory, beside `java` and other frameworks
    Bench(bench::Args),
    /// Check Quadra on real jars from Maven Central
    Corpus(corpus::Args),
    /// Compare `java`, `--opt none` and `--opt full` on generated programs
    Differential(differential::Args),
    #[command(hide = true)]
    Launch(measure::Launch),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo(args) => demo::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Corpus(args) => corpus::run(&args),
        Task::Differential(args) => differential::run(&args),
        Task::Launch(launch) => launch.run(),
    }
}
