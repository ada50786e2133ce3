//! `quadra slice`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use quadra_alias::Analysis;
use quadra_imp::{ImpProgram, VariableId};
use quadra_ir::Program;
use quadra_ir::text::printable;
use quadra_pipeline::{ImpSlice, LineSlice, Selection, SliceRequest, TextFormat, read_imp};
use serde_json::{Value, json};

use crate::args::{Common, Report};
use crate::output::{Sink, write_json};
use crate::session::{Session, abandon};

/// Find the statements that can affect some variables at a location, or that it can affect
#[derive(Args)]
#[command(after_help = "Examples:\n  quadra slice p1.imp x\n  \
    quadra slice classes total --at Cart.java:42 --source-path src")]
pub(crate) struct Slice {
    /// An .imp file, or a class file, folder, jar, jrt:/MODULE or .quads file
    input: PathBuf,
    /// Variables or fields [default: those that the statement reads]
    #[arg(value_name = "VARIABLE", value_delimiter = ',')]
    variables: Vec<String>,
    /// A label in IMP [default: the last], or File.java:LINE
    #[arg(long, value_name = "LOCATION")]
    at: Option<String>,
    /// Find what the statement can affect
    #[arg(long)]
    forward: bool,
    /// Also show the directly relevant variables at each statement
    #[arg(long, conflicts_with = "forward")]
    relevant: bool,
    /// Folders of Java sources, separated as in a class path, to print each line's text from
    #[arg(long, value_name = "PATH")]
    source_path: Option<OsString>,
    /// The alias analysis that follows fields and arrays
    #[arg(long, value_name = "ANALYSIS", default_value = Analysis::default().name())]
    alias: Analysis,
    /// How to print the slice
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    /// The labels or line numbers alone
    Lines,
    Json,
    /// An IMP program that runs
    Imp,
    /// Do the work and print nothing
    None,
}

const CRITERIA: &str = "*** SLICING CRITERIA ***";
const RELEVANT: &str = "*** DIRECTLY RELEVANT VARIABLES ***";

impl Slice {
    pub(super) fn run(self, session: &Session) -> Result<ExitCode> {
        let names = self.variables.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        let request = SliceRequest {
            location: self.at.clone(),
            variables: names.map(String::from).collect(),
            is_forward: self.forward,
            lists_relevant: self.relevant,
        };
        let mut out = self.report.sink()?;
        let numbers = match TextFormat::of(&self.input) {
            Some(TextFormat::Imp) => self.slice_imp(&request, &mut out)?,
            _ => self.slice_classes(session, &request, &mut out)?,
        };
        if self.format == Format::Lines {
            numbers.iter().try_for_each(|number| writeln!(out, "{number}"))?;
        }
        out.finish()?;
        self.common.write_stats(&json!({ "lines": numbers.len() }))?;
        Ok(ExitCode::SUCCESS)
    }

    /// Writes any format but the numbers alone, and gives those.
    fn slice_imp(&self, request: &SliceRequest, out: &mut Sink) -> Result<BTreeSet<u32>> {
        let imp = read_imp(&self.input)?;
        let slice = ImpSlice::new(&imp, request)?;
        let report = ImpReport { imp: &imp, slice: &slice };
        match self.format {
            Format::Text => report.write_text(out)?,
            Format::Json => write_json(out, &self.with_direction(report.json()))?,
            Format::Imp => write!(out, "{}", slice.runnable)?,
            Format::Lines | Format::None => {}
        }
        let labels = slice.statements.statements().iter().filter_map(|it| it.label).collect();
        abandon((imp, slice));
        Ok(labels)
    }

    fn slice_classes(
        &self,
        session: &Session,
        request: &SliceRequest,
        out: &mut Sink,
    ) -> Result<BTreeSet<u32>> {
        ensure!(self.format != Format::Imp, "--format imp is for .imp files; use text or lines");
        let loaded = self.common.load(session, std::slice::from_ref(&self.input))?;
        let program = &loaded.program;
        let selection = Selection::new(program, &self.report.methods)?;
        let slice = LineSlice::new(program, &selection, self.alias, request)?;
        let report =
            LineReport { program, source: self.read_source(session, &slice)?, slice: &slice };
        match self.format {
            Format::Text => report.write_text(out)?,
            Format::Json => write_json(out, &self.with_direction(report.json()))?,
            Format::Imp | Format::Lines | Format::None => {}
        }
        session.warn_of_missing_classes(&loaded);
        abandon(loaded);
        Ok(slice.lines)
    }

    /// The lines of the slice's file, if `--source-path` has it.
    fn read_source(&self, session: &Session, slice: &LineSlice) -> Result<Vec<String>> {
        let Some(roots) = &self.source_path else { return Ok(Vec::new()) };
        let Some(path) = slice.file.find(std::env::split_paths(roots)) else {
            session.warn(format_args!("{} is not on the source path", slice.file.path));
            return Ok(Vec::new());
        };
        let bytes =
            std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        // Java ends a line with CR, LF or both (JLS 3.4).
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        Ok(text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(String::from).collect())
    }

