//! What the JVM and the JDK's native methods do.

use quadra_ir::{ClassId, FieldId, MethodId, Symbol, Type};

use super::Model;
use super::open_world::{array_of, call_missing_code};
use super::table::{INITIALIZED_FIRST, PLAIN_DATA};
use crate::Gap;
use crate::summary::{Builder, Callee, Global, Part, Value};
use crate::ty::Ty;
use crate::world::World;

/// What the JVM calls by itself, where this JDK has it: class, name and descriptor.
const CALLED_BY_JVM: &[(&str, &str, &str)] = &[
    ("java/lang/ThreadGroup", "<init>", "()V"),
    (
        "java/lang/ThreadGroup",
        "<init>",
        "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
    ),
    ("java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"),
    ("java/lang/System", "initializeSystemClass", "()V"),
    ("java/lang/System", "initPhase1", "()V"),
    ("java/lang/System", "initPhase2", "(ZZ)I"),
    ("java/lang/System", "initPhase3", "()V"),
    ("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;"),
    ("java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"),
    ("java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"),
    ("java/lang/Thread", "exit", "()V"),
    ("java/lang/Shutdown", "shutdown", "()V"),
    ("sun/misc/Signal", "dispatch", "(I)V"),
    ("jdk/internal/misc/Signal", "dispatch", "(I)V"),
];

/// What an instruction or a native method may throw with no `throw` in any code.
const THROWN_BY_JVM: &[&str] = &[
    "AbstractMethodError",
    "ArithmeticException",
    "ArrayIndexOutOfBoundsException",
    "ArrayStoreException",
    "BootstrapMethodError",
    "ClassCastException",
    "ExceptionInInitializerError",
    "IllegalAccessError",
    "IllegalArgumentException",
    "IllegalMonitorStateException",
    "IncompatibleClassChangeError",
    "InstantiationError",
    "NegativeArraySizeException",
    "NoClassDefFoundError",
    "NoSuchFieldError",
    "NoSuchMethodError",
    "NullPointerException",
    "OutOfMemoryError",
    "StackOverflowError",
    "UnsatisfiedLinkError",
    "reflect/InvocationTargetException",
];

/// The native methods that do more than make their result and their exceptions.
const NATIVES: &[(&str, &str, Native)] = &[
    ("java/lang/Object", "clone", Native::ReturnsReceiver),
    ("java/lang/Throwable", "fillInStackTrace", Native::ReturnsReceiver),
    ("java/lang/Thread", "start0", Native::Runs),
    ("java/security/AccessController", "doPrivileged", Native::Runs),
    (
        "java/lang/StackStreamFactory$AbstractStackWalker",
        "callStackWalk",
        Native::Calls("doStackWalk"),
    ),
    ("jdk/internal/vm/Continuation", "enterSpecial", Native::Calls("enter")),
    ("java/lang/System", "setIn0", Native::Sets("in")),
    ("java/lang/System", "setOut0", Native::Sets("out")),
    ("java/lang/System", "setErr0", Native::Sets("err")),
];

