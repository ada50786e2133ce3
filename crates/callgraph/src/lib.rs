//! Call graphs of JVM programs, which follow each edit exactly.
//!
//! [`CallGraph::build`] runs one of three [`Algorithm`]s, with models of the JVM, native code and
//! reflection. [`CallGraph::apply`] makes an [`Edit`] and gives the [`Difference`].
//!
//! ```
//! use quadra_callgraph::{CallGraph, Edit, Options};
//! use quadra_ir::{Program, text};
//!
//! let mut program = Program::default();
//! let classes = text::load(&mut program, "
//!     class Demo {
//!         static method Demo.main()V () {
//!             invoke static Demo.greet()V ()
//!             return
//!         }
//!         static method Demo.greet()V () {
//!             return
//!         }
//!     }")?;
//! let &[main, greet] = program.methods(classes[0]) else { unreachable!() };
//!
//! let mut graph = CallGraph::build(&program, Options::new([main]));
//! assert_eq!(graph.callees(&program, main), [greet]);
//!
//! let offset = graph.sites(main)[0].offset;
//! let difference = graph.apply(&mut program, Edit::DeleteCall { method: main, offset })?;
//! assert_eq!(difference.methods_lost, [greet]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod graph;
mod models;
mod options;
pub mod resolution;
mod solver;
mod summary;
#[cfg(test)]
mod tests;
mod ty;
mod update;
mod world;

pub use crate::graph::{
    CallGraph, CallSite, Chain, Edge, Gap, Hop, SiteKind, Statistics, Template, Unresolved,
    sort_by_name,
};
pub use crate::models::managed_methods;
pub use crate::options::{Algorithm, Options, UnknownAlgorithm};
pub use crate::update::{Difference, Edit, EditError};
