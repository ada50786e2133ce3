//! The fields, methods and bodies that a class itself declares.

use std::sync::Arc;

use crate::{
    Body, ClassId, Code, Field, FieldId, Link, LoadError, Mention, Method, MethodId, Origin,
    Program, Signature, Symbol, Type,
};

impl Program {
    /// The fields that a class declares, in order.
    #[inline]
    pub fn fields(&self, class: ClassId) -> &[FieldId] {
        &self.present(class).fields
    }

    /// The methods that a class declares, in order.
    #[inline]
    pub fn methods(&self, class: ClassId) -> &[MethodId] {
        &self.present(class).methods
    }

    /// The field with this name and type that the class itself declares.
    pub fn declared_field(&self, class: ClassId, name: Symbol, ty: Type) -> Option<FieldId> {
        self.present(class);
        let id = self.fields.find(&(class, name, ty))?;
        self.fields.value(id).get().map(|_| id)
    }

    /// The method with this signature that the class itself declares.
    pub fn declared_method(&self, class: ClassId, signature: Signature) -> Option<MethodId> {
        let loaded = self.present(class);
        let index = || loaded.methods.iter().map(|&id| (self.signature(id), id)).collect();
        loaded.by_signature.get_or_init(index).get(&signature).copied()
    }

    /// The declaration of a field, unless it does not exist.
    #[inline]
    pub fn try_field(&self, field: FieldId) -> Option<&Field> {
        let slot = self.fields.value(field);
        slot.get().or_else(|| self.load(self.field_class(field)).and_then(|_| slot.get()))
    }

    /// The declaration of a method, unless it does not exist.
    #[inline]
    pub fn try_method(&self, method: MethodId) -> Option<&Method> {
        let slot = &self.methods.value(method).method;
        slot.get().or_else(|| self.load(self.method_class(method)).and_then(|_| slot.get()))
    }

    /// The declaration of a field.
    ///
    /// # Panics
    /// If the field does not exist. The ids that resolution gives always do.
    #[inline]
    pub fn field(&self, field: FieldId) -> &Field {
        self.try_field(field)
            .unwrap_or_else(|| panic!("{} is not in the program", self.show_field(field)))
    }

    /// The declaration of a method.
    ///
    /// # Panics
    /// If the method does not exist. The ids that resolution gives always do.
    #[inline]
    pub fn method(&self, method: MethodId) -> &Method {
        self.try_method(method)
            .unwrap_or_else(|| panic!("{} is not in the program", self.show_method(method)))
    }

    /// Whether the method belongs to the inputs, rather than to a library or the JDK.
    #[inline]
    pub fn is_application_method(&self, method: MethodId) -> bool {
        self.class(self.method_class(method)).is_application
    }

    /// Whether a call runs no quads: the method is `native`, or one of the few that HotSpot also
    /// replaces by routines of its own. A pass must not inline these.
    pub fn runs_natively(&self, method: MethodId) -> bool {
        let (class, name) = (self.method_class(method), self.method_name(method));
        let is_replaced = || match self.class_name(class) {
            "java/lang/Math" => {
                matches!(name, "sin" | "cos" | "tan" | "log" | "log10" | "exp" | "pow" | "sqrt")
            }
            "java/lang/StrictMath" => name == "sqrt",
            _ => false,
        };
        self.method(method).flags.is_native() || self.class(class).module.is_some() && is_replaced()
    }

    /// The body of a method, lifted on first use and then kept.
    pub fn body(&self, method: MethodId) -> Result<&Arc<Body>, LoadError> {
        let lift = || match self.try_method(method).map(|method| &method.code) {
            Some(Code::Quads(body)) => Ok(body.clone()),
            _ => self.lift(method).map(Arc::new).map_err(Arc::new),
        };
        let kept = self.methods.value(method).body.get_or_init(lift);
        kept.as_ref().map_err(|error| LoadError::clone(error))
    }

    /// A copy of a method's body that is the caller's own, and that the program does not keep.
    pub fn lift(&self, method: MethodId) -> Result<Body, LoadError> {
        if let Some(Ok(kept)) = self.methods.value(method).body.get() {
            return Ok(Body::clone(kept));
        }
        let lifted = match self.try_method(method).map(|method| &method.code) {
            Some(Code::Lazy(content, index)) => content.lift(self, method, *index),
            Some(Code::Quads(body)) => Ok(Body::clone(body)),
            Some(Code::None) | None => Err(LoadError::new("the method has no code")),
        };
        lifted.map_err(|error| error.in_method(self, method))
    }

    /// What a method's code names, in order, for a fraction of the cost of [lifting](Self::lift) it.
    /// The code is not checked, and dead code is included. `None` if only its quads can tell.
    pub fn mentions(&self, method: MethodId) -> Option<Vec<(Origin, Mention)>> {
        let Code::Lazy(content, index) = &self.try_method(method)?.code else { return None };
        content.mentions(self, *index)
    }

    /// HotSpot's message for a failed null check at this bytecode offset.
    pub fn null_pointer_message(&self, method: MethodId, offset: u32) -> Option<String> {
        let Code::Lazy(content, index) = &self.try_method(method)?.code else { return None };
        content.null_pointer_message(self, *index, offset)
    }

    /// The link of the operation that the checks at this bytecode offset guard. When such a check
    /// fails and the link does too, the link's error is the one thrown.
    pub fn guarded_link(&self, method: MethodId, offset: u32) -> Option<Link> {
        let body = self.body(method).ok()?;
        let here = body.quads().map(|id| &body[id]).filter(|quad| quad.origin.offset == offset);
        here.skip_while(|quad| !quad.op.is_check()).find(|quad| !quad.op.is_check())?.op.link()
    }

    /// `None` if the class already has such a field.
    pub(super) fn install_field(&self, class: ClassId, field: Field) -> Option<FieldId> {
        let id = self.field_id(class, field.name, field.ty);
        self.fields.value(id).set(field).is_ok().then_some(id)
    }

    /// `None` if the class already has such a method.
    pub(super) fn install_method(&self, class: ClassId, method: Method) -> Option<MethodId> {
        let id = self.method_id(class, method.signature);
        self.methods.value(id).method.set(method).is_ok().then_some(id)
    }
}
