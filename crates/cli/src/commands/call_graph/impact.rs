//! `quadra impact`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use quadra_pipeline::Project;
use serde::Serialize;

use super::changes::Changes;
use super::records::CallChain;
use super::{Format, GraphArgs, report_roots};
use crate::session::Session;

/// Print what changed between two builds, and the roots that can reach it
#[derive(Args)]
#[command(after_help = "Example, which lists the tests to run again:
  quadra impact old/classes new/classes --entry '*Test#test*' -cp 'lib/*'")]
pub(crate) struct Impact {
    /// The earlier build: a folder, jar or any other input
    #[arg(value_name = "OLD_INPUT")]
    old: PathBuf,
    /// The later build
    #[arg(value_name = "NEW_INPUT")]
    new: PathBuf,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    changes: Changes,
    affected_roots: Vec<Affected>,
}

#[derive(Serialize)]
struct Affected {
    root: String,
    path: CallChain,
}

impl Impact {
    pub(crate) fn run(self, session: &Session) -> Result<ExitCode> {
        let new = self.graph.common.sources(std::slice::from_ref(&self.new));
        let (mut analysis, build) = self.graph.analyse_by(
            session,
            std::slice::from_ref(&self.old),
            |old, request, progress| Ok(Project::compare(old, &new, request, progress)?),
        )?;
        analysis.project.errors().iter().for_each(|it| session.problem(it));
        build.damage.iter().for_each(|it| session.problem(it));
        let (start, choice) = (Instant::now(), analysis.project.choice.clone());
        let mut impact = analysis.project.impact(build);
        analysis.update_times.push(start.elapsed());
        if self.format != Format::Json {
            // Only that lists them, and a new release of a large program has millions.
            impact.update.difference.edges_gained.clear();
            impact.update.difference.edges_lost.clear();
        }

        let (project, program) = (&analysis.project, analysis.project.program());
        if project.choice != choice {
            report_roots(session, project);
        }
        let affected = impact.roots.iter().map(|(root, chain)| Affected {
            root: program.show_method(*root),
            path: CallChain::new(project, chain),
        });
        let report = Report {
            affected_roots: affected.collect(),
            changes: Changes::new(program, impact.update, &self.graph.wanted(project)?),
        };
        self.graph.write(self.format, &report, |out| {
            report.changes.write_methods(out)?;
            writeln!(
                out,
                "Affected roots ({} of {}):",
                report.affected_roots.len(),
                project.graph.options().roots.len()
            )?;
            report.affected_roots.iter().try_for_each(|it| {
                writeln!(out, "  {}", it.root)?;
                it.path.write(out, "    ")
            })
        })?;
        self.graph.finish(session, analysis)?;
        Ok(ExitCode::SUCCESS)
    }
}
