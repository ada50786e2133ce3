//! `quadra callgraph`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};
use quadra_ir::MethodId;
use quadra_pipeline::{MethodPattern, Project};
use rustc_hash::FxHashSet;

use super::formats::{GraphFormat, View};
use super::{Analysis, GraphArgs, report_roots};
use crate::args::{Inputs, pattern};
use crate::session::Session;

/// Build the call graph, with the JDK
#[derive(Args)]
#[command(after_help = "Examples:
  quadra callgraph app.jar
  quadra callgraph app.jar --application --around 'Parser#parse' --format svg -o parse.svg
  quadra callgraph old.jar --update new.jar --format edges")]
pub(crate) struct Callgraph {
    #[command(flatten)]
    inputs: Inputs,
    /// How to print the graph
    #[arg(long, value_enum, default_value = "text")]
    format: GraphFormat,
    /// Only the application's methods, and the calls between them
    #[arg(long)]
    application: bool,
    /// Only these methods, and their callers and callees
    #[arg(long, value_name = "PATTERN", value_parser = pattern)]
    around: Vec<MethodPattern>,
    /// How many calls away from --around to go
    #[arg(long, value_name = "N", default_value_t = 1, requires = "around")]
    depth: usize,
    #[command(flatten)]
    steps: Steps,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone)]
enum Step {
    Update(PathBuf),
    DeleteCall(MethodPattern, u32),
}

/// Both kinds of step, in the order of the command line.
struct Steps(Vec<Step>);

const STEP_OPTIONS: [&str; 2] = ["update", "delete-call"];

impl Args for Steps {
    fn augment_args(command: clap::Command) -> clap::Command {
        use clap::builder::{PathBufValueParser, TypedValueParser};
        let [update, delete] =
            STEP_OPTIONS.map(|name| Arg::new(name).long(name).action(ArgAction::Append));
        let update = update
            .value_name("NEW_INPUT")
            .value_parser(PathBufValueParser::new().map(Step::Update));
        let delete = delete.value_name("METHOD@OFFSET").value_parser(deletion);
        command
            .arg(update.help("Then follow the change to this build, in one incremental step"))
            .arg(
                delete
                    .help("Then delete the call at this bytecode offset, in one incremental step"),
            )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Steps {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = STEP_OPTIONS
            .iter()
            .filter_map(|it| Some(matches.indices_of(it)?.zip(matches.get_many::<Step>(it)?)));
        let mut steps: Vec<_> = given.flatten().collect();
        steps.sort_by_key(|it| it.0);
        Ok(Self(steps.into_iter().map(|it| it.1.clone()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|steps| *self = steps)
    }
}

fn deletion(text: &str) -> Result<Step, &'static str> {
    let parts =
        text.rsplit_once('@').and_then(|(method, offset)| Some((method, offset.parse().ok()?)));
    let (method, offset) =
        parts.ok_or("write a method, `@` and a bytecode offset, as in `Main#main@12`")?;
    Ok(Step::DeleteCall(MethodPattern::new(method), offset))
}

impl Callgraph {
    pub(crate) fn run(self, session: &Session) -> Result<ExitCode> {
        let mut analysis = self.graph.analyse(session, &self.inputs.inputs)?;
        self.take_steps(session, &mut analysis)?;
        let project = &analysis.project;
        let view = View {
            project,
            callers: self.graph.wanted(project)?,
            kept: super::Wanted(self.kept(project)?),
        };
        let mut sink = self.graph.report.sink()?;
        view.write(&mut sink, self.format)?;
        sink.finish()?;
        self.graph.finish(session, analysis)?;
        Ok(ExitCode::SUCCESS)
    }

    fn take_steps(&self, session: &Session, analysis: &mut Analysis) -> Result<()> {
        let (project, mut inputs) = (&mut analysis.project, self.inputs.inputs.clone());
        for step in &self.steps.0 {
            let start = Instant::now();
            match step {
                Step::DeleteCall(method, offset) => {
                    project.delete_call(method, *offset).context("cannot delete the call")?;
                }
                Step::Update(input) => {
                    inputs = Project::inputs_with(&inputs, input)?;
                    let (build, choice) = (
                        project.read_build(&self.graph.common.sources(&inputs))?,
                        project.choice.clone(),
                    );
                    build.damage.iter().for_each(|it| session.problem(it));
                    project.apply_build(build);
                    if project.choice != choice {
                        report_roots(session, project);
                    }
                }
            }
            analysis.update_times.push(start.elapsed());
        }
        Ok(())
    }

    /// What `--application` and `--around` leave.
    fn kept(&self, project: &Project) -> Result<Option<FxHashSet<MethodId>>> {
        let (program, graph) = (project.program(), &project.graph);
        let is_allowed = |&it: &MethodId| !self.application || program.is_application_method(it);
        if self.around.is_empty() {
            return Ok(self.application.then(|| graph.methods().filter(is_allowed).collect()));
        }
        let mut centre = Vec::new();
        for pattern in &self.around {
            centre.extend(project.find(pattern)?);
        }
        let callers = |of: &[MethodId]| graph.edges_to(of).iter().map(|it| it.caller).collect();
        let callees = |of: &[MethodId]| {
            of.iter().flat_map(|&it| graph.edges_from(it)).map(|it| it.callee).collect()
        };
        let mut kept = FxHashSet::default();
        for next in [&callers as &dyn Fn(&[MethodId]) -> Vec<MethodId>, &callees] {
            let (mut seen, mut ring) =
                (FxHashSet::from_iter(centre.iter().copied()), centre.clone());
            for _ in 0..self.depth.min(graph.methods().len()) {
                ring = next(&ring);
                ring.retain(|it| is_allowed(it) && seen.insert(*it));
            }
            kept.extend(seen);
        }
        Ok(Some(kept))
    }
}
