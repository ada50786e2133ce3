//! How a program obtains classes, bodies and resources without knowing their formats.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::{
    Body, CallKind, ClassDef, ClassId, ClassRef, Const, FieldRef, LoadError, LoaderId, MethodId,
    MethodRef, Origin, Program, Signature, StringId, Symbol, Type,
};

/// What stands between a host's name and the rest of its companion's: `Main$$Lambda$run$0`.
pub const COMPANION_MARK: &str = "$$Lambda$";

/// Provides the classes of [`LoaderId::BOOT`] and [`LoaderId::APP`], lazily and to any thread.
/// No method delegates from one loader to the other: the program does that.
pub trait ClassSource: Send + Sync {
    /// Reads the class that `loader` itself has under this internal name. It must not ask the
    /// program for other classes.
    fn load(
        &self,
        program: &Program,
        loader: LoaderId,
        name: &str,
    ) -> Result<Option<ClassDef>, LoadError>;

    /// Reads a class from bytes, for `loader` to define.
    fn read(
        &self,
        program: &Program,
        loader: LoaderId,
        bytes: &[u8],
    ) -> Result<ClassDef, LoadError>;

    /// The classes of the inputs, each once, damaged ones too, without companions.
    fn application_classes(&self, program: &Program) -> Vec<ClassId>;

    /// The outline of every readable class that `loader` itself has.
    fn outlines(&self, program: &Program, loader: LoaderId) -> Vec<Outline>;

    /// The files that `loader` itself has at this path, in class path order.
    fn resources(&self, loader: LoaderId, path: &str) -> Vec<Resource>;

    /// The internal names of the classes that `loader`'s modules and `META-INF/services` files
    /// declare as providers of the class with this internal name, in order.
    fn service_providers(&self, loader: LoaderId, service: &str) -> Vec<String>;
}

/// Enough of a class to place it in the hierarchy, which is far cheaper than loading it.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The class's name.
    pub name: Symbol,
    /// Its direct superclass and superinterfaces.
    pub supertypes: Vec<Symbol>,
    /// At least every direct supertype of its companions.
    pub companion_supertypes: Vec<Symbol>,
}

/// A file on the class path or in the JDK.
#[derive(Clone, Debug)]
pub struct Resource {
    /// The jar or folder that holds it, or `jrt:/MODULE`.
    pub container: Arc<str>,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// The parts of one class that are costly or seldom needed.
pub trait ClassContent: Send + Sync {
    /// Lifts the body of `method`, whose [`Code::Lazy`](crate::Code::Lazy) holds `index`.
    fn lift(&self, program: &Program, method: MethodId, index: u32) -> Result<Body, LoadError>;

    /// See [`Program::mentions`].
    fn mentions(&self, _program: &Program, _index: u32) -> Option<Vec<(Origin, Mention)>> {
        None
    }

    /// The classes that the lifted bodies of `host` rely on, such as its lambdas'. Each name is the
    /// host's, [`COMPANION_MARK`], and a suffix without that mark. It must not lift `host`'s bodies.
    fn companions(&self, _program: &Program, _host: ClassId) -> Vec<ClassDef> {
        Vec::new()
    }

    /// HotSpot's message for a null pointer at this bytecode offset of the method with `index`.
    fn null_pointer_message(
        &self,
        _program: &Program,
        _index: u32,
        _offset: u32,
    ) -> Option<String> {
        None
    }

    /// The bytes of a class-file attribute, for reflection, which parses annotations itself.
    fn attribute(
        &self,
        _program: &Program,
        _owner: AttributeOwner,
        _name: &str,
    ) -> Option<Cow<'_, [u8]>> {
        None
    }

    /// The constant that such an attribute refers to. A text entry is a [`Const::String`].
    fn attribute_constant(&self, _program: &Program, _index: u16) -> Option<Const> {
        None
    }
}

impl fmt::Debug for dyn ClassContent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ClassContent")
    }
}

/// Something that a method's code names, and that may make an object or run other code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention {
    /// A call.
    Call(CallKind, MethodRef),
    /// A read or write of a static field.
    Static(FieldRef),
    /// A new object.
    New(ClassRef),
    /// A new array of this array class.
    NewArray(ClassRef),
    /// A class literal.
    Class(ClassRef),
    /// A string literal.
    String(StringId),
}

/// The declaration that an attribute belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeOwner {
    /// The class itself.
    Class,
    /// The field with this name and type.
    Field(Symbol, Type),
    /// The method with this signature.
    Method(Signature),
    /// The record component with this name.
    RecordComponent(Symbol),
}
