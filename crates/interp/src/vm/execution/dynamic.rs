//! Method handles, dynamic call sites and dynamic constants (JVMS 5.4.3.5 and 5.4.3.6). The library
//! links them, with the code that it generates for HotSpot.

use quadra_ir::{
    Bootstrap, CallKind, ClassId, Const, DynamicSite, EntityRef, FieldAccess, Handle, Link,
    Loadable, MethodId, MethodRef, MethodType, Symbol, Type,
};
use rustc_hash::FxHashMap;

use super::calls::Words;
use super::quads::At;
use crate::code::Target;
use crate::vm::{HIDDEN_FIELD, Res, Unwind, Vm};
use crate::word::{Ref, Word, args};

const NATIVES: &str = "java/lang/invoke/MethodHandleNatives";

/// What was linked, or the error that linking threw, which it then always throws.
#[derive(Default)]
pub(in crate::vm) struct Linkages {
    sites: FxHashMap<(MethodId, u32), Res<Target>>,
    constants: FxHashMap<(ClassId, Loadable), Res<u64>>,
    adapters: FxHashMap<(ClassId, MethodRef), Target>,
}

/// JVMS table 5.4.3.5-A.
fn reference_kind(handle: Handle) -> i32 {
    match handle {
        Handle::Field(FieldAccess::Get, _) => 1,
        Handle::Field(FieldAccess::GetStatic, _) => 2,
        Handle::Field(FieldAccess::Put, _) => 3,
        Handle::Field(FieldAccess::PutStatic, _) => 4,
        Handle::Method(CallKind::Virtual, _) => 5,
        Handle::Method(CallKind::Static, _) => 6,
        Handle::Method(CallKind::Special | CallKind::Direct, _) => 7,
        Handle::Constructor(_) => 8,
        Handle::Method(CallKind::Interface, _) => 9,
    }
}

