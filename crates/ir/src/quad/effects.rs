//! What a quad may do besides giving its result.

use crate::{
    Body, CallKind, ClassRef, Element, FieldRef, Flags, Linked, Loadable, MethodRef, Op, Operand,
    Program, QuadId,
};

bitflags::bitflags! {
    /// What a quad may do besides giving its result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u16 {
        /// Throws, other than for lack of memory.
        const THROWS = 1;
        /// Initializes a class. Comes with [`Self::ANY_CODE`].
        const INITIALIZES = 1 << 1;
        /// Reads a field or an array element.
        const READS = 1 << 2;
        /// Writes a field or an array element.
        const WRITES = 1 << 3;
        /// Makes an object, and so may run out of memory.
        const ALLOCATES = 1 << 4;
        /// Touches a monitor or a volatile field.
        const SYNCHRONIZES = 1 << 5;
        /// Runs other methods.
        const CALLS = 1 << 6;
        /// Jumps or leaves the method.
        const JUMPS = 1 << 7;
        /// Its result depends on the edge that control came by, so it cannot move.
        const PINNED = 1 << 8;
    }
}

impl Effects {
    /// All that unknown code may do.
    pub const ANY_CODE: Self = Self::all().difference(Self::JUMPS.union(Self::PINNED));

    /// Whether the quad can go once its result is unused.
    #[inline]
    pub fn is_removable(self) -> bool {
        (Self::READS | Self::ALLOCATES | Self::PINNED).contains(self)
    }

    /// Whether the quad needs its exception edges, `OutOfMemoryError` included.
    #[inline]
    pub fn needs_handlers(self) -> bool {
        self.intersects(Self::THROWS | Self::ALLOCATES)
    }
}

/// One of the four ways to access a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum FieldAccess {
    Get,
    Put,
    GetStatic,
    PutStatic,
}

impl FieldAccess {
    /// Whether the field must be static.
    pub fn is_static(self) -> bool {
        matches!(self, Self::GetStatic | Self::PutStatic)
    }

    /// Whether the field is written.
    pub fn is_write(self) -> bool {
        matches!(self, Self::Put | Self::PutStatic)
    }
}

/// A symbolic reference, with the use that a quad makes of it. See [`Program::link`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// A class that must be accessible.
    Class(ClassRef),
    /// A class that a pass named, accessible or not.
    AnyClass(ClassRef),
    /// A class that must be accessible and concrete.
    New(ClassRef),
    /// A field.
    Field(FieldAccess, FieldRef),
    /// A method.
    Method(CallKind, MethodRef),
}

/// A memory cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Place {
    Field { object: Operand, field: FieldRef },
    Static { field: FieldRef },
    Element { element: Element, array: Operand, index: Operand },
}

/// A load or a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HeapAccess {
    /// The cell.
    pub place: Place,
    /// The value, for a store.
    pub stored: Option<Operand>,
}

impl Op {
    /// The symbolic reference that must be linked for this operation to run.
    #[inline]
    pub fn link(&self) -> Option<Link> {
        Some(match *self {
            Self::LoadConstant { constant: Loadable::Class(class) }
            | Self::Cast { class, .. }
            | Self::InstanceOf { class, .. }
            | Self::NewArray { class, .. }
            | Self::NewMultiArray { class, .. } => Link::Class(class),
            Self::HasClass { class, .. } | Self::InitClass { class } => Link::AnyClass(class),
            Self::New { class } => Link::New(class),
            Self::GetField { field, .. } => Link::Field(FieldAccess::Get, field),
            Self::PutField { field, .. } => Link::Field(FieldAccess::Put, field),
            Self::GetStatic { field } => Link::Field(FieldAccess::GetStatic, field),
            Self::PutStatic { field, .. } => Link::Field(FieldAccess::PutStatic, field),
            Self::Call { kind, method, .. } => Link::Method(kind, method),
            _ => return None,
        })
    }

