//! Optimization passes over quads, and the table that orders them.
//!
//! A [`Plan`] lists [`Pass`]es, the built-in ones or your own, and an [`Optimizer`] runs it on any
//! number of bodies, from any thread.
//!
//! ```
//! use quadra_ir::{Program, text};
//! use quadra_opt::{Level, Optimizer, Plan};
//!
//! let mut program = Program::default();
//! let mut body = text::parse_body(&mut program, "
//!     static method Demo.twice([I)I (array) {
//!         check_null array
//!         a = array_length array
//!         check_null array
//!         b = array_length array
//!         sum = a + b
//!         return sum
//!     }")?;
//! Optimizer::new(&program, Plan::level(Level::NullChecks)).optimize(&mut body)?;
//! assert_eq!(body.quad_count(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
mod callees;
mod context;
pub mod edit;
mod explain;
mod fields;
mod hierarchy;
mod library;
mod optimizer;
mod pass;
mod passes;
mod plan;
pub mod ssa;

pub use crate::context::Context;
pub use crate::optimizer::{BrokenPass, Optimizer, Timing};
pub use crate::pass::Pass;
pub use crate::passes::PASSES;
pub use crate::plan::{Level, Plan, UnknownName};
