//! `quadra lift`.

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use quadra_ir::text::Printer;
use quadra_ir::{Body, LoadError, Program, verify};
use quadra_opt::Level;

use super::each_method::{EachMethod, Format, Part};
use crate::args::{Common, Inputs, Report};
use crate::optimization::Optimization;
use crate::output::{Picture, add_blocks, blocks_json};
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
            Ok(self.render(program, body))
        })?;
        self.common.write_stats(&stats)?;
        self.optimization.report(&optimizer);
        abandon(optimizer);
        abandon(loaded);
        Ok(ExitCode::SUCCESS)
    }

    fn render(&self, program: &Program, body: &Body) -> Part {
        let printer = || Printer::new(program, body);
        match self.format {
            Format::None => Part::Nothing,
            // An inlined quad has the access of the method that it came from, so its origin is part of its meaning.
            Format::Text => Part::Text(printer().body(self.origins || body.frames().len() > 1)),
            Format::Json => {
                Part::Text(blocks_json(program, (body, &printer()), |_, _| {}).to_string())
            }
            Format::Dot | Format::Svg => {
                let (printer, mut picture) = (printer(), Picture::default());
                add_blocks(&mut picture, program, (body, &printer), |quad| printer.line(quad));
                Part::Picture(picture)
            }
        }
    }
}
