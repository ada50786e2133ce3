//! Java programs, a JDK and Maven artifacts, for every crate's tests and for `xtask`.
//!
//! Whatever is compiled, run or fetched is kept under `target/testkit`, keyed by its inputs, and
//! may be asked for from parallel tests. A missing JDK or a source that does not compile is a
//! fault of the test, and panics.
//!
//! ```
//! let source = "class Main { public static void main(String[] a) { System.out.println(6 * 7); } }";
//! let classes = quadra_testkit::compile_class("Main", source);
//! assert_eq!(quadra_testkit::java(&classes, "Main", &[]).stdout.trim(), "42");
//! ```

mod cache;
mod compile;
pub mod generator;
mod jdk;
pub mod maven;
mod outcome;
mod programs;

pub use cache::{cached, workspace};
pub use compile::{compile, compile_against, compile_class};
pub use jdk::{Jdk, java};
pub use outcome::Outcome;
pub use programs::{Group, Program, program};
