//! The quads of a body that touch memory, block by block.

use std::ops::Range;

use quadra_ir::{
    BlockId, Body, ClassId, Effects, Element, EntityRef, FieldId, FrameId, Linked, Op, Operand,
    Place, QuadId, Symbol, Type,
};
use rustc_hash::FxHashMap;

use crate::analysis::{Definitions, Limits, QuadEffects, limits, limits_of_element};
use crate::edit::Edits;
use crate::{Context, library};

/// One cell, named by values. Equal locations are the same cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Location {
    pub(super) part: Part,
    /// The object or array; null for a static field.
    pub(super) holder: Operand,
    /// The subscript; null for a field.
    pub(super) index: Operand,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Field(FieldId),
    Element(Element),
}

impl Location {
    pub(super) fn map(self, mut map: impl FnMut(Operand) -> Operand) -> Self {
        Self { part: self.part, holder: map(self.holder), index: map(self.index) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Event {
    pub(super) quad: QuadId,
    pub(super) block: BlockId,
    pub(super) action: Action,
    /// Whether it first runs other code or synchronizes.
    pub(super) has_hidden_effects: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Load(Location),
    Store(Location, Operand),
    Allocate(Operand),
    Other,
}

/// A load, by its position among the events.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub(super) position: usize,
    pub(super) event: Event,
    pub(super) location: Location,
}

pub(super) struct Events<'a> {
    pub(super) body: &'a Body,
    pub(super) cx: &'a Context<'a>,
    pub(super) definitions: Definitions,
    /// In reverse postorder.
    pub(super) list: Vec<Event>,
    spans: Vec<Range<usize>>,
    counts: Counts,
}

impl<'a> Events<'a> {
    /// `None` if no load can have a value to reuse. With `in_loops`, its own counts.
    pub(super) fn new(body: &'a Body, cx: &'a Context<'a>, in_loops: bool) -> Option<Self> {
        if in_loops && body.layout().len() == 1 {
            return None;
        }
        let counts = Counts::new(body, cx, in_loops)?;
        let (definitions, effects) = (Definitions::new(body), QuadEffects::new(body, cx));
        let spans = vec![0..0; body.block_bound()];
        let mut this = Self { body, cx, definitions, list: Vec::new(), spans, counts };
        for &block in body.cfg().reverse_postorder() {
            let start = this.list.len();
            for &quad in &body[block].quads {
                let has_hidden_effects =
                    effects[quad].intersects(Effects::CALLS | Effects::SYNCHRONIZES);
                let action = this.action(quad).unwrap_or(Action::Other);
                if has_hidden_effects || !matches!(action, Action::Other) {
                    this.list.push(Event { quad, block, action, has_hidden_effects });
                }
            }
            this.spans[block.index()] = start..this.list.len();
        }
        Some(this)
    }

    /// The loads worth a search, each after those that dominate it.
    pub(super) fn candidates(&self) -> impl Iterator<Item = Load> {
        self.list.iter().enumerate().filter_map(|(position, &event)| {
            let Action::Load(location) = event.action else { return None };
            let place = self.body[event.quad].op.heap_access()?.place;
            let is_worth = self.counts.is_repeated(self.cx, place)
                || self.allocation(location.holder).is_some();
            is_worth.then_some(Load { position, event, location })
        })
    }

    /// The positions of a block's events.
    pub(super) fn span(&self, block: BlockId) -> Range<usize> {
        self.spans[block.index()].clone()
    }

    /// The one name of a value, whatever casts and copies it has passed.
    pub(super) fn name(&self, edits: &Edits, mut value: Operand) -> Operand {
        loop {
            let name = self.definitions.source(self.body, edits.resolve(value));
            if name == value {
                return name;
            }
            value = name;
        }
    }

    /// The quad that allocates `value`, and its block.
    pub(super) fn allocation(&self, value: Operand) -> Option<(QuadId, BlockId)> {
        let allocates = |it: &(QuadId, _)| {
            matches!(
                self.body[it.0].op,
                Op::New { .. } | Op::NewArray { .. } | Op::NewMultiArray { .. }
            )
        };
        self.definitions.place(value).filter(allocates)
    }

