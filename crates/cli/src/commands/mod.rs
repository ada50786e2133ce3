//! The commands, one module each.

mod each_method;
mod lift;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

use crate::session::Session;

#[derive(Subcommand)]
pub(crate) enum Command {
    Lift(lift::Lift),
}

impl Command {
    pub(crate) fn run(self, session: &Session) -> Result<ExitCode> {
        match self {
            Self::Lift(command) => command.run(session),
        }
    }
}
