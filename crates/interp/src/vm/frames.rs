//! The Java stack as a program sees it, with inlined frames told apart again.

use quadra_ir::{ClassId, LoaderId, MethodId, Origin, Provenance};

use super::Vm;
use crate::threads::Running;

/// One activation of a method.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JavaFrame {
    pub method: MethodId,
    /// Where it is, unless the method is native.
    pub origin: Option<Origin>,
}

impl Vm<'_> {
    /// The frames of a thread, the innermost first.
    pub(crate) fn java_frames<'t>(
        &self,
        thread: &'t Running,
    ) -> impl Iterator<Item = JavaFrame> + use<'t> {
        thread.frames().flat_map(|place| {
            let code = place.frame.code();
            let quad = code.lowered().and_then(|it| it.quad(place.point.position));
            let frame_at = move |origin: Option<Origin>| {
                let inlined =
                    code.lowered().zip(origin).map(|(it, origin)| it.body.frame(origin.frame));
                let frame =
                    JavaFrame { method: inlined.map_or(code.method, |it| it.method), origin };
                (frame, inlined.and_then(|it| it.call))
            };
            let first = frame_at(quad.map(|quad| quad.origin));
            std::iter::successors(Some(first), move |&(_, call)| call.map(|it| frame_at(Some(it))))
                .map(|it| it.0)
        })
    }

    /// Whether stack traces leave a method out.
    pub(crate) fn is_hidden_method(&self, method: MethodId) -> bool {
        self.is_hidden_class(self.program.method_class(method))
            || self.has_library_annotation(method, "jdk/internal/vm/annotation/Hidden")
    }

    pub(crate) fn is_hidden_class(&self, class: ClassId) -> bool {
        let loader = self.program.class_loader(class);
        match self.program.provenance(class) {
            Provenance::Companion(_) => true,
            Provenance::RunTime => self.program.visible_loader(loader) != loader,
            Provenance::ClassPath | Provenance::Array => false,
        }
    }

    /// Only the library's own methods can have its private annotations.
    pub(crate) fn has_library_annotation(&self, method: MethodId, annotation: &str) -> bool {
        let program = self.program;
        program.method(method).annotations.iter().any(|&it| program.text(it) == annotation)
            && program.visible_loader(program.class_loader(program.method_class(method)))
                == LoaderId::BOOT
    }

    /// The classes of the frames, after the first `skipped`, that count as callers: all but
    /// reflection's and method handles'.
    pub(crate) fn callers(&self, skipped: usize) -> impl Iterator<Item = ClassId> {
        let program = self.program;
        let methods = self.java_frames(&self.thread).skip(skipped).map(|frame| frame.method);
        let is_transparent = move |method| {
            let class = program.method_class(method);
            (program.class_name(class), program.method_name(method))
                == ("java/lang/reflect/Method", "invoke")
                || self.descends_from(class, "jdk/internal/reflect/MethodAccessorImpl")
                || self.descends_from(class, "jdk/internal/reflect/ConstructorAccessorImpl")
                || self.has_library_annotation(method, "java/lang/invoke/LambdaForm$Compiled")
        };
        methods
            .filter(move |&it| !is_transparent(it))
            .map(|it| program.host(program.method_class(it)))
    }

    /// Whether it is one of the classes that reflection generates up to JDK 21.
    pub(crate) fn is_reflection_accessor(&self, class: ClassId) -> bool {
        self.descends_from(class, "jdk/internal/reflect/MagicAccessorImpl")
    }

    fn descends_from(&self, class: ClassId, ancestor: &str) -> bool {
        self.program.ancestry(class).chain.iter().any(|&it| self.program.class_name(it) == ancestor)
    }

    pub(crate) fn show_frame(&self, frame: JavaFrame) -> String {
        let program = self.program;
        let class = program.method_class(frame.method);
        let file = program.class(class).source_file.map_or("Unknown Source", |it| program.text(it));
        let place = match frame.origin.map(Origin::line) {
            None if program.runs_natively(frame.method) => "Native Method".to_owned(),
            Some(Some(line)) => format!("{file}:{line}"),
            _ => file.to_owned(),
        };
        let shown =
            format!("{}.{}({place})", self.class_name(class), program.method_name(frame.method));
        quadra_ir::text::printable(&shown).into_owned()
    }
}
