//! The options that commands share.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, CommandFactory};
use quadra_pipeline::{Loaded, MethodPattern, Sources};
use serde::Serialize;

use crate::output::{Sink, write_json};
use crate::session::Session;

/// What every command takes, apart from its inputs and its format.
#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Common {
    /// Libraries, written as for `java`; also -cp. For `run`, the application
    #[arg(long, alias = "classpath", value_name = "PATH")]
    pub(crate) class_path: Option<OsString>,
    /// The class library [default: JAVA_HOME, else the `java` on PATH]
    #[arg(long, value_name = "DIR")]
    jdk: Option<PathBuf>,
    /// The Java release to read multi-release jars for [default: the JDK's]
    #[arg(long, value_name = "N")]
    release: Option<u16>,
    /// Write the command's figures to this file, as one JSON object
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Common {
    pub(crate) fn has_second_thread(&self) -> bool {
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok());
        threads.is_some_and(|threads| threads.get() > 1)
    }

    /// Sizes the thread pool, and names the sources of a program with these inputs.
    pub(crate) fn sources(&self, inputs: &[PathBuf]) -> Sources {
        if let Some(threads) = self.threads {
            // It fails only if the pool was sized before, for an earlier program.
            _ = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global();
        }
        Sources {
            inputs: inputs.to_vec(),
            application_class_path: None,
            class_path: self.class_path.clone(),
            jdk: self.jdk.clone(),
            release: self.release,
        }
    }

    pub(crate) fn load(&self, session: &Session, inputs: &[PathBuf]) -> Result<Loaded> {
        session.load(&self.sources(inputs))
    }

    pub(crate) fn write_stats(&self, stats: &impl Serialize) -> Result<()> {
        let Some(path) = &self.stats else { return Ok(()) };
        let mut sink = Sink::open(Some(path))?;
        write_json(&mut sink, stats)?;
        sink.finish()
    }
}

/// The application of a command that analyses one.
#[derive(Args)]
pub(crate) struct Inputs {
    /// A class file, folder, jar, war, jmod, jrt:/MODULE, jrt:/, .quads file or .imp file
    #[arg(required = true, value_name = "INPUT")]
    pub(crate) inputs: Vec<PathBuf>,
}

/// Which methods to report on, and where.
#[derive(Args)]
pub(crate) struct Report {
    /// Only these methods: `a.B.run`, `B#run`, `run(int, String)`, `a.B.run(I)V` or `a.*`
    #[arg(long = "method", value_name = "PATTERN", value_parser = pattern)]
    pub(crate) methods: Vec<MethodPattern>,
    /// Write to this file rather than to standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

impl Report {
    pub(crate) fn sink(&self) -> Result<Sink> {
        Sink::open(self.output.as_deref())
    }
}

pub(crate) fn pattern(text: &str) -> Result<MethodPattern, std::convert::Infallible> {
    Ok(MethodPattern::new(text))
}

/// Respells `java`'s one-dash options for the argument parser. In `run` it leaves alone all that
/// follows the main class or the jar, which is the program's own.
pub(crate) fn with_long_java_options(args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut args: Vec<_> = args.collect();
    let cli = crate::Cli::command();
    let Some(command) = args.get(1).and_then(|name| cli.find_subcommand(name)) else { return args };
    let takes_value = |option: &str| {
        let is_named = |it: &&clap::Arg| {
            it.get_long().is_some_and(|long| option.strip_prefix("--") == Some(long))
                || it.get_short().is_some_and(|short| option == format!("-{short}"))
        };
        command.get_arguments().find(is_named).is_some_and(|it| it.get_action().takes_values())
    };
    let mut index = 2;
    while let Some(arg) = args.get_mut(index).filter(|arg| *arg != "--") {
        match arg.to_str() {
            Some("-cp" | "-classpath" | "--classpath") => *arg = "--class-path".into(),
            Some("-jar") => *arg = "--jar".into(),
            Some("-ea" | "-enableassertions") => *arg = "--enable-assertions".into(),
            Some(it) if it.starts_with("-Xmx") => {
                *arg = it.replacen("-Xmx", "--max-heap=", 1).into()
            }
            _ => {}
        }
        let arg = arg.to_string_lossy().into_owned();
        if command.get_name() == "run" && !arg.starts_with('-') {
            args.insert(index, "--".into());
            break;
        }
        index += 1 + usize::from(takes_value(&arg));
        if arg == "--jar" && index <= args.len() {
            args.insert(index, "--".into());
            break;
        }
    }
    args
}
