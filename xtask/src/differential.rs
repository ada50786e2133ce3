//! `cargo xtask differential`: generated programs under `java`, unoptimized and optimized.

use std::fs;
use std::ops::Range;

use anyhow::{Result, ensure};
use quadra_testkit::generator::{self, Batch};
use quadra_testkit::{Outcome, workspace};
use rayon::prelude::*;

use crate::measure::Meter;
use crate::quadra;

/// Large batches are cheap. Only small ones let the optimizer prove facts about the whole program.
const SMALL_BATCH: u64 = 10;
const LARGE_BATCH: u64 = 240;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many programs
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// The first program's seed; the others follow it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The options of the optimized run [default: --opt full]
    #[arg(last = true)]
    optimization: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let optimized = match args.optimization.is_empty() {
        true => vec!["--opt", "full"],
        false => args.optimization.iter().map(String::as_str).collect(),
    };
    let variants = [vec!["--opt", "none"], optimized];
    quadra::command()?;
    // `par_bridge` takes the batches in order, so that progress and the first failures come early.
    let results = batches(args.seed..args.seed + args.count).par_bridge();
    let failures: u64 = results.map(|seeds| check(seeds, &variants)).sum::<Result<_>>()?;
    ensure!(failures == 0, "{failures} differences from java in {} programs", args.count);
    println!("{} programs behave as under java, unoptimized and optimized", args.count);
    Ok(())
}

fn batches(mut seeds: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    [SMALL_BATCH, LARGE_BATCH].into_iter().cycle().map_while(move |size| {
        let batch = seeds.start..seeds.end.min(seeds.start + size);
        seeds.start = batch.end;
        (!batch.is_empty()).then_some(batch)
    })
}

/// Reports each difference, and counts them.
fn check(seeds: Range<u64>, variants: &[Vec<&str>]) -> Result<u64> {
    let batch = Batch::compile_temporarily(seeds.clone())?;
    let expected = quadra_testkit::java(batch.classes(), Batch::MAIN, &[]);
    let mut failures = 0;
    for options in variants {
        let mut command = quadra::command()?;
        command.arg("run").args(options).arg("-cp").arg(batch.classes()).arg(Batch::MAIN);
        let run = Meter::ONCE.run(&command, "")?;
        let Outcome { stdout, exit_code, .. } = &run.outcome;
        let options = options.join(" ");
        for seed in batch.differences(stdout, &expected.stdout) {
            println!("seed {seed} differs with `{options}`: {}", keep(seed)?);
            failures += 1;
        }
        let same_length = stdout.lines().count() == expected.stdout.lines().count();
        if *exit_code != expected.exit_code || !same_length {
            println!(
                "seeds {seeds:?} did not end as under java with `{options}`: {}",
                run.ending()
            );
            failures += 1;
        }
    }
    eprintln!("  seeds {seeds:?}: {failures} differences");
    Ok(failures)
}

/// Saves a program's source, which runs alone too, and returns its path.
fn keep(seed: u64) -> Result<String> {
    let folder = workspace().join("target/xtask/differential");
    fs::create_dir_all(&folder)?;
    let path = folder.join(format!("{}.java", generator::class_name(seed)));
    fs::write(&path, generator::source(seed))?;
    Ok(path.display().to_string())
}
