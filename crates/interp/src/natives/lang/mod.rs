//! `java.lang`, with `java.lang.ref` and `java.lang.invoke`.

mod array_copy;
mod class;
mod invoke;
mod loader;
mod math;
mod object;
mod stack;
mod strict_math;
mod system;
mod thread;

pub(super) use self::class::access_flags;
pub(super) use self::loader::{Bytes, define};
pub(super) use self::system::PROCESSORS;
pub(super) use self::thread::all_threads;
use super::Classes;

pub(super) const CLASSES: Classes = &[
    ("java/lang/Class", class::CLASS),
    ("java/lang/ClassLoader", loader::CLASS_LOADER),
    ("java/lang/Double|java/lang/Float", math::BITS),
    ("java/lang/Math", math::MATH),
    ("java/lang/Module", loader::MODULE),
    ("java/lang/NullPointerException|java/lang/Throwable", stack::THROWABLE),
    ("java/lang/Object", object::OBJECT),
    ("java/lang/Runtime|java/lang/Shutdown", system::RUNTIME),
    (
        "java/lang/StackStreamFactory|java/lang/StackStreamFactory$AbstractStackWalker",
        stack::WALKER,
    ),
    ("java/lang/StackFrameInfo|java/lang/StackTraceElement", stack::ELEMENT),
    ("java/lang/StrictMath", math::STRICT_MATH),
    ("java/lang/String|java/lang/StringUTF16", object::STRING),
    ("java/lang/System", system::SYSTEM),
    ("java/lang/Thread", thread::THREAD),
    ("java/lang/invoke/MethodHandle|java/lang/invoke/VarHandle", invoke::HANDLE),
    ("java/lang/invoke/MethodHandleNatives", invoke::NATIVES),
    (
        "java/lang/ref/Finalizer|java/lang/ref/PhantomReference|java/lang/ref/Reference",
        object::REFERENCE,
    ),
];
