//! Many generated programs behind one `main`, so that they share one `javac` and one JVM.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use super::{class_name, source};
use crate::cache::entries;
use crate::compile::javac;
use crate::{Jdk, cached};

/// The line that the runner prints before each program, followed by its seed.
const MARKER: &str = "== seed ";
/// The folder with all the classes. Each part has one beside it.
const WHOLE: &str = "whole";
/// The programs in a part.
const PART: u64 = 10;

/// Compiled programs, and a runner that calls each in turn.
///
/// The programs share no class. The runner prints an exception that leaves one, with its frames'
/// lines. That of the last program is then thrown again, and so decides the exit code.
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
        let folder = cached("generated", key, |folder| compile_into(&seeds, &sources, folder))?;
        Ok(Batch::at(seeds, &folder, None))
    }

    /// Compiles them into a folder that goes with the batch.
    pub fn compile_temporarily(seeds: Range<u64>) -> Result<Batch> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().to_owned();
        compile_into(&seeds, &sources(&seeds), &folder)?;
        Ok(Batch::at(seeds, &folder, Some(scratch)))
    }

    /// The folder of the classes.
    pub fn classes(&self) -> &Path {
        &self.classes
    }

    /// The same programs, ten at a time. Only so small a class path lets an optimizer prove facts
    /// about the whole of it.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        parts(&self.seeds).map(|seeds| Part {
            main: part_name(&seeds),
            classes: self.classes.with_file_name(part_name(&seeds)),
            seeds,
        })
    }

    /// All the programs at once.
    pub fn whole(&self) -> Part {
        Part {
            seeds: self.seeds.clone(),
            classes: self.classes.clone(),
            main: Self::MAIN.to_owned(),
        }
    }

    fn at(seeds: Range<u64>, folder: &Path, scratch: Option<TempDir>) -> Batch {
        Batch { seeds, classes: folder.join(WHOLE), _scratch: scratch }
    }
}

/// Some programs of a batch, with a class path that has no others.
#[derive(Clone, Debug)]
pub struct Part {
    /// Their seeds.
    pub seeds: Range<u64>,
    /// The folder of their classes.
    pub classes: PathBuf,
    /// The class that runs them.
    pub main: String,
}

impl Part {
    /// The seeds whose output in `found` is not as in `expected`, which may hold more programs. Of
    /// those that the run never began, only the first counts.
    pub fn differences(&self, found: &str, expected: &str) -> Vec<u64> {
        let first = format!("{}", self.seeds.start);
        let expected = expected.split(MARKER).skip_while(|it| it.lines().next() != Some(&first));
        let found = found.split(MARKER).skip(1).map(Some).chain([None]);
        let outputs = self.seeds.clone().zip(found.zip(expected.map(Some).chain([Some("")])));
        outputs.filter(|(_, (found, expected))| found != expected).map(|(seed, _)| seed).collect()
    }
}

fn compile_into(seeds: &Range<u64>, sources: &[(String, String)], folder: &Path) -> Result<()> {
    let sources: Vec<_> = sources.iter().map(|(file, text)| (&**file, &**text)).collect();
    fs::create_dir_all(folder.join(WHOLE))?;
    javac(&sources, &[], &folder.join(WHOLE))?;
    let classes = entries(&folder.join(WHOLE))?;
    for part in parts(seeds) {
        let owners = Vec::from_iter(part.clone().map(class_name).chain([part_name(&part)]));
        let own = folder.join(part_name(&part));
        fs::create_dir(&own)?;
        for class in &classes {
            let file = class.file_name().unwrap_or_default().to_string_lossy();
            if owners.iter().any(|owner| file.split(['$', '.']).next() == Some(owner)) {
                fs::copy(class, own.join(&*file))?;
            }
        }
    }
    Ok(())
}

fn sources(seeds: &Range<u64>) -> Vec<(String, String)> {
    let programs = seeds.clone().map(|seed| (class_name(seed), source(seed)));
    let runners = parts(seeds).map(|part| (part_name(&part), part_runner(&part)));
    let classes = programs.chain(runners).chain([(Batch::MAIN.to_owned(), runner(seeds))]);
    classes.map(|(name, text)| (format!("{name}.java"), text)).collect()
}

fn parts(seeds: &Range<u64>) -> impl Iterator<Item = Range<u64>> + use<> {
    let end = seeds.end;
    seeds.clone().step_by(PART as usize).map(move |start| start..end.min(start + PART))
}

fn part_name(seeds: &Range<u64>) -> String {
    format!("Part{}", seeds.start)
}

fn runner(seeds: &Range<u64>) -> String {
    let calls: String =
        parts(seeds).map(|it| format!("last = {}.run();\n", part_name(&it))).collect();
    format!(
        "public class Runner {{ public static void main(String[] args) throws Throwable {{
            Throwable last; {calls} if (last != null) throw last; }} }}"
    )
}

fn part_runner(seeds: &Range<u64>) -> String {
    let call = |seed| {
        format!(
            r#"System.out.println("{MARKER}{seed}");
        try {{ last = null; {}.main(null); }} catch (Throwable e) {{ show(last = e); }}
        "#,
            class_name(seed)
        )
    };
    let (name, calls) = (part_name(seeds), String::from_iter(seeds.clone().map(call)));
    format!(
        r#"public class {name} {{
    static void show(Throwable e) {{
        System.out.println(e.getClass().getName());
        for (StackTraceElement frame : e.getStackTrace()) {{
            if (frame.getClassName().startsWith("G")) System.out.println(frame);
        }}
    }}

    static Throwable run() {{
        Throwable last;
        {calls}
        return last;
    }}

    public static void main(String[] args) {{ run(); }}
}}"#
    )
}
