//! Pool entries as the program's symbolic references and constants.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use quadra_ir::EntityRef;
use quadra_ir::{
    Bootstrap, CallKind, ClassRef, Const, DynamicConstant, DynamicSite, FieldAccess, FieldName,
    FieldRef, Handle, Loadable, LoaderId, MethodName, MethodRef, MethodType, Program, Signature,
    StringId, Symbol, Type,
};

use super::pool::{Pool, code_units, unexpected};
use super::{ClassFile, Tag};
use crate::error::{Malformed, Parsed, malformed};
use crate::limits::{self, Budget};

/// For each pool entry, the id that it was interned as, plus one. An entry's tag decides the type
/// of the id.
pub(crate) struct ConstantCache {
    ids: Box<[AtomicU32]>,
    /// The same for the text entries that are descriptors, since one text may also be a name. A
    /// method's has its method type, and a field's the name of its class.
    descriptors: Box<[AtomicU32]>,
}

impl ConstantCache {
    pub(crate) fn new(class: &ClassFile) -> Self {
        let empty = || (0..class.pool().bound()).map(|_| AtomicU32::new(0)).collect();
        ConstantCache { ids: empty(), descriptors: empty() }
    }
}

/// The id in `slot`, which `intern` gives the first time.
#[inline]
fn cached<Id: EntityRef>(slot: &AtomicU32, intern: impl FnOnce() -> Parsed<Id>) -> Parsed<Id> {
    match slot.load(Ordering::Acquire).checked_sub(1) {
        Some(id) => Ok(Id::new(id as usize)),
        None => intern().inspect(|id| slot.store(id.index() as u32 + 1, Ordering::Release)),
    }
}

/// Interns one class's constants in a program.
#[derive(Clone, Copy)]
pub(crate) struct Constants<'a> {
    pub(crate) program: &'a Program,
    pub(crate) loader: LoaderId,
    pub(crate) class: &'a ClassFile,
    cache: &'a ConstantCache,
}

impl<'a> Constants<'a> {
    pub(crate) fn new(
        program: &'a Program,
        loader: LoaderId,
        class: &'a ClassFile,
        cache: &'a ConstantCache,
    ) -> Self {
        Constants { program, loader, class, cache }
    }

    /// Callers have checked the entry's tag, so `index` is in range.
    #[inline]
    fn cached<Id: EntityRef>(&self, index: u16, intern: impl FnOnce() -> Parsed<Id>) -> Parsed<Id> {
        cached(&self.cache.ids[usize::from(index)], intern)
    }

    pub(crate) fn symbol(&self, index: u16) -> Parsed<Symbol> {
        self.class.pool().expect(index, Tag::Utf8)?;
        self.cached(index, || Ok(self.program.symbol(&self.class.pool().text(index)?)))
    }

    /// [`Self::symbol`], for one who has already decoded the entry to `text`.
    pub(super) fn decoded_symbol(&self, index: u16, text: &str) -> Parsed<Symbol> {
        self.cached(index, || Ok(self.program.symbol(text)))
    }

    pub(crate) fn class_ref(&self, index: u16) -> Parsed<ClassRef> {
        let mut content = self.class.pool().expect(index, Tag::Class)?;
        self.cached(index, || {
            let symbol = self.symbol(content.u16()?)?;
            let name = self.program.text(symbol);
            let is_valid = match name.as_bytes() {
                [] => false,
                [b'[', ..] => self.program.field_type(name).is_some(),
                bytes => !bytes
                    .iter()
                    .fold(false, |is_bad, byte| is_bad | matches!(byte, b'.' | b';' | b'[')),
            };
            is_valid
                .then(|| self.program.class_ref(self.loader, symbol))
                .ok_or_else(|| malformed!("`{name}` is not a class name"))
        })
    }

    pub(crate) fn field_ref(&self, index: u16) -> Parsed<FieldRef> {
        let mut content = self.class.pool().expect(index, Tag::Field)?;
        self.cached(index, || {
            let class = self.class_ref(content.u16()?)?;
            let (name, ty) = self.name_and_field_type(content.u16()?)?;
            Ok(self.program.field_ref(FieldName { class, name, ty }))
        })
    }

    pub(crate) fn method_ref(&self, index: u16) -> Parsed<MethodRef> {
        let (tag, mut content) = self.class.pool().entry(index)?;
        if !matches!(tag, Tag::Method | Tag::InterfaceMethod) {
            return Err(unexpected(index, tag));
        }
        self.cached(index, || {
            let (class, signature) =
                (self.class_ref(content.u16()?)?, self.signature(content.u16()?)?);
            Ok(self.program.method_ref(MethodName {
                class,
                signature,
                is_interface: tag == Tag::InterfaceMethod,
            }))
        })
    }

    /// A number, a string, or a text entry as a string.
    pub(crate) fn value(&self, index: u16) -> Parsed<Const> {
        let (tag, mut content) = self.class.pool().entry(index)?;
        Ok(match tag {
            Tag::Integer => Const::Int(content.u32()? as i32),
            Tag::Float => Const::Float(content.u32()?),
            Tag::Long => Const::Long(i64::from_be_bytes(content.array()?)),
            Tag::Double => Const::Double(u64::from_be_bytes(content.array()?)),
            Tag::String => Const::String(self.cached(index, || self.string(content.u16()?))?),
            Tag::Utf8 => Const::String(self.string(index)?),
            _ => return Err(unexpected(index, tag)),
        })
    }

