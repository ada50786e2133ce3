//! The commands, one module each.

mod analyze;
mod completions;
mod each_method;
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
    Slice(slice::Slice),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self, session: &Session) -> Result<ExitCode> {
        match self {
            Self::Lift(command) => command.run(session),
            Self::Analyze(command) => command.run(session),
            Self::Run(command) => command.run(session),
            Self::Slice(command) => command.run(session),
            Self::Completions(command) => command.run(),
        }
    }
}
