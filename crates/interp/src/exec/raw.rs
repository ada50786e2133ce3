//! The unchecked pointers under the handlers: into instructions, frames and the heap. They make
//! dispatch one indirect jump, and a register access one load. With even the simplest bounds check
//! on each, the benchmark suite took 13% longer.
//!
//! # Safety
//!
//! The rest of the crate upholds these rules, none of which depends on the program being well typed:
//! - A [`Code`] is never moved or freed while its interpreter lives, nor a [`Stack`] while a frame
//!   of it is in use.
//! - Lowering emits only slots below the code's `extent` and jumps to its own instructions, and
//!   ends each code with an instruction that does not fall through.
//! - A frame is entered only after its whole extent was found to fit the stack. Slots hold plain
//!   words; the pointers are in the header, which no slot reaches.
//! - The words given to [`CodeRef::from_address`] come from [`CodeRef::address`], by way of an
//!   instruction or a cache and never of the heap.
//! - Heap addresses have 32 bits, and the heap's mapping covers them all.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::io;
use std::ops::Deref;
use std::ptr::NonNull;

use memmap2::{MmapMut, MmapOptions};

use super::{Exit, Instr, Mode, Slot, Step, handler};
use crate::code::Code;
use crate::vm::{Registers, Vm};
use crate::word::{Storage, Word};

/// The words below a frame: its code, its caller's frame, and the instruction that called.
pub(crate) const HEADER: u32 = 3;

/// What a frame that the host pushed returns to: a call whose result goes to slot 0, and an exit.
static HOST_CALL: [Instr; 2] = [Instr::SLOW, Instr::new(handler!(|_cpu| Err(Exit::Returned)))];

/// Runs from `vm.cpu` until a handler stops, and leaves there where it did.
#[inline]
pub(crate) fn run(vm: &mut Vm) -> Exit {
    let memory = Memory(vm.heap.base());
    let step = |vm: &mut Vm| {
        let Registers { pc, frame, fuel, latest, .. } = vm.cpu;
        (pc.get().run)(pc, frame, memory, fuel, vm, latest)
    };
    #[cfg(tail_calls)]
    return step(vm);
    #[cfg(not(tail_calls))]
    std::iter::repeat_with(|| step(vm)).find(|&exit| exit != Exit::Next).unwrap_or(Exit::Slow)
}

/// The lowered form of a method, which lives as long as the interpreter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CodeRef(NonNull<Code>);

impl CodeRef {
    pub(crate) fn new(code: &Code) -> Self {
        Self(code.into())
    }

    #[inline(always)]
    pub(crate) fn address(self) -> u64 {
        self.0.as_ptr().expose_provenance() as u64
    }

    #[inline(always)]
    pub(super) fn from_address(address: u64) -> Self {
        // SAFETY: the address is that of a live `Code`.
        Self(unsafe {
            NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(address as usize))
        })
    }
}

impl Deref for CodeRef {
    type Target = Code;

    #[inline(always)]
    fn deref(&self) -> &Code {
        // SAFETY: codes outlive every use, and change only through cells.
        unsafe { self.0.as_ref() }
    }
}

/// The address of an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pc(*const Instr);

impl Pc {
    pub(crate) const HOST: Self = Self(HOST_CALL.as_ptr());

    #[inline(always)]
    pub(crate) fn start(instrs: &[Cell<Instr>]) -> Self {
        Self(instrs.as_ptr().cast())
    }

    /// The index in `instrs`, which must hold this instruction.
    #[inline(always)]
    pub(crate) fn index_in(self, instrs: &[Cell<Instr>]) -> usize {
        (self.0.addr() - instrs.as_ptr().addr()) / size_of::<Instr>()
    }

    #[inline(always)]
    pub(crate) fn plus(self, count: usize) -> Self {
        Self(self.0.wrapping_add(count))
    }

    #[inline(always)]
    pub(crate) fn get(self) -> Instr {
        // SAFETY: a pc that is read is within a live code.
        unsafe { *self.0 }
    }
}

/// The slots of one activation.
#[derive(Clone, Copy)]
pub(crate) struct Frame(*mut u64);

impl Frame {
    pub(crate) const NONE: Self = Self(std::ptr::null_mut());

    #[inline(always)]
    pub(crate) fn get<T: Word>(self, slot: impl Into<u32>) -> T {
        // SAFETY: the slot is within the frame's extent.
        T::from_word(unsafe { *self.0.add(slot.into() as usize) })
    }

    /// Always writes the whole word, which a later wide read can then be forwarded from.
    #[inline(always)]
    pub(crate) fn set(self, slot: impl Into<u32>, value: impl Word) {
        // SAFETY: the slot is within the frame's extent.
        unsafe { *self.0.add(slot.into() as usize) = value.to_word() }
    }

    /// The place `words` further up the stack.
    #[inline(always)]
    pub(crate) fn above(self, words: u32) -> Self {
        Self(self.0.wrapping_add(words as usize))
    }

    #[inline(always)]
    pub(crate) fn code(self) -> CodeRef {
        self.header().code
    }

    /// The frame that called, and its call; `None` if the host did.
    #[inline(always)]
    pub(crate) fn caller(self) -> Option<(Self, Pc)> {
        let Header { caller, call, .. } = self.header();
        (call != Pc::HOST).then_some((caller, call))
    }

    /// Hands any result to the caller, and gives where that goes on.
    #[inline(always)]
    pub(crate) fn finish(self, result: Option<u64>) -> (Self, Pc) {
        let Header { caller, call, .. } = self.header();
        if let Some(result) = result {
            caller.set(call.get().y, result);
        }
        (caller, call.plus(1))
    }

