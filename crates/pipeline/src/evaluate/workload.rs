//! Running the program under study, as often as it takes.

use std::cell::RefCell;
use std::io::{self, Cursor, Read};

use quadra_interp::{Clock, Interest, Interpreter, Observer, Options};
use quadra_ir::Body;
use quadra_opt::{Optimizer, Plan};

use crate::{Loaded, MainError, RecordedInput, Sources, SourcesError};

/// One way to run the program. Each run gets the same input and a virtual clock, and its output is
/// dropped. Any files that it writes are really written.
pub struct Workload<'a> {
    /// Each run loads these afresh, since a program may define classes.
    sources: &'a Sources,
    main: Option<&'a str>,
    args: &'a [String],
    input: Box<dyn Read + 'a>,
    /// What the runs so far have taken from `input`.
    consumed: RefCell<Vec<u8>>,
}

/// Why a run gave no figures.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs)]
pub enum RunError {
    #[error(transparent)]
    Sources(#[from] SourcesError),
    #[error(transparent)]
    Main(#[from] MainError),
    #[error("the run stopped: {0}")]
    Interpreter(#[from] quadra_interp::Error),
}

impl<'a> Workload<'a> {
    /// Runs `main`, or else the [obvious class](Loaded::main_class), with no standard input.
    pub fn new(sources: &'a Sources, main: Option<&'a str>, args: &'a [String]) -> Self {
        Self { sources, main, args, input: Box::new(io::empty()), consumed: RefCell::default() }
    }

    /// Gives the program a standard input, which is read only as far as the program reads.
    #[must_use]
    pub fn with_stdin(self, input: impl Read + 'a) -> Self {
        Self { input: Box::new(input), ..self }
    }

    pub(super) fn load(&self) -> Result<Loaded, RunError> {
        Ok(self.sources.load()?)
    }

    /// Runs the program unobserved. The files that it leaves may change what a later run does, so
    /// only the runs after this one can be compared.
    pub(super) fn rehearse(&mut self) -> Result<(), RunError> {
        struct Unobserved;
        impl Observer for Unobserved {
            fn interest(&mut self, _: &Body) -> Interest {
                Interest::default()
            }
        }
        let loaded = self.load()?;
        self.run(&loaded, &Optimizer::new(&loaded.program, Plan::default()), &mut Unobserved)
            .map(drop)
    }

    /// Returns the program's exit code.
    pub(super) fn run(
        &mut self,
        loaded: &Loaded,
        optimizer: &Optimizer<'_>,
        observer: &mut dyn Observer,
    ) -> Result<i32, RunError> {
        let main = loaded.main_class(self.main)?;
        let replayed = Cursor::new(self.consumed.borrow().clone());
        let recorded = RecordedInput(&mut self.input, &self.consumed);
        let outcome = Interpreter::new(
            &loaded.program,
            Options { clock: Clock::Virtual, ..loaded.run_options() },
        )?
        .with_bodies(|method| optimizer.body(method))
        .with_observer(observer)
        .with_stdin(replayed.chain(recorded))
        .with_stdout(io::sink())
        .with_stderr(io::sink())
        .run_main(main, self.args)?;
        Ok(outcome.exit_code())
    }
}
