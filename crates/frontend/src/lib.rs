//! Reads JVM class paths and lifts bytecode to quads.
//!
//! [`Inputs`] names an application, its libraries and a [`Jdk`]. Opening them reads only
//! directories. The [`Program`] then loads a class, or lifts a body, when it is first asked for, on
//! whichever thread asks.
//!
//! ```
//! use quadra_frontend::{Inputs, Jdk};
//!
//! let program = Inputs::new().input("jrt:/java.logging").jdk(Jdk::find()?).open()?.program();
//! for class in program.application_classes() {
//!     for &method in program.methods(class) {
//!         if program.method(method).has_body() {
//!             assert!(program.lift(method)?.quad_count() > 0);
//!         }
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A body that lifts also passes the IR's verifier. Damaged input gives an error that names the
//! file, the class and the method, and input past the [`limits`] is refused.

mod bytecode;
mod class_path;
mod classfile;
mod container;
mod content;
mod draft;
mod dynamic;
mod error;
mod jdk;
mod lift;
pub mod limits;
mod mentions;
mod null_pointer;

use quadra_ir::{ClassDef, LoadError, LoaderId, Program};

pub use crate::class_path::{ClassPath, Inputs};
pub use crate::error::Error;
pub use crate::jdk::Jdk;

/// Reads the bytes of one class file, for `loader` to define in `program` and in no other. Its
/// bodies are lifted on demand.
///
/// # Errors
/// If the bytes are not a well-formed class file, or are more than [`limits::CLASS_BYTES`].
pub fn read_class(
    program: &Program,
    loader: LoaderId,
    bytes: &[u8],
) -> Result<ClassDef, LoadError> {
    container::check_size(".class", bytes.len() as u64).map_err(LoadError::new)?;
    content::read_class(program, loader, bytes.to_vec().into(), None)
        .map_err(|error| LoadError::new(error.to_string()))
}
