//! Serialization: the methods that object streams call, and the objects that they make.

use quadra_ir::{ClassId, Flags, Provenance, Symbol};

use super::runtime::{is_exact, reference_fields};
use super::{Hook, Model};
use crate::summary::{Builder, Global, Part, Value};
use crate::ty::{Party, Ty};

/// A method that a stream calls: its name and descriptor, and whether each class has its own.
type Callback = (&'static str, &'static str, bool);

const ON_WRITE: &[Callback] = &[
    ("writeObject", "(Ljava/io/ObjectOutputStream;)V", true),
    ("writeReplace", "()Ljava/lang/Object;", false),
    ("writeExternal", "(Ljava/io/ObjectOutput;)V", false),
];

const ON_READ: &[Callback] = &[
    ("readObject", "(Ljava/io/ObjectInputStream;)V", true),
    ("readObjectNoData", "()V", true),
    ("readResolve", "()Ljava/lang/Object;", false),
    ("readExternal", "(Ljava/io/ObjectInput;)V", false),
];

pub(super) fn serialize(out: &mut Builder) {
    let written = out.global(Global::Serialized);
    out.call(Hook::Write, &[written], None);
}

/// A stream may hold what this program writes, or any serializable class of the application.
pub(super) fn deserialize(out: &mut Builder) {
    let world = out.world;
    let (written, read) = (out.global(Global::Serialized), out.global(Global::Deserialized));
    out.flow(written, read);
    for &class in world.application_subtypes(world.well_known().serializable) {
        if !matches!(world.provenance(class), Provenance::Companion(_)) {
            out.initialize(class);
            let object = out.new_object(class);
            out.flow(object, read);
        }
    }
    out.call(Hook::Read, &[read], None);
    out.give_as(read, world.well_known().object);
}

pub(super) fn write(out: &mut Builder, ty: Ty) {
    let Some((class, object)) = object_of(out, ty) else { return };
    let contents = out.elements(object);
    for (part, _) in saved_fields(out, class) {
        out.load(object, part, contents);
    }
    call_back(out, class, object, ON_WRITE, contents);
    save(out, contents);
}

pub(super) fn save(out: &mut Builder, value: Value) {
    let saved = out.narrow(value, out.world.well_known().serializable);
    out.flow_to_global(saved, Global::Serialized);
}

pub(super) fn read(out: &mut Builder, ty: Ty) {
    let Some((class, object)) = object_of(out, ty) else { return };
    let (world, results) = (out.world, out.global(Global::Deserialized));
    call_back(out, class, object, ON_READ, results);
    // A lambda is written as a description, from which its host makes another.
    let makers = (world.host(class) != class)
        .then(|| world.methods_named(world.host(class), "$deserializeLambda$"));
    for maker in makers.into_iter().flatten() {
        let description =
            out.result_of(Model::Made(world.symbol("java/lang/invoke/SerializedLambda")), &[]);
        out.invoke(maker, &[description], Some(results));
    }
    // The JDK's objects come only from what this program wrote, and so have their fields.
    if world.party(class) == Party::Jdk || world.is_array(class) {
        return;
    }
    for (part, declared) in saved_fields(out, class) {
        let read = out.shared_as(results, declared);
        out.store(object, part, read);
        if is_exact(world, declared) {
            let value = out.result_of(Model::Made(declared), &[]);
            out.store(object, part, value);
        }
    }
    let mut chain = world.ancestry(class).chain.iter().copied();
    let constructed = match world.is_a(class, "java/io/Externalizable")
        || world.is_a(class, "java/lang/Record")
    {
        true => Some(class),
        false => chain.find(|&it| !world.is_a(it, "java/io/Serializable")),
    };
    let has_arguments = world.class(class).record_components.is_some();
    for constructor in constructed.into_iter().flat_map(|it| world.methods_named(it, "<init>")) {
        let count = world.prototype(world.signature(constructor).ty).params.len();
        if has_arguments || count == 0 {
            let declared = world.reference_params(constructor).skip(1);
            let read = declared.map(|it| out.shared_as(results, it));
            let args: Vec<_> = std::iter::once(object).chain(read).collect();
            out.invoke(constructor, &args, None);
        }
    }
}

fn object_of(out: &mut Builder, ty: Ty) -> Option<(ClassId, Value)> {
    Some((ty.class(out.world)?, out.constant(ty)))
}

fn saved_fields(out: &Builder, class: ClassId) -> Vec<(Part, Symbol)> {
    let fields = reference_fields(out.world, class, false).into_iter();
    let saved = fields.filter(|it| !out.world.field(it.0).flags.contains(Flags::TRANSIENT));
    saved.map(|(field, declared)| (Part::Field(field), declared)).collect()
}

fn call_back(
    out: &mut Builder,
    class: ClassId,
    object: Value,
    callbacks: &[Callback],
    result: Value,
) {
    let world = out.world;
    for &(name, descriptor, is_per_class) in callbacks {
        let signature = world.signature_of(name, descriptor);
        let declared = world
            .ancestry(class)
            .chain
            .iter()
            .filter_map(|&it| world.declared_method(it, signature));
        let callable = declared
            .filter(|&it| world.method(it).has_body() && !world.method(it).flags.is_static());
        for method in callable.take(if is_per_class { usize::MAX } else { 1 }) {
            let stream = world.reference_params(method).nth(1).map(|it| out.existing(it));
            let args: Vec<_> = std::iter::once(object).chain(stream).collect();
            out.invoke(method, &args, Some(result));
        }
    }
}
