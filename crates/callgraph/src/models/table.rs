//! Which of the JDK's methods have a model.

use quadra_ir::{ClassId, MethodId, Program, Signature, Symbol};
use rustc_hash::FxHashMap;

use crate::ty::{Face, Party};
use crate::world::World;

/// A model that works at each call of a method, where it sees that call's own arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AtCall {
    ArrayCopy,
    CopyOf,
    NewArray,
    ArrayGet,
    ArraySet,
    /// An access by `Unsafe` or a field updater: the object comes first, any value last.
    Raw,
    VarHandle,
    StaticBase,
    /// Initializes a class, and may give a handle of its static fields.
    OpenStatics,
    EnumConstants,
    Annotation,
    Reflective(Reflective),
}

/// The models that go when reflection is off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reflective {
    ForName,
    LoadClass,
    NewInstance,
    Allocate,
    Member(Face),
    Members(Face),
    Invoke,
    GetField,
    SetField,
    FindHandle,
    FindConstructor,
    Bind,
    Unreflect,
    AdaptHandle,
    InvokeHandle,
    WrapHandle,
    InvokeDefault,
    NewProxy,
    LoadService,
    Provider,
    WriteObject,
    ReadObject,
}

/// A class, the names of its methods (`*` for all), and their model.
const AT_CALLS: &[(&str, &str, AtCall)] = {
    use self::Reflective::*;
    use AtCall::{Reflective as R, *};
    &[
        ("java/lang/System", "arraycopy", ArrayCopy),
        ("java/util/Arrays", "copyOf copyOfRange", CopyOf),
        ("java/lang/reflect/Array", "newInstance", NewArray),
        ("java/lang/reflect/Array", "get", ArrayGet),
        ("java/lang/reflect/Array", "set", ArraySet),
        ("sun/misc/Unsafe", "*", Raw),
        ("sun/misc/Unsafe", "staticFieldBase", StaticBase),
        ("sun/misc/Unsafe", "allocateInstance", R(Allocate)),
        ("jdk/internal/misc/Unsafe", "*", Raw),
        ("jdk/internal/misc/Unsafe", "staticFieldBase", StaticBase),
        ("java/util/concurrent/atomic/AtomicReferenceFieldUpdater", "*", Raw),
        ("java/lang/invoke/VarHandle", "*", VarHandle),
        (LOOKUP, "findStaticVarHandle unreflectVarHandle ensureInitialized", OpenStatics),
        ("java/lang/Class", "getEnumConstantsShared", EnumConstants),
        ("java/lang/Class", ANNOTATION_GETTERS, Annotation),
        ("java/lang/reflect/AnnotatedElement", ANNOTATION_GETTERS, Annotation),
        ("java/lang/reflect/AccessibleObject", ANNOTATION_GETTERS, Annotation),
        ("java/lang/reflect/Executable", ANNOTATION_GETTERS, Annotation),
        ("java/lang/reflect/Method", ANNOTATION_GETTERS, Annotation),
        ("java/lang/reflect/Constructor", ANNOTATION_GETTERS, Annotation),
        ("java/lang/reflect/Field", ANNOTATION_GETTERS, Annotation),
        ("java/lang/Class", "forName", R(ForName)),
        ("java/lang/ClassLoader", "loadClass", R(LoadClass)),
        ("java/lang/Class", "newInstance", R(NewInstance)),
        ("java/lang/reflect/Constructor", "newInstance", R(NewInstance)),
        ("java/lang/Class", "getMethod getDeclaredMethod", R(Member(Face::Method))),
        ("java/lang/Class", "getMethods getDeclaredMethods", R(Members(Face::Method))),
        ("java/lang/Class", "getField getDeclaredField", R(Member(Face::Field))),
        ("java/lang/Class", "getFields getDeclaredFields", R(Members(Face::Field))),
        ("java/lang/Class", "getConstructor getDeclaredConstructor", R(Member(Face::Constructor))),
        (
            "java/lang/Class",
            "getConstructors getDeclaredConstructors",
            R(Members(Face::Constructor)),
        ),
        ("java/lang/reflect/Method", "invoke", R(Invoke)),
        ("java/lang/reflect/Field", "get", R(GetField)),
        ("java/lang/reflect/Field", "getBoolean getByte getChar getShort", R(GetField)),
        ("java/lang/reflect/Field", "getInt getLong getFloat getDouble", R(GetField)),
        ("java/lang/reflect/Field", "set setBoolean setByte setChar setShort", R(SetField)),
        ("java/lang/reflect/Field", "setInt setLong setFloat setDouble", R(SetField)),
        (LOOKUP, "findClass", R(LoadClass)),
        (LOOKUP, "findStatic findVirtual findSpecial", R(FindHandle)),
        (LOOKUP, "findGetter findSetter findStaticGetter findStaticSetter", R(FindHandle)),
        (LOOKUP, "bind", R(Bind)),
        (LOOKUP, "findConstructor", R(FindConstructor)),
        (LOOKUP, "unreflect unreflectSpecial unreflectConstructor", R(Unreflect)),
        (LOOKUP, "unreflectGetter unreflectSetter", R(Unreflect)),
        (HANDLE, "invoke invokeExact invokeWithArguments", R(InvokeHandle)),
        (HANDLE, "bindTo asType asSpreader asCollector", R(AdaptHandle)),
        (HANDLE, "asVarargsCollector asFixedArity withVarargs", R(AdaptHandle)),
        (HANDLES, "insertArguments dropArguments permuteArguments", R(AdaptHandle)),
        (HANDLES, "explicitCastArguments filterArguments filterReturnValue", R(AdaptHandle)),
        (HANDLES, "foldArguments collectArguments guardWithTest", R(AdaptHandle)),
        (HANDLES, "catchException tryFinally", R(AdaptHandle)),
        ("java/lang/invoke/MethodHandleProxies", "asInterfaceInstance", R(WrapHandle)),
        ("java/lang/reflect/InvocationHandler", "invokeDefault", R(InvokeDefault)),
        ("java/lang/reflect/Proxy", "newProxyInstance", R(NewProxy)),
        ("java/util/ServiceLoader", "load loadInstalled", R(LoadService)),
        ("java/util/ServiceLoader$ProviderImpl", "newInstance invokeFactoryMethod", R(Provider)),
        ("java/util/ServiceLoader$LazyIterator", "nextService", R(Provider)),
        ("java/io/ObjectOutputStream", "writeObject writeUnshared", R(WriteObject)),
        ("java/io/ObjectOutput", "writeObject", R(WriteObject)),
        ("java/io/ObjectInputStream", "readObject readUnshared", R(ReadObject)),
        ("java/io/ObjectInput", "readObject", R(ReadObject)),
    ]
};

