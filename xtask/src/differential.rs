//! `cargo xtask differential`: generated programs under `java`, unoptimized and optimized.

use std::fs;
use std::ops::Range;

use anyhow::{Result, ensure};
use quadra_testkit::generator::{self, Batch, Part};
use quadra_testkit::workspace;
use rayon::prelude::*;

use crate::measure::Meter;
use crate::quadra;

/// The programs that share one `javac` and one JVM.
const BATCH: u64 = 250;
/// Ends a program that a wrong pass has made endless.
const MOST_QUADS: &str = "500000000";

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
    quadra::command()?;
    let end = args.seed + args.count;
    let batches =
        (args.seed..end).step_by(BATCH as usize).map(|start| start..end.min(start + BATCH));
    // `par_bridge` takes the batches in order, so that progress and the first failures come early.
    let failures: usize =
        batches.par_bridge().map(|seeds| check(seeds, &optimized)).sum::<Result<_>>()?;
    ensure!(failures == 0, "{failures} differences from java in {} programs", args.count);
    println!("{} programs behave as under java, unoptimized and optimized", args.count);
    Ok(())
}

/// Reports each difference, and counts them. A large class path and a small one are optimized in
/// different ways, so each program is optimized on both.
fn check(seeds: Range<u64>, optimized: &[&str]) -> Result<usize> {
    let batch = Batch::compile_temporarily(seeds.clone())?;
    let java = quadra_testkit::java(batch.classes(), Batch::MAIN, &[]);
    let mut failures = compare(&batch.whole(), &["--opt", "none"], &java.stdout, java.exit_code)?;
    failures += compare(&batch.whole(), optimized, &java.stdout, java.exit_code)?;
    for part in batch.parts() {
        failures += compare(&part, optimized, &java.stdout, 0)?;
    }
    eprintln!("  seeds {seeds:?}: {failures} differences");
    Ok(failures)
}

fn compare(part: &Part, options: &[&str], stdout: &str, exit_code: i32) -> Result<usize> {
    let mut command = quadra::command()?;
    command
        .args(["run", "--threads", "1", "--max-quads", MOST_QUADS])
        .args(options)
        .arg("-cp")
        .arg(&part.classes)
        .arg(&part.main);
    let run = Meter::ONCE.run(&command, "")?;
    let (seeds, options) = (&part.seeds, options.join(" "));
    let differences = part.differences(&run.outcome.stdout, stdout);
    for &seed in &differences {
        println!("seed {seed} of {seeds:?} differs with `{options}`: {}", keep(seed)?);
    }
    let ends_wrongly = run.outcome.exit_code != exit_code;
    if ends_wrongly {
        println!("seeds {seeds:?} did not end as under java with `{options}`: {}", run.ending());
    }
    Ok(differences.len().max(ends_wrongly.into()))
}

/// Saves a program's source, which runs alone too, and returns its path.
fn keep(seed: u64) -> Result<String> {
    let folder = workspace().join("target/xtask/differential");
    fs::create_dir_all(&folder)?;
    let path = folder.join(format!("{}.java", generator::class_name(seed)));
    fs::write(&path, generator::source(seed))?;
    Ok(path.display().to_string())
}
