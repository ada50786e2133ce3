//! Optimized programs behave as under `java`. Every body is verified after each pass.

mod generated;
mod programs;
mod teeth;

use std::path::Path;

use quadra_interp::{Clock, Counts, Interpreter, Options};
use quadra_opt::{Optimizer, Plan};
use quadra_pipeline::{Loaded, Lookahead, Sources, Trial};

/// What a run showed. If the interpreter stopped it, the exit code is why.
struct Ran {
    stdout: String,
    exit_code: Result<i32, String>,
    counts: Counts,
}

/// A main class, and the way to run it.
#[derive(Default)]
struct Launch<'a> {
    main: &'a str,
    args: &'a [String],
    stdin: &'a str,
    options: Options,
    trial: Option<&'a Trial>,
    spares_library: bool,
    looks_ahead: bool,
}

impl Launch<'_> {
    fn run(&self, classes: &Path, plan: Plan) -> Ran {
        let class_path = Some(classes.into());
        let loaded =
            Sources { application_class_path: class_path, ..Sources::default() }.load().unwrap();
        let Loaded { program, .. } = &loaded;
        let is_spared = |method| self.spares_library && !program.is_application_method(method);
        let mut optimizer = Optimizer::new(program, plan)
            .verifying(true)
            .with_step_limit(move |method| if is_spared(method) { 0 } else { usize::MAX });
        if let Some(trial) = self.trial {
            optimizer = trial.restrict(program, optimizer);
        }
        let Options { java_home, class_path, .. } = loaded.run_options();
        let options =
            Options { java_home, class_path, clock: Clock::Virtual, ..self.options.clone() };
        let (lookahead, mut output) = (Lookahead::new(&optimizer), Vec::new());
        let run = || {
            Interpreter::new(program, options)?
                .with_bodies_for_calls(|call| lookahead.body_for(call))
                .with_stdin(self.stdin.as_bytes())
                .with_stdout(&mut output)
                .with_stderr(std::io::sink())
                .run_main(loaded.main_class(Some(self.main)).unwrap(), self.args)
        };
        let (exit_code, counts) = match if self.looks_ahead { lookahead.during(run) } else { run() }
        {
            Ok(outcome) => (Ok(outcome.exit_code()), outcome.counts),
            Err(error) => (Err(error.to_string()), error.counts),
        };
        Ran { stdout: String::from_utf8_lossy(&output).into_owned(), exit_code, counts }
    }
}
