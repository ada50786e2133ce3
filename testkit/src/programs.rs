//! The Java programs of `testdata/java`.
//!
//! `docs/testing.md` describes their layout, and the comment lines that say how to run them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache::{entries, write_file};
use crate::compile::javac;
use crate::{Jdk, Outcome, cached, workspace};

/// A folder of programs.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Group {
    /// The language's core, and traps for an optimizer. They need little of the class library.
    Programs,
    /// The CPU-bound benchmarks.
    Suite,
    /// More of that kind, whose profiles no pass was tuned to.
    Unseen,
    /// One topic each of the JVM and its class library.
    Conformance,
    /// Programs that measure start-up and the collector.
    Workloads,
}

impl Group {
    /// Every group.
    pub const ALL: [Group; 5] =
        [Group::Programs, Group::Suite, Group::Unseen, Group::Conformance, Group::Workloads];

    /// The group's programs, sorted by name.
    pub fn programs(self) -> Vec<Program> {
        let paths = entries(&self.folder()).expect("testdata is readable");
        let sources = paths.into_iter().filter(|path| path.extension() == Some("java".as_ref()));
        sources.map(|path| Program::read(self, path)).collect()
    }

    /// The folder of the group's sources.
    pub fn folder(self) -> PathBuf {
        workspace().join("testdata/java").join(match self {
            Group::Programs => "programs",
            Group::Suite => "suite",
            Group::Unseen => "unseen",
            Group::Conformance => "conformance",
            Group::Workloads => "workloads",
        })
    }

    /// Compiles the whole group at once, and gives each program a folder of its own.
    fn classes(self) -> Result<PathBuf> {
        let programs = self.programs();
        let files: Vec<_> = programs.iter().map(|each| format!("{}.java", each.name)).collect();
        let sources: Vec<_> =
            files.iter().zip(&programs).map(|(file, each)| (&**file, &*each.source)).collect();
        cached("programs", (Jdk::installed(), &sources), |folder| {
            javac(&sources, &[], folder)?;
            let classes = entries(folder)?;
            programs.iter().try_for_each(|each| each.lay_out(&folder.join(&each.name)))?;
            for class in classes {
                let file = class.file_name().unwrap_or_default().to_string_lossy();
                let owner = file.split(['$', '.']).next().unwrap_or_default();
                fs::rename(&class, folder.join(owner).join(&*file))?;
            }
            Ok(())
        })
    }
}

/// The program of this name, from any group.
pub fn program(name: &str) -> Program {
    Program::find(name).unwrap_or_else(|| panic!("testdata/java has no program {name}"))
}

/// A Java program and the way to run it.
#[derive(Clone, Debug, Hash)]
pub struct Program {
    /// The name of its main class.
    pub name: String,
    /// The folder that it lies in.
    pub group: Group,
    /// Its source file.
    pub path: PathBuf,
    /// Its source text.
    pub source: String,
    /// Its arguments: small ones, unless it came from [`Program::at_bench_size`].
    pub args: Vec<String>,
    /// Its standard input.
    pub stdin: String,
    /// The system properties that it needs, as names and values.
    pub properties: Vec<(String, String)>,
    /// The limit of the heap that it needs, written as for `-Xmx`.
    pub max_heap: Option<String>,
}

impl Program {
    /// The program of this name, if there is one.
    pub fn find(name: &str) -> Option<Program> {
        Group::ALL.into_iter().find_map(|group| {
            let path = group.folder().join(format!("{name}.java"));
            path.exists().then(|| Program::read(group, path))
        })
    }

    /// The same program with the arguments for measurements.
    pub fn at_bench_size(mut self) -> Program {
        self.args = words(&self.source, "bench-args");
        self
    }

    /// A folder with this program's classes and resources, and nothing else.
    pub fn classes(&self) -> PathBuf {
        self.group.classes().unwrap_or_else(|error| panic!("{error:#}")).join(&self.name)
    }

    /// What the program does under the installed `java`.
    pub fn expected(&self) -> Outcome {
        self.expected_on(Jdk::installed())
    }

    /// What the program does under this JDK's `java`.
    pub fn expected_on(&self, jdk: &Jdk) -> Outcome {
        let run = |folder: &Path| {
            let mut java = jdk.java();
            java.args(self.max_heap.iter().map(|size| format!("-Xmx{size}")));
            java.args(self.properties.iter().map(|(name, value)| format!("-D{name}={value}")));
            java.arg("-cp").arg(self.classes()).arg(&self.name).args(&self.args);
            Outcome::of(&mut java, &self.stdin)?.save(folder)
        };
        cached("expected", (jdk, self), run)
            .and_then(|folder| Outcome::load(&folder))
            .unwrap_or_else(|error| panic!("{error:#}"))
    }

    fn read(group: Group, path: PathBuf) -> Program {
        let source = fs::read_to_string(&path).expect("testdata is readable");
        let property = |text: &str| {
            let (name, value) = text.split_once('=').expect("a property is name=value");
            (name.to_owned(), value.to_owned())
        };
        let max_heap = directives(&source, "max-heap").next().map(str::to_owned);
        Program {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            group,
            path,
            args: words(&source, "args"),
            stdin: directives(&source, "stdin").flat_map(|line| [line, "\n"]).collect(),
            properties: directives(&source, "property").map(property).collect(),
            max_heap,
            source,
        }
    }

    /// Creates the program's folder with its resources.
    fn lay_out(&self, folder: &Path) -> Result<()> {
        fs::create_dir(folder)?;
        let mut resources = BTreeMap::<_, String>::new();
        for directive in directives(&self.source, "resource") {
            let (path, line) = directive.split_once(' ').expect("a resource has a path and text");
            resources.entry(path).or_default().extend([line, "\n"]);
        }
        resources.iter().try_for_each(|(path, text)| write_file(&folder.join(path), text))
    }
}

fn directives<'a>(source: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let value =
        move |line: &'a str| line.strip_prefix("// ")?.strip_prefix(key)?.strip_prefix(": ");
    source.lines().filter_map(value)
}

fn words(source: &str, key: &str) -> Vec<String> {
    directives(source, key).flat_map(str::split_whitespace).map(str::to_owned).collect()
}
