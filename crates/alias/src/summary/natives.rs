//! What the JDK's simplest native methods do to the heap. Any other native may do anything.

use quadra_ir::{MethodRef, Program};

/// The effect of a call that is known by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Native {
    /// It touches no cell that existed before.
    Pure,
    /// It reads the elements of the argument `from`, and writes those of the argument `to`.
    CopiesElements { from: usize, to: Option<usize> },
}

pub(super) fn native(program: &Program, method: MethodRef) -> Option<Native> {
    let method = program.method_ref_name(method);
    let class = program.text(program.class_ref_name(method.class));
    Some(match (class, program.text(method.signature.name)) {
        ("java/lang/Math" | "java/lang/StrictMath", "random") => return None,
        ("java/lang/Math" | "java/lang/StrictMath", _)
        | ("java/lang/Object", "<init>" | "getClass")
        | ("java/lang/Float", "floatToRawIntBits" | "intBitsToFloat")
        | ("java/lang/Double", "doubleToRawLongBits" | "longBitsToDouble")
        | ("java/lang/System", "identityHashCode")
        | ("java/lang/StringUTF16", "isBigEndian")
        | ("java/lang/reflect/Array", "newArray" | "getLength") => Native::Pure,
        ("java/lang/System", "arraycopy") => Native::CopiesElements { from: 0, to: Some(2) },
        (array, "clone") if array.starts_with('[') => Native::CopiesElements { from: 0, to: None },
        _ => return None,
    })
}
