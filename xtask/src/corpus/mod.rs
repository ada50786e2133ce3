//! `cargo xtask corpus`: checks on real jars.

mod edits;
mod lift;
mod random_edits;
mod run;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use crate::applications::{FURTHER, LANGUAGES, MEASURED};
use crate::filter::Filter;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to check [default: everything]
    sections: Vec<Section>,
    /// Also lift this JDK, beside the installed one
    #[arg(long, value_name = "DIR")]
    jdk: Vec<PathBuf>,
    #[command(flatten)]
    edits: edits::Settings,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// Lift and verify the JDK, and popular jars from six compilers
    Lift,
    /// Run ANTLR, Rhino, H2, a Kotlin program and a Scala program beside `java`
    Run,
    /// The same for eight applications that the interpreter was not built for
    Further,
    /// Update call graphs through 1,000 random edits and through releases, beside fresh builds
    Edits,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let all = Section::value_variants();
    for section in if args.sections.is_empty() { all } else { &args.sections } {
        match section {
            Section::Lift => lift::check(&args.jdk, &args.filter)?,
            Section::Run => run::check(MEASURED.iter().chain(&LANGUAGES), &args.filter)?,
            Section::Edits => edits::check(args.edits, &args.filter)?,
            Section::Further => run::check(&FURTHER, &args.filter)?,
        }
    }
    Ok(())
}
