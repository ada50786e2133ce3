//! Declarations of classes, fields and methods.

use std::fmt;
use std::sync::Arc;

use crate::{Body, ClassContent, ClassId, Const, Signature, Symbol, Type};

bitflags::bitflags! {
    /// Access and property flags, with their class-file values. Some bits mean one thing on a
    /// method and another on a field or class.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// On anything.
        const PUBLIC = 0x0001;
        /// On a member or nested class.
        const PRIVATE = 0x0002;
        /// On a member or nested class.
        const PROTECTED = 0x0004;
        /// On a member or nested class.
        const STATIC = 0x0008;
        /// On anything.
        const FINAL = 0x0010;
        /// On a method.
        const SYNCHRONIZED = 0x0020;
        /// On a class.
        const SUPER = 0x0020;
        /// On a field.
        const VOLATILE = 0x0040;
        /// On a method.
        const BRIDGE = 0x0040;
        /// On a field.
        const TRANSIENT = 0x0080;
        /// On a method.
        const VARARGS = 0x0080;
        /// On a method.
        const NATIVE = 0x0100;
        /// On a class.
        const INTERFACE = 0x0200;
        /// On a class or method.
        const ABSTRACT = 0x0400;
        /// On a method.
        const STRICT = 0x0800;
        /// On anything.
        const SYNTHETIC = 0x1000;
        /// On a class.
        const ANNOTATION = 0x2000;
        /// On a class or field.
        const ENUM = 0x4000;
    }
}

macro_rules! flag_tests {
    ($($name:ident $flag:ident,)*) => {
        impl Flags {$(
            #[doc = concat!("Whether [`Self::", stringify!($flag), "`] is set.")]
            #[inline]
            pub fn $name(self) -> bool {
                self.contains(Self::$flag)
            }
        )*}
    };
}

flag_tests! {
    is_public PUBLIC,
    is_private PRIVATE,
    is_protected PROTECTED,
    is_static STATIC,
    is_final FINAL,
    is_native NATIVE,
    is_interface INTERFACE,
    is_abstract ABSTRACT,
}

/// A class with its members, ready to join a program.
#[derive(Clone, Debug)]
#[expect(missing_docs)]
pub struct ClassDef {
    pub class: Class,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
}

/// What a class declares about itself. Its own loader resolves the class names here.
#[derive(Clone, Debug)]
pub struct Class {
    /// The name, in internal form.
    pub name: Symbol,
    /// The flags of the class file, not those of an `InnerClasses` entry.
    pub flags: Flags,
    /// The direct superclass; `Object` for an interface or array class.
    pub superclass: Option<Symbol>,
    /// The direct superinterfaces.
    pub interfaces: Vec<Symbol>,
    /// Whether it belongs to the inputs, rather than to a library or the JDK.
    pub is_application: bool,
    /// The file or folder that it was read from.
    pub container: Option<Arc<str>>,
    /// The JDK module that holds it.
    pub module: Option<Symbol>,
    /// The major and minor version of its class file.
    pub version: (u16, u16),
    /// The name of its source file, without a folder.
    pub source_file: Option<Symbol>,
    /// Its generic signature.
    pub generic_signature: Option<Symbol>,
    /// The class names of its run-time visible annotations.
    pub annotations: Vec<Symbol>,
    /// The host of the nest that it claims to be in.
    pub nest_host: Option<Symbol>,
    /// The classes that may claim it as their nest host.
    pub nest_members: Vec<Symbol>,
    /// For a sealed class, its only direct subtypes.
    pub permitted_subclasses: Option<Vec<Symbol>>,
    /// The nested classes that it declares, is, or mentions.
    pub inner_classes: Vec<InnerClass>,
    /// For a local or anonymous class, the class and perhaps the method around it.
    pub enclosing: Option<(Symbol, Option<Signature>)>,
    /// For a record, its components.
    pub record_components: Option<Vec<RecordComponent>>,
    /// The parts that are read on demand.
    pub content: Option<Arc<dyn ClassContent>>,
}

impl Class {
    /// A library class that declares nothing else.
    pub fn new(name: Symbol, flags: Flags, superclass: Option<Symbol>) -> Self {
        Self {
            name,
            flags,
            superclass,
            interfaces: Vec::new(),
            is_application: false,
            container: None,
            module: None,
            version: (61, 0),
            source_file: None,
            generic_signature: None,
            annotations: Vec::new(),
            nest_host: None,
            nest_members: Vec::new(),
            permitted_subclasses: None,
            inner_classes: Vec::new(),
            enclosing: None,
            record_components: None,
            content: None,
        }
    }
}

/// One entry of a class's table of nested classes (JVMS 4.7.6).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerClass {
    /// The nested class.
    pub name: Symbol,
    /// The class that it is a member of; `None` if it is local or anonymous.
    pub outer: Option<Symbol>,
    /// Its name in the source; `None` if it is anonymous.
    pub simple_name: Option<Symbol>,
    /// Its modifiers in the source.
    pub flags: Flags,
}

/// One component of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct RecordComponent {
    pub name: Symbol,
    pub ty: Type,
    pub generic_signature: Option<Symbol>,
}

/// A field's declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Field {
    pub name: Symbol,
    pub ty: Type,
    pub flags: Flags,
    /// What a static field holds before its class's initializer runs.
    pub constant: Option<Const>,
    pub generic_signature: Option<Symbol>,
    /// The class names of its run-time visible annotations.
    pub annotations: Vec<Symbol>,
}

impl Field {
    /// A field that declares nothing else.
    pub fn new(name: Symbol, ty: Type, flags: Flags) -> Self {
        Self { name, ty, flags, constant: None, generic_signature: None, annotations: Vec::new() }
    }
}

/// A method's declaration.
#[derive(Clone, Debug)]
#[expect(missing_docs)]
pub struct Method {
    pub signature: Signature,
    pub flags: Flags,
    pub code: Code,
    pub generic_signature: Option<Symbol>,
    /// The class names in its `throws` clause.
    pub throws: Vec<Symbol>,
    /// The class names of its run-time visible annotations.
    pub annotations: Vec<Symbol>,
}

impl Method {
    /// A method that declares nothing else.
    pub fn new(signature: Signature, flags: Flags, code: Code) -> Self {
        let (throws, annotations) = (Vec::new(), Vec::new());
        Self { signature, flags, code, generic_signature: None, throws, annotations }
    }

    /// Whether it is neither abstract nor native.
    pub fn has_body(&self) -> bool {
        !matches!(self.code, Code::None)
    }
}

/// Where a method's body comes from.
#[derive(Clone)]
pub enum Code {
    /// It is abstract or native.
    None,
    /// The content lifts it on demand, and knows it by this index.
    Lazy(Arc<dyn ClassContent>, u32),
    /// It is already quads.
    Quads(Arc<Body>),
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "None",
            Self::Lazy(..) => "Lazy",
            Self::Quads(_) => "Quads",
        })
    }
}

/// How a class came to be in a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// From the JDK or the class path, or by an edit.
    ClassPath,
    /// It is an array class.
    Array,
    /// Made for this host, as a lambda's class is. It has the host's access, and stack traces leave
    /// it out.
    Companion(ClassId),
    /// The running program defined it. Static answers never depend on such a class.
    RunTime,
}
