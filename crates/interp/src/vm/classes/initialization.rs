//! Class initialization (JVMS 5.5).

use quadra_ir::{ClassId, LoaderId};

use crate::exec::{CodeRef, Instr, Pc};
use crate::threads::{ThreadId, Wait};
use crate::vm::execution::quads::At;
use crate::vm::{Res, Unwind, Vm};
use crate::word::{Ref, args};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::vm) enum Initialization {
    Pending,
    Running(ThreadId),
    Done,
    /// With the cause that later uses report.
    Failed(Ref),
}

/// An instruction that was patched while its class was still being initialized. That is right only
/// for the initializing thread, and only until the initializer fails.
pub(in crate::vm) struct Provisional {
    class: ClassId,
    code: CodeRef,
    pc: Pc,
}

impl Vm<'_> {
    /// Returns once the class is initialized, or is being initialized by this thread.
    pub(crate) fn initialize(&mut self, class: ClassId) -> Res<()> {
        loop {
            let state = self.class_data(class).initialization;
            match state {
                Initialization::Done => return Ok(()),
                Initialization::Running(thread) if thread == self.threads.current => return Ok(()),
                Initialization::Running(_) => self.block(Wait::Class(class), None)?,
                Initialization::Failed(cause) => {
                    let message = format!("Could not initialize class {}", self.class_name(class));
                    return Err(self.throw_caused(
                        "java/lang/NoClassDefFoundError",
                        &message,
                        cause,
                    ));
                }
                Initialization::Pending if self.boots_for(class)? => {}
                Initialization::Pending => return self.run_initialization(class),
            }
        }
    }

    pub(crate) fn is_initialized(&mut self, class: ClassId) -> bool {
        self.class_data(class).initialization == Initialization::Done
    }

    pub(crate) fn initializing_thread(&mut self, class: ClassId) -> Option<ThreadId> {
        let Initialization::Running(thread) = self.class_data(class).initialization else {
            return None;
        };
        Some(thread)
    }

    fn run_initialization(&mut self, class: ClassId) -> Res<()> {
        self.class_data(class).initialization = Initialization::Running(self.threads.current);
        self.classes.initialized.push(class);
        let result = self.run_initializers(class);
        let (state, result) = match result {
            Ok(()) => {
                self.classes.provisional.retain(|it| it.class != class);
                (Initialization::Done, Ok(()))
            }
            Err(Unwind::Throw(exception)) => {
                let cause = self.initialization_failure(exception);
                let cause = self.unless_thrown(cause)?.unwrap_or_default();
                let error = self.initializer_error(exception);
                self.revert_provisional();
                (Initialization::Failed(self.pin(cause)), Err(error))
            }
            Err(Unwind::Halt) => return Err(Unwind::Halt),
        };
        self.class_data(class).initialization = state;
        self.wake_all(Wait::Class(class));
        result
    }

    fn run_initializers(&mut self, class: ClassId) -> Res<()> {
        let program = self.program;
        for &field in program.fields(class) {
            let declared = program.field(field);
            if let Some(constant) = declared.constant.filter(|_| declared.flags.is_static()) {
                let (word, statics) = (self.constant(constant)?, self.statics(class)?);
                let address = statics.at(self.field_offset(field));
                self.heap.store(address, declared.ty.into(), word);
            }
        }
        for prerequisite in program.initialization_prerequisites(class) {
            self.initialize(prerequisite)?;
        }
        if let Some(initializer) = program.initializer(class) {
            self.invoke::<()>(initializer, &[])?;
        }
        if program.class_loader(class) == LoaderId::BOOT {
            self.inject_constants(class)?;
        }
        Ok(())
    }

    /// What the first use of a class throws, when its initializer threw `exception`.
    fn initializer_error(&mut self, exception: Ref) -> Unwind {
        let wrap = |vm: &mut Self| match vm.is_library_instance(exception, "java/lang/Error")? {
            true => Ok(exception),
            false => vm.construct(
                "java/lang/ExceptionInInitializerError",
                "(Ljava/lang/Throwable;)",
                args![exception],
            ),
        };
        wrap(self).map_or_else(|unwind| unwind, Unwind::Throw)
    }

    /// The cause of the errors that later uses throw, as HotSpot words it.
    fn initialization_failure(&mut self, exception: Ref) -> Res<Ref> {
        let (text, thread) =
            (self.describe_exception(exception)?, self.thread_name(self.threads.current)?);
        let message = self.new_string(&format!("Exception {text} [in thread \"{thread}\"]"))?;
        let error = self.construct(
            "java/lang/ExceptionInInitializerError",
            "(Ljava/lang/String;)",
            args![message],
        )?;
        self.copy_backtrace(exception, error)?;
        Ok(error)
    }

    /// Patches an instruction whose quad has seen to the initialization of `class`.
    pub(in crate::vm) fn patch_initialized(
        &mut self,
        at: At,
        class: ClassId,
        change: impl FnOnce(Instr) -> Instr,
    ) {
        if !self.is_initialized(class) {
            self.classes.provisional.push(Provisional { class, code: at.frame.code(), pc: at.pc });
        }
        at.patch(change);
    }

    /// Must come before another thread runs.
    pub(crate) fn revert_provisional(&mut self) {
        for Provisional { code, pc, .. } in self.classes.provisional.drain(..) {
            code.patch(pc, Instr::unlinked);
        }
    }
}