const ANNOTATION_GETTERS: &str = "getAnnotation getDeclaredAnnotation";
const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";
const HANDLE: &str = "java/lang/invoke/MethodHandle";
const HANDLES: &str = "java/lang/invoke/MethodHandles";

/// The classes that implement what is modelled above. All of a program's objects meet in them, so
/// only the models of arrays apply there.
const MACHINERY: &[&str] = &[
    "java/io/ObjectStreamClass",
    "java/io/ObjectInputStream",
    "java/io/ObjectOutputStream",
    "java/lang/invoke/",
    "java/lang/reflect/",
    "java/util/concurrent/atomic/AtomicReferenceFieldUpdater",
    "jdk/internal/misc/Unsafe",
    "jdk/internal/reflect/",
    "sun/misc/Unsafe",
    "sun/reflect/",
];

/// Methods that only run their first argument and return its result. A template for each action
/// keeps those results apart.
const CONDUITS: (&str, &[&str]) = (
    "java/security/AccessController",
    &["doPrivileged", "doPrivilegedWithCombiner", "executePrivileged"],
);

/// The collections are the classes of this package whose names hold one of these words. They copy
/// from one another and into `Object[]` so freely that their contents are best taken as one set.
const COLLECTIONS: (&str, &[&str]) =
    ("java/util/", &["Collections", "Deque", "Hashtable", "List", "Map", "Queue"]);

/// Classes with hundreds of subclasses in any program, and no field that is followed. To take the
/// pool apart for one would copy much of it wherever the result goes.
const VAGUE: &[&str] =
    &["java/lang/Object", "java/io/Serializable", "java/lang/Comparable", "java/lang/Enum"];

/// Declared classes that say too little for a large program's values to be worth telling apart.
const GENERAL: &[&str] = &[
    "java/io/Serializable",
    "java/lang/CharSequence",
    "java/lang/Comparable",
    "java/lang/Iterable",
    "java/lang/Object",
    "java/lang/Throwable",
    "java/util/Collection",
    "java/util/Iterator",
    "java/util/List",
    "java/util/Map",
    "java/util/Map$Entry",
    "java/util/Set",
];

/// Classes with no subclass, which hold nothing of the user's. The JDK's variables of these types
/// are not followed.
pub(super) const PLAIN_DATA: &[&str] = &[
    "java/lang/String",
    "java/lang/StringBuilder",
    "[Z",
    "[B",
    "[C",
    "[S",
    "[I",
    "[J",
    "[F",
    "[D",
];

