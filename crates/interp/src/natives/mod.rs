//! The native methods, in tables by JDK package.
//!
//! Each entry has the names that the method goes by in the supported JDKs, between `|`, and a
//! function of the receiver, if there is one, and the arguments. A name may go on with the start of
//! a descriptor, to tell overloads apart. A function may leave out the last arguments.
//!
//! The JDK has other classes for files and processes on Windows. There the crate runs only programs
//! that need no class library, and leaves out the tables for Unix.

/// One entry of a table. The body gives the result, and may use `?`.
macro_rules! native {
    ($names:literal, |$vm:tt $(, $arg:tt: $ty:ty)* $(,)?| $body:expr) => {{
        #[allow(unused_mut, unused_variables, unreachable_code, clippy::diverging_sub_expression)]
        fn run($vm: &mut $crate::vm::Vm, mut args: $crate::natives::Args) -> $crate::vm::Res<u64> {
            $(let $arg = <$ty as $crate::natives::Argument>::take(&mut args);)*
            Ok($crate::word::Word::to_word($body))
        }
        ($names, run)
    }};
}

mod arguments;
mod console;
mod host;
#[cfg(unix)]
mod io;
mod lang;
mod management;
mod misc;
#[cfg(unix)]
mod net;
#[cfg(unix)]
mod nio;
#[cfg(unix)]
mod process;
mod reflect;
mod security;
mod util;

use quadra_ir::{MethodId, Program};

pub(crate) use self::arguments::Args;
use self::arguments::Argument;
pub(crate) use self::host::{Descriptor, Host};

use crate::vm::{Res, Vm};

pub(crate) type Native = fn(&mut Vm, Args) -> Res<u64>;

type Methods = &'static [(&'static str, Native)];

/// Each class's internal names, between `|`, and its methods.
type Classes = &'static [(&'static str, Methods)];

const PACKAGES: &[Classes] = &[
    lang::CLASSES,
    misc::CLASSES,
    reflect::CLASSES,
    util::CLASSES,
    management::CLASSES,
    security::CLASSES,
    #[cfg(unix)]
    io::CLASSES,
    #[cfg(unix)]
    nio::CLASSES,
    #[cfg(unix)]
    net::CLASSES,
    #[cfg(unix)]
    process::CLASSES,
];

/// What the library calls to prepare its C code, of which there is none.
const PREPARATIONS: Methods = &[native!("registerNatives|initIDs()V|initNative", |_| ())];

/// The function for a method that runs natively, if there is one.
pub(crate) fn find(program: &Program, method: MethodId) -> Option<Native> {
    let (class, signature) = (program.method_class(method), program.signature(method));
    let (name, descriptor) = (program.text(signature.name), program.descriptor(signature.ty));
    let matches =
        |pattern: &str| pattern.strip_prefix(name).is_some_and(|rest| descriptor.starts_with(rest));
    let is_library = program.class(class).module.is_some();
    let packages: &[Classes] = if is_library { PACKAGES } else { &[console::CLASSES] };
    let class = program.class_name(class);
    let classes = packages.iter().copied().flatten();
    let own =
        classes.filter(|it| it.0.len() >= class.len() && it.0.split('|').any(|it| it == class));
    let mut methods = own.flat_map(|it| it.1).chain(PREPARATIONS.iter().filter(|_| is_library));
    methods.find(|it| it.0.split('|').any(matches)).map(|it| it.1)
}
