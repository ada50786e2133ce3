//! Why a class or body cannot be read, and why a reference cannot be linked.

use std::fmt;
use std::sync::Arc;

use crate::text::printable;
use crate::{ClassId, ClassRef, FieldId, FieldRef, MethodId, MethodRef, Program};

/// A class or body that cannot be read.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub struct LoadError {
    /// The file, with the entry inside it if it is an archive.
    pub file: Option<String>,
    /// The class, with dots in its name.
    pub class: Option<String>,
    /// The method's name and descriptor.
    pub method: Option<String>,
    /// What is wrong.
    pub reason: String,
}

impl LoadError {
    /// An error that does not yet say where it is.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..Self::default() }
    }

    /// Names the class, and its container if no file is named yet.
    pub fn in_class(mut self, program: &Program, class: ClassId) -> Self {
        let container = || program.loaded_class(class)?.container.as_deref().map(String::from);
        self.file = self.file.or_else(container);
        self.class = Some(program.class_name(class).replace('/', "."));
        self
    }

    /// Names the method and its class.
    pub fn in_method(mut self, program: &Program, method: MethodId) -> Self {
        let signature = program.signature(method);
        self.method =
            Some([program.text(signature.name), program.descriptor(signature.ty)].concat());
        self.in_class(program, program.method_class(method))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", printable(file))?;
        }
        match (self.class.as_deref().map(printable), self.method.as_deref().map(printable)) {
            (Some(class), Some(method)) => write!(f, "{class}.{method}: ")?,
            (Some(name), None) | (None, Some(name)) => write!(f, "{name}: ")?,
            (None, None) => {}
        }
        f.write_str(&printable(&self.reason))
    }
}

/// Why a JVM would refuse a reference. It holds ids, so [`Self::describe`] words it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkError {
    /// No such class is known. To an analysis it is unknown, not absent.
    MissingClass(ClassRef),
    /// The class is there but cannot be read.
    Damaged(Arc<LoadError>),
    /// The class is its own supertype.
    Circular(ClassId),
    /// The first class cannot have the second as this kind of supertype.
    BadSupertype(ClassId, ClassId),
    /// The loader already has a class of this name.
    Duplicate(ClassId),
    /// Neither the class nor its supertypes declare the field.
    NoSuchField(FieldRef),
    /// Neither the class nor its supertypes declare the method.
    NoSuchMethod(MethodRef),
    /// A reference to a class's method names an interface, or the reverse.
    InterfaceMismatch(ClassId),
    /// The field is static and the access is not, or the reverse.
    StaticFieldMismatch(FieldId),
    /// The method is static and the call is not, or the reverse.
    StaticMethodMismatch(MethodId),
    /// The first class may not use the second.
    InaccessibleClass(ClassId, ClassId),
    /// The class may not use the field.
    InaccessibleField(ClassId, FieldId),
    /// The class may not use the method.
    InaccessibleMethod(ClassId, MethodId),
    /// The method may not write the final field.
    FinalField(MethodId, FieldId),
    /// The class is abstract or an interface.
    NotInstantiable(ClassId),
    /// The class has no code for the method.
    AbstractMethod(ClassId, MethodId),
    /// The class inherits both default methods.
    AmbiguousDefault(ClassId, MethodId, MethodId),
}

impl LinkError {
    /// The internal name of the error class that a JVM throws.
    pub fn java_class(&self) -> &'static str {
        match self {
            Self::MissingClass(_) => "java/lang/NoClassDefFoundError",
            Self::Damaged(_) => "java/lang/ClassFormatError",
            Self::Circular(_) => "java/lang/ClassCircularityError",
            Self::Duplicate(_) => "java/lang/LinkageError",
            Self::NoSuchField(_) => "java/lang/NoSuchFieldError",
            Self::NoSuchMethod(_) => "java/lang/NoSuchMethodError",
            Self::BadSupertype(..)
            | Self::InterfaceMismatch(_)
            | Self::StaticFieldMismatch(_)
            | Self::StaticMethodMismatch(_)
            | Self::AmbiguousDefault(..) => "java/lang/IncompatibleClassChangeError",
            Self::InaccessibleClass(..)
            | Self::InaccessibleField(..)
            | Self::InaccessibleMethod(..)
            | Self::FinalField(..) => "java/lang/IllegalAccessError",
            Self::NotInstantiable(_) => "java/lang/InstantiationError",
            Self::AbstractMethod(..) => "java/lang/AbstractMethodError",
        }
    }

    /// One line for a person.
    pub fn describe(&self, program: &Program) -> String {
        let class = |id| program.show_class(id);
        let field = |id| program.show_field(id);
        let method = |id| program.show_method(id);
        match *self {
            Self::MissingClass(name) => {
                format!("class {} is missing", program.show_class_ref(name))
            }
            Self::Damaged(ref error) => error.to_string(),
            Self::Circular(id) => format!("{} is its own supertype", class(id)),
            Self::BadSupertype(id, of) => {
                format!("{} cannot inherit from {}", class(id), class(of))
            }
            Self::Duplicate(id) => format!("{} is already defined", class(id)),
            Self::NoSuchField(name) => {
                format!("there is no field {}", program.show_field_ref(name))
            }
            Self::NoSuchMethod(name) => {
                format!("there is no method {}", program.show_method_ref(name))
            }
            Self::InterfaceMismatch(id) => {
                format!("{} has changed between class and interface", class(id))
            }
            Self::StaticFieldMismatch(id) => format!("{} has gained or lost `static`", field(id)),
            Self::StaticMethodMismatch(id) => format!("{} has gained or lost `static`", method(id)),
            Self::InaccessibleClass(from, id) => {
                format!("{} may not use {}", class(from), class(id))
            }
            Self::InaccessibleField(from, id) => {
                format!("{} may not use {}", class(from), field(id))
            }
            Self::InaccessibleMethod(from, id) => {
                format!("{} may not use {}", class(from), method(id))
            }
            Self::FinalField(from, id) => {
                format!("{} may not write the final field {}", method(from), field(id))
            }
            Self::NotInstantiable(id) => format!("{} is abstract", class(id)),
            Self::AbstractMethod(id, wanted) => {
                format!("{} does not implement {}", class(id), method(wanted))
            }
            Self::AmbiguousDefault(id, first, second) => {
                format!("{} inherits both {} and {}", class(id), method(first), method(second))
            }
        }
    }
}
