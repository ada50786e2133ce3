//! The teaching language IMP, lowered to quads.
