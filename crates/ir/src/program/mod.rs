//! The program: its loaders, classes and members, and the JVM's rules for linking them.

mod ancestry;
mod class;
mod dispatch;
mod edit;
mod error;
mod hierarchy;
mod initialization;
mod link;
mod loading;
mod members;
mod names;
mod resolution;
mod source;
mod targets;

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use compact_str::CompactString;
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

pub use self::ancestry::{Ancestry, MAX_ANCESTORS};
pub use self::class::{
    Class, ClassDef, Code, Field, Flags, InnerClass, Method, Provenance, RecordComponent,
};
pub use self::error::{LinkError, LoadError};
pub use self::link::Linked;
pub use self::names::{FieldName, MethodName, WellKnown};
pub use self::source::{
    AttributeOwner, COMPANION_MARK, ClassContent, ClassSource, Mention, Outline, Resource,
};
pub use self::targets::{CallResolver, Certainty, HierarchyResolver, Targets};
use crate::table::Table;
use crate::{
    Body, ClassId, ClassRef, FieldId, FieldRef, LoaderId, MethodId, MethodRef, MethodType,
    Prototype, Signature, StringId, Symbol, Type,
};

/// Classes, members and bodies, loaded on first use from any thread.
///
/// Reading takes `&self`. Edits take `&mut self`: ids survive them, and every answer afterwards is
/// the one that a fresh program would give.
pub struct Program {
    source: Option<Box<dyn ClassSource>>,
    names: WellKnown,
    /// The signatures of `<clinit>` and `finalize`.
    initializer: Signature,
    finalizer: Signature,
    /// Beside an array class's name is that of its component, once someone has asked.
    symbols: Table<Symbol, CompactString, Resolution>,
    strings: Table<StringId, Box<[u16]>>,
    method_types: Table<MethodType, Box<str>, Prototype>,
    loaders: boxcar::Vec<Loader>,
    classes: Table<ClassId, (LoaderId, Symbol), ClassSlot>,
    fields: Table<FieldId, (ClassId, Symbol, Type), OnceLock<Field>>,
    methods: Table<MethodId, (ClassId, Signature), MethodSlot>,
    class_refs: Table<ClassRef, (LoaderId, Symbol), ClassResolution>,
    field_refs: Table<FieldRef, FieldName, Resolution>,
    method_refs: Table<MethodRef, MethodName, Resolution>,
    /// For the boot loader and the application loader.
    hierarchies: [hierarchy::Hierarchy; 2],
}

impl Program {
    /// A program whose classes come from `source`.
    pub fn new(source: impl ClassSource + 'static) -> Self {
        Self { source: Some(Box::new(source)), ..Self::default() }
    }

    /// Reads resources, and classes not yet loaded, from `source` from now on. Each class in which
    /// it differs from the last source must be put or removed by an edit.
    pub fn set_source(&mut self, source: impl ClassSource + 'static) {
        self.source = Some(Box::new(source));
    }

    /// Where the classes and resources come from, unless all were added by edits.
    pub fn source(&self) -> Option<&dyn ClassSource> {
        self.source.as_deref()
    }
}

impl Default for Program {
    /// A program with no classes yet.
    fn default() -> Self {
        let (symbols, method_types) = (Table::new(), Table::new());
        let names = WellKnown::new(&symbols);
        let void = Prototype { params: Box::default(), result: None };
        let ty = method_types.intern_with("()V", || ("()V".into(), void));
        Self {
            source: None,
            initializer: Signature { name: names.clinit, ty },
            finalizer: Signature { name: names.finalize, ty },
            names,
            symbols,
            strings: Table::new(),
            method_types,
            loaders: boxcar::vec![Loader::BuiltIn, Loader::BuiltIn],
            classes: Table::new(),
            fields: Table::new(),
            methods: Table::new(),
            class_refs: Table::new(),
            field_refs: Table::new(),
            method_refs: Table::new(),
            hierarchies: Default::default(),
        }
    }
}

#[derive(Clone, Copy)]
enum Loader {
    BuiltIn,
    User,
    /// Holds one hidden class, so that its name can clash with no other.
    Hidden {
        host: LoaderId,
        nest_host: Option<ClassId>,
    },
}

#[derive(Default)]
struct ClassSlot {
    loaded: OnceLock<Result<Box<Loaded>, Arc<LoadError>>>,
    /// The source has no such class, or it was removed. It may still be defined later.
    is_absent: AtomicBool,
    /// What [`Program::component_class`] gives.
    component: OnceLock<Option<ClassId>>,
}

struct Loaded {
    class: Class,
    provenance: Provenance,
    fields: Vec<FieldId>,
    methods: Vec<MethodId>,
    by_signature: OnceLock<FxHashMap<Signature, MethodId>>,
    companions: OnceLock<Vec<ClassId>>,
    ancestry: OnceLock<Ancestry>,
}

#[derive(Default)]
struct MethodSlot {
    method: OnceLock<Method>,
    body: OnceLock<Result<Arc<Body>, Arc<LoadError>>>,
}

/// What a reference resolved to. Failures are not kept, since a class may yet be defined.
#[derive(Default)]
struct Resolution(AtomicU32);

impl Resolution {
    #[inline]
    fn get<I: EntityRef>(&self) -> Option<I> {
        self.0.load(Ordering::Acquire).checked_sub(1).map(|index| I::new(index as usize))
    }

    fn set<I: EntityRef>(&self, id: I) -> I {
        self.0.store(id.index() as u32 + 1, Ordering::Release);
        id
    }

    fn clear(&self) {
        self.0.store(0, Ordering::Relaxed);
    }
}

#[derive(Default)]
struct ClassResolution {
    class: Resolution,
    was_missing: AtomicBool,
}
