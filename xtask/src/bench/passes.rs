//! What each pass contributes: the suite's counts when it alone is left out.

use anyhow::Result;
use quadra_opt::{Level, Plan};
use rayon::prelude::*;

use super::{Args, levels};
use crate::job::{Counts, Job};
use crate::measure::Meter;
use crate::quadra;
use crate::table::{Table, geometric_mean, percent};

/// One program's counts.
struct Runs {
    none: Counts,
    full: Counts,
    without: Vec<Counts>,
}

pub(super) fn leave_each_out(args: &Args) -> Result<()> {
    let passes = Plan::level(Level::Full).names();
    let jobs = levels::suite_jobs(args);
    quadra::command()?;
    // Counts do not depend on the load, so the programs run side by side.
    let runs = jobs.par_iter().map(|job| count(job, &passes)).collect::<Result<Vec<_>>>()?;

    let mut table = Table::new(
        "The suite without each pass: geometric means, against level none",
        &["left out", "quads", "null checks", "program that loses most", "its quads, against full"],
    );
    let means = |counts: &dyn Fn(&Runs) -> Counts| {
        let shares: Vec<_> = runs.iter().map(|each| counts(each).shares_of(each.none)).collect();
        [0, 1].map(|column| percent(geometric_mean(shares.iter().map(|each| each[column]))))
    };
    table.quiet_row(["nothing".to_owned()].into_iter().chain(means(&|each| each.full)));
    for (index, pass) in passes.iter().enumerate() {
        let losses = runs.iter().map(|each| each.without[index].shares_of(each.full)[0]);
        let worst = jobs.iter().zip(losses).max_by(|a, b| a.1.total_cmp(&b.1));
        let mut row = vec![pass.to_string()];
        row.extend(means(&|each| each.without[index]));
        row.extend(worst.into_iter().flat_map(|(job, loss)| [job.name.clone(), percent(loss)]));
        table.quiet_row(row);
    }
    table.print();
    Ok(())
}

fn count(job: &Job, passes: &[&str]) -> Result<Runs> {
    let java = job.java(Meter::ONCE, &[])?;
    let run = |options: &[&str]| Ok(job.quadra(Meter::ONCE, options, &java)?.1);
    let without = passes.iter().map(|pass| run(&["--opt", "full", "--without", pass]));
    Ok(Runs {
        none: run(&["--opt", "none"])?,
        full: run(&["--opt", "full"])?,
        without: without.collect::<Result<_>>()?,
    })
}
