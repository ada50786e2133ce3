//! The application's part of a call graph, counted as the peers count it.

use std::collections::{BTreeSet, HashSet};
use std::fs;

use anyhow::Result;
use serde_json::Value;

use super::output_folder;
use crate::measure::Meter;
use crate::quadra;
use crate::table::count;

/// Of [`OwnPart::beside`].
pub(super) const HEADINGS: [&str; 8] = [
    "peer",
    "methods only theirs",
    "only ours",
    "of those, run by HotSpot",
    "edges only theirs",
    "only ours",
    "at sites where they have none",
    "into methods they lack",
];

/// The lines of the formats `methods` and `edges`.
#[derive(Default)]
pub(super) struct OwnPart {
    pub(super) methods: BTreeSet<String>,
    pub(super) edges: BTreeSet<String>,
}

impl OwnPart {
    /// Runs this `quadra` command, and saves the part as the drivers do. The peers count neither
    /// the classes of lambdas, nor an edge to the initializers that an instruction may run.
    pub(super) fn of_ours(command: &[&str], prefix: &str) -> Result<Self> {
        let (run, _) = quadra::measure(Meter::ONCE, command.iter().chain(&["--format", "json"]))?;
        let (graph, mut part) =
            (serde_json::from_str::<Value>(&run.outcome.stdout)?, Self::default());
        for method in items(&graph["methods"]).filter(|it| it["application"] == true) {
            let Some(caller) = method["method"].as_str().filter(|it| !it.contains("$$Lambda"))
            else {
                continue;
            };
            part.methods.insert(caller.to_owned());
            for site in items(&method["sites"]) {
                let callees = items(&site["callees"]).filter_map(Value::as_str);
                part.edges.extend(callees.map(|it| format!("{caller}\t{}\t{it}", site["offset"])));
            }
        }
        for (format, lines) in [("methods", &part.methods), ("edges", &part.edges)] {
            let text: String = lines.iter().flat_map(|it| [it, "\n"]).collect();
            fs::write(output_folder()?.join(format!("{prefix}.{format}")), text)?;
        }
        Ok(part)
    }

    /// Reads what a driver saved.
    pub(super) fn of_peer(prefix: &str) -> Result<Self> {
        let read = |format| -> Result<_> {
            let text = fs::read_to_string(output_folder()?.join(format!("{prefix}.{format}")))?;
            Ok(text.lines().map(String::from).collect())
        };
        Ok(Self { methods: read("methods")?, edges: read("edges")? })
    }

    /// What each has that the other lacks, with the signs that our surplus is what they missed.
    pub(super) fn beside(
        &self,
        name: String,
        theirs: &Self,
        executed: &BTreeSet<String>,
    ) -> Vec<String> {
        let (methods, edges) = (&self.methods - &theirs.methods, &self.edges - &theirs.edges);
        let sites: HashSet<_> = theirs.edges.iter().map(|it| site_and_callee(it).0).collect();
        let (at_empty, at_others): (Vec<_>, Vec<_>) =
            edges.iter().map(|it| site_and_callee(it)).partition(|it| !sites.contains(it.0));
        let counts = [
            theirs.methods.difference(&self.methods).count(),
            methods.len(),
            executed.intersection(&methods).count(),
            theirs.edges.difference(&self.edges).count(),
            edges.len(),
            at_empty.len(),
            at_others.iter().filter(|it| methods.contains(it.1)).count(),
        ];
        [name].into_iter().chain(counts.map(|it| count(it as u64))).collect()
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn site_and_callee(edge: &str) -> (&str, &str) {
    edge.rsplit_once('\t').unwrap_or_default()
}
