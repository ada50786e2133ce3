//! Counts and time at each optimization level, beside `java -Xint`.

use anyhow::Result;
use quadra_testkit::{Group, program};

use super::Args;
use crate::applications::MEASURED;
use crate::job::Job;
use crate::measure::Meter;
use crate::quadra::LEVELS;
use crate::table::{Table, count, geometric_mean, percent, ratio};

pub(super) fn suite(args: &Args) -> Result<()> {
    compare("The suite", &suite_jobs(args), args.meter)
}

pub(super) fn unseen(args: &Args) -> Result<()> {
    compare("Programs that no pass was tuned to", &jobs_of(Group::Unseen, args), args.meter)
}

pub(super) fn applications(args: &Args) -> Result<()> {
    compare("Applications", &application_jobs(args)?, args.meter)
}

/// Optimizing is paid for once, so its worth depends on how long a process lives.
pub(super) fn repeated_applications(args: &Args) -> Result<()> {
    const TIMES: u32 = 40;
    let repeated = |mut job: Job| {
        // Rhino's shell remembers its files from one call of `main` to the next.
        if job.name == "rhino" {
            let script = job.args.pop().unwrap_or_default();
            job.args.extend((0..TIMES).flat_map(|_| ["-f".to_owned(), script.clone()]));
            return job;
        }
        job.class_path.push(program("Repeat").classes());
        job.args.splice(0..0, [TIMES.to_string(), job.main]);
        Job { main: "Repeat".to_owned(), ..job }
    };
    let jobs: Vec<_> = application_jobs(args)?.into_iter().map(repeated).collect();
    compare(&format!("Applications, {TIMES} times in one process"), &jobs, args.meter)
}

pub(super) fn application_jobs(args: &Args) -> Result<Vec<Job>> {
    let chosen = MEASURED.iter().filter(|application| args.filter.keeps(application.name));
    chosen.map(|application| application.job()).collect()
}

pub(super) fn suite_jobs(args: &Args) -> Vec<Job> {
    jobs_of(Group::Suite, args)
}

fn jobs_of(group: Group, args: &Args) -> Vec<Job> {
    let chosen = group.programs().into_iter().filter(|each| args.filter.keeps(&each.name));
    chosen.map(|each| Job::from(&if args.small { each } else { each.at_bench_size() })).collect()
}

/// One level's counts as fractions of level `none`'s, and its time as a multiple of `java -Xint`'s.
struct Relative {
    counts: [f64; 4],
    time: f64,
}

fn compare(title: &str, jobs: &[Job], meter: Meter) -> Result<()> {
    let mut table = Table::new(
        &format!("{title}, with output checked against java"),
        &[
            "program",
            "level",
            "quads",
            "of none",
            "null checks",
            "of none",
            "own quads",
            "of none",
            "own null checks",
            "of none",
            "time",
            "java -Xint",
            "ratio",
        ],
    );
    let mut by_level = LEVELS.map(|_| Vec::new());
    for job in jobs {
        let java = job.java(meter, &["-Xint"])?;
        let mut unoptimized = None;
        for (level, results) in LEVELS.into_iter().zip(&mut by_level) {
            let (run, counts) = job.quadra(meter, &["--opt", level], &java)?;
            let shares = counts.shares_of(*unoptimized.get_or_insert(counts));
            let time = run.seconds / java.measurement.seconds;
            let mut row = vec![job.name.clone(), level.to_owned()];
            row.extend((0..4).flat_map(|i| [count(counts.columns()[i]), percent(shares[i])]));
            row.extend([run.time(), java.measurement.time(), ratio(time)]);
            table.row(row);
            results.push(Relative { counts: shares, time });
        }
    }
    for (level, results) in LEVELS.into_iter().zip(&by_level).filter(|_| jobs.len() > 1) {
        let mean = |i: usize| geometric_mean(results.iter().map(|each| each.counts[i]));
        let time = geometric_mean(results.iter().map(|each| each.time));
        let mut row = vec!["geometric mean".to_owned(), level.to_owned()];
        row.extend((0..4).flat_map(|i| [String::new(), percent(mean(i))]));
        row.extend([String::new(), String::new(), ratio(time)]);
        table.row(row);
    }
    table.print();
    Ok(())
}
