//! Changes that keep a body in SSA form.

mod batch;
mod blocks;
mod quads;

pub use self::batch::Edits;
pub(crate) use self::batch::decided_successor;
pub use self::blocks::{Duplicate, gather_edges, split_fall};
pub(crate) use self::quads::{narrowed, set_quiet_op};
