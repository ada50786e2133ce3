//! Call graphs with their default settings: what they cost, and how much of a real run they hold.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;

use anyhow::Result;
use quadra_testkit::maven;

use super::Args;
use crate::applications::{Application, MEASURED};
use crate::measure::{Measurement, Meter};
use crate::quadra::{self, Stats};
use crate::table::{Table, count, percent};

/// Hadoop's name node, with all that it needs.
const LARGE: [&str; 3] = [
    "org.apache.hadoop:hadoop-hdfs:3.3.6",
    "org.apache.hadoop:hadoop-hdfs-client:3.3.6",
    "org.apache.hadoop:hadoop-common:3.3.6",
];
const LARGE_MAIN: &str = "org.apache.hadoop.hdfs.server.namenode.NameNode";

const FIGURES: [&str; 6] = [
    "methods",
    "edges",
    "application_methods",
    "application_edges",
    "unresolved_sites",
    "application_unresolved_sites",
];

pub(super) fn measure(args: &Args) -> Result<()> {
    let headings = [
        "graph",
        "time",
        "peak memory",
        "methods",
        "edges",
        "own methods",
        "own edges",
        "unresolved sites",
        "own unresolved",
        "own methods run",
        "of those in the graph",
    ];
    let mut table = Table::new("Call graphs with the JDK, reflection on", &headings);
    for application in MEASURED.iter().filter(|it| args.filter.keeps(it.name)) {
        measure_recall(args.meter, application, &mut table)?;
    }
    if args.filter.keeps("hadoop") {
        measure_large(args.meter, &mut table)?;
    }
    table.print();
    Ok(())
}

fn measure_recall(meter: Meter, application: &Application, table: &mut Table) -> Result<()> {
    let job = application.job()?;
    let (jar, executed) =
        (job.class_path[0].display().to_string(), application.executed_methods()?);
    for algorithm in ["cpa", "rta", "cha"] {
        let graph = ["callgraph", &jar, "--main", &job.main, "--algorithm", algorithm, "--format"];
        let (run, stats) = quadra::measure(meter, graph.iter().chain(&["none"]))?;
        let (listing, _) = quadra::measure(Meter::ONCE, graph.iter().chain(&["methods"]))?;
        let found: HashSet<_> = listing.outcome.stdout.lines().collect();
        let missed: Vec<_> = executed.iter().filter(|it| !found.contains(it.as_str())).collect();
        missed.iter().for_each(|it| eprintln!("  {algorithm} misses {it}"));
        let recall = percent(1.0 - missed.len() as f64 / executed.len() as f64);
        let cells = cells(format!("{}/{algorithm}", job.name), &run, &stats)?;
        table.row(cells.into_iter().chain([count(executed.len() as u64), recall]));
    }
    Ok(())
}

fn measure_large(meter: Meter, table: &mut Table) -> Result<()> {
    let jars = maven::class_path(&LARGE)?;
    let own = jars.iter().filter(|it| it.ends_with("hadoop-hdfs-3.3.6.jar"));
    let as_libraries = own.map(OsString::from).chain(["-cp".into(), env::join_paths(&jars)?]);
    let layouts: [(_, Vec<_>); 2] = [
        (format!("hadoop, {} jars as libraries", jars.len() - 1), as_libraries.collect()),
        (format!("hadoop, all {} jars", jars.len()), jars.iter().map(OsString::from).collect()),
    ];
    for (name, inputs) in layouts {
        let command = ["callgraph", "--main", LARGE_MAIN, "--format", "none"].map(OsString::from);
        let (run, stats) = quadra::measure(meter, command.into_iter().chain(inputs))?;
        table.row(cells(name, &run, &stats)?);
    }
    Ok(())
}

fn cells(name: String, run: &Measurement, stats: &Stats) -> Result<Vec<String>> {
    let figures = FIGURES.iter().map(|it| stats.count(it).map(count));
    [name, run.time(), run.memory()].into_iter().map(Ok).chain(figures).collect()
}
