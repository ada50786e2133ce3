//! `quadra analyze`.

use std::fmt::Write;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use clap::{Args, ValueEnum};
use quadra_dataflow::redundant_null_checks;
use quadra_ir::text::{Printer, printable};
use quadra_ir::{Body, EntityRef, LoadError, Program};
use quadra_pipeline::{AnalysisKind, Facts, TooLarge};
use serde::Serialize;

use super::each_method::{self, EachMethod, Format, Part};
use crate::args::{Common, Inputs, Report};
use crate::output::Annotated;
use crate::session::{Session, abandon};

/// Run a dataflow analysis on each method
#[derive(Args)]
#[command(after_help = "Example:\n  quadra analyze liveness Main.class --method main")]
pub(crate) struct Analyze {
    /// The analysis
    #[arg(value_enum)]
    kind: Kind,
    #[command(flatten)]
    inputs: Inputs,
    /// In the text of null-checks, name each method with its class and descriptor
    #[arg(long)]
    qualified: bool,
    /// How to print the facts
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    /// Null checks of a register that has passed one on every path
    NullChecks,
    /// Variables that some path reads before assigning them
    Liveness,
    /// Assignments whose value a variable may still hold
    ReachingDefs,
    /// Variables that hold one known value
    Constants,
    /// Variables that are dead, or feed only faint ones
    Faint,
    /// Expressions that every path has computed
    Available,
    /// Uses that some path reaches before their variable is assigned
    ExposedUses,
}

impl From<Kind> for AnalysisKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::NullChecks => Self::NullChecks,
            Kind::Liveness => Self::Liveness,
            Kind::ReachingDefs => Self::ReachingDefs,
            Kind::Constants => Self::Constants,
            Kind::Faint => Self::Faint,
            Kind::Available => Self::Available,
            Kind::ExposedUses => Self::ExposedUses,
        }
    }
}

#[derive(Serialize)]
struct Stats {
    #[serde(flatten)]
    lifted: each_method::Stats,
    /// Counted before and after each quad.
    facts: usize,
}

impl Analyze {
    pub(super) fn run(self, session: &Session) -> Result<ExitCode> {
        let loaded = self.common.load(session, &self.inputs.inputs)?;
        let (program, report, format) = (&loaded.program, &self.report, self.format);
        let facts = AtomicUsize::new(0);
        let each = EachMethod { session, loaded: &loaded, report, format, prints_classes: false };
        let lifted = each.write(|body| {
            // The class made for a lambda is in no class file; the lambda's code is in its host.
            let class = program.method_class(body.method());
            if program.host(class) != class && report.methods.is_empty() {
                return Ok(Part::Nothing);
            }
            let (part, count) =
                self.analyze(program, body).map_err(|error| LoadError::new(error.to_string()))?;
            facts.fetch_add(count, Ordering::Relaxed);
            Ok(part)
        })?;
        self.common.write_stats(&Stats { lifted, facts: facts.into_inner() })?;
        abandon(loaded);
        Ok(ExitCode::SUCCESS)
    }

    /// One method's output, and its number of facts.
    fn analyze(&self, program: &Program, body: &Body) -> Result<(Part, usize), TooLarge> {
        let kind = AnalysisKind::from(self.kind);
        match (self.format, self.kind) {
            (Format::None, _) => Ok((Part::Nothing, kind.count_facts(program, body)?)),
            (Format::Text, Kind::NullChecks) => {
                let count = kind.count_facts(program, body)?;
                Ok((Part::Text(self.null_checks_line(program, body)), count))
            }
            _ => {
                let printer = Printer::new(program, body);
                let facts = Facts::new(kind, program, body, &printer)?;
                let redundant =
                    (self.kind == Kind::NullChecks).then(|| redundant_null_checks(body));
                let method = Annotated { program, body, printer, facts, redundant };
                let part = match (self.format, self.kind) {
                    (Format::Text, Kind::ExposedUses) => Part::Text(method.exposed_uses()),
                    (Format::Text, _) => Part::Text(method.text()),
                    (Format::Json, _) => Part::Text(method.json()),
                    _ => Part::Picture(method.picture()),
                };
                Ok((part, method.facts.count()))
            }
        }
    }

    fn null_checks_line(&self, program: &Program, body: &Body) -> String {
        let mut line = match self.qualified {
            true => program.show_method(body.method()),
            false => printable(program.method_name(body.method())).into(),
        };
        redundant_null_checks(body).iter().for_each(|id| _ = write!(line, " {}", id.index()));
        line + "\n"
    }
}
