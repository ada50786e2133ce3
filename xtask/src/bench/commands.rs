//! Each command on a small input, a large one and one about ten times larger.

use std::fs;

use anyhow::Result;
use quadra_testkit::{maven, program};

use super::Args;
use crate::quadra;
use crate::table::Table;

/// What stands for the words `JAR`, `OLD`, `MAIN`, `LINE`, `IMP` and `SIZE` in a command.
struct Subject {
    name: &'static str,
    jar: &'static str,
    /// The release before.
    old: &'static str,
    main: &'static str,
    /// A line of source code.
    line: &'static str,
    imp_statements: usize,
    skip_list_size: &'static str,
}

const SUBJECTS: [Subject; 3] = [
    Subject {
        name: "small",
        jar: "junit:junit:3.8.2",
        old: "junit:junit:3.8.1",
        main: "junit.textui.TestRunner",
        line: "textui/TestRunner.java:185",
        imp_statements: 1_000,
        skip_list_size: "300",
    },
    Subject {
        name: "large",
        jar: "org.eclipse.jdt:ecj:3.40.0",
        old: "org.eclipse.jdt:ecj:3.39.0",
        main: "org.eclipse.jdt.internal.compiler.batch.Main",
        line: "batch/Main.java:3003",
        imp_statements: 100_000,
        skip_list_size: "30000",
    },
    Subject {
        name: "ten times",
        jar: "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.1.0",
        old: "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.0.21",
        main: "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler",
        line: "K2JVMCompiler.kt:110",
        imp_statements: 1_000_000,
        skip_list_size: "300000",
    },
];

const COMMANDS: [&str; 19] = [
    "lift JAR",
    "lift JAR --format json",
    "lift JAR --opt full --format none",
    "analyze null-checks JAR",
    "analyze liveness JAR --format none",
    "analyze reaching-defs JAR --format none",
    "slice JAR --at LINE",
    "slice IMP v0",
    "callgraph JAR --main MAIN --algorithm cha",
    "callgraph JAR --main MAIN --algorithm rta",
    "callgraph JAR --main MAIN",
    "callers System.exit JAR --main MAIN",
    "callees main JAR --main MAIN",
    "path System.exit JAR --main MAIN",
    "unreachable JAR --main MAIN",
    "impact OLD JAR --main MAIN",
    "evaluate aliases JAR --main MAIN",
    "evaluate calls JAR --main MAIN",
    "run -cp CLASSES SkipList SIZE 7",
];

pub(super) fn measure(args: &Args) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let meanings = |subject: &Subject| {
        let imp = scratch.path().join(format!("{}.imp", subject.imp_statements));
        fs::write(&imp, quadra_benches::imp_program(subject.imp_statements))?;
        let jars = maven::jars(&[subject.jar, subject.old])?;
        Ok([
            ("JAR", jars[0].clone()),
            ("OLD", jars[1].clone()),
            ("MAIN", subject.main.into()),
            ("LINE", subject.line.into()),
            ("IMP", imp),
            ("CLASSES", program("SkipList").classes()),
            ("SIZE", subject.skip_list_size.into()),
        ])
    };
    let meanings = SUBJECTS.iter().map(meanings).collect::<Result<Vec<_>>>()?;

    let headings = [&["quadra"][..], &SUBJECTS.map(|it| it.name)].concat();
    let mut table = Table::new("Each command, by the size of its input", &headings);
    for line in COMMANDS.into_iter().filter(|line| args.filter.keeps(line)) {
        let mut row = vec![format!("`{line}`")];
        for meanings in &meanings {
            let meaning = |word| meanings.iter().find(|it| it.0 == word).map(|it| it.1.as_os_str());
            let mut command = quadra::command()?;
            command.args(line.split(' ').map(|word| meaning(word).unwrap_or(word.as_ref())));
            if !line.starts_with("run") {
                command.arg("-o").arg(scratch.path().join("output"));
            }
            let run = args.meter.run(&command, "")?;
            let run = if run.timed_out { run } else { run.succeeded()? };
            row.push(format!("{}, {}", run.time(), run.memory()));
        }
        table.row(row);
    }
    table.print();
    Ok(())
}
