//! `quadra lift`.

use std::cell::LazyCell;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use quadra_ir::text::Printer;
use quadra_ir::{Body, LoadError, Program, QuadId, verify};
use quadra_opt::Level;
use serde::Serialize;

use super::each_method::{EachMethod, Format, Part};
use crate::args::{Common, Inputs, Report};
use crate::optimization::Optimization;
use crate::output::{Picture, add_blocks, method_json};
use crate::session::{Session, abandon};

/// Print methods as quads
#[derive(Args)]
#[command(after_help = "Example:\n  quadra lift app.jar --method 'Main#main' --opt full")]
pub(crate) struct Lift {
    #[command(flatten)]
    inputs: Inputs,
    /// Check each body against the rules of the IR, also after each pass
    #[arg(long)]
    verify: bool,
    /// Show each quad's bytecode offset and source line
    #[arg(long)]
    origins: bool,
    /// Say why each check that is left has stayed
    #[arg(long)]
    explain: bool,
    /// How to print the quads
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    optimization: Optimization,
    #[command(flatten)]
    common: Common,
}

impl Lift {
    pub(super) fn run(self, session: &Session) -> Result<ExitCode> {
        let loaded = self.common.load(session, &self.inputs.inputs)?;
        let program = &loaded.program;
        let optimizer = self.optimization.optimizer(program, Level::None)?.verifying(self.verify);
        let (report, format) = (&self.report, self.format);
        let stats = EachMethod { session, loaded: &loaded, report, format, prints_classes: true }
            .write(|body| {
            if self.verify {
                verify(program, body).map_err(|error| LoadError::new(error.detail()))?;
            }
            optimizer.optimize(body)?;
            let reasons = if self.explain { optimizer.explain(body) } else { Vec::new() };
            Ok(self.render(program, body, &reasons))
        })?;
        self.common.write_stats(&stats)?;
        self.optimization.report(&optimizer);
        abandon(optimizer);
        abandon(loaded);
        Ok(ExitCode::SUCCESS)
    }

    fn render(&self, program: &Program, body: &Body, reasons: &[(QuadId, String)]) -> Part {
        let printer = LazyCell::new(|| Printer::new(program, body));
        let reason = |quad| {
            reasons.binary_search_by_key(&quad, |it| it.0).ok().map(|index| &*reasons[index].1)
        };
        let write_line = |quad, with_origin: bool, out: &mut String| {
            printer.write_line(quad, with_origin, out);
            out.extend(reason(quad).into_iter().flat_map(|reason| ["  // ", reason]));
        };
        match self.format {
            Format::None => Part::Nothing,
            Format::Text => {
                // An inlined quad has the access of the method that it came from, so its origin is part of its meaning.
                let with_origins = self.origins || body.frames().len() > 1;
                Part::Text(printer.body_with(|quad, out| write_line(quad, with_origins, out)))
            }
            Format::Json => {
                let explained =
                    |quad| reason(quad).map(|stays_because| Explained { stays_because });
                Part::Text(method_json(program, (body, &printer), None, explained))
            }
            Format::Dot | Format::Svg => {
                let mut picture = Picture::default();
                add_blocks(&mut picture, program, (body, &printer), |quad| {
                    let mut line = String::new();
                    write_line(quad, false, &mut line);
                    line
                });
                Part::Picture(picture)
            }
        }
    }
}

#[derive(Serialize)]
struct Explained<'a> {
    stays_because: &'a str,
}
