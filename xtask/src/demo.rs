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
    for (level, now) in LEVELS.iter().zip(&counts) {
        let cells = now.columns().into_iter().zip(now.shares_of(counts[0]));
        let cells = cells.map(|(number, share)| format!("{} ({})", count(number), percent(share)));
        table.quiet_row([level.to_string()].into_iter().chain(cells));
    }
    println!("\nUnder java and at every level, `{} {}` prints:\n", job.main, job.args.join(" "));
    print!("{}", java.measurement.outcome.stdout);
    table.print();
    Ok(())
}
