//! The Java stack as a program sees it, with inlined frames told apart again.

use quadra_ir::{ClassId, LoaderId, MethodId, Origin, Provenance};

use crate::exec::CodeRef;
use crate::threads::Running;
use crate::vm::{Place, Vm};

/// One activation of a method.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JavaFrame {
    pub method: MethodId,
    /// Where it is, unless the method is native.
    pub origin: Option<Origin>,
}

/// Which walks of the stack pass over a method's frames.
#[derive(Clone, Copy)]
pub(in crate::vm) struct Visibility {
    /// Stack traces do.
    is_hidden: bool,
    /// The search for a caller does.
    is_transparent: bool,
}

/// The frames inlined into one body, the innermost first, and then those of its callers.
struct JavaFrames<P> {
    places: P,
    /// The code whose frames are not all given yet, and where the next one is.
    inlined: Option<(CodeRef, Origin)>,
}

impl<P: Iterator<Item = Place>> Iterator for JavaFrames<P> {
    type Item = JavaFrame;

    #[inline]
    fn next(&mut self) -> Option<JavaFrame> {
        let (code, origin) = match self.inlined.take() {
            Some((code, origin)) => (code, Some(origin)),
            None => {
                let Place { frame, point, .. } = self.places.next()?;
                let code = frame.code();
                (code, code.lowered().and_then(|it| it.quad(point.position)).map(|it| it.origin))
            }
        };
        let frame = code.lowered().zip(origin).map(|(it, origin)| it.body.frame(origin.frame));
        self.inlined = frame.and_then(|it| Some((code, it.call?)));
        Some(JavaFrame { method: frame.map_or(code.method, |it| it.method), origin })
    }
}

impl Vm<'_> {
    /// The frames of a thread, the innermost first.
    pub(crate) fn java_frames<'t>(
        &self,
        thread: &'t Running,
    ) -> impl Iterator<Item = JavaFrame> + use<'t> {
        JavaFrames { places: thread.frames(), inlined: None }
    }

    /// Whether stack traces leave a method out.
    #[inline]
    pub(crate) fn is_hidden_method(&self, method: MethodId) -> bool {
        self.visibility(method).is_hidden
    }

    #[inline]
    fn visibility(&self, method: MethodId) -> Visibility {
        let known = self.visibilities.borrow()[method];
        known.unwrap_or_else(|| self.find_visibility(method))
    }

    #[cold]
    fn find_visibility(&self, method: MethodId) -> Visibility {
        let (program, class) = (self.program, self.program.method_class(method));
        let visibility = Visibility {
            is_hidden: self.is_hidden_class(class)
                || self.has_library_annotation(method, "jdk/internal/vm/annotation/Hidden"),
            is_transparent: (program.class_name(class), program.method_name(method))
                == ("java/lang/reflect/Method", "invoke")
                || self.descends_from(class, "jdk/internal/reflect/MethodAccessorImpl")
                || self.descends_from(class, "jdk/internal/reflect/ConstructorAccessorImpl")
                || self.has_library_annotation(method, "java/lang/invoke/LambdaForm$Compiled"),
        };
        *self.visibilities.borrow_mut()[method].insert(visibility)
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
        methods
            .filter(|&it| !self.visibility(it).is_transparent)
            .map(|it| program.host(program.method_class(it)))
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
