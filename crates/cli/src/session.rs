//! All that goes to standard error, and the exit code.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use quadra_ir::text::printable;
use quadra_pipeline::{Loaded, Sources};

const BAD_INPUT: u8 = 2;
const MISSING_CLASSES_SHOWN: usize = 3;

/// One run of the command.
#[derive(Default)]
pub(crate) struct Session {
    bars: MultiProgress,
    saw_bad_input: AtomicBool,
}

impl Session {
    /// Opens a program, and reports the archives and class path entries that it goes without.
    pub(crate) fn load(&self, sources: &Sources) -> Result<Loaded> {
        let loaded = sources.load()?;
        loaded.class_path.damaged().iter().for_each(|error| self.problem(error));
        for entry in loaded.class_path.missing_entries() {
            self.warn(format_args!("{} is on the class path but does not exist", entry.display()));
        }
        Ok(loaded)
    }

    /// Reports bad input that the work goes on past. The command will exit with 2.
    pub(crate) fn problem(&self, message: impl Display) {
        self.saw_bad_input.store(true, Ordering::Relaxed);
        self.note(format_args!("error: {message}"));
    }

    pub(crate) fn warn(&self, message: impl Display) {
        self.note(format_args!("warning: {message}"));
    }

    /// Sums up the classes that the work so far has missed.
    pub(crate) fn warn_of_missing_classes(&self, loaded: &Loaded) {
        self.warn_of_missing(&loaded.missing_classes());
    }

    pub(crate) fn warn_of_missing(&self, missing: &[String]) {
        let mut names = missing[..missing.len().min(MISSING_CLASSES_SHOWN)].join(", ");
        if missing.len() > MISSING_CLASSES_SHOWN {
            names += &format!(" and {} more", missing.len() - MISSING_CLASSES_SHOWN);
        }
        if !missing.is_empty() {
            self.warn(format_args!(
                "missing classes are taken as unknown: {names}; add their jars with -cp"
            ));
        }
    }

    /// Writes one line to standard error, with any control characters escaped.
    pub(crate) fn note(&self, message: impl Display) {
        self.bars.suspend(|| _ = writeln!(io::stderr(), "{}", printable(&message.to_string())));
    }

    /// A bar over `length` steps or, with none, a spinner that shows its message. It is drawn only
    /// on a terminal, and goes when dropped.
    pub(crate) fn progress(&self, what: &'static str, length: Option<usize>) -> ProgressBar {
        let (bar, template) = match length {
            Some(length) => (ProgressBar::new(length as u64), "{prefix} {wide_bar} {pos}/{len}"),
            None => (ProgressBar::no_length(), "{spinner} {prefix} {msg}"),
        };
        let style = ProgressStyle::with_template(template).expect("a valid template");
        let bar = self
            .bars
            .add(bar.with_style(style).with_prefix(what).with_finish(ProgressFinish::AndClear));
        if length.is_none() && !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar
    }

    pub(crate) fn exit(self, outcome: Result<ExitCode>) -> ExitCode {
        let is_closed_pipe = |error: &anyhow::Error| {
            error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == ErrorKind::BrokenPipe)
        };
        let code = outcome.unwrap_or_else(|error| {
            if !is_closed_pipe(&error) {
                self.problem(format_args!("{error:#}"));
            }
            ExitCode::SUCCESS
        });
        if self.saw_bad_input.into_inner() { BAD_INPUT.into() } else { code }
    }
}

/// Leaves a large value for the operating system to free at exit, which is far quicker.
pub(crate) fn abandon<T>(value: T) {
    std::mem::forget(value);
}
