//! The commands that ask about a call graph, and what they share.

mod changes;
mod formats;
mod gaps;
mod graph;
mod impact;
mod queries;
mod records;
mod watch;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use quadra_callgraph::{Algorithm, managed_methods};
use quadra_ir::MethodId;
use quadra_pipeline::{GraphRequest, Loaded, MethodPattern, Project, RootChoice, Roots};
use rustc_hash::FxHashSet;
use serde::Serialize;

pub(crate) use self::graph::Callgraph;
pub(crate) use self::impact::Impact;
pub(crate) use self::queries::{Direction, Neighbours, Path, Unreachable};
pub(crate) use self::watch::Watch;
use crate::args::{Common, Report, pattern};
use crate::output::{Sink, write_json};
use crate::session::{Session, abandon};

/// Where a call graph starts.
#[derive(Args)]
#[command(
    next_help_heading = "Roots [default: the manifest's main class, else every main, else --library]"
)]
pub(crate) struct RootArgs {
    /// Start at this class's main method
    #[arg(long, value_name = "CLASS")]
    main: Vec<String>,
    /// Start at these methods: `a.B.run`, `*Test#test*`
    #[arg(long, value_name = "PATTERN", value_parser = pattern)]
    entry: Vec<MethodPattern>,
    /// Start at all that a client could call
    #[arg(long)]
    library: bool,
}

impl RootArgs {
    pub(crate) fn roots(&self) -> Roots {
        Roots {
            main_classes: self.main.clone(),
            entries: self.entry.clone(),
            library: self.library,
        }
    }
}

/// What every command of this module takes, apart from its inputs and its format.
#[derive(Args)]
struct GraphArgs {
    /// How to find a call's receivers: by hierarchy, by instantiated types, or by templates
    #[arg(long, default_value = "cpa", value_parser = algorithms())]
    algorithm: Algorithm,
    /// Whether to model reflection, method handles, proxies, serialization and services
    #[arg(long, value_enum, default_value = "on")]
    reflection: Switch,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    roots: RootArgs,
    #[command(flatten)]
    common: Common,
}

fn algorithms() -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(Algorithm::ALL.map(Algorithm::name)).try_map(|it| it.parse())
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    None,
}

/// A command's graph, and the times for its figures.
struct Analysis {
    project: Project,
    build_time: Duration,
    update_times: Vec<Duration>,
}

/// What `--method` leaves of a report.
struct Wanted(Option<FxHashSet<MethodId>>);

impl Wanted {
    fn has(&self, method: MethodId) -> bool {
        self.0.as_ref().is_none_or(|it| it.contains(&method))
    }
}

impl GraphArgs {
    fn analyse(&self, session: &Session, inputs: &[PathBuf]) -> Result<Analysis> {
        let build = |loaded, request, progress: &dyn Fn(usize)| {
            Ok((Project::new(loaded, request, progress)?, ()))
        };
        Ok(self.analyse_by(session, inputs, build)?.0)
    }

    fn analyse_by<T>(
        &self,
        session: &Session,
        inputs: &[PathBuf],
        build: impl FnOnce(Loaded, GraphRequest, &dyn Fn(usize)) -> Result<(Project, T)>,
    ) -> Result<(Analysis, T)> {
        let start = Instant::now();
        let loaded = self.common.load(session, inputs)?;
        if loaded.class_path.jdk().is_none() {
            session
                .warn("no JDK was found, so its classes are taken as unknown; name one with --jdk");
        }
        let request = GraphRequest {
            roots: self.roots.roots(),
            algorithm: self.algorithm,
            reflection: self.reflection == Switch::On,
        };
        let bar = session.progress("Building the call graph", None);
        let (project, more) =
            build(loaded, request, &|count| bar.set_message(format!("{count} methods")))?;
        drop(bar);
        report_roots(session, &project);
        Ok((Analysis { project, build_time: start.elapsed(), update_times: Vec::new() }, more))
    }

    fn wanted(&self, project: &Project) -> Result<Wanted> {
        let mut wanted = FxHashSet::default();
        for pattern in &self.report.methods {
            wanted.extend(project.find(pattern)?);
        }
        Ok(Wanted((!self.report.methods.is_empty()).then_some(wanted)))
    }

    /// Writes a report in one of the three common formats.
    fn write(
        &self,
        format: Format,
        json: &impl Serialize,
        text: impl FnOnce(&mut Sink) -> std::io::Result<()>,
    ) -> Result<()> {
        let mut sink = self.report.sink()?;
        match format {
            Format::Text => text(&mut sink)?,
            Format::Json => write_json(&mut sink, json)?,
            Format::None => {}
        }
        sink.finish()
    }

    /// Reports what could not be read, and writes the figures.
    fn conclude(&self, session: &Session, analysis: &Analysis) -> Result<()> {
        let project = &analysis.project;
        project.errors().iter().for_each(|it| session.problem(it));
        session.warn_of_missing(&project.missing_classes());
        self.write_stats(analysis)
    }

    fn write_stats(&self, analysis: &Analysis) -> Result<()> {
        self.common.write_stats(&records::Stats(analysis))
    }

    fn finish(&self, session: &Session, analysis: Analysis) -> Result<()> {
        self.conclude(session, &analysis)?;
        abandon(analysis);
        Ok(())
    }
}

pub(super) fn report_roots(session: &Session, project: &Project) {
    if project.choice != RootChoice::Given {
        let only = match project.choice {
            RootChoice::EveryMain(1) => {
                format!("{}, ", project.program().show_method(project.graph.options().roots[0]))
            }
            _ => String::new(),
        };
        session.note(format_args!("roots: {only}{}", project.choice));
    }
    let roots: FxHashSet<_> = project.graph.options().roots.iter().collect();
    let managed = managed_methods(project.program()).iter().filter(|it| roots.contains(it)).count();
    if managed > 0 && !project.is_library() {
        session.note(format_args!("roots that a framework calls, by their annotations: {managed}"));
    }
}
