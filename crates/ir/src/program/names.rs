//! Interning of names, strings, descriptors and symbolic references. Nothing here loads a class.

use compact_str::CompactString;
use smallvec::SmallVec;

use super::Resolution;
use crate::table::Table;
use crate::{
    ClassId, ClassRef, FieldId, FieldRef, LoaderId, MethodId, MethodRef, MethodType, Program,
    Prototype, Signature, StringId, Symbol, Type,
};

/// JVMS 4.3.2.
const MAX_DIMENSIONS: usize = 255;

/// What a [`FieldRef`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub struct FieldName {
    pub class: ClassRef,
    pub name: Symbol,
    pub ty: Type,
}

/// What a [`MethodRef`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub struct MethodName {
    pub class: ClassRef,
    pub signature: Signature,
    /// Whether the class must be an interface.
    pub is_interface: bool,
}

macro_rules! well_known {
    ($($field:ident $text:literal,)*) => {
        /// Names that the JVM specification gives a meaning.
        #[derive(Debug)]
        pub struct WellKnown {
            $(#[doc = concat!("`", $text, "`")] pub $field: Symbol,)*
        }

        impl WellKnown {
            pub(super) fn new(symbols: &Table<Symbol, CompactString, Resolution>) -> Self {
                Self { $($field: symbols.intern_with($text, || ($text.into(), Resolution::default())),)* }
            }
        }
    };
}

well_known! {
    init "<init>",
    clinit "<clinit>",
    finalize "finalize",
    object "java/lang/Object",
    string "java/lang/String",
    class "java/lang/Class",
    throwable "java/lang/Throwable",
    cloneable "java/lang/Cloneable",
    serializable "java/io/Serializable",
    method_handle "java/lang/invoke/MethodHandle",
    var_handle "java/lang/invoke/VarHandle",
}

impl Program {
    /// Names that the JVM specification gives a meaning.
    #[inline]
    pub fn well_known(&self) -> &WellKnown {
        &self.names
    }

    /// Interns a name.
    pub fn symbol(&self, text: &str) -> Symbol {
        self.symbols.intern_with(text, || (text.into(), Resolution::default()))
    }

    /// Hints that these names are about to be interned, which is then quicker.
    pub fn prefetch_symbols<'t>(&self, texts: impl Iterator<Item = &'t str>) {
        self.symbols.prefetch(texts);
    }

    /// The text of a name.
    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        self.symbols.key(symbol)
    }

    /// Interns a string constant.
    pub fn string(&self, text: &str) -> StringId {
        self.string_from_units(&text.encode_utf16().collect::<SmallVec<u16, 64>>())
    }

    /// Interns a string constant that may hold unpaired surrogates.
    pub fn string_from_units(&self, units: &[u16]) -> StringId {
        self.strings.intern_with(units, || (units.into(), ()))
    }

    /// The UTF-16 code units of a string constant.
    #[inline]
    pub fn string_units(&self, string: StringId) -> &[u16] {
        self.strings.key(string)
    }

    /// Parses a field descriptor, such as `I` or `[Ljava/lang/String;`.
    pub fn field_type(&self, descriptor: &str) -> Option<Type> {
        self.split_type(descriptor).and_then(|(ty, rest)| rest.is_empty().then_some(ty))
    }

    /// The field descriptor of a type.
    pub fn type_descriptor(&self, ty: Type) -> String {
        match ty.class_name().map(|name| self.text(name)) {
            Some(array) if array.starts_with('[') => array.to_owned(),
            Some(class) => ["L", class, ";"].concat(),
            None => ty.letter().into_iter().collect(),
        }
    }

    /// The name of the class of arrays of `component`.
    pub fn array_name(&self, component: Type) -> Symbol {
        self.symbol(&["[", &self.type_descriptor(component)].concat())
    }

    /// The component type, if this is the name of an array class.
    pub fn component_type(&self, class_name: Symbol) -> Option<Type> {
        let known = self.symbols.value(class_name);
        known.get().map(Type::Object).or_else(|| {
            let component = self.field_type(self.text(class_name).strip_prefix('[')?)?;
            component.class_name().inspect(|&name| _ = known.set(name));
            Some(component)
        })
    }

    /// Parses and interns a method descriptor, such as `(I)V`.
    pub fn method_type(&self, descriptor: &str) -> Option<MethodType> {
        if let Some(known) = self.method_types.find(descriptor) {
            return Some(known);
        }
        let mut rest = descriptor.strip_prefix('(')?;
        let mut params: SmallVec<Type, 16> = SmallVec::new();
        while !rest.starts_with(')') {
            let (param, after) = self.split_type(rest)?;
            params.push(param);
            rest = after;
        }
        let result = if rest == ")V" { None } else { Some(self.field_type(&rest[1..])?) };
        let prototype = Prototype { params: params[..].into(), result };
        Some(self.method_types.intern_with(descriptor, || (descriptor.into(), prototype)))
    }

    /// Interns a method's name and descriptor; `None` if the descriptor is malformed.
    pub fn parse_signature(&self, name: &str, descriptor: &str) -> Option<Signature> {
        Some(Signature { name: self.symbol(name), ty: self.method_type(descriptor)? })
    }

    /// The text of a method descriptor.
    #[inline]
    pub fn descriptor(&self, ty: MethodType) -> &str {
        self.method_types.key(ty)
    }

    /// The parameters and result of a method descriptor.
    #[inline]
    pub fn prototype(&self, ty: MethodType) -> &Prototype {
        self.method_types.value(ty)
    }

    fn split_type<'t>(&self, text: &'t str) -> Option<(Type, &'t str)> {
        let dimensions = text.bytes().take_while(|&byte| byte == b'[').count();
        let (base, end) = match *text.as_bytes().get(dimensions)? {
            _ if dimensions > MAX_DIMENSIONS => return None,
            b'L' => (None, text.find(';').filter(|&end| end > dimensions + 1)? + 1),
            letter => (Some(Type::from_letter(letter)?), dimensions + 1),
        };
        let ty = match base {
            _ if dimensions > 0 => Type::Object(self.symbol(&text[..end])),
            Some(primitive) => primitive,
            None => Type::Object(self.symbol(&text[1..end - 1])),
        };
        Some((ty, &text[end..]))
    }

    /// The reference that code of `loader` makes to the class `name`.
    pub fn class_ref(&self, loader: LoaderId, name: Symbol) -> ClassRef {
        self.class_refs.intern((loader, name))
    }

    /// The name in a class reference.
    #[inline]
    pub fn class_ref_name(&self, class: ClassRef) -> Symbol {
        self.class_refs.key(class).1
    }

    /// The loader that must find a class reference.
    #[inline]
    pub fn class_ref_loader(&self, class: ClassRef) -> LoaderId {
        self.class_refs.key(class).0
    }

    /// Interns a field reference.
    pub fn field_ref(&self, name: FieldName) -> FieldRef {
        self.field_refs.intern(name)
    }

    /// What a field reference says.
    #[inline]
    pub fn field_ref_name(&self, field: FieldRef) -> FieldName {
        *self.field_refs.key(field)
    }

    /// Interns a method reference.
    pub fn method_ref(&self, name: MethodName) -> MethodRef {
        self.method_refs.intern(name)
    }

    /// What a method reference says.
    #[inline]
    pub fn method_ref_name(&self, method: MethodRef) -> MethodName {
        *self.method_refs.key(method)
    }

    /// A reference from the class's own loader. It resolves to `class`, unless that is an
    /// application class hidden by the JDK's of the same name.
    pub fn ref_to_class(&self, class: ClassId) -> ClassRef {
        self.class_refs.intern(*self.classes.key(class))
    }

    /// A reference to `field` by its declaring class.
    pub fn ref_to_field(&self, field: FieldId) -> FieldRef {
        let (class, name, ty) = *self.fields.key(field);
        self.field_ref(FieldName { class: self.ref_to_class(class), name, ty })
    }

    /// A reference to `method` by its declaring class.
    pub fn ref_to_method(&self, method: MethodId) -> MethodRef {
        let (class, signature) = *self.methods.key(method);
        let is_interface = self.class(class).flags.is_interface();
        self.method_ref(MethodName { class: self.ref_to_class(class), signature, is_interface })
    }

    /// The id that the class `name` has or would have if `loader` defined it.
    pub fn class_id(&self, loader: LoaderId, name: Symbol) -> ClassId {
        self.classes.intern((loader, name))
    }

    /// The id that this field has or would have.
    pub fn field_id(&self, class: ClassId, name: Symbol, ty: Type) -> FieldId {
        self.fields.intern((class, name, ty))
    }

    /// The id that this method has or would have.
    pub fn method_id(&self, class: ClassId, signature: Signature) -> MethodId {
        self.methods.intern((class, signature))
    }

    /// The internal name of a class, even after its removal.
    #[inline]
    pub fn class_name(&self, class: ClassId) -> &str {
        self.text(self.class_symbol(class))
    }

    /// The interned name of a class, even after its removal.
    #[inline]
    pub fn class_symbol(&self, class: ClassId) -> Symbol {
        self.classes.key(class).1
    }

    /// The loader that resolves the names in a class.
    #[inline]
    pub fn class_loader(&self, class: ClassId) -> LoaderId {
        self.classes.key(class).0
    }

    /// The class that declares a field.
    #[inline]
    pub fn field_class(&self, field: FieldId) -> ClassId {
        self.fields.key(field).0
    }

    /// The name and type of a field, even after its removal.
    #[inline]
    pub fn field_name_and_type(&self, field: FieldId) -> (Symbol, Type) {
        let (_, name, ty) = *self.fields.key(field);
        (name, ty)
    }

    /// The class that declares a method.
    #[inline]
    pub fn method_class(&self, method: MethodId) -> ClassId {
        self.methods.key(method).0
    }

    /// The name and type of a method, even after its removal.
    #[inline]
    pub fn signature(&self, method: MethodId) -> Signature {
        self.methods.key(method).1
    }

    /// The bare name of a method, such as `main`.
    #[inline]
    pub fn method_name(&self, method: MethodId) -> &str {
        self.text(self.signature(method).name)
    }
}
