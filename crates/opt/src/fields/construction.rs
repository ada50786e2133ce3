//! Whether a field gets its value before any code could read it.

use quadra_alias::Exit;
use quadra_ir::{Body, FieldId, MethodId, Op, Operand, QuadId};

use super::stores::{Stores, value_stored};
use crate::analysis::{Definitions, Points};
use crate::{Context, library, ssa};

/// How many constructors of superclasses are followed.
const DEEPEST: u32 = 8;

#[derive(Default)]
pub(super) struct Setting {
    /// Whether no read can find the field still unwritten.
    pub(super) is_set_first: bool,
    /// Whether no store can follow a read by other code.
    pub(super) is_stable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Sets,
    /// From here on, the field may be read.
    Exposes,
    Neither,
}

pub(super) fn setting(cx: &Context, stores: &Stores, field: FieldId) -> Setting {
    match cx.program().field(field).flags.is_static() {
        true => by_initializer(cx, stores, field),
        false => by_constructors(cx, stores, field),
    }
    .unwrap_or_default()
}

fn by_initializer(cx: &Context, stores: &Stores, field: FieldId) -> Option<Setting> {
    let (program, aliasing) = (cx.program(), cx.aliasing());
    let class = program.field_class(field);
    let initializer = program.initializer(class)?;
    let body = &ssa::copy_of(program.body(initializer).ok()?);
    let sets = |quad: QuadId| value_stored(program, &body[quad].op, field).is_some();
    let accesses = aliasing.accesses(body);
    let path = accesses.path(body.quads().find(|&quad| sets(quad))?)?;
    let may_read = |quad| {
        let mut summary = accesses.summary(quad, Exit::Any);
        summary.assume_initialized(|it| it == class || library::initializes_unnoticed(program, it));
        aliasing.may_read(&summary, &path)
    };
    let role = |quad: QuadId| match body[quad].op {
        _ if sets(quad) => Role::Sets,
        Op::Return { .. } => Role::Exposes,
        _ if may_read(quad) => Role::Exposes,
        _ => Role::Neither,
    };
    // The initializer of a superclass runs earlier, and could look.
    let is_first = program.initializers(class).all(|it| {
        it == initializer || library::initializes_unnoticed(program, program.method_class(it))
    });
    Some(Setting {
        is_set_first: is_first && in_order(body, role).is_set_first,
        // Other threads wait for the initializer, and it makes no progress while its callees run.
        is_stable: stores.writers(field).iter().all(|it| it.method() == initializer),
    })
}

fn by_constructors(cx: &Context, stores: &Stores, field: FieldId) -> Option<Setting> {
    let (program, class) = (cx.program(), cx.program().field_class(field));
    let constructors = program.methods(class).iter().copied().filter(|&it| is_constructor(cx, it));
    let constructors: Vec<_> = constructors.collect();
    if constructors.is_empty() || !stores.is_always_constructed(class) {
        return None;
    }
    let mut is_stable = stores.writers(field).iter().all(|it| constructors.contains(&it.method()));
    for constructor in constructors {
        let body = &ssa::copy_of(program.body(constructor).ok()?);
        let this = This::of(cx, body)?;
        let stores = |quad: QuadId| value_stored(program, &body[quad].op, field).is_some();
        let sets = |quad: QuadId| match body[quad].op {
            Op::PutField { object, .. } => this.is(object) && stores(quad),
            _ => this.constructor_called(quad).is_some_and(|it| program.method_class(it) == class),
        };
        let own = in_order(body, |quad| match body[quad].op {
            _ if sets(quad) => Role::Sets,
            Op::Return { .. } => Role::Exposes,
            _ if this.is_exposed_by(quad, field, DEEPEST) => Role::Exposes,
            _ => Role::Neither,
        });
        if !own.is_set_first {
            return None;
        }
        is_stable &= own.is_stable && body.quads().all(|quad| !stores(quad) || sets(quad));
    }
    Some(Setting { is_set_first: true, is_stable })
}

/// Whether a quad that sets the field precedes each that exposes it, and is the only one.
fn in_order(body: &Body, role: impl Fn(QuadId) -> Role) -> Setting {
    let (points, mut scopes, mut is_repeated) = (Points::new(body), Vec::new(), false);
    for (block, quad, point) in points.quads(body) {
        match role(quad) {
            Role::Sets => {
                is_repeated |= !scopes.is_empty()
                    || !body.loops().is_reducible()
                    || body.loops().innermost(block).is_some();
                scopes.push(points.after(body, block, quad, point));
            }
            Role::Exposes if !scopes.iter().any(|it| it.contains(point)) => {
                return Setting::default();
            }
            Role::Exposes | Role::Neither => {}
        }
    }
    Setting { is_set_first: true, is_stable: !is_repeated }
}

fn is_constructor(cx: &Context, method: MethodId) -> bool {
    cx.program().signature(method).name == cx.program().well_known().init
}

/// The object that a constructor in SSA form works on.
struct This<'a> {
    cx: &'a Context<'a>,
    body: &'a Body,
    definitions: Definitions,
    value: Operand,
}

impl<'a> This<'a> {
    fn of(cx: &'a Context<'a>, body: &'a Body) -> Option<Self> {
        let value = Operand::from(*body.params().first()?);
        Some(Self { cx, body, definitions: Definitions::new(body), value })
    }

    fn is(&self, value: Operand) -> bool {
        self.definitions.source(self.body, value) == self.value
    }

    /// The other constructor that the quad runs on it.
    fn constructor_called(&self, quad: QuadId) -> Option<MethodId> {
        let Op::Call { args, .. } = &self.body[quad].op else { return None };
        let (&receiver, rest) = args.split_first()?;
        (self.is(receiver) && !rest.iter().any(|&it| self.is(it)))
            .then(|| self.cx.linked_method(self.body, quad))?
            .filter(|&method| is_constructor(self.cx, method))
    }

    /// Whether the quad reads its `field`, or lets other code have it.
    fn is_exposed_by(&self, quad: QuadId, field: FieldId, depth: u32) -> bool {
        let program = self.cx.program();
        if let Some(called) = self.constructor_called(quad) {
            let Some(body) = program.body(called).ok().filter(|_| depth > 0) else { return true };
            let body = &ssa::copy_of(body);
            return This::of(self.cx, body).is_none_or(|it| {
                body.quads().any(|quad| it.is_exposed_by(quad, field, depth - 1))
            });
        }
        match self.body[quad].op {
            Op::Move { .. } | Op::Cast { .. } | Op::NullCheck { .. } => false,
            Op::GetField { field: read, object } => {
                self.is(object) && program.resolve_field(read) == Ok(field)
            }
            Op::PutField { value, .. } => self.is(value),
            ref op => {
                let mut is_used = false;
                op.for_each_operand(|operand| is_used |= self.is(operand));
                is_used
            }
        }
    }
}
