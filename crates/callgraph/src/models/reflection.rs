//! Reflection and method handles, for one class or member at a time.

use quadra_ir::{ClassId, LoaderId, MethodId, StringId, Symbol, Type};

use super::{Hook, Model};
use crate::Gap;
use crate::summary::{Builder, Global, Part, Value};
use crate::ty::{Face, Member, Party, Ty, Uncast};
use crate::world::World;

/// No class file can have a longer name in practice, and most long strings are messages.
const MAX_NAME: usize = 256;

/// The class that `Class.forName` would find under this name in `party`'s code.
pub(crate) fn class_named(world: World, string: StringId, party: Party) -> Option<Symbol> {
    let units = world.string_units(string);
    let has = |sign: u8| units.contains(&sign.into());
    let may_be_name = units.len() <= MAX_NAME && !has(b' ') && (party == Party::User || has(b'.'));
    let loader = if party == Party::Jdk { LoaderId::BOOT } else { LoaderId::APP };
    world.class_called(loader, &may_be_name.then(|| String::from_utf16_lossy(units))?)
}

fn give(out: &mut Builder, ty: Ty) {
    let value = out.constant(ty);
    out.flow(value, Value::RETURNED);
}

fn give_up(out: &mut Builder, result: Ty) {
    out.call(Model::Gap(Gap::Reflection), &[], None);
    give(out, result);
}

/// The class that `ty` stands for or belongs to, if `party`'s own code named it.
pub(super) fn known_class(world: World, ty: Ty, party: Party) -> Option<ClassId> {
    match ty {
        Ty::Name(name, maker)
        | Ty::Mirror(name, maker)
        | Ty::Member(Member { class: Some(name), party: maker, .. })
            if maker == party =>
        {
            world.lookup(name).ok()
        }
        _ => None,
    }
}

pub(super) fn for_name(out: &mut Builder, name: Ty, initializes: bool, party: Party) {
    let world = out.world;
    out.call(Model::Made(world.well_known().class), &[], None);
    let Some(class) = known_class(world, name, party) else {
        return give_up(out, Ty::Object(world.well_known().class));
    };
    if initializes {
        out.initialize(class);
    }
    give(out, Ty::Mirror(world.class_symbol(class), party));
}

pub(super) fn open_statics(out: &mut Builder, ty: Ty) {
    let Some(class) = known_class(out.world, ty, Party::User) else {
        return out.call(Model::Gap(Gap::Reflection), &[], None);
    };
    out.initialize(class);
    let statics = out.constant(Ty::Statics(out.world.class_symbol(class)));
    out.flow_to_global(statics, Global::Statics);
}

pub(super) fn look_up(
    out: &mut Builder,
    mirror: Ty,
    face: Face,
    name: Option<Symbol>,
    party: Party,
) {
    let world = out.world;
    let class = known_class(world, mirror, party);
    // All the members of one of the JDK's classes, or of a large program's libraries, would be a guess, and a costly one.
    let class = class.filter(|&it| {
        let is_precise = world.party(it) == Party::User && !world.setting.budget.pools(world, it);
        name.is_some() || face == Face::Constructor || is_precise
    });
    if class.is_none_or(|it| !members(world, it, face, name).is_empty()) {
        let name = name.filter(|_| class.is_some() || party == Party::User);
        give(
            out,
            Ty::Member(Member { face, class: class.map(|it| world.class_symbol(it)), name, party }),
        );
    }
}

pub(super) fn unreflect(out: &mut Builder, ty: Ty) {
    let world = out.world;
    match ty {
        Ty::Member(member) => {
            let name = if member.face == Face::Constructor {
                Some(world.well_known().init)
            } else {
                member.name
            };
            give(out, Ty::Member(Member { face: Face::Handle, name, ..member }));
        }
        _ => give(out, Ty::Object(world.symbol(Face::Handle.class_name()))),
    }
}

/// Whether a look-up of `name` in the class can find something.
pub(super) fn may_have(world: World, class: ClassId, face: Face, name: Symbol) -> bool {
    !members(world, class, face, Some(name)).is_empty()
}

enum Found {
    Method(MethodId),
    Field(quadra_ir::FieldId),
}

