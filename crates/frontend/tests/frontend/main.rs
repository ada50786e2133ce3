//! The frontend against real JDKs, compilers and archives, and against bytecode that no compiler
//! would write.

mod assembler;
mod bad_input;
mod containers;
mod dynamic_forms;
mod exercise;
mod jdk;
mod lifting;
mod mutation;
mod null_pointers;
mod random_bytecode;
mod support;
