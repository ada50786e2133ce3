//! The loop around the handlers. Java calls push frames without it; only a call from host code,
//! such as an initializer's or a native method's, starts another one.

use crate::code::{Content, Lowered, Phase, Point, Role};
use crate::error::Cause;
use crate::exec::{self, CodeRef, Entry, Exit, Frame, HEADER, Pc};
use crate::natives::Native;
use crate::vm::{Res, Unwind, Vm};
use crate::word::{Ref, Word};

/// Where a frame is.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub frame: Frame,
    pub pc: Pc,
    pub point: Point,
}

impl Place {
    fn before(frame: Frame, pc: Pc) -> Self {
        Self { frame, pc, point: frame.code().point_before(pc) }
    }

    /// The frame that called, unless the host did.
    #[inline]
    pub(crate) fn caller(self) -> Option<Self> {
        let (frame, pc) = self.frame.caller()?;
        Some(Self { frame, pc, point: frame.code().point_calling(pc) })
    }
}

/// Where to go on.
pub(in crate::vm) type Next = (Frame, Pc);

impl Vm<'_> {
    /// Runs `code` to its end, above the current thread's frames.
    pub(in crate::vm) fn run(&mut self, code: CodeRef, args: &[u64]) -> Res<u64> {
        let top = self.thread.places.last().map(|it| it.frame.above(it.frame.code().extent));
        let caller = top.unwrap_or(self.thread.stack.bottom());
        if !self.thread.has_host_stack() {
            return Err(self.stack_overflow());
        }
        let (frame, pc) =
            self.enter(Entry { code, caller, call: Pc::HOST, distance: HEADER + 1 }, args)?;
        self.thread.places.push(Place::before(frame, pc));
        let result = self.drive((frame, pc));
        if !matches!(result, Err(Unwind::Halt)) {
            self.thread.places.pop();
        }
        result
    }

    /// Pushes a frame with these arguments.
    pub(in crate::vm) fn enter(&mut self, entry: Entry, args: &[u64]) -> Res<Next> {
        let code = entry.code;
        let Some(frame) = entry.push(self.cpu.stack_limit) else {
            return Err(self.stack_overflow());
        };
        (0..code.extent).zip(args).for_each(|(slot, &word)| frame.set(slot, word));
        self.cpu.fuel -= i64::from(code.cost);
        Ok((frame, code.start()))
    }

    fn drive(&mut self, mut next: Next) -> Res<u64> {
        let locals = self.thread.locals.len();
        loop {
            (self.cpu.frame, self.cpu.pc) = next;
            let is_due = self.cpu.fuel < 0 && next.1 != Pc::HOST.plus(1);
            let exit = if is_due { Exit::Fuel } else { exec::run(self) };
            let (frame, pc) = (self.cpu.frame, self.cpu.pc);
            let stepped = match exit {
                Exit::Returned => return Ok(frame.get(0_u32)),
                Exit::Slow => self.step(frame, pc),
                _ => {
                    *self.place() = Place::before(frame, pc);
                    // Another thread may run meanwhile.
                    let latest = self.cpu.latest;
                    self.refuel()?;
                    self.cpu.latest = latest;
                    Ok((frame, pc))
                }
            };
            next = match stepped {
                Err(Unwind::Throw(exception)) => self.catch(exception)?,
                stepped => stepped?,
            };
            self.thread.locals.truncate(locals);
        }
    }

    /// Where the innermost frame is, while the slow path runs.
    #[inline]
    pub(in crate::vm) fn place(&mut self) -> &mut Place {
        self.thread.places.last_mut().expect("code is running")
    }

    #[inline]
    fn step(&mut self, frame: Frame, pc: Pc) -> Res<Next> {
        let code = frame.code();
        match &code.content {
            &Content::Native { function, .. } => {
                *self.place() =
                    Place { frame, pc, point: Point { position: 0, phase: Phase::During } };
                self.cpu.latest = self.call_native(function, code, frame)?;
                Ok(frame.finish(Some(self.cpu.latest)))
            }
            Content::Quads(lowered) => {
                *self.place() = Place::before(frame, pc);
                self.step_lowered(code, lowered)
            }
        }
    }

    #[inline]
    fn call_native(&mut self, function: Option<Native>, code: CodeRef, frame: Frame) -> Res<u64> {
        match function {
            Some(function) => function(self, crate::natives::Args::new(frame, code.extent)),
            None => Err(self.missing_native()),
        }
    }

    /// Stops the run in the native method that is running.
    #[cold]
    pub(crate) fn missing_native(&mut self) -> Unwind {
        let method = self.place().frame.code().method;
        self.stop(Cause::MissingNative(self.program.show_method(method)))
    }

    fn step_lowered(&mut self, code: CodeRef, lowered: &Lowered) -> Res<Next> {
        let Place { frame, pc, .. } = *self.place();
        let span = lowered.span(code.index(pc));
        match span.role {
            Role::Quads => return self.run_quads(lowered, span),
            Role::Lock => {
                let object = self.method_lock(code, frame)?;
                self.lock(object)?;
                code.lock.into_iter().for_each(|slot| frame.set(slot, object));
            }
            Role::Unlock => return Err(self.not_owner()),
            Role::Enter => self.observe_entry(lowered),
            Role::Leave => self.observe_exit(lowered, frame),
            Role::Probe => self.observe_quad(lowered),
            Role::Guard => self.settle_doubts(lowered, frame, span.positions.start)?,
            Role::Helper | Role::End => {
                return Err(self.ill_typed("control runs off the end of the body"));
            }
        }
        Ok((frame, pc.plus(1)))
    }

    fn method_lock(&mut self, code: CodeRef, frame: Frame) -> Res<Ref> {
        match self.program.method(code.method).flags.is_static() {
            true => self.class_lock(self.program.method_class(code.method)),
            false => self.require(frame.get(0_u32)),
        }
    }

    /// Pops frames up to a handler of `exception`, or passes it on to the host.
    fn catch(&mut self, exception: Ref) -> Res<Next> {
        self.root(exception);
        loop {
            let place = *self.place();
            let code = place.frame.code();
            if let Some(lowered) = code.lowered() {
                let handler = self.find_handler(lowered, place.point, exception)?;
                lowered.count_throw(place.point);
                if let Some(handler) = handler {
                    self.caught = exception;
                    self.cpu.fuel -= i64::from(code.cost);
                    return Ok((place.frame, code.count_catch(lowered, handler)));
                }
                if let Some(slot) = code.lock.filter(|_| place.point.phase != Phase::Before) {
                    self.try_unlock(Ref::from_word(place.frame.get(slot)));
                }
                self.observe_exit(lowered, place.frame);
            }
            *self.place() = place.caller().ok_or(Unwind::Throw(exception))?;
        }
    }

    fn find_handler(
        &mut self,
        lowered: &Lowered,
        point: Point,
        exception: Ref,
    ) -> Res<Option<quadra_ir::BlockId>> {
        let quad = lowered.quad(point.position).filter(|_| point.phase != Phase::Before);
        for handler in quad.iter().flat_map(|quad| quad.handlers.iter()) {
            let matches = match handler.class.map(|class| self.load_class(class)) {
                None => true,
                Some(Ok(class)) => self.is_instance(exception, class)?,
                // A class that cannot be loaded has no instances.
                Some(Err(Unwind::Throw(_))) => false,
                Some(Err(Unwind::Halt)) => return Err(Unwind::Halt),
            };
            if matches {
                return Ok(Some(handler.target));
            }
        }
        Ok(None)
    }
}
