//! Refusing ill-typed code.

use quadra_ir::text::Printer;
use quadra_ir::{Body, ClassId, Code, LoaderId, MethodId, QuadId, Symbol};

use crate::code::find_misuse;
use crate::error::Cause;
use crate::vm::{Res, Unwind, Vm};

impl Vm<'_> {
    /// Stops the run if a method, as it was written, is ill typed. Like a JVM, it trusts the library.
    pub(in crate::vm) fn verify(&mut self, method: MethodId) -> Res<()> {
        let (program, class) = (self.program, self.program.method_class(method));
        let is_trusted = program.visible_loader(program.class_loader(class)) == LoaderId::BOOT;
        if is_trusted
            || program.is_reflection_accessor(class)
            || !self.classes.verified.insert(method)
        {
            return Ok(());
        }
        let body = program.body(method).map_err(|error| self.stop(Cause::Load(Box::new(error))))?;
        // What was lifted has the right kinds; what was given as quads may not.
        if let Code::Quads(_) = program.method(method).code {
            quadra_ir::verify(program, body).map_err(|error| self.ill_typed(&error.to_string()))?;
        }
        let find = |name| self.class_at_hand(class, name);
        let Some((quad, name)) = find_misuse(program, body, &find) else { return Ok(()) };
        Err(self.blame(body, quad, &format!("may get a {}", program.show_class_name(name))))
    }

    /// The class that `name` means in `context`, if that can be had without running code.
    pub(in crate::vm) fn class_at_hand(&self, context: ClassId, name: Symbol) -> Option<ClassId> {
        let program = self.program;
        let is_core = program.text(name).starts_with("java/");
        let loader = if is_core { LoaderId::BOOT } else { program.class_loader(context) };
        let found = program.resolve_class(program.class_ref(loader, name)).ok();
        found.filter(|&it| program.is_static_class(it) || self.is_laid_out(it))
    }

    /// Stops the run for the fault of a quad.
    #[cold]
    pub(in crate::vm) fn blame(&mut self, body: &Body, quad: QuadId, fault: &str) -> Unwind {
        let (method, text) =
            (self.program.show_method(body.method()), Printer::new(self.program, body).quad(quad));
        self.ill_typed(&format!("{method}: quad {} `{text}` {fault}", quad.as_u32()))
    }
}
