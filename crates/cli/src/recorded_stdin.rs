//! Standard input that a second run can read again.

use std::cell::RefCell;
use std::io::{self, Read};

/// Reads standard input, and keeps a copy of all that was read.
pub(crate) struct RecordedStdin<'a>(pub(crate) &'a RefCell<Vec<u8>>);

impl Read for RecordedStdin<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = io::stdin().read(buffer)?;
        self.0.borrow_mut().extend(&buffer[..length]);
        Ok(length)
    }
}
