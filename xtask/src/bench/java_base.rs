//! Each stage on all of `java.base`, beside lifting alone.

use anyhow::Result;

use super::Args;
use crate::quadra;
use crate::table::{Table, ratio};

pub(super) const INPUT: [&str; 3] = ["jrt:/java.base", "--format", "none"];

const STAGES: [&str; 9] = [
    "lift --verify",
    "analyze null-checks",
    "analyze liveness",
    "analyze faint",
    "analyze reaching-defs",
    "analyze constants",
    "analyze available",
    "analyze exposed-uses",
    "lift --opt full --verify",
];

pub(super) fn measure(args: &Args) -> Result<()> {
    let mut table =
        Table::new("All of java.base", &["command", "time", "peak memory", "time / lift's"]);
    let run = |stage: &str| quadra::measure(args.meter, stage.split(' ').chain(INPUT));
    let (lift, _) = run("lift")?;
    table.row(["lift".to_owned(), lift.time(), lift.memory()]);
    for stage in STAGES.into_iter().filter(|stage| args.filter.keeps(stage)) {
        let (run, _) = run(stage)?;
        table.row([stage.to_owned(), run.time(), run.memory(), ratio(run.seconds / lift.seconds)]);
    }
    table.print();
    Ok(())
}
