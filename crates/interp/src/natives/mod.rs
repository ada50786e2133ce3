//! The native methods, in tables by JDK package.
//!
//! Each entry has the names that the method goes by in the supported JDKs, between `|`, and a
//! function of the receiver, if there is one, and the arguments. A name may go on with the start of
//! a descriptor, to tell overloads apart. A function may leave out the last arguments.

/// One entry of a table. The body gives the result, and may use `?`.
macro_rules! native {
    ($names:literal, |$vm:tt $(, $arg:tt: $ty:ty)* $(,)?| $body:expr) => {{
        #[allow(unused_mut, unused_variables, unreachable_code, clippy::diverging_sub_expression)]
        fn run($vm: &mut $crate::vm::Vm, mut args: $crate::natives::Args) -> $crate::vm::Res<u64> {
            $(let $arg: $ty = args.take();)*
            Ok($crate::word::Word::to_word($body))
        }
        ($names, run)
    }};
}

mod console;
mod host;
mod io;
mod lang;
mod management;
mod misc;
mod nio;
mod reflect;
mod util;

use quadra_ir::{MethodId, Program};

pub(crate) use self::host::{Descriptor, Host};
use crate::exec::Frame;
use crate::vm::{Res, Vm};
use crate::word::Word;

pub(crate) type Native = fn(&mut Vm, Args) -> Res<u64>;

type Methods = &'static [(&'static str, Native)];

/// Each class's internal names, between `|`, and its methods.
type Classes = &'static [(&'static str, Methods)];

const PACKAGES: [Classes; 7] = [
    lang::CLASSES,
    misc::CLASSES,
    reflect::CLASSES,
    io::CLASSES,
    nio::CLASSES,
    util::CLASSES,
    management::CLASSES,
];

/// What the library calls to prepare its C code, of which there is none.
const PREPARATIONS: Methods = &[native!("registerNatives|initIDs()V|initNative", |_| ())];

/// The arguments of a native method, in its frame.
pub(crate) struct Args {
    frame: Frame,
    left: std::ops::Range<u32>,
}

impl Args {
    #[inline]
    pub(crate) fn new(frame: Frame, count: u32) -> Self {
        Self { frame, left: 0..count }
    }

    /// The next argument; zero if this JDK's method has no more.
    #[inline]
    fn take<T: Word>(&mut self) -> T {
        T::from_word(self.left.next().map_or(0, |slot| self.frame.get(slot)))
    }
}

/// The function for a method that runs natively, if there is one.
pub(crate) fn find(program: &Program, method: MethodId) -> Option<Native> {
    let (class, signature) = (program.method_class(method), program.signature(method));
    let (name, descriptor) = (program.text(signature.name), program.descriptor(signature.ty));
    let matches =
        |pattern: &str| pattern.strip_prefix(name).is_some_and(|rest| descriptor.starts_with(rest));
    let is_library = program.class(class).module.is_some();
    let packages: &[Classes] = if is_library { &PACKAGES } else { &[console::CLASSES] };
    let class = program.class_name(class);
    let classes = packages.iter().copied().flatten();
    let own =
        classes.filter(|it| it.0.len() >= class.len() && it.0.split('|').any(|it| it == class));
    let mut methods = own.flat_map(|it| it.1).chain(PREPARATIONS.iter().filter(|_| is_library));
    methods.find(|it| it.0.split('|').any(matches)).map(|it| it.1)
}
