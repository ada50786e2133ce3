//! What a run gives: how it ended, and what it executed.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};

/// The end of a run or a call. It displays as JoeQ's last line.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// How it ended.
    pub ending: Ending,
    /// What it executed.
    pub counts: Counts,
}

/// How a run or a call ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// The method returned, with a value unless it is `void`.
    Returned(Option<Value>),
    /// The method threw. This is the exception's class, and its message if it has one.
    Threw(String),
    /// The program called `System.exit` or `Runtime.halt`.
    Exited(i32),
}

/// Numbers of executed quads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// All quads.
    pub quads: u64,
    /// The null checks among them.
    pub null_checks: u64,
    /// The quads that were lifted from the application's methods.
    pub application_quads: u64,
    /// The null checks among those.
    pub application_null_checks: u64,
}

/// An argument or a result of [`Interpreter::call`](crate::Interpreter::call).
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The null reference.
    Null,
    /// A `boolean`.
    Boolean(bool),
    /// An `int`, `short`, `char` or `byte`.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// A `String`.
    String(String),
    /// An array, of the type that the method declares.
    Array(Vec<Value>),
    /// As a result only: any other object, by the name of its class.
    Object(String),
}

impl Outcome {
    /// The code that `java` would exit with.
    pub fn exit_code(&self) -> i32 {
        match self.ending {
            Ending::Returned(_) => 0,
            Ending::Threw(_) => 1,
            Ending::Exited(code) => code,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Result of interpretation: ")?;
        match &self.ending {
            Ending::Returned(Some(value)) => write!(f, "Returned: {value}")?,
            Ending::Returned(None) | Ending::Exited(_) => f.write_str("Returned: null")?,
            Ending::Threw(text) => {
                write!(f, "Thrown exception: {}", quadra_ir::text::printable(text))?
            }
        }
        write!(f, " (null checks: {} quad count: {})", self.counts.null_checks, self.counts.quads)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Boolean(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Long(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Double(value) => write!(f, "{value:?}"),
            Self::String(text) | Self::Object(text) => quadra_ir::text::printable(text).fmt(f),
            Self::Array(values) => {
                let values: Vec<_> = values.iter().map(Self::to_string).collect();
                write!(f, "[{}]", values.join(", "))
            }
        }
    }
}

impl Counts {
    /// The counts of one quad that ran `times` times.
    pub(crate) fn of_quad(times: u64, is_null_check: bool, is_application: bool) -> Self {
        let when = |holds: bool| if holds { times } else { 0 };
        Self {
            quads: times,
            null_checks: when(is_null_check),
            application_quads: when(is_application),
            application_null_checks: when(is_application && is_null_check),
        }
    }

    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            quads: join(self.quads, other.quads),
            null_checks: join(self.null_checks, other.null_checks),
            application_quads: join(self.application_quads, other.application_quads),
            application_null_checks: join(
                self.application_null_checks,
                other.application_null_checks,
            ),
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        *self = self.zip(other, u64::add);
    }
}

impl Sub for Counts {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, u64::sub)
    }
}
