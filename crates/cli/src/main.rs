//! The `quadra` command: arguments, output formats, progress and exit codes.

mod args;
mod commands;
mod optimization;
mod output;
mod session;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::session::Session;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Lift, analyze, optimize and run JVM bytecode.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  quadra lift app.jar --method 'Main#main'")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse_from(args::with_long_java_options(std::env::args_os()));
    let session = Session::default();
    let outcome = cli.command.run(&session);
    session.exit(outcome)
}
