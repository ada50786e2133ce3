//! `cargo xtask demo`: one program at each level.

use anyhow::{Context, Result};
use quadra_testkit::Program;

use crate::job::Job;
use crate::measure::Meter;
use crate::quadra::LEVELS;
use crate::table::{Table, count, percent};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A program of testdata/java
    #[arg(default_value = "SkipList")]
    program: String,
    /// Its arguments, if not the usual ones
    args: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let program = Program::find(&args.program)
        .with_context(|| format!("testdata/java has no program {}", args.program))?;
    let mut job = Job::from(&program);
    if !args.args.is_empty() {
        job.args.clone_from(&args.args);
    }
    let java = job.java(Meter::ONCE, &[])?;
    let run = |level| Ok(job.quadra(Meter::ONCE, &["--opt", level], &java)?.1);
    let counts = LEVELS.into_iter().map(run).collect::<Result<Vec<_>>>()?;

    let mut table = Table::new(
        "Executed quads",
        &["level", "quads", "null checks", "application's quads", "application's null checks"],
    );
    let share = |now, before| format!("{} ({})", count(now), percent(now as f64 / before as f64));
    for (level, now) in LEVELS.iter().zip(&counts) {
        table.row([
            level.to_string(),
            share(now.quads, counts[0].quads),
            share(now.null_checks, counts[0].null_checks),
            share(now.application_quads, counts[0].application_quads),
            share(now.application_null_checks, counts[0].application_null_checks),
        ]);
    }
    println!("\nUnder java and at every level, `{} {}` prints:\n", job.main, job.args.join(" "));
    print!("{}", java.measurement.outcome.stdout);
    table.print();
    Ok(())
}
