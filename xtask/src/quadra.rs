//! The release build of the `quadra` command.

use std::ffi::OsStr;
use std::path::{self, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use quadra_testkit::{Jdk, workspace};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::measure::{Measurement, Meter};

/// The optimization levels, from the lowest.
pub(crate) const LEVELS: [&str; 3] = ["none", "null-checks", "full"];

/// `cargo`, in the workspace.
pub(crate) fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(workspace());
    cargo
}

/// `quadra`, built on first use, on the JDK that `java` is compared on.
pub(crate) fn command() -> Result<Command> {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    let binary = match BINARY.get() {
        Some(binary) => binary,
        None => {
            let built = build()?;
            BINARY.get_or_init(|| built)
        }
    };
    let mut command = Command::new(binary);
    command.env("JAVA_HOME", Jdk::installed().home());
    Ok(command)
}

fn build() -> Result<PathBuf> {
    if let Some(binary) = env::var_os("QUADRA") {
        return Ok(path::absolute(binary)?);
    }
    let status = cargo().args(["build", "--release", "--package", "quadra"]).status()?;
    ensure!(status.success(), "quadra does not build");
    let own_path = env::current_exe()?;
    let target = own_path.ancestors().nth(2).context("xtask is not in a target folder")?;
    Ok(target.join("release").join("quadra"))
}

/// Measures `quadra ARGS`, which must succeed.
pub(crate) fn measure(
    meter: Meter,
    args: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Result<(Measurement, Stats)> {
    let file = NamedTempFile::new()?;
    let mut command = command()?;
    command.args(args).arg("--stats").arg(file.path());
    let measurement =
        meter.run(&command, "")?.succeeded().with_context(|| format!("{command:?}"))?;
    Ok((measurement, Stats::read(&file)?))
}

/// What `--stats` wrote.
pub(crate) struct Stats(pub(crate) Value);

impl Stats {
    pub(crate) fn read(file: &NamedTempFile) -> Result<Stats> {
        let figures = serde_json::from_slice(&fs::read(file.path())?);
        Ok(Stats(figures.context("quadra wrote no figures")?))
    }

    pub(crate) fn count(&self, name: &str) -> Result<u64> {
        self.0[name].as_u64().with_context(|| format!("quadra's figures lack `{name}`"))
    }
}
