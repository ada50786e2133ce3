//! Any bytes, as a class file, give an error or bodies that verify.

#![no_main]

#[path = "../../crates/frontend/tests/frontend/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = exercise::exercise(bytes);
});
