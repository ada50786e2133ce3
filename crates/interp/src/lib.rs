//! An interpreter for quads that counts exactly what it runs.
//!
//! It is a Java virtual machine: given a JDK 17 or later it runs that JDK's own class library, with
//! threads, garbage collection, reflection and files. It runs whatever [bodies](Interpreter::with_bodies)
//! it is handed, and the same program gives the same [`Counts`] every time.
//!
//! ```
//! use quadra_interp::{Ending, Interpreter, Options, Value};
//! use quadra_ir::{Program, text};
//!
//! let mut program = Program::default();
//! let classes = text::load(&mut program, "
//!     public class Demo extends java.lang.Object {
//!       static method Demo.triangle(I)I (n) {
//!       B0:
//!         0: sum = 0
//!       B1:
//!         1: sum = sum + n
//!         2: n = n - 1
//!         3: if n > 0 goto B1
//!       B2:
//!         4: return sum
//!       }
//!     }")?;
//! let triangle = program.methods(classes[0])[0];
//!
//! let outcome = Interpreter::new(&program, Options::default())?.call(triangle, &[Value::Int(4)])?;
//! assert_eq!(outcome.ending, Ending::Returned(Some(Value::Int(10))));
//! assert_eq!(outcome.counts.quads, 1 + 4 * 3 + 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To run class files, take the program from `quadra-frontend`, set [`Options::java_home`] and
//! [`Options::class_path`], and use [`Interpreter::run_main`]. An [`Observer`] hears calls and heap
//! accesses, and a [`Profile`] says where the quads went.

// Much of the machine serves only the native methods for Unix.
#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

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
pub use crate::interpreter::{FirstCall, Interpreter};
pub use crate::observer::{Access, Address, Interest, Observer, Site};
pub use crate::options::{Clock, Options};
pub use crate::outcome::{Counts, Ending, Outcome, Value};
pub use crate::profile::Profile;