    /// Whether initializing `class` from this frame could be noticed.
    pub(super) fn may_initialize(&self, frame: FrameId, class: ClassId) -> bool {
        let program = self.cx.program();
        let is_unnoticed = |it| library::initializes_unnoticed(program, program.method_class(it));
        program.may_initialize(self.body, frame, class)
            && !program.initializers(class).all(is_unnoticed)
    }

    /// Whether a load gives back exactly the `value` that was stored, which a store may narrow.
    pub(super) fn survives_store(&self, part: Part, value: Operand) -> bool {
        let (low, high) = match part {
            Part::Field(field) => limits_of_type(self.cx.program().field(field).ty),
            // The array may be of booleans, which keep one bit.
            Part::Element(Element::Byte) => limits_of_type(Type::Boolean),
            Part::Element(element) => limits_of_element(element),
        };
        let fits = |value| {
            let (least, most) = self.range(value);
            low <= least && most <= high
        };
        match self.definitions.op(self.body, value) {
            Some(Op::Phi { inputs }) => inputs.iter().all(|input| fits(input.1)),
            _ => fits(value),
        }
    }

    fn range(&self, value: Operand) -> Limits {
        match self.definitions.op(self.body, value) {
            Some(&(Op::GetField { field, .. } | Op::GetStatic { field })) => {
                limits_of_element(self.cx.program().field_ref_name(field).ty.element())
            }
            _ => limits(self.body, &self.definitions, value),
        }
    }

    fn action(&self, quad: QuadId) -> Option<Action> {
        let (body, cx) = (self.body, self.cx);
        if matches!(body[quad].op, Op::New { .. } | Op::NewArray { .. }) {
            return Some(Action::Allocate(body[quad].result?.into()));
        }
        let access = body[quad].op.heap_access()?;
        let field = || match cx.linkage(body, quad)? {
            linkage if linkage.effects.contains(Effects::SYNCHRONIZES) => None,
            linkage => match linkage.linked {
                Linked::Field(field) => Some(Part::Field(field)),
                Linked::Class(_) | Linked::Method(_) => None,
            },
        };
        let (part, holder, index) = match access.place {
            Place::Field { object, .. } => (field()?, object, Operand::NULL),
            Place::Static { .. } => (field()?, Operand::NULL, Operand::NULL),
            Place::Element { element, array, index } => (Part::Element(element), array, index),
        };
        let location = Location { part, holder, index }.map(|it| self.definitions.source(body, it));
        Some(access.stored.map_or(Action::Load(location), |value| Action::Store(location, value)))
    }
}

/// How often each field name and each kind of element is accessed, which needs no linking.
struct Counts(FxHashMap<Result<Symbol, Element>, u32>);

impl Counts {
    fn new(body: &Body, cx: &Context, in_loops: bool) -> Option<Self> {
        let (mut counts, mut loaded) = (Self(FxHashMap::default()), Vec::new());
        let mut allocates = false;
        for &block in body.layout() {
            for &quad in &body[block].quads {
                allocates |= matches!(body[quad].op, Op::New { .. } | Op::NewArray { .. });
                let Some(access) = body[quad].op.heap_access() else { continue };
                let is_load = access.stored.is_none();
                let repeats = in_loops && is_load && body.loops().innermost(block).is_some();
                *counts.0.entry(Self::key(cx, access.place)).or_default() += 1 + u32::from(repeats);
                loaded.extend(is_load.then_some(access.place));
            }
        }
        loaded
            .into_iter()
            .any(|place| allocates && !in_loops || counts.is_repeated(cx, place))
            .then_some(counts)
    }

    fn is_repeated(&self, cx: &Context, place: Place) -> bool {
        self.0[&Self::key(cx, place)] > 1
    }

    fn key(cx: &Context, place: Place) -> Result<Symbol, Element> {
        match place {
            Place::Field { field, .. } | Place::Static { field } => {
                Ok(cx.program().field_ref_name(field).name)
            }
            Place::Element { element, .. } => Err(element),
        }
    }
}

fn limits_of_type(ty: Type) -> Limits {
    if ty == Type::Boolean { (0, 1) } else { limits_of_element(ty.element()) }
}
