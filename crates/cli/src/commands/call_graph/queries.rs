//! `quadra callers`, `callees`, `path` and `unreachable`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::Args;
use quadra_callgraph::Edge;
use quadra_ir::MethodId;
use quadra_pipeline::{MethodPattern, Project};
use serde::Serialize;
use serde_json::json;

use super::gaps::Gaps;
use super::records::{CallChain, Place, write_section};
use super::{Format, GraphArgs, Wanted};
use crate::args::{Inputs, pattern};
use crate::session::Session;

/// A question about some methods.
#[derive(Args)]
struct Question {
    /// The methods to ask about: `a.B.run`, `B#run`, `run(int, String)`, `a.B.run(I)V` or `a.*`
    #[arg(value_name = "PATTERN", value_parser = pattern)]
    pattern: MethodPattern,
    #[command(flatten)]
    inputs: Inputs,
    /// How to print the answer
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Callers,
    Callees,
}

#[derive(Args)]
pub(crate) struct Neighbours {
    /// Answer for each template of a method, with the classes of its parameters
    #[arg(long)]
    templates: bool,
    #[command(flatten)]
    question: Question,
}

/// The answer for one method or template.
#[derive(Serialize)]
struct Answer {
    method: String,
    reachable: bool,
    calls: Vec<Call>,
}

#[derive(Serialize)]
struct Call {
    #[serde(flatten)]
    place: Place,
    callee: String,
}

impl Neighbours {
    pub(crate) fn run(self, session: &Session, direction: Direction) -> Result<ExitCode> {
        let Question { pattern, inputs, format, graph } = &self.question;
        let analysis = graph.analyse(session, &inputs.inputs)?;
        let (project, mut answers) = (&analysis.project, Vec::new());
        let asked = Asked { project, direction, wanted: graph.wanted(project)? };
        for method in subjects(project, pattern)? {
            match self.templates && project.graph.contains(method) {
                true => answers.extend(asked.about_templates(method)),
                false => answers.push(asked.about_method(method)),
            }
        }
        graph.write(*format, &json!({ "methods": answers }), |out| {
            for Answer { method, reachable, calls } in &answers {
                writeln!(out, "{method}{}", if *reachable { "" } else { " is unreachable" })?;
                for Call { place, callee } in calls {
                    match direction {
                        Direction::Callers => writeln!(out, "  <- {place}")?,
                        Direction::Callees => {
                            writeln!(out, "  @{} ({}) -> {callee}", place.offset, place.source())?
                        }
                    }
                }
            }
            Ok(())
        })?;
        graph.finish(session, analysis)?;
        Ok(answer(answers.iter().any(|it| it.reachable)))
    }
}

struct Asked<'a> {
    project: &'a Project,
    direction: Direction,
    wanted: Wanted,
}

impl Asked<'_> {
    fn about_method(&self, method: MethodId) -> Answer {
        let (program, graph) = (self.project.program(), &self.project.graph);
        let edges = match self.direction {
            Direction::Callers => graph.edges_to(&[method]),
            Direction::Callees => graph.edges_from(method).collect(),
        };
        let calls = edges.into_iter().filter_map(|it| self.call(it)).collect();
        sorted_answer(program.show_method(method), graph.contains(method), calls)
    }

    fn about_templates(&self, method: MethodId) -> impl Iterator<Item = Answer> {
        let (program, graph) = (self.project.program(), &self.project.graph);
        graph.templates(program, method).into_iter().map(move |template| {
            let pairs: Vec<_> = match self.direction {
                Direction::Callers => graph
                    .template_callers(program, &template)
                    .into_iter()
                    .map(|it| (it, template.clone()))
                    .collect(),
                Direction::Callees => graph
                    .template_callees(program, &template)
                    .into_iter()
                    .map(|it| (template.clone(), it))
                    .collect(),
            };
            let mut calls = Vec::new();
            for (caller, callee) in pairs {
                for offset in graph.template_sites_reaching(&caller, &callee) {
                    let Some(mut call) = self.call(Edge {
                        caller: caller.method(),
                        offset,
                        callee: callee.method(),
                    }) else {
                        continue;
                    };
                    (call.place.method, call.callee) = (caller.show(program), callee.show(program));
                    calls.push(call);
                }
            }
            sorted_answer(template.show(program), true, calls)
        })
    }

    fn call(&self, edge: Edge) -> Option<Call> {
        let other = if self.direction == Direction::Callers { edge.caller } else { edge.callee };
        let callee = self.project.program().show_method(edge.callee);
        self.wanted.has(other).then(|| Call { place: Place::of_edge(self.project, edge), callee })
    }
}

