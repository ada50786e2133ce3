//! Backward and forward slices of one method's quads.
//!
//! A [`Slicer`] follows registers along def-use chains, branches and exceptions by control
//! dependence and, if it is given an alias analysis, fields and arrays. It answers for a
//! [`Criterion`] with a [`Slice`]. `docs/slicing.md` has the definitions.
//!
//! ```
//! use quadra_ir::{EntityRef, Program, QuadId, text};
//! use quadra_slice::{Criterion, Slicer};
//!
//! let body = text::parse_body(&mut Program::default(), "
//!     static method Demo.pick(I)I (n) {
//!         0: x = n + 1
//!         1: y = n * 2
//!         2: return x
//!     }")?;
//! let slicer = Slicer::new(&body);
//! let slice = slicer.backward(&Criterion::statement(&body, [QuadId::new(2)]));
//! assert!(slice.quads().map(QuadId::index).eq([0, 2]));
//! # Ok::<(), text::ParseError>(())
//! ```

mod closure;
mod criterion;
mod heap;
mod jumps;
mod points;
mod relevant;
mod slicer;

pub use crate::criterion::{Criterion, Variable};
pub use crate::jumps::written_jumps;
pub use crate::points::Point;
pub use crate::relevant::DirectlyRelevant;
pub use crate::slicer::{Slice, Slicer};
