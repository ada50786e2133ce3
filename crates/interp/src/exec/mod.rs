//! The fast path: threaded code for the common case of each quad.
//!
//! A handler either completes its instruction and jumps to the next one's, or changes nothing and
//! leaves it to the [slow path](crate::vm), which links, throws, allocates chunks and blocks. Each
//! access tests for null and bounds itself, so the check quads ahead of it need no instruction.

pub(crate) mod arithmetic;
mod cache;
pub(crate) mod calls;
pub(crate) mod control;
pub(crate) mod objects;
mod raw;

pub(crate) use self::cache::Cache;
pub(crate) use self::raw::{CodeRef, Entry, Frame, HEADER, Pc, Stack, run};
use crate::vm::Vm;

/// The index of a word in a frame.
pub(crate) type Slot = u16;

/// Runs the instruction at `pc`. The arguments are the machine's registers; see [`raw::Cpu`].
pub(crate) type Handler = fn(Pc, Frame, raw::Memory, i64, &mut Vm, u64) -> Exit;

/// One instruction. Each handler's constructor says what the operands mean.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Instr {
    pub run: Handler,
    pub a: Slot,
    pub b: Slot,
    pub c: Slot,
    pub d: Slot,
    pub y: u32,
    pub z: u32,
    pub x: u64,
}

impl Instr {
    /// An instruction that is always left to the slow path.
    pub(crate) const SLOW: Self = Self::new(handler!(|_cpu| Err(Exit::Slow)));

    const fn new(run: Handler) -> Self {
        Self { run, a: 0, b: 0, c: 0, d: 0, y: 0, z: 0, x: 0 }
    }

    /// The same operands, for the slow path until they are linked.
    pub(crate) fn unlinked(self) -> Self {
        Self { run: Self::SLOW.run, ..self }
    }

    /// `c` and `d` as one int.
    #[inline(always)]
    fn key(self) -> i32 {
        (u32::from(self.c) | u32::from(self.d) << 16) as i32
    }

    fn with_key(self, key: i32) -> Self {
        Self { c: key as u16, d: (key >> 16) as u16, ..self }
    }
}

/// Why the handlers stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// The instruction needs the slow path.
    Slow,
    /// The fuel ran out just before the instruction.
    Fuel,
    /// The frame that the host pushed has returned.
    Returned,
    /// Without tail calls, each handler returns this to have the next one called.
    #[cfg(not(tail_calls))]
    Next,
}

/// Where an operand comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Slot(Slot),
    Word(u64),
    /// The latest result, which is still in a machine register. Waiting for it to come back from
    /// its slot would take longer than most instructions do.
    Latest,
}

/// The kind of a [`Source`], which handlers are specialized for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    InSlot,
    Constant,
    Latest,
}

impl Source {
    fn mode(self) -> Mode {
        match self {
            Self::Slot(_) => Mode::InSlot,
            Self::Word(_) => Mode::Constant,
            Self::Latest => Mode::Latest,
        }
    }

    /// The slot and the word, of which one at most is used.
    fn split(self) -> (Slot, u64) {
        match self {
            Self::Slot(slot) => (slot, 0),
            Self::Word(word) => (0, word),
            Self::Latest => (0, 0),
        }
    }
}

type Step = Result<(), Exit>;

/// The instruction needs the slow path.
struct Slow;

impl From<Slow> for Exit {
    #[inline(always)]
    fn from(Slow: Slow) -> Self {
        std::hint::cold_path();
        Self::Slow
    }
}

/// Leaves the instruction to the slow path where there is no value.
trait OrSlow<T> {
    fn or_slow(self) -> Result<T, Slow>;
}

impl<T> OrSlow<T> for Option<T> {
    #[inline(always)]
    fn or_slow(self) -> Result<T, Slow> {
        self.ok_or(Slow)
    }
}

impl OrSlow<()> for bool {
    #[inline(always)]
    fn or_slow(self) -> Result<(), Slow> {
        if self { Ok(()) } else { Err(Slow) }
    }
}

/// Makes a [`Handler`] of a body that works on a [`raw::Cpu`] and gives a [`Step`].
macro_rules! handler {
    (|$cpu:ident| $body:expr) => {{
        use $crate::exec::raw::{Cpu, Memory};
        use $crate::exec::{Exit, Frame, Handler, Pc, Step};
        use $crate::vm::Vm;

        #[inline(always)]
        fn step($cpu: &mut Cpu) -> Step {
            $body
        }

        fn run(pc: Pc, frame: Frame, memory: Memory, fuel: i64, vm: &mut Vm, latest: u64) -> Exit {
            let mut cpu = Cpu { pc, frame, memory, fuel, vm, latest };
            match step(&mut cpu) {
                Ok(()) => cpu.dispatch(),
                Err(exit) => cpu.leave(exit),
            }
        }

        run as Handler
    }};
}
use handler;

/// Compiles `$body` once for each listed value of a constant, and picks the one for `$value`.
macro_rules! specialize {
    ($name:ident: $ty:ty = $value:expr, [$($case:expr),*] => $body:expr) => {{
        let value = $value;
        $(if value == $case {
            const $name: $ty = $case;
            $body
        } else)* {
            unreachable!("no handler for {value:?}")
        }
    }};
    ($name:ident = $value:expr => $body:expr) => {
        specialize!($name: bool = $value, [false, true] => $body)
    };
}
use specialize;
