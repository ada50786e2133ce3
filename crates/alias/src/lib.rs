//! Type-based alias analysis, after Diwan, McKinley and Moss, and what a call may read and write.
//!
//! [`Aliasing`] answers for one program under one of the four [`Analysis`] variants. Its view of a
//! body, [`Accesses`], gives the [`Path`] of each load and store and the [`Summary`] of any quad.
//!
//! ```
//! use quadra_alias::{Aliasing, Analysis};
//! use quadra_ir::{Program, text};
//!
//! let mut program = Program::default();
//! let body = text::parse_body(&mut program, "
//!     static method Demo.copy(LDemo;[I)V (demo, array) {
//!         size = demo->Demo.size:I
//!         array[0]:int = size
//!         return
//!     }")?;
//! let may_alias = |analysis| {
//!     let aliasing = Aliasing::new(&program, analysis);
//!     let accesses = aliasing.accesses(&body);
//!     let paths: Vec<_> = body.quads().filter_map(|quad| accesses.path(quad)).collect();
//!     aliasing.may_alias(&paths[0], &paths[1])
//! };
//! assert!(may_alias(Analysis::TypeDecl), "both hold an int");
//! assert!(!may_alias(Analysis::FieldTypeDecl), "a field is never an element");
//! # Ok::<(), text::ParseError>(())
//! ```

mod aliasing;
mod analysis;
mod exposure;
mod memo;
mod merging;
mod overlap;
mod pairs;
mod path;
mod register_types;
mod summary;

pub use crate::aliasing::{Accesses, Aliasing};
pub use crate::analysis::{Analysis, UnknownAnalysis};
pub use crate::exposure::{Exposure, Reach, World, is_own, own_classes};
pub use crate::memo::Memo;
pub use crate::merging::TypeTable;
pub use crate::path::{Cell, Path};
pub use crate::register_types::{RefType, RegisterTypes, parameter_types, result_type};
pub use crate::summary::{Exit, Summary, Touch};
