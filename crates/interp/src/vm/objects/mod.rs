//! Objects, as host code makes and reads them.

pub(super) mod allocation;
pub(super) mod fields;
pub(super) mod strings;
pub(super) mod values;
