//! Overriding, and the method that a call really runs (JVMS 5.4.5, 5.4.6 and `invokespecial`).

use crate::{ClassId, Flags, LinkError, MethodId, MethodRef, Program, Signature};

impl Program {
    /// The method that a virtual or interface call of `resolved` runs on an object of class
    /// `receiver`. It is never abstract. Where [`Self::ancestry_error`] has one for the receiver, a
    /// missing class may hold a better one.
    pub fn select_method(
        &self,
        receiver: ClassId,
        resolved: MethodId,
    ) -> Result<MethodId, LinkError> {
        if self.method(resolved).flags.is_private() {
            return Ok(resolved);
        }
        let signature = self.signature(resolved);
        let chain = self.ancestry(receiver).chain.iter();
        let mut declared = chain.filter_map(|&class| self.declared_method(class, signature));
        let found = declared.find(|&it| it == resolved || self.overrides(it, resolved));
        self.concrete_or_default(receiver, resolved, found)
    }

    /// The method that a special call of `method` runs when code of class `from` makes it.
    pub fn select_special(&self, from: ClassId, method: MethodRef) -> Result<MethodId, LinkError> {
        let resolved = self.resolve_method(method)?;
        let signature = self.signature(resolved);
        let named = self.resolve_class(self.method_ref_name(method).class)?;
        if signature.name == self.names.init {
            // Constructors are not inherited.
            let is_declared = self.method_class(resolved) == named;
            return is_declared.then_some(resolved).ok_or(LinkError::NoSuchMethod(method));
        }
        let superclasses = &self.ancestry(self.host(from)).chain[1..];
        let start = if superclasses.contains(&named) { superclasses[0] } else { named };
        let found = self.lookup_in_chain(start, |class| self.instance_method(class, signature));
        self.concrete_or_default(start, resolved, found)
    }

    /// Whether `method` can override `other`, given that its class is a subtype of `other`'s.
    pub fn overrides(&self, method: MethodId, other: MethodId) -> bool {
        let signature = self.signature(method);
        let is_virtual = |it| !self.method(it).flags.intersects(Flags::PRIVATE | Flags::STATIC);
        if signature != self.signature(other) || !is_virtual(method) || !is_virtual(other) {
            return false;
        }
        let is_open = |it| self.method(it).flags.intersects(Flags::PUBLIC | Flags::PROTECTED);
        let base = self.method_class(other);
        let shares_package = |it| self.same_package(self.method_class(it), base);
        if is_open(other) || shares_package(method) {
            return true;
        }
        // A package-private method is overridden from outside only by way of an override inside
        // its package that is public or protected.
        let between = self.ancestry(self.method_class(method)).chain[1..].iter();
        between
            .take_while(|&&class| class != base)
            .filter_map(|&class| self.instance_method(class, signature))
            .any(|it| is_open(it) && shares_package(it))
    }

    /// Whether no class, known or not, can override this method.
    pub fn is_final_method(&self, method: MethodId) -> bool {
        self.method(method).flags.intersects(Flags::FINAL | Flags::PRIVATE | Flags::STATIC)
            || self.class(self.method_class(method)).flags.is_final()
    }

    /// Whether objects of this class have a `finalize` method other than `Object`'s and `Enum`'s.
    pub fn has_finalizer(&self, class: ClassId) -> bool {
        let found = self.lookup_in_chain(class, |it| self.instance_method(it, self.finalizer));
        found.is_some_and(|it| {
            !matches!(self.class_name(self.method_class(it)), "java/lang/Object" | "java/lang/Enum")
        })
    }

    fn instance_method(&self, class: ClassId, signature: Signature) -> Option<MethodId> {
        self.declared_method(class, signature).filter(|&it| !self.method(it).flags.is_static())
    }

    /// `found` if there is one, else the default method that `class` inherits.
    fn concrete_or_default(
        &self,
        class: ClassId,
        resolved: MethodId,
        found: Option<MethodId>,
    ) -> Result<MethodId, LinkError> {
        let is_concrete = |method: &MethodId| !self.method(*method).flags.is_abstract();
        let no_code = LinkError::AbstractMethod(class, resolved);
        if found.is_some() {
            return found.filter(is_concrete).ok_or(no_code);
        }
        let inherited = self.most_specific_interface_methods(class, self.signature(resolved));
        let mut defaults = inherited.into_iter().filter(is_concrete);
        match (defaults.next(), defaults.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => Err(LinkError::AmbiguousDefault(class, first, second)),
            (None, _) => Err(self.ancestry(class).error.clone().unwrap_or(no_code)),
        }
    }
}
