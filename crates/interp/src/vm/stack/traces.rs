//! The stack traces of exceptions.

use quadra_ir::{EntityRef, MethodId, Origin, Type};
use smallvec::SmallVec;

use crate::vm::{JavaFrame, Res, Vm};
use crate::word::Ref;

/// HotSpot's limit.
const MAX_TRACE_DEPTH: usize = 1024;
/// A backtrace is an `int[]`: whether a null check failed in the first frame, then for each frame
/// its method, offset and line.
const TRACE_HEADER: usize = 1;
const NATIVE_LINE: i32 = -2;

impl Vm<'_> {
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
        let mut trace = SmallVec::<i32, 128>::from([0; TRACE_HEADER]);
        for frame in self.visible_frames(frames) {
            trace.extend_from_slice_copy(&[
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

    pub(in crate::vm) fn copy_backtrace(&mut self, from: Ref, to: Ref) -> Res<()> {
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
