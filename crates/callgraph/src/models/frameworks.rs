//! Frameworks that find the application's classes by their annotations, and make and call them.

use quadra_ir::{ClassId, FieldId, LoaderId, MethodId, Program, Symbol};
use rayon::prelude::*;

use super::Model;
use super::open_world::callbacks;
use super::runtime::reference_fields;
use crate::summary::{Builder, Part, Value};

/// The starts of the names of the annotations that hand a class or member over.
const HANDING_OVER: &[&str] = &[
    "com/google/inject/",
    "io/micronaut/",
    "io/quarkus/",
    "org/aspectj/lang/annotation/",
    "org/springframework/",
    "picocli/",
];

/// The same, after `jakarta/` or `javax/`.
const STANDARD: &[&str] = &[
    "annotation/PostConstruct",
    "annotation/PreDestroy",
    "annotation/Resource",
    "ejb/",
    "enterprise/",
    "inject/",
    "jws/",
    "persistence/",
    "servlet/annotation/",
    "websocket/",
    "ws/rs/",
];

/// Those among them that describe a value, or wrap a call that the application makes itself.
const INERT: &[&str] = &[
    "io/micronaut/core/annotation/",
    "org/springframework/cache/annotation/Cach",
    "org/springframework/core/annotation/",
    "org/springframework/lang/",
    "org/springframework/scheduling/annotation/Async",
    "org/springframework/transaction/annotation/Transactional",
];

/// The application's methods that a dependency injection, web or persistence framework may call
/// because of an annotation, in an order that is the same on every run. They are meant as
/// [roots](crate::Options::roots) beside a `main` that starts the framework.
///
/// These are the annotated methods, the constructors of a class with an annotated field and, of an
/// annotated class, the constructors, the accessors, and what overrides a library's method.
pub fn managed_methods(program: &Program) -> Vec<MethodId> {
    let classes = program.application_classes().into_par_iter();
    let mut methods: Vec<_> = classes
        .filter(|&it| program.try_class(it).is_ok())
        .flat_map_iter(|it| managed_in(program, it))
        .collect();
    let mut seen = rustc_hash::FxHashSet::default();
    methods.retain(|&it| seen.insert(it));
    methods
}

fn managed_in(program: &Program, class: ClassId) -> Vec<MethodId> {
    let (declared, own) = (program.class(class), || program.methods(class).iter().copied());
    let is_annotated = |&it: &MethodId| hands_over(program, &program.method(it).annotations);
    let mut methods: Vec<_> = own().filter(is_annotated).collect();
    if declared.flags.is_interface() {
        return methods;
    }
    let owners =
        program.ancestry(class).chain.iter().filter(|&&it| program.class(it).is_application);
    let is_managed = hands_over(program, &declared.annotations);
    if is_managed
        || owners.clone().flat_map(|&it| program.fields(it)).any(|&it| is_injected(program, it))
    {
        methods.extend(own().filter(|&it| program.signature(it).name == program.well_known().init));
    }
    if is_managed {
        let inherited = owners.flat_map(|&it| program.methods(it)).copied();
        methods.extend(inherited.filter(|&it| is_accessor(program, it)));
        let overriders = callbacks(program, class).into_iter();
        methods.extend(overriders.filter(|&it| program.is_application_method(it)));
    }
    methods
}

/// Whether it reads or writes a JavaBeans property.
fn is_accessor(program: &Program, method: MethodId) -> bool {
    let (flags, name) = (program.method(method).flags, program.method_name(method));
    let arity = program.prototype(program.signature(method).ty).params.len();
    let fits = |&(prefix, params): &(&str, usize)| {
        arity == params
            && name.strip_prefix(prefix).is_some_and(|it| !it.starts_with(char::is_lowercase))
    };
    flags.is_public() && !flags.is_static() && [("get", 0), ("is", 0), ("set", 1)].iter().any(fits)
}

/// Whether one of these annotations is a framework's, or stands for one that is.
fn hands_over(program: &Program, annotations: &[Symbol]) -> bool {
    let is_listed = |name: &Symbol| {
        let starts = |name: &str, list: &[&str]| list.iter().any(|it| name.starts_with(it));
        let name = program.text(*name);
        let standard = name.strip_prefix("jakarta/").or_else(|| name.strip_prefix("javax/"));
        starts(name, HANDING_OVER) && !starts(name, INERT)
            || standard.is_some_and(|it| starts(it, STANDARD))
    };
    annotations.iter().any(|name| {
        let class = || program.find_class(LoaderId::APP, program.text(*name));
        is_listed(name)
            || class().is_ok_and(|it| program.class(it).annotations.iter().any(is_listed))
    })
}

/// Whether a framework fills the field.
pub(crate) fn is_injected(program: &Program, field: FieldId) -> bool {
    hands_over(program, &program.field(field).annotations)
}

/// Fills the annotated fields of an `object` that was made outside, and of its class.
pub(super) fn inject(out: &mut Builder, class: ClassId, object: Value) {
    let world = out.world;
    let fields = [false, true].map(|is_static| reference_fields(world, class, is_static));
    for (field, declared) in fields.concat() {
        if is_injected(&world, field) {
            let given = out.result_of(Model::Constructed(declared), &[]);
            out.store(object, Part::Field(field), given);
            // What a factory method made.
            let made = out.existing(declared);
            let made = out.shared_as(made, declared);
            out.store(object, Part::Field(field), made);
        }
    }
}
