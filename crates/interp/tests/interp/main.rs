//! The interpreter against `java`, against a plain count, and on programs that go wrong.

mod bare;
mod counting;
mod embedding;
mod like_java;
mod stops;
mod support;
