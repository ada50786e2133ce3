//! The exceptions that the machine itself throws, in HotSpot's words, and their stack traces.

use quadra_ir::{ClassId, EntityRef, LoaderId, MethodId, Origin, Type};
use smallvec::SmallVec;

use super::{JavaFrame, Res, Unwind, Vm};
use crate::Ending;
use crate::error::Cause;
use crate::word::{Ref, args};

/// HotSpot's limit.
const MAX_TRACE_DEPTH: usize = 1024;
/// A backtrace is an `int[]`: whether a null check failed in the first frame, then for each frame
/// its method, offset and line.
const TRACE_HEADER: usize = 1;
const NATIVE_LINE: i32 = -2;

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

    pub(super) fn failed_null_check(&mut self) -> Unwind {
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

    pub(super) fn failed_cast(&mut self, object: Ref, to: ClassId) -> Unwind {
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
    pub(super) fn whereabouts(&mut self, class: ClassId) -> Res<String> {
        let program = self.program;
        let element = self.element_class(class);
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
    pub(super) fn stack_overflow(&mut self) -> Unwind {
        self.throw_in_reserve("java/lang/StackOverflowError", "")
    }

    /// Throws an error of exhaustion, which is made beyond the limits of the stack and the heap.
    pub(super) fn throw_in_reserve(&mut self, class: &'static str, message: &str) -> Unwind {
        if self.thread.is_in_reserve {
            return self.stop(Cause::Memory(format!(
                "no room is left to throw {}",
                class.replace('/', ".")
            )));
        }
        self.in_reserve(|vm| vm.throw(class, message))
    }

    pub(super) fn in_reserve<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_in_reserve = std::mem::replace(&mut self.thread.is_in_reserve, true);
        self.cpu.stack_limit = self.thread.stack_limit();
        let result = work(self);
        self.thread.is_in_reserve = was_in_reserve;
        self.cpu.stack_limit = self.thread.stack_limit();
        result
    }

    /// The class and the message of an exception, without running its code.
    pub(super) fn describe_exception(&mut self, exception: Ref) -> Res<String> {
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

    pub(crate) fn fill_in_stack_trace(&mut self, exception: Ref) -> Res<()> {
        let (program, class) = (self.program, self.class_of(exception)?);
        let is_own = |frame: &JavaFrame, name| {
            program.method_name(frame.method) == name
                && program.is_subtype(class, program.method_class(frame.method))
        };
        let frames = self.java_frames(&self.thread);
        let frames = frames
            .skip_while(|it| is_own(it, "fillInStackTrace"))
            .skip_while(|it| is_own(it, "<init>"));
        let mut trace = SmallVec::<[i32; 128]>::from_elem(0, TRACE_HEADER);
        for frame in self.visible_frames(frames) {
            trace.extend_from_slice(&[
                frame.method.as_u32() as i32,
                frame.origin.map_or(0, |it| it.offset as i32),
                frame.line(),
            ]);
        }
        let backtrace = self.array_of(Type::Int, &trace)?;
        self.set(exception, "backtrace", backtrace)?;
        self.set(exception, "depth", (trace.len() / 3) as i32)
    }

    /// The frames that a stack trace shows.
    pub(crate) fn visible_frames(
        &self,
        frames: impl Iterator<Item = JavaFrame>,
    ) -> impl Iterator<Item = JavaFrame> {
        frames.filter(|it| !self.is_hidden_method(it.method)).take(MAX_TRACE_DEPTH)
    }

    pub(crate) fn read_backtrace(&mut self, backtrace: Ref) -> Res<Vec<JavaFrame>> {
        let words = self.elements::<i32>(backtrace)?;
        let frame = |&[method, offset, line]: &[i32; 3]| JavaFrame {
            method: MethodId::new(method as usize),
            origin: (line != NATIVE_LINE).then(|| Origin::new(offset as u32, line.try_into().ok())),
        };
        Ok(words.get(TRACE_HEADER..).unwrap_or_default().as_chunks().0.iter().map(frame).collect())
    }

    pub(super) fn copy_backtrace(&mut self, from: Ref, to: Ref) -> Res<()> {
        for name in ["backtrace", "depth"] {
            self.get::<u64>(from, name).and_then(|word| self.set(to, name, word))?;
        }
        Ok(())
    }

    pub(crate) fn fill_stack_trace_element(&mut self, element: Ref, frame: JavaFrame) -> Res<()> {
        self.finish_boot()?;
        let (program, class) = (self.program, self.program.method_class(frame.method));
        let (mirror, (loader, module)) = (self.mirror(class)?, self.home(class)?);
        self.set(element, "declaringClassObject", mirror)?;
        self.set(element, "lineNumber", frame.line())?;
        let file = program.class(class).source_file.map(|it| program.text(it));
        let (class, method) = (self.class_name(class), program.method_name(frame.method));
        for (field, text) in
            [("declaringClass", Some(&*class)), ("methodName", Some(method)), ("fileName", file)]
        {
            let text = text.map_or(Ok(Ref::NULL), |text| self.interned(text))?;
            self.set(element, field, text)?;
        }
        let loader_name = loader.non_null().map_or(Ok(Ref::NULL), |it| self.get(it, "name"))?;
        let module_name: Ref = self.get(module, "name")?;
        self.set(element, "classLoaderName", loader_name)?;
        self.set(element, "moduleName", module_name)?;
        self.set(element, "moduleVersion", self.loaders.module_version(module))
    }
}

impl JavaFrame {
    /// As `StackTraceElement` has it.
    pub(crate) fn line(self) -> i32 {
        self.origin.map_or(NATIVE_LINE, |it| it.line().map_or(-1, |line| line as i32))
    }
}
