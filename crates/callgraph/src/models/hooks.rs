//! Dispatch: the routine that a selector picks for one type. A hook is a model picked that way.

use quadra_ir::{LoaderId, MethodId, MethodName, MethodRef, Symbol};

use super::{Model, open_world, reflection, runtime, serialization};
use crate::summary::{Builder, Routine, Selector, Summary};
use crate::ty::{CASTABLE, Face, Party, Ty};
use crate::world::World;

/// Each takes the object that it is picked by, then the arguments that are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hook {
    /// A virtual call on a proxy or on an object whose code is missing: the call's arguments.
    Call(MethodRef),
    /// Missing code gets the object as this class.
    Escape(Symbol),
    /// A cast to this class tells what the object is.
    Cast(Symbol, Party),
    /// Reads any field or element.
    RawLoad,
    /// Writes any field or element: the value.
    RawStore,
    /// Finds the class that a string names.
    ForName {
        initializes: bool,
        party: Party,
    },
    /// Finds a class's members with this name, or any.
    Lookup(Face, Option<Symbol>, Party),
    /// Constructs by a class or a constructor: the arguments, merged.
    Construct {
        by: Option<Face>,
        has_arguments: bool,
        party: Party,
    },
    /// Makes an object of a class with no constructor.
    Allocate,
    /// Uses a method, field or handle: the receiver, then the arguments or value, merged.
    Use(Face, Party),
    /// Uses the object's own members with this name: the arguments or value, merged.
    UseOwn(Face, Symbol),
    /// Gives the handle of a member.
    Unreflect(Face),
    /// Runs an enum class's `values`.
    EnumValues,
    /// Makes the providers of a service.
    LoadService(Party),
    Write,
    Read,
}

impl Hook {
    fn receiver_class(self, world: World) -> Symbol {
        let names = world.well_known();
        match self {
            Self::Call(method) => Selector::Virtual(method).receiver_class(world),
            Self::Escape(class) => class,
            Self::Cast(..) => world.symbol(CASTABLE),
            Self::RawLoad | Self::RawStore | Self::UseOwn(..) => names.object,
            Self::ForName { .. } => names.string,
            Self::Use(Face::Handle, _) => names.method_handle,
            Self::Construct { by: Some(face), .. } | Self::Use(face, _) | Self::Unreflect(face) => {
                world.symbol(face.class_name())
            }
            Self::Lookup(..)
            | Self::Construct { by: None, .. }
            | Self::Allocate
            | Self::EnumValues
            | Self::LoadService(_) => names.class,
            Self::Write | Self::Read => names.serializable,
        }
    }

    /// Whether it calls nothing and makes nothing, and so means nothing to CHA and RTA.
    pub(crate) fn only_moves_values(self) -> bool {
        matches!(self, Self::RawLoad | Self::RawStore)
    }

    fn select(self, world: World, ty: Ty) -> Option<Routine> {
        match (self, ty) {
            (Self::Cast(class, party), Ty::Unknown(known)) => {
                let narrows = party == Party::User && open_world::narrows(world, known, class);
                narrows.then_some(Routine::Model(Model::Outsiders(class)))
            }
            (Self::RawLoad | Self::RawStore, Ty::Pooled) => Some(Routine::Hook(self, ty)),
            (_, Ty::Pooled) => Some(Routine::Model(Model::OnPool(Selector::Hook(self)))),
            _ if !self.applies(world, ty) => None,
            // The declared class has done its work as a filter.
            (Self::Escape(_), _) => {
                Some(Routine::Hook(Self::Escape(world.well_known().object), ty))
            }
            _ => Some(Routine::Hook(self, ty)),
        }
    }

    /// Spares a routine for the many types that the hook ignores.
    fn applies(self, world: World, ty: Ty) -> bool {
        let is_users = |name| world.lookup(name).is_ok_and(|it| world.party(it) == Party::User);
        match (self, ty) {
            (Self::Escape(_), Ty::Object(name)) => {
                is_users(name) || world.element_name(name).is_some()
            }
            (Self::UseOwn(face, member), Ty::Object(name)) => {
                is_users(name) && reflection::may_have(world, name, face, member)
            }
            (Self::Lookup(face, Some(member), party), Ty::Mirror(name, maker))
                if party == maker =>
            {
                reflection::may_have(world, name, face, member)
            }
            (Self::Cast(_, party), Ty::Uncast(_, maker)) => party == maker,
            (Self::EnumValues, Ty::Mirror(..)) | (Self::Write | Self::Read, Ty::Object(_)) => true,
            (
                Self::Escape(_)
                | Self::UseOwn(..)
                | Self::Cast(..)
                | Self::EnumValues
                | Self::Write
                | Self::Read,
                _,
            ) => false,
            _ => true,
        }
    }

