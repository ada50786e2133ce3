//! `quadra slice`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use quadra_alias::Analysis;
use quadra_pipeline::{ImpSlice, LineSlice, Selection, SliceRequest, TextFormat, read_imp};
use serde_json::{Value, json};

use crate::args::{Common, Report};
use crate::output::{ImpReport, LineReport, Sink, write_json};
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
        let selection = Selection::with_libraries(program, &self.report.methods)?;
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
