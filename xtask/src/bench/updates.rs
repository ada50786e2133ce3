//! What following one deleted or added call costs, beside a full build.

use std::time::Instant;

use anyhow::{Context, Result};
use fastrand::Rng;
use quadra_callgraph::{Difference, Edit, SiteKind, sort_by_name};
use quadra_ir::MethodId;
use quadra_pipeline::Project;

use super::Args;
use crate::applications::{Application, MEASURED};
use crate::table::{Table, count, percent};
use crate::{ALLOCATOR, quadra};

/// How many calls of each measured application are deleted, and added again. The larger graphs get
/// fewer, since each deletion that makes the solver start over takes seconds.
const EDITS: [usize; MEASURED.len()] = [10_000, 400, 400];
const SEED: u64 = 1;

/// One update, with the making of its difference.
struct Sample {
    milliseconds: f64,
    /// Whether it changed more than the edges of its own site.
    spread: bool,
}

pub(super) fn measure(args: &Args) -> Result<()> {
    let headings = ["edits", "count", "median", "95%", "99%", "worst"];
    let mut times = Table::new("Updates, in ms and as a share of a full build", &headings);
    let headings = ["application", "full build", "edits undone", "heap before", "after", "growth"];
    let mut memory = Table::new("Memory in use after edits that are undone", &headings);
    for (application, edits) in MEASURED.iter().zip(EDITS).filter(|it| args.filter.keeps(it.0.name))
    {
        let edits = if args.small { edits / 4 } else { edits };
        let (build, idle) = (build_time(args, application)?, ALLOCATOR.allocated());
        let mut project = application.project(true)?;
        let before = ALLOCATOR.allocated() - idle;
        let [deletions, additions] = edit_and_undo(&mut project, edits)?;
        let after = ALLOCATOR.allocated() - idle;
        for (kind, samples) in [("delete", deletions), ("add", additions)] {
            let name = format!("{}/{kind}", application.name);
            let spreading = samples.iter().filter(|it| it.spread);
            times.row(distribution(name.clone(), samples.iter(), build));
            times.row(distribution(name + ", past its own edges", spreading, build));
        }
        let megabytes = |bytes: usize| format!("{} MB", count(bytes as u64 / 1_000_000));
        memory.row([
            application.name.to_owned(),
            format!("{build:.0} ms"),
            count(edits as u64),
            megabytes(before),
            megabytes(after),
            percent(after as f64 / before as f64 - 1.0),
        ]);
    }
    times.print();
    memory.print();
    Ok(())
}

/// The command's own figure, which leaves out its start and exit.
fn build_time(args: &Args, application: &Application) -> Result<f64> {
    let jar = application.job()?.class_path[0].display().to_string();
    let command = ["callgraph", &jar, "--main", application.main, "--format", "none"];
    let (_, stats) = quadra::measure(args.meter, command)?;
    stats.0["build_ms"].as_f64().context("quadra's figures lack `build_ms`")
}

/// The times of the deletions, and of the additions.
fn edit_and_undo(project: &mut Project, edits: usize) -> Result<[Vec<Sample>; 2]> {
    let (sites, mut rng) = (reachable_calls(project), Rng::with_seed(SEED));
    let mut samples = [Vec::new(), Vec::new()];
    let (graph, program) = (&mut project.graph, &mut project.loaded.program);
    for _ in 0..edits {
        let (method, offset) = sites[rng.usize(..sites.len())];
        let undo = Edit::ReplaceBody(program.lift(method)?.into());
        let steps = [Edit::DeleteCall { method, offset }, undo];
        for (edit, samples) in steps.into_iter().zip(&mut samples) {
            let start = Instant::now();
            let difference = graph.apply(program, edit)?;
            let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
            samples.push(Sample { milliseconds, spread: spreads(&difference, method, offset) });
        }
    }
    Ok(samples)
}

/// The call instructions of the application's reachable methods, in the same order on every run.
fn reachable_calls(project: &Project) -> Vec<(MethodId, u32)> {
    let (program, graph) = (project.program(), &project.graph);
    let mut methods: Vec<_> =
        graph.methods().filter(|&it| program.is_application_method(it)).collect();
    sort_by_name(program, &mut methods);
    let sites = methods.into_iter().flat_map(|method| {
        let calls = graph.sites(method).iter().filter(|it| it.kind != SiteKind::Implicit);
        calls.map(move |it| (method, it.offset))
    });
    let mut sites: Vec<_> = sites.collect();
    sites.dedup();
    sites
}

fn spreads(difference: &Difference, method: MethodId, offset: u32) -> bool {
    let mut edges = difference.edges_gained.iter().chain(&difference.edges_lost);
    edges.any(|it| (it.caller, it.offset) != (method, offset))
        || !difference.templates_gained.is_empty()
        || !difference.templates_lost.is_empty()
}

fn distribution<'a>(
    name: String,
    samples: impl Iterator<Item = &'a Sample>,
    build: f64,
) -> Vec<String> {
    let mut times: Vec<_> = samples.map(|it| it.milliseconds).collect();
    times.sort_by(f64::total_cmp);
    let quantile = |share: f64| {
        let time = times.get((times.len().saturating_sub(1) as f64 * share).ceil() as usize)?;
        Some(match build / time {
            many if many >= 2.0 => format!("{time:.3} (1/{})", count(many as u64)),
            few => format!("{time:.3} ({:.2})", 1.0 / few),
        })
    };
    let quantiles = [0.5, 0.95, 0.99, 1.0].into_iter().filter_map(quantile);
    [name, count(times.len() as u64)].into_iter().chain(quantiles).collect()
}
