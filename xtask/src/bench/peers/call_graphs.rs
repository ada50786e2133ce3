//! Call graphs of real applications with the whole JDK, reflection off on both sides.

use std::collections::HashSet;
use std::fs;

use anyhow::Result;
use quadra_testkit::{Jdk, Outcome};

use super::{Peer, SOOT, TAI_E, WALA, headings, output_folder, own_row};
use crate::applications::MEASURED;
use crate::bench::Args;
use crate::measure::Meter;
use crate::quadra;
use crate::table::Table;

/// Our algorithms, and each peer's counterpart.
const ALGORITHMS: [(&str, &[(Peer, &str)]); 3] = [
    ("cpa", &[(WALA, "0-cfa"), (TAI_E, "points-to"), (SOOT, "spark")]),
    ("rta", &[(WALA, "rta"), (SOOT, "rta")]),
    ("cha", &[(WALA, "cha"), (TAI_E, "cha"), (SOOT, "cha")]),
];

pub(super) fn compare(args: &Args) -> Result<()> {
    let mut table = Table::new(
        "Call graphs beside the peers, reflection off",
        &headings(&["methods", "application's methods", "edges from them"]),
    );
    for application in &MEASURED {
        for (algorithm, peers) in ALGORITHMS {
            let name = |who: &str| format!("{}/{algorithm}/{who}", application.name);
            let chosen = peers.iter().filter(|(peer, _)| args.filter.keeps(&name(peer.name)));
            let peers: Vec<_> = chosen.collect();
            if peers.is_empty() {
                continue;
            }
            let jar = application.job()?.class_path[0].display().to_string();
            let main = application.main;
            let graph = [
                "callgraph",
                &jar,
                "--main",
                main,
                "--algorithm",
                algorithm,
                "--reflection",
                "off",
            ];
            let (ours, stats) =
                quadra::measure(args.meter, graph.into_iter().chain(["--format", "none"]))?;
            let classes = classes_in(&jar)?;
            let part =
                |format| application_part(&graph, format, &classes, &prefix(&name("quadra")));
            let sizes = [stats.count("methods")?, part("methods")?, part("edges")?];
            table.row(own_row(name("quadra"), &ours, &sizes));
            for (peer, theirs) in peers {
                let name = name(peer.name);
                let run = peer.measure(args.meter, &[], &[theirs, &jar, main, &prefix(&name)])?;
                let figures = ["methods", "application_methods", "application_edges"];
                table.row(run.row(format!("{name} ({theirs})"), &ours, &figures));
            }
        }
    }
    table.print();
    Ok(())
}

/// The start of the file names for a row's methods and edges.
fn prefix(row: &str) -> String {
    row.replace('/', "-")
}

fn classes_in(jar: &str) -> Result<HashSet<String>> {
    let listing = Outcome::of_success(Jdk::installed().tool("jar").args(["tf", jar]))?.stdout;
    let classes = listing.lines().filter_map(|entry| entry.strip_suffix(".class"));
    Ok(classes.map(|class| class.replace('/', ".")).collect())
}

/// Saves, as the drivers do, the lines of our graph that start with a method of these classes or
/// of their lambdas, and counts them.
fn application_part(
    graph: &[&str],
    format: &str,
    classes: &HashSet<String>,
    prefix: &str,
) -> Result<u64> {
    let (run, _) = quadra::measure(Meter::ONCE, graph.iter().chain(&["--format", format]))?;
    let is_own = |line: &&str| {
        let method = line.split('(').next().unwrap_or_default();
        let class = method.split_once("$$Lambda").or_else(|| method.rsplit_once('.'));
        class.is_some_and(|(class, _)| classes.contains(class))
    };
    let lines: Vec<&str> = run.outcome.stdout.split_inclusive('\n').filter(is_own).collect();
    fs::write(output_folder()?.join(format!("{prefix}.{format}")), lines.concat())?;
    Ok(lines.len() as u64)
}
