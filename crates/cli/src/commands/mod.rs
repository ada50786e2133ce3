//! The commands, one module each.

mod analyze;
mod call_graph;
mod completions;
mod each_method;
mod evaluate;
mod lift;
mod run;
mod slice;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

use crate::session::Session;

#[derive(Subcommand)]
pub(crate) enum Command {
    Lift(lift::Lift),
    Analyze(analyze::Analyze),
    Run(run::Run),
    Callgraph(call_graph::Callgraph),
    /// List the calls that may run a method
    #[command(after_help = "Example:\n  quadra callers 'System.exit' app.jar")]
    Callers(call_graph::Neighbours),
    /// List what a method's calls may run
    #[command(after_help = "Example:\n  quadra callees 'Main#main' app.jar")]
    Callees(call_graph::Neighbours),
    Path(call_graph::Path),
    Unreachable(call_graph::Unreachable),
    Impact(call_graph::Impact),
    Watch(call_graph::Watch),
    Slice(slice::Slice),
    Evaluate(evaluate::Evaluate),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self, session: &Session) -> Result<ExitCode> {
        match self {
            Self::Lift(command) => command.run(session),
            Self::Analyze(command) => command.run(session),
            Self::Run(command) => command.run(session),
            Self::Callgraph(command) => command.run(session),
            Self::Callers(command) => command.run(session, call_graph::Direction::Callers),
            Self::Callees(command) => command.run(session, call_graph::Direction::Callees),
            Self::Path(command) => command.run(session),
            Self::Unreachable(command) => command.run(session),
            Self::Impact(command) => command.run(session),
            Self::Watch(command) => command.run(session),
            Self::Slice(command) => command.run(session),
            Self::Completions(command) => command.run(),
            Self::Evaluate(command) => command.run(session),
        }
    }
}
