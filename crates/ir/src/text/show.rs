//! How classes and members are named to people.

use super::printable;
use crate::{
    ClassId, ClassRef, FieldId, FieldName, FieldRef, MethodId, MethodName, MethodRef, Program,
    Signature, Symbol, Type,
};

impl Program {
    /// `java.util.Map$Entry`, safe to print. Like the other `show` methods, it loads nothing.
    pub fn show_class(&self, class: ClassId) -> String {
        self.show_class_name(self.class_symbol(class))
    }

    /// The class that a reference names.
    pub fn show_class_ref(&self, class: ClassRef) -> String {
        self.show_class_name(self.class_ref_name(class))
    }

    /// An internal class name, with dots.
    pub fn show_class_name(&self, name: Symbol) -> String {
        printable(self.text(name)).replace('/', ".")
    }

    /// A type as Java source writes it: `int`, `java.lang.String[]`.
    pub fn show_type(&self, ty: Type) -> String {
        let Type::Object(name) = ty else { return ty.keyword().into_iter().collect() };
        match self.component_type(name) {
            Some(component) => self.show_type(component) + "[]",
            None => self.show_class_name(name),
        }
    }

    /// `java.lang.String.hash`.
    pub fn show_field(&self, field: FieldId) -> String {
        let name = self.field_name_and_type(field).0;
        self.show_member(self.class_symbol(self.field_class(field)), name)
    }

    /// The field that a reference names.
    pub fn show_field_ref(&self, field: FieldRef) -> String {
        let FieldName { class, name, .. } = self.field_ref_name(field);
        self.show_member(self.class_ref_name(class), name)
    }

    /// `java.lang.String.charAt(I)C`.
    pub fn show_method(&self, method: MethodId) -> String {
        self.show_signature(self.class_symbol(self.method_class(method)), self.signature(method))
    }

    /// The method that a reference names.
    pub fn show_method_ref(&self, method: MethodRef) -> String {
        let MethodName { class, signature, .. } = self.method_ref_name(method);
        self.show_signature(self.class_ref_name(class), signature)
    }

    fn show_member(&self, class: Symbol, name: Symbol) -> String {
        self.show_class_name(class) + "." + &printable(self.text(name))
    }

    fn show_signature(&self, class: Symbol, signature: Signature) -> String {
        self.show_member(class, signature.name) + &printable(self.descriptor(signature.ty))
    }
}
