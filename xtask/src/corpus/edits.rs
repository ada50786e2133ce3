//! After random edits of real applications, and after new releases, a graph equals a fresh build.

use std::collections::HashSet;
use std::num::NonZero;
use std::time::Instant;

use anyhow::{Result, ensure};
use quadra_callgraph::{CallGraph, Difference, Edge};
use quadra_pipeline::{GraphRequest, Project, Sources};
use quadra_testkit::maven;

use super::random_edits::RandomEdits;
use crate::applications::{Application, MEASURED, sources};
use crate::filter::Filter;
use crate::table::{Table, count, ratio};

const EDITS: usize = 1_000;
const SEED: u64 = 1;

/// Consecutive releases, each set after the name of its row.
const RELEASES: [(&str, [&str; 3]); 2] = [
    (
        "gson",
        [
            "com.google.code.gson:gson:2.10",
            "com.google.code.gson:gson:2.10.1",
            "com.google.code.gson:gson:2.11.0",
        ],
    ),
    (
        "commons-lang",
        [
            "org.apache.commons:commons-lang3:3.15.0",
            "org.apache.commons:commons-lang3:3.16.0",
            "org.apache.commons:commons-lang3:3.17.0",
        ],
    ),
];

#[derive(clap::Args, Clone, Copy)]
pub(super) struct Settings {
    /// Compare with a fresh call graph after each N random edits, and each that is the slowest so far
    #[arg(long, value_name = "N", default_value = "50")]
    stride: NonZero<usize>,
    /// Make the random edits with reflection off, which takes a third of the time
    #[arg(long)]
    without_reflection: bool,
}

/// Fails at the first difference.
pub(super) fn check(settings: Settings, filter: &Filter) -> Result<()> {
    let headings =
        ["program", "steps", "comparisons", "edges changed", "solved afresh", "slowest / rebuild"];
    let mut table = Table::new("Updates that equal a fresh build", &headings);
    for application in MEASURED.iter().filter(|it| filter.keeps(it.name)) {
        table.row(edit_at_random(application, settings)?.row(application.name));
    }
    for (name, releases) in RELEASES.iter().filter(|it| filter.keeps(it.0)) {
        table.row(follow_releases(releases)?.row(name));
    }
    table.print();
    Ok(())
}

fn edit_at_random(application: &Application, settings: Settings) -> Result<Tally> {
    let (mut project, stride) =
        (application.project(!settings.without_reflection)?, settings.stride.get());
    let (mut tally, mut edits) = (Tally::new(&project), RandomEdits::new(&project, SEED));
    while tally.steps < EDITS {
        let Some(edit) = edits.next(&project) else { continue };
        let start = Instant::now();
        // A call that does not fit where it was to be added is refused.
        let Ok(difference) = project.graph.apply(&mut project.loaded.program, edit) else {
            continue;
        };
        tally.record(&difference, start)?;
        if tally.is_slowest || tally.steps.is_multiple_of(stride) || tally.steps == EDITS {
            let start = Instant::now();
            let fresh = CallGraph::build(project.program(), project.graph.options().clone());
            tally.note_rebuild(start);
            ensure!(tally.edges == fresh.edges().collect(), "step {}: other edges", tally.steps);
            tally.compare(&project, &fresh, project.program())?;
            eprintln!("  {}: equal after {} edits", application.name, tally.steps);
        }
    }
    Ok(tally)
}

fn follow_releases(releases: &[&str]) -> Result<Tally> {
    let builds: Vec<Sources> =
        releases.iter().map(|it| Ok(sources(maven::jar(it)?))).collect::<Result<_>>()?;
    let build =
        |it: &Sources| anyhow::Ok(Project::new(it.load()?, GraphRequest::default(), &|_| {})?);
    let mut project = build(&builds[0])?;
    let mut tally = Tally::new(&project);
    for sources in &builds[1..] {
        let start = Instant::now();
        let next = project.read_build(sources)?;
        tally.record(&project.apply_build(next).difference, start)?;
        let start = Instant::now();
        let fresh = build(sources)?;
        tally.note_rebuild(start);
        ensure!(tally.edges == project.graph.edges().collect(), "the differences do not add up");
        tally.compare(&project, &fresh.graph, fresh.program())?;
    }
    Ok(tally)
}

#[derive(Default)]
struct Tally {
    /// The first graph's, with every difference applied.
    edges: HashSet<Edge>,
    steps: usize,
    comparisons: usize,
    changed: usize,
    afresh: usize,
    /// The seconds of the slowest step, and whether that is the latest.
    slowest: f64,
    is_slowest: bool,
    /// Its time as a multiple of building its graph afresh.
    share_of_rebuild: f64,
}

impl Tally {
    fn new(project: &Project) -> Self {
        Self { edges: project.graph.edges().collect(), ..Self::default() }
    }

    fn record(&mut self, difference: &Difference, start: Instant) -> Result<()> {
        let seconds = start.elapsed().as_secs_f64();
        (self.is_slowest, self.slowest) = (seconds > self.slowest, self.slowest.max(seconds));
        self.steps += 1;
        self.changed += difference.edges_gained.len() + difference.edges_lost.len();
        self.afresh += usize::from(difference.solved_afresh);
        let fits = difference.edges_lost.iter().all(|it| self.edges.remove(it))
            && difference.edges_gained.iter().all(|&it| self.edges.insert(it));
        ensure!(fits, "step {}: the difference does not fit the graph before it", self.steps);
        Ok(())
    }

    fn note_rebuild(&mut self, start: Instant) {
        if self.is_slowest {
            self.share_of_rebuild = self.slowest / start.elapsed().as_secs_f64();
        }
    }

    /// Compares every template's type sets and callees.
    fn compare(
        &mut self,
        project: &Project,
        fresh: &CallGraph,
        its_program: &quadra_ir::Program,
    ) -> Result<()> {
        let (ours, theirs) = (project.graph.digests(project.program()), fresh.digests(its_program));
        let mut all = ours.keys().chain(theirs.keys());
        let wrong = all.find(|&it| ours.get(it) != theirs.get(it));
        ensure!(wrong.is_none(), "step {}: {wrong:?} differs from a fresh build's", self.steps);
        self.comparisons += 1;
        Ok(())
    }

    fn row(&self, name: &str) -> Vec<String> {
        let counts = [self.steps, self.comparisons, self.changed, self.afresh];
        let counts = counts.into_iter().map(|it| count(it as u64));
        [name.to_owned()].into_iter().chain(counts).chain([ratio(self.share_of_rebuild)]).collect()
    }
}
