//! The callers of roots, and what they pass.

use quadra_ir::{ClassId, MethodId, Symbol};

use super::open_world::array_of;
use super::{Model, frameworks};
use crate::summary::{Builder, Global, Value};
use crate::ty::{Party, Ty};

pub(super) fn entry(out: &mut Builder, root: MethodId) {
    let world = out.world;
    let Some(declared) = world.try_method(root) else { return };
    let class = world.method_class(root);
    let is_constructor = declared.signature.name == world.well_known().init;
    out.thrown = out.global(Global::Uncaught);
    out.initialize(class);
    let mut args = Vec::new();
    for name in world.reference_params(root) {
        args.push(match args.is_empty() && !declared.flags.is_static() {
            true if is_constructor => object_of(out, class),
            true => out.result_of(Model::Receiver(name), &[]),
            false => out.result_of(Model::Constructed(name), &[]),
        });
    }
    match declared.flags.is_abstract() {
        true => out.dispatch(root, &args, None),
        false => out.invoke(root, &args, None),
    }
}

/// An object of the class or, if it is abstract, of an unknown subclass.
fn object_of(out: &mut Builder, class: ClassId) -> Value {
    let object = match out.world.is_concrete(class) {
        true => out.new_object(class),
        false => out.instantiate(Ty::Unknown(out.world.class_symbol(class))),
    };
    frameworks::inject(out, class, object);
    object
}

pub(super) fn receiver(out: &mut Builder, name: Symbol) {
    let world = out.world;
    let own = world.lookup(name).ok().filter(|&it| world.party(it) == Party::User);
    let others = world.application_subtypes(name).iter().filter(|&&it| Some(it) != own);
    for &class in own.iter().chain(others) {
        out.initialize(class);
        let object = object_of(out, class);
        out.flow(object, Value::RETURNED);
        for constructor in world.methods_named(class, "<init>") {
            if !world.method(constructor).flags.is_private() {
                out.call(Model::Entry(constructor), &[], None);
            }
        }
    }
}

pub(super) fn constructed(out: &mut Builder, name: Symbol) {
    if !array_of(out, name, Model::Constructed) {
        let objects =
            [Model::Receiver(name), Model::Outsiders(name)].map(|it| out.result_of(it, &[]));
        objects.into_iter().for_each(|it| out.give_as(it, name));
    }
}
