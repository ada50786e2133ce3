//! Constants and call sites that the class library links at run time.

use std::sync::Arc;

use crate::{
    CallKind, ClassRef, Const, FieldAccess, FieldRef, MethodRef, MethodType, Symbol, Type,
};

/// A constant that may need resolution (JVMS 4.4, "loadable").
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Loadable {
    /// A number or string. Only a bootstrap method's arguments hold these.
    Value(Const),
    /// A `Class` object.
    Class(ClassRef),
    /// A `MethodType` object. The loader of the quad's origin finds its classes.
    MethodType(MethodType),
    /// A `MethodHandle` object.
    Handle(Handle),
    /// What a bootstrap method computes.
    Dynamic(Arc<DynamicConstant>),
}

/// The member behind a method handle, and what the handle does with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Handle {
    Field(FieldAccess, FieldRef),
    Method(CallKind, MethodRef),
    Constructor(MethodRef),
}

/// A bootstrap method and its static arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub struct Bootstrap {
    pub method: Handle,
    pub arguments: Vec<Loadable>,
}

/// A dynamically computed constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub struct DynamicConstant {
    /// The constant is computed once for each key in the class of the quad's origin.
    pub key: u32,
    pub name: Symbol,
    pub ty: Type,
    pub bootstrap: Bootstrap,
}

/// An `invokedynamic` site that stayed opaque. It is linked once for each origin.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub struct DynamicSite {
    pub name: Symbol,
    pub ty: MethodType,
    pub bootstrap: Bootstrap,
}
