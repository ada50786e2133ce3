//! One dataflow solver for quads, and the classic analyses on it.
//!
//! An [`Analysis`] supplies a lattice, a direction and effects; [`solve`] gives a [`Solution`],
//! whose [`Cursor`] has the fact at any point. [`Chains`], [`PostDominators`] and
//! [`ControlDependence`] tell which quads depend on which.
//!
//! ```
//! use quadra_dataflow::{Liveness, solve};
//! use quadra_ir::{EntityRef, Program, text};
//!
//! let body = text::parse_body(&mut Program::default(), "
//!     static method first(II)I (a, b) {
//!         return a
//!     }")?;
//! let liveness = solve(&body, Liveness);
//! let live = liveness.on_entry(body.entry());
//! assert!(live.contains(body.params()[0].index()));
//! assert!(!live.contains(body.params()[1].index()));
//! # Ok::<(), text::ParseError>(())
//! ```

mod analyses;
mod dependence;
mod solver;

pub use fixedbitset::FixedBitSet;

pub use crate::analyses::*;
pub use crate::dependence::*;
pub use crate::solver::{Analysis, Cursor, Direction, Solution, bits, solve};
