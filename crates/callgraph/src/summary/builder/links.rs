//! What an instruction's links and literals come to, whatever its operands are.

use quadra_ir::{CallKind, ClassId, ClassRef, LinkError, MethodId, MethodRef, StringId, Symbol};

use super::Builder;
use crate::summary::{Callee, Global, Selector, Value};
use crate::ty::{Party, Ty};
use crate::{Algorithm, models};

impl Builder<'_> {
    /// Links a call in the code of `user`, and runs the initializers that it may. Gives the method
    /// that it resolves to and what to call, unless the JVM would throw.
    pub(in crate::summary) fn link_call(
        &mut self,
        user: ClassId,
        kind: CallKind,
        method: MethodRef,
    ) -> Result<Option<(MethodId, Callee)>, LinkError> {
        let world = self.world;
        let target = match kind {
            CallKind::Special => world.select_special(user, method),
            _ => world.resolve_method(method),
        }?;
        if world.method(target).flags.is_static() == kind.has_receiver() {
            return Ok(None);
        }
        if kind == CallKind::Static {
            self.initialize_from(world.method_class(target), Some(user));
        }
        let callee = match kind.is_dispatched() && !self.is_bound_by_hierarchy(method, target) {
            true => Selector::Virtual(method).into(),
            false => self.exactly(target),
        };
        Ok(Some((target, callee)))
    }

    /// Whether CHA needs no dispatch to know that the call runs `resolved` alone.
    fn is_bound_by_hierarchy(&self, method: MethodRef, resolved: MethodId) -> bool {
        let world = self.world;
        let named = || world.resolve_class(world.method_ref_name(method).class);
        world.options().algorithm == Algorithm::Cha
            && world.is_final_method(resolved)
            && named().is_ok_and(|it| world.is_concrete(it))
    }

    /// A string literal in `party`'s code.
    pub(in crate::summary) fn string(&mut self, string: StringId, party: Party) -> Value {
        let (world, plain) = (self.world, Ty::Object(self.world.well_known().string));
        let is_heeded = world.options().reflection;
        match is_heeded.then(|| models::class_named(world, string, party)).flatten() {
            Some(name) if party == Party::User => self.constant(Ty::Name(name, Party::User)),
            Some(name) => {
                self.note_jdk_name(name);
                self.constant(plain)
            }
            None => self.constant(plain),
        }
    }

    /// A class literal in `party`'s code.
    pub(crate) fn class_literal(&mut self, class: ClassRef, party: Party) -> Value {
        let (world, name) = (self.world, self.world.class_ref_name(class));
        match party {
            _ if !world.options().reflection => {}
            Party::User => return self.constant(Ty::Mirror(name, party)),
            Party::Jdk => self.note_jdk_name(name),
        }
        self.constant(Ty::Object(world.well_known().class))
    }

    fn note_jdk_name(&mut self, name: Symbol) {
        let named = self.constant(Ty::Name(name, Party::Jdk));
        self.flow_to_global(named, Global::JdkNames);
    }
}
