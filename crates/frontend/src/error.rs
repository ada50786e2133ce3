//! What can go wrong in opening inputs.

use std::path::PathBuf;

/// Why a file, a folder or a JDK could not be read. Each message names the place, and says what to
/// do where that is known.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing at this path.
    #[error("{}: no such file or folder", .0.display())]
    NotFound(PathBuf),
    /// The operating system refused to read it.
    #[error("{}: {reason}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the operating system said.
        reason: std::io::Error,
    },
    /// A source file was given where compiled classes are needed.
    #[error("{}: this is source code; compile it first (`{compiler}`) and give the class files", path.display())]
    SourceFile {
        /// The source file.
        path: PathBuf,
        /// The command that compiles it.
        compiler: &'static str,
    },
    /// An input holds nothing to analyse.
    #[error("{}: no class files here{hint}", path.display())]
    NoClasses {
        /// The input.
        path: PathBuf,
        /// What to give instead, if what lies there suggests it.
        hint: &'static str,
    },
    /// An archive or image is damaged, of an unknown kind, or past a [limit](crate::limits).
    #[error("{location}: {reason}")]
    Unreadable {
        /// The file, followed by `!/` and the entry where one is at fault.
        location: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A JDK is needed and none is installed.
    #[error("no JDK found: install one, and set JAVA_HOME or put its `java` on the PATH")]
    NoJdk,
    /// `JAVA_HOME` names a folder that has no class library.
    #[error("JAVA_HOME is {}, which is not a JDK: correct it or unset it", .0.display())]
    BadJavaHome(PathBuf),
    /// This folder has no class library.
    #[error("{}: not a JDK (it has neither lib/modules nor rt.jar)", .0.display())]
    NotAJdk(PathBuf),
    /// A `jrt:/MODULE` input names a module that the JDK lacks.
    #[error("jrt:/{module}: the JDK in {} has no such module; `jrt:/` is the whole JDK", jdk.display())]
    NoSuchModule {
        /// The module asked for.
        module: String,
        /// The JDK's home.
        jdk: PathBuf,
    },
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>, reason: std::io::Error) -> Self {
        match reason.kind() {
            std::io::ErrorKind::NotFound => Error::NotFound(path.into()),
            _ => Error::Io { path: path.into(), reason },
        }
    }

    pub(crate) fn unreadable(location: impl ToString, reason: impl ToString) -> Self {
        Error::Unreadable { location: location.to_string(), reason: reason.to_string() }
    }
}

/// What is wrong inside a class file. Whoever catches it adds the file, class and method.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Malformed(Box<str>);

impl Malformed {
    #[cold]
    pub(crate) fn new(reason: std::fmt::Arguments<'_>) -> Self {
        Malformed(reason.to_string().into())
    }

    pub(crate) fn at_offset(self, offset: u16) -> Self {
        Self::new(format_args!("at bytecode offset {offset}: {self}"))
    }
}

/// The outcome of reading part of a class file.
pub(crate) type Parsed<T> = Result<T, Malformed>;

/// A [`Malformed`] with a formatted reason.
macro_rules! malformed {
    ($($reason:tt)*) => { $crate::error::Malformed::new(format_args!($($reason)*)) };
}
pub(crate) use malformed;
