//! What a call on a `Proxy` runs.

use quadra_ir::{MethodId, MethodRef, Type};

use super::Model;
use super::reflection::box_of;
use crate::summary::{Builder, Global, Part, Value};
use crate::ty::{Face, Member, Party, Ty};

pub(super) fn call_proxy(out: &mut Builder, proxy: Ty, maker: MethodId, method: MethodRef) {
    let (world, params) = (out.world, out.params());
    let Some(handler) = world.jdk_class("java/lang/reflect/InvocationHandler") else { return };
    let prototype = world.prototype(world.method_ref_name(method).signature.ty);
    let array = out.instantiate(Ty::Object(world.setting.table.object_array));
    params.into_iter().skip(1).for_each(|it| out.store(array, Part::Element, it));
    for boxed in prototype.params.iter().filter_map(|&it| box_of(world, it)) {
        let boxed = out.result_of(Model::Made(boxed), &[]);
        out.store(array, Part::Element, boxed);
    }
    out.call(Model::Made(world.symbol(Face::Method.class_name())), &[], None);
    // So that a handler which forwards the call to another object is followed.
    let name = Some(world.method_ref_name(method).signature.name);
    let class = Some(world.class_ref_name(world.method_ref_name(method).class));
    let reflected =
        out.constant(Ty::Member(Member { face: Face::Method, class, name, party: Party::User }));
    let args = [out.global(Global::Handlers(maker)), out.constant(proxy), reflected, array];
    let result = out.local();
    world
        .methods_named(handler, "invoke")
        .into_iter()
        .for_each(|it| out.dispatch(it, &args, Some(result)));
    if let Some(Type::Object(declared)) = prototype.result {
        let result = out.narrow(result, declared);
        out.flow(result, Value::RETURNED);
    }
}
