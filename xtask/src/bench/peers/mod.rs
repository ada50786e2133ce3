//! `cargo xtask bench --peers`: the same work in Quadra and in other frameworks.

mod bodies;
mod call_graphs;
mod own_part;

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use quadra_testkit::{Jdk, Outcome, cached, compile_against, maven, workspace};
use serde_json::Value;

use super::Args;
use crate::measure::{Measurement, Meter};
use crate::table::count;

pub(super) fn compare(args: &Args) -> Result<()> {
    bodies::compare(args)?;
    call_graphs::compare(args)
}

/// A framework, and the class in `benches/peers` that drives it.
struct Peer {
    name: &'static str,
    artifacts: &'static [&'static str],
    driver: &'static str,
    /// The other classes there that the driver needs.
    helpers: &'static [&'static str],
}

const WALA: Peer = Peer {
    name: "wala",
    artifacts: &["com.ibm.wala:com.ibm.wala.core:1.6.12"],
    driver: "WalaPeer",
    helpers: &["WalaHashMaps"],
};
/// For the sizes of graphs, not for times: WALA itself takes each `ConcurrentHashMap` to be empty.
const WALA_WITH_MAPS: Peer = Peer { name: "mended-wala", ..WALA };
const SOOT: Peer = Peer {
    name: "soot",
    artifacts: &["org.soot-oss:soot:4.7.1"],
    driver: "SootPeer",
    helpers: &[],
};
const TAI_E: Peer = Peer {
    name: "tai-e",
    // Its own ASM cannot read the classes of JDK 25.
    artifacts: &["net.pascal-lab:tai-e:0.5.2", "org.ow2.asm:asm:9.9.1"],
    driver: "TaiePeer",
    helpers: &[],
};

/// The throughput collector, with room to spare.
const JVM_OPTIONS: [&str; 3] = ["-XX:+UseParallelGC", "-Xmx8g", "-Xss64m"];

/// A peer's run, and the figures that its driver printed last: null if time ran out.
struct PeerRun {
    measurement: Measurement,
    figures: Value,
}

impl Peer {
    fn measure(&self, meter: Meter, jvm_options: &[&str], args: &[&str]) -> Result<PeerRun> {
        let mut java = Jdk::installed().tool("java");
        java.args(JVM_OPTIONS).args(jvm_options);
        java.arg(format!("-Dunpacked.modules={}", unpacked_modules()?.display()));
        java.arg("-cp").arg(env::join_paths(self.class_path()?)?).arg(self.driver).args(args);
        let measurement = meter.run(java.current_dir(output_folder()?), "")?;
        if measurement.timed_out {
            return Ok(PeerRun { measurement, figures: Value::Null });
        }
        let measurement = measurement.succeeded().context(self.name)?;
        let last_line = measurement.outcome.stdout.lines().last().unwrap_or_default();
        Ok(PeerRun { figures: serde_json::from_str(last_line)?, measurement })
    }

    fn class_path(&self) -> Result<Vec<PathBuf>> {
        let mut class_path = maven::class_path(self.artifacts)?;
        let read = |class: &&str| -> Result<_> {
            let file = format!("{class}.java");
            Ok((fs::read_to_string(workspace().join("benches/peers").join(&file))?, file))
        };
        let classes = [&[self.driver, "GraphReport"], self.helpers].concat();
        let files = classes.iter().map(read).collect::<Result<Vec<_>>>()?;
        let sources: Vec<_> = files.iter().map(|(text, file)| (&**file, &**text)).collect();
        class_path.push(compile_against(&sources, &class_path));
        Ok(class_path)
    }
}

impl PeerRun {
    /// The name, time and memory, both also as multiples of ours, then the named figures.
    fn row(&self, name: String, ours: &Measurement, figures: &[&str]) -> Vec<String> {
        let theirs = &self.measurement;
        let bound = if theirs.timed_out { "> " } else { "" };
        let time = format!("{bound}{:.1}", theirs.seconds / ours.seconds);
        let memory = format!("{bound}{:.1}", theirs.bytes as f64 / ours.bytes as f64);
        let figure = |name: &&str| self.figures[name].as_u64().map(count).unwrap_or_default();
        let cells = [name, theirs.time(), theirs.memory(), time, memory];
        cells.into_iter().chain(figures.iter().map(figure)).collect()
    }
}

/// A table's headings: those of [`PeerRun::row`], then the figures'.
fn headings<'a>(figures: &[&'a str]) -> Vec<&'a str> {
    [&["work", "time", "peak memory", "time / ours", "memory / ours"], figures].concat()
}

/// Our own row, in the shape of [`PeerRun::row`].
fn own_row(name: String, ours: &Measurement, figures: &[u64]) -> Vec<String> {
    let cells = [name, ours.time(), ours.memory(), String::new(), String::new()];
    cells.into_iter().chain(figures.iter().copied().map(count)).collect()
}

/// The JDK's classes, in a folder for each module.
fn unpacked_modules() -> Result<PathBuf> {
    let jdk = Jdk::installed();
    cached("modules", jdk, |folder| {
        let mut jimage = jdk.tool("jimage");
        jimage.args(["extract", "--dir"]).arg(folder).arg(jdk.home().join("lib/modules"));
        Outcome::of_success(&mut jimage).map(drop)
    })
}

/// Where the graphs stay, to be compared.
fn output_folder() -> Result<PathBuf> {
    let folder = workspace().join("target/xtask/peers");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}
