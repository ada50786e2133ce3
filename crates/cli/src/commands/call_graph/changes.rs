//! What a new build changed, as `impact` and `watch` report it.

use std::fmt;
use std::io::{self, Write};

use quadra_callgraph::Edge;
use quadra_ir::{MethodId, Program};
use quadra_pipeline::Update;
use serde::Serialize;

use super::Wanted;
use super::records::write_section;

/// Each list is sorted.
#[derive(Serialize)]
pub(super) struct Changes {
    changed: Vec<String>,
    added: Vec<String>,
    removed: Vec<String>,
    methods_gained: Vec<String>,
    methods_lost: Vec<String>,
    edges_gained: Vec<Call>,
    edges_lost: Vec<Call>,
    templates_gained: usize,
    templates_lost: usize,
    methods_reanalysed: usize,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Call {
    caller: String,
    offset: u32,
    callee: String,
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{} -> {}", self.caller, self.offset, self.callee)
    }
}

impl Changes {
    /// An edge that only moved to another offset is left out.
    pub(super) fn new(program: &Program, update: Update, wanted: &Wanted) -> Self {
        let difference = update.difference.without_moved_edges();
        let names = |methods: &[MethodId]| {
            sorted(methods.iter().filter(|&&it| wanted.has(it)).map(|&it| program.show_method(it)))
        };
        let call = |it: &Edge| Call {
            caller: program.show_method(it.caller),
            offset: it.offset,
            callee: program.show_method(it.callee),
        };
        let calls =
            |edges: &[Edge]| sorted(edges.iter().filter(|it| wanted.has(it.caller)).map(call));
        Self {
            changed: names(&update.changed),
            added: names(&update.added),
            removed: names(&update.removed),
            methods_gained: names(&difference.methods_gained),
            methods_lost: names(&difference.methods_lost),
            edges_gained: calls(&difference.edges_gained),
            edges_lost: calls(&difference.edges_lost),
            templates_gained: difference.templates_gained.len(),
            templates_lost: difference.templates_lost.len(),
            methods_reanalysed: difference.methods_reanalysed,
        }
    }

    pub(super) fn write_methods(&self, out: &mut impl Write) -> io::Result<()> {
        write_section(out, "Changed methods", &self.changed)?;
        write_section(out, "Added methods", &self.added)?;
        write_section(out, "Removed methods", &self.removed)?;
        write_section(out, "Now reachable", &self.methods_gained)?;
        write_section(out, "No longer reachable", &self.methods_lost)
    }

    pub(super) fn write_edges(&self, out: &mut impl Write) -> io::Result<()> {
        write_section(out, "Edges gained", &self.edges_gained)?;
        write_section(out, "Edges lost", &self.edges_lost)
    }

    /// `+2 -0 methods, +3 -1 edges`.
    pub(super) fn totals(&self) -> String {
        let methods =
            format!("+{} -{} methods", self.methods_gained.len(), self.methods_lost.len());
        format!("{methods}, +{} -{} edges", self.edges_gained.len(), self.edges_lost.len())
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items
}