#[derive(Clone, Copy)]
enum Native {
    ReturnsReceiver,
    /// Calls `run` on its first argument.
    Runs,
    /// Calls this method of its class with its first argument, and returns the result.
    Calls(&'static str),
    /// Stores its argument in this static field of its class.
    Sets(&'static str),
}

pub(super) fn start_and_stop(out: &mut Builder) {
    let world = out.world;
    for class in INITIALIZED_FIRST.iter().filter_map(|it| world.jdk_class(it)) {
        world.initializers(class).for_each(|it| out.call(Callee::Method(it), &[], None));
    }
    out.instantiate(Ty::Object(world.well_known().string));
    if world.jdk_class("java/lang/Object").is_some() {
        // The JDK's variables are taken to hold these, wherever they were made.
        PLAIN_DATA.iter().for_each(|it| _ = out.instantiate(Ty::Object(world.symbol(it))));
    }
    for &(class, name, descriptor) in CALLED_BY_JVM {
        world.jdk_class(class).and_then(|it| call_as_jvm(out, it, name, descriptor));
    }
    for class in THROWN_BY_JVM.iter().filter_map(|it| world.jdk_class(&format!("java/lang/{it}"))) {
        let exception = make_exception(out, class);
        out.flow(exception, Value::THROWN);
    }
    if world.setting.budget.is_coarse() {
        out.pooled(Value::THROWN);
    }
    // The one field of a class that the JVM fills with objects that code has made.
    if let Some(class) = world.jdk_class("java/lang/Class")
        && let Some(field) = field_named(world, class, "classLoader")
    {
        let (mirror, loaders) = (out.null(), out.existing(world.symbol("java/lang/ClassLoader")));
        out.store(mirror, Part::Field(field), loaders);
    }
}

/// Gives the receiver, which for a constructor is new.
fn call_as_jvm(
    out: &mut Builder,
    class: ClassId,
    name: &str,
    descriptor: &str,
) -> Option<Option<Value>> {
    let world = out.world;
    let method = world.declared_method(class, world.signature_of(name, descriptor))?;
    out.initialize(class);
    let mut args = Vec::new();
    for declared in world.reference_params(method) {
        args.push(match args.is_empty() && name == "<init>" {
            true => out.new_object(class),
            false if declared == world.well_known().throwable => {
                let uncaught = out.global(Global::Uncaught);
                out.union([uncaught, Value::THROWN])
            }
            false => out.existing(declared),
        });
    }
    match name == "<init>" || world.method(method).flags.is_static() {
        true => out.invoke(method, &args, None),
        false => out.dispatch(method, &args, None),
    }
    Some(args.first().copied())
}

fn make_exception(out: &mut Builder, class: ClassId) -> Value {
    let has_cause = out.world.is_a(class, "java/lang/LinkageError")
        || out.world.is_a(class, "java/lang/ReflectiveOperationException");
    let constructors = ["()V", "(Ljava/lang/String;)V", "(Ljava/lang/Throwable;)V"];
    for descriptor in &constructors[..2 + usize::from(has_cause)] {
        call_as_jvm(out, class, "<init>", descriptor);
    }
    out.new_object(class)
}

fn field_named(world: World, class: ClassId, name: &str) -> Option<FieldId> {
    world.fields(class).iter().copied().find(|&it| world.text(world.field(it).name) == name)
}

/// The summary of a native method, or of one whose body cannot be lifted.
pub(crate) fn without_code(out: &mut Builder, method: MethodId) {
    let (world, params) = (out.world, out.params());
    let (class, result) = (world.method_class(method), world.result_type(method));
    if world.class_loader(class) != quadra_ir::LoaderId::BOOT || world.method(method).has_body() {
        out.call(Model::Gap(Gap::NoCode), &[], None);
        let args = params.into_iter().zip(world.reference_params(method));
        return call_missing_code(out, args, result.map(|it| (it, Value::RETURNED)));
    }
    for thrown in world.method(method).throws.iter().filter_map(|&it| world.lookup(it).ok()) {
        if world.is_concrete(thrown) {
            let exception = make_exception(out, thrown);
            out.flow(exception, Value::THROWN);
        }
    }
    let row = NATIVES
        .iter()
        .find(|it| (it.0, it.1) == (world.class_name(class), world.method_name(method)));
    match (row.map(|it| it.2), params.first().copied().zip(world.reference_params(method).next())) {
        (Some(Native::ReturnsReceiver), Some((first, _))) => out.flow(first, Value::RETURNED),
        (Some(Native::Runs), Some((first, declared))) => {
            for run in world.lookup(declared).iter().flat_map(|&it| world.methods_named(it, "run"))
            {
                out.dispatch(run, &[first], Some(Value::RETURNED));
            }
        }
        (Some(Native::Calls(name)), Some((first, _))) => {
            for callee in world.methods_named(class, name) {
                out.invoke(callee, &[first], Some(Value::RETURNED));
            }
        }
        (Some(Native::Sets(name)), Some((first, _))) => {
            field_named(world, class, name).inspect(|&it| out.store(first, Part::Field(it), first));
        }
        _ => {
            if let Some(Type::Object(name)) = result {
                out.call(Model::Made(name), &[], Some(Value::RETURNED));
                if name != world.well_known().object && !is_exact(world, name) {
                    let existing = out.existing(name);
                    out.flow(existing, Value::RETURNED);
                }
            }
        }
    }
}

/// Whether a variable of this class tells what the JVM would put in it.
pub(super) fn is_exact(world: World, name: Symbol) -> bool {
    world.lookup(name).is_ok_and(|it| world.class(it).flags.is_final())
}

pub(super) fn made(out: &mut Builder, name: Symbol) {
    let world = out.world;
    if array_of(out, name, Model::Made) {
        return;
    }
    let Some(class) = world.lookup(name).ok().filter(|&it| world.is_concrete(it)) else { return };
    out.initialize(class);
    let object = out.instantiate(Ty::Object(name));
    out.flow(object, Value::RETURNED);
    for (field, declared) in reference_fields(world, class, false) {
        if is_exact(world, declared) {
            let value = out.result_of(Model::Made(declared), &[]);
            out.store(object, Part::Field(field), value);
        }
    }
}

/// The static fields that a class declares, or all its instance fields, with their classes.
pub(super) fn reference_fields(
    world: World,
    class: ClassId,
    is_static: bool,
) -> Vec<(FieldId, Symbol)> {
    let chain = &world.ancestry(class).chain;
    let fields =
        chain[..if is_static { 1 } else { chain.len() }].iter().flat_map(|&it| world.fields(it));
    let wanted = fields.filter(|&&it| world.field(it).flags.is_static() == is_static);
    wanted.filter_map(|&it| Some((it, world.field(it).ty.class_name()?))).collect()
}

/// An offset can stand for any field of the object; the declared classes keep them apart.
pub(super) fn raw_access(out: &mut Builder, ty: Ty, is_store: bool) {
    let world = out.world;
    if ty == Ty::Pooled {
        // That would merge every field of the program.
        let pooled = out.pooled(Value::param(1));
        out.flow(pooled, Value::RETURNED);
        return out.call(Model::Gap(Gap::Reflection), &[], None);
    }
    let statics = if let Ty::Statics(name) = ty { Some(name) } else { None };
    let Some(name) = statics.or(ty.class_name(&world)) else { return };
    let fields = world.lookup(name).map(|it| reference_fields(world, it, statics.is_some()));
    let fields = fields.into_iter().flatten().map(|(field, _)| Part::Field(field));
    let base = out.constant(ty);
    for part in fields.chain(world.element_name(name).map(|_| Part::Element)) {
        match is_store {
            true => out.store(base, part, Value::param(1)),
            false => out.load(base, part, Value::RETURNED),
        }
    }
}
