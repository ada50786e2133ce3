//! `quadra run`.

mod bisect;

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use quadra_interp::{Cause, Clock, Counts, Interpreter, Options};
use quadra_opt::Level;
use quadra_pipeline::{Execution, Loaded, Lookahead, Sources};
use serde_json::json;

use crate::args::Common;
use crate::optimization::Optimization;
use crate::output::{ProfileFiles, ReportPage, Sink};
use crate::session::{Session, abandon};

/// The exit code where the interpreter stops the run.
const STOPPED: u8 = 125;

/// Run a program, and count the quads that it executes
#[derive(Args)]
#[command(
    override_usage = "quadra run [OPTIONS] [-cp PATH] MAIN [ARG]...\n       \
                      quadra run [OPTIONS] -jar APP.jar [ARG]...\n       \
                      quadra run [OPTIONS] FILE.imp|FILE.quads",
    after_help = "Example:\n  quadra run --opt null-checks -cp classes com.example.Main 1000"
)]
pub(crate) struct Run {
    /// The main class or a file, then the program's arguments
    #[arg(value_name = "MAIN|ARG", required_unless_present_any = ["jar", "run_main"])]
    words: Vec<String>,
    /// Run the class that this jar's manifest names; also -jar
    #[arg(long, value_name = "FILE")]
    jar: Option<PathBuf>,
    /// Set a system property
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    properties: Vec<String>,
    /// Open a package of the JDK to reflection, as in java.base/java.lang=ALL-UNNAMED
    #[arg(long, value_name = "MODULE/PACKAGE=TARGET")]
    add_opens: Vec<String>,
    /// Run `assert` statements; also -ea
    #[arg(long)]
    enable_assertions: bool,
    /// The most memory that live objects may take, such as 64m; also -Xmx64m
    #[arg(long, value_name = "SIZE", default_value = "2g", value_parser = size)]
    max_heap: u64,
    /// Stop the program once it has executed this many quads
    #[arg(long, value_name = "N")]
    max_quads: Option<u64>,
    /// The time that the program sees
    #[arg(long, value_enum, default_value = "real")]
    clock: ClockArg,
    /// Write counts by kind, method and line (as JSON for a .json file), and folded stacks to FILE.folded
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// Write a page of counts and quads before and after optimization. The program then runs a second time, unoptimized, with the same input and its output hidden
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Find the method and pass that change the program's output or exit code. It runs some twenty times, with no input and its output hidden
    #[arg(long, conflicts_with_all = ["profile", "report", "dump_after"])]
    bisect: bool,
    /// JoeQ's spelling of MAIN, at level null-checks
    #[arg(long, value_name = "CLASS", conflicts_with_all = ["jar", "words"], help_heading = "JoeQ's options")]
    run_main: Option<String>,
    /// An argument of that class's
    #[arg(
        long,
        value_name = "ARG",
        requires = "run_main",
        allow_hyphen_values = true,
        help_heading = "JoeQ's options"
    )]
    run_param: Vec<String>,
    /// Run that class at level full
    #[arg(long, requires = "run_main", help_heading = "JoeQ's options")]
    extra_credit: bool,
    #[command(flatten)]
    optimization: Optimization,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum ClockArg {
    /// The system's
    Real,
    /// One that advances with the quads executed, so that every run counts the same
    Virtual,
}

/// What to start.
struct Launch<'a> {
    /// A jar, or a file in a text format.
    file: Option<&'a Path>,
    class: Option<&'a str>,
    args: &'a [String],
}

impl Launch<'_> {
    fn has_extension(&self, extension: &str) -> bool {
        self.file.and_then(Path::extension).is_some_and(|it| it.eq_ignore_ascii_case(extension))
    }
}

