//! The time and peak memory of a whole process.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{self, Command};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use quadra_testkit::Outcome;
use tempfile::NamedTempFile;
use wait4::Wait4;

use crate::table::count;

/// How to measure a command.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Meter {
    /// Run each command this many times, and keep the fastest
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) repeat: u32,
    /// Stop any process after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 180)]
    pub(crate) limit: u64,
}

/// One run of a process.
pub(crate) struct Measurement {
    pub(crate) outcome: Outcome,
    /// Wall time.
    pub(crate) seconds: f64,
    /// Peak resident memory.
    pub(crate) bytes: u64,
    /// Whether the time limit ended it.
    pub(crate) timed_out: bool,
}

impl Meter {
    /// A single run, for checks.
    pub(crate) const ONCE: Meter = Meter { repeat: 1, limit: 600 };

    /// A meter for a command so short that one run says little.
    pub(crate) fn for_short_runs(self) -> Meter {
        Meter { repeat: self.repeat * 10, ..self }
    }

    /// The fastest run of a command, or the first that fails.
    pub(crate) fn run(self, command: &Command, input: &str) -> Result<Measurement> {
        let mut best = self.run_once(command, input)?;
        for _ in 1..self.repeat {
            if best.outcome.exit_code != 0 {
                break;
            }
            let next = self.run_once(command, input)?;
            if next.seconds < best.seconds || next.outcome.exit_code != 0 {
                best = next;
            }
        }
        Ok(best)
    }

    fn run_once(self, command: &Command, input: &str) -> Result<Measurement> {
        let report = NamedTempFile::new()?;
        let mut launcher = Command::new(env::current_exe()?);
        launcher.arg("launch").arg(report.path()).arg(self.limit.to_string());
        launcher.arg("--").arg(command.get_program()).args(command.get_args());
        launcher.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        if let Some(folder) = command.get_current_dir() {
            launcher.current_dir(folder);
        }
        let outcome = Outcome::of(&mut launcher, input)?;
        let (seconds, bytes): (f64, u64) = serde_json::from_slice(&fs::read(report.path())?)
            .with_context(|| outcome.stderr.clone())?;
        Ok(Measurement { outcome, seconds, bytes, timed_out: seconds >= self.limit as f64 })
    }
}

impl Measurement {
    /// Fails, with the end of the process's messages, unless it exited with 0.
    pub(crate) fn succeeded(self) -> Result<Measurement> {
        ensure!(self.outcome.exit_code == 0, "{}", self.ending());
        Ok(self)
    }

    /// How the process ended, for an error message.
    pub(crate) fn ending(&self) -> String {
        if self.timed_out {
            return "it ran into the time limit".to_owned();
        }
        let lines: Vec<&str> = self.outcome.stderr.lines().take(12).collect();
        format!("it exited with {}:\n{}", self.outcome.exit_code, lines.join("\n"))
    }

    pub(crate) fn time(&self) -> String {
        format!("{}{:.3} s", if self.timed_out { "> " } else { "" }, self.seconds)
    }

    pub(crate) fn memory(&self) -> String {
        format!("{} MB", count(self.bytes / 1_000_000))
    }
}

/// Starts and measures one command. This is a process of its own, because Linux counts a parent's
/// peak memory into that of its child, and other tasks may have made ours large.
#[derive(clap::Args)]
pub(crate) struct Launch {
    report: PathBuf,
    limit: u64,
    program: OsString,
    args: Vec<OsString>,
}

impl Launch {
    pub(crate) fn run(self) -> Result<()> {
        let start = Instant::now();
        let child = Command::new(&self.program).args(&self.args).spawn();
        let child = child.with_context(|| format!("cannot start {:?}", self.program))?;
        let id = child.id().to_string();
        thread::spawn(move || {
            thread::sleep(Duration::from_secs(self.limit));
            Command::new("sh").args(["-c", "kill -KILL $0", &id]).status()
        });
        let usage = child.wait4()?;
        let figures = (start.elapsed().as_secs_f64(), usage.rusage.maxrss);
        fs::write(self.report, serde_json::to_vec(&figures)?)?;
        process::exit(usage.status.code().unwrap_or(-1))
    }
}