    /// The cell that this operation itself loads or stores.
    #[inline]
    pub fn heap_access(&self) -> Option<HeapAccess> {
        let (place, stored) = match *self {
            Self::GetField { field, object } => (Place::Field { object, field }, None),
            Self::PutField { field, object, value } => {
                (Place::Field { object, field }, Some(value))
            }
            Self::GetStatic { field } => (Place::Static { field }, None),
            Self::PutStatic { field, value } => (Place::Static { field }, Some(value)),
            Self::ArrayLoad { element, array, index } => {
                (Place::Element { element, array, index }, None)
            }
            Self::ArrayStore { element, array, index, value } => {
                (Place::Element { element, array, index }, Some(value))
            }
            _ => return None,
        };
        Some(HeapAccess { place, stored })
    }

    /// Whether this operation initializes the class that it links to, or that member's class.
    #[inline]
    pub fn triggers_initialization(&self) -> bool {
        matches!(
            self,
            Self::New { .. }
                | Self::GetStatic { .. }
                | Self::PutStatic { .. }
                | Self::Call { kind: CallKind::Static, .. }
                | Self::InitClass { .. }
        )
    }

    /// Whether this operation can throw in some program, and so may have handlers.
    /// [`Program::effects`] is sharper.
    #[inline]
    pub fn may_throw(&self) -> bool {
        self.own_effects().needs_handlers() || self.link().is_some()
    }

    /// What this operation does once it is linked and its class is initialized, volatility aside.
    #[inline]
    pub fn own_effects(&self) -> Effects {
        match self {
            Self::Move { .. }
            | Self::Unary { .. }
            | Self::Binary { .. }
            | Self::InstanceOf { .. }
            | Self::HasClass { .. }
            | Self::ArrayLength { .. }
            | Self::InitClass { .. }
            | Self::LoadConstant { constant: Loadable::Class(_) | Loadable::Value(_) } => {
                Effects::empty()
            }
            Self::Phi { .. } | Self::Catch => Effects::PINNED,
            Self::NullCheck { .. }
            | Self::BoundsCheck { .. }
            | Self::ZeroCheck { .. }
            | Self::SizeCheck { .. }
            | Self::StoreCheck { .. }
            | Self::Cast { .. } => Effects::THROWS,
            Self::New { .. } | Self::NewArray { .. } | Self::NewMultiArray { .. } => {
                Effects::ALLOCATES
            }
            Self::ArrayLoad { .. } | Self::GetField { .. } | Self::GetStatic { .. } => {
                Effects::READS
            }
            Self::ArrayStore { .. } | Self::PutField { .. } | Self::PutStatic { .. } => {
                Effects::WRITES
            }
            Self::Call { .. } | Self::CallDynamic { .. } | Self::LoadConstant { .. } => {
                Effects::ANY_CODE
            }
            Self::MonitorEnter { .. } => Effects::SYNCHRONIZES,
            Self::MonitorExit { .. } => Effects::SYNCHRONIZES | Effects::THROWS,
            Self::Goto { .. } | Self::Branch { .. } | Self::Switch { .. } | Self::Return { .. } => {
                Effects::JUMPS
            }
            Self::Throw { .. } => Effects::JUMPS | Effects::THROWS,
        }
    }
}

impl Program {
    /// What a quad may do in this program. The answer depends on the class path alone, never on
    /// what has run so far.
    pub fn effects(&self, body: &Body, quad: QuadId) -> Effects {
        let op = &body[quad].op;
        let mut effects = op.own_effects();
        if effects == Effects::ANY_CODE || op.link().is_none() {
            return effects;
        }
        let Some(linked) = self.linked(body, quad) else {
            // Linking may fail, or succeed with a class that arrives at run time.
            return effects | Effects::ANY_CODE;
        };
        match linked {
            Linked::Field(field) if self.field(field).flags.contains(Flags::VOLATILE) => {
                effects |= Effects::SYNCHRONIZES;
            }
            Linked::Class(class) if matches!(op, Op::New { .. }) && self.has_finalizer(class) => {
                // The object is handed to the finalizer thread, whether or not it is used.
                effects |= Effects::WRITES;
            }
            _ => {}
        }
        if op.triggers_initialization()
            && self.may_initialize(body, body[quad].origin.frame, self.class_of(linked))
        {
            effects |= Effects::ANY_CODE;
        }
        effects
    }
}