impl Vm<'_> {
    /// The method that a resolved `MemberName` stands for.
    pub(crate) fn member_method(&mut self, member: Ref) -> Res<MethodId> {
        self.member_index(member).map(MethodId::new)
    }

    /// The index of the method or field that a resolved `MemberName` stands for.
    pub(crate) fn member_index(&mut self, member: Ref) -> Res<usize> {
        let index = self.heap.read::<u32>(member.at(HIDDEN_FIELD)).checked_sub(1);
        match index.filter(|_| {
            matches!(self.is_library_instance(member, "java/lang/invoke/MemberName"), Ok(true))
        }) {
            Some(index) => Ok(index as usize),
            None => Err(self.ill_typed("a method handle has no resolved target")),
        }
    }

    /// What a method does, if it is one of those that method handles are built on.
    pub(in crate::vm) fn handle_intrinsic(&self, method: MethodId) -> Option<Target> {
        match self
            .program
            .is_signature_polymorphic(method)
            .then(|| self.program.method_name(method))?
        {
            "invokeBasic" => Some(Target::Handle),
            "linkToStatic" => Some(Target::Member(CallKind::Static)),
            "linkToSpecial" => Some(Target::Member(CallKind::Special)),
            "linkToVirtual" | "linkToInterface" => Some(Target::Member(CallKind::Virtual)),
            _ => None,
        }
    }

    pub(in crate::vm) fn link_polymorphic(
        &mut self,
        method: MethodId,
        named: MethodRef,
        from: MethodId,
    ) -> Res<Target> {
        let program = self.program;
        if let Some(intrinsic) = self.handle_intrinsic(method) {
            return Ok(intrinsic);
        }
        let (caller, signature) =
            (program.method_class(from), program.method_ref_name(named).signature);
        if let Some(&known) = self.linkages.adapters.get(&(caller, named)) {
            return Ok(known);
        }
        let (ty, name) =
            (self.method_type(caller, signature.ty)?, self.interned(program.text(signature.name))?);
        let (from, owner) = (self.mirror(caller)?, self.mirror(program.method_class(method))?);
        let kind = reference_kind(Handle::Method(CallKind::Virtual, named));
        let target = self.link_adapter("linkMethod", args![from, kind, owner, name, ty])?;
        self.linkages.adapters.insert((caller, named), target);
        Ok(target)
    }

    pub(in crate::vm) fn link_call_site(&mut self, site: &DynamicSite, at: At) -> Res<Target> {
        let (from, key) = (at.method(), (at.method(), at.quad.origin.offset));
        if let Some(&known) = self.linkages.sites.get(&key) {
            return known;
        }
        let ty = self.method_type(self.program.method_class(from), site.ty);
        let args = ty.and_then(|ty| self.bootstrap_arguments(&site.bootstrap, site.name, ty, from));
        let linked = args.and_then(|args| self.link_adapter("linkCallSite", &args));
        if !self.is_lasting(linked)? {
            return linked;
        }
        *self.linkages.sites.entry(key).or_insert(linked)
    }

    /// Calls a linker of the library's that gives a method, and an appendix through an array.
    fn link_adapter(&mut self, linker: &str, args: &[u64]) -> Res<Target> {
        let slot = self.object_array("java/lang/Object", [Ref::NULL], |_, null| Ok(null))?;
        let args: Words = args.iter().copied().chain([slot.to_word()]).collect();
        let member = self.call_static(NATIVES, linker, &args)?;
        let (method, appendix) = (self.member_method(member)?, self.element(slot, 0)?);
        Ok(Target::Adapter { method, appendix: self.pin(appendix) })
    }

    /// Whether the outcome of linking holds for good: success, or a `LinkageError`.
    fn is_lasting<T>(&mut self, linked: Res<T>) -> Res<bool> {
        match linked {
            Ok(_) => Ok(true),
            Err(Unwind::Throw(error)) => {
                self.pin(error);
                self.is_library_instance(error, "java/lang/LinkageError")
            }
            Err(Unwind::Halt) => Err(Unwind::Halt),
        }
    }

    fn bootstrap_arguments(
        &mut self,
        bootstrap: &Bootstrap,
        name: Symbol,
        ty: Ref,
        from: MethodId,
    ) -> Res<Words> {
        let caller = self.mirror(self.program.method_class(from))?;
        let method = self.load_constant(&Loadable::Handle(bootstrap.method), from)?;
        let name = self.interned(self.program.text(name))?;
        let statics = match &bootstrap.arguments[..] {
            [] => Ref::NULL,
            arguments => self.object_array("java/lang/Object", arguments, |vm, it| {
                vm.boxed_constant(it, from)
            })?,
        };
        // JDK 17's linkers also take an index into the constant pool, which they only pass back.
        let index = (self.boot.release <= 17).then_some(0);
        Ok([caller.to_word()]
            .into_iter()
            .chain(index)
            .chain(args![method, name, ty, statics].iter().copied())
            .collect())
    }

    fn boxed_constant(&mut self, constant: &Loadable, from: MethodId) -> Res<Ref> {
        let word = self.load_constant(constant, from)?;
        match constant {
            Loadable::Value(Const::Int(_)) => self.box_value(Type::Int, word),
            Loadable::Value(Const::Long(_)) => self.box_value(Type::Long, word),
            Loadable::Value(Const::Float(_)) => self.box_value(Type::Float, word),
            Loadable::Value(Const::Double(_)) => self.box_value(Type::Double, word),
            Loadable::Dynamic(dynamic) => self.box_value(dynamic.ty, word),
            _ => Ok(Ref::from_word(word)),
        }
    }

    /// A reference that it gives lives for good.
    pub(in crate::vm) fn load_constant(&mut self, constant: &Loadable, from: MethodId) -> Res<u64> {
        let caller = self.program.method_class(from);
        let key = match *constant {
            Loadable::Value(value) => return self.constant(value),
            Loadable::Class(class) => {
                let class = self.program.class_of(self.link(Link::Class(class), from)?);
                return self.mirror(class).map(Word::to_word);
            }
            _ => (caller, constant.clone()),
        };
        if let Some(&known) = self.linkages.constants.get(&key) {
            return known;
        }
        let computed = self.compute_constant(constant, from);
        if !self.is_lasting(computed)? {
            return computed;
        }
        *self.linkages.constants.entry(key).or_insert(computed)
    }

    fn compute_constant(&mut self, constant: &Loadable, from: MethodId) -> Res<u64> {
        let caller = self.program.method_class(from);
        let object = match constant {
            Loadable::MethodType(ty) => self.method_type(caller, *ty)?,
            Loadable::Handle(handle) => self.method_handle(*handle, from)?,
            Loadable::Dynamic(dynamic) => {
                let ty = self.type_mirror(caller, Some(dynamic.ty))?;
                let args = self.bootstrap_arguments(&dynamic.bootstrap, dynamic.name, ty, from)?;
                let object = self.call_static(NATIVES, "linkDynamicConstant", &args)?;
                if dynamic.ty.class_name().is_none() {
                    return self.get(object, "value");
                }
                object
            }
            Loadable::Value(_) | Loadable::Class(_) => return self.load_constant(constant, from),
        };
        Ok(self.pin(object).to_word())
    }

    pub(crate) fn method_type(&mut self, context: ClassId, ty: MethodType) -> Res<Ref> {
        let prototype = self.program.prototype(ty);
        let result = self.type_mirror(context, prototype.result)?;
        let params = self.type_mirrors(context, prototype.params.iter().copied())?;
        self.call_static(NATIVES, "findMethodHandleType", args![result, params])
    }

    fn method_handle(&mut self, handle: Handle, from: MethodId) -> Res<Ref> {
        let (program, caller) = (self.program, self.program.method_class(from));
        let (class, name, ty) = match handle {
            Handle::Field(_, field) => {
                let field = program.field_ref_name(field);
                (field.class, field.name, self.type_mirror(caller, Some(field.ty))?)
            }
            Handle::Method(_, method) | Handle::Constructor(method) => {
                let method = program.method_ref_name(method);
                (
                    method.class,
                    method.signature.name,
                    self.method_type(caller, method.signature.ty)?,
                )
            }
        };
        let owner = self.load_constant(&Loadable::Class(class), from)?;
        let (caller, name) =
            (self.mirror(program.host(caller))?, self.interned(program.text(name))?);
        self.call_static(
            NATIVES,
            "linkMethodHandleConstant",
            args![caller, reference_kind(handle), owner, name, ty],
        )
    }
}
