//! A host stack for each Java thread, so that a thread can wait in the middle of host code. A
//! switch, with the scheduler's work, measured 0.5 µs, and a hand-over between system threads 7 µs.
//!
//! # Safety
//!
//! The machine is *moved* to the fiber that runs, so no two ever have a reference to it. What a
//! suspended fiber keeps in its place is a stale copy, which must never be dropped: a fiber is
//! therefore either resumed to its end or, after a panic, leaked.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use rustc_hash::FxHashMap;

use super::{MAIN, ThreadId};
use crate::Ending;
use crate::error::Cause;
use crate::vm::Vm;

/// Pages cost nothing until they are used.
const STACK_SIZE: usize = 24 << 20;
/// What must be left when host code calls Java, for the body provider and the natives to work in.
const HEADROOM: usize = 8 << 20;
/// The part of that in which a `StackOverflowError` is made.
const RESERVE: usize = 1 << 20;

type Switch<'p> = Yielder<Vm<'p>, Vm<'p>>;

/// The host stack of a thread, as seen from the inside.
#[derive(Default)]
pub(super) struct Fiber {
    /// The address of its [`Switch`], which lies at the stack's base.
    switch: usize,
}

impl Fiber {
    pub(super) fn has_room(&self, with_reserve: bool) -> bool {
        let used = self.switch.abs_diff((&raw const with_reserve).addr());
        used + HEADROOM < STACK_SIZE + if with_reserve { RESERVE } else { 0 }
    }
}

impl<'p> Vm<'p> {
    /// Makes `next` the current thread, and returns when this one is current again.
    pub(super) fn suspend_for(&mut self, next: ThreadId) {
        let switch = std::ptr::with_exposed_provenance::<Switch<'p>>(self.thread.fiber.switch);
        self.make_current(next);
        // SAFETY: this code runs on the fiber that owns `switch`. `self` is written again before
        // anything can see it, since a suspended fiber is never unwound.
        unsafe { std::ptr::write(self, (*switch).suspend(std::ptr::read(self))) }
    }
}

/// The fibers of the threads that have begun to run and not ended.
#[derive(Default)]
pub(crate) struct Fibers<'p> {
    suspended: FxHashMap<ThreadId, ManuallyDrop<Coroutine<Vm<'p>, Vm<'p>, Vm<'p>>>>,
}

impl<'p> Fibers<'p> {
    /// Runs threads until `job` has ended on the main one. It gives `None` if that cannot start.
    pub(crate) fn run<R>(
        &mut self,
        mut vm: Vm<'p>,
        job: impl FnOnce(&mut Vm<'p>) -> R,
    ) -> (Vm<'p>, Option<R>) {
        let mut result = None;
        // SAFETY: the loop below runs the main thread's fiber to its end, or leaks it in a panic.
        unsafe { self.start(&mut vm, |vm| result = Some(job(vm))) };
        while self.suspended.contains_key(&MAIN) {
            if vm.halt.is_some() {
                vm.make_current(MAIN);
            } else if !self.suspended.contains_key(&vm.threads.current) {
                // SAFETY: the function borrows nothing.
                unsafe { self.start(&mut vm, Vm::run_thread) };
            }
            vm = self.resume(vm);
        }
        (vm, result)
    }

    /// Lets every other thread give up its host stack.
    pub(crate) fn finish(&mut self, mut vm: Vm<'p>) {
        vm.end(Ok(Ending::Returned(None)));
        for thread in self.suspended.keys().copied().collect::<Vec<_>>() {
            vm.make_current(thread);
            vm = self.resume(vm);
        }
    }

    /// Gives the current thread a fiber.
    ///
    /// # Safety
    /// The fiber must not be resumed after anything that `job` borrows has gone.
    unsafe fn start(&mut self, vm: &mut Vm<'p>, job: impl FnOnce(&mut Vm<'p>)) {
        let body = move |switch: &Switch<'p>, mut vm: Vm<'p>| {
            vm.thread.fiber.switch = std::ptr::from_ref(switch).expose_provenance();
            job(&mut vm);
            vm
        };
        match DefaultStack::new(STACK_SIZE) {
            Ok(stack) => {
                // SAFETY: the caller's promise.
                let fiber = unsafe { Coroutine::with_stack_unchecked(stack, body) };
                self.suspended.insert(vm.threads.current, ManuallyDrop::new(fiber));
            }
            Err(error) => {
                let alive = self.suspended.len();
                vm.stop(Cause::Memory(format!(
                    "no stack for a thread beside {alive} others: {error}"
                )));
            }
        }
    }

    fn resume(&mut self, vm: Vm<'p>) -> Vm<'p> {
        let thread = vm.threads.current;
        let Some(fiber) = self.suspended.get_mut(&thread) else { return vm };
        match fiber.resume(vm) {
            CoroutineResult::Yield(vm) => vm,
            CoroutineResult::Return(vm) => {
                drop(self.suspended.remove(&thread).map(ManuallyDrop::into_inner));
                vm
            }
        }
    }
}