/// The JVM initializes these itself, so no later use of them runs an initializer.
pub(super) const INITIALIZED_FIRST: &[&str] = &[
    "java/lang/Object",
    "java/lang/String",
    "java/lang/System",
    "java/lang/Class",
    "java/lang/ThreadGroup",
    "java/lang/Thread",
    "java/lang/Throwable",
    "java/lang/Module",
    "java/lang/ref/Finalizer",
];

pub(crate) fn is_collection(world: World, class: ClassId) -> bool {
    let name = world.class_name(class).strip_prefix(COLLECTIONS.0);
    name.is_some_and(|name| COLLECTIONS.1.iter().any(|it| name.contains(it)))
}

/// The tables above, with their names interned.
pub(crate) struct Table {
    at_calls: FxHashMap<Symbol, Vec<(Option<Symbol>, AtCall)>>,
    conduit_class: Symbol,
    vague: Vec<Symbol>,
    general: Vec<Symbol>,
    plain_data: Vec<Symbol>,
    initialized_first: Vec<Symbol>,
    finalize: Signature,
    pub(crate) object_array: Symbol,
}

impl Table {
    pub(crate) fn new(program: &Program) -> Self {
        let mut at_calls: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &(class, names, model) in AT_CALLS {
            let names = names.split(' ').map(|it| (it != "*").then(|| program.symbol(it)));
            at_calls.entry(program.symbol(class)).or_default().extend(names.map(|it| (it, model)));
        }
        let symbols = |names: &[&str]| names.iter().map(|it| program.symbol(it)).collect();
        Self {
            at_calls,
            conduit_class: program.symbol(CONDUITS.0),
            vague: symbols(VAGUE),
            general: symbols(GENERAL),
            plain_data: symbols(PLAIN_DATA),
            initialized_first: symbols(INITIALIZED_FIRST),
            finalize: program.parse_signature("finalize", "()V").expect("a valid descriptor"),
            object_array: program.symbol("[Ljava/lang/Object;"),
        }
    }

    /// The model that applies where `caller` calls `callee`.
    pub(super) fn at_call(
        &self,
        world: World,
        caller: MethodId,
        callee: MethodId,
    ) -> Option<AtCall> {
        let model = self.model_of(world, callee)?;
        let class = world.method_class(caller);
        let is_inside = || MACHINERY.iter().any(|it| world.class_name(class).starts_with(it));
        let applies = match model {
            AtCall::Reflective(_) if !world.options().reflection => false,
            _ if world.class_loader(class) != quadra_ir::LoaderId::BOOT => true,
            _ if self.model_of(world, caller).is_some() => false,
            AtCall::ArrayCopy | AtCall::CopyOf | AtCall::NewArray => true,
            _ => !is_inside(),
        };
        applies.then_some(model)
    }

    pub(super) fn model_of(&self, world: World, method: MethodId) -> Option<AtCall> {
        let rows = self.at_calls.get(&world.class_symbol(world.method_class(method)))?;
        let name = world.signature(method).name;
        rows.iter().rev().find(|row| row.0.is_none_or(|it| it == name)).map(|row| row.1)
    }

    pub(crate) fn is_conduit(&self, world: World, method: MethodId) -> bool {
        world.class_symbol(world.method_class(method)) == self.conduit_class
            && CONDUITS.1.contains(&world.method_name(method))
    }

    pub(crate) fn is_vague(&self, class: Symbol) -> bool {
        self.vague.contains(&class)
    }

    pub(crate) fn is_general(&self, class: Symbol) -> bool {
        self.general.contains(&class)
    }

    pub(crate) fn is_plain_data(&self, class: Symbol) -> bool {
        self.plain_data.contains(&class)
    }

    /// The initializers that a use of `class` may run.
    pub(crate) fn initializers<'a>(
        &'a self,
        world: World<'a>,
        class: ClassId,
    ) -> impl Iterator<Item = MethodId> + 'a {
        let is_first = move |it| self.initialized_first.contains(&world.class_symbol(it));
        let all = (!is_first(class)).then(|| world.program.initializers(class));
        all.into_iter().flatten().filter(move |&it| !is_first(world.method_class(it)))
    }

    /// The `finalize` method that the JVM calls on objects of `class`.
    pub(crate) fn finalizer(&self, world: World, class: ClassId) -> Option<MethodId> {
        let chain = &world.ancestry(class).chain;
        let found = chain.iter().find_map(|&it| world.declared_method(it, self.finalize))?;
        let (owner, declared) = (world.method_class(found), world.method(found));
        let is_empty = world.party(owner) == Party::Jdk
            && matches!(world.class_name(owner), "java/lang/Object" | "java/lang/Enum");
        (!is_empty && declared.has_body() && !declared.flags.is_static()).then_some(found)
    }
}
