//! One Java program, run in the same way under `java` and under `quadra run`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{array, env, fs};

use anyhow::{Context, Result, ensure};
use quadra_testkit::{Jdk, Outcome, Program, cached, compile_class, workspace};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::measure::{Measurement, Meter};
use crate::quadra::{self, Stats};

/// A main class with its class path and arguments.
pub(crate) struct Job {
    pub(crate) name: String,
    pub(crate) class_path: Vec<PathBuf>,
    pub(crate) main: String,
    pub(crate) args: Vec<String>,
}

/// A finished run, with the files that it left in its working folder.
pub(crate) struct Run {
    pub(crate) measurement: Measurement,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

/// What the interpreter counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Counts {
    pub(crate) quads: u64,
    pub(crate) null_checks: u64,
    pub(crate) application_quads: u64,
    pub(crate) application_null_checks: u64,
}

impl Counts {
    /// The four counts, in the order of the fields.
    pub(crate) fn columns(self) -> [u64; 4] {
        [self.quads, self.null_checks, self.application_quads, self.application_null_checks]
    }

    /// Each count as a fraction of another run's. Zero is taken as one, or it would decide a
    /// geometric mean alone.
    pub(crate) fn shares_of(self, base: Counts) -> [f64; 4] {
        array::from_fn(|i| self.columns()[i].max(1) as f64 / base.columns()[i].max(1) as f64)
    }
}

impl From<&Program> for Job {
    fn from(program: &Program) -> Job {
        Job {
            name: program.name.clone(),
            class_path: vec![program.classes()],
            main: program.name.clone(),
            args: program.args.clone(),
        }
    }
}

impl Job {
    /// Runs it under `java OPTIONS`.
    pub(crate) fn java(&self, meter: Meter, options: &[&str]) -> Result<Run> {
        let run = self.run(meter, Jdk::installed().tool("java").args(options))?;
        ensure!(!run.measurement.timed_out, "{} ran into the time limit under java", self.name);
        Ok(run)
    }

    /// Runs it under `quadra run OPTIONS`, and fails unless it does what it did under `java`.
    pub(crate) fn quadra(
        &self,
        meter: Meter,
        options: &[&str],
        java: &Run,
    ) -> Result<(Measurement, Counts)> {
        let file = NamedTempFile::new()?;
        let mut command = quadra::command()?;
        let run =
            self.run(meter, command.arg("run").args(options).arg("--stats").arg(file.path()))?;
        run.check_against(java).with_context(|| {
            format!("{} with `{}` differs from java", self.name, options.join(" "))
        })?;
        let stats = Stats::read(&file)?;
        let counts = Counts {
            quads: stats.count("quads")?,
            null_checks: stats.count("null_checks")?,
            application_quads: stats.count("application_quads")?,
            application_null_checks: stats.count("application_null_checks")?,
        };
        Ok((run.measurement, counts))
    }

    /// The methods of its class path that `java` runs.
    pub(crate) fn executed_methods(&self) -> Result<Vec<String>> {
        let list = NamedTempFile::new()?;
        let agent = format!("-javaagent:{}={}", agent()?.display(), list.path().display());
        self.java(Meter::ONCE, &[&agent])?.measurement.succeeded()?;
        Ok(fs::read_to_string(list.path())?.lines().map(String::from).collect())
    }

    fn run(&self, meter: Meter, command: &mut Command) -> Result<Run> {
        // Always the same folder, since its name is in `user.dir` and so in the counts.
        let folder = workspace().join("target/xtask/runs").join(&self.name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        command.current_dir(&folder).arg("-cp").arg(env::join_paths(&self.class_path)?);
        let measurement = meter.run(command.arg(&self.main).args(&self.args), "")?;
        Ok(Run { measurement, files: read_files(&folder)? })
    }
}

impl Run {
    fn check_against(&self, java: &Run) -> Result<()> {
        let (found, expected) = (&self.measurement.outcome, &java.measurement.outcome);
        ensure!(found.exit_code == expected.exit_code, "{}", self.measurement.ending());
        ensure!(found.stdout == expected.stdout, first_difference(&found.stdout, &expected.stdout));
        for path in self.files.keys().chain(java.files.keys()) {
            ensure!(self.files.get(path) == java.files.get(path), "{} differs", path.display());
        }
        Ok(())
    }
}

/// The jar of the agent that lists the methods which run.
fn agent() -> Result<PathBuf> {
    let source = fs::read_to_string(workspace().join("benches/ExecutedMethods.java"))?;
    let classes = compile_class("ExecutedMethods", &source);
    let folder = cached("agent", &classes, |folder| {
        fs::write(folder.join("manifest"), "Premain-Class: ExecutedMethods\n")?;
        let mut jar = Jdk::installed().tool("jar");
        jar.current_dir(folder).args(["cfm", "agent.jar", "manifest", "-C"]).arg(&classes).arg(".");
        Outcome::of_success(&mut jar).map(drop)
    })?;
    Ok(folder.join("agent.jar"))
}

/// Describes the first line at which an output departs from `java`'s.
fn first_difference(found: &str, expected: &str) -> String {
    let same = found.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
    let [found, expected] = [found, expected].map(|text| text.lines().nth(same).unwrap_or("<end>"));
    format!("line {} is `{found}`, and under java `{expected}`", same + 1)
}

fn read_files(folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.is_file() {
            files.insert(path.clone(), fs::read(path)?);
        }
    }
    Ok(files)
}