impl Run {
    pub(super) fn run(self, session: &Session) -> Result<ExitCode> {
        if self.bisect {
            return self.bisect();
        }
        let launch = self.launch();
        let loaded = session.load(&self.sources(&launch))?;
        let options = self.options(&loaded, &launch)?;
        let class = loaded.main_class(launch.class)?;
        let profile = self.profile.as_deref().map(ProfileFiles::open).transpose()?;
        let page = self.report.as_deref().map(|path| Sink::open(Some(path))).transpose()?;
        let input = RefCell::default();
        let optimizer = self.optimization.optimizer(&loaded.program, self.default_level())?;
        let lookahead = Lookahead::new(&optimizer);
        lookahead.expect_main(class);
        let mut interpreter = Interpreter::new(&loaded.program, options)?
            .with_bodies_for_calls(|call| lookahead.body_for(call));
        if page.is_some() {
            interpreter =
                interpreter.with_stdin(quadra_pipeline::RecordedInput(std::io::stdin(), &input));
        }
        let mut run = || interpreter.run_main(class, launch.args);
        let works_ahead =
            self.common.has_second_thread() && self.optimization.may_work_ahead(&optimizer);
        let (report, counts, code) = match if works_ahead { lookahead.during(run) } else { run() } {
            Ok(outcome) => (outcome.to_string(), outcome.counts, outcome.exit_code() as u8),
            Err(error) if matches!(error.cause, Cause::NoMain(_)) => bail!(error),
            Err(error) => (format!("error: {error}"), error.counts, STOPPED),
        };
        if interpreter.has_unfinished_error_line() {
            _ = writeln!(io::stderr());
        }
        self.optimization.report(&optimizer);
        _ = writeln!(io::stderr(), "{report}");
        let Counts { quads, null_checks, application_quads, application_null_checks } = counts;
        self.common.write_stats(&json!({
            "quads": quads,
            "null_checks": null_checks,
            "application_quads": application_quads,
            "application_null_checks": application_null_checks,
        }))?;
        profile.map_or(Ok(()), |files| files.write(&interpreter.profile()))?;
        if let Some(page) = page {
            self.write_report(page, &Execution::of(&loaded.program, &interpreter), &input.take())?;
        }
        abandon(interpreter);
        abandon(lookahead);
        abandon(optimizer);
        abandon(loaded);
        Ok(code.into())
    }

    /// Runs the program again, unoptimized, for the page to compare `after` with.
    fn write_report(&self, mut page: Sink, after: &Execution, input: &[u8]) -> Result<()> {
        let launch = self.launch();
        let loaded = self.sources(&launch).load()?;
        let class = loaded.main_class(launch.class)?;
        let mut interpreter = Interpreter::new(&loaded.program, self.options(&loaded, &launch)?)?
            .with_stdin(input)
            .with_stdout(io::sink())
            .with_stderr(io::sink());
        let mut command = format!("{} {}", loaded.program.show_class(class), launch.args.join(" "));
        if let Err(error) = interpreter.run_main(class, launch.args) {
            command += &format!(" (the unoptimized run was stopped: {})", error.cause);
        }
        let before = &Execution::of(&loaded.program, &interpreter);
        page.write_all(ReportPage { command: &command, before, after }.html().as_bytes())?;
        page.finish()
    }

    fn default_level(&self) -> Level {
        if self.run_main.is_some() && !self.extra_credit { Level::NullChecks } else { Level::Full }
    }

    fn launch(&self) -> Launch<'_> {
        let (None, [first, args @ ..]) = (&self.jar, &self.words[..]) else {
            let args = if self.jar.is_some() { &self.words } else { &self.run_param };
            return Launch { file: self.jar.as_deref(), class: self.run_main.as_deref(), args };
        };
        let file = Launch { file: Some(first.as_ref()), class: None, args };
        let is_file = ["imp", "quads", "jar", "class"].iter().any(|it| file.has_extension(it));
        if is_file { file } else { Launch { file: None, class: Some(first), args } }
    }

    /// As for `java`, the class path is by default `CLASSPATH`, or else the current folder.
    fn sources(&self, launch: &Launch) -> Sources {
        let mut sources = self.common.sources(&Vec::from_iter(launch.file.map(Path::to_owned)));
        let default =
            || launch.file.is_none().then(|| std::env::var_os("CLASSPATH").unwrap_or(".".into()));
        sources.application_class_path = sources.class_path.take().or_else(default);
        sources
    }

    fn options(&self, loaded: &Loaded, launch: &Launch) -> Result<Options> {
        let defaults = loaded.run_options();
        let needs_library = !launch.has_extension("imp") && !launch.has_extension("quads");
        ensure!(
            defaults.java_home.is_some() || !needs_library,
            "no JDK was found: install JDK 17 or later, set JAVA_HOME, or pass --jdk DIR"
        );
        let property = |text: &String| {
            let (name, value) = text.split_once('=').unwrap_or((text, ""));
            (name.to_owned(), value.to_owned())
        };
        // That is how `java` hands them to the library.
        let opens = self.add_opens.iter().enumerate();
        let opens = opens.map(|(index, it)| (format!("jdk.module.addopens.{index}"), it.clone()));
        Ok(Options {
            java_home: defaults.java_home.filter(|_| !launch.has_extension("imp")),
            class_path: defaults.class_path,
            properties: self.properties.iter().map(property).chain(opens).collect(),
            enable_assertions: self.enable_assertions,
            max_heap: self.max_heap,
            max_quads: self.max_quads,
            clock: match self.clock {
                ClockArg::Real => Clock::Real,
                ClockArg::Virtual => Clock::Virtual,
            },
            profile_stacks: self.profile.is_some(),
        })
    }
}

fn size(text: &str) -> Result<u64, parse_size::Error> {
    parse_size::Config::new().with_binary().parse_size(text)
}