/// What a look-up in `class` may find. With no name, inherited members of the JDK are left out.
fn members(world: World, class: ClassId, face: Face, name: Option<Symbol>) -> Vec<Found> {
    let names = world.well_known();
    if face == Face::Constructor || name == Some(names.init) {
        return world.methods_named(class, "<init>").into_iter().map(Found::Method).collect();
    }
    let is_wanted =
        |it: Symbol| name.map_or(it != names.init && it != names.clinit, |name| name == it);
    let owners =
        world.ancestry(class).iter().filter(|&it| name.is_some() || world.party(it) == Party::User);
    let mut found = Vec::new();
    for owner in owners {
        if face != Face::Field {
            let methods = world.methods(owner).iter().copied();
            let visible =
                methods.filter(|&it| owner == class || world.method(it).flags.is_public());
            found.extend(
                visible.filter(|&it| is_wanted(world.signature(it).name)).map(Found::Method),
            );
        }
        if face != Face::Method {
            let fields = world.fields(owner).iter().copied();
            found.extend(fields.filter(|&it| is_wanted(world.field(it).name)).map(Found::Field));
        }
    }
    found
}

pub(super) fn construct(out: &mut Builder, ty: Ty, has_arguments: bool, party: Party) {
    match known_class(out.world, ty, party) {
        Some(class) => instantiate(out, class, has_arguments.then_some(Value::param(1))),
        None => {
            if party == Party::User {
                out.flow_to_global(Value::param(1), Global::ReflectiveArguments);
            }
            give_up(out, Ty::Uncast(Uncast::New { has_arguments }, party));
        }
    }
}

pub(super) fn allocate(out: &mut Builder, ty: Ty) {
    let Some(class) = known_class(out.world, ty, Party::User) else {
        return give_up(out, Ty::Uncast(Uncast::New { has_arguments: false }, Party::User));
    };
    out.call(Model::Made(out.world.class_symbol(class)), &[], Some(Value::RETURNED));
}

/// Returns a new object from each constructor or, with no `arguments`, from the one that has none.
pub(super) fn instantiate(out: &mut Builder, class: ClassId, arguments: Option<Value>) {
    let world = out.world;
    for constructor in world.methods_named(class, "<init>") {
        let fits = arguments.is_some()
            || world.prototype(world.signature(constructor).ty).params.is_empty();
        if fits && world.is_concrete(class) {
            out.initialize(class);
            let object = out.new_object(class);
            let args = spread(out, constructor, Some(object), arguments.unwrap_or(object));
            out.invoke(constructor, &args, None);
            out.flow(object, Value::RETURNED);
        }
    }
}

/// Gives each parameter what fits it of `merged`, or null.
fn spread(
    out: &mut Builder,
    method: MethodId,
    receiver: Option<Value>,
    merged: Value,
) -> Vec<Value> {
    let mut args = Vec::from_iter(receiver);
    for declared in out.world.reference_params(method).skip(args.len()) {
        let (arg, null) = (out.narrow(merged, declared), out.null());
        out.flow(null, arg);
        args.push(arg);
    }
    args
}

pub(super) fn use_member(out: &mut Builder, ty: Ty, party: Party) {
    let (receiver, arguments) = (Value::param(1), Value::param(2));
    if let Ty::Member(Member { face, name, party: maker, .. }) = ty {
        if let Some(class) = known_class(out.world, ty, party) {
            return use_members(out, (class, face, name), receiver, arguments);
        }
        if name == Some(out.world.well_known().init) {
            out.flow_to_global(arguments, Global::ReflectiveArguments);
            return give_up(out, Ty::Uncast(Uncast::New { has_arguments: true }, party));
        }
        if let (Some(name), Party::User, Party::User) = (name, maker, party) {
            out.call(Hook::UseOwn(face, name), &[receiver, arguments], Some(Value::RETURNED));
        }
    }
    give_up(out, if party == Party::User { Ty::Uncast(Uncast::Existing, party) } else { Ty::Null });
}

pub(super) fn use_own(out: &mut Builder, ty: Ty, face: Face, name: Symbol) {
    let Some(class) = ty.class(out.world) else { return };
    let receiver = out.constant(ty);
    use_members(out, (class, face, Some(name)), receiver, Value::param(1));
}

