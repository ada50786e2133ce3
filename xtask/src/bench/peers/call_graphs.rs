//! Call graphs of real applications with the whole JDK, reflection off on both sides.

use anyhow::Result;

use super::own_part::{HEADINGS, OwnPart};
use super::{Peer, SOOT, TAI_E, WALA, WALA_WITH_MAPS, headings, own_row};
use crate::applications::MEASURED;
use crate::bench::Args;
use crate::quadra;
use crate::table::Table;

/// Our algorithms, and each peer's counterpart.
const ALGORITHMS: [(&str, &[(Peer, &str)]); 3] = [
    (
        "cpa",
        &[
            (WALA, "0-cfa"),
            (WALA_WITH_MAPS, "0-cfa-with-maps"),
            (TAI_E, "points-to"),
            (SOOT, "spark"),
        ],
    ),
    ("rta", &[(WALA, "rta"), (SOOT, "rta")]),
    ("cha", &[(WALA, "cha"), (TAI_E, "cha"), (SOOT, "cha")]),
];

pub(super) fn compare(args: &Args) -> Result<()> {
    let mut table = Table::new(
        "Call graphs beside the peers, reflection off",
        &headings(&["methods", "application's methods", "edges from them"]),
    );
    let mut differences = Table::new("The application's part beside WALA's 0-CFA", &HEADINGS);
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
            let own = OwnPart::of_ours(&graph, &prefix(&name("quadra")))?;
            let sizes = [stats.count("methods")?, own.methods.len() as u64, own.edges.len() as u64];
            table.row(own_row(name("quadra"), &ours, &sizes));
            for (peer, theirs) in peers {
                let name = name(peer.name);
                let run = peer.measure(args.meter, &[], &[theirs, &jar, main, &prefix(&name)])?;
                let figures = ["methods", "application_methods", "application_edges"];
                table.row(run.row(format!("{name} ({theirs})"), &ours, &figures));
                // Only WALA numbers its sites as we do.
                if theirs.starts_with("0-cfa") && !run.measurement.timed_out {
                    let theirs = OwnPart::of_peer(&prefix(&name))?;
                    differences.row(own.beside(name, &theirs, &application.executed_methods()?));
                }
            }
        }
    }
    table.print();
    differences.print();
    Ok(())
}

/// The start of the file names for a row's methods and edges.
fn prefix(row: &str) -> String {
    row.replace('/', "-")
}
