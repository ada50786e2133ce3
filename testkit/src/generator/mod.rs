//! Random Java programs that always end, for comparing an optimizer with a real JVM.
//!
//! A program is a pure function of its seed. It mixes loops, arrays, aliasing, handlers, virtual
//! calls, nulls, overflow, floating point, class initializers, boxing, and objects that do or do
//! not escape, and prints a hash of its state after each step. Some end with an uncaught
//! exception.
//!
//! ```
//! use quadra_testkit::generator::Batch;
//!
//! let batch = Batch::compile(0..2)?;
//! let expected = quadra_testkit::java(batch.classes(), Batch::MAIN, &[]);
//! // Run `Batch::MAIN` in some other way, and compare the two outputs.
//! assert!(batch.whole().differences(&expected.stdout, &expected.stdout).is_empty());
//! # Ok::<(), anyhow::Error>(())
//! ```

mod batch;
mod grammar;
mod writer;

pub use batch::{Batch, Part};

/// The name of the main class for this seed.
pub fn class_name(seed: u64) -> String {
    format!("G{seed}")
}

/// The source of the program for this seed.
pub fn source(seed: u64) -> String {
    writer::Writer::new(seed).program(&class_name(seed))
}
