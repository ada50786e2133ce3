//! The parts of reports, each as JSON and as text.

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use quadra_callgraph::{CallSite, Chain, Edge, Gap, Statistics};
use quadra_ir::text::printable;
use quadra_ir::{LoaderId, MethodId, Program};
use quadra_pipeline::Project;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Analysis;

/// A text report names at most this many unresolved sites and missing classes.
const SHOWN: usize = 20;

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
    calls: Vec<Place>,
    target: String,
}

impl CallChain {
    pub(super) fn new(program: &Program, chain: &Chain) -> Self {
        let calls = chain.hops.iter().map(|it| Place::new(program, it.caller, it.offset, it.line));
        Self { calls: calls.collect(), target: program.show_method(chain.target) }
    }

    pub(super) fn write(&self, out: &mut impl Write, indent: &str) -> io::Result<()> {
        let steps = self.calls.iter().map(Place::to_string).chain([self.target.clone()]);
        steps.enumerate().try_for_each(|(at, step)| {
            writeln!(out, "{indent}{}{step}", if at == 0 { "" } else { "  -> " })
        })
    }
}

/// What the graph could not follow.
#[derive(Serialize)]
pub(super) struct Gaps {
    unresolved: Vec<UnresolvedSite>,
    missing_classes: Vec<String>,
}

#[derive(Serialize)]
struct UnresolvedSite {
    #[serde(flatten)]
    place: Place,
    reason: String,
    in_jdk: bool,
}

impl Gaps {
    pub(super) fn new(project: &Project) -> Self {
        let program = project.program();
        let mut unresolved = project.graph.unresolved(program);
        // The user's own sites first, and causes ahead of what follows from them.
        unresolved.sort_by_key(|it| {
            (it.gap == Gap::UnknownReceiver, !program.is_application_method(it.method))
        });
        let sites = unresolved.into_iter().map(|it| UnresolvedSite {
            place: Place::of_site(program, it.method, it.site),
            reason: it.gap.show(program),
            in_jdk: program.class_loader(program.method_class(it.method)) == LoaderId::BOOT
                && !program.is_application_method(it.method),
        });
        Self { unresolved: sites.collect(), missing_classes: project.missing_classes() }
    }

    pub(super) fn outside_jdk(&self) -> usize {
        self.unresolved.iter().filter(|it| !it.in_jdk).count()
    }

    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let own = self.outside_jdk();
        writeln!(out, "Unresolved sites: {own}, and {} in the JDK", self.unresolved.len() - own)?;
        let sites = self.unresolved.iter().filter(|it| !it.in_jdk);
        write_some(out, sites.map(|it| format!("{}: {}", it.place, it.reason)), own)?;
        if !self.missing_classes.is_empty() {
            writeln!(out, "Missing classes: {}", self.missing_classes.len())?;
        }
        write_some(out, self.missing_classes.iter().cloned(), self.missing_classes.len())
    }
}

fn write_some(
    out: &mut impl Write,
    lines: impl Iterator<Item = String>,
    count: usize,
) -> io::Result<()> {
    lines.take(SHOWN).try_for_each(|it| writeln!(out, "  {it}"))?;
    match count.saturating_sub(SHOWN) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more, which --format json lists"),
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
