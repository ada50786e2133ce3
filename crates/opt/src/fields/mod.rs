//! What holds of a field whenever it is read, from all the stores that the program has.
//!
//! These facts need the whole program. So there are none unless the class path is small enough to
//! read, and nothing on it can define a class, write a field by reflection or revive an object whose
//! constructor has failed. None rests on a method's parameters.

mod construction;
mod stores;

use quadra_alias::{Reach, is_own};
use quadra_ir::{Body, ClassId, Const, FieldId, Kind, Linked, Op, Operand, QuadId};

use self::construction::Setting;
pub(crate) use self::stores::Stores;
use crate::analysis::{Definitions, NonNull};
use crate::{Context, library, ssa};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FieldFacts {
    pub(crate) is_never_null: bool,
    /// Whether only its object's construction, or its class's initializer, can change it.
    pub(crate) is_stable: bool,
    /// The exact class of its value, unless that is null.
    pub(crate) class: Option<ClassId>,
    /// The length of the array that it holds, unless it is null.
    pub(crate) length: Option<i32>,
}

/// What is known of one stored value.
#[derive(Clone, Copy)]
struct Stored {
    is_object: bool,
    class: Option<ClassId>,
    length: Option<i32>,
}

impl Context<'_> {
    /// The facts about the field that a quad reads.
    pub(crate) fn facts_of_load(&self, body: &Body, load: QuadId) -> FieldFacts {
        match self.stores().and_then(|_| self.linked(body, load)) {
            Some(Linked::Field(field)) => self.field_facts(field),
            _ => FieldFacts::default(),
        }
    }

    pub(crate) fn field_facts(&self, field: FieldId) -> FieldFacts {
        let Some(stores) = self.stores() else { return FieldFacts::default() };
        if let Some(&known) = self.memory.borrow().field_facts.get(&field) {
            return known;
        }
        let facts = match is_own(self.program(), self.program().field_class(field)) {
            true if !stores.is_worth_reading(field) => FieldFacts::default(),
            true => self.without_callees(|cx| infer(cx, stores, field)),
            false => library::field_facts(self.program(), field),
        };
        self.memory.borrow_mut().field_facts.insert(field, facts);
        facts
    }

    fn stores(&self) -> Option<&Stores> {
        if !self.sees_callees || self.aliasing().reach() >= Reach::Fields {
            return None;
        }
        self.optimizer.whole.stores.get_or_init(|| Stores::of(self.program()).into()).as_ref()
    }
}

fn infer(cx: &Context, stores: &Stores, field: FieldId) -> FieldFacts {
    let Setting { is_set_first, is_stable } = construction::setting(cx, stores, field);
    let mut values = Vec::new();
    if cx.program().field(field).ty.kind() == Kind::Ref {
        for body in stores.writers(field) {
            add_stored_values(cx, &ssa::copy_of(body), field, &mut values);
        }
    }
    let is_never_null = is_set_first && values.iter().all(|it| it.is_some_and(|it| it.is_object));
    let objects = values.iter().flatten();
    FieldFacts {
        is_never_null,
        is_stable,
        class: common(objects.clone().map(|it| it.class)),
        length: common(objects.map(|it| it.length)),
    }
}

/// A store of the constant null adds `None`.
fn add_stored_values(cx: &Context, body: &Body, field: FieldId, values: &mut Vec<Option<Stored>>) {
    let stored = |quad: QuadId| stores::value_stored(cx.program(), &body[quad].op, field);
    let definitions = Definitions::new(body);
    let non_null = NonNull::solve(body, cx, body.quads().filter_map(stored));
    non_null.for_each_quad(|quad, fact| {
        let Some(value) = stored(quad).map(|it| definitions.source(body, it)) else { return };
        let allocation = definitions.quad(value).filter(|&it| {
            matches!(body[it].op, Op::New { .. } | Op::NewArray { .. } | Op::NewMultiArray { .. })
        });
        let length = allocation.and_then(|it| match body[it].op {
            Op::NewArray { length, .. } => Some(length),
            Op::NewMultiArray { ref lengths, .. } => Some(lengths[0]),
            _ => None,
        });
        values.push((value != Operand::NULL).then(|| Stored {
            is_object: non_null.analysis().holds(fact, body, value),
            class: allocation.and_then(|it| cx.linked_class(body, it)),
            length: match length.map(|it| definitions.source(body, it)) {
                Some(Operand::Const(Const::Int(length @ 0..))) => Some(length),
                _ => None,
            },
        }));
    });
}

fn common<T: Copy + PartialEq>(mut all: impl Iterator<Item = Option<T>>) -> Option<T> {
    all.next()?.filter(|&first| all.all(|other| other == Some(first)))
}