    pub(crate) fn summarize(self, world: World, ty: Ty) -> Summary {
        let mut builder = Selector::Hook(self).builder(world);
        let out = &mut builder;
        if world.setting.budget.is_coarse()
            && matches!(self, Self::Use(..) | Self::UseOwn(..) | Self::Construct { .. })
        {
            out.pool_parameters(true, |_| true);
        }
        match self {
            Self::Call(method) => match ty {
                Ty::Proxy(_, maker) => reflection::call_proxy(out, ty, maker, method),
                _ => open_world::call_inherited(out, ty, method),
            },
            Self::Escape(_) => open_world::escape(out, ty),
            Self::Cast(class, _) => reflection::cast(out, ty, class),
            Self::RawLoad => runtime::raw_access(out, ty, false),
            Self::RawStore => runtime::raw_access(out, ty, true),
            Self::ForName { initializes, party } => {
                reflection::for_name(out, ty, initializes, party)
            }
            Self::Lookup(face, name, party) => reflection::look_up(out, ty, face, name, party),
            Self::Construct { has_arguments, party, .. } => {
                reflection::construct(out, ty, has_arguments, party)
            }
            Self::Allocate => reflection::allocate(out, ty),
            Self::Use(_, party) => reflection::use_member(out, ty, party),
            Self::UseOwn(face, name) => reflection::use_own(out, ty, face, name),
            Self::Unreflect(_) => reflection::unreflect(out, ty),
            Self::EnumValues => reflection::enum_values(out, ty),
            Self::LoadService(party) => reflection::load_service(out, ty, party),
            Self::Write => serialization::write(out, ty),
            Self::Read => serialization::read(out, ty),
        }
        builder.finish()
    }
}

impl Selector {
    /// For a routine that takes the arguments of such a call.
    pub(super) fn builder(self, world: World) -> Builder {
        match self {
            Self::Virtual(method) | Self::Evident(method) | Self::Hook(Hook::Call(method)) => {
                Builder::new(world, open_world::declared_arguments(world, method, true))
            }
            Self::Special(method) => Builder::new(world, world.reference_params(method)),
            Self::Hook(_) => Builder::with_arity(world, 3),
        }
    }

    /// Only its instances select anything.
    pub(crate) fn receiver_class(self, world: World) -> Symbol {
        match self {
            Self::Virtual(method) | Self::Evident(method) => {
                world.class_ref_name(world.method_ref_name(method).class)
            }
            Self::Special(method) => world.class_symbol(world.method_class(method)),
            Self::Hook(hook) => hook.receiver_class(world),
        }
    }

    /// Whether no edit of the user's code can change what it picks for the JDK's classes.
    pub(crate) fn is_of_jdk(self, world: World) -> bool {
        match self {
            Self::Virtual(method) | Self::Evident(method) => is_from_jdk(world, method),
            Self::Special(_) | Self::Hook(_) => true,
        }
    }

    pub(crate) fn select(self, world: World, ty: Ty) -> Option<Routine> {
        match self {
            Self::Hook(hook) => hook.select(world, ty),
            _ if ty == Ty::Pooled => Some(Routine::Model(Model::OnPool(self))),
            Self::Special(method) => Some(Routine::Method(method)),
            Self::Evident(method) => {
                let named = world.lookup(self.receiver_class(world));
                let is_guess = match (world.lookup(ty.class_name(&world)?), named) {
                    (Ok(class), Ok(named)) => !world.is_subtype(class, named),
                    _ => false,
                };
                match is_guess {
                    true => known_target(world, ty, method).map(Routine::Method),
                    false => Self::Virtual(method).select(world, ty),
                }
            }
            Self::Virtual(method) => {
                let modelled = Routine::Hook(Hook::Call(method), ty);
                let class = world.lookup(ty.class_name(&world)?).ok();
                let found = known_target(world, ty, method);
                let is_certain = match ty {
                    Ty::Proxy(..) => return Some(modelled),
                    Ty::Unknown(_) => found.is_some_and(|it| world.is_final_method(it)),
                    // A missing superclass may override what `Object` or an interface has.
                    _ => class.is_some_and(|class| {
                        let is_own = |it| world.class(world.method_class(it)).superclass.is_some();
                        world.ancestry_error(class).is_none() || found.is_some_and(is_own)
                    }),
                };
                match is_certain || is_from_jdk(world, method) || is_of_object(world, method) {
                    true => found.map(Routine::Method),
                    false if found.is_some() => Some(modelled),
                    false => {
                        let gap = open_world::gap_of(world, ty);
                        Some(Routine::Model(Model::UnknownCall(method, gap)))
                    }
                }
            }
        }
    }
}

fn is_from_jdk(world: World, method: MethodRef) -> bool {
    world.class_ref_loader(world.method_ref_name(method).class) == LoaderId::BOOT
}

/// Whatever overrides `equals`, `hashCode` or `toString` is taken to keep their contracts, and so
/// to make no other use of what it is given.
fn is_of_object(world: World, method: MethodRef) -> bool {
    let MethodName { signature, .. } = world.method_ref_name(method);
    matches!(
        (world.text(signature.name), world.descriptor(signature.ty)),
        ("equals", "(Ljava/lang/Object;)Z")
            | ("hashCode", "()I")
            | ("toString", "()Ljava/lang/String;")
    )
}

/// What a virtual call runs as far as the classes at hand tell.
pub(super) fn known_target(world: World, ty: Ty, method: MethodRef) -> Option<MethodId> {
    let class = world.lookup(ty.class_name(&world)?).ok()?;
    let found = match world.resolve_method(method) {
        Ok(resolved) if !world.may_be_subtype(class, world.method_class(resolved)) => return None,
        Ok(resolved) => world.select_method(class, resolved).ok()?,
        Err(_) => world.find_method(class, world.method_ref_name(method).signature)?,
    };
    let flags = world.method(found).flags;
    (!flags.is_static() && !flags.is_abstract()).then_some(found)
}
