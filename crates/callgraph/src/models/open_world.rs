//! Missing code: what it may return, and what it may call back.

use quadra_ir::{ClassId, LinkError, MethodId, MethodName, MethodRef, Op, Program, Symbol, Type};
use rustc_hash::FxHashSet;

use super::dispatch::known_target;
use super::{Hook, Model};
use crate::Gap;
use crate::summary::{Builder, Global, Part, Value};
use crate::ty::{Filter, Party, Ty};
use crate::world::{World, party_of};

pub(super) fn open(out: &mut Builder, name: Symbol) {
    if array_of(out, name, Model::Open) {
        return;
    }
    let objects = out.result_of(Model::Outsiders(name), &[]);
    for &class in out.world.application_subtypes(name) {
        out.initialize(class);
        let object = out.new_object(class);
        out.flow(object, objects);
    }
    out.give_as(objects, name);
}

/// If `name` is an array class, returns such an array, filled by `model`.
pub(super) fn array_of(out: &mut Builder, name: Symbol, model: fn(Symbol) -> Model) -> bool {
    let Some(component) = out.world.component_type(name) else { return false };
    let array = out.instantiate(Ty::Object(name));
    out.flow(array, Value::RETURNED);
    if let Some(element) = component.class_name() {
        let element = out.result_of(model(element), &[]);
        out.store(array, Part::Element, element);
    }
    true
}

/// Returns what is not the application's: the library class itself, and an unknown subtype.
pub(super) fn outsiders(out: &mut Builder, name: Symbol) {
    let world = out.world;
    if array_of(out, name, Model::Open) {
        return;
    }
    let class = world.lookup(name).ok();
    if class.is_some_and(|it| !world.class(it).is_application && world.is_concrete(it)) {
        out.call(Model::Made(name), &[], Some(Value::RETURNED));
    }
    if class.is_none_or(|it| !world.class(it).flags.is_final()) {
        let unknown = out.instantiate(Ty::Unknown(name));
        out.flow(unknown, Value::RETURNED);
    }
}

/// Each argument comes with its declared class, and the result with its type.
pub(crate) fn call_missing_code(
    out: &mut Builder,
    args: impl IntoIterator<Item = (Value, Symbol)>,
    result: Option<(Type, Value)>,
) {
    for (arg, declared) in args {
        match declared == out.world.well_known().object || out.world.is_array_name(declared) {
            true => hand_over(out, arg, declared, Global::Escaped),
            false => out.call(Hook::Escape(declared), &[arg], None),
        }
    }
    give_open(out, result);
}

fn give_open(out: &mut Builder, result: Option<(Type, Value)>) {
    if let Some((Type::Object(class), to)) = result {
        out.call(Model::Open(class), &[], Some(to));
    }
}

/// Lets missing code have these objects, with no edges from the site to their methods.
fn hand_over(out: &mut Builder, objects: Value, declared: Symbol, to: Global) {
    if !out.world.setting.table.is_plain_data(declared) {
        let escaped = out.global(to);
        let is_any = declared == out.world.well_known().object;
        let filter = if is_any { Filter::Instance(declared) } else { Filter::Evident(declared) };
        out.flow_through(objects, filter, escaped);
        out.call(Model::CallBack, &[], None);
    }
}

pub(super) fn call_back(out: &mut Builder) {
    let [escaped, relayed] = [Global::Escaped, Global::Relayed].map(|it| out.global(it));
    out.call(Hook::Escape(out.world.well_known().object), &[escaped], None);
    // Each callback gives away more, until all of a large program's libraries are reachable.
    match out.world.setting.budget.is_coarse() {
        true => out.call(Hook::EscapeOwn, &[relayed], None),
        false => out.flow(relayed, escaped),
    }
}

/// A call that runs the method which `receiver` inherits, or unknown code that overrides it.
pub(super) fn call_inherited(out: &mut Builder, receiver: Ty, method: MethodRef) {
    let (world, args) = (out.world, out.params());
    if let Some(inherited) = known_target(world, receiver, method) {
        out.call_named(out.exactly(inherited), &args, Some(Value::RETURNED));
    }
    out.call(Model::UnknownCall(method, gap_of(world, receiver)), &args, Some(Value::RETURNED));
}

/// Why a call on this receiver may run unknown code.
pub(super) fn gap_of(world: World, receiver: Ty) -> Gap {
    let class = receiver.class_name(&world).map(|it| world.lookup(it));
    let error = class.and_then(|it| it.map_or_else(Some, |it| world.ancestry_error(it).cloned()));
    error.and_then(|it| gap_for(world, &it)).unwrap_or(Gap::UnknownReceiver)
}

pub(super) fn unknown_call(out: &mut Builder, method: MethodRef, gap: Gap) {
    let (world, args) = (out.world, out.params());
    out.call(Model::Gap(gap), &[], None);
    let result = world.prototype(world.method_ref_name(method).signature.ty).result;
    for (arg, declared) in args.into_iter().zip(declared_arguments(world, method, true)) {
        hand_over(out, arg, declared, Global::Relayed);
    }
    give_open(out, result.map(|it| (it, Value::RETURNED)));
}

