//! What a run can be told.

use std::path::PathBuf;

/// The settings of an [`Interpreter`](crate::Interpreter).
#[derive(Clone, Debug)]
pub struct Options {
    /// The JDK whose classes the program has. With `None` no class library starts: code can use
    /// primitives, arrays and its own classes, and the first exception ends the run.
    pub java_home: Option<PathBuf>,
    /// The value of `java.class.path`, in which the library looks for resources.
    pub class_path: String,
    /// System properties, as `-Dname=value` gives them.
    pub properties: Vec<(String, String)>,
    /// Whether `assert` statements outside the JDK run, as with `-ea`.
    pub enable_assertions: bool,
    /// The most bytes of live objects, up to [`Self::LARGEST_HEAP`].
    pub max_heap: u64,
    /// Stops the run soon after it has executed this many quads.
    pub max_quads: Option<u64>,
    /// The time that the program sees.
    pub clock: Clock,
    /// Whether the [profile](crate::Interpreter::profile) is to have call stacks, which slows the run.
    pub profile_stacks: bool,
}

impl Options {
    /// References have 32 bits.
    pub const LARGEST_HEAP: u64 = 4 << 30;
}

impl Default for Options {
    /// No library, a heap of 2 GiB, no limit on quads and the real time.
    fn default() -> Self {
        Self {
            java_home: None,
            class_path: String::new(),
            properties: Vec::new(),
            enable_assertions: false,
            max_heap: 2 << 30,
            max_quads: None,
            clock: Clock::Real,
            profile_stacks: false,
        }
    }
}

/// The time that a program sees. Threads are scheduled by the virtual time with either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    /// The system's.
    #[default]
    Real,
    /// One that starts at a fixed date and advances with the quads executed. Sleeping takes no time.
    Virtual,
}
