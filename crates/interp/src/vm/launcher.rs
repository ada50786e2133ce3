//! What the main thread does from outside Java: run `main` as the `java` command would, or one method.

use quadra_ir::{ClassId, MethodId};

use super::execution::calls::Words;
use super::{Res, Unwind, Vm};
use crate::error::Cause;
use crate::word::{Word, args};
use crate::{Ending, Value};

impl Vm<'_> {
    pub(crate) fn launch(&mut self, class: ClassId, args: &[String]) -> Res<Ending> {
        let program = self.program;
        let find =
            |descriptor| program.find_method(class, program.parse_signature("main", descriptor)?);
        let mains = ["([Ljava/lang/String;)V", "()V"].into_iter().filter_map(find);
        let main = mains.into_iter().find(|&it| !program.method(it).flags.is_private());
        let main = main.ok_or_else(|| self.stop(Cause::NoMain(program.show_class(class))))?;
        self.boot.command = [&[program.show_class(class)], args].concat().join(" ");
        self.start_library()?;
        let result = self.run_main(class, main, args);
        let ending = self.ending(result.map(|()| None))?;
        if self.has_library() {
            self.report_uncaught(result.err())?;
            self.shut_down()?;
        }
        Ok(ending)
    }

    /// Nothing need run where nobody is left to notice. Until `Shutdown` is initialized, it has no hooks.
    fn shut_down(&mut self) -> Res<()> {
        let shutdown = self.library_class("java/lang/Shutdown")?;
        if self.threads.has_foreground() || self.is_initialized(shutdown) {
            self.end_thread()?;
            self.await_other_threads()?;
        }
        if self.is_initialized(shutdown) {
            let result = self.call_static::<()>("java/lang/Shutdown", "shutdown", &[]);
            self.unless_thrown(result)?;
        }
        Ok(())
    }

    fn run_main(&mut self, class: ClassId, main: MethodId, args: &[String]) -> Res<()> {
        let program = self.program;
        self.load_supertypes(class)?;
        self.initialize(class)?;
        let mut words = Words::new();
        if !program.method(main).flags.is_static() {
            let constructor = program
                .parse_signature("<init>", "()V")
                .and_then(|it| program.declared_method(class, it));
            let constructor = constructor
                .filter(|_| self.boot.release >= 25 && !program.class(class).flags.is_abstract());
            let constructor =
                constructor.ok_or_else(|| self.stop(Cause::NoMain(program.show_class(class))))?;
            let object = self.instantiate(class)?;
            self.invoke::<()>(constructor, args![object])?;
            words.push(object.to_word());
        }
        if !program.prototype(program.signature(main).ty).params.is_empty() {
            words.push(if self.has_library() { self.string_array(args)?.to_word() } else { 0 });
        }
        self.invoke(main, &words)
    }

    pub(crate) fn call_from_host(&mut self, method: MethodId, args: &[Value]) -> Res<Ending> {
        let (program, class) = (self.program, self.program.method_class(method));
        let prototype = program.prototype(program.signature(method).ty);
        if !program.method(method).flags.is_static() || prototype.params.len() != args.len() {
            let message = format!(
                "{} is no static method of {} parameters",
                program.show_method(method),
                args.len()
            );
            return Err(self.stop(Cause::Usage(message)));
        }
        self.start_library()?;
        let call = |vm: &mut Self| {
            vm.load_supertypes(class)?;
            let words =
                args.iter().zip(&prototype.params).map(|(value, &ty)| vm.import(value, class, ty));
            let words = words.collect::<Res<Words>>()?;
            vm.initialize(class)?;
            let word = vm.invoke(method, &words)?;
            prototype.result.map(|ty| vm.export(word, ty, false)).transpose()
        };
        let result = call(self);
        let ending = self.ending(result);
        self.thread.locals.clear();
        ending
    }

    fn ending(&mut self, result: Res<Option<Value>>) -> Res<Ending> {
        match result {
            Ok(value) => Ok(Ending::Returned(value)),
            Err(Unwind::Throw(exception)) => self.describe_exception(exception).map(Ending::Threw),
            Err(Unwind::Halt) => Err(Unwind::Halt),
        }
    }
}
