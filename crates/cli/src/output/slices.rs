//! Slices as text and as JSON.

use std::io::Write;

use anyhow::Result;
use quadra_imp::{ImpProgram, VariableId};
use quadra_ir::Program;
use quadra_ir::text::printable;
use quadra_pipeline::{ImpSlice, LineSlice};
use serde_json::{Value, json};

use super::Sink;

const CRITERIA: &str = "*** SLICING CRITERIA ***";
const RELEVANT: &str = "*** DIRECTLY RELEVANT VARIABLES ***";

pub(crate) struct ImpReport<'a> {
    pub(crate) imp: &'a ImpProgram,
    pub(crate) slice: &'a ImpSlice,
}

impl ImpReport<'_> {
    pub(crate) fn write_text(&self, out: &mut Sink) -> Result<()> {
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

    pub(crate) fn json(&self) -> Value {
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

pub(crate) struct LineReport<'a> {
    pub(crate) program: &'a Program,
    pub(crate) slice: &'a LineSlice,
    /// The lines of the source file, if it was found.
    pub(crate) source: Vec<String>,
}

impl LineReport<'_> {
    pub(crate) fn write_text(&self, out: &mut Sink) -> Result<()> {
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

    pub(crate) fn json(&self) -> Value {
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
