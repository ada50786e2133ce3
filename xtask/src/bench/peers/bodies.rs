//! Lifting and analysing every body of `java.base`.

use anyhow::Result;

use super::{Peer, SOOT, WALA, headings, own_row};
use crate::bench::Args;
use crate::bench::java_base::INPUT;
use crate::quadra;
use crate::table::Table;

/// The drivers' name for the work, our command, and the peers that can do it.
const WORK: [(&str, &str, &[Peer]); 3] = [
    ("lift", "lift", &[WALA, SOOT]),
    ("liveness", "analyze liveness", &[SOOT]),
    ("reaching-defs", "analyze reaching-defs", &[SOOT]),
];

/// Without the optimizing compiler, both peers finish this work a third sooner on two cores.
const JVM_OPTIONS: [&str; 1] = ["-XX:TieredStopAtLevel=1"];

/// Tai-e's own frontend (0.5.4 and later) is not on Maven Central, and earlier releases lift with
/// Soot. In a separate run, 0.5.5-SNAPSHOT lifted `java.base` this many times as fast as WALA.
const TAI_E_OVER_WALA: f64 = 1.4;

pub(super) fn compare(args: &Args) -> Result<()> {
    let mut table = Table::new("java.base, beside the peers", &headings(&["bodies", "statements"]));
    for (work, command, peers) in WORK {
        let name = |peer: &Peer| format!("{work}/{}", peer.name);
        let peers: Vec<_> = peers.iter().filter(|peer| args.filter.keeps(&name(peer))).collect();
        if peers.is_empty() {
            continue;
        }
        let (ours, stats) = quadra::measure(args.meter, command.split(' ').chain(INPUT))?;
        let sizes: Vec<u64> =
            ["methods", "quads"].iter().flat_map(|key| stats.count(key)).collect();
        table.row(own_row(format!("{work}/quadra"), &ours, &sizes));
        for peer in peers {
            let run = peer.measure(args.meter, &JVM_OPTIONS, &[work])?;
            table.row(run.row(name(peer), &ours, &["methods", "statements"]));
            if peer.name == WALA.name && !run.measurement.timed_out {
                let seconds = run.measurement.seconds / TAI_E_OVER_WALA;
                table.row([
                    format!("{work}/tai-e, estimated as wala / {TAI_E_OVER_WALA}"),
                    format!("{seconds:.3} s"),
                    String::new(),
                    format!("{:.1}", seconds / ours.seconds),
                ]);
            }
        }
    }
    table.print();
    Ok(())
}
