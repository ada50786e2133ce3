//! A whole graph, in each of `callgraph`'s formats.

mod other_tools;
mod summary;

use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;
use quadra_callgraph::{CallSite, SiteKind};
use quadra_ir::{MethodId, Program};
use quadra_pipeline::Project;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::summary::largest_component;
use super::Wanted;
use super::gaps::Gaps;
use super::records::figures_json;
use crate::output::{Arrow, JsonList, Picture, Sink};

/// How many methods are formatted at a time, on all cores.
const BATCH: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum GraphFormat {
    /// A summary
    Text,
    /// The reachable methods, one a line
    Methods,
    /// Caller, bytecode offset and callee, separated by tabs
    Edges,
    Json,
    Dot,
    Svg,
    /// The lines of the java-callgraph tool
    JavaCallgraph,
    /// The JSON of the JCG test suite
    Jcg,
    None,
}

/// The part of a graph to print.
pub(super) struct View<'a> {
    pub(super) project: &'a Project,
    /// The methods whose calls are shown.
    pub(super) callers: Wanted,
    /// The methods that may appear at all.
    pub(super) kept: Wanted,
}

/// A view's methods, numbered in the order of their names.
struct Listing<'a> {
    view: &'a View<'a>,
    program: &'a Program,
    methods: Vec<(String, MethodId)>,
    numbers: FxHashMap<MethodId, usize>,
}

impl View<'_> {
    pub(super) fn write(&self, out: &mut Sink, format: GraphFormat) -> Result<()> {
        let listing = || Listing::new(self);
        match format {
            GraphFormat::None => {}
            GraphFormat::Text => self.write_summary(out)?,
            GraphFormat::Methods => {
                listing().callers().try_for_each(|it| writeln!(out, "{}", it.0))?
            }
            GraphFormat::Edges => {
                listing().for_each(Listing::edge_lines, |it| out.write_all(it.as_bytes()))?
            }
            GraphFormat::JavaCallgraph => listing().write_java_callgraph(out)?,
            GraphFormat::Json => listing().write_json(out)?,
            GraphFormat::Jcg => listing().write_jcg(out)?,
            GraphFormat::Dot => out.write_all(listing().picture().dot().as_bytes())?,
            GraphFormat::Svg => {
                let svg = listing().picture().svg("narrow it with --application or --around")?;
                out.write_all(svg.as_bytes())?;
            }
        }
        Ok(())
    }
}

impl<'a> Listing<'a> {
    fn new(view: &'a View) -> Self {
        let program = view.project.program();
        let kept: Vec<_> = view.project.graph.methods().filter(|&it| view.kept.has(it)).collect();
        let mut methods: Vec<_> =
            kept.into_par_iter().map(|it| (program.show_method(it), it)).collect();
        methods.par_sort_unstable();
        let numbers = methods.iter().enumerate().map(|(number, it)| (it.1, number)).collect();
        Self { view, program, methods, numbers }
    }

    fn callers(&self) -> impl Iterator<Item = &(String, MethodId)> {
        self.methods.iter().filter(|it| self.view.callers.has(it.1))
    }

    fn sites(&self, method: MethodId) -> &'a [CallSite] {
        self.view.project.graph.sites(method)
    }

    /// The ascending numbers of those that are kept.
    fn numbered(&self, methods: impl IntoIterator<Item = MethodId>) -> Vec<usize> {
        let mut numbers: Vec<_> =
            methods.into_iter().filter_map(|it| self.numbers.get(&it).copied()).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    fn for_each(
        &self,
        render: impl Fn(&Self, MethodId) -> String + Sync,
        mut write: impl FnMut(&str) -> io::Result<()>,
    ) -> io::Result<()> {
        for batch in self.callers().collect::<Vec<_>>().chunks(BATCH) {
            let parts: Vec<_> = batch.par_iter().map(|it| render(self, it.1)).collect();
            parts.iter().try_for_each(|it| write(it))?;
        }
        Ok(())
    }

    fn name(&self, method: MethodId) -> &str {
        &self.methods[self.numbers[&method]].0
    }

    /// In the order of `sort` in the C locale, so that `comm` and `join` take them.
    fn edge_lines(&self, caller: MethodId) -> String {
        let groups = self.sites(caller).chunk_by(|a, b| a.offset == b.offset);
        let mut groups: Vec<_> =
            groups.map(|it| (format!("{}\t{}\t", self.name(caller), it[0].offset), it)).collect();
        groups.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut lines = String::new();
        for (start, sites) in groups {
            let callees =
                sites.iter().flat_map(|it| it.callees().iter().chain(it.implicit_callees()));
            self.numbered(callees.copied())
                .into_iter()
                .for_each(|it| lines.extend([&start, &self.methods[it].0, "\n"]));
        }
        lines
    }

    fn write_json(&self, out: &mut Sink) -> io::Result<()> {
        let (project, program) = (self.view.project, self.program);
        let names = |methods: &[MethodId]| -> Vec<_> {
            self.numbered(methods.iter().copied())
                .into_iter()
                .map(|it| &self.methods[it].0)
                .collect()
        };
        let mut statistics = figures_json(project);
        statistics.insert("largest_component".into(), largest_component(project).0.into());
        let options = project.graph.options();
        let mut head = json!({ "algorithm": options.algorithm.name(), "roots": names(&options.roots), "statistics": statistics });
        if let Value::Object(head) = &mut head {
            head.extend(Gaps::new(project).json());
        }
        let method = |_: &Self, method| {
            let site = |it: &CallSite| {
                let declared = if let SiteKind::Call(_, named) = it.kind {
                    Some(program.show_method_ref(named))
                } else {
                    None
                };
                json!({ "offset": it.offset, "line": it.line, "declared": declared, "callees": names(it.callees()), "implicit": names(it.implicit_callees()) })
            };
            let sites: Vec<_> = self.sites(method).iter().map(site).collect();
            json!({ "method": self.name(method), "application": program.is_application_method(method), "sites": sites }).to_string()
        };
        let mut list = JsonList::open_after(out, &head, "methods")?;
        self.for_each(method, |it| list.push(out, it))?;
        list.close(out)
    }

    /// One arrow for each caller and callee, dashed if no instruction names the call.
    fn picture(&self) -> Picture {
        let (mut picture, mut boxes) = (Picture::default(), FxHashMap::default());
        let mut box_of = |picture: &mut Picture, number: usize| {
            *boxes.entry(number).or_insert_with(|| picture.add_box(self.methods[number].0.clone()))
        };
        for &(_, caller) in self.callers() {
            let from = box_of(&mut picture, self.numbers[&caller]);
            let named =
                self.numbered(self.sites(caller).iter().flat_map(CallSite::callees).copied());
            for callee in
                self.numbered(self.view.project.graph.edges_from(caller).map(|it| it.callee))
            {
                let arrow = Arrow {
                    label: String::new(),
                    is_dashed: named.binary_search(&callee).is_err(),
                };
                let to = box_of(&mut picture, callee);
                picture.add_arrow(from, to, arrow);
            }
        }
        picture
    }
}
