//! Exceptions, and the stack as a program sees it.

pub(super) mod exceptions;
pub(super) mod frames;
pub(super) mod traces;
