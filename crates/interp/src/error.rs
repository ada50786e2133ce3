//! Why the interpreter stopped a run.

use std::fmt;

use quadra_ir::LoadError;

use crate::Counts;

/// How many frames of the Java stack an error shows.
pub(crate) const SHOWN_FRAMES: usize = 32;

/// The interpreter stopped the run, or could not start it. A Java exception is no error, but an
/// [`Ending`](crate::Ending).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    /// What went wrong.
    pub cause: Cause,
    /// The innermost frames of the thread at fault, as Java prints them.
    pub stack: Vec<String>,
    /// What had run by then.
    pub counts: Counts,
}

/// What went wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The class has no method to start with.
    #[error("{0} has no main method: declare `public static void main(String[] args)`")]
    NoMain(String),
    /// The options, or the method and arguments of a call, cannot be used.
    #[error("{0}")]
    Usage(String),
    /// The operating system refused memory for the heap or a stack.
    #[error("cannot reserve memory: {0}")]
    Memory(String),
    /// The class library is not one that the interpreter knows.
    #[error("this class library is not supported: {0}")]
    Library(String),
    /// A body cannot be lifted.
    #[error(transparent)]
    Load(Box<LoadError>),
    /// The program called a native method that the interpreter does not have.
    #[error("the native method {0} is not supported")]
    MissingNative(String),
    /// The program needs something else that the interpreter does not have.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// Code breaks the rules of types, or lacks a check that would have failed.
    #[error("ill-typed code: {0}")]
    IllTyped(String),
    /// `Unsafe` was pointed at something other than a field, an element or allocated memory.
    #[error("wild memory access: {0}")]
    WildAccess(String),
    /// No thread can ever run again. It lists each with what it waits for.
    #[error("deadlock: these threads can never go on\n{0}")]
    Deadlock(String),
    /// The program passed [`Options::max_quads`](crate::Options::max_quads).
    #[error("the program did not end within {0} quads")]
    QuadLimit(u64),
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { cause, stack: Vec::new(), counts: Counts::default() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        self.stack.iter().try_for_each(|frame| write!(f, "\n\tat {frame}"))
    }
}
