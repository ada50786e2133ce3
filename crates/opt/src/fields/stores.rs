//! One scan of the class path, for the methods that write each field.

use std::sync::Arc;

use quadra_alias::own_classes;
use quadra_ir::{Body, ClassId, ClassRef, FieldId, Op, Operand, Program};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each field's facts cost a reading of its writers. A method is read for none of its fields if their
/// number times its size is more than this.
const MOST_WORK: usize = 100_000;

#[derive(Default)]
pub(crate) struct Stores {
    writers: FxHashMap<FieldId, Vec<Arc<Body>>>,
    too_costly: FxHashSet<FieldId>,
    /// The classes that may have an instance on which no constructor of theirs has run. The JVM
    /// refuses such code, but a lambda's class or a `.quads` file may have it.
    unconstructed: FxHashSet<ClassId>,
}

impl Stores {
    /// `None` if some code cannot be read, or some class has a finalizer.
    pub(super) fn of(program: &Program) -> Option<Self> {
        let mut this = Self::default();
        for class in own_classes(program) {
            if program.ancestry_error(class).is_some() || program.has_finalizer(class) {
                return None;
            }
            for &method in program.methods(class) {
                if !program.method(method).flags.is_abstract() {
                    this.add(program, program.body(method).ok()?);
                }
            }
        }
        Some(this)
    }

    pub(super) fn writers(&self, field: FieldId) -> &[Arc<Body>] {
        self.writers.get(&field).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_worth_reading(&self, field: FieldId) -> bool {
        !self.too_costly.contains(&field)
    }

    pub(super) fn is_always_constructed(&self, class: ClassId) -> bool {
        !self.unconstructed.contains(&class)
    }

    fn add(&mut self, program: &Program, body: &Arc<Body>) {
        // For each class, its new objects less the calls of its constructors.
        let mut raw = FxHashMap::<ClassRef, i32>::default();
        let mut written = Vec::new();
        for quad in body.quads() {
            match body[quad].op {
                Op::PutField { field, .. } | Op::PutStatic { field, .. } => {
                    let Ok(field) = program.resolve_field(field) else { continue };
                    let writers = self.writers.entry(field).or_default();
                    if writers.last().is_none_or(|last| !Arc::ptr_eq(last, body)) {
                        writers.push(body.clone());
                        written.push(field);
                    }
                }
                Op::New { class } => *raw.entry(class).or_default() += 1,
                Op::Call { method, .. } => {
                    let name = program.method_ref_name(method);
                    if name.signature.name == program.well_known().init {
                        *raw.entry(name.class).or_default() -= 1;
                    }
                }
                _ => {}
            }
        }
        if written.len() * body.quad_count() > MOST_WORK {
            self.too_costly.extend(written);
        }
        let raw = raw.into_iter().filter(|it| it.1 > 0);
        for class in raw.filter_map(|it| program.resolve_class(it.0).ok()) {
            self.unconstructed.extend(program.ancestry(class).iter().chain([class]));
        }
    }
}

/// What the operation stores, if it writes `field`.
pub(super) fn value_stored(program: &Program, op: &Op, field: FieldId) -> Option<Operand> {
    match *op {
        Op::PutField { field: named, value, .. } | Op::PutStatic { field: named, value } => {
            (program.resolve_field(named) == Ok(field)).then_some(value)
        }
        _ => None,
    }
}