/// Whether a cast to `class` tells more of an unknown subtype of `known`.
pub(super) fn narrows(world: World, known: Symbol, class: Symbol) -> bool {
    match (world.lookup(class), world.lookup(known)) {
        // Where the application has classes that fit, they have come the same way.
        (Ok(it), _)
            if world.class(it).is_application && !world.application_subtypes(class).is_empty() =>
        {
            false
        }
        (Ok(class), Ok(known)) => class != known && world.is_subtype(class, known),
        (Err(_), _) => known == world.well_known().object,
        (Ok(_), Err(_)) => false,
    }
}

/// Missing code may call what the object overrides, with anything that it has been given.
pub(super) fn escape(out: &mut Builder, ty: Ty) {
    let (world, Ty::Object(name)) = (out.world, ty) else { return };
    let object = out.constant(ty);
    out.flow_to_global(object, Global::Escaped);
    if let Some(element) = world.element_name(name) {
        let elements = out.elements(object);
        return hand_over(out, elements, element, Global::Relayed);
    }
    for method in world.lookup(name).into_iter().flat_map(|it| callbacks(&world, it)) {
        out.call(Model::CalledBack(method), &[object], None);
    }
}

pub(super) fn called_back(out: &mut Builder, method: MethodId) {
    let (world, mut args) = (out.world, out.params());
    if world.try_method(method).is_none() {
        return;
    }
    for declared in world.reference_params(method).skip(1) {
        args.push(out.result_of(Model::Given(declared), &[]));
    }
    let result = out.result_of(out.exactly(method), &args);
    if let Some(Type::Object(declared)) = world.result_type(method) {
        hand_over(out, result, declared, Global::Relayed);
    }
}

pub(super) fn given(out: &mut Builder, declared: Symbol) {
    let escaped = out.global(Global::Escaped);
    let objects = out.narrow(escaped, declared);
    // For `equals`, that would be every class of the application.
    if declared != out.world.well_known().object {
        out.call(Model::Open(declared), &[], Some(objects));
    }
    out.give_as(objects, declared);
}

/// The user's methods that code which does not know `class` can call on its objects.
pub(super) fn callbacks(program: &Program, class: ClassId) -> Vec<MethodId> {
    let ancestry = program.ancestry(class);
    let is_outside = |it| !program.class(it).is_application && it != class;
    let known = ancestry.iter().filter(|&it| ancestry.error.is_some() || is_outside(it));
    let is_virtual = |&it: &MethodId| {
        let declared = program.method(it);
        (declared.flags.is_public() || declared.flags.is_protected())
            && !declared.flags.is_static()
            && declared.signature.name != program.well_known().init
    };
    let declared = known.flat_map(|it| program.methods(it)).copied().filter(is_virtual);
    let mut seen = FxHashSet::default();
    // With a supertype missing, any method may override one of its.
    let overrider = |it| {
        program
            .select_method(class, it)
            .ok()
            .filter(|&found| found != it || ancestry.error.is_some())
    };
    let selected = declared.filter_map(overrider);
    selected
        .filter(|&it| party_of(program, program.method_class(it)) == Party::User && seen.insert(it))
        .collect()
}

/// What a failure to link leaves unknown. With the classes all there, the JVM would just throw.
pub(crate) fn gap_for(world: World, error: &LinkError) -> Option<Gap> {
    match error {
        LinkError::MissingClass(class) => Some(Gap::MissingClass(world.class_ref_name(*class))),
        LinkError::Damaged(error) => {
            let name = error.class.as_deref().unwrap_or_default().replace('.', "/");
            Some(Gap::DamagedClass(world.symbol(&name)))
        }
        _ => None,
    }
}

/// It does nothing, which is known even without a JDK.
pub(crate) fn is_object_constructor(world: World, method: MethodName) -> bool {
    let names = world.well_known();
    world.class_ref_name(method.class) == names.object && method.signature.name == names.init
}

pub(super) fn declared_arguments(
    world: World,
    method: MethodRef,
    has_receiver: bool,
) -> Vec<Symbol> {
    let MethodName { class, signature, .. } = world.method_ref_name(method);
    let params = world.prototype(signature.ty).params.iter().filter_map(|it| it.class_name());
    has_receiver.then(|| world.class_ref_name(class)).into_iter().chain(params).collect()
}

/// The declared classes of the reference operands.
pub(crate) fn declared_operands(world: World, op: &Op) -> Vec<Symbol> {
    match *op {
        Op::Call { kind, method, .. } => declared_arguments(world, method, kind.has_receiver()),
        Op::CallDynamic { ref site, .. } => {
            world.prototype(site.ty).params.iter().filter_map(|it| it.class_name()).collect()
        }
        Op::PutField { field, .. } | Op::PutStatic { field, .. } => {
            let name = world.field_ref_name(field);
            let owner = matches!(op, Op::PutField { .. }).then(|| world.class_ref_name(name.class));
            owner.into_iter().chain(name.ty.class_name()).collect()
        }
        _ => Vec::new(),
    }
}
