//! Changes that keep a body in SSA form.

mod batch;
mod blocks;

pub use self::batch::Edits;
pub use self::blocks::{Duplicate, gather_edges, split_fall};