    #[inline(always)]
    fn header(self) -> Header {
        // SAFETY: `Entry::push` wrote it.
        unsafe { *self.0.cast::<Header>().sub(1) }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Header {
    code: CodeRef,
    caller: Frame,
    call: Pc,
}

const _: () = assert!(size_of::<Header>() == HEADER as usize * size_of::<u64>());

/// A call that is about to be made.
pub(crate) struct Entry {
    pub code: CodeRef,
    pub caller: Frame,
    pub call: Pc,
    /// From the caller's slots to the callee's, past the header.
    pub distance: u32,
}

impl Entry {
    /// Pushes and counts the callee's frame, unless it would reach past `limit`.
    #[inline(always)]
    pub(crate) fn push(self, limit: Frame) -> Option<Frame> {
        let Self { code, caller, call, distance } = self;
        let frame = caller.above(distance);
        if frame.above(code.extent).0 > limit.0 {
            std::hint::cold_path();
            return None;
        }
        // SAFETY: the header lies between the caller's slots and the limit.
        unsafe { *frame.0.cast::<Header>().sub(1) = Header { code, caller, call } };
        code.entries.set(code.entries.get() + 1);
        Some(frame)
    }
}

/// The frames of one thread. Pages cost nothing until they are used.
pub(crate) struct Stack {
    bottom: Frame,
    words: u32,
    _memory: MmapMut,
}

impl Stack {
    /// The words past the ordinary limit, in which a `StackOverflowError` is made.
    const RESERVE: u32 = 1 << 17;

    pub(crate) fn new(words: u32) -> io::Result<Self> {
        let size = (words + Self::RESERVE) as usize * size_of::<u64>();
        let mut memory = MmapOptions::new().len(size).no_reserve_swap().map_anon()?;
        Ok(Self { bottom: Frame(memory.as_mut_ptr().cast()), words, _memory: memory })
    }

    pub(crate) fn bottom(&self) -> Frame {
        self.bottom
    }

    pub(crate) fn limit(&self, with_reserve: bool) -> Frame {
        self.bottom.above(self.words + if with_reserve { Self::RESERVE } else { 0 })
    }
}

/// The start of the heap.
#[derive(Clone, Copy)]
pub(crate) struct Memory(NonNull<u8>);

/// The state that handlers pass on in machine registers.
pub(super) struct Cpu<'c, 'p> {
    pub pc: Pc,
    pub frame: Frame,
    pub memory: Memory,
    /// Calls and backward jumps pay ahead for the quads that they may lead to.
    pub fuel: i64,
    pub vm: &'c mut Vm<'p>,
    /// The latest result. Calls and jumps lose it.
    pub latest: u64,
}

impl Cpu<'_, '_> {
    /// A tail call. Should one not become a jump, running out of fuel still unwinds the host stack.
    #[inline(always)]
    pub(super) fn dispatch(self) -> Exit {
        #[cfg(tail_calls)]
        {
            let Self { pc, frame, memory, fuel, vm, latest } = self;
            (pc.get().run)(pc, frame, memory, fuel, vm, latest)
        }
        #[cfg(not(tail_calls))]
        {
            self.vm.cpu.latest = self.latest;
            self.leave(Exit::Next)
        }
    }

    #[inline(always)]
    pub(super) fn leave(self, exit: Exit) -> Exit {
        (self.vm.cpu.pc, self.vm.cpu.frame, self.vm.cpu.fuel) = (self.pc, self.frame, self.fuel);
        exit
    }

    #[inline(always)]
    pub(super) fn instr(&self) -> Instr {
        self.pc.get()
    }

    #[inline(always)]
    pub(super) fn get<T: Word>(&self, slot: Slot) -> T {
        self.frame.get(slot)
    }

    #[inline(always)]
    pub(super) fn operand<T: Word>(&self, mode: Mode, slot: Slot, word: u64) -> T {
        match mode {
            Mode::InSlot => self.get(slot),
            Mode::Constant => T::from_word(word),
            Mode::Latest => T::from_word(self.latest),
        }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Step {
        self.pc = self.pc.plus(1);
        Ok(())
    }

    /// Sets the slot `a`, and goes on.
    #[inline(always)]
    pub(super) fn result(&mut self, value: impl Word) -> Step {
        self.latest = value.to_word();
        self.frame.set(self.instr().a, value);
        self.next()
    }

    /// Jumps by `y` bytes, pays `z` and counts the jump in `x`.
    #[inline(always)]
    pub(super) fn jump(&mut self) -> Step {
        let Instr { y, z, .. } = self.instr();
        // SAFETY: jumps are in cells, to which no reference is held.
        unsafe { (*self.pc.0.cast_mut()).x += 1 };
        self.pc = Pc(self.pc.0.wrapping_byte_offset(y as i32 as isize));
        self.pay(z)
    }

    #[inline(always)]
    pub(super) fn pay(&mut self, quads: u32) -> Step {
        self.fuel -= i64::from(quads);
        if self.fuel < 0 {
            std::hint::cold_path();
            return Err(Exit::Fuel);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn load<T: Word>(&self, address: u32, storage: Storage) -> T {
        // SAFETY: the mapping has eight bytes at every address.
        T::from_word(
            storage
                .decode(unsafe { self.memory.0.add(address as usize).cast::<[u8; 8]>().as_ref() }),
        )
    }

    #[inline(always)]
    pub(super) fn store(&mut self, address: u32, storage: Storage, value: impl Word) {
        // SAFETY: the mapping has eight bytes at every address, and nothing else borrows it now.
        let bytes = unsafe { self.memory.0.add(address as usize).cast::<[u8; 8]>().as_mut() };
        storage.encode(value.to_word(), bytes);
    }
}
