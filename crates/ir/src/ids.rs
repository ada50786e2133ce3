//! The 32-bit ids that name everything in a program.
//!
//! Program-wide ids are handed out on first use, from any thread. Their order differs from run to
//! run: it serves for sorted sets, never for output or decisions.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name, $prefix);
    )*};
}

ids! {
    /// An interned name. Class names are in internal form: `java/lang/String`, `[I`.
    Symbol "symbol",
    /// An interned string constant, as UTF-16 code units.
    StringId "string",
    /// An interned method descriptor.
    MethodType "type",
    /// A class loader.
    LoaderId "loader",
    /// A class, interface or array class: its defining loader and its name.
    ClassId "class",
    /// A field: its declaring class, name and type.
    FieldId "field",
    /// A method: its declaring class, name and type.
    MethodId "method",
    /// A symbolic reference to a class: a name, and the loader that must find it.
    ClassRef "class_ref",
    /// A symbolic reference to a field.
    FieldRef "field_ref",
    /// A symbolic reference to a method.
    MethodRef "method_ref",
    /// A register of one body.
    Reg "r",
    /// A quad of one body. It keeps its id when it moves.
    QuadId "q",
    /// A basic block of one body.
    BlockId "b",
    /// A body's own method, or one activation inlined into it.
    FrameId "frame",
    /// A natural loop of one body.
    LoopId "loop",
}

impl LoaderId {
    /// The loader of the whole JDK.
    pub const BOOT: Self = Self(0);
    /// The loader of the inputs and the class path. It asks [`Self::BOOT`] first.
    pub const APP: Self = Self(1);
}

impl FrameId {
    /// The frame of the body's own method.
    pub const ROOT: Self = Self(0);
}
