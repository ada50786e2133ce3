//! Printing of the declarations around bodies.

use super::escape;
use super::locals::Locals;
use super::pen::{ClassName, List, Pen, Typed};
use super::words::{self, FLAGS};
use crate::{ClassId, Flags, MethodId, Program, Symbol};

/// The lines that open a class and declare its fields. Its methods and a `}` should follow.
pub fn print_class_header(program: &Program, id: ClassId) -> String {
    written(program, |pen| pen.class_header(id))
}

/// A method's flags and name, which are the whole declaration of one that has no body.
pub fn print_method_header(program: &Program, method: MethodId) -> String {
    written(program, |pen| pen.method_header(method))
}

fn written(program: &Program, write: impl FnOnce(&mut Pen<'_>)) -> String {
    let mut out = String::with_capacity(256);
    write(&mut Pen { program, locals: &Locals::default(), out: &mut out });
    out
}

impl Pen<'_> {
    fn class_header(&mut self, id: ClassId) {
        let (program, class) = (self.program, self.program.class(id));
        let (flags, word) = match class.flags.is_interface() {
            true => (class.flags - Flags::ABSTRACT, "interface "),
            false => (class.flags, "class "),
        };
        self.flags(flags, words::CLASS);
        self.put((word, ClassName(class.name)));
        let parent = class.superclass.filter(|&it| it != program.well_known().object);
        self.classes(" extends ", parent.as_slice(), "");
        self.classes(" implements ", &class.interfaces, "");
        self.classes(" permits ", class.permitted_subclasses.as_deref().unwrap_or_default(), "");
        self.put(" {\n");
        if let Some(file) = class.source_file {
            let file = escape::name(program.text(file)).replace("\\u{2e}", ".");
            self.put(("  source ", &*file, "\n"));
        }
        self.classes("  nest_host ", class.nest_host.as_slice(), "\n");
        self.classes("  nest_members ", &class.nest_members, "\n");
        for field in program.fields(id).iter().map(|&it| program.field(it)) {
            self.put("  ");
            self.flags(field.flags, words::FIELD);
            let value = field.constant.map(|value| (" = ", value));
            self.put(("field ", Typed(field.name, field.ty), value, "\n"));
        }
    }

    pub(super) fn method_header(&mut self, method: MethodId) {
        let flags = self.program.try_method(method).map_or(Flags::empty(), |it| it.flags);
        self.flags(flags, words::METHOD);
        self.put(("method ", method));
    }

    /// Nothing, if there are no classes.
    fn classes(&mut self, before: &str, classes: &[Symbol], after: &str) {
        if !classes.is_empty() {
            self.put((before, List(classes.iter().copied().map(ClassName)), after));
        }
    }

    fn flags(&mut self, flags: Flags, declaration: u8) {
        for &(word, (flag, on)) in FLAGS {
            self.put((on & declaration != 0 && flags.contains(flag)).then_some((word, " ")));
        }
    }
}
