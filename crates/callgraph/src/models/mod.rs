//! Models of what no quad shows: the JVM, native code, reflection and missing classes.
//!
//! A model is a routine with a summary like any method's, so the solver knows none of them, and
//! updates follow them as they follow code. [`table`] says which methods have one.

mod call_sites;
mod dispatch;
mod frameworks;
mod hooks;
mod open_world;
mod proxies;
mod reflection;
mod roots;
mod runtime;
mod serialization;
mod services;
mod table;

use quadra_ir::{MethodId, MethodRef, Symbol};

pub(crate) use self::call_sites::{
    at_call, follows_reflection, has_model, link_dynamically, load_constant, needs_quads,
};
pub(crate) use self::frameworks::is_injected;
pub use self::frameworks::managed_methods;
pub(crate) use self::hooks::Hook;
pub(crate) use self::open_world::{
    call_missing_code, declared_operands, gap_for, is_object_constructor,
};
pub(crate) use self::reflection::class_named;
pub(crate) use self::runtime::without_code;
pub(crate) use self::table::{Table, is_collection};
use crate::summary::{Builder, Selector, Summary};
use crate::ty::Ty;
use crate::world::World;
use crate::{Algorithm, Gap};

/// A routine that is no method. Unless it says so, it takes no arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Model {
    /// Calls [`Self::Runtime`] and each [`Self::Entry`].
    Start,
    /// What the JVM runs around `main`.
    Runtime,
    /// A call of this root from outside.
    Entry(MethodId),
    /// Returns what missing code may return as this class.
    Open(Symbol),
    /// Missing code calls back the objects that it has been given as `Object`, or from afar.
    CallBack,
    /// Missing code calls this method of the object that it takes.
    CalledBack(MethodId),
    /// Returns what missing code may pass to a callback as this class.
    Given(Symbol),
    /// Returns the objects of this class that are not the application's.
    Outsiders(Symbol),
    /// A call that runs unknown code for this reason. It takes the call's arguments.
    UnknownCall(MethodRef, Gap),
    /// Returns what a root may be passed as this class, with its constructors run.
    Constructed(Symbol),
    /// Returns the same as a receiver: without an unknown subclass where there is no need of one.
    Receiver(Symbol),
    /// Returns an object of this class as the JVM makes it, with no constructor.
    Made(Symbol),
    /// What an `ObjectOutputStream` does with all that it is given.
    Serialize,
    /// Returns what an `ObjectInputStream` may read.
    Deserialize,
    /// Does nothing but mark its caller as unresolved.
    Gap(Gap),
    /// CHA's and RTA's dispatch, which all the sites with one selector share.
    AnyReceiver(Selector),
    /// A call whose receiver is the pool, which all such sites share. It takes their arguments.
    OnPool(Selector),
    /// For CHA: counts every concrete class as instantiated.
    AllClasses,
}

impl Model {
    /// Whether it is the work of missing code that no one site answers for. What it calls is an
    /// entry point, or each site would have an edge to most of the program.
    pub(crate) fn is_outside(self) -> bool {
        matches!(self, Self::Open(_) | Self::CallBack)
    }
}

pub(crate) fn summarize(world: World, model: Model) -> Summary {
    let mut builder = match model {
        Model::OnPool(selector) => selector.builder(world),
        Model::UnknownCall(method, _) => Selector::Virtual(method).builder(world),
        Model::CalledBack(_) => Builder::with_arity(world, 1),
        _ => Builder::new(world, []),
    };
    let out = &mut builder;
    match model {
        Model::Start => {
            if world.options().algorithm == Algorithm::Cha {
                out.call(Model::AllClasses, &[], None);
            }
            out.call(Model::Runtime, &[], None);
            world.options().roots.iter().for_each(|&it| out.call(Model::Entry(it), &[], None));
        }
        Model::Runtime => runtime::start_and_stop(out),
        Model::Entry(root) => roots::entry(out, root),
        Model::Open(class) => open_world::open(out, class),
        Model::CallBack => open_world::call_back(out),
        Model::CalledBack(method) => open_world::called_back(out, method),
        Model::Given(class) => open_world::given(out, class),
        Model::Outsiders(class) => open_world::outsiders(out, class),
        Model::UnknownCall(method, gap) => open_world::unknown_call(out, method, gap),
        Model::OnPool(selector) => dispatch::call_on_pool(out, selector),
        Model::Constructed(class) => roots::constructed(out, class),
        Model::Receiver(class) => roots::receiver(out, class),
        Model::Made(class) => runtime::made(out, class),
        Model::Serialize => serialization::serialize(out),
        Model::Deserialize => serialization::deserialize(out),
        Model::Gap(_) => {}
        Model::AnyReceiver(selector) => out.select_among_all(selector),
        Model::AllClasses => {
            for class in world.concrete_classes() {
                out.instantiate(Ty::Object(world.class_symbol(class)));
            }
        }
    }
    builder.finish()
}
