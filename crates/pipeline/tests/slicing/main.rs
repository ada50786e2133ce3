//! Slices of IMP programs against Weiser's equations and against runs, and slices of Java.

mod imp;
mod java;
mod random_imp;
mod weiser;
