//! Real applications behave as under `java`, and count the same twice running.

use anyhow::{Result, ensure};

use crate::applications::Application;
use crate::filter::Filter;
use crate::job::{Job, Run};
use crate::measure::Meter;
use crate::table::{Table, count};

pub(super) fn check<'a>(
    applications: impl IntoIterator<Item = &'a Application>,
    filter: &Filter,
) -> Result<()> {
    let mut table = Table::new(
        "Applications: output and files as under java, counts equal twice",
        &["application", "quads, none", "quads, full"],
    );
    let mut failures = 0;
    for application in applications.into_iter().filter(|each| filter.keeps(each.name)) {
        let job = application.job()?;
        let java = job.java(Meter::ONCE, &[])?;
        let name = application.name;
        ensure!(java.measurement.outcome.exit_code == 0, "{name}: {}", java.measurement.ending());
        let cells = ["none", "full"].map(|level| {
            repeatable_quads(&job, level, &java).map(count).unwrap_or_else(|error| {
                eprintln!("error: {error:#}");
                failures += 1;
                "failed".to_owned()
            })
        });
        table.row([name.to_owned()].into_iter().chain(cells));
    }
    table.print();
    ensure!(failures == 0, "{failures} runs failed");
    Ok(())
}

fn repeatable_quads(job: &Job, level: &str, java: &Run) -> Result<u64> {
    let options = ["--opt", level, "--clock", "virtual"];
    let (_, first) = job.quadra(Meter::ONCE, &options, java)?;
    let (_, second) = job.quadra(Meter::ONCE, &options, java)?;
    ensure!(first == second, "{} at {level} counted {first:?}, then {second:?}", job.name);
    Ok(first.quads)
}
