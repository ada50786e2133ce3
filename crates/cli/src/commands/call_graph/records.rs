//! The parts of reports, each as JSON and as text.

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use quadra_callgraph::{CallSite, Chain, Edge, Statistics};
use quadra_ir::text::printable;
use quadra_ir::{MethodId, Program};
use quadra_pipeline::Project;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Analysis;

/// A place in a method.
#[derive(Clone, Serialize)]
pub(super) struct Place {
    pub(super) method: String,
    pub(super) offset: u32,
    file: Option<String>,
    line: Option<u32>,
}

impl Place {
    pub(super) fn new(program: &Program, method: MethodId, offset: u32, line: Option<u32>) -> Self {
        let class = program.method_class(method);
        let file = program
            .try_class(class)
            .ok()
            .and_then(|_| program.class(program.host(class)).source_file);
        let file = file.map(|it| printable(program.text(it)).into_owned());
        Self { method: program.show_method(method), offset, file, line }
    }

    pub(super) fn of_site(program: &Program, method: MethodId, site: &CallSite) -> Self {
        Self::new(program, method, site.offset, site.line)
    }

    pub(super) fn of_edge(project: &Project, edge: Edge) -> Self {
        let site = project.graph.sites(edge.caller).iter().find(|it| it.offset == edge.offset);
        Self::new(project.program(), edge.caller, edge.offset, site.and_then(|it| it.line))
    }

    /// `Main.java:12`, as far as it is known.
    pub(super) fn source(&self) -> String {
        let line = self.line.map_or_else(String::new, |it| format!(":{it}"));
        format!("{}{line}", self.file.as_deref().unwrap_or("unknown source"))
    }
}

/// The first part is what `--delete-call` takes.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{} ({})", self.method, self.offset, self.source())
    }
}

#[derive(Serialize)]
pub(super) struct CallChain {
    calls: Vec<ChainStep>,
    target: String,
}

#[derive(Serialize)]
struct ChainStep {
    #[serde(flatten)]
    place: Place,
    /// Only missing code could make the call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    guessed: bool,
}

impl CallChain {
    pub(super) fn new(project: &Project, chain: &Chain) -> Self {
        let (program, graph) = (project.program(), &project.graph);
        let callees = chain.hops.iter().skip(1).map(|it| it.caller).chain([chain.target]);
        let calls = chain.hops.iter().zip(callees).map(|(hop, callee)| {
            let sites = graph.sites_reaching(hop.caller, callee);
            let guessed =
                sites.filter(|it| it.offset == hop.offset).all(|it| it.only_guesses(callee));
            ChainStep { place: Place::new(program, hop.caller, hop.offset, hop.line), guessed }
        });
        Self { calls: calls.collect(), target: program.show_method(chain.target) }
    }

    pub(super) fn write(&self, out: &mut impl Write, indent: &str) -> io::Result<()> {
        let step = |it: &ChainStep| {
            format!("{}{}", it.place, if it.guessed { ", if missing code calls back" } else { "" })
        };
        self.calls.iter().map(step).chain([self.target.clone()]).enumerate().try_for_each(
            |(at, step)| writeln!(out, "{indent}{}{step}", if at == 0 { "" } else { "  -> " }),
        )
    }
}

/// A heading with a count, and its lines. Nothing if there are none.
pub(super) fn write_section(
    out: &mut impl Write,
    heading: &str,
    lines: &[impl fmt::Display],
) -> io::Result<()> {
    if !lines.is_empty() {
        writeln!(out, "{heading} ({}):", lines.len())?;
    }
    lines.iter().try_for_each(|it| writeln!(out, "  {it}"))
}

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// The name of each figure, with its value for the whole graph and for the application.
pub(super) fn figures(project: &Project) -> [(&'static str, usize, usize); 6] {
    let all = project.graph.statistics(|_| true);
    let own = project.graph.statistics(|it| project.program().is_application_method(it));
    let row = |name, get: fn(Statistics) -> usize| (name, get(all), get(own));
    [
        row("methods", |it| it.methods),
        row("templates", |it| it.templates),
        row("edges", |it| it.edges),
        row("monomorphic_sites", |it| it.monomorphic_sites),
        row("polymorphic_sites", |it| it.polymorphic_sites),
        row("unresolved_sites", |it| it.unresolved_sites),
    ]
}

pub(super) fn figures_json(project: &Project) -> serde_json::Map<String, Value> {
    let pairs = figures(project).map(|(name, all, own)| {
        [(name.into(), all.into()), (format!("application_{name}"), own.into())]
    });
    pairs.into_iter().flatten().collect()
}

/// For `--stats`, and worked out only if that is given.
pub(super) struct Stats<'a>(pub(super) &'a Analysis);

impl Serialize for Stats<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Analysis { project, build_time, update_times } = self.0;
        let mut stats = figures_json(project);
        stats.insert("build_ms".into(), json!(milliseconds(*build_time)));
        stats.insert("update_ms".into(), update_times.iter().map(|&it| milliseconds(it)).collect());
        stats.serialize(serializer)
    }
}
