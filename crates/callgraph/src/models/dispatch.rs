//! The routine that a selector picks for one type.

use quadra_ir::{ClassId, Flags, LoaderId, MethodId, MethodName, MethodRef, Symbol};

use super::{Hook, Model, open_world};
use crate::Gap;
use crate::summary::{Builder, Global, Routine, Selector, Value};
use crate::ty::{Face, Ty};
use crate::world::World;

impl Selector {
    /// For a routine that takes the arguments of such a call.
    pub(super) fn builder(self, world: World) -> Builder {
        match self {
            Self::Virtual(method) | Self::Hook(Hook::Call(method)) => {
                Builder::new(world, open_world::declared_arguments(world, method, true))
            }
            // An edit may have removed the method, or made it static.
            Self::Special(method) => {
                let params = world.prototype(world.signature(method).ty).params.iter();
                let receiver = std::iter::once(self.receiver_class(world));
                Builder::new(world, receiver.chain(params.filter_map(|it| it.class_name())))
            }
            Self::Hook(_) => Builder::with_arity(world, 3),
        }
    }

    /// Only its instances select anything.
    pub(crate) fn receiver_class(self, world: World) -> Symbol {
        match self {
            Self::Virtual(method) => world.class_ref_name(world.method_ref_name(method).class),
            Self::Special(method) => world.class_symbol(world.method_class(method)),
            Self::Hook(hook) => hook.receiver_class(world),
        }
    }

    /// Whether no edit of the user's code can change what it picks for the JDK's classes.
    pub(crate) fn is_of_jdk(self, world: World) -> bool {
        match self {
            Self::Virtual(method) => is_from_jdk(world, method),
            Self::Special(_) | Self::Hook(_) => true,
        }
    }

    /// A name that matters. It picks the same for each [object](Ty::Object) whose class has no
    /// [member of that name](World::member_names), and for a call also lacks a supertype.
    pub(crate) fn member_name(self, world: World) -> Option<Symbol> {
        match self {
            Self::Virtual(method) => Some(world.method_ref_name(method).signature.name),
            Self::Hook(Hook::UseOwn(face, name)) if face != Face::Constructor => Some(name),
            _ => None,
        }
    }

    /// `class` is [that of `ty`](Ty::class), which the solver has at hand.
    pub(crate) fn select(self, world: World, ty: Ty, class: Option<ClassId>) -> Option<Routine> {
        match self {
            Self::Hook(hook) => hook.select(world, ty, class),
            _ if ty == Ty::Pooled => Some(Routine::Model(Model::OnPool(self))),
            Self::Special(method) => Some(Routine::Method(method)),
            Self::Virtual(method) => select_virtual(world, ty, class, method),
        }
    }
}

fn select_virtual(
    world: World,
    ty: Ty,
    class: Option<ClassId>,
    method: MethodRef,
) -> Option<Routine> {
    let is_final = |it: &MethodId| world.is_final_method(*it) && is_runnable(world, *it);
    if let Some(only) = world.resolve_method(method).ok().filter(is_final) {
        return Some(Routine::Method(only));
    }
    let found = class.and_then(|it| target_in(world, it, method));
    let is_whole = class.is_some_and(|it| world.ancestry_error(it).is_none());
    let is_certain = match ty {
        Ty::Proxy(..) | Ty::Unknown(_) => found.is_some_and(|it| world.is_final_method(it)),
        // A missing superclass may override what `Object` or an interface has.
        _ => {
            is_whole
                || found.is_some_and(|it| world.class(world.method_class(it)).superclass.is_some())
        }
    };
    match ty {
        _ if is_certain => found.map(Routine::Method),
        Ty::Proxy(..) => Some(Routine::Hook(Hook::Call(method), ty)),
        _ if is_from_jdk(world, method) || is_of_object(world, method) => {
            found.map(Routine::Method)
        }
        // The site already counts as a call of missing code.
        _ if world.resolve_method(method).is_err() => found.map(Routine::Method),
        _ if found.is_some() => Some(Routine::Hook(Hook::Call(method), ty)),
        _ => {
            let named = world.resolve_class(world.method_ref_name(method).class).ok()?;
            // Else only a missing supertype makes it a receiver at all.
            let is_evident = class.is_none_or(|it| world.is_subtype(it, named));
            let gap = is_evident.then(|| open_world::gap_of(world, ty));
            Some(Routine::Model(Model::UnknownCall(method, gap.unwrap_or(Gap::UnknownReceiver))))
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
    target_in(world, ty.class(world)?, method)
}

fn target_in(world: World, class: ClassId, method: MethodRef) -> Option<MethodId> {
    let found = match world.resolve_method(method) {
        Ok(resolved) => world.select_method(class, resolved).ok()?,
        Err(_) => world.find_method(class, world.method_ref_name(method).signature)?,
    };
    is_runnable(world, found).then_some(found)
}

fn is_runnable(world: World, method: MethodId) -> bool {
    !world.method(method).flags.intersects(Flags::STATIC | Flags::ABSTRACT)
}

/// Makes the call on each of the pool's members that can take it.
pub(super) fn call_on_pool(out: &mut Builder, selector: Selector) {
    let world = out.world;
    let mut args = out.params();
    args[0] = out.global(Global::PoolPart(selector.receiver_class(world)));
    let signature = match selector {
        Selector::Virtual(method) => world.method_ref_name(method).signature,
        Selector::Special(method) => world.signature(method),
        Selector::Hook(_) => return out.call_named(selector.into(), &args, Some(Value::RETURNED)),
    };
    out.pool_parameters(true, |it| world.is_megamorphic(it));
    let result = out.local();
    out.call_named(selector.into(), &args, Some(result));
    if let Some(declared) = world.prototype(signature.ty).result.and_then(|it| it.class_name()) {
        out.give_as(result, declared);
    }
}
