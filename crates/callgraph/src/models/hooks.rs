//! Hooks: the models that are picked by the type of an object, as an overriding method is.

use quadra_ir::{ClassId, MethodRef, Symbol};

use super::{Model, open_world, proxies, reflection, runtime, serialization, services};
use crate::summary::{Routine, Selector, Summary};
use crate::ty::{CASTABLE, Face, Party, Ty};
use crate::world::World;

/// Each takes the object that it is picked by, then the arguments that are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hook {
    /// A virtual call on a proxy or on an object whose code is missing: the call's arguments.
    Call(MethodRef),
    /// Missing code gets the object as this class.
    Escape(Symbol),
    /// The same for the application's objects alone, as `Object`.
    EscapeOwn,
    /// A cast to this class tells what the object is. It may also look into the pool.
    Cast {
        class: Symbol,
        party: Party,
        sees_pool: bool,
    },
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
    /// Constructs the class that a string names if it extends this one: the arguments, if any.
    ConstructAs(Symbol, bool),
    /// Makes an object of a class with no constructor.
    Allocate,
    /// Uses a method, field or handle: the receiver, then the arguments or value, merged.
    Use(Face, Party),
    /// Uses the object's own members with this name: the arguments or value, merged.
    UseOwn(Face, Symbol),
    /// Gives the handle of a member.
    Unreflect(Face),
    /// Initializes a class, or a field's, and lets variable handles reach its static fields.
    OpenStatics(Option<Face>),
    /// Runs an enum class's `values`.
    EnumValues,
    /// Makes the providers of a service.
    LoadService(Party),
    Write,
    Read,
}

impl Hook {
    pub(super) fn receiver_class(self, world: World) -> Symbol {
        let names = world.well_known();
        match self {
            Self::Call(method) => Selector::Virtual(method).receiver_class(world),
            Self::Escape(class) => class,
            Self::Cast { .. } => world.symbol(CASTABLE),
            Self::EscapeOwn | Self::RawLoad | Self::RawStore | Self::UseOwn(..) => names.object,
            Self::ForName { .. } | Self::ConstructAs(..) => names.string,
            Self::Use(Face::Handle, _) => names.method_handle,
            Self::Construct { by: Some(face), .. }
            | Self::OpenStatics(Some(face))
            | Self::Use(face, _)
            | Self::Unreflect(face) => world.symbol(face.class_name()),
            Self::Lookup(..)
            | Self::Construct { by: None, .. }
            | Self::Allocate
            | Self::OpenStatics(None)
            | Self::EnumValues
            | Self::LoadService(_) => names.class,
            Self::Write | Self::Read => names.serializable,
        }
    }

    /// Whether it calls nothing and makes nothing, and so means nothing to CHA and RTA.
    pub(crate) fn only_moves_values(self) -> bool {
        matches!(self, Self::RawLoad | Self::RawStore)
    }

    pub(super) fn select(self, world: World, ty: Ty, class: Option<ClassId>) -> Option<Routine> {
        match (self, ty) {
            (Self::Cast { class, party, .. }, Ty::Unknown(known)) => {
                let narrows = party == Party::User && open_world::narrows(world, known, class);
                narrows.then_some(Routine::Model(Model::Outsiders(class)))
            }
            (Self::Cast { sees_pool: false, .. }, Ty::Pooled) => None,
            // A large program's pool has nearly every object of its libraries.
            (Self::Escape(class), Ty::Pooled)
                if class == world.well_known().object && world.setting.budget.is_coarse() =>
            {
                Some(Routine::Model(Model::OnPool(Selector::Hook(Self::EscapeOwn))))
            }
            // It has most class literals too, so one of them is no better than a computed class.
            (
                Self::ForName { .. } | Self::Lookup(..) | Self::Construct { .. } | Self::Allocate,
                Ty::Pooled,
            ) if world.setting.budget.is_coarse() => {
                Some(Routine::Hook(self, Ty::Object(self.receiver_class(world))))
            }
            (Self::RawLoad | Self::RawStore, Ty::Pooled) => Some(Routine::Hook(self, ty)),
            (_, Ty::Pooled) => Some(Routine::Model(Model::OnPool(Selector::Hook(self)))),
            _ if !self.applies(world, ty, class) => None,
            // The declared class has done its work as a filter.
            (Self::Escape(_) | Self::EscapeOwn, _) => {
                Some(Routine::Hook(Self::Escape(world.well_known().object), ty))
            }
            _ => Some(Routine::Hook(self, ty)),
        }
    }

    /// Spares a routine for the many types that the hook ignores.
    fn applies(self, world: World, ty: Ty, class: Option<ClassId>) -> bool {
        let users = || class.filter(|&it| world.party(it) == Party::User);
        match (self, ty) {
            (Self::Escape(_), Ty::Object(name)) => {
                users().is_some() || world.element_name(name).is_some()
            }
            (Self::UseOwn(face, member), Ty::Object(_)) => {
                users().is_some_and(|it| reflection::may_have(world, it, face, member))
            }
            (Self::Lookup(face, Some(member), party), Ty::Mirror(name, maker))
                if party == maker =>
            {
                world
                    .lookup(name)
                    .ok()
                    .is_none_or(|it| reflection::may_have(world, it, face, member))
            }
            (Self::EscapeOwn, Ty::Object(_)) => {
                class.is_some_and(|it| world.class(it).is_application)
            }
            (Self::Cast { party, .. }, Ty::Uncast(_, maker)) => party == maker,
            (Self::ConstructAs(supertype, _), Ty::Name(name, Party::Jdk)) => {
                let classes = world.lookup(name).ok().zip(world.lookup(supertype).ok());
                classes.is_some_and(|(class, supertype)| world.is_subtype(class, supertype))
            }
            (Self::EnumValues, Ty::Mirror(..)) | (Self::Write | Self::Read, Ty::Object(_)) => true,
            (
                Self::Escape(_)
                | Self::UseOwn(..)
                | Self::EscapeOwn
                | Self::Cast { .. }
                | Self::ConstructAs(..)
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
                Ty::Proxy(_, maker) => proxies::call_proxy(out, ty, maker, method),
                _ => open_world::call_inherited(out, ty, method),
            },
            Self::Escape(_) | Self::EscapeOwn => open_world::escape(out, ty),
            Self::Cast { class, .. } => reflection::cast(out, ty, class),
            Self::RawLoad => runtime::raw_access(out, ty, false),
            Self::RawStore => runtime::raw_access(out, ty, true),
            Self::ForName { initializes, party } => {
                reflection::for_name(out, ty, initializes, party)
            }
            Self::Lookup(face, name, party) => reflection::look_up(out, ty, face, name, party),
            Self::Construct { has_arguments, party, .. } => {
                reflection::construct(out, ty, has_arguments, party)
            }
            Self::ConstructAs(_, has_arguments) => {
                reflection::construct(out, ty, has_arguments, Party::Jdk)
            }
            Self::Allocate => reflection::allocate(out, ty),
            Self::Use(_, party) => reflection::use_member(out, ty, party),
            Self::UseOwn(face, name) => reflection::use_own(out, ty, face, name),
            Self::Unreflect(_) => reflection::unreflect(out, ty),
            Self::OpenStatics(_) => reflection::open_statics(out, ty),
            Self::EnumValues => reflection::enum_values(out, ty),
            Self::LoadService(party) => services::load_service(out, ty, party),
            Self::Write => serialization::write(out, ty),
            Self::Read => serialization::read(out, ty),
        }
        builder.finish()
    }
}
