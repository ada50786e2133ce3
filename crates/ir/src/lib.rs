//! The program model and intermediate representation that every Quadra crate shares.
//!
//! A [`Program`] holds classes and members, loads them lazily from a [`ClassSource`], and links
//! them by the JVM specification. A method's [`Body`] is blocks of [`Quad`]s, which have a
//! [text form](text) and a [verifier](verify()).
//!
//! ```
//! use quadra_ir::{Program, text, verify};
//!
//! let mut program = Program::default();
//! let body = text::parse_body(&mut program, "
//!     static method Demo.count(I)I (n) {
//!         i = 0
//!     again:
//!         i = i + 1
//!         if i < n goto again
//!         return i
//!     }")?;
//! verify(&program, &body)?;
//! assert_eq!(program.show_method(body.method()), "Demo.count(I)I");
//! assert_eq!(body.loops().iter().count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjacency;
mod arith;
mod body;
mod ids;
mod program;
mod quad;
mod table;
pub mod text;
mod types;
mod verify;

pub use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};

pub use crate::adjacency::Adjacency;
pub use crate::arith::*;
pub use crate::body::*;
pub use crate::ids::*;
pub use crate::program::*;
pub use crate::quad::*;
pub use crate::types::*;
pub use crate::verify::{VerifyError, verify};