fn use_members(
    out: &mut Builder,
    (class, face, name): (ClassId, Face, Option<Symbol>),
    receiver: Value,
    arguments: Value,
) {
    let (world, all) = (out.world, members(out.world, class, face, name));
    let arguments = if face == Face::Handle { collected(out, &all, arguments) } else { arguments };
    if name == Some(world.well_known().init) {
        return instantiate(out, class, Some(arguments));
    }
    let (receiver, results) = (out.narrow(receiver, world.class_symbol(class)), out.local());
    let is_many = name.is_none() || world.setting.budget.is_coarse();
    let given = if is_many { out.pooled(results) } else { results };
    out.flow(given, Value::RETURNED);
    for found in all {
        let (owner, flags, result) = match found {
            Found::Method(it) => {
                (world.method_class(it), world.method(it).flags, world.result_type(it))
            }
            Found::Field(it) => {
                (world.field_class(it), world.field(it).flags, Some(world.field(it).ty))
            }
        };
        if flags.is_static() {
            out.initialize(owner);
        }
        match (found, result) {
            (Found::Method(method), _) => {
                let args = spread(out, method, (!flags.is_static()).then_some(receiver), arguments);
                // A handle from `findSpecial` does not dispatch.
                if flags.is_static() || face == Face::Handle && !flags.is_abstract() {
                    out.invoke(method, &args, Some(results));
                }
                if !flags.is_static() {
                    out.dispatch(method, &args, Some(results));
                }
            }
            (Found::Field(field), Some(Type::Object(_))) => {
                out.load(receiver, Part::Field(field), results);
                out.store(receiver, Part::Field(field), arguments);
            }
            (Found::Field(_), _) => {}
        }
        if let Some(boxed) = result.and_then(|it| box_of(world, it)) {
            out.call(Model::Made(boxed), &[], Some(results));
        }
    }
}

/// A handle's arguments, and the arrays that it may collect them in for a last parameter.
fn collected(out: &mut Builder, members: &[Found], arguments: Value) -> Value {
    let (world, mut all) = (out.world, vec![arguments]);
    for member in members {
        if let Found::Method(method) = *member
            && let Some(&Type::Object(last)) =
                world.prototype(world.signature(method).ty).params.last()
            && world.element_name(last).is_some()
        {
            let array = out.instantiate(Ty::Object(last));
            out.store(array, Part::Element, arguments);
            all.push(array);
        }
    }
    if all.len() == 1 { arguments } else { out.union(all) }
}

pub(super) fn box_of(world: World, ty: Type) -> Option<Symbol> {
    let name = match ty {
        Type::Boolean => "Boolean",
        Type::Byte => "Byte",
        Type::Char => "Character",
        Type::Short => "Short",
        Type::Int => "Integer",
        Type::Long => "Long",
        Type::Float => "Float",
        Type::Double => "Double",
        Type::Object(_) => return None,
    };
    Some(world.symbol(&format!("java/lang/{name}")))
}

/// Returns what the result of reflection can be, given that it passes a cast to `name`.
pub(super) fn cast(out: &mut Builder, ty: Ty, name: Symbol) {
    let (world, Ty::Uncast(what, party)) = (out.world, ty) else { return };
    let Ok(class) = world.lookup(name) else { return };
    match what {
        Uncast::Existing => {
            let existing = out.existing(name);
            out.give_as(existing, name);
        }
        Uncast::Proxy(maker) if world.class(class).flags.is_interface() => {
            give(out, Ty::Proxy(name, maker))
        }
        Uncast::Proxy(_) => {}
        Uncast::New { has_arguments } => {
            let arguments = has_arguments.then(|| out.global(Global::ReflectiveArguments));
            let subtypes = match party {
                Party::User if world.has_libraries() => {
                    let all = world.subtypes(class).into_iter();
                    all.filter(|&it| world.party(it) == Party::User).collect()
                }
                _ => world.application_subtypes(name).to_vec(),
            };
            if party == Party::Jdk {
                // Of the JDK's own classes, only those that its code mentions.
                let args = [out.global(Global::JdkNames), arguments.unwrap_or_else(|| out.null())];
                out.call(Hook::ConstructAs(name, has_arguments), &args, Some(Value::RETURNED));
            }
            subtypes.into_iter().for_each(|it| instantiate(out, it, arguments));
        }
    }
}

pub(super) fn enum_values(out: &mut Builder, mirror: Ty) {
    let (world, Ty::Mirror(name, _)) = (out.world, mirror) else { return };
    let Some(class) = world.lookup(name).ok().filter(|&it| world.is_a(it, "java/lang/Enum")) else {
        return;
    };
    for values in world.methods_named(class, "values") {
        if world.method(values).flags.is_static() && world.reference_params(values).next().is_none()
        {
            out.initialize(class);
            out.invoke(values, &[], None);
        }
    }
}
