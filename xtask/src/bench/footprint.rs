//! What the interpreter costs apart from interpreting: start-up and memory.

use anyhow::Result;
use quadra_testkit::program;

use crate::job::Job;
use crate::measure::Meter;
use crate::table::{Table, ratio};

pub(super) fn hello(meter: Meter) -> Result<()> {
    beside_java("Hello world", &Job::from(&program("Hello")), meter.for_short_runs())
}

pub(super) fn memory(meter: Meter) -> Result<()> {
    let job = Job::from(&program("Allocate").at_bench_size());
    beside_java("Allocating 10 GB with 10 MB live", &job, meter)
}

fn beside_java(title: &str, job: &Job, meter: Meter) -> Result<()> {
    let mut table = Table::new(title, &["command", "time", "peak memory", "time / java's"]);
    let java = job.java(meter, &[])?;
    table.row(["java".to_owned(), java.measurement.time(), java.measurement.memory()]);
    for level in ["none", "full"] {
        let (run, _) = job.quadra(meter, &["--opt", level], &java)?;
        let relative = ratio(run.seconds / java.measurement.seconds);
        table.row([format!("quadra run --opt {level}"), run.time(), run.memory(), relative]);
    }
    table.print();
    Ok(())
}
