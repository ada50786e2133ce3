//! Input that a second run can read again.

use std::cell::RefCell;
use std::io::{self, Read};

/// Reads from its first part, and keeps a copy of all that was read in its second.
pub struct RecordedInput<'a, R>(pub R, pub &'a RefCell<Vec<u8>>);

impl<R: Read> Read for RecordedInput<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.borrow_mut().extend(&buffer[..length]))
    }
}
