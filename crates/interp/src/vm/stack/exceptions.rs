//! The exceptions that the machine itself throws, in HotSpot's words.

use quadra_ir::{ClassId, LoaderId};

use crate::Ending;
use crate::error::Cause;
use crate::vm::{Res, Unwind, Vm};
use crate::word::{Ref, args};

impl Vm<'_> {
    /// Throws the library's exception `class`; with no message if that is empty.
    #[cold]
    pub(crate) fn throw(&mut self, class: &'static str, message: &str) -> Unwind {
        self.throw_caused(class, message, Ref::NULL)
    }

    #[cold]
    pub(crate) fn throw_caused(
        &mut self,
        class: &'static str,
        message: &str,
        cause: Ref,
    ) -> Unwind {
        if !self.has_library() {
            let separator = if message.is_empty() { "" } else { ": " };
            return self
                .end(Ok(Ending::Threw([&class.replace('/', "."), separator, message].concat())));
        }
        let make = |vm: &mut Self| {
            let exception = match message {
                "" => vm.construct(class, "()", &[])?,
                _ => vm
                    .new_string(message)
                    .and_then(|it| vm.construct(class, "(Ljava/lang/String;)", args![it]))?,
            };
            cause.non_null().map_or(Ok(()), |cause| vm.set(exception, "cause", cause))?;
            Ok(exception)
        };
        make(self).map_or_else(|unwind| unwind, Unwind::Throw)
    }

    /// Throws an object that code made.
    pub(crate) fn rethrow(&mut self, exception: Ref) -> Unwind {
        match self.is_library_instance(exception, "java/lang/Throwable") {
            Ok(true) => Unwind::Throw(exception),
            Ok(false) => self.ill_typed("an object that is no Throwable is thrown"),
            Err(unwind) => unwind,
        }
    }

    /// `None` in place of an exception.
    pub(crate) fn unless_thrown<T>(&self, result: Res<T>) -> Res<Option<T>> {
        match result {
            Err(Unwind::Throw(_)) => Ok(None),
            result => result.map(Some),
        }
    }

    #[inline]
    pub(crate) fn require(&mut self, object: Ref) -> Res<Ref> {
        object.non_null().ok_or_else(|| self.throw("java/lang/NullPointerException", ""))
    }

    pub(in crate::vm) fn failed_null_check(&mut self) -> Unwind {
        let is_visible = self
            .java_frames(&self.thread)
            .next()
            .is_some_and(|it| !self.is_hidden_method(it.method));
        let unwind = self.throw("java/lang/NullPointerException", "");
        let Unwind::Throw(exception) = unwind else { return unwind };
        let marked =
            self.get(exception, "backtrace").and_then(|it| self.set_element(it, 0, is_visible));
        marked.err().unwrap_or(unwind)
    }

    /// What a failed null check says about itself.
    pub(crate) fn null_pointer_message(&mut self, exception: Ref) -> Res<Option<String>> {
        let backtrace: Ref = self.get(exception, "backtrace")?;
        if backtrace.is_null() || !self.element::<bool>(backtrace, 0)? {
            return Ok(None);
        }
        let first = self.read_backtrace(backtrace)?.first().copied();
        Ok(first.and_then(|it| self.program.null_pointer_message(it.method, it.origin?.offset)))
    }

    pub(crate) fn not_owner(&mut self) -> Unwind {
        self.throw("java/lang/IllegalMonitorStateException", "current thread is not owner")
    }

    pub(in crate::vm) fn failed_cast(&mut self, object: Ref, to: ClassId) -> Unwind {
        let describe = |vm: &mut Self| {
            let from = vm.class_of(object)?;
            let homes = vm.homes(from, to)?;
            Ok(format!(
                "class {} cannot be cast to class {} ({homes})",
                vm.class_name(from),
                vm.class_name(to)
            ))
        };
        describe(self).map_or_else(
            |unwind| unwind,
            |it: String| self.throw("java/lang/ClassCastException", &it),
        )
    }

    /// The module and the loader of a class, as HotSpot's messages give them.
    pub(in crate::vm) fn whereabouts(&mut self, class: ClassId) -> Res<String> {
        let program = self.program;
        let element = self.program.innermost_element(class);
        let module = program.class(element).module.map(|it| program.text(it));
        if module == Some("java.base") || program.is_array(element) {
            return Ok("module java.base of loader 'bootstrap'".to_owned());
        }
        if program.class_loader(element) == LoaderId::APP && program.is_static_class(element) {
            return Ok("unnamed module of loader 'app'".to_owned());
        }
        self.finish_boot()?;
        let (loader, module) = self.home(class)?;
        let name = self.get(module, "name").and_then(|it| self.optional_text(it))?;
        let module = name.map_or("unnamed module".to_owned(), |name| format!("module {name}"));
        Ok(format!("{module} of loader {}", self.loader_name(loader)?))
    }

    #[cold]
    pub(in crate::vm) fn stack_overflow(&mut self) -> Unwind {
        self.throw_in_reserve("java/lang/StackOverflowError", "")
    }

    /// Throws an error of exhaustion, which is made beyond the limits of the stack and the heap.
    pub(in crate::vm) fn throw_in_reserve(&mut self, class: &'static str, message: &str) -> Unwind {
        if self.thread.is_in_reserve {
            return self.stop(Cause::Memory(format!(
                "no room is left to throw {}",
                class.replace('/', ".")
            )));
        }
        self.in_reserve(|vm| vm.throw(class, message))
    }

    pub(in crate::vm) fn in_reserve<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_in_reserve = std::mem::replace(&mut self.thread.is_in_reserve, true);
        self.cpu.stack_limit = self.thread.stack_limit();
        let result = work(self);
        self.thread.is_in_reserve = was_in_reserve;
        self.cpu.stack_limit = self.thread.stack_limit();
        result
    }

    /// The class and the message of an exception, without running its code.
    pub(in crate::vm) fn describe_exception(&mut self, exception: Ref) -> Res<String> {
        let class = self.class_of(exception)?;
        let message = self.get(exception, "detailMessage").and_then(|it| self.optional_text(it))?;
        let message =
            if message.is_none() { self.null_pointer_message(exception)? } else { message };
        Ok([Some(self.class_name(class)), message]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(": "))
    }
}
