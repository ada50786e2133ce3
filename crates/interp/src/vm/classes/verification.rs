//! Refusing ill-typed code.

use quadra_ir::text::Printer;
use quadra_ir::{Body, ClassId, Code, LoaderId, MethodId, Operand, QuadId, Symbol};

use crate::code::{Lowered, Misuse, find_misuses};
use crate::error::Cause;
use crate::exec::Frame;
use crate::vm::{Res, Unwind, Vm};
use crate::word::Ref;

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
            return quadra_ir::verify(program, body).map_err(|it| self.ill_typed(&it.to_string()));
        }
        let find = |name| self.class_at_hand(class, name);
        let Some(&Misuse { quad, found, .. }) = find_misuses(program, body, &find).first() else {
            return Ok(());
        };
        Err(self.blame(body, quad, &format!("may get a {}", program.show_class_name(found))))
    }

    /// The uses to test as a body runs, sorted by quad. What was given as quads may be an optimizer's
    /// work, and lack the casts that it proved, so it cannot be refused beforehand.
    pub(crate) fn doubts(&self, body: &Body) -> Vec<Misuse> {
        let program = self.program;
        let mut methods = body.frames().filter_map(|it| program.try_method(body.frame(it).method));
        if !methods.any(|it| matches!(it.code, Code::Quads(_))) {
            return Vec::new();
        }
        let class = program.method_class(body.method());
        let mut doubts = find_misuses(program, body, &|name| self.class_at_hand(class, name));
        doubts.sort_by_key(|it| it.quad);
        doubts
    }

    /// Stops the run unless the doubtful operands of the quad at `position` suit it.
    pub(in crate::vm) fn settle_doubts(
        &mut self,
        lowered: &Lowered,
        frame: Frame,
        position: u32,
    ) -> Res<()> {
        let (program, body) = (self.program, &lowered.body);
        let quad = lowered.quad_id(position).expect("a guard stands before a quad");
        for doubt in lowered.doubts_of(quad) {
            let name = match doubt.operand {
                Operand::Const(_) => doubt.found,
                Operand::Reg(reg) => match frame.get::<Ref>(lowered.slot(reg)).non_null() {
                    Some(object) => program.class_symbol(self.class_of(object)?),
                    None => continue,
                },
            };
            let find = |name| self.class_at_hand(program.method_class(body.method()), name);
            if !doubt.need.is_met_by(program, name, &find) {
                let fault = format!("gets a {}", program.show_class_name(name));
                return Err(self.blame(body, quad, &fault));
            }
        }
        Ok(())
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
