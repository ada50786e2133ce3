//! What a finished process leaves behind.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The output and exit code of a process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
    /// The exit code, or -1 if a signal ended the process.
    pub exit_code: i32,
}

impl Outcome {
    /// Runs a command to its end, with `input` as its standard input.
    pub fn of(command: &mut Command, input: &str) -> Result<Outcome> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let output = command.stdin(stdin).output();
        let output = output.with_context(|| format!("cannot start {:?}", command.get_program()))?;
        Ok(Outcome {
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            exit_code: output.status.code().unwrap_or(-1),
        })
    }

    /// Runs a command, and turns a nonzero exit code into an error that shows its output.
    pub fn of_success(command: &mut Command) -> Result<Outcome> {
        let outcome = Outcome::of(command, "")?;
        let Outcome { stdout, stderr, exit_code } = &outcome;
        let program = command.get_program();
        ensure!(*exit_code == 0, "{program:?} exited with {exit_code}:\n{stdout}{stderr}");
        Ok(outcome)
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        fs::write(folder.join("stdout"), &self.stdout)?;
        fs::write(folder.join("stderr"), &self.stderr)?;
        Ok(fs::write(folder.join("exit-code"), self.exit_code.to_string())?)
    }

    pub(crate) fn load(folder: &Path) -> Result<Outcome> {
        let read = |name| fs::read_to_string(folder.join(name));
        Ok(Outcome {
            stdout: read("stdout")?,
            stderr: read("stderr")?,
            exit_code: read("exit-code")?.parse()?,
        })
    }
}
