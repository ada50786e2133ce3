//! `quadra evaluate`.

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, ValueEnum};
use quadra_pipeline::GraphRequest;
use quadra_pipeline::evaluate::{Groundwork, Study, StudyOptions, Workload};
use serde::Serialize;

use super::call_graph::{Format, RootArgs, report_roots};
use crate::args::{Common, Inputs, Report};
use crate::output::{Sink, evaluation, write_json};
use crate::session::{Session, abandon};

/// Compare the alias analyses or the call resolution analyses on a program
#[derive(Args)]
#[command(after_help = "Example:\n  quadra evaluate aliases app.jar --run -- input.txt")]
pub(crate) struct Evaluate {
    /// What to compare
    #[arg(value_enum)]
    subject: Subject,
    #[command(flatten)]
    inputs: Inputs,
    /// Also run the program, for the dynamic and limit figures: six times for aliases, once for calls
    #[arg(long)]
    run: bool,
    /// The program's arguments
    #[arg(last = true, value_name = "ARG", requires = "run")]
    args: Vec<String>,
    /// Assume that reflection and natives at most instantiate classes by name
    #[arg(long)]
    closed_world: bool,
    /// How many of the hottest sites to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// How to print the figures
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    roots: RootArgs,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum Subject {
    /// The four alias analyses, by alias pairs and loads removed
    Aliases,
    /// The five call resolution analyses and the template call graph, by calls resolved
    Calls,
}

impl Evaluate {
    pub(super) fn run(self, session: &Session) -> Result<ExitCode> {
        let sources = self.common.sources(&self.inputs.inputs);
        let loaded = session.load(&sources)?;
        let sink = self.report.sink()?;
        let progress = session.progress("Evaluating", None);
        let roots = self.roots.roots();
        let main = roots.main_classes.first().cloned();
        if self.run {
            loaded.main_class(main.as_deref())?;
        }
        let methods = self.report.methods.clone();
        let options = StudyOptions { methods, closed_world: self.closed_world, hottest: self.top };
        let request = GraphRequest { roots, ..GraphRequest::default() };
        let resolves_calls = matches!(self.subject, Subject::Calls);
        let (project, groundwork) =
            Groundwork::with_project(loaded, request, &options, resolves_calls)?;
        report_roots(session, &project);
        let study = Study::on(groundwork, &project, &options)?;
        let workload = self
            .run
            .then(|| Workload::new(&sources, main.as_deref(), &self.args).with_stdin(io::stdin()));
        let exit_code = match self.subject {
            Subject::Aliases => {
                let report = study.aliases(workload)?;
                drop(progress);
                self.write(sink, &report, evaluation::write_aliases)?;
                report.baseline.map(|run| run.exit_code)
            }
            Subject::Calls => {
                let report = study.calls(workload)?;
                drop(progress);
                self.write(sink, &report, evaluation::write_calls)?;
                report.exit_code
            }
        };
        if let Some(code) = exit_code.filter(|&code| code != 0) {
            session.warn(format_args!(
                "the program exited with {code}; `quadra run` shows its output"
            ));
        }
        project.errors().iter().for_each(|it| session.problem(it));
        session.warn_of_missing(&project.missing_classes());
        abandon(study);
        abandon(project);
        Ok(ExitCode::SUCCESS)
    }

    fn write<R: Serialize>(
        &self,
        mut sink: Sink,
        report: &R,
        as_text: fn(&mut Sink, &R) -> io::Result<()>,
    ) -> Result<()> {
        match self.format {
            Format::Text => as_text(&mut sink, report)?,
            Format::Json => write_json(&mut sink, report)?,
            Format::None => {}
        }
        sink.finish()?;
        self.common.write_stats(report)
    }
}
