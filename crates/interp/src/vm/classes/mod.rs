//! Classes: loading, linking, layout, initialization and their `Class` objects.

pub(super) mod initialization;
pub(super) mod instances;
pub(super) mod layout;
pub(super) mod link_errors;
pub(super) mod linking;
pub(super) mod loaders;
pub(super) mod mirrors;
pub(super) mod origins;
pub(super) mod verification;
