//! Sizes past which an input is refused. Each is far above anything that a real program needs.

use crate::error::{Parsed, malformed};

/// The most bytes in one class file.
pub const CLASS_BYTES: u64 = 32 << 20;

/// The most bytes that any other archive entry, such as a nested jar or a resource, may inflate to.
pub const ENTRY_BYTES: u64 = 1 << 30;

/// The most bytes that the archives nested in one file may inflate to, all together.
pub const NESTED_BYTES: u64 = 2 << 30;

/// How deep archives may lie inside archives. A war in an ear, with its libraries, needs 2.
pub const ARCHIVE_DEPTH: u32 = 4;

/// The most times that an entry of over a megabyte may be larger than its compressed form. Class
/// files reach about 30.
pub const INFLATION_RATIO: u64 = 500;

/// How deep dynamic constants may lie inside each other's bootstrap arguments. javac needs 2.
pub const CONSTANT_DEPTH: u32 = 32;

/// The most instructions in a method once its `jsr` subroutines are inlined. Without them there are
/// at most 65,535.
pub const INSTRUCTIONS: usize = 1 << 18;

/// The most steps that one method may cost where the work is a product of two sizes: protected
/// ranges by their handlers, blocks by the depth of the operand stack, call sites by their
/// bootstrap arguments.
pub const METHOD_WORK: usize = 1 << 22;

/// What is left of one method's [`METHOD_WORK`].
pub(crate) struct Budget(usize);

impl Budget {
    pub(crate) fn new() -> Self {
        Budget(METHOD_WORK)
    }

    #[inline]
    pub(crate) fn charge(&mut self, steps: usize) -> Parsed<()> {
        let past_limit =
            || malformed!("the method is too complex: it is past the limit of {METHOD_WORK} steps");
        self.0 = self.0.checked_sub(steps).ok_or_else(past_limit)?;
        Ok(())
    }
}