    pub(crate) fn loadable(&self, index: u16, budget: &mut Budget) -> Parsed<Loadable> {
        self.loadable_at_depth(index, 0, budget)
    }

    pub(crate) fn call_site(&self, index: u16, budget: &mut Budget) -> Parsed<DynamicSite> {
        let mut content = self.class.pool().expect(index, Tag::InvokeDynamic)?;
        let (bootstrap, Signature { name, ty }) =
            (self.bootstrap(content.u16()?, 0, budget)?, self.signature(content.u16()?)?);
        Ok(DynamicSite { name, ty, bootstrap })
    }

    fn loadable_at_depth(&self, index: u16, depth: u32, budget: &mut Budget) -> Parsed<Loadable> {
        let (tag, mut content) = self.class.pool().entry(index)?;
        Ok(match tag {
            Tag::Class => Loadable::Class(self.class_ref(index)?),
            Tag::MethodType => Loadable::MethodType(self.method_type(content.u16()?)?),
            Tag::MethodHandle => Loadable::Handle(self.handle(index)?),
            Tag::Dynamic => {
                let bootstrap = self.bootstrap(content.u16()?, depth + 1, budget)?;
                let (name, ty) = self.name_and_field_type(content.u16()?)?;
                Loadable::Dynamic(Arc::new(DynamicConstant {
                    key: index.into(),
                    name,
                    ty,
                    bootstrap,
                }))
            }
            Tag::Utf8 => return Err(unexpected(index, tag)),
            _ => Loadable::Value(self.value(index)?),
        })
    }

    fn bootstrap(&self, index: u16, depth: u32, budget: &mut Budget) -> Parsed<Bootstrap> {
        if depth > limits::CONSTANT_DEPTH {
            return Err(malformed!(
                "dynamic constants form a cycle, or nest past the limit of {}",
                limits::CONSTANT_DEPTH
            ));
        }
        let (method, arguments) = self.class.bootstrap(index)?;
        budget.charge(4 + arguments.len())?;
        let arguments = arguments
            .map(|[argument]| self.loadable_at_depth(argument, depth, budget))
            .collect::<Parsed<_>>()?;
        Ok(Bootstrap { method: self.handle(method)?, arguments })
    }

    /// JVMS table 5.4.3.5-A.
    fn handle(&self, index: u16) -> Parsed<Handle> {
        let mut content = self.class.pool().expect(index, Tag::MethodHandle)?;
        let (kind, member) = (content.u8()?, content.u16()?);
        Ok(match kind {
            1 => Handle::Field(FieldAccess::Get, self.field_ref(member)?),
            2 => Handle::Field(FieldAccess::GetStatic, self.field_ref(member)?),
            3 => Handle::Field(FieldAccess::Put, self.field_ref(member)?),
            4 => Handle::Field(FieldAccess::PutStatic, self.field_ref(member)?),
            5 => Handle::Method(CallKind::Virtual, self.method_ref(member)?),
            6 => Handle::Method(CallKind::Static, self.method_ref(member)?),
            7 => Handle::Method(CallKind::Special, self.method_ref(member)?),
            8 => Handle::Constructor(self.method_ref(member)?),
            9 => Handle::Method(CallKind::Interface, self.method_ref(member)?),
            _ => return Err(malformed!("method handle {index} is of the unknown kind {kind}")),
        })
    }

    fn string(&self, text: u16) -> Parsed<StringId> {
        Ok(self.program.string_from_units(&code_units(self.class.pool().raw_text(text)?)?))
    }

    fn signature(&self, name_and_type: u16) -> Parsed<Signature> {
        let (name, descriptor) = self.class.pool().name_and_type(name_and_type)?;
        Ok(Signature { name: self.symbol(name)?, ty: self.method_type(descriptor)? })
    }

    fn name_and_field_type(&self, name_and_type: u16) -> Parsed<(Symbol, Type)> {
        let (name, descriptor) = self.class.pool().name_and_type(name_and_type)?;
        Ok((self.symbol(name)?, self.field_type(descriptor)?))
    }

    pub(super) fn method_type(&self, descriptor: u16) -> Parsed<MethodType> {
        let pool = self.class.pool();
        let invalid = || invalid_descriptor(pool, descriptor, "method");
        if !pool.raw_text(descriptor)?.starts_with(b"(") {
            return Err(invalid());
        }
        cached(&self.cache.descriptors[usize::from(descriptor)], || {
            self.program.method_type(&pool.text(descriptor)?).ok_or_else(invalid)
        })
    }

    pub(super) fn field_type(&self, descriptor: u16) -> Parsed<Type> {
        let pool = self.class.pool();
        let invalid = || invalid_descriptor(pool, descriptor, "field");
        let class = || {
            let ty = self.program.field_type(&pool.text(descriptor)?);
            ty.and_then(Type::class_name).ok_or_else(invalid)
        };
        match *pool.raw_text(descriptor)? {
            [letter] => Type::from_letter(letter).ok_or_else(invalid),
            [b'(', ..] => Err(invalid()),
            _ => cached(&self.cache.descriptors[usize::from(descriptor)], class).map(Type::Object),
        }
    }
}

#[cold]
fn invalid_descriptor(pool: &Pool, index: u16, of: &str) -> Malformed {
    pool.text(index)
        .map_or_else(|error| error, |text| malformed!("`{text}` is not a {of} descriptor"))
}
