//! How lifting scales: with a method's size, with a jar's, and down to one method of a large jar.

#[path = "../../../crates/frontend/tests/frontend/assembler.rs"]
#[expect(dead_code, reason = "the frontend's tests use the rest")]
mod assembler;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use quadra_testkit::{Jdk, Outcome, cached, maven};

use crate::measure::Meter;
use crate::quadra;
use crate::table::{Table, count};

const USUAL_JAR: &str = "com.google.guava:guava:33.4.0-jre";
const LARGE_JAR: &str = "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.1.0";
const ONE_METHOD: &str = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler.main";

/// One method lifts too fast to show beside the start of a process.
const COPIES_OF_METHOD: u16 = 50;

pub(super) fn measure(meter: Meter) -> Result<()> {
    let mut table = Table::new("Lifting, by size", &["input", "quads", "time", "peak memory"]);
    let mut lift = |name: String, meter: Meter, input: &Path, options: [&str; 2]| -> Result<()> {
        let (run, stats) = quadra::measure(
            meter,
            ["lift".as_ref(), input, options[0].as_ref(), options[1].as_ref()],
        )?;
        table.row([name, count(stats.count("quads")?), run.time(), run.memory()]);
        Ok(())
    };
    let scratch = tempfile::tempdir()?;
    for locals in [273, 2730] {
        let class = scratch.path().join("Huge.class");
        fs::write(&class, assembler::huge_methods(locals, COPIES_OF_METHOD))?;
        let name =
            format!("{COPIES_OF_METHOD} methods of {} locals and handlers", count(locals.into()));
        lift(name, meter.for_short_runs(), &class, ["--format", "none"])?;
    }
    let jars = maven::jars(&[USUAL_JAR, LARGE_JAR])?;
    for copies in [1, 10] {
        lift(
            format!("Guava x {copies}"),
            meter,
            &repeated(&jars[0], copies)?,
            ["--format", "none"],
        )?;
    }
    lift(
        "One method of the Kotlin compiler".to_owned(),
        meter.for_short_runs(),
        &jars[1],
        ["--method", ONE_METHOD],
    )?;
    table.print();
    Ok(())
}

/// A jar with up to ten copies of Guava, each in packages of its own: `co0/google`, `co1/google`
/// and so on.
fn repeated(guava: &Path, copies: u8) -> Result<PathBuf> {
    let folder = cached("repeated", (guava, copies), |folder| {
        let (scratch, jar) = (tempfile::tempdir()?, || Jdk::installed().tool("jar"));
        let roots: Vec<String> = (0..copies).map(|copy| format!("co{copy}")).collect();
        for root in &roots {
            let extracted =
                Outcome::of_success(jar().arg("xvf").arg(guava).arg("com").current_dir(&scratch))?
                    .stdout;
            for path in extracted.split_whitespace().filter(|word| word.ends_with(".class")) {
                rename_packages(&scratch.path().join(path), root)?;
            }
            fs::rename(scratch.path().join("com"), scratch.path().join(root))?;
        }
        Outcome::of_success(
            jar().arg("cf").arg(folder.join("repeated.jar")).args(roots).current_dir(&scratch),
        )
        .map(drop)
    })?;
    Ok(folder.join("repeated.jar"))
}

/// The new name is as long as the old, so the class needs no other change.
fn rename_packages(class: &Path, root: &str) -> Result<()> {
    let mut bytes = fs::read(class)?;
    for start in 0..bytes.len() {
        if bytes[start..].starts_with(b"com/google/") {
            bytes[start..][..root.len()].copy_from_slice(root.as_bytes());
        }
    }
    Ok(fs::write(class, bytes)?)
}
