//! The embedder's handle on a virtual machine.

use std::io::{Read, Write};
use std::sync::Arc;

use quadra_ir::{Body, ClassId, LoadError, MethodId, Program, QuadId};

use crate::error::{Cause, Error};
use crate::natives::Descriptor;
use crate::threads::Fibers;
use crate::vm::{Res, Vm};
use crate::{Counts, Ending, Observer, Options, Outcome, Profile, Value};

/// A Java virtual machine over the quads of a [`Program`].
///
/// It takes any number of [calls](Self::call), which share the heap, and then at most one
/// [run](Self::run_main). An [`Error`] or an exit is its end too; only the counts and the profile
/// can be had after that.
pub struct Interpreter<'p> {
    /// `None` only while it runs, and after a panic.
    vm: Option<Vm<'p>>,
    fibers: Fibers<'p>,
}

/// A method's first call, and how far the program has come.
#[derive(Clone, Copy, Debug)]
pub struct FirstCall<'a> {
    /// The method whose body is needed.
    pub method: MethodId,
    /// The nearest callers on its thread, the innermost first, each with the quad that it is at in
    /// the body that was given for it.
    pub callers: &'a [(MethodId, QuadId)],
    /// The classes whose initialization has begun, in that order.
    pub initialized: &'a [ClassId],
}

impl<'p> Interpreter<'p> {
    /// A machine that has run nothing yet, and whose standard streams are the process's.
    pub fn new(program: &'p Program, options: Options) -> Result<Self, Error> {
        Ok(Self { vm: Some(Vm::new(program, options)?), fibers: Fibers::default() })
    }

    /// Runs the bodies that `bodies` gives in place of the program's own. It is asked once for each
    /// method, at the first call that counts; the library's start-up always runs unchanged.
    pub fn with_bodies(
        self,
        mut bodies: impl FnMut(MethodId) -> Result<Arc<Body>, LoadError> + 'p,
    ) -> Self {
        self.with_bodies_for_calls(move |call| bodies(call.method))
    }

    /// As [`Self::with_bodies`], for a source that prepares bodies ahead of their calls.
    pub fn with_bodies_for_calls(
        self,
        bodies: impl FnMut(FirstCall<'_>) -> Result<Arc<Body>, LoadError> + 'p,
    ) -> Self {
        self.with(|vm| vm.bodies = Some(Box::new(bodies)))
    }

    /// Reports to `observer` from the bodies that have not run yet.
    pub fn with_observer(self, observer: &'p mut dyn Observer) -> Self {
        self.with(|vm| vm.observation.observer = Some(observer))
    }

    /// Gives the program this standard input.
    pub fn with_stdin(self, input: impl Read + 'p) -> Self {
        self.with(|vm| vm.host.redirect(0, Descriptor::Input(Box::new(input))))
    }

    /// Gives the program this standard output.
    pub fn with_stdout(self, output: impl Write + 'p) -> Self {
        self.with(|vm| vm.host.redirect(1, Descriptor::Output(Box::new(output))))
    }

    /// Gives the program this standard error.
    pub fn with_stderr(self, output: impl Write + 'p) -> Self {
        self.with(|vm| vm.host.redirect(2, Descriptor::Output(Box::new(output))))
    }

    fn with(mut self, change: impl FnOnce(&mut Vm<'p>)) -> Self {
        self.vm.as_mut().map(change);
        self
    }

    /// Runs the `main` method of `class` as the `java` command would: an uncaught exception is
    /// printed, other threads are waited for, and shutdown hooks run.
    pub fn run_main(&mut self, class: ClassId, args: &[String]) -> Result<Outcome, Error> {
        self.run(|vm| vm.launch(class, args).and_then(|ending| Err(vm.end(Ok(ending)))))
    }

    /// Calls a static method on the main thread, and counts what runs until it returns.
    pub fn call(&mut self, method: MethodId, args: &[Value]) -> Result<Outcome, Error> {
        self.run(|vm| vm.call_from_host(method, args))
    }

    /// All that has been executed so far.
    pub fn counts(&self) -> Counts {
        self.vm.as_ref().map(Vm::counts).unwrap_or_default()
    }

    /// Whether the program has left its standard error in the middle of a line.
    pub fn has_unfinished_error_line(&self) -> bool {
        self.vm.as_ref().is_some_and(|vm| vm.host.has_unfinished_error_line)
    }

    /// Where all that has been executed so far went.
    pub fn profile(&self) -> Profile {
        self.vm.as_ref().map(Vm::profile).unwrap_or_default()
    }

    /// Visits each quad that has been executed so far, with its body and how often it ran.
    pub fn for_each_executed(&self, mut visit: impl FnMut(&Body, QuadId, u64)) {
        if let Some(vm) = &self.vm {
            vm.for_each_count(|body, quad, counts| visit(body, quad, counts.quads));
        }
    }

    fn run(&mut self, job: impl FnOnce(&mut Vm<'p>) -> Res<Ending>) -> Result<Outcome, Error> {
        let ended = || Error::from(Cause::Usage("the program has already ended".to_owned()));
        let vm = self.vm.take_if(|vm| vm.halt.is_none()).ok_or_else(ended)?;
        let before = vm.counts();
        let (vm, result) = self.fibers.run(vm, job);
        let vm = self.vm.insert(vm);
        let counts = vm.counts() - before;
        match vm.halt.clone().or(result.and_then(Result::ok).map(Ok)) {
            Some(Ok(ending)) => Ok(Outcome { ending, counts }),
            Some(Err(error)) => Err(Error { counts, ..error }),
            None => {
                Err(Cause::Library("an exception left the virtual machine's own code".to_owned())
                    .into())
            }
        }
    }
}

impl Drop for Interpreter<'_> {
    fn drop(&mut self) {
        if let Some(vm) = self.vm.take() {
            self.fibers.finish(vm);
        }
    }
}
