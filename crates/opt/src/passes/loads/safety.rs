//! Whether a load may run on an edge where the program had none.
//!
//! Its checks may have been removed on the strength of any branch before it, so each is proved again.

use std::cell::OnceCell;

use quadra_alias::{Accesses, RefType};
use quadra_dataflow::{Analysis, Solution};
use quadra_ir::{ClassId, Element, EntityRef, FieldId, FrameId, Op, Operand, Place, QuadId};
use rustc_hash::FxHashMap;

use super::events::{Action, Events, Load, Part};
use super::search::Reload;
use crate::analysis::{NonNull, Points, Scope, awaits_catch};

pub(super) struct Safety<'a> {
    events: &'a Events<'a>,
    accesses: Accesses<'a>,
    points: Points,
    awaits_catch: Vec<bool>,
    /// For each object, the quads that use or test it, and where each has completed. Null stands
    /// for the quads that initialize a class.
    uses: FxHashMap<Operand, Vec<(QuadId, Scope)>>,
    non_null: OnceCell<Solution<'a, NonNull>>,
}

impl<'a> Safety<'a> {
    pub(super) fn new(events: &'a Events<'a>) -> Self {
        let (body, points) = (events.body, Points::new(events.body));
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for (block, quad, point) in points.quads(body) {
            let object = match body[quad].op {
                Op::GetField { object, .. } | Op::PutField { object, .. } => object,
                Op::ArrayLoad { array, .. }
                | Op::ArrayStore { array, .. }
                | Op::BoundsCheck { array, .. } => array,
                Op::Cast { value, .. } => value,
                ref op if op.triggers_initialization() => Operand::NULL,
                _ => continue,
            };
            let scope = points.after(body, block, quad, point);
            uses.entry(events.definitions.source(body, object)).or_default().push((quad, scope));
        }
        let accesses = events.cx.aliasing().accesses(body);
        Self {
            events,
            accesses,
            points,
            awaits_catch: awaits_catch(body),
            uses,
            non_null: OnceCell::new(),
        }
    }

    pub(super) fn allows(&self, load: Load, reload: Reload) -> bool {
        let body = self.events.body;
        let handlers = body.last_quad(reload.from).map_or(&[][..], |last| &body[last].handlers);
        if self.awaits_catch[reload.to.index()] || handlers.iter().any(|it| it.target == reload.to)
        {
            return false;
        }
        match (reload.location.part, body[load.event.quad].op.heap_access().map(|it| it.place)) {
            (Part::Element(element), _) => self.has_element(reload, element),
            (_, Some(Place::Field { field, .. })) => {
                let named = self.events.cx.program().field_ref_name(field).class;
                self.class_of(RefType::Declared(named))
                    .is_some_and(|it| self.is_instance(reload, it))
            }
            (Part::Field(field), _) => self.is_initialized(reload, field),
        }
    }

    /// The uses of the holder that have completed on every path to the edge.
    fn completed(&self, reload: Reload) -> impl Iterator<Item = QuadId> {
        let point = self.points.on_edge(self.events.body, reload.from, reload.to);
        let uses = self.uses.get(&reload.location.holder).into_iter().flatten();
        uses.filter(move |it| it.1.contains(point)).map(|it| it.0)
    }

    fn is_initialized(&self, reload: Reload, field: FieldId) -> bool {
        let Events { body, cx, .. } = *self.events;
        let (program, class) = (cx.program(), cx.program().field_class(field));
        !self.events.may_initialize(FrameId::ROOT, class)
            || self
                .completed(reload)
                .any(|it| cx.linked(body, it).is_some_and(|it| program.class_of(it) == class))
    }

    fn has_element(&self, reload: Reload, element: Element) -> bool {
        let Events { body, cx, definitions, .. } = self.events;
        let (mut is_in_bounds, mut has_kind) = (false, false);
        for quad in self.completed(reload) {
            let (kind, index) = match body[quad].op {
                Op::ArrayLoad { element, index, .. } | Op::ArrayStore { element, index, .. } => {
                    (Some(element), index)
                }
                Op::BoundsCheck { index, .. } => (None, index),
                _ => continue,
            };
            is_in_bounds |= definitions.source(body, index) == reload.location.index;
            has_kind |= kind == Some(element);
        }
        let program = cx.program();
        let is_of_kind = |ty: &RefType| {
            let component =
                self.class_of(*ty).and_then(|it| program.component_type(program.class_symbol(it)));
            component.is_some_and(|it| it.element() == element)
        };
        is_in_bounds
            && (has_kind || self.accesses.types().of(reload.location.holder).iter().all(is_of_kind))
    }

    /// Whether the holder is an instance of `class`, and so not null.
    fn is_instance(&self, reload: Reload, class: ClassId) -> bool {
        let (body, program) = (self.events.body, self.events.cx.program());
        let is_below = |named| {
            self.class_of(RefType::Declared(named)).is_some_and(|it| program.is_subtype(it, class))
        };
        let mut is_cast = false;
        for quad in self.completed(reload) {
            match body[quad].op {
                Op::GetField { field, .. } | Op::PutField { field, .. }
                    if is_below(program.field_ref_name(field).class) =>
                {
                    return true;
                }
                Op::Cast { class, .. } => is_cast |= is_below(class),
                _ => {}
            }
        }
        (is_cast || self.accesses.types().is_instance(program, reload.location.holder, class))
            && self.is_not_null(reload)
    }

    fn is_not_null(&self, reload: Reload) -> bool {
        let Events { body, cx, list, definitions, .. } = self.events;
        let solution = self.non_null.get_or_init(|| {
            let holders = list.iter().filter_map(|event| match event.action {
                Action::Load(location) => Some(location.holder),
                _ => None,
            });
            NonNull::solve(body, cx, holders)
        });
        let mut fact = solution.cursor().at(reload.from, body[reload.from].quads.len()).clone();
        let mut holds = true;
        body.for_each_edge(reload.from, |edge| {
            if edge.to == reload.to {
                // Past the edge, a phi quad's result is no longer the value that the load would use.
                if definitions.place(reload.location.holder).is_none_or(|it| it.1 != edge.to) {
                    solution.analysis().edge(&mut fact, body, edge);
                }
                holds &= solution.analysis().holds(&fact, body, reload.location.holder);
            }
        });
        holds
    }

    fn class_of(&self, ty: RefType) -> Option<ClassId> {
        ty.class(self.events.cx.program())
    }
}
