//! The slow path, and the loop that goes between it and the handlers.

pub(super) mod accesses;
pub(super) mod calls;
pub(super) mod checks;
pub(super) mod driver;
pub(super) mod dynamic;
pub(super) mod host_calls;
pub(super) mod observation;
pub(super) mod quads;
