//! A graph in a few lines.

use std::io::{self, Write};

use quadra_pipeline::Project;

use super::View;
use crate::commands::call_graph::gaps::Gaps;
use crate::commands::call_graph::records::figures;
use crate::output::Sink;

impl View<'_> {
    pub(super) fn write_summary(&self, out: &mut Sink) -> io::Result<()> {
        let (project, options) = (self.project, self.project.graph.options());
        let plural = if options.roots.len() == 1 { "" } else { "s" };
        writeln!(
            out,
            "Call graph by {}, from {} root{plural}\n",
            options.algorithm,
            options.roots.len()
        )?;
        writeln!(out, "{:26}{:>10}{:>13}", "", "all", "application")?;
        let components = ("largest recursive component", largest_component(project));
        for (name, all, own) in
            figures(project).into_iter().chain([(components.0, components.1.0, components.1.1)])
        {
            writeln!(out, "{:28}{all:>8}{own:>13}", name.replace('_', " "))?;
        }
        writeln!(out)?;
        Gaps::new(project).write(out)
    }
}

/// Its size, and how many of its methods are the application's.
pub(super) fn largest_component(project: &Project) -> (usize, usize) {
    let largest = project
        .graph
        .recursive_components(project.program())
        .into_iter()
        .next()
        .unwrap_or_default();
    (
        largest.len(),
        largest.iter().filter(|&&it| project.program().is_application_method(it)).count(),
    )
}