    fn with_direction(&self, mut report: Value) -> Value {
        report["direction"] = if self.forward { "forward" } else { "backward" }.into();
        report
    }
}

struct ImpReport<'a> {
    imp: &'a ImpProgram,
    slice: &'a ImpSlice,
}

impl ImpReport<'_> {
    fn write_text(&self, out: &mut Sink) -> Result<()> {
        let Self { imp, slice } = self;
        writeln!(out, "*** ORIGINAL PROGRAM ***\n{imp}\n{CRITERIA}")?;
        writeln!(out, "Location: {}", imp.show_statement(slice.location))?;
        writeln!(out, "Variables: [{}]\n", self.names(&slice.variables).join(", "))?;
        if slice.relevant.is_some() {
            writeln!(out, "{RELEVANT}")?;
            for (index, names) in self.relevant() {
                writeln!(out, "{:<39} [{}]", imp.show_statement(index), names.join(", "))?;
            }
            writeln!(out)?;
        }
        writeln!(out, "*** SLICED PROGRAM (WITHOUT VARIABLE DECLARATIONS) ***")?;
        Ok(out.write_all(slice.statements.listing().as_bytes())?)
    }

    fn json(&self) -> Value {
        let Self { imp, slice } = self;
        let statement = |program: &ImpProgram, index: usize| {
            let statement = &program.statements()[index];
            json!({"label": statement.label, "line": statement.line, "text": program.show_statement(index)})
        };
        let kept = slice.statements.statements().iter().enumerate();
        let kept =
            kept.filter_map(|(index, it)| it.label.map(|_| statement(&slice.statements, index)));
        let mut report = json!({
            "program": imp.name(),
            "location": statement(imp, slice.location),
            "variables": self.names(&slice.variables),
            "slice": kept.collect::<Value>(),
        });
        if slice.relevant.is_some() {
            let entry = |(index, names): (usize, _)| json!({"label": imp.statements()[index].label, "variables": names});
            report["relevant"] = self.relevant().map(entry).collect();
        }
        report
    }

    /// Each labelled statement's index, with the names that are relevant there.
    fn relevant(&self) -> impl Iterator<Item = (usize, Vec<&str>)> {
        let lists = self.slice.relevant.iter().flatten().enumerate();
        let labelled = lists.filter(|(index, _)| self.imp.statements()[*index].label.is_some());
        labelled.map(|(index, variables)| (index, self.names(variables)))
    }

    fn names(&self, variables: &[VariableId]) -> Vec<&str> {
        variables.iter().map(|&id| self.imp.variables()[id].name.as_str()).collect()
    }
}

struct LineReport<'a> {
    program: &'a Program,
    slice: &'a LineSlice,
    source: Vec<String>,
}

impl LineReport<'_> {
    fn write_text(&self, out: &mut Sink) -> Result<()> {
        let slice = self.slice;
        writeln!(out, "{CRITERIA}\nLocation: {}:{}", printable(&slice.file.path), slice.line)?;
        for &method in &slice.methods {
            writeln!(out, "Method: {}", self.program.show_method(method))?;
        }
        writeln!(out, "Variables: [{}]\n", printable(&slice.variables.join(", ")))?;
        if let Some(relevant) = &slice.relevant {
            writeln!(out, "{RELEVANT}")?;
            for (&line, names) in relevant {
                let names = Vec::from_iter(names.iter().map(String::as_str)).join(", ");
                let width = if self.source.is_empty() { 0 } else { 71 };
                writeln!(out, "{:<width$} [{}]", self.show_line(line), printable(&names))?;
            }
            writeln!(out)?;
        }
        writeln!(out, "*** SLICED PROGRAM ***")?;
        Ok(slice.lines.iter().try_for_each(|&line| writeln!(out, "{}", self.show_line(line)))?)
    }

    fn json(&self) -> Value {
        let slice = self.slice;
        let statement = |&line: &u32| json!({"line": line, "text": self.text(line)});
        let mut report = json!({
            "file": slice.file.path,
            "methods": slice.methods.iter().map(|&it| self.program.show_method(it)).collect::<Value>(),
            "location": statement(&slice.line),
            "variables": slice.variables,
            "slice": slice.lines.iter().map(statement).collect::<Value>(),
        });
        if let Some(relevant) = &slice.relevant {
            let entry = |(line, names)| json!({"line": line, "variables": names});
            report["relevant"] = relevant.iter().map(entry).collect();
        }
        report
    }

    fn show_line(&self, line: u32) -> String {
        let place = format!("{}:{line}", self.slice.file.name());
        let text = self.text(line).map(|text| format!("{place}: {}", text.replace('\t', "    ")));
        printable(text.as_ref().unwrap_or(&place).trim_end()).into()
    }

    fn text(&self, line: u32) -> Option<&str> {
        self.source.get((line as usize).checked_sub(1)?).map(String::as_str)
    }
}
