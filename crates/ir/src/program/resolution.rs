//! Field and method resolution (JVMS 5.4.3), without the access checks.

use rustc_hash::FxHashSet;

use crate::{
    ClassId, FieldId, FieldName, FieldRef, Flags, LinkError, MethodId, MethodName, MethodRef,
    Program, Signature, Symbol, Type,
};

impl Program {
    /// The field that a reference names. Where it could be in a missing class, the error names that
    /// class.
    #[inline]
    pub fn resolve_field(&self, field: FieldRef) -> Result<FieldId, LinkError> {
        let resolution = self.field_refs.value(field);
        if let Some(known) = resolution.get() {
            return Ok(known);
        }
        let FieldName { class, name, ty } = self.field_ref_name(field);
        let class = self.resolve_class(class)?;
        let absent =
            || self.ancestry_error(class).cloned().unwrap_or(LinkError::NoSuchField(field));
        self.find_field(class, name, ty).map(|id| resolution.set(id)).ok_or_else(absent)
    }

    /// The method that a reference names, before any dispatch. Where it could be in a missing
    /// class, the error names that class.
    #[inline]
    pub fn resolve_method(&self, method: MethodRef) -> Result<MethodId, LinkError> {
        let resolution = self.method_refs.value(method);
        if let Some(known) = resolution.get() {
            return Ok(known);
        }
        let MethodName { class, signature, is_interface } = self.method_ref_name(method);
        let class = self.resolve_class(class)?;
        if self.class(class).flags.is_interface() != is_interface {
            return Err(LinkError::InterfaceMismatch(class));
        }
        let absent =
            || self.ancestry(class).error.clone().unwrap_or(LinkError::NoSuchMethod(method));
        self.find_method(class, signature).map(|id| resolution.set(id)).ok_or_else(absent)
    }

    /// The field that `class` declares or inherits: a superinterface's comes before a superclass's.
    pub fn find_field(&self, class: ClassId, name: Symbol, ty: Type) -> Option<FieldId> {
        let mut seen = FxHashSet::default();
        let mut pending = Vec::new();
        for &ancestor in &self.ancestry(class).chain {
            let mut next = Some(ancestor);
            while let Some(current) = next {
                if let Some(field) = self.declared_field(current, name, ty) {
                    return Some(field);
                }
                let first_new = pending.len();
                pending.extend(self.direct_interfaces(current));
                pending[first_new..].reverse();
                next = std::iter::from_fn(|| pending.pop()).find(|&it| seen.insert(it));
            }
        }
        None
    }

    /// The method that `class` declares or inherits (JVMS 5.4.3.3 and 5.4.3.4).
    pub fn find_method(&self, class: ClassId, signature: Signature) -> Option<MethodId> {
        let declared = |class| {
            let exact = self.declared_method(class, signature);
            exact.or_else(|| self.polymorphic_method(class, signature.name))
        };
        self.lookup_in_chain(class, declared).or_else(|| {
            let candidates = self.most_specific_interface_methods(class, signature);
            let mut defaults =
                candidates.iter().filter(|&&it| !self.method(it).flags.is_abstract());
            match (defaults.next(), defaults.next()) {
                (Some(&only), None) => Some(only),
                _ => candidates.first().copied(),
            }
        })
    }

    /// Whether calls of this method may have any descriptor (JVMS 2.9.3).
    pub fn is_signature_polymorphic(&self, method: MethodId) -> bool {
        self.may_declare_polymorphic(self.method_class(method))
            && self.method(method).flags.contains(Flags::NATIVE | Flags::VARARGS)
            && self.descriptor(self.signature(method).ty).starts_with("([Ljava/lang/Object;)")
    }

    fn may_declare_polymorphic(&self, class: ClassId) -> bool {
        [self.names.method_handle, self.names.var_handle].contains(&self.class_symbol(class))
    }

    fn polymorphic_method(&self, class: ClassId, name: Symbol) -> Option<MethodId> {
        let methods = self.may_declare_polymorphic(class).then(|| self.methods(class))?;
        let named = methods.iter().copied().find(|&it| self.signature(it).name == name);
        named.filter(|&it| self.is_signature_polymorphic(it))
    }

    /// What `declared` first finds in the class and its superclasses. Of `Object`'s methods, an
    /// interface has only the public instance ones.
    pub(super) fn lookup_in_chain(
        &self,
        class: ClassId,
        declared: impl Fn(ClassId) -> Option<MethodId>,
    ) -> Option<MethodId> {
        let found = self.ancestry(class).chain.iter().find_map(|&it| declared(it))?;
        let flags = self.method(found).flags;
        let is_member = self.method_class(found) == class
            || !self.class(class).flags.is_interface()
            || flags.is_public() && !flags.is_static();
        is_member.then_some(found)
    }

    /// The maximally specific superinterface methods (JVMS 5.4.3.3).
    pub(super) fn most_specific_interface_methods(
        &self,
        class: ClassId,
        signature: Signature,
    ) -> Vec<MethodId> {
        let mut found: Vec<MethodId> = Vec::new();
        // Subinterfaces come first, so each candidate meets all that could hide it.
        for &interface in self.ancestry(class).interfaces.iter().rev() {
            if let Some(method) = self.declared_method(interface, signature)
                && !self.method(method).flags.intersects(Flags::PRIVATE | Flags::STATIC)
                && !found.iter().any(|&it| self.is_subtype(self.method_class(it), interface))
            {
                found.push(method);
            }
        }
        found.reverse();
        found
    }
}
