//! Frameworks that find the application's classes by their annotations, and make and call them.

use quadra_ir::{ClassId, FieldId, LoaderId, MethodId, Program, Symbol};
use rayon::prelude::*;

use super::Model;
use super::open_world::callbacks;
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

/// Those among them that only describe a value.
const INERT: &[&str] = &["io/micronaut/core/annotation/", "org/springframework/lang/"];

/// The application's methods that a dependency injection, web or persistence framework may call
/// because of an annotation, in an order that is the same on every run. They are meant as
/// [roots](crate::Options::roots) beside a `main` that starts the framework.
///
/// These are the annotated methods and, of an annotated class, the constructors, the accessors, and
/// what overrides a library's method.
pub fn managed_methods(program: &Program) -> Vec<MethodId> {
    let of_class = |class: ClassId| {
        let is_managed = hands_over(program, &program.class(class).annotations)
            && !program.class(class).flags.is_interface();
        let is_called = |&method: &MethodId| {
            let (declared, name) = (program.method(method), program.method_name(method));
            let is_accessor = declared.flags.is_public()
                && ["get", "is", "set"].iter().any(|it| name.starts_with(it));
            hands_over(program, &declared.annotations)
                || is_managed && (name == "<init>" || is_accessor)
        };
        let mut methods: Vec<_> =
            program.methods(class).iter().copied().filter(is_called).collect();
        if is_managed {
            methods.extend(
                callbacks(program, class)
                    .into_iter()
                    .filter(|&it| program.is_application_method(it)),
            );
        }
        methods
    };
    let classes = program.application_classes().into_par_iter();
    let mut methods: Vec<_> =
        classes.filter(|&it| program.try_class(it).is_ok()).flat_map_iter(of_class).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    methods.retain(|&it| seen.insert(it));
    methods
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

/// Fills the annotated fields of an `object` that was made outside.
pub(super) fn inject(out: &mut Builder, class: ClassId, object: Value) {
    let world = out.world;
    for (field, declared) in super::runtime::reference_fields(world, class, false) {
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
