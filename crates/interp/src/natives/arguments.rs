//! Reading a native method's arguments from its frame.

use std::ops::Range;

use crate::exec::Frame;
use crate::word::Word;

/// The arguments that have not been read yet.
pub(crate) struct Args {
    frame: Frame,
    left: Range<u32>,
}

impl Args {
    #[inline]
    pub(crate) fn new(frame: Frame, count: u32) -> Self {
        Self { frame, left: 0..count }
    }
}

/// One argument, or several in a row that belong together.
pub(super) trait Argument {
    fn take(args: &mut Args) -> Self;
}

impl<T: Word> Argument for T {
    /// Zero if this JDK's method has no more.
    #[inline]
    fn take(args: &mut Args) -> Self {
        T::from_word(args.left.next().map_or(0, |slot| args.frame.get(slot)))
    }
}

impl<A: Argument, B: Argument> Argument for (A, B) {
    fn take(args: &mut Args) -> Self {
        (A::take(args), B::take(args))
    }
}

impl<A: Argument, B: Argument, C: Argument> Argument for (A, B, C) {
    fn take(args: &mut Args) -> Self {
        (A::take(args), B::take(args), C::take(args))
    }
}
