//! The frame of the commands that report on each method in turn.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use clap::ValueEnum;
use quadra_ir::{Body, LoadError, Program, text};
use quadra_pipeline::{ClassResults, Loaded, Selection};
use serde::Serialize;

use crate::args::Report;
use crate::output::{JsonList, Picture, Sink};
use crate::session::Session;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Dot,
    Svg,
    /// Do the work and print nothing
    None,
}

/// One method's part of the output.
pub(super) enum Part {
    Nothing,
    /// Whole lines, or for [`Format::Json`] one value.
    Text(String),
    Picture(Picture),
}

/// The figures of `--stats`. Synthetic classes, such as lambdas', count only in `quads` and `checks`.
#[derive(Default, Serialize)]
pub(super) struct Stats {
    classes: usize,
    methods: usize,
    quads: usize,
    checks: usize,
    failed: usize,
    synthetic_classes: usize,
}

pub(super) struct EachMethod<'a> {
    pub(super) session: &'a Session,
    pub(super) loaded: &'a Loaded,
    pub(super) report: &'a Report,
    pub(super) format: Format,
    /// Whether text has each class's declarations around its methods.
    pub(super) prints_classes: bool,
}

struct Done {
    part: Part,
    quads: usize,
    checks: usize,
}

impl EachMethod<'_> {
    /// Runs `work` on each selected body in parallel, and writes the parts in order.
    pub(super) fn write(
        &self,
        work: impl Fn(&mut Body) -> Result<Part, LoadError> + Sync,
    ) -> Result<Stats> {
        let program = &self.loaded.program;
        let selection = Selection::with_libraries(program, &self.report.methods)?;
        let mut sink = self.report.sink()?;
        let list = (self.format == Format::Json)
            .then(|| JsonList::open(&mut sink, "methods"))
            .transpose()?;
        let mut writer = Writer { sink, list, picture: Picture::default() };
        let mut stats = Stats::default();
        // A bar would tangle with results that stream to the same terminal.
        let streams =
            matches!(self.format, Format::Text | Format::Json) && io::stdout().is_terminal();
        let bar =
            (!streams).then(|| self.session.progress("classes", Some(selection.classes().len())));

        let measured = |mut body: Body| {
            let part = work(&mut body)?;
            let checks = body.quads().filter(|&quad| body[quad].op.is_check()).count();
            Ok(Done { part, quads: body.quad_count(), checks })
        };
        selection.for_each_body(program, measured, |results| {
            results.problems.iter().for_each(|problem| self.session.problem(problem));
            stats.add(program, &results);
            bar.as_ref().inspect(|bar| bar.set_position(stats.classes as u64));
            writer.class(program, results, self.prints_classes && self.format == Format::Text)
        })?;
        drop(bar);

        writer.finish(self.format)?;
        self.session.warn_of_missing_classes(self.loaded);
        Ok(stats)
    }
}

impl Stats {
    fn add(&mut self, program: &Program, results: &ClassResults<Done>) {
        self.failed += results.problems.len();
        if program.try_class(results.class).is_err() {
            return;
        }
        let is_synthetic = program.host(results.class) != results.class;
        *(if is_synthetic { &mut self.synthetic_classes } else { &mut self.classes }) += 1;
        for done in results.methods.iter().filter_map(|(_, done)| done.as_ref()) {
            self.methods += usize::from(!is_synthetic);
            self.quads += done.quads;
            self.checks += done.checks;
        }
    }
}

struct Writer {
    sink: Sink,
    list: Option<JsonList>,
    picture: Picture,
}

impl Writer {
    fn class(
        &mut self,
        program: &Program,
        results: ClassResults<Done>,
        declare: bool,
    ) -> io::Result<()> {
        let declare = declare && program.try_class(results.class).is_ok();
        if declare {
            self.sink.write_all(text::print_class_header(program, results.class).as_bytes())?;
        }
        for (method, done) in results.methods {
            match (done.map(|done| done.part), &mut self.list) {
                (Some(Part::Text(value)), Some(list)) => list.push(&mut self.sink, &value)?,
                (Some(Part::Text(lines)), None) => self.sink.write_all(lines.as_bytes())?,
                (Some(Part::Picture(picture)), _) => self.picture.append(picture),
                (None, _) if declare => {
                    writeln!(self.sink, "  {}", text::print_method_header(program, method))?
                }
                (None | Some(Part::Nothing), _) => {}
            }
        }
        self.sink.write_all(if declare { b"}\n\n" } else { b"" })
    }

    fn finish(mut self, format: Format) -> Result<()> {
        match (format, self.list) {
            (Format::Dot, _) => self.sink.write_all(self.picture.dot().as_bytes())?,
            (Format::Svg, _) => {
                self.sink.write_all(self.picture.svg("choose methods with --method")?.as_bytes())?
            }
            (_, Some(list)) => list.close(&mut self.sink)?,
            (_, None) => {}
        }
        self.sink.finish()
    }
}
