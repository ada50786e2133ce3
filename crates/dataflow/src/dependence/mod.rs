//! What one quad depends on in another: through registers, and through control.

mod chains;
mod control;
mod graph;

pub use self::chains::{Chains, Value, ValueId};
pub use self::control::{ControlDependence, PostDominators};
