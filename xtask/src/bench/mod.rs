//! `cargo xtask bench`: every figure is of a whole process, taken beside what it is compared to.

mod call_graphs;
mod commands;
mod footprint;
mod java_base;
mod levels;
mod lifting;
mod passes;
mod peers;
mod study;
mod updates;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::filter::Filter;
use crate::measure::Meter;
use crate::quadra;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to measure [default: everything but the peers]
    sections: Vec<Section>,
    /// Compare with WALA, Soot and Tai-e. Rows are named like `lift/wala` and `antlr/cpa/soot`
    #[arg(long)]
    peers: bool,
    /// Run the suite with its small arguments, and make fewer updates
    #[arg(long)]
    small: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    meter: Meter,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// The benchmark suite at each level, beside `java -Xint`
    Suite,
    /// The same for programs that no pass was tuned to
    Unseen,
    /// ANTLR, Rhino and H2 at each level
    Applications,
    /// The same, with each doing its work many times in one process
    Repeated,
    /// The suite with each pass left out in turn
    Passes,
    /// Hello world, beside `java`
    Hello,
    /// Peak memory while 10 GB are allocated
    Memory,
    /// Lifting, analysing and optimizing all of java.base
    JavaBase,
    /// Lifting as methods and jars grow, and one method of a large jar
    Lifting,
    /// Call graphs of real applications: cost, size, and the share of a real run that they hold
    CallGraphs,
    /// Deleting and adding single calls: the distribution of times, and memory afterwards
    Updates,
    /// The alias and call resolution analyses, on the suite and the applications
    Study,
    /// Each command on a small input, a large one and one about ten times larger
    Commands,
    /// The crates' criterion benchmarks
    Criterion,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let everything = args.sections.is_empty() && !args.peers;
    for section in if everything { Section::value_variants() } else { &args.sections } {
        match section {
            Section::Suite => levels::suite(args)?,
            Section::Applications => levels::applications(args)?,
            Section::Unseen => levels::unseen(args)?,
            Section::Repeated => levels::repeated_applications(args)?,
            Section::Passes => passes::leave_each_out(args)?,
            Section::Hello => footprint::hello(args.meter)?,
            Section::Memory => footprint::memory(args.meter)?,
            Section::JavaBase => java_base::measure(args)?,
            Section::Lifting => lifting::measure(args.meter)?,
            Section::CallGraphs => call_graphs::measure(args)?,
            Section::Updates => updates::measure(args)?,
            Section::Study => study::tables(args)?,
            Section::Commands => commands::measure(args)?,
            Section::Criterion => criterion()?,
        }
    }
    if args.peers {
        peers::compare(args)?;
    }
    Ok(())
}

fn criterion() -> Result<()> {
    let status = quadra::cargo().args(["bench", "--package", "quadra-benches"]).status()?;
    ensure!(status.success(), "the criterion benchmarks failed");
    Ok(())
}
