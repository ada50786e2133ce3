//! `quadra run --bisect`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use quadra_interp::{Clock, Interpreter, Options};
use quadra_pipeline::{Culprit, Trial, bisect};

use super::Run;
use crate::output::Sink;

/// A run with this many times the plain run's quads is taken to loop for ever.
const MOST_GROWTH: u64 = 4;

/// Standard output, and the exit code unless the interpreter stopped the run.
type Behaviour = (Vec<u8>, Option<i32>);

impl Run {
    pub(super) fn bisect(&self) -> Result<ExitCode> {
        let mut most_quads = self.max_quads;
        let culprit = bisect(|trial| {
            let (behaviour, quads) = self.try_with(trial, most_quads)?;
            if trial.is_plain() {
                ensure!(
                    self.try_with(trial, most_quads)?.0 == behaviour,
                    "two unoptimized runs of the program differ, so it cannot be bisected"
                );
                most_quads = Some(quads.saturating_mul(MOST_GROWTH));
            }
            Ok(behaviour)
        })?;
        let mut out = Sink::open(None)?;
        match &culprit {
            Some(Culprit { method, pass, before, after }) => {
                write!(out, "The pass `{pass}` breaks {method}\nbefore:\n{before}after:\n{after}")?
            }
            None => {
                writeln!(out, "The output and the exit code are the same as without optimization")?
            }
        }
        out.finish()?;
        Ok(if culprit.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    /// Also gives the quads that were executed.
    fn try_with(&self, trial: &Trial, max_quads: Option<u64>) -> Result<(Behaviour, u64)> {
        let launch = self.launch();
        let loaded = self.sources(&launch).load()?;
        let (program, class) = (&loaded.program, loaded.main_class(launch.class)?);
        let optimizer = self.optimization.optimizer(program, self.default_level())?;
        let optimizer = trial.restrict(program, optimizer.verifying(true));
        let options =
            Options { max_quads, clock: Clock::Virtual, ..self.options(&loaded, &launch)? };
        let (mut output, mut fault) = (Vec::new(), None);
        let result = Interpreter::new(program, options)?
            .with_bodies(|method| optimizer.body(method).inspect_err(|it| fault = Some(it.clone())))
            .with_stdin(io::empty())
            .with_stdout(&mut output)
            .with_stderr(io::sink())
            .run_main(class, launch.args);
        Ok(match result {
            Ok(outcome) => ((output, Some(outcome.exit_code())), outcome.counts.quads),
            // The verifier names the method and the pass by itself.
            Err(error) if trial.is_plain() || fault.is_some() => return Err(error.into()),
            Err(error) => ((output, None), error.counts.quads),
        })
    }
}
