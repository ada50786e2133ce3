//! Many generated programs behind one `main`, so that they share one `javac` and one JVM.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use super::{class_name, source};
use crate::compile::javac;
use crate::{Jdk, cached};

/// The line that the runner prints before each program, followed by its seed.
const MARKER: &str = "== seed ";

/// Compiled programs, and a runner that calls each in turn.
///
/// The programs share no class. The runner prints an exception that leaves one, with its frames'
/// lines. That of the last program stays uncaught, and so decides the exit code.
pub struct Batch {
    seeds: Range<u64>,
    classes: PathBuf,
    _scratch: Option<TempDir>,
}

impl Batch {
    /// The runner's class.
    pub const MAIN: &str = "Runner";

    /// Compiles the programs of these seeds, and keeps the classes for the next time.
    pub fn compile(seeds: Range<u64>) -> Result<Batch> {
        let sources = sources(&seeds);
        let key = (Jdk::installed(), &sources);
        let classes = cached("generated", key, |folder| compile_into(&sources, folder))?;
        Ok(Batch { seeds, classes, _scratch: None })
    }

    /// Compiles them into a folder that goes with the batch.
    pub fn compile_temporarily(seeds: Range<u64>) -> Result<Batch> {
        let scratch = tempfile::tempdir()?;
        compile_into(&sources(&seeds), scratch.path())?;
        Ok(Batch { seeds, classes: scratch.path().to_owned(), _scratch: Some(scratch) })
    }

    /// The folder of the classes.
    pub fn classes(&self) -> &Path {
        &self.classes
    }

    /// The seeds of the programs that printed something else in one run than in another. Where a
    /// run stopped early, the programs that it never began are left out.
    pub fn differences(&self, one: &str, other: &str) -> Vec<u64> {
        let (one, other) = (one.split(MARKER).skip(1), other.split(MARKER).skip(1));
        let outputs = self.seeds.clone().zip(one.zip(other));
        outputs.filter(|(_, (one, other))| one != other).map(|(seed, _)| seed).collect()
    }
}

fn compile_into(sources: &[(String, String)], folder: &Path) -> Result<()> {
    let sources: Vec<_> = sources.iter().map(|(file, text)| (&**file, &**text)).collect();
    javac(&sources, &[], folder)
}

fn sources(seeds: &Range<u64>) -> Vec<(String, String)> {
    let programs = seeds.clone().map(|seed| (format!("{}.java", class_name(seed)), source(seed)));
    programs.chain([(format!("{}.java", Batch::MAIN), runner(seeds))]).collect()
}

fn runner(seeds: &Range<u64>) -> String {
    let cases: String = seeds
        .clone()
        .map(|seed| format!("case \"{seed}\" -> {}.main(null);\n", class_name(seed)))
        .collect();
    let (first, last) = (seeds.start, seeds.end - 1);
    format!(
        r#"public class Runner {{
    static void run(long seed) {{
        System.out.println("{MARKER}" + seed);
        switch (Long.toString(seed)) {{ {cases} }}
    }}

    public static void main(String[] args) {{
        for (long seed = {first}L; seed < {last}L; seed++) {{
            try {{
                run(seed);
            }} catch (Throwable e) {{
                System.out.println(e.getClass().getName());
                for (StackTraceElement frame : e.getStackTrace()) {{
                    if (frame.getClassName().startsWith("G")) System.out.println(frame);
                }}
            }}
        }}
        run({last}L);
    }}
}}"#
    )
}
