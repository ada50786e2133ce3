//! The tables of `docs/alias-analysis.md`: `quadra evaluate` on the suite and the applications.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Args;
use super::levels::{application_jobs, suite_jobs};
use crate::job::Job;
use crate::measure::Meter;
use crate::quadra;
use crate::table::{Table, count, percent};

const ALIAS_ANALYSES: [&str; 4] =
    ["type-decl", "field-type-decl", "sm-type-refs", "sm-field-type-refs"];
const CALL_ANALYSES: [&str; 6] =
    ["hierarchy", "within", "+ alias", "across", "+ alias", "templates"];

/// A program's name, and the figures of `quadra evaluate --run`.
type Report = (String, Value);

pub(super) fn tables(args: &Args) -> Result<()> {
    let suite = suite_jobs(args);
    let applications = application_jobs(args)?;
    let reports = |subject| {
        let plain = suite.iter().map(|job| (job, false));
        let both = applications.iter().flat_map(|job| [(job, false), (job, true)]);
        plain
            .chain(both)
            .map(|(job, closed)| evaluate(subject, job, closed))
            .collect::<Result<Vec<_>>>()
    };
    aliases(&reports("aliases")?, suite.len());
    calls(&reports("calls")?);
    static_times(&applications, args.meter)
}

fn static_times(applications: &[Job], meter: Meter) -> Result<()> {
    let mut table = Table::new("Static evaluation, with the JDK", &["program", "aliases", "calls"]);
    for job in applications {
        let mut row = vec![job.name.clone()];
        for subject in ["aliases", "calls"] {
            let run = meter.run(&command(subject, job)?, "")?.succeeded()?;
            row.push(format!("{}, {}", run.time(), run.memory()));
        }
        table.row(row);
    }
    table.print();
    Ok(())
}

fn command(subject: &str, job: &Job) -> Result<Command> {
    let mut command = quadra::command()?;
    command.args(["evaluate", subject]).args(&job.class_path);
    command.args(["--main", &job.main, "--format", "json"]);
    Ok(command)
}

fn evaluate(subject: &str, job: &Job, closed_world: bool) -> Result<Report> {
    eprintln!("  {subject} of {}", job.name);
    let folder = tempfile::tempdir()?;
    let mut command = command(subject, job)?;
    command.current_dir(&folder).args(closed_world.then_some("--closed-world"));
    let outcome =
        quadra_testkit::Outcome::of_success(command.args(["--run", "--"]).args(&job.args))?;
    ensure!(!outcome.stderr.contains("exited with"), "{}: {}", job.name, outcome.stderr);
    let name = if closed_world { format!("{}, closed", job.name) } else { job.name.clone() };
    Ok((name, serde_json::from_str(&outcome.stdout).context("quadra printed no JSON")?))
}

/// The first `suite` reports are the suite's.
fn aliases(reports: &[Report], suite: usize) {
    let headings = |first: &[&'static str]| [&["program"], first, &ALIAS_ANALYSES[..]].concat();
    print(
        "May-alias pairs: within methods / across methods",
        &headings(&["accesses"]),
        reports,
        |report| {
            let pairs = |row: &Value| {
                ["/pairs_within_methods", "/pairs_across_methods"]
                    .map(|it| count(figure(row, it)))
                    .join(" / ")
            };
            [count(figure(report, "/accesses"))]
                .into_iter()
                .chain(rows(report).map(pairs))
                .collect()
        },
    );
    print("Loads removed: in the code / in the run", &headings(&["loads"]), reports, |report| {
        let (loads, executed) = (figure(report, "/loads"), figure(report, "/baseline/loads"));
        let removed = |row| {
            let in_run = 1.0 - share(figure(row, "/run/loads"), executed);
            format!(
                "{} / {}",
                percent(share(figure(row, "/loads_removed"), loads)),
                percent(in_run)
            )
        };
        [format!("{} / {}", count(loads), count(executed))]
            .into_iter()
            .chain(rows(report).map(removed))
            .collect()
    });
    let limits = |report: &Value| {
        let before = figure(report, "/baseline/redundant");
        let [revisited, call, store, other] = ["revisited", "after_call", "after_store", "other"]
            .map(|cause| share(figure(report, &format!("/rows/3/run/causes/{cause}")), before));
        let removed = 1.0 - revisited - call - store - other;
        let of_loads = share(before, figure(report, "/baseline/loads"));
        [of_loads, removed, revisited, call, store, other, removed / (1.0 - revisited)]
    };
    let mut table = Table::new(
        "Redundant loads under sm-field-type-refs",
        &[
            "program",
            "of all loads",
            "removed",
            "revisited",
            "after a call",
            "after a store",
            "other",
            "removed, revisits aside",
        ],
    );
    let mut row = |name: &str, limits: [f64; 7]| {
        table.quiet_row([name.to_owned()].into_iter().chain(limits.map(percent)))
    };
    for (position, (name, report)) in reports.iter().enumerate() {
        row(name, limits(report));
        if position + 1 == suite {
            let sum = |column: usize| {
                reports[..suite].iter().map(|it| limits(&it.1)[column]).sum::<f64>()
            };
            row("mean of the suite", std::array::from_fn(|column| sum(column) / suite as f64));
        }
    }
    table.print();
}

fn calls(reports: &[Report]) {
    let headings = [&["program", "sites / calls"], &CALL_ANALYSES[..]].concat();
    print("Virtual calls resolved: sites / calls in the run", &headings, reports, |report| {
        let (sites, calls) = (figure(report, "/sites"), figure(report, "/executed/calls"));
        let resolved = |row| {
            [share(figure(row, "/resolved"), sites), share(figure(row, "/run/direct/calls"), calls)]
                .map(percent)
                .join(" / ")
        };
        [format!("{} / {}", count(sites), count(calls))]
            .into_iter()
            .chain(rows(report).map(resolved))
            .collect()
    });
    let headings = [
        "program",
        "one target",
        "their calls",
        "polymorphic",
        "their calls",
        "missed calls, any analysis",
    ];
    print("Sites that across-calls-alias leaves unresolved", &headings, reports, |report| {
        let cells = ["monomorphic", "polymorphic"].map(|kind| {
            let of = |what| figure(report, &format!("/rows/4/run/{kind}/{what}"));
            [count(of("sites")), percent(share(of("calls"), figure(report, "/executed/calls")))]
        });
        let missed = rows(report).map(|row| figure(row, "/run/missed/calls")).sum();
        cells.into_iter().flatten().chain([count(missed)]).collect()
    });
}

fn print(
    title: &str,
    headings: &[&str],
    reports: &[Report],
    cells: impl Fn(&Value) -> Vec<String>,
) {
    let mut table = Table::new(title, headings);
    reports.iter().for_each(|(name, report)| {
        table.quiet_row([name.clone()].into_iter().chain(cells(report)))
    });
    table.print();
}

fn rows(report: &Value) -> impl Iterator<Item = &Value> {
    report["rows"].as_array().into_iter().flatten()
}

fn figure(value: &Value, pointer: &str) -> u64 {
    value
        .pointer(pointer)
        .and_then(Value::as_u64)
        .unwrap_or_else(|| panic!("the report lacks {pointer}"))
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}
