//! An interpreter for quads that counts exactly what it runs.

mod code;
mod error;
mod exec;
mod heap;
mod interpreter;
mod natives;
mod observer;
mod options;
mod outcome;
mod profile;
mod threads;
mod vm;
mod word;

pub use crate::error::{Cause, Error};
pub use crate::interpreter::Interpreter;
pub use crate::observer::{Access, Address, Interest, Observer, Site};
pub use crate::options::{Clock, Options};
pub use crate::outcome::{Counts, Ending, Outcome, Value};
pub use crate::profile::Profile;