fn sorted_answer(method: String, reachable: bool, mut calls: Vec<Call>) -> Answer {
    calls.sort_by_cached_key(|it| (it.place.method.clone(), it.place.offset, it.callee.clone()));
    Answer { method, reachable, calls }
}

fn answer(is_yes: bool) -> ExitCode {
    if is_yes { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Print a shortest chain of calls from a root to a method, or exit with 1
#[derive(Args)]
#[command(after_help = "Example:\n  quadra path 'Runtime#exec' app.jar -cp 'lib/*'")]
pub(crate) struct Path {
    #[command(flatten)]
    question: Question,
}

impl Path {
    pub(crate) fn run(self, session: &Session) -> Result<ExitCode> {
        let Question { pattern, inputs, format, graph } = &self.question;
        let analysis = graph.analyse(session, &inputs.inputs)?;
        let (project, program) = (&analysis.project, analysis.project.program());
        let (mut targets, wanted) = (subjects(project, pattern)?, graph.wanted(project)?);
        targets.retain(|&it| wanted.has(it));
        let found = project.graph.path(program, &targets);
        if let Some(chain) = &found {
            let first = chain.hops.first().map_or(chain.target, |it| it.caller);
            let from_root = project.graph.options().roots.contains(&first);
            if !from_root {
                session.note(
                    "note: no root calls it; the chain starts at what prepares a root, or at what \
                     missing code or the JVM may call",
                );
            }
            let chain = CallChain::new(project, chain);
            graph.write(
                *format,
                &json!({ "reachable": true, "from_root": from_root, "path": chain }),
                |out| chain.write(out, ""),
            )?;
        } else {
            let (gaps, names) = (
                Gaps::new(project),
                Vec::from_iter(targets.iter().map(|&it| program.show_method(it))),
            );
            let mut record = if *format == Format::Json { gaps.json() } else { Default::default() };
            record.extend([("reachable".into(), false.into()), ("methods".into(), json!(names))]);
            graph.write(*format, &record, |out| {
                names.iter().try_for_each(|it| writeln!(out, "{it} is unreachable"))?;
                gaps.write(out)
            })?;
            if gaps.outside_jdk() > 0 && !project.is_library() {
                session
                    .note("note: if a framework calls the application, try --entry or --library");
            }
        }
        graph.finish(session, analysis)?;
        Ok(answer(found.is_some()))
    }
}

/// List the application's dead classes and methods
#[derive(Args)]
#[command(after_help = "Example:\n  quadra unreachable app.jar --main com.example.Main")]
pub(crate) struct Unreachable {
    #[command(flatten)]
    inputs: Inputs,
    /// How to print the lists
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    graph: GraphArgs,
}

impl Unreachable {
    pub(crate) fn run(self, session: &Session) -> Result<ExitCode> {
        let analysis = self.graph.analyse(session, &self.inputs.inputs)?;
        let (project, program) = (&analysis.project, analysis.project.program());
        let (dead, wanted, gaps) =
            (project.dead_code(), self.graph.wanted(project)?, Gaps::new(project));
        let classes =
            dead.classes.iter().filter(|&&it| program.methods(it).iter().any(|&it| wanted.has(it)));
        let classes: Vec<_> = classes.map(|&it| program.show_class(it)).collect();
        let methods: Vec<_> = dead
            .methods
            .iter()
            .filter(|&&it| wanted.has(it))
            .map(|&it| program.show_method(it))
            .collect();
        self.graph.write(
            self.format,
            &json!({ "classes": classes, "methods": methods }),
            |out| {
                write_section(out, "Unreachable classes", &classes)?;
                write_section(out, "Unreachable methods", &methods)
            },
        )?;
        if gaps.outside_jdk() > 0 && !methods.is_empty() {
            session.warn(format_args!(
                "unresolved sites may reach some of these; `quadra callgraph` lists all {}",
                gaps.outside_jdk()
            ));
        }
        self.graph.finish(session, analysis)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The methods that a question is about. A forgotten library is as likely as a wrong name.
fn subjects(project: &Project, pattern: &MethodPattern) -> Result<Vec<MethodId>> {
    project.find(pattern).map_err(|error| anyhow!("{error} (for a library, add its jar with -cp)"))
}
